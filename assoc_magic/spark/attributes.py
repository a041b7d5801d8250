"""Items' names and categories, from a summary of the lines that the local rule is then run on."""

from typing import TYPE_CHECKING

import numpy as np

from ..data.labels import Labels
from ..reading.context.items import item_attributes
from ..reading.lines import Lines
from ..reading.request import Request
from ..reading.table import Column, Table
from ..runtime.kernels import Array
from .blocks import Block
from .survey import Survey
from .values import TEXT, counted_column, summarised, summary_table

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


def named_columns(sample: Table, request: Request) -> list[Column]:
    """Those of the label and the category that the lines hold."""
    options = request.options
    named = {"--label": options.label, "--category": options.category}
    found = (
        sample.get(name) if options.catalog else sample.find(name, flag)
        for flag, name in named.items()
        if name is not None
    )
    return list(dict.fromkeys(filter(None, found)))


def possible_levels(frame: "DataFrame", sample: Table, request: Request) -> list[Column]:
    """Lines that hold categories may hold other levels, in text that never varies for an item."""
    category = request.options.category
    if category is None or sample.get(category) is None:
        return []
    kinds = (field.dataType.typeName() for field in frame.schema.fields)
    texts = [column for column, kind in zip(sample.columns, kinds, strict=True) if kind in TEXT]
    named = named_columns(sample, request)
    return [column for column in texts if column not in named and column.kind == "text"]


def attributes_of(survey: Survey, levels: list[Column], request: Request) -> dict[str, Array]:
    """The summary has two rows for each item, name and category: with each level's least value,
    and with its greatest. Each row then passes for a basket, weighted by the lines behind it."""
    import pyarrow as pa

    lines = survey.lines
    if not (named := named_columns(lines.sample, request)):
        return {}
    levels = [column for column in levels if column.title not in lines.spec.columns]
    ends = {
        f"{end}_{name}": f"{end}(if(kept AND trim({name}) != '', {name}, NULL))"
        for name in map(lines.aliases.__getitem__, levels)
        for end in ("min", "max")
    }
    keys = ["item", *(lines.aliases[column] for column in named)]
    weight = "bigint(sum(if(kept, weight, 0)))"
    found = summarised(lines.entries(), keys, named[0].title, weight=weight, **ends)

    def twice(column: Column) -> Column:
        name = lines.aliases[column]
        halves = (name, name) if column in named else (f"min_{name}", f"max_{name}")
        cells = pa.concat_arrays([found[half].combine_chunks() for half in halves])
        return counted_column(column.name, cells, np.tile(found["rows"].to_numpy(), 2))

    table = summary_table([twice(c) for c in lines.sample.columns if c in named or c in levels])
    codes = np.tile(survey.coder.items["items"](found["item"]), 2)
    weights = np.tile(found["weight"].to_numpy(), 2)
    rows = np.flatnonzero((codes >= 0) & (weights > 0))
    block = Block.from_lengths(np.ones(len(rows), int), codes[rows], weights[rows])
    trace = rows, np.arange(len(rows)), codes[rows], rows
    baskets = block.baskets(Labels(survey.items), spec=lines.spec)
    return item_attributes(baskets, Lines(table, block, lambda: trace, lambda: None), request)
