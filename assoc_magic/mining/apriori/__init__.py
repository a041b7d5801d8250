"""Apriori: find the frequent itemsets of each length from those one shorter.

Rows list their rarest item first. That keeps the groups to join small, and lets each candidate be
counted among the few baskets that hold that item.
"""

import math
from collections.abc import Iterator
from typing import Protocol

import numpy as np

from ...data.itemsets import Itemsets, TooMany
from ...runtime.jobs import checkpoint, run_tasks
from ...runtime.kernels import Array
from ..database import Database, scan_steps
from ..search import Search
from .candidates import JOIN_BATCH, Level
from .counting import Counter
from .pairs import count_pairs

# A level may join this many candidates, or more in step with a raised limit on itemsets.
MAX_JOINS = 500_000_000
_STEPS_PER_TASK = 100_000


class Scanner(Protocol):
    """A pass over the baskets. Each raises ``TooMany`` if it finds more than ``room`` itemsets."""

    def frequent_pairs(self, room: int) -> tuple[Array, Array]:
        """Rows of two ranks, the higher first, and their counts."""

    def frequent_joins(self, level: Level, room: int) -> tuple[Array, Array]:
        """The level's frequent candidates as rows, in order, and their counts."""


def apriori(
    scanner: Scanner, order: Array, item_counts: Array, search: Search, is_rooted: bool = False
) -> Itemsets:
    """The frequent itemsets of the items in ``order``, which have these counts.

    ``is_rooted`` says that the scanner finds only the pairs of some last-ranked items.

    Agrawal and Srikant's four baskets, at a support of two:

    >>> from assoc_magic.data.ragged import Ragged
    >>> from assoc_magic.mining.database import new_database
    >>> rows = Ragged.from_lists([[1, 3, 4], [2, 3, 5], [1, 2, 3, 5], [2, 5]])
    >>> order = np.array([2, 3, 5, 1], np.uint32)
    >>> database = new_database(rows, np.ones(4, np.int64), order, 6)
    >>> found = apriori(LocalScanner(database, 2), order, database.counts, Search("apriori", 2))
    >>> list(map(sorted, found.to_lists()))
    [[2], [3], [5], [1], [1, 3], [3, 5], [2, 5], [2, 3], [2, 3, 5]]
    """
    rows, counts = np.arange(len(order), dtype=np.uint32)[:, None], item_counts
    levels = []
    room = search.limit
    while True:
        levels.append((order.take(rows), counts))
        if (room := room - len(rows)) < 0:
            raise TooMany
        if len(rows) < 2 or len(levels) == search.max_len:
            return Itemsets.from_levels(levels)
        if len(levels) == 1:
            rows, counts = scanner.frequent_pairs(room)
            if search.max_len != 2:  # the join needs them in order
                descending = np.argsort(-(rows[:, 0].astype(np.int64) * len(order) + rows[:, 1]))
                rows, counts = rows.take(descending, axis=0), counts[descending]
        else:
            level = Level(rows, is_rooted)
            if level.n_joins > max(MAX_JOINS, 100 * search.limit):
                raise TooMany(f"Apriori would join {level.n_joins:,} candidates in one level")
            rows, counts = scanner.frequent_joins(level, room)


class LocalScanner:
    """Counts on this machine's threads."""

    def __init__(
        self, database: Database, min_count: int = 1, threads: int = 1, roots: Array | None = None
    ) -> None:
        self.database, self.min_count, self.threads = database, min_count, threads
        self.roots = np.arange(len(database.counts), dtype=np.uint32) if roots is None else roots
        self.steps = scan_steps(database)

    def frequent_pairs(self, room: int) -> tuple[Array, Array]:
        n_tasks = self._n_tasks(self.steps)
        sizes: list[int] = []

        def count(task: int) -> tuple[Array, Array]:
            mine = self.roots[task::n_tasks].copy()
            left = room - sum(sizes)
            rows, counts = count_pairs(self.database, mine, self.min_count, left, self.steps)
            sizes.append(len(rows))
            return rows, counts

        parts = run_tasks("Counting pairs", range(n_tasks), count, self.threads)
        return np.concatenate([p[0] for p in parts]), np.concatenate([p[1] for p in parts])

    def frequent_joins(self, level: Level, room: int) -> tuple[Array, Array]:
        length = level.rows.shape[1]
        if not level.n_joins:
            return np.empty((0, length + 1), np.uint32), np.empty(0, np.int64)
        shares = np.linspace(0, level.n_joins, self._n_tasks(self._steps_of(level)) + 1)
        bounds = np.searchsorted(level.joins_before, shares).tolist()
        _ = level.index  # built once, before the threads need it
        sizes: list[int] = []

        def count(task: int) -> list[tuple[Array, Array]]:
            found = []
            for left, right, counts in self.counted_joins(level, bounds[task], bounds[task + 1]):
                kept = np.flatnonzero(counts >= self.min_count)
                sizes.append(len(kept))
                if sum(sizes) > room:
                    raise TooMany
                found.append((level.joined(left[kept], right[kept]), counts[kept]))
                checkpoint()
            return found

        label = f"Counting itemsets of {length + 1}"
        tasks = run_tasks(label, range(len(bounds) - 1), count, self.threads)
        parts = [part for task in tasks for part in task]
        return np.concatenate([p[0] for p in parts]), np.concatenate([p[1] for p in parts])

    def counted_joins(
        self, level: Level, start: int, stop: int
    ) -> Iterator[tuple[Array, Array, Array]]:
        """Batches of the candidates whose left row is in a range: both rows, and the counts."""
        counter, steps = Counter(self.database, level.rows.shape[1]), self._steps_of(level)
        for left, right, _ in level.candidates(start, stop, JOIN_BATCH):
            yield left, right, counter.count(level.rows, left, level.last_items.take(right), steps)

    def _steps_of(self, level: Level) -> int:
        return self.steps + level.n_joins * (8 + len(self.database.weights) // 64)

    def _n_tasks(self, steps: int) -> int:
        return min(1 + math.isqrt(steps // _STEPS_PER_TASK), 6 * self.threads)
