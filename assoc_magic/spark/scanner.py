"""Apriori on the cluster: each partition counts its own baskets, and Spark adds the counts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..data.itemsets import MAX_ITEMSETS, TooMany
from ..mining.apriori import LocalScanner
from ..mining.apriori.candidates import Level
from ..mining.apriori.pairs import count_pairs
from ..mining.database import new_database, scan_steps
from ..runtime.jobs import spans
from ..runtime.kernels import Array
from .blocks import BLOCK_ENTRIES, MAX_CARGO_BYTES, Block
from .cluster import Batches
from .passes import Blocks, Task, tallies


@dataclass(frozen=True)
class ClusterScanner:
    """Apriori's ``Scanner``: one Spark job for each level."""

    blocks: Blocks
    order: Array
    min_count: int
    first_root: int = 0

    def frequent_pairs(self, room: int) -> tuple[Array, Array]:
        task = partial(_tally_pairs, self.order, self.first_root, self.blocks.n_items)
        higher, lower, counts = self._frequent("Counting pairs in Spark", task, room)
        return np.column_stack([higher, lower]), counts

    def frequent_joins(self, level: Level, room: int) -> tuple[Array, Array]:
        length = level.rows.shape[1] + 1
        if not level.n_joins:
            return np.empty((0, length), np.uint32), np.empty(0, np.int64)
        rows = level.rows.astype(np.min_scalar_type(len(self.order)))
        if rows.nbytes > MAX_CARGO_BYTES:
            raise TooMany(f"Counting would send {len(rows):,} itemsets to every Spark task")
        task = partial(_tally_joins, self.order, self.blocks.n_items, rows, level.is_rooted)
        left, right, counts = self._frequent(f"Counting itemsets of {length} in Spark", task, room)
        return level.joined(left, right), counts

    def _frequent(self, label: str, task: Task, room: int) -> tuple[Array, Array, Array]:
        keys, counts = self.blocks.totals(label, task, self.min_count, most=room + 1)
        if len(keys) > room:
            raise TooMany
        return (keys >> 32).astype(np.uint32), keys.astype(np.uint32), counts


def _tally_pairs(order: Array, first_root: int, n_items: int, blocks: Iterator[Block]) -> Batches:
    roots = np.arange(first_root, len(order), dtype=np.uint32)
    for block in blocks:
        database = new_database(block, block.counts, order, n_items)
        steps = scan_steps(database)
        for start, stop in spans(len(roots), min(steps, len(roots) * len(order)) // BLOCK_ENTRIES):
            pairs, counts = count_pairs(database, roots[start:stop], 1, MAX_ITEMSETS, steps)
            yield tallies(_paired(pairs[:, 0], pairs[:, 1]), counts)


def _tally_joins(
    order: Array, n_items: int, rows: Array, is_rooted: bool, blocks: Iterator[Block]
) -> Batches:
    """Each task joins the level itself, which costs less than being sent the candidates."""
    level = Level(rows, is_rooted)
    for block in blocks:
        scanner = LocalScanner(new_database(block, block.counts, order, n_items))
        for left, right, counts in scanner.counted_joins(level, 0, len(rows)):
            yield tallies(_paired(left, right), counts)


def _paired(high: Array, low: Array) -> Array:
    keys: Array = high.astype(np.int64) << 32 | low
    return keys
