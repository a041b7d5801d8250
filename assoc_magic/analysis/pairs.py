"""The pairs of items that meet more often than their baskets' sizes explain.

A quick screen picks the most promising pairs, and those are then counted in every basket.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Self, TypeVar

import numpy as np

from ..data.baskets import LocalBaskets
from ..errors import AssocError
from ..mining.ordering import first_rows
from ..runtime.kernels import Array
from .census import MOST_ITEMS, Bitsets, Census
from .chance import log_p_above, surprise
from .run import Analysis
from .screening import screen
from .variants import Kinship, Likeness

T = TypeVar("T")

IN_SPARK = "Findings need the baskets in memory, and these are in Spark."
LEVEL = 0.05
LEAST_RATIO = 1.2  # of a count to its expected value: a smaller effect is not worth acting on
_SHORTLIST = 2_500


@dataclass(frozen=True, eq=False)
class Pairs:
    first: Array  # the rarer item's code
    second: Array
    count: Array
    expected: Array

    def __len__(self) -> int:
        return len(self.count)

    @property
    def strength(self) -> Array:
        return surprise(self.count, self.expected)

    @property
    def ratio(self) -> Array:
        return np.asarray(self.count / self.expected.clip(1e-9))

    def take(self, rows: Array) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


@dataclass(frozen=True, eq=False)
class Tested:
    pairs: Pairs  # the significant ones, strongest first
    likeness: Likeness
    bitsets: Bitsets  # of their items


class Evidence:
    """What is known of some baskets' pairs. No threshold affects it."""

    def __init__(self, census: Census, kinship: Kinship) -> None:
        self.census, self.kinship = census, kinship
        self.items = census.commonest(census.floor, MOST_ITEMS)
        self._screened = screen(census, self.items)
        self._tested: dict[bytes, Tested] = {}

    def tested(self, in_lhs: Array | None = None, in_rhs: Array | None = None) -> Tested:
        """The significant pairs: all, or those with an item for each of two sides."""
        left, right = (self.census.present if side is None else side for side in (in_lhs, in_rhs))
        key = b"" if in_lhs is None and in_rhs is None else left.tobytes() + right.tobytes()
        if key not in self._tested:
            n_left, n_right, n_both = (
                int(s[self.items].sum()) for s in (left, right, left & right)
            )
            n_tests = n_left * n_right - math.comb(n_both + 1, 2)
            self._tested = {k: v for k, v in self._tested.items() if not k}
            self._tested[key] = self._test(*self._shortlist(left, right), n_tests)
        return self._tested[key]

    def _shortlist(self, left: Array, right: Array) -> tuple[Array, Array]:
        """The most promising pairs. Variants may crowd those, so half come from the rest."""
        first, second, promise, ratio = self._screened
        rows = np.flatnonzero((left[first] & right[second]) | (left[second] & right[first]))
        size = self.census.affordable(_SHORTLIST)
        best = first_rows([lambda some: -promise[some]], rows, size)
        rest = np.delete(rows, np.searchsorted(rows, best))
        rest = rest[~self.kinship.may_crowd(first[rest], second[rest], ratio[rest])]
        rows = np.concatenate([best, first_rows([lambda some: -promise[some]], rest, size)])
        return first[rows], second[rows]

    def _test(self, first: Array, second: Array, n_tests: int) -> Tested:
        census, totals = self.census, self.census.baskets.item_counts
        bitsets = Bitsets(census, np.union1d(first, second))
        count = bitsets.together(first, second)
        expected, variance = census.chance.meetings(*census.item_counts[[first, second]])
        passed = _discoveries(log_p_above(count, expected, variance), n_tests)
        passed &= (count >= census.floor) & (count >= LEAST_RATIO * expected)
        passed &= count / totals[first] > totals[second] / max(len(census.baskets), 1)  # lift > 1
        pairs = Pairs(first, second, count, expected).take(passed)
        pairs = pairs.take(np.lexsort([pairs.second, pairs.first, -pairs.strength]))
        return Tested(pairs, self.kinship.likeness(pairs.first, pairs.second, pairs.ratio), bitsets)


def evidence(analysis: Analysis) -> Evidence:
    """It is kept for every refinement that leaves the baskets as they are."""
    baskets, excluded = analysis.baskets, analysis.constraints.excluded
    if not isinstance(baskets, LocalBaskets):
        raise AssocError(f"{IN_SPARK} Read a sample with .toPandas(), or use .rules.")

    def gather() -> Evidence:
        is_table = baskets.spec.layout == "table"
        kinship = Kinship(baskets, is_table, analysis.options.level is not None)
        return Evidence(Census(baskets, excluded, is_table), kinship)

    return remembered(analysis, "evidence", excluded, gather)


def remembered(analysis: Analysis, name: str, key: object, make: Callable[[], T]) -> T:
    """The last thing made under a name, while its key stays equal."""
    known: tuple[object, T] | None = analysis.memo.get(name)
    if known is None or known[0] != key:
        known = analysis.memo[name] = key, make()
    return known[1]


def _discoveries(log_p: Array, n_tests: int) -> Array:
    """Benjamini and Hochberg's test. Pairs that were screened out count as tested and failed."""
    rising = np.sort(log_p)
    bounds = np.log(LEVEL * np.arange(1, len(log_p) + 1) / max(n_tests, 1))
    return np.asarray(log_p <= rising[rising <= bounds].max(initial=-np.inf))
