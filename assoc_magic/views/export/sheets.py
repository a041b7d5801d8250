"""The rows to export: in the frames' order, a batch at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...analysis.run import Analysis
from ...data.labels import Labels
from ...mining.ordering import top_itemsets, with_items_in_order
from ...runtime.jobs import checkpoint
from ...runtime.kernels import Array
from ..frames import itemsets_table, rules_table
from ..tables import listed_name

_BATCH_ROWS = 10_000


@dataclass
class Sheet:
    name: str
    analysis: Analysis
    order: Array
    table: Callable[[Array, Labels], pa.Table]

    @property
    def header(self) -> list[str]:
        return list(self.table(self.order[:0], self.analysis.labels).column_names)

    def batches(self, labels: Labels | None = None) -> Iterator[pa.Table]:
        """At least one table, with lists of items, or of other labels that stand for them."""
        for start in range(0, len(self.order) or 1, _BATCH_ROWS):
            checkpoint(f"Writing the {self.name}", start / (len(self.order) or 1))
            rows = self.order[start : start + _BATCH_ROWS]
            yield _plain_lists(self.table(rows, self.analysis.labels if labels is None else labels))

    def text_batches(self, escape: Callable[[str], str] = str) -> Iterator[pa.Table]:
        """With each itemset as ``{bread, milk}``. The brace keeps ``=1+1`` from being a formula."""
        names = Labels([escape(listed_name(name)) for name in self.analysis.labels.names])
        for batch in self.batches(names):
            yield _map_lists(batch, lambda sets: glued("{", pc.binary_join(sets, ", "), "}"))


def sheet(analysis: Analysis, name: str) -> Sheet:
    labels = analysis.labels
    if name == "itemsets":
        itemsets = with_items_in_order(analysis.itemsets, labels)
        return Sheet(
            name,
            analysis,
            top_itemsets(itemsets, labels),
            lambda rows, names: itemsets_table(itemsets.take(rows), names, analysis.n_baskets),
        )
    rules = analysis.rules
    spelt = replace(rules, itemsets=with_items_in_order(rules.itemsets, labels))
    return Sheet(
        name,
        analysis,
        rules.top(labels, analysis.sort),
        lambda rows, names: rules_table(spelt.take(rows), names, analysis.measures),
    )


def glued(*parts: Any) -> Any:
    """Columns of text and fixed pieces, joined row by row."""
    return pc.binary_join_element_wise(*parts, "")


def numerals(first: int, size: int) -> Any:
    return pa.array(np.arange(first, first + size)).cast(pa.string())


def joined(rows: Any, separator: str = "") -> Any:
    """A column of text as one run of UTF-8."""
    column = rows.combine_chunks() if isinstance(rows, pa.ChunkedArray) else rows
    whole = pa.ListArray.from_arrays([0, len(column)], column)
    return pc.binary_join(whole, separator)[0].as_buffer()


def _plain_lists(table: pa.Table) -> pa.Table:
    return _map_lists(table, lambda sets: sets.cast(pa.list_(sets.type.value_type.value_type)))


def _map_lists(table: pa.Table, change: Callable[[pa.ChunkedArray], pa.ChunkedArray]) -> pa.Table:
    columns = [
        change(column) if pa.types.is_list(column.type) else column for column in table.columns
    ]
    return pa.table(columns, names=table.column_names)
