"""A Spark frame's columns as uniform lines, judged by the options, names and types alone.

A line has a ``row`` number, the basket's keys ``key0``, ``key1``..., its ``items`` (one value or an
array), a ``weight``, and the flags ``bought``, ``keyed`` and ``returned``.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from ..errors import AssocError, LimitError
from ..options.line import flags
from ..reading.columns import Column, Frame
from ..reading.frames import arrow_column
from ..reading.items import required_numbers
from ..reading.numerals import reads_two_ways
from ..reading.plan import Plan, plan_from_options
from ..reading.request import Request, listed
from ..reading.words import MISSING, role
from .cluster import Batches, fetch, on_executors

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import DataFrame

MAX_DISTINCT = 2_000_000  # values in a column: the driver and every task hold them all

_NUMERIC = {"byte", "short", "integer", "long", "float", "double", "decimal"}
_NOT_ITEMS = {"array", "map", "struct", "variant", "void"}
_ONLY_FOR_FILES = "the frame is already read, so give it to spark.read"
_LONG_FORM = "give an array column, or long form (DataFrame.unpivot makes it from a wide table)"
_REFUSED = {
    "sep": "split the text into an array column first, with pyspark.sql.functions.split",
    "bins": _LONG_FORM,
    "header": _ONLY_FOR_FILES,
    "encoding": _ONLY_FOR_FILES,
    "sheet": "leave it out",
}


@dataclass(frozen=True)
class Lines:
    frame: "DataFrame"
    plan: Plan
    returns: Column | None  # a quantity that no option names: ``returned`` where it is negative

    @property
    def is_long(self) -> bool:
        return self.plan.layout == "long"

    @property
    def keys(self) -> list[str]:
        return [f"key{position}" for position in range(len(self.plan.keys))]


def read_lines(source: "DataFrame", request: Request) -> Lines:
    table = Frame([Column(name, 0, _unread) for name in source.columns], 0, lambda _: "some row")
    alias = {column: f"c{position}" for position, column in enumerate(table.columns)}
    types = {column: f.dataType for column, f in zip(alias, source.schema.fields, strict=True)}
    kind = {column: data_type.typeName() for column, data_type in types.items()}
    plan = _completed(plan_from_options(table, request), table, kind, request)

    item = plan.columns[0]
    element = getattr(types[item], "elementType", types[item]).typeName()
    for column, held in [(item, element), *((key, kind[key]) for key in plan.keys)]:
        if held in _NOT_ITEMS:
            raise AssocError(
                f"Column {column.name!r} is of type {types[column].simpleString()}: "
                "select text or numbers from it first."
            )
    frame = source.toDF(*alias.values()).selectExpr("*", "monotonically_increasing_id() AS row")
    for column in filter(None, [plan.quantity, plan.weight]):
        if kind[column] not in _NUMERIC:
            frame = _with_numbers(frame, alias[column], table, column, column is plan.weight)
    amounts = [c for c in alias if role(c.name) == "quantity" and kind[c] in _NUMERIC]
    amounts = [c for c in amounts if plan.layout == "long" and not plan.quantity]
    returns = next((column for column in amounts if column is not plan.weight), None)

    fields = {
        "row": "row",
        "items": _comparable(alias[item], element, is_array=plan.layout != "long"),
        "weight": f"double({alias[plan.weight]})" if plan.weight else "1",
        "bought": _holds(alias[plan.quantity], "> 0") if plan.quantity else "true",
        "returned": _holds(alias[returns], "< 0") if returns else "false",
        "id": alias[plan.id_column] if plan.id_column else "row",
    }
    keys = {f"key{position}": key for position, key in enumerate(plan.keys)}
    fields |= {name: _comparable(alias[key], kind[key]) for name, key in keys.items()}
    frame = frame.selectExpr(*(f"{sql} AS {name}" for name, sql in fields.items()))
    for name, key in keys.items():
        if kind[key] == "string":
            frame = _with_clean_key(frame, name)
    keyed = " AND ".join(f"{name} IS NOT NULL" for name in keys) or "true"
    return Lines(frame.selectExpr("*", f"{keyed} AS keyed"), plan, returns)


def title(column: Column) -> str:
    return str(column.name).strip()


def local_column(name: Any, values: "pa.Array | pa.ChunkedArray") -> Column:
    """Some of a column's values, cleaned and coded as they would be in a local frame."""
    import pyarrow as pa

    return arrow_column(name, values.type, len(values), lambda: pa.table([values], [""])[0])


def too_varied(column: Column) -> LimitError:
    return LimitError(
        f"Column {column.name!r} holds over {MAX_DISTINCT:,} different values, too many for the "
        "driver: check that it is the right column, or filter out the rare values in Spark first."
    )


def _unread() -> NoReturn:
    raise NotImplementedError("the cells stay on the cluster")


def refuse_unfit(source: "DataFrame", request: Request) -> None:
    if not hasattr(type(source), "mapInArrow"):
        raise AssocError(
            f"A Spark {type(source).__name__} cannot be read: give a Spark DataFrame, "
            "such as one from .toDF() or .select()."
        )
    if source.isStreaming:
        raise AssocError("A streaming frame has no end to count: read its table with spark.read.")
    for name, value in request.options.changed().items():
        fix = _LONG_FORM if name == "layout" and value in ("onehot", "table") else None
        if fix := _REFUSED.get(name, fix):
            raise AssocError(f"{flags({name: value})} does not work on a Spark frame: {fix}.")


def _completed(plan: Plan, table: Frame, kind: dict[Column, str], request: Request) -> Plan:
    """The plan for an array column or for long form, where only one makes sense."""
    arrays = [column for column in plan.columns if kind[column] == "array"]
    spare = [c for c in table.columns if c not in (*plan.keys, plan.quantity, plan.weight)]
    ids = [c for c in spare if role(c.name) in ("key", "party") and kind[c] not in _NOT_ITEMS]
    if len(arrays) == 1 and (plan.keys or plan.layout != "long"):
        id_column = ids[0] if ids and not plan.keys else None
        if unread := [c.name for c in plan.columns if c not in (arrays[0], id_column)]:
            request.note(f"Columns not read: {listed(unread)}.")
        return replace(plan, layout="baskets", columns=arrays, id_column=id_column)
    if arrays:
        ways = [(f"lists in {c.name}", {"item": c.name, "layout": None}) for c in arrays[:4]]
        raise request.ambiguous("More than one reading of the array columns is possible.", *ways)
    if plan.layout == "baskets":
        raise AssocError(f"--layout baskets needs an array column in Spark: {_REFUSED['sep']}.")

    items = [c for c in plan.columns if plan.chosen or role(c.name) not in ("quantity", "measure")]
    keys = plan.keys
    if not keys and len(items) == 1 and plan.chosen and len(spare) == 2:
        keys = [column for column in spare if column not in items]
    elif not keys and len(items) == 2:
        keys, items = [c for c in items if c in ids], [c for c in items if c not in ids]
    if keys and len(items) == 1:
        return replace(plan, layout="long", keys=keys, columns=items)
    named = [c for c in plan.columns if role(c.name) in ("item", "code") or plan.chosen]
    ways = [
        (
            f"{c.name} by {key.name}",
            {"basket": [k.name for k in plan.keys or [key]], "item": c.name},
        )
        for key in (plan.keys[:1] or ids[:2])
        for c in named[:2]
    ]
    cause = (
        "A Spark frame needs an array column, or a --basket and an --item column. "
        f"Its columns are {listed((column.name for column in table.columns), 20)}."
    )
    raise request.ambiguous(cause, *ways) if ways else AssocError(cause)


def _comparable(name: str, kind: str, is_array: bool = False) -> str:
    """SQL for a column whose values Spark groups as Python would: no collation, and NaN missing."""
    if kind in ("string", "char", "varchar"):
        return f"CAST({name} AS {'array<string>' if is_array else 'string'})"
    return (
        f"if(isnan({name}), NULL, {name})" if kind in ("float", "double") and not is_array else name
    )


def _holds(name: str, test: str) -> str:
    """SQL for a test that a missing number fails. In Spark, NaN is above every number."""
    return f"coalesce(nanvl(double({name}), 0) {test}, false)"


def _with_numbers(
    frame: "DataFrame", name: str, table: Frame, column: Column, is_weight: bool
) -> "DataFrame":
    """The frame with a text column read as numbers, one distinct value at a time."""
    import pyarrow as pa

    frame = frame.withColumn(name, frame[name].cast("string"))
    distinct = frame.select(name).dropna().distinct().limit(MAX_DISTINCT + 1)
    texts = fetch("Reading in Spark", distinct)[name]
    if len(texts) > MAX_DISTINCT:
        raise too_varied(column)
    read = local_column(column.name, texts)
    numbers = required_numbers(table, read, "--weight" if is_weight else "--quantity")
    if is_weight and (unclear := list(filter(reads_two_ways, read.values))):
        raise bad_weight(column, unclear[0])
    lookup = pa.table({name: texts, "number": np.append(numbers, np.nan)[read.codes]})
    frame = frame.join(frame.sparkSession.createDataFrame(lookup).hint("broadcast"), name, "left")
    return frame.drop(name).withColumnRenamed("number", name)


def bad_weight(column: Column, value: Any) -> AssocError:
    return AssocError(
        f"--weight: {column.name!r} holds {'nothing' if value is None else repr(value)} in some "
        "row. A weight is a plain whole number from 0 up, such as 1200."
    )


def _with_clean_key(frame: "DataFrame", name: str) -> "DataFrame":
    """The frame with a text key cleaned. Most keys need nothing, and are spared a Python pass."""
    words = ", ".join("'" + word.replace("\\", "\\\\") + "'" for word in sorted(MISSING))
    missing, text = f"lower({name}) IN ({words})", f"trim({name})"
    looks = frame.selectExpr(
        f"bool_or({name} RLIKE '^$|^ | $|[^ -~]') AS untidy",
        f"bool_or(length({text}) > 4 OR {text} RLIKE '^[-+]?[0-9]+([.,][0-9]+)?$') AS numbered",
    )
    (found,) = fetch("Reading in Spark", looks).to_pylist()
    if found["untidy"]:
        frame = on_executors(frame, partial(_clean_key, name), frame.schema)
    if found["numbered"]:  # then "NaN" is a missing id, not one huge basket
        others = [column for column in frame.columns if column != name]
        frame = frame.selectExpr(*others, f"if({missing}, NULL, {name}) AS {name}")
    return frame


def _clean_key(name: str, batches: Batches) -> Batches:
    import pyarrow as pa

    for batch in batches:
        key = local_column(name, batch[name])
        texts = pa.array(key.values, batch[name].type).take(pa.array(key.codes, mask=key.codes < 0))
        yield batch.set_column(batch.schema.get_field_index(name), name, texts)
