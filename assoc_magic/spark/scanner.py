"""Counting on the cluster: each partition counts its own baskets, and Spark adds the counts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..data.itemsets import MAX_ITEMSETS, Itemsets, TooMany
from ..data.labels import Labels
from ..mining.apriori import LocalScanner
from ..mining.candidates import Level
from ..mining.counting import count_pairs
from ..mining.database import Database, build_database, scan_steps
from ..mining.engine import count_itemsets
from ..runtime.jobs import spans
from ..runtime.kernels import Array
from .blocks import (
    BLOCK_ENTRIES,
    MAX_CARGO_BYTES,
    TASK_ENTRIES,
    Blocks,
    as_baskets,
    full_blocks,
    pieces,
)
from .cluster import Batches, fetch, grouped, on_executors

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class ClusterScanner:
    """Apriori's ``Scanner``: one Spark job for each level."""

    blocks: Blocks
    order: Array
    min_count: int

    def frequent_pairs(self, room: int) -> tuple[Array, Array]:
        task = partial(_tally_pairs, self.order, self.blocks.n_items)
        higher, lower, counts = self._frequent("Counting pairs in Spark", task, room)
        return np.column_stack([higher, lower]), counts

    def frequent_joins(self, level: Level, room: int) -> tuple[Array, Array]:
        length = level.rows.shape[1] + 1
        if not level.n_joins:
            return np.empty((0, length), np.uint32), np.empty(0, np.int64)
        rows = level.rows.astype(np.min_scalar_type(len(self.order)))
        if rows.nbytes > MAX_CARGO_BYTES:
            raise TooMany(f"Apriori would send {len(rows):,} itemsets to every Spark task")
        task = partial(_tally_joins, self.order, self.blocks.n_items, rows)
        left, right, counts = self._frequent(f"Counting itemsets of {length} in Spark", task, room)
        return level.joined(left, right), counts

    def _frequent(
        self, label: str, task: Callable[[Batches], Batches], room: int
    ) -> tuple[Array, Array, Array]:
        keys, counts = _totals(label, self.blocks, task, self.min_count, most=room + 1)
        if len(keys) > room:
            raise TooMany
        return (keys >> 32).astype(np.uint32), keys.astype(np.uint32), counts


def count_items(blocks: Blocks) -> tuple[Array, Array]:
    """The baskets that hold each item, and the baskets of each size.

    One more item follows the known ones: it stands for every value that is new.
    """
    n_codes = blocks.n_items + 1
    keys, counts = _totals("Counting items in Spark", blocks, partial(_tally_items, n_codes))
    by_key = np.zeros(keys.max(initial=n_codes) + 1, np.int64)
    by_key[keys] = counts
    return by_key[:n_codes], by_key[n_codes:]


def count_chosen(blocks: Blocks, itemsets: Itemsets) -> Array:
    """The baskets that hold each itemset."""
    parts = [np.empty(0, np.int64)]
    for some in pieces(itemsets, MAX_CARGO_BYTES // 20):
        task = partial(_tally_chosen, blocks.n_items, some)
        numbers, counts = _totals("Counting itemsets in Spark", blocks, task)
        parts.append(np.zeros(len(some), np.int64))
        parts[-1][numbers] = counts
    return np.concatenate(parts)


def _totals(
    label: str,
    blocks: Blocks,
    task: Callable[[Batches], Batches],
    at_least: int = 1,
    most: int | None = None,
) -> tuple[Array, Array]:
    """The keys that a task tallies, in order, and their sums over all partitions.

    Spark does the adding, and sends back no more than ``most`` of the sums that reach ``at_least``.
    """
    parts = on_executors(blocks.frame, task, "key long, n long").repartition(blocks.n_tasks, "key")
    sums = grouped(parts, ["key"], "sum(n) AS n").where(f"n >= {at_least}")
    table = fetch(label, sums if most is None else sums.limit(most)).sort_by("key")
    return table["key"].to_numpy(), table["n"].to_numpy()


def _tallies(keys: Array, counts: Array) -> "pa.RecordBatch":
    import pyarrow as pa

    seen = counts > 0
    return pa.record_batch({"key": keys[seen].astype(np.int64), "n": counts[seen]})


def _tally_items(n_codes: int, batches: Batches) -> Batches:
    labels = Labels(range(n_codes))
    for block in full_blocks(batches, TASK_ENTRIES):
        baskets = as_baskets(block, labels)
        counts = np.concatenate([baskets.item_counts, baskets.size_counts])
        yield _tallies(np.arange(len(counts)), counts)


def _tally_chosen(n_items: int, itemsets: Itemsets, batches: Batches) -> Batches:
    labels = Labels(range(n_items))
    counts = np.zeros(len(itemsets), np.int64)
    for block in full_blocks(batches, TASK_ENTRIES):
        counts += count_itemsets(as_baskets(block, labels), itemsets)
    yield _tallies(np.arange(len(counts)), counts)


def _tally_pairs(order: Array, n_items: int, batches: Batches) -> Batches:
    roots = np.arange(len(order), dtype=np.uint32)
    for database in _databases(order, n_items, batches):
        steps = scan_steps(database)
        for start, stop in spans(len(roots), min(steps, len(roots) ** 2) // BLOCK_ENTRIES):
            pairs, counts = count_pairs(database, roots[start:stop], 1, MAX_ITEMSETS, steps)
            yield _tallies(_paired(pairs[:, 0], pairs[:, 1]), counts)


def _tally_joins(order: Array, n_items: int, rows: Array, batches: Batches) -> Batches:
    """Each task joins the level itself, which costs less than being sent the candidates."""
    level = Level(rows)
    for database in _databases(order, n_items, batches):
        for left, right, counts in LocalScanner(database).counted_joins(level, 0, len(rows)):
            yield _tallies(_paired(left, right), counts)


def _databases(order: Array, n_items: int, batches: Batches) -> Iterator[Database]:
    for block in full_blocks(batches, TASK_ENTRIES):
        yield build_database(block.offsets, block.codes, block.counts, order, n_items)


def _paired(high: Array, low: Array) -> Array:
    keys: Array = high.astype(np.int64) << 32 | low
    return keys
