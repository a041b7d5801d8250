"""Parallel FP-growth (Li et al., 2008): each task mines the itemsets that end in its own items.

The frequent items are dealt into groups. A basket, sorted by rank, sends each group its items up to
the last one that the group owns. That is all that the group's itemsets depend on.

A group receives the same baskets however the rows are ordered or cut into blocks, and nothing is
counted on the side, so Spark may run any task twice.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..data.baskets import MAX_ENTRIES
from ..data.itemsets import Itemsets, TooMany
from ..errors import LimitError
from ..mining.database import Database, build_database
from ..mining.fpgrowth import fpgrowth
from ..mining.search import Search
from ..runtime.kernels import Array
from .blocks import BLOCK_ENTRIES, SCHEMA, full_blocks, joined, pack, pieces, runs, unpack
from .cluster import Batches, fetch, on_executors

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

SHARD_ENTRIES = 20_000_000  # what a group is meant to receive
# Parts that stand for a refusal. An exception would be retried, and would fill the notebook with
# the log of each failure.
_TOO_MANY, _TOO_LARGE = -1, -2


def loads(shares: Array) -> Array:
    """The entries that a basket sends on behalf of each rank, if items are bought independently."""
    estimate: Array = shares * (1 + np.cumsum(shares) - shares)
    return estimate


def deal(item_loads: Array, n_groups: int) -> Array:
    """The group of each item. The heaviest item left goes to the lightest group.

    >>> deal(np.array([9, 2, 3, 4]), 2).tolist()
    [0, 1, 1, 1]
    """
    groups = np.empty(len(item_loads), np.int64)
    lightest = [(0.0, group) for group in range(n_groups)]
    for item in np.argsort(-item_loads, kind="stable").tolist():
        load, groups[item] = lightest[0]
        heapq.heapreplace(lightest, (load + float(item_loads[item]), lightest[0][1]))
    return groups


@dataclass(frozen=True)
class Shards:
    order: Array  # the codes of the frequent items, by rank
    parts: Array  # by rank: the partition key of its group
    n_groups: int
    n_items: int
    search: Search

    def run(self, blocks: "DataFrame") -> Itemsets:
        shards = on_executors(blocks, self.project, SCHEMA)
        shards = shards.repartition(self.n_groups, "part")
        found = on_executors(shards, self.mine, SCHEMA).repartition(1)
        found = on_executors(found, partial(_within, self.search.limit), SCHEMA)
        results = list(unpack(fetch("Growing FP-trees in Spark", found).to_batches()))
        parts = {part for part, _ in results}
        if _TOO_MANY in parts:
            raise TooMany
        if _TOO_LARGE in parts:
            raise LimitError(
                f"One FP-growth task would hold over {MAX_ENTRIES:,} entries: use %apriori, "
                "which reads a partition at a time."
            )
        return joined([block for _, block in sorted(results, key=lambda result: result[0])])

    def project(self, batches: Batches) -> Batches:
        """What a partition's baskets send to each group, with equal prefixes merged."""
        for block in full_blocks(batches):
            database = build_database(
                block.offsets, block.codes, block.counts, self.order, self.n_items
            )
            for prefixes in self._prefixes(_rows(database)):
                rows = _rows(self._database(prefixes))
                parts = self.parts[rows.codes[rows.offsets[1:] - 1]]
                for start, stop in runs(parts):
                    yield pack(rows.take(np.arange(start, stop)), int(parts[start]))

    def mine(self, batches: Batches) -> Batches:
        shards = defaultdict(list)
        for part, block in unpack(batches):
            shards[part].append(block)
        for part in list(shards):
            if sum(len(block.codes) for block in shards[part]) > MAX_ENTRIES:
                yield pack(joined([]), _TOO_LARGE)
                return
            database = self._database(joined(shards.pop(part)))
            roots = np.flatnonzero(self.parts == part).astype(np.uint32)
            try:
                found = fpgrowth(database, self.order, replace(self.search, threads=1), roots)
            except TooMany:
                yield pack(joined([]), _TOO_MANY)
                return
            yield from (pack(piece, part) for piece in pieces(found))

    def _prefixes(self, ranked: Itemsets) -> Iterator[Itemsets]:
        """Each row up to the last item of each group in it, one group after another."""
        starts, ranks = ranked.offsets, ranked.codes
        rows = np.repeat(np.arange(len(ranked)), ranked.lengths)
        parts = self.parts.astype(np.min_scalar_type(self.parts.max()))[ranks]
        entries = np.argsort(parts, kind="stable")
        is_last = np.ones(len(entries), bool)
        is_last[:-1] = (np.diff(rows[entries]) != 0) | (np.diff(parts[entries]) != 0)
        ends = entries[is_last] + 1
        rows = rows[ends - 1]
        lengths = ends - starts[rows]
        for start, stop in runs(np.cumsum(lengths) // (2 * BLOCK_ENTRIES)):
            some = slice(start, stop)
            sources = np.repeat(ends[some] - np.cumsum(lengths[some]), lengths[some])
            sources += np.arange(len(sources))
            yield Itemsets.from_lengths(lengths[some], ranks[sources], ranked.counts[rows[some]])

    def _database(self, ranked: Itemsets) -> Database:
        ranks = np.arange(len(self.order), dtype=np.uint32)
        return build_database(ranked.offsets, ranked.codes, ranked.counts, ranks, len(ranks))


def _rows(database: Database) -> Itemsets:
    """A database's rows, each in rank order, without the spare entries after them."""
    offsets = database.offsets.astype(np.int64)
    return Itemsets(offsets, database.items[: offsets[-1]], database.weights)


def _within(limit: int, batches: Batches) -> Batches:
    """Pass on all shards' itemsets up to the limit, so that the driver never receives more."""
    for part, block in unpack(batches):
        if (limit := limit - len(block)) < 0:
            part, block = _TOO_MANY, joined([])
        yield pack(block, part)
        if part < 0:
            return
