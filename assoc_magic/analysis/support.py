"""Finding a support: one for the user who gave none, and one that fits where theirs did not."""

import math
from dataclasses import replace
from typing import Protocol

import numpy as np

from ..data.itemsets import Itemsets, TooMany
from ..errors import LimitError, counted
from ..mining.engine import mines_directly
from ..mining.search import Search
from ..runtime.kernels import Array
from .miner import Miner

# Advice is tried out under this limit, so that a failed try is quick.
_TRIAL_ITEMSETS = 1_000_000


def noise_floor(n_baskets: int) -> int:
    """The lowest support that is ever chosen."""
    return max(2, min(20, -(-n_baskets // 50)))


class Narrowing(Protocol):
    """Constraints that keep some itemsets out of every rule."""

    @property
    def in_lhs(self) -> Array: ...
    @property
    def in_rhs(self) -> Array: ...
    def eligible(self, itemsets: Itemsets) -> Array: ...


def choose_support(miner: Miner, search: Search, most: int, narrowing: Narrowing | None) -> int:
    """The lowest count that leaves at most ``most`` eligible itemsets of two or more items."""
    limit = 4 * most + len(miner.baskets.labels)  # without narrowing, more means too many
    limit = limit if narrowing is None else max(limit, search.limit)
    search = replace(search, target="frequent")
    too_low = floor = noise_floor(len(miner.baskets)) - 1
    high_enough = max(_ceiling(miner, search, narrowing), too_low) + 1
    count = high_enough - 1 if narrowing else max(high_enough // 4, too_low + 1)
    while high_enough - too_low > 1:
        try:
            found = miner.find(replace(search, min_count=count, limit=limit))
        except TooMany:
            too_low = count
        else:
            counts = found.counts[narrowing.eligible(found) if narrowing else found.lengths > 1]
            if len(counts) > most:
                return int(np.partition(counts, -most - 1)[-most - 1]) + 1
            high_enough = count
        overshot = too_low > floor
        count = (too_low + high_enough) // 2 if overshot else max(high_enough // 4, too_low + 1)
    if narrowing and too_low > floor:
        cause = f"which these constraints call for, there are more than {search.limit:,} itemsets"
        raise refusal(miner, replace(search, min_count=too_low), TooMany(cause), keep_support=True)
    return high_enough


def _ceiling(miner: Miner, search: Search, narrowing: Narrowing | None) -> int:
    """No rule has a higher count than the second commonest item, or than either of its sides."""
    order = replace(search, min_count=1).item_order(miner.baskets)
    counts = miner.baskets.item_counts[order]
    sides = [narrowing.in_lhs[order], narrowing.in_rhs[order]] if narrowing else []
    return int(min(some.max(initial=0) for some in [counts[1:], *(counts[side] for side in sides)]))


def refusal(miner: Miner, search: Search, cause: TooMany, keep_support: bool = False) -> LimitError:
    """The error for a search that passed its limit, with a setting that was tried and fits."""
    direct = mines_directly(miner.baskets, search)
    trial = replace(search, limit=min(search.limit, _TRIAL_ITEMSETS // (3 if direct else 1)))
    fix = _fitting_length(Miner(miner.baskets), search) if keep_support else None
    if fix:
        fix = f"At --min-support {search.min_count}, {fix}"
    else:
        count, found = _fitting_support(Miner(miner.baskets), trial)
        if not (found.lengths > 1).any():
            fix = _fitting_length(Miner(miner.baskets), search)
        fix = fix or f"--min-support {count} fits ({counted(len(found), 'itemset')})"
    what = f"{search.target} itemsets" if direct else "itemsets"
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


def _fitting_length(miner: Miner, search: Search) -> str | None:
    fix = None
    for length in range(1, min(search.max_len or 9, 9)):
        limit = search.limit if length <= 2 else min(search.limit, _TRIAL_ITEMSETS)
        try:
            size = len(miner.find(replace(search, max_len=length, limit=limit)))
        except TooMany:
            break
        condition = "Without --min-len, " if search.min_len > length else ""
        fix = f"{condition}--max-len {length} fits ({counted(size, 'itemset')})"
    return fix
