"""Turning Spark's rows of baskets into blocks, on the executors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..data.labels import Labels
from ..data.ragged import offsets_of
from ..runtime.kernels import Array
from .blocks import BLOCK_ENTRIES, Block, gathered, pack
from .cluster import Batches
from .passes import fingerprint

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Coder:
    """Turns rows with ``items`` and a ``weight`` into blocks."""

    spellings: "pa.Array"  # every value in the item column, as it is stored
    codes: Array  # of each spelling, or -1 for a blank
    n_items: int

    def __call__(self, batches: Batches) -> Batches:
        labels = Labels(range(self.n_items))
        for rows in full_tables(batches):
            block, n_unknown = self.block(rows)
            counted = block.baskets(labels)
            yield pack(block, fingerprint(counted.item_counts, counted.size_counts) + n_unknown)

    def block(self, rows: "pa.Table") -> tuple[Block, int]:
        import pyarrow as pa
        import pyarrow.compute as pc

        values = pc.list_flatten(rows["items"])
        if pa.types.is_floating(values.type):
            values = pc.add(values, pa.scalar(0, values.type))  # -0.0 is 0.0, as in Spark
        found = pc.index_in(values, self.spellings.cast(values.type))
        codes = np.append(self.codes, -1)[found.fill_null(-1).to_numpy()]
        offsets = offsets_of(pc.list_value_length(rows["items"]).to_numpy())
        block = Block(offsets, codes, rows["weight"].to_numpy())
        return block.recoded(codes, self.n_items), found.null_count


def full_tables(batches: Batches) -> Iterator["pa.Table"]:
    """A partition's rows of ``items``, a block's worth at a time."""
    import pyarrow as pa

    filled = gathered(batches, lambda batch: len(batch) + len(batch["items"].values), BLOCK_ENTRIES)
    return map(pa.Table.from_batches, filled)
