"""Apriori's candidate generation: join, then prune.

A level is a matrix with one frequent itemset in each row. All rows list their items in one common
order and are sorted by it, so the rows that differ only in their last item are neighbours.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...data.index import Index, build_index, find
from ...data.ragged import Ragged
from ...runtime.kernels import Array, Kernel

KEPT = -1
JOIN_BATCH = 1 << 18  # joins to make at a time


class Candidates(NamedTuple):
    """Each is row ``left`` of a level plus the last item of row ``right``."""

    left: Array
    right: Array
    blame: Array  # KEPT, or the column whose item leaves an infrequent subset when it is removed


class Level:
    """The frequent itemsets of one length.

    In Agrawal and Srikant's example the join makes two candidates. The second is pruned, because
    ``[1, 4, 5]`` is not frequent:

    >>> level = Level(np.array([[1, 2, 3], [1, 2, 4], [1, 3, 4], [1, 3, 5], [2, 3, 4]]))
    >>> left, right, blame = next(level.candidates(0, 5, JOIN_BATCH, keep_pruned=True))
    >>> level.joined(left, right).tolist(), (blame == KEPT).tolist()
    ([[1, 2, 3, 4], [1, 3, 4, 5]], [True, False])
    """

    def __init__(self, rows: Array, is_rooted: bool = False) -> None:
        """A rooted level has only the rows that start with certain items."""
        self.is_rooted = is_rooted
        self.rows = np.require(rows, np.uint32, ["C", "W"])
        self.last_items = np.ascontiguousarray(self.rows[:, -1])
        size, length = rows.shape
        self.group_end, self.joins_before = np.empty(size, np.int64), np.zeros(size + 1, np.int64)
        _find_groups.sized(self.rows.size)(self.rows, self.group_end, self.joins_before)
        self.n_joins = int(self.joins_before[-1])
        self._steps = 3 * self.n_joins * length

    @cached_property
    def index(self) -> Index:
        return build_index(Ragged.from_matrix(self.rows))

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
                self.rows,
                self.group_end,
                self.index,
                start,
                end,
                int(self.is_rooted),
                keep_pruned,
                out,
            )
            yield Candidates(*(column[:kept] for column in out))
            start = end

    def joined(self, left: Array, right: Array) -> Array:
        """Some candidates, as rows for the next level."""
        out = np.empty((len(left), self.rows.shape[1] + 1), np.uint32)
        left, right = (np.require(side, np.uint32, ["C", "W"]) for side in (left, right))
        _write_joined.sized(out.size)(self.rows, left, right, out)
        return out


@Kernel
def _find_groups(rows: Array, group_end: Array, joins_before: Array) -> None:
    """Rows that differ only in their last item form a group, and each joins those after it."""
    size, length = rows.shape
    for row in range(size - 1, -1, -1):
        differs = row == size - 1
        for column in range(0 if differs else length - 1):
            differs |= rows[row, column] != rows[row + 1, column]
        group_end[row] = row + 1 if differs else group_end[row + 1]
    for row in range(size):
        joins_before[row + 1] = joins_before[row] + group_end[row] - row - 1


@Kernel
def _write_joined(rows: Array, left: Array, right: Array, out: Array) -> None:
    length = rows.shape[1]
    for candidate in range(len(left)):
        for column in range(length):
            out[candidate, column] = rows[left[candidate], column]
        out[candidate, length] = rows[right[candidate], length - 1]


@Kernel
def _join_and_prune(
    rows: Array,
    group_end: Array,
    index: Index,
    start: int,
    stop: int,
    first_column: int,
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
            for column in range(first_column, last):
                if find(index, joined ^ index.keys[rows[left, column]]) < 0:
                    blame = column
                    break
            out.left[size], out.right[size], out.blame[size] = left, right, blame
            size += keep_pruned or blame == KEPT
    return size
