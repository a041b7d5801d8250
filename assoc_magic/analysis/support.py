"""Choosing a support for the user who gave none, and a length if the question names items."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..data.itemsets import TooMany
from ..mining.focused import anchored_itemsets
from ..mining.search import Search
from ..rules.constraints import Constraints
from ..runtime.kernels import Array
from .limits import refusal_of_length
from .miner import Miner

_SHORT = 3  # items in a rule, where longer rules would crowd out the plain ones


class _Choice(NamedTuple):
    search: Search
    n_eligible: int
    is_blocked: bool  # the limit on itemsets, and not their wanted number, kept it from going lower


def noise_floor(n_baskets: int) -> int:
    """The lowest support that is chosen, unless the question is about a rare item."""
    return max(2, min(20, -(-n_baskets // 50)))


def chosen_search(miner: Miner, search: Search, constraints: Constraints) -> Search:
    """The search with the lowest support that leaves at most ``auto_itemsets`` that make rules.

    Items that nearly always come together make so many long itemsets that the support stays high.
    So a question that names items is kept to short rules where that more than halves the support,
    or where there would otherwise be no rule.
    """
    focused = replace(search, target="frequent", focus=constraints.focus)
    floor = noise_floor(len(miner.baskets))
    ceiling = _ceiling(miner, search, constraints)
    if constraints.names_items:
        floor = min(floor, max(2, -(-ceiling // 4)))
    choice = _lowest(miner, focused, constraints, floor, ceiling)
    may_shorten = constraints.names_items and search.max_len is None
    for length in range(_SHORT, max(search.min_len, 2) - 1, -1) if may_shorten else ():
        count, is_empty = choice.search.min_count, choice.n_eligible == 0
        if count > floor and (is_empty or (length == _SHORT and count > 2 * floor)):
            short = _lowest(miner, replace(focused, max_len=length), constraints, floor, ceiling)
            if short.n_eligible and (is_empty or count > 2 * short.search.min_count):
                choice = short
    if choice.is_blocked:
        too_low = replace(choice.search, min_count=choice.search.min_count - 1)
        raise refusal_of_length(miner.baskets, too_low, constraints)
    return replace(search, min_count=choice.search.min_count, max_len=choice.search.max_len)


def _lowest(
    miner: Miner, search: Search, constraints: Constraints, floor: int, ceiling: int
) -> _Choice:
    """Go down in long strides and then by halves, first under a low limit, which fails quickly."""
    most, narrows = constraints.options.auto_itemsets, constraints.narrows_itemsets
    limit = (20 if narrows else 4) * most + len(miner.baskets.labels)
    too_low, high_enough, n_eligible = floor - 1, max(ceiling + 1, floor), 0
    count = high_enough - 1 if narrows else max(high_enough // 4, floor)
    while high_enough - too_low > 1:
        try:
            counts = _eligible_counts(
                miner, replace(search, min_count=count, limit=limit), constraints
            )
        except TooMany:
            too_low = count
        else:
            if len(counts) > most:
                count = int(np.partition(counts, -most - 1)[-most - 1]) + 1
                return _Choice(
                    replace(search, min_count=count), int((counts >= count).sum()), False
                )
            high_enough, n_eligible = count, len(counts)
        # Under constraints, many itemsets need not mean many that are eligible.
        if narrows and high_enough - 1 == too_low >= floor and limit < search.limit:
            too_low, limit, count = floor - 1, min(30 * limit, search.limit), high_enough - 1
        elif too_low >= floor:
            count = (too_low + high_enough) // 2
        else:
            count = max(high_enough // (2 if narrows else 4), floor)
    return _Choice(replace(search, min_count=high_enough), n_eligible, narrows and too_low >= floor)


def _eligible_counts(miner: Miner, search: Search, constraints: Constraints) -> Array:
    found = anchored_itemsets(miner.baskets, search) if search.focus else miner.find(search)
    counts: Array = found.counts[constraints.eligible(found)]
    return counts


def _ceiling(miner: Miner, search: Search, constraints: Constraints) -> int:
    """No rule has a higher count than the second commonest item, or than either of its sides."""
    order = replace(search, min_count=1).item_order(miner.baskets)
    counts = miner.baskets.item_counts[order]
    sides = counts[constraints.in_lhs[order]], counts[constraints.in_rhs[order]]
    return int(min(some.max(initial=0) for some in [counts[1:], *sides]))
