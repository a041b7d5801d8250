"""A class's best rule. The miner finds it, with conditions as items and rows as baskets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..data.baskets import LocalBaskets
from ..data.ragged import offsets_of
from ..mining.engine import count_itemsets, run_search
from ..mining.search import Search
from ..runtime.kernels import Array
from .conditions import Condition, Features, all_hold
from .splits import Grid, Splits

Rule = tuple[Condition, ...]

_MOST_CONDITIONS = 24  # the items of one search
_MOST_MINED = 3  # conditions in a mined itemset: any more are added one by one
_MIN_HITS = 2
_MIN_SUPPORT = 0.01  # of the class's rows


@dataclass(frozen=True, eq=False)
class Rows:
    features: Features
    classes: Array  # a number for each row's class

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.features)

    def take(self, rows: Array) -> "Rows":
        features = {column: feature.take(rows) for column, feature in self.features.items()}
        return Rows(features, self.classes[rows])

    def passing(self, rule: Sequence[Condition]) -> Array:
        return all_hold(rule, self.features, len(self.classes))


class Found(NamedTuple):
    merit: float = 0
    rule: Rule = ()


@dataclass(frozen=True)
class _Judge:
    """It scores rules from the rows that they cover, and the hits among those."""

    n_rows: int
    n_hits: int
    breadth: float

    def gain(self, hits: Array, covered: Array) -> Array:
        """What a rule tells of the class, in nats. It is negative if it tells against it."""
        apart = _entropy(hits, covered) + _entropy(self.n_hits - hits, self.n_rows - covered)
        whole = _entropy(np.array(self.n_hits), np.array(self.n_rows))
        return np.asarray((whole - apart) * np.sign(self._excess(hits, covered)))

    def merit(self, hits: Array, covered: Array, lengths: Array | int) -> Array:
        """The m-estimate of confidence above chance, less the part that its length could buy."""
        price = lengths * math.log(self.n_rows) / 4
        earned = 1 - price / np.maximum(self.gain(hits, covered), price)
        above_chance = self._excess(hits, covered) / (covered + self.breadth * self.n_rows)
        return np.asarray(above_chance * earned * (hits >= _MIN_HITS))

    def _excess(self, hits: Array, covered: Array) -> Array:
        return np.asarray(hits - covered * (self.n_hits / self.n_rows))


def _entropy(hits: Array, rows: Array) -> Array:
    whole, part, rest = (x * np.log(np.maximum(x, 1)) for x in (rows, hits, rows - hits))
    return np.asarray(whole - part - rest)


def best_rule(rows: Rows, wanted: int, max_lhs: int, breadth: float) -> Found:
    """The higher ``breadth`` is, the more accuracy is given up for a rule that covers more rows."""
    in_class = rows.classes == wanted
    judge = _Judge(len(in_class), int(in_class.sum()), breadth)
    conditions = _promising(rows, in_class, judge)
    if not conditions:
        return Found()
    passed = np.stack([condition.holds(rows.features) for condition in conditions], axis=1)
    every, own = (_as_baskets(conditions, part) for part in (passed, passed[in_class]))
    min_count = max(_MIN_HITS, int(_MIN_SUPPORT * judge.n_hits))
    itemsets = run_search(own, Search("apriori", min_count, min(max_lhs, _MOST_MINED)))
    if not len(itemsets):
        return Found()
    merits = judge.merit(itemsets.counts, count_itemsets(every, itemsets), itemsets.lengths)
    best = int(merits.argmax())
    found = Found(float(merits[best]), tuple(conditions[code] for code in sorted(itemsets[best])))
    for place in range(max_lhs):
        if place > len(found.rule):
            break
        found = _with_best_at(place, found, rows, in_class, judge)
    return found if found.merit > 0 else Found()


def _promising(rows: Rows, in_class: Array, judge: _Judge) -> list[Condition]:
    """The conditions that tell most for the class, each taken alone."""
    splits = Splits(rows.grid, rows.passing(()), in_class)
    useful = np.flatnonzero((splits.hits >= _MIN_HITS) & (splits.covered < judge.n_rows))
    gains = judge.gain(splits.hits[useful], splits.covered[useful])
    best = splits.best_cuts_only(useful[np.argsort(-gains, kind="stable")])
    conditions = dict.fromkeys(map(splits.condition, best[: 2 * _MOST_CONDITIONS].tolist()))
    return list(conditions)[:_MOST_CONDITIONS]


def _as_baskets(conditions: list[Condition], passed: Array) -> LocalBaskets:
    offsets = offsets_of(passed.sum(axis=1))
    return LocalBaskets.from_codes(conditions, offsets, np.nonzero(passed)[1])


def _with_best_at(place: int, found: Found, rows: Rows, in_class: Array, judge: _Judge) -> Found:
    """Try every condition in one place of a rule, among the rows that its others let through.

    This moves a cut to where the classes change for those rows, such as for males alone.
    """
    before, after = found.rule[:place], found.rule[place + 1 :]
    splits = Splits(rows.grid, rows.passing(before + after), in_class)
    merits = judge.merit(splits.hits, splits.covered, len(before + after) + 1)
    if merits[best := int(merits.argmax())] <= found.merit:
        return found
    return Found(float(merits[best]), (*before, splits.condition(best), *after))
