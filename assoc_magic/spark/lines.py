"""A Spark frame's columns as uniform lines, by a spec."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from ..data.spec import ReadSpec
from ..reading.build.checks import blank_keys, quantities, whole_weights
from ..reading.load.arrow import arrow_column
from ..reading.table import Column, Table
from .cluster import fetch, grouped
from .coding import replaced
from .layout import aliases
from .values import NUMERIC, READING, TEXT, as_numbers, assigned, blanked, kind_of, with_numbers

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import DataFrame

_KEY_WORDS = 10_000  # the commonest keys with no digit, among which are any words for a missing one


@dataclass(frozen=True)
class SparkLines:
    """A line has a ``row`` number, the ``keys``, its ``items`` (one value or an array), a
    ``quantity`` and a ``weight``, the flags ``bought`` and ``keyed``, and any other column that
    was asked for, under its alias."""

    frame: "DataFrame"
    spec: ReadSpec
    sample: Table
    aliases: dict[Column, str]

    @property
    def is_long(self) -> bool:
        return self.spec.layout == "long"

    @property
    def keys(self) -> list[str]:
        return [f"key{position}" for position in range(len(self.spec.key))]

    @property
    def extras(self) -> dict[str, Column]:
        return {self.aliases[column]: column for column in self.sample.all_named(self.spec.extras)}

    def entries(self) -> "DataFrame":
        """A row for each ``item`` of each line. That of a line's first has ``position`` 0."""
        if self.is_long:
            return assigned(self.frame, item="items", position="0")
        entries = self.frame.selectExpr("*", "posexplode_outer(items) AS (position, item)")
        return assigned(
            entries, position="coalesce(position, 0)", row="monotonically_increasing_id()"
        )


def read_lines(
    source: "DataFrame", spec: ReadSpec, sample: Table, others: Iterable[Column]
) -> SparkLines:
    alias = dict(zip(sample.columns, aliases(source), strict=True))
    kinds = dict(zip(sample.columns, (each.dataType for each in source.schema.fields), strict=True))
    keys = {f"key{k}": sample.find(name, "--basket") for k, name in enumerate(spec.key)}
    named = {
        "items": spec.items[0],
        "id": spec.id,
        "quantity": spec.quantity,
        "weight": spec.weight,
    }
    columns = keys | {role: sample.find(name, f"--{role}") for role, name in named.items() if name}
    columns |= {alias[column]: column for column in (*sample.all_named(spec.extras), *others)}
    for name, column in columns.items():  # which refuses a type that cannot be read
        _ = column.load_lists() if name == "items" and column.load_lists else column.cells
    fields = {"row": "monotonically_increasing_id()", "quantity": "1D", "weight": "1D"}
    fields |= {name: _comparable(alias[c], kinds[c]) for name, c in columns.items()}
    frame = source.toDF(*alias.values()).selectExpr(*(f"{s} AS {n}" for n, s in fields.items()))

    if spec.quantity and kind_of(frame, "quantity") not in NUMERIC:
        frame = with_numbers(
            frame, "quantity", spec.quantity, lambda d: quantities(d.table, d.column)
        )
    if spec.weight:
        frame = with_numbers(
            frame, "weight", spec.weight, lambda d: whole_weights(d.table, d.column)
        )
    for name, column in keys.items():
        if kinds[column].typeName() in TEXT:
            frame = _with_clean_key(frame, name, column)
    keyed = " AND ".join(f"{name} IS NOT NULL" for name in keys) or "true"
    frame = assigned(as_numbers(frame, "quantity"), keyed=keyed, bought="nvl(quantity > 0, true)")
    return SparkLines(frame, spec, sample, alias)


def _comparable(name: str, kind: Any) -> str:
    """SQL for a column whose values Spark groups as Python would: no collation, and NaN missing."""
    if kind.typeName() == "array":
        return f"CAST({name} AS array<string>)" if kind.elementType.typeName() in TEXT else name
    if kind.typeName() in (*TEXT, "void"):
        return f"string({name})"
    return f"if(isnan({name}), NULL, {name})" if kind.typeName() in ("float", "double") else name


def _with_clean_key(frame: "DataFrame", name: str, sample: Column) -> "DataFrame":
    """The frame with a text key cleaned. Most keys need nothing, and are spared a Python pass."""
    import pyarrow as pa

    words = frame.selectExpr(
        f"if({name} RLIKE '^\\\\D*$|^ *[(]', {name}, NULL) AS word",
        f"{name} RLIKE '^$|^ | $|[^ -~]' AS untidy",
    )
    words = grouped(words, ["word"], "count(*) AS n", "bool_or(untidy) AS untidy")
    commonest = words.orderBy(words["word"].isNotNull(), words["n"].desc()).limit(_KEY_WORDS)
    found = fetch(READING, commonest)
    texts = found["word"].drop_null().to_pylist()
    column = arrow_column(sample.name, pa.array([*sample.sample, *texts], pa.string()))
    is_blank = np.append(blank_keys(column), True)[column.codes[len(sample.sample) :]]
    frame = blanked(frame, name, list(compress(texts, is_blank)))
    is_untidy = any(found["untidy"].to_pylist()) or len(found) == _KEY_WORDS
    return replaced(frame, name, "string", _cleaned) if is_untidy else frame


def _cleaned(keys: "pa.Array") -> "pa.Array":
    import pyarrow as pa

    column = arrow_column("key", keys)
    return pa.array(column.values, keys.type).take(pa.array(column.codes, mask=column.codes < 0))
