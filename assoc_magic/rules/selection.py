"""The few rules worth a first screen."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from ..labels import Labels
from ..measures import MEASURES
from ..mining.itemsets import MAX_ITEMSETS, Itemsets
from ..runtime.kernels import Array
from .constraints import Constraints
from .generation import generate
from .ruleset import Rules
from .significance import significant

_POOL = 400  # rules considered from each source, at least


def varied(rules: Rules, labels: Labels, sort: str, size: int) -> Rules:
    """Good rules about different items, best first.

    The best rules by any measure tend to be mirrors and variants of each other. So rules are taken
    in order if all their items are new, then if most are, and so on until there are enough.
    """
    if len(rules) <= size:
        return rules.take(rules.top(labels, sort))
    pool = rules.take(_pool(rules, labels, sort, max(_POOL, 4 * size)))
    pool = pool.take(pool.top(labels, sort))
    wholes = [frozenset(pool.itemsets[whole]) for whole in pool.whole.tolist()]
    chosen: dict[int, frozenset[int]] = {}
    seen: set[int] = set()
    for least_new in (1, 0.6, 0.5, 0.01, 0):
        taken = set(chosen.values())
        for row, items in enumerate(wholes):
            if (
                len(chosen) < size
                and len(items - seen) >= least_new * len(items)
                and items not in taken
            ):
                chosen[row] = items
                taken.add(items)
                seen |= items
    mirrors = [row for row in range(len(pool)) if row not in chosen]
    return pool.take(np.sort([*chosen, *mirrors][:size]).astype(int))


def _pool(rules: Rules, labels: Labels, sort: str, size: int) -> Array:
    """The best rules, with the best for each one-item right side in case one family fills those."""
    values = np.nan_to_num(
        rules.measure(sort) * (-1 if MEASURES[sort].lower_is_better else 1), nan=-np.inf
    )
    best_for = np.full(len(rules.itemsets), -np.inf)
    np.maximum.at(best_for, rules.right, values)
    best_for[rules.itemsets.lengths > 1] = np.inf
    cut = np.partition(values, -min(size, len(values)))[-min(size, len(values))]
    sources = [
        values >= cut,
        values >= best_for[rules.right],
        (rules.itemsets.lengths == 2)[rules.whole],
    ]
    tops = [rows[rules.take(rows).top(labels, sort, size)] for rows in map(np.flatnonzero, sources)]
    return np.unique(np.concatenate(tops))


def near_misses(frequent: Itemsets, n_baskets: int, constraints: Constraints) -> Rules:
    """Significant pairs that are confident enough in neither direction, each in its better one."""
    options = constraints.options
    level = options.significant or Fraction(1, 20)
    anything = {"min_confidence": 0, "max_rules": MAX_ITEMSETS, "significant": None}
    open_to_all = replace(constraints, options=options.updated(anything))
    pairs = generate(frequent.where(frequent.lengths <= 2), n_baskets, open_to_all)
    rarer_left = np.full(len(pairs.itemsets), np.inf)
    np.minimum.at(rarer_left, pairs.whole, pairs.counts.a)
    pairs = pairs.take(pairs.counts.a == rarer_left[pairs.whole])
    pairs = pairs.take(~pairs.confident(options.min_confidence))
    return pairs.take(significant(pairs, constraints.n_items, level))


def commonest_right_item(rules: Rules) -> tuple[int, int]:
    """The item on most right sides, and how many those are."""
    uses = np.bincount(rules.right)
    used = np.flatnonzero(uses)
    sides = rules.itemsets.take(used)
    by_item = np.bincount(sides.codes, np.repeat(uses[used], sides.lengths))
    return int(by_item.argmax()), int(by_item.max())
