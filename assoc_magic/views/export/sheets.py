"""The rows to export: in the frames' order, a batch at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...analysis.families import families
from ...analysis.findings import findings
from ...analysis.run import Analysis
from ...data.itemsets import Itemsets
from ...data.labels import Labels
from ...mining.ordering import top_itemsets, with_items_in_order
from ...rules.ruleset import Rules
from ...runtime.jobs import checkpoint
from ...runtime.kernels import Array
from ..findings import finding_columns, sentences
from ..frames import item_lists, itemsets_table, rules_table
from ..tables import listed_name

_BATCH_ROWS = 10_000


@dataclass
class Sheet:
    name: str
    analysis: Analysis
    order: Array
    table: Callable[[Array, Labels], pa.Table]
    captions: dict[str, list[str]] = field(default_factory=dict)  # for people: text for each row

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

    def captioned_batches(self, escape: Callable[[str], str] = str) -> Iterator[pa.Table]:
        """The same, with the captions in front."""
        done = 0
        for batch in self.text_batches(escape):
            for title, texts in self.captions.items():
                cells = [escape(texts[row]) for row in self.order[done : done + len(batch)]]
                batch = batch.add_column(0, title, pa.array(cells, pa.string()))
            done += len(batch)
            yield batch


def _rules(analysis: Analysis) -> Sheet:
    spelt = _in_reading_order(analysis.rules, analysis.labels)
    return Sheet(
        "rules",
        analysis,
        analysis.rules.top(analysis.labels, analysis.sort),
        lambda rows, names: rules_table(spelt.take(rows), names, analysis.measures),
    )


def _itemsets(analysis: Analysis) -> Sheet:
    itemsets = with_items_in_order(analysis.itemsets, analysis.labels)
    return Sheet(
        "itemsets",
        analysis,
        top_itemsets(itemsets, analysis.labels),
        lambda rows, names: itemsets_table(itemsets.take(rows), names, analysis.baskets),
    )


def _findings(analysis: Analysis) -> Sheet:
    rules = _in_reading_order(findings(analysis).rules, analysis.labels)
    numbers = finding_columns(analysis)

    def table(rows: Array, names: Labels) -> pa.Table:
        result = rules_table(rules.take(rows), names, [])
        for name, column in numbers.items():
            result = result.append_column(name, pa.array(column[rows]))
        return result

    captions = {"finding": sentences(analysis)}
    return Sheet("findings", analysis, np.arange(len(rules)), table, captions)


def _families(analysis: Analysis) -> Sheet:
    found = families(analysis)
    members = Itemsets(found.members.offsets, found.members.codes, found.counts)

    def table(rows: Array, names: Labels) -> pa.Table:
        return pa.table(
            {"itemsets": item_lists(members.take(rows), names), "count": found.counts[rows]}
        )

    return Sheet("families", analysis, np.arange(len(found)), table, {"name": found.names})


SHEETS = {"rules": _rules, "itemsets": _itemsets, "findings": _findings, "families": _families}


def _in_reading_order(rules: Rules, labels: Labels) -> Rules:
    return replace(rules, itemsets=with_items_in_order(rules.itemsets, labels))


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
