"""How a frame is to be read, judged from its first rows as any other table would be."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ..data.spec import ReadSpec
from ..errors import AssocError
from ..options.line import flags
from ..reading.load.arrow import arrow_table
from ..reading.names import role
from ..reading.request import Request, listed
from ..reading.table import Table
from .cluster import first_rows
from .values import READING

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

SAMPLE_ROWS = 5000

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
    rows = first_rows(READING, source.toDF(*aliases(source)), SAMPLE_ROWS)
    return arrow_table(rows.rename_columns(source.columns))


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


def refuse_guessed_key(spec: ReadSpec, sample: Table, request: Request) -> None:
    """In the first rows of a shuffled frame the true key may never repeat, and another may win."""
    is_all = sample.size < SAMPLE_ROWS or len(sample.columns) == 2
    if not (is_all or request.options.basket or all(role(name) == "order" for name in spec.key)):
        way = f"one basket for each {' and '.join(spec.key)}", {"basket": spec.key}
        raise request.ambiguous("The first rows do not prove which column makes a basket.", way)
