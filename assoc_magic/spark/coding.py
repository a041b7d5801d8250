"""Turning Spark's rows into blocks, on the executors, by what the driver made of each value."""

import io
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ..data.labels import Labels
from ..data.ragged import offsets_of
from ..runtime.kernels import Array
from .blocks import BLOCK_ENTRIES, SCHEMA, Block, gathered, pack
from .cluster import Batches, on_executors
from .passes import fingerprint

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import DataFrame

CODED_SCHEMA = f"{SCHEMA}, first binary"  # a block, and its first few rows as Arrow writes them
_FIRST_BASKETS = 5
_NEW = -2  # the code of a value that was not there when the frame was read


@dataclass(frozen=True)
class Lookup:
    stored: "pa.Array"  # every value of a column
    meanings: Array  # of each: a number, or a code that is -1 for a blank

    def __call__(self, values: "pa.Array | pa.ChunkedArray", default: float = _NEW) -> Array:
        import pyarrow as pa
        import pyarrow.compute as pc

        if pa.types.is_floating(values.type):
            values = pc.add(values, pa.scalar(0, values.type))  # -0.0 is 0.0, as in Spark
        found = pc.index_in(values, self.stored.cast(values.type)).fill_null(-1).to_numpy()
        meanings: Array = np.append(self.meanings, np.array(default, self.meanings.dtype))[found]
        return meanings

    def cells(self, values: "pa.Array") -> "pa.Array":
        import pyarrow as pa

        return pa.array(self(values, np.nan))


@dataclass(frozen=True)
class Coder:
    """Turns rows into blocks. A row has a ``weight``, lists of items, and perhaps ``amounts``."""

    items: Mapping[str, Lookup]  # for each column of lists. The amounts go with the first
    n_items: int
    traits: Mapping[str, Lookup] = field(default_factory=dict)

    def __call__(self, batches: Batches) -> Batches:
        labels = Labels(range(self.n_items))
        for rows in full_tables(batches):
            block, n_new = self.block(rows)
            counted = block.baskets(labels)
            packed = pack(block, fingerprint(counted.item_counts, counted.size_counts) + n_new)
            yield packed.append_column("first", [_as_bytes(earliest(rows))])

    def block(self, rows: "pa.Table") -> tuple[Block, int]:
        """The block, and how many values are new."""
        import pyarrow.compute as pc

        lengths = [pc.list_value_length(rows[name]).to_numpy() for name in self.items]
        codes = np.concatenate([code(pc.list_flatten(rows[n])) for n, code in self.items.items()])
        amounts = np.empty(0)
        if "amounts" in rows.column_names:
            amounts = pc.list_flatten(rows["amounts"]).to_numpy()
            amounts = np.pad(amounts, (0, len(codes) - len(amounts)))
        if len(lengths) > 1:
            owners = np.concatenate([np.repeat(np.arange(len(rows)), each) for each in lengths])
            order = np.argsort(owners, kind="stable")
            codes, amounts = codes[order], amounts[order] if len(amounts) else amounts
        traits = np.array([code(rows[n]) for n, code in self.traits.items()], np.int32).T.ravel()
        n_new = np.count_nonzero(codes == _NEW) + np.count_nonzero(traits == _NEW)
        weights = rows["weight"].to_numpy()
        block = Block(offsets_of(np.sum(lengths, 0)), codes, weights, amounts, traits.clip(-1))
        return block.recoded(codes, self.n_items), int(n_new)


def earliest(rows: "pa.Table") -> "pa.Table":
    import pyarrow.compute as pc

    return rows.take(pc.bottom_k_unstable(rows["row"], _FIRST_BASKETS)).sort_by("row")


def _as_bytes(rows: "pa.Table") -> bytes:
    import pyarrow as pa

    stream = io.BytesIO()
    with pa.ipc.new_stream(stream, rows.schema) as writer:
        writer.write(rows)
    return stream.getvalue()


def holding(
    coder: Coder, adapt: Callable[[Block], Block], wanted: Array, batches: Batches
) -> Batches:
    """The rows that hold all the marked items."""
    for rows in full_tables(batches):
        block = adapt(coder.block(rows)[0])
        yield from rows.filter(block.members(wanted) == wanted.sum()).to_batches()


def full_tables(batches: Batches) -> Iterator["pa.Table"]:
    """A partition's rows of ``items``, a block's worth at a time."""
    import pyarrow as pa

    filled = gathered(batches, lambda batch: len(batch) + len(batch["items"].values), BLOCK_ENTRIES)
    return map(pa.Table.from_batches, filled)


def replaced(
    frame: "DataFrame", name: str, kind: str, convert: Callable[["pa.Array"], "pa.Array"]
) -> "DataFrame":
    """The frame with a column put through Python, which gives it a type."""
    types = {each.name: each.dataType.simpleString() for each in frame.schema.fields} | {name: kind}

    def run(batches: Batches) -> Batches:
        for batch in batches:
            yield batch.set_column(batch.schema.get_field_index(name), name, convert(batch[name]))

    return on_executors(frame, run, ", ".join(f"{name} {kind}" for name, kind in types.items()))
