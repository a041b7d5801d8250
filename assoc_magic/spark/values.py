"""A column's distinct values, which the driver reads by the local rules on the cluster's behalf."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import LimitError
from ..reading.load.arrow import arrow_column
from ..reading.table import Column, Table
from ..runtime.kernels import Array
from .cluster import fetch, grouped
from .coding import Lookup, replaced

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import DataFrame

MAX_DISTINCT = 2_000_000  # values in a column: the driver and every task hold them all
READING = "Reading in Spark"
TEXT = {"char", "string", "varchar"}
NUMERIC = {"boolean", "byte", "short", "integer", "long", "float", "double", "decimal"}


@dataclass(frozen=True)
class Distinct:
    stored: "pa.Array"  # each value once, in order of first use
    column: Column  # with a row for each of them, and the counts of the whole frame
    totals: dict[str, Array]  # for each stored value

    @property
    def table(self) -> Table:
        return summary_table([self.column])

    def total_by_value(self, name: str) -> Array:
        return _by_value(self.column, self.totals[name])

    def by_stored(self, by_value: Array, blank: Any) -> Array:
        return np.append(by_value, blank)[self.column.codes]


def distinct(frame: "DataFrame", sql: str, title: str, **aggregates: str) -> Distinct:
    """The values of an expression, in a frame whose rows are numbered by ``row``."""
    found = summarised(frame.selectExpr("*", f"{sql} AS value"), ["value"], title, **aggregates)
    stored = found["value"].combine_chunks()
    totals = {name: found[name].to_numpy() for name in ("rows", *aggregates)}
    return Distinct(stored, counted_column(title, stored, totals["rows"]), totals)


def summarised(frame: "DataFrame", keys: list[str], title: str, **aggregates: str) -> "pa.Table":
    """``GROUP BY``, with the number of ``rows`` in each group, in order of first use."""
    named = (f"{sql} AS {name}" for name, sql in aggregates.items())
    groups = grouped(frame, keys, "min(row) AS first_row", "count(*) AS rows", *named)
    return summary(groups, f"Column {title!r}").sort_by("first_row")


def summary(frame: "DataFrame", what: str) -> "pa.Table":
    """A frame with a row for each different value of something."""
    found = fetch(READING, frame.limit(MAX_DISTINCT + 1))
    if len(found) > MAX_DISTINCT:
        raise LimitError(
            f"{what} holds over {MAX_DISTINCT:,} different values, too many for the driver: check "
            "that it is the right one. In Spark, filter out rare items first, and cast amounts "
            "and times that are stored as text."
        )
    return found


def counted_column(title: str, cells: "pa.Array | pa.ChunkedArray", rows: Array) -> Column:
    """A column whose cells each stand for some of the frame's rows."""
    column = arrow_column(title, cells)
    column.counts = _by_value(column, rows)
    return column


def summary_table(columns: list[Column]) -> Table:
    return Table(columns, columns[0].size, lambda _: "some row")


def _by_value(column: Column, totals: Array) -> Array:
    return np.bincount(column.codes + 1, totals, column.n_values + 1)[1:].astype(np.int64)


def kind_of(frame: "DataFrame", name: str) -> str:
    return frame.schema[name].dataType.typeName()


def with_numbers(
    frame: "DataFrame", name: str, title: str, read: Callable[[Distinct], Array], used: str = "true"
) -> "DataFrame":
    """The frame with a column as the numbers that ``read`` finds in its values. NaN becomes null.

    The rows pass through Python only where Spark's own cast would read some value differently.
    """
    cast = f"try_cast({name} AS double)"
    frame = frame if kind_of(frame, name) in NUMERIC else _as_text(frame, name)
    found = distinct(frame, name, title, used=f"count_if({used})", spark=f"min({cast})")
    numbers = found.by_stored(read(found), np.nan)
    matters = found.totals["used"] > 0
    if not np.array_equal(numbers[matters], found.totals["spark"][matters], equal_nan=True):
        frame = replaced(frame, name, "double", Lookup(found.stored, numbers).cells)
    return as_numbers(frame, name)


def as_numbers(frame: "DataFrame", name: str) -> "DataFrame":
    """In Spark, NaN is above every number, and not missing."""
    return assigned(frame, **{name: f"nanvl(try_cast({name} AS double), NULL)"})


def blanked(frame: "DataFrame", name: str, blanks: list[Any]) -> "DataFrame":
    """The frame with null for some of a column's values."""
    from pyspark.sql.functions import when

    return frame.withColumn(name, when(~frame[name].isin(blanks), frame[name])) if blanks else frame


def _as_text(frame: "DataFrame", name: str) -> "DataFrame":
    return assigned(frame, **{name: f"string({name})"})


def assigned(frame: "DataFrame", **columns: str) -> "DataFrame":
    """The frame with new or changed columns, given in SQL."""
    kept = (name for name in frame.columns if name not in columns)
    return frame.selectExpr(*kept, *(f"{sql} AS {name}" for name, sql in columns.items()))
