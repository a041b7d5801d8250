"""Passes over the coded baskets. Each proves that it saw the baskets that were first counted.

A block's ``part`` is its fingerprint, and fingerprints add up however the baskets are cut into
blocks. So a pass can be checked even where Spark refuses a cache and reads the source again.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..data.index import random_keys
from ..errors import AssocError
from ..mining.search import Focus
from ..runtime.jobs import at_job_end
from ..runtime.kernels import Array
from .blocks import TASK_ENTRIES, Block, gathered, joined, size, unpack
from .cluster import Batches, fetch, grouped, on_executors

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import DataFrame

Task = Callable[[Iterator[Block]], Batches]

RECEIPT = -1  # the key or part under which a pass reports its fingerprint
_MODULUS = 1 << 31


def fingerprint(item_counts: Array, size_counts: Array) -> int:
    sums = (
        int(counts @ random_keys(len(counts), seed))
        for seed, counts in enumerate([item_counts, size_counts])
    )
    return sum(sums) % _MODULUS


def changed() -> AssocError:
    return AssocError(
        "The Spark frame's rows have changed since they were counted: read it again. If its "
        "source keeps changing or is random, save it as a table first, and read that."
    )


@dataclass(eq=False)
class Store:
    """A frame of blocks, cached until the current job ends if Spark allows it."""

    source: "DataFrame"
    slots: int  # the tasks that the cluster runs at once
    n_tasks: int  # that the blocks are worth spreading over
    size: int = 0  # at most, in the unit of a task's room, once they have been counted
    expected: int | None = None  # their fingerprint, once they have been counted
    _held: "DataFrame | None" = None
    _is_cached: bool = False

    def frame(self) -> "DataFrame":
        held = self._held
        if held is None:
            held = self._held = self.source
            at_job_end(self._release)
            with suppress(Exception):  # serverless compute has no cache
                held.persist()
                self._is_cached = True
        return held

    def check(self, receipt: int) -> None:
        """Accept a pass whose fingerprints have this sum."""
        if self.expected is None:
            self.expected = receipt % _MODULUS
        if receipt % _MODULUS != self.expected:
            raise changed()
        if self._is_cached:  # the source needed all of its tasks, but fewer and fuller will now do
            self._held = self.source.coalesce(self.n_tasks)

    def _release(self) -> None:
        was_cached, self._held, self._is_cached = self._is_cached, None, False
        if was_cached:
            self.source.unpersist()


@dataclass(frozen=True)
class Blocks:
    """All the baskets, as tasks receive them."""

    store: Store
    n_items: int
    room: int  # the entries that one task has memory for
    prices: Array | None = None  # of each stored item, where the stored amounts are quantities
    recoding: Array | None = None  # the code of each stored item, at another level
    focus: Focus | None = None  # leaves out the baskets that lack its anchors

    @property
    def adapter(self) -> Callable[[Block], Block]:
        """What makes a stored block into one of these."""
        return partial(_adapted, self.n_items, self.prices, self.recoding, self.focus)

    def through(
        self, task: Task, entries: int, receipt: Callable[[int], "pa.RecordBatch"], schema: str
    ) -> "DataFrame":
        """What a task makes of each partition, given in blocks of about this many entries."""
        adapt, entries = self.adapter, min(entries, self.room // 2)

        def run(batches: Batches) -> Batches:
            seen: list[int] = []

            def blocks() -> Iterator[Block]:
                for parts in gathered(unpack(batches), lambda part: size(part[1]), entries):
                    seen.extend(part for part, _ in parts)
                    yield adapt(joined([block for _, block in parts]))

            yield from task(blocks())
            yield receipt(sum(seen) % _MODULUS)

        return on_executors(self.store.frame().drop("first"), run, schema)

    def totals(
        self, label: str, task: Task, at_least: int = 0, most: int | None = None, kind: str = "long"
    ) -> tuple[Array, Array]:
        """The keys that a task gives ``tallies`` for, in order, and their sums over all partitions.

        Spark does the adding, and returns the sums that reach ``at_least``, up to ``most`` of them.
        """
        parts = self.through(task, TASK_ENTRIES, partial(_receipt, kind), f"key long, n {kind}")
        sums = grouped(parts.repartition(self.store.n_tasks, "key"), ["key"], "sum(n) AS n")
        sums = sums.where(f"n >= {at_least} OR key = {RECEIPT}") if at_least else sums
        table = fetch(label, sums if most is None else sums.limit(most + 1)).sort_by("key")
        keys, totals = table["key"].to_numpy(), table["n"].to_numpy()
        if most is None or len(keys) <= most:
            self.store.check(int(totals[keys == RECEIPT].sum()))
        return keys[keys != RECEIPT], totals[keys != RECEIPT]

    def summed(
        self, label: str, count: Callable[[Block], Array], length: int, kind: str = "long"
    ) -> Array:
        """The sum of the arrays that a function gives for each block, padded to a length."""
        keys, totals = self.totals(label, partial(_tally_all, count), kind=kind)
        sums = np.zeros(max(length, keys.max(initial=-1) + 1), totals.dtype)
        sums[keys] = totals
        return sums


def tallies(keys: Array, counts: Array) -> "pa.RecordBatch":
    import pyarrow as pa

    seen = counts != 0
    return pa.record_batch({"key": keys[seen].astype(np.int64), "n": counts[seen]})


def _adapted(
    n_items: int, prices: Array | None, recoding: Array | None, focus: Focus | None, block: Block
) -> Block:
    if prices is not None:
        block = replace(block, amounts=block.amounts * prices[block.codes])
    if recoding is not None:
        block = block.recoded(recoding[block.codes], n_items)
    return block if focus is None else block.where(focus.anchored(block, n_items))


def _tally_all(count: Callable[[Block], Array], blocks: Iterator[Block]) -> Batches:
    for counts in map(count, blocks):
        yield tallies(np.arange(counts.size), counts.ravel())


def _receipt(kind: str, seen: int) -> "pa.RecordBatch":
    return tallies(np.array([RECEIPT]), np.array([seen], float if kind == "double" else np.int64))
