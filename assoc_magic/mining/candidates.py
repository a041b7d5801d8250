"""Apriori's candidate generation: join, then prune.

A level is a matrix with one frequent itemset in each row. All rows list their items in one common
order and are sorted by it, so the rows that differ only in their last item are neighbours.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..runtime.kernels import Array, Kernel
from .index import Index, build_index, find

KEPT = -1


class Candidates(NamedTuple):
    """Each is row ``left`` of a level plus the last item of row ``right``."""

    left: Array
    right: Array
    blame: Array  # KEPT, or the column whose item leaves an infrequent subset when it is removed


class Level:
    def __init__(self, rows: Array) -> None:
        self.rows = np.require(rows, np.uint32, ["C", "W"])
        size, length = rows.shape
        starts_group = np.ones(size + 1, bool)
        starts_group[1:-1] = (rows[1:, :-1] != rows[:-1, :-1]).any(axis=1)
        bounds = np.flatnonzero(starts_group)
        self.group_end = np.repeat(bounds[1:], np.diff(bounds))
        self.joins_before = np.concatenate([[0], np.cumsum(self.group_end - np.arange(size) - 1)])
        self.n_joins = int(self.joins_before[-1])
        self._steps = 3 * self.n_joins * length

    @cached_property
    def index(self) -> Index:
        return build_index(np.arange(len(self.rows) + 1) * self.rows.shape[1], self.rows.ravel())

    def candidates(
        self, start: int, stop: int, batch: int, keep_pruned: bool = False
    ) -> Iterator[Candidates]:
        """The candidates whose left row is in a range, from about ``batch`` joins at a time."""
        joins = self.joins_before
        while joins[start] < joins[stop]:
            end = min(int(np.searchsorted(joins, joins[start] + batch)), stop)
            size = joins[end] - joins[start]
            out = Candidates(*(np.empty(size, kind) for kind in (np.uint32, np.uint32, np.int32)))
            kept = _join_and_prune.sized(self._steps)(
                self.rows, self.group_end, self.index, start, end, keep_pruned, out
            )
            yield Candidates(*(column[:kept] for column in out))
            start = end

    def joined(self, left: Array, right: Array) -> Array:
        """Some candidates, as rows for the next level."""
        return np.column_stack([self.rows.take(left, axis=0), self.rows[:, -1].take(right)])


@Kernel
def _join_and_prune(
    rows: Array,
    group_end: Array,
    index: Index,
    start: int,
    stop: int,
    keep_pruned: bool,
    out: Candidates,
) -> int:
    last = rows.shape[1] - 1
    size = 0
    for left in range(start, stop):
        for right in range(left + 1, group_end[left]):
            joined = index.hashes[left] ^ index.keys[rows[right, last]]
            blame = KEPT
            # Removing either of the last two items leaves a row that was joined.
            for column in range(last):
                if find(index, joined ^ index.keys[rows[left, column]]) < 0:
                    blame = column
                    break
            out.left[size], out.right[size], out.blame[size] = left, right, blame
            size += keep_pruned or blame == KEPT
    return size
