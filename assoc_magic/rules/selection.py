"""The few rules worth a first screen."""

import numpy as np

from ..data.labels import Labels
from ..runtime.kernels import Array
from .measures import MEASURES
from .ruleset import Rules

_POOL = 400  # rules considered from each source, at least
_NEARLY = 0.7  # a plainer rule with this share of the lift says as much


def varied(rules: Rules, labels: Labels, sort: str, size: int) -> Rules:
    """Good rules about different items, best first.

    The best rules by any measure tend to be mirrors and variants of each other. So rules are taken
    in order if all their items are new, then if most are, and so on until there are enough.
    """
    if len(rules) <= size:
        return rules.take(rules.top(labels, sort))
    # Lift favours long, rare rules, so there a rule gives way to a plainer one that says as much.
    prefers_plain = sort == "lift"
    one_on_right = (rules.itemsets.lengths == 1)[rules.right]
    if prefers_plain and one_on_right.sum() >= size:
        rules = rules.take(one_on_right)
    pool = rules.take(_pool(rules, labels, sort, max(_POOL, 4 * size)))
    pool = pool.take(pool.top(labels, sort))
    wholes = [frozenset(pool.itemsets[whole]) for whole in pool.whole.tolist()]
    lifts = pool.measure("lift").tolist()
    chosen: dict[frozenset[int], int] = {}
    seen: set[int] = set()

    def fits(row: int, least_new: float) -> bool:
        return len(wholes[row] - seen) >= least_new * len(wholes[row]) and wholes[row] not in chosen

    for least_new in (1, 0.6, 0.5, 0.01, 0):
        for row in range(len(pool)):
            if len(chosen) == size or not fits(row, least_new):
                continue
            for other in range(row, min(row + 3 * _POOL, len(pool))) if prefers_plain else ():
                as_strong = lifts[other] >= _NEARLY * lifts[row]
                if as_strong and wholes[other] < wholes[row] and fits(other, least_new):
                    row = other
            chosen[wholes[row]] = row
            seen |= wholes[row]
    mirrors = sorted(set(range(len(pool))) - set(chosen.values()))
    return pool.take(np.sort([*chosen.values(), *mirrors][:size]).astype(int))


def _pool(rules: Rules, labels: Labels, sort: str, size: int) -> Array:
    """The best rules. One family may fill those, so also the best pairs and best for each side."""
    values = rules.measure(sort) * (-1 if MEASURES[sort].lower_is_better else 1)
    values = np.where(np.isnan(values), -np.inf, values)
    best_for = np.full(len(rules.itemsets), -np.inf)
    np.maximum.at(best_for, rules.right, values)
    best = rules.top(labels, sort, size)
    others = [values >= best_for[rules.right], (rules.itemsets.lengths == 2)[rules.whole]]
    tops = [rows[rules.take(rows).top(labels, sort, size)] for rows in map(np.flatnonzero, others)]
    return np.unique(np.concatenate([best, *tops]))


def commonest_right_item(rules: Rules) -> tuple[int, int]:
    """The item on most right sides, and how many those are."""
    uses = np.bincount(rules.right)
    used = np.flatnonzero(uses)
    sides = rules.itemsets.take(used)
    by_item = np.bincount(sides.codes, np.repeat(uses[used], sides.lengths))
    return int(by_item.argmax()), int(by_item.max())
