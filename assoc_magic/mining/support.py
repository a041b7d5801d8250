"""Finding a support: one for the user who gave none, and one that fits where theirs did not."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..errors import LimitError, counted
from ..runtime.kernels import Array
from .engine import mines_directly
from .itemsets import Itemsets, TooMany
from .miner import Miner
from .search import Search

# Advice is tried out under this limit, so that a failed try is quick.
_TRIAL_ITEMSETS = 1_000_000


def noise_floor(n_baskets: int) -> int:
    """The lowest support that is ever chosen."""
    return max(2, min(20, -(-n_baskets // 50)))


def choose_support(
    miner: Miner, search: Search, most: int, eligible: Callable[[Itemsets], Array] | None
) -> int:
    """The lowest count that leaves at most ``most`` itemsets of two or more items.

    Only the ``eligible`` ones count, if that is given. Where they are so rare that the others pass
    the limit first, it is the lowest count that fits the limit.
    """
    limit = 4 * most + len(miner.baskets.labels)
    limit = limit if eligible is None else max(limit, search.limit)
    too_low = floor = noise_floor(len(miner.baskets)) - 1
    high_enough = max(_pair_ceiling(miner, search), too_low) + 1
    while high_enough - too_low > 1:
        overshot = too_low > floor
        count = (too_low + high_enough) // 2 if overshot else max(high_enough // 4, too_low + 1)
        try:
            found = miner.find(replace(search, min_count=count, target="frequent", limit=limit))
        except TooMany:
            too_low = count
            continue
        counts = found.counts[found.lengths > 1 if eligible is None else eligible(found)]
        if len(counts) > most:
            return int(np.partition(counts, -most - 1)[-most - 1]) + 1
        high_enough = count
    return high_enough


def _pair_ceiling(miner: Miner, search: Search) -> int:
    """No pair has a higher count than the second most frequent item."""
    order = replace(search, min_count=1).item_order(miner.baskets)
    return int(miner.baskets.item_counts[order[1]]) if len(order) > 1 else 0


def refusal(miner: Miner, search: Search, cause: TooMany) -> LimitError:
    """The error for a search that passed its limit, with a setting that was tried and fits."""
    trial = replace(search, limit=min(search.limit, _TRIAL_ITEMSETS))
    count, found = _fitting_support(Miner(miner.baskets), trial)
    fix = f"--min-support {count} fits ({counted(len(found), 'itemset')})"
    if not (found.lengths > 1).any() and (length := _fitting_length(Miner(miner.baskets), trial)):
        fix = f"--max-len {length[0]} fits ({counted(length[1], 'itemset')})"
    what = f"{search.target} itemsets" if mines_directly(miner.baskets, search) else "itemsets"
    problem = str(cause) or f"there are more than {search.limit:,} {what}"
    return LimitError(
        f"At a support of {counted(search.min_count, 'basket')}, {problem}. "
        f"{fix}; or raise --max-itemsets."
    )


def _fitting_support(miner: Miner, search: Search) -> tuple[int, Itemsets]:
    too_low, fits = search.min_count, int(miner.baskets.item_counts.max()) + 1
    found = Itemsets.from_lengths(*np.empty((3, 0), np.int64))
    while fits - too_low > 1 + too_low // 200 and len(found) < search.limit / 10:
        count = max(math.isqrt(too_low * fits), too_low + 1)
        try:
            found, fits = miner.find(replace(search, min_count=count)), count
        except TooMany:
            too_low = count
    return fits, found


def _fitting_length(miner: Miner, search: Search) -> tuple[int, int] | None:
    best = None
    for length in range(1, min(search.max_len or 9, 9)):
        try:
            best = length, len(miner.find(replace(search, max_len=length)))
        except TooMany:
            break
    return best
