"""The first pass over the lines: the distinct items, the notes, and how lines make baskets."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..data.baskets import MAX_TOTAL
from ..errors import AssocError
from ..reading.cleaning import case_groups, case_note, clean_label, merge_case
from ..reading.columns import Cells, Column
from ..reading.items import long_items
from ..reading.lists import holds_brackets, holds_separators, note_unsplit
from ..reading.request import Request
from ..runtime.kernels import Array
from .blocks import TASK_ENTRIES
from .cluster import fetch, grouped
from .coding import Coder
from .lines import MAX_DISTINCT, Lines, bad_weight, local_column, title, too_varied

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import DataFrame

_COUNTS = {
    "entries": "true",
    "kept": "bought AND keyed AND NOT weight <=> 0",
    "lines": "first",
    "unbought": "first AND NOT bought",
    "returned": "first AND returned",
    "absent": "absent",
    "unkeyed": "first AND NOT absent AND bought AND NOT keyed",
}


@dataclass(frozen=True)
class Survey:
    lines: Lines
    items: list[Any]
    coder: Coder
    blanks: list[Any]  # text that cleans to nothing
    n_entries: int
    n_tasks: int  # that the baskets are worth spreading over
    distinct: Column  # the item column's values

    def baskets(self, with_ids: bool = False) -> "DataFrame":
        """One row for each basket: its ``items`` and ``weight``, or also its ``id`` and ``row``."""
        frame = self._grouped(with_ids).where("weight > 0")
        ids = ["id", "row"] if with_ids else []
        return frame.selectExpr("items", "bigint(weight) AS weight", *ids)

    def check_weights(self, request: Request) -> None:
        if (column := self.lines.plan.weight) is None:
            return
        whole = f"coalesce(weight BETWEEN 0 AND {MAX_TOTAL} AND weight = rint(weight), false)"
        frame = self._kept().selectExpr(
            "*", f"if({whole}, NULL, coalesce(weight, double('NaN'))) bad"
        )
        if keys := self.lines.keys:
            varies = "min(weight) != max(weight) AS varies"
            frame = grouped(frame, keys, "min(weight) AS weight", "min(bad) AS bad", varies)
        sums = frame.selectExpr(
            "min(bad) AS bad",
            f"{'bool_or(varies)' if keys else 'false'} AS varies",
            "count_if(weight = 0) AS zeros",
            "coalesce(sum(weight), 0) AS total",
        )
        (found,) = fetch("Reading in Spark", sums).to_pylist()
        if found["bad"] is not None:
            raise bad_weight(column, clean_label(found["bad"]))
        if found["varies"]:
            raise AssocError(
                f"--weight: {column.name!r} varies within a basket. A weight counts a whole "
                "basket; for the amount of each item, use --quantity."
            )
        if found["total"] > MAX_TOTAL:
            raise AssocError(f"The weights sum to more than {MAX_TOTAL:,}: scale --weight down.")
        request.skipped(found["zeros"], "basket", "of weight 0")

    def refuse_text_lists(self, longest_basket: int, request: Request) -> None:
        """Refuse cells that a local frame would split, where Spark would take each for one item."""
        column = self.distinct
        guessed = self.lines.is_long and request.options.layout is None
        if guessed and (
            holds_brackets(column) or (longest_basket == 1 and holds_separators(column))
        ):
            raise request.ambiguous(
                f"The {title(column)} cells look like lists. If they are, make an array column "
                "with pyspark.sql.functions.split or from_json.",
                ("each cell is one item", {"layout": "long"}),
            )

    def _kept(self) -> "DataFrame":
        frame = self.lines.frame.where("bought AND keyed AND items IS NOT NULL")
        return frame.where(~frame["items"].isin(self.blanks)) if self.blanks else frame

    def _grouped(self, with_ids: bool) -> "DataFrame":
        frame, keys = self._kept(), self.lines.keys
        if not keys:
            return frame
        items, aggregates = "collect_list(items)", ["min(weight) AS weight"]
        if with_ids:
            items = "sort_array(collect_list(struct(row, items))).items"
            key = keys[0] if len(keys) == 1 else f"struct({', '.join(keys)})"
            aggregates += ["min(row) AS row", f"{key} AS id"]
        items = items if self.lines.is_long else f"flatten({items})"
        # Spark would not merge its 200 shuffle partitions under a cache, and each costs a task.
        return grouped(
            frame.repartition(self.n_tasks, *keys), keys, f"{items} AS items", *aggregates
        )


def survey(lines: Lines, slots: int, request: Request) -> Survey:
    found = _distinct_values(lines)
    spellings = found["value"].combine_chunks()
    counts = {name: found[name].to_numpy() for name in _COUNTS}
    column = local_column(lines.plan.columns[0].name, spellings)
    values, codes = column.values, column.codes
    _note_lines(lines, column, counts, request)

    kept = np.bincount(codes + 1, counts["kept"], len(values) + 1)[1:]
    merged = np.arange(len(values))
    groups = case_groups(values) if request.options.ignore_case else []
    groups = [[code for code in group if kept[code]] for group in groups]
    if groups := [group for group in groups if len(group) > 1]:
        merged = merge_case(groups, kept)
    used = np.unique(merged[kept > 0])
    final = np.where(kept > 0, np.searchsorted(used, merged), -1)
    coder = Coder(spellings, np.append(final, -1)[codes].astype(np.int32), len(used))

    blanks = spellings.filter(codes < 0).drop_null().to_pylist() if lines.is_long else []
    n_entries = int(counts["entries"].sum())
    n_tasks = max(slots, -(-n_entries // TASK_ENTRIES))
    items = [values[code] for code in used.tolist()]
    result = Survey(lines, items, coder, blanks, n_entries, n_tasks, column)
    result.check_weights(request)
    if groups:
        request.note(case_note(values, groups, merged=True))
    return result


def _distinct_values(lines: Lines) -> "pa.Table":
    """Each stored value with its ``_COUNTS``, in order of first use."""
    entries = lines.frame.selectExpr("*", "items IS NULL AS absent")
    if lines.is_long:
        entries = entries.selectExpr("*", "items AS value", "0 AS position")
    else:
        entries = entries.selectExpr("*", "posexplode_outer(items) AS (position, value)")
    entries = entries.selectExpr(
        *("value", "bought", "keyed", "returned", "absent", "weight"),
        "coalesce(position, 0) = 0 AS first",
        "monotonically_increasing_id() AS entry",
    )
    counts = [f"count_if({test}) AS {name}" for name, test in _COUNTS.items()]
    distinct = grouped(entries, ["value"], "min(entry) AS entry", *counts)
    found = fetch("Reading in Spark", distinct.limit(MAX_DISTINCT + 1))
    if len(found) > MAX_DISTINCT:
        raise too_varied(lines.plan.columns[0])
    return found.sort_by("entry")


def _note_lines(lines: Lines, item: Column, counts: dict[str, Array], request: Request) -> None:
    """Note what is skipped, in the words and order of a local frame's notes."""
    plan, unkeyed = lines.plan, counts["unkeyed"]
    if lines.is_long:
        note_unsplit(item, request)
        blank = item.codes < 0
        request.skipped(counts["lines"][blank].sum(), "row", f"with no {item.name}")
        long_items(Column(item.name, 0, lambda: Cells(item.values, item.codes[:0])), request)
        unkeyed = unkeyed[~blank]
    else:
        request.skipped(counts["absent"].sum(), "row", f"with nothing in {title(item)}")
    if plan.quantity is not None:
        why = f"whose {title(plan.quantity)} is not above 0"
        request.skipped(counts["unbought"].sum(), "row", why)
    if lines.returns is not None and (returns := counts["returned"].sum()):
        request.note(
            f"{title(lines.returns)} is negative in {returns:,} of the rows, which count as "
            f"purchases. To leave them out: {request.origin.line(quantity=lines.returns.name)}"
        )
    request.skipped(unkeyed.sum(), "row", f"with no {' or '.join(map(title, plan.keys))}")
