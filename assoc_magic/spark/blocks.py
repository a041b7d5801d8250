"""Blocks: many baskets or itemsets in one row of a Spark frame, as the bytes of their arrays.

Spark then caches and shuffles a few large values, and never looks at an item. A block is an
``Itemsets``, whose counts are the weights if its rows are baskets.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from ..data.baskets import LocalBaskets
from ..data.itemsets import Itemsets
from ..data.labels import Labels
from ..runtime.kernels import Array
from .cluster import Batches

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import DataFrame

T = TypeVar("T")

SCHEMA = "part long, lengths binary, codes binary, counts binary"
BLOCK_ENTRIES = 2_000_000
TASK_ENTRIES = 4 * BLOCK_ENTRIES
# What a task's function may carry: Spark Connect refuses a message past 128 MB.
MAX_CARGO_BYTES = 100_000_000


@dataclass(frozen=True)
class Blocks:
    """All the baskets, as a frame of blocks."""

    frame: "DataFrame"
    n_items: int
    n_tasks: int  # that they are worth spreading over


def pack(block: Itemsets, part: int = 0) -> "pa.RecordBatch":
    """One row of ``SCHEMA``."""
    import pyarrow as pa

    return pa.record_batch(
        {
            "part": [part],
            "lengths": [block.lengths.astype(np.uint32).tobytes()],
            "codes": [block.codes.tobytes()],
            "counts": [block.counts.tobytes()],
        }
    )


def unpack(batches: Batches) -> Iterator[tuple[int, Itemsets]]:
    """Each row's part and block."""
    kinds = {"lengths": np.uint32, "codes": np.uint32, "counts": np.int64}
    for batch in batches:
        for row in batch.to_pylist():
            arrays = (np.frombuffer(row[name], kind) for name, kind in kinds.items())
            yield row["part"], Itemsets.from_lengths(*arrays)


def joined(blocks: Sequence[Itemsets]) -> Itemsets:
    parts = [(block.lengths, block.codes, block.counts) for block in blocks]
    nothing = np.empty(0, np.int64), np.empty(0, np.uint32), np.empty(0, np.int64)
    return Itemsets.from_lengths(*map(np.concatenate, zip(nothing, *parts, strict=True)))


def full_blocks(batches: Batches, entries: int = BLOCK_ENTRIES) -> Iterator[Itemsets]:
    """A partition's blocks, with the small ones joined."""
    blocks = (block for _, block in unpack(batches))
    return map(joined, _gathered(blocks, lambda block: len(block) + len(block.codes), entries))


def full_tables(batches: Batches) -> Iterator["pa.Table"]:
    """A partition's rows of ``items``, a block's worth at a time."""
    import pyarrow as pa

    filled = _gathered(batches, lambda batch: len(batch) + len(batch["items"].values))
    return map(pa.Table.from_batches, filled)


def pieces(rows: Itemsets, entries: int = BLOCK_ENTRIES) -> Iterator[Itemsets]:
    """Rows in blocks of about this many entries."""
    for start, stop in runs(rows.offsets[:-1] // entries):
        offsets = rows.offsets[start : stop + 1]
        codes = rows.codes[offsets[0] : offsets[-1]]
        yield Itemsets(offsets - offsets[0], codes, rows.counts[start:stop])


def runs(values: Array) -> Iterable[tuple[int, int]]:
    """Where each run of equal values starts and stops.

    >>> list(runs(np.array([4, 4, 9])))
    [(0, 2), (2, 3)]
    """
    return pairwise(np.flatnonzero(np.diff(values, prepend=-1, append=-1)).tolist())


def as_baskets(block: Itemsets, labels: Labels, ids: Any = None) -> LocalBaskets:
    """A block of baskets as the local engine takes them."""
    weights = np.repeat(block.counts, block.lengths)
    return LocalBaskets(
        labels=labels,
        item_counts=np.bincount(block.codes, weights, len(labels)).astype(np.int64),
        size_counts=np.bincount(block.lengths, block.counts).astype(np.int64),
        rows=block,
        weights=block.counts,
        ids=ids,
    )


@dataclass(frozen=True)
class Coder:
    """Turns rows with ``items`` and a ``weight`` into blocks."""

    spellings: "pa.Array"  # every value in the item column, as it is stored
    codes: Array  # of each spelling, or -1 for a blank
    n_items: int  # and the code of any value that is new since the frame was read

    def __call__(self, batches: Batches) -> Batches:
        return map(pack, map(self.block, full_tables(batches)))

    def block(self, rows: "pa.Table") -> Itemsets:
        import pyarrow as pa
        import pyarrow.compute as pc

        values = pc.list_flatten(rows["items"])
        if pa.types.is_floating(values.type):
            values = pc.add(values, pa.scalar(0, values.type))  # -0.0 is 0.0, as in Spark
        found = pc.index_in(values, self.spellings.cast(values.type))
        codes = np.append(self.codes, self.n_items)[found.fill_null(-1).to_numpy()]
        lengths = pc.list_value_length(rows["items"]).to_numpy()
        offsets = np.append(0, np.cumsum(lengths, dtype=np.int64))
        weights = rows["weight"].to_numpy()
        merged = LocalBaskets.from_codes(range(self.n_items + 1), offsets, codes, weights)
        kept_codes = np.array(merged.labels.items, np.uint32)
        return Itemsets(merged.rows.offsets, kept_codes[merged.rows.codes], merged.weights)


def _gathered(
    things: Iterable[T], entries: Callable[[T], int], full: int = BLOCK_ENTRIES
) -> Iterator[list[T]]:
    """Lists of things that each fill a block."""
    pending: list[T] = []
    size = 0
    for thing in things:
        pending.append(thing)
        if (size := size + entries(thing)) >= full:
            yield pending
            pending, size = [], 0
    if size:
        yield pending
