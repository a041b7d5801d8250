"""How a frame is to be read, judged from its first rows as any other table would be."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..data.spec import ReadSpec
from ..errors import AssocError
from ..options.line import flags
from ..reading.infer import infer
from ..reading.load.arrow import arrow_table
from ..reading.names import role
from ..reading.request import Ambiguous, Request, listed
from ..reading.table import Table
from .cluster import cancellable
from .values import NUMERIC, READING, TEXT

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import DataFrame

SAMPLE_ROWS = 5000

_OTHER_SINGLE = {"binary", "date", "daytimeinterval", "time", "timestamp_ntz", "void"}
_SPLIT = "make an array column first, with pyspark.sql.functions.split or from_json"
_UNPIVOT = "give an array column, or a row for each item (DataFrame.unpivot makes those)"
_FOR_FILES = "the frame is already read, so give it to spark.read"
_INSTEAD = {
    "sep": _SPLIT,
    "header": _FOR_FILES,
    "skip": _FOR_FILES,
    "encoding": _FOR_FILES,
    "sheet": "leave it out",
    "customer": "leave it out, or bring part of the frame into memory with .toPandas()",
}


def refuse_unfit(source: "DataFrame", request: Request) -> None:
    if not hasattr(type(source), "mapInArrow"):
        raise AssocError(
            f"A Spark {type(source).__name__} cannot be read: give a Spark DataFrame, "
            "such as one from .toDF() or .select()."
        )
    if source.isStreaming:
        raise AssocError("A streaming frame has no end to count: read its table with spark.read.")
    for name, value in request.options.changed().items():
        fix = _UNPIVOT if name == "layout" and value in ("onehot", "table") else None
        if fix := _INSTEAD.get(name, fix):
            raise AssocError(f"{flags({name: value})} does not work on a Spark frame: {fix}.")


def sample_of(source: "DataFrame") -> Table:
    """``take`` reads only the partitions that it needs, unlike a limit that comes as Arrow."""
    import pyarrow as pa

    kinds = [_arrow_type(field.dataType) for field in source.schema.fields]
    names = aliases(source)
    plain = [name if kind else "NULL" for name, kind in zip(names, kinds, strict=True)]
    frame = source.toDF(*names).selectExpr(*plain)
    rows = cancellable(READING, source.sparkSession, lambda: frame.take(SAMPLE_ROWS))
    nested = pa.struct([("unread", pa.null())])  # which is refused if it is used
    columns = [pa.array([row[k] for row in rows], kind or nested) for k, kind in enumerate(kinds)]
    return arrow_table(pa.table(columns, source.columns))


def _arrow_type(kind: Any) -> "pa.DataType | None":
    """That of a column of single values, or of lists of them."""
    import pyarrow as pa
    from pyspark.sql.pandas.types import to_arrow_type

    if kind.typeName() == "array":
        element = kind.elementType.typeName() != "array" and _arrow_type(kind.elementType)
        return pa.list_(element) if element else None
    if kind.typeName() == "timestamp":  # rows give it by this machine's clock
        return pa.timestamp("us")
    if kind.typeName() in TEXT:
        return pa.string()
    return to_arrow_type(kind) if kind.typeName() in NUMERIC | _OTHER_SINGLE else None


def aliases(source: "DataFrame") -> list[str]:
    """Names that SQL can use, whatever the columns are called."""
    return [f"c{position}" for position in range(len(source.columns))]


def for_cluster(spec: ReadSpec, sample: Table, request: Request) -> ReadSpec:
    """The spec, if it reads order lines or an array column."""
    items = sample.all_named(spec.items) if spec.items else sample.columns
    if spec.item_sep and len(items) == 1:
        raise request.ambiguous(
            f"The {items[0].title} cells look like lists. If they are, {_SPLIT}.",
            ("each cell is one item", {"layout": "long"}),
        )
    if spec.layout == "baskets" and len(items) == 1:
        if items[0].is_list:
            return replace(spec, items=(items[0].title,))
        if spec.id:  # which may well repeat further down
            spec = replace(spec, layout="long", key=(spec.id,), id=None, items=(items[0].title,))
    if spec.layout != "long" or not spec.key:
        raise AssocError(
            f"A Spark frame needs a --basket and an --item column, or else {_UNPIVOT}. "
            f"Its columns are {listed((column.title for column in sample.columns), 20)}."
        )
    return replace(spec, carry_key=False)


def inferred(sample: Table, request: Request) -> ReadSpec:
    """In the first rows of a shuffled frame the true key may never repeat, and another may win."""
    is_all = sample.size < SAMPLE_ROWS
    try:
        spec = for_cluster(infer(sample, request), sample, request)
    except Ambiguous as doubt:
        cause = f"{doubt.cause} Only its first {SAMPLE_ROWS:,} rows were looked at."
        raise doubt if is_all else request.ambiguous(cause, *doubt.ways) from None
    is_named = request.options.basket or all(role(name) == "order" for name in spec.key)
    if not (is_all or is_named or len(sample.columns) == 2):
        way = f"one basket for each {' and '.join(spec.key)}", {"basket": spec.key}
        raise request.ambiguous("The first rows do not prove which column makes a basket.", way)
    return spec
