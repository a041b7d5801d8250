"""Exact, quick counting of itemsets and rules by support and by confidence."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..rules.ruleset import Rules
from ..runtime.kernels import Array


@dataclass(frozen=True, eq=False)
class Tally:
    """Distinct whole numbers, rising, and the times that each occurs."""

    values: Array
    times: Array

    @classmethod
    def of(cls, numbers: Array) -> Self:
        if numbers.max(initial=0) > 4 * len(numbers):
            return cls(*np.unique(numbers, return_counts=True))
        times = np.bincount(numbers)
        return cls(np.flatnonzero(times), times[times > 0])

    def binned(self, edges: Array) -> Array:
        """How many numbers lie from each edge up to, but not at, the next.

        >>> Tally.of(np.array([1, 2, 2, 5])).binned(np.array([2, 5, 6])).tolist()
        [2, 1]
        """
        below = np.concatenate([[0], self.times.cumsum()])
        return np.diff(below[np.searchsorted(self.values, edges)])


def confidence_levels(rules: Rules, n_levels: int) -> Array:
    """For each rule, the highest k for which its confidence is at least k / n_levels."""
    hits, tries = rules.counts.ab, rules.counts.a
    if rules.n_baskets * n_levels >= 2**52:  # a float quotient could round up to a whole number
        return np.asarray(hits.astype(np.int64) * n_levels // tries.astype(np.int64))
    scaled = hits * n_levels
    scaled /= tries
    return scaled.astype(np.int64)


def reachable_count(count: int, n_baskets: int) -> int:
    """Every support above the number of baskets finds the same, so they share one place."""
    return min(count, n_baskets + 1)


def count_steps(first: int, last: int, n_steps: int) -> Array:
    """Whole numbers from ``first`` to ``last``, near evenly spaced on a log scale.

    >>> count_steps(1, 100, 8).tolist()
    [1, 2, 3, 6, 10, 18, 32, 56, 100]
    """
    if last - first <= n_steps:
        return np.arange(first, last + 1)
    steps = np.rint(np.geomspace(first, last, n_steps + 1)).astype(np.int64)
    return np.unique([first, *steps[1:-1].clip(first, last), last])
