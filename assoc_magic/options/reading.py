"""The options that say how a source becomes baskets."""

from dataclasses import dataclass
from typing import Any

from .convert import Source, one, several, source, switch, text, whole
from .option import Affects, Options, option

LAYOUTS = ("baskets", "long", "onehot", "table")
PERIODS = ("hour", "weekday", "day", "week", "month", "quarter", "year")

FILE, LAYOUT, COLUMNS, CONTEXT = Affects.FILE, Affects.LAYOUT, Affects.COLUMNS, Affects.CONTEXT


@dataclass(frozen=True)
class ReadOptions(Options):
    """It is a reading option: give it with the source, to read, fpgrowth or apriori."""

    layout: str | None = option(
        None,
        LAYOUT,
        str,
        "how the data is laid out, where it is ambiguous",
        "LAYOUT",
        choices=LAYOUTS,
    )
    sep: str | None = option(
        None, FILE, text, "what separates items or columns: any text, or tab, space or chars", "SEP"
    )
    header: bool | None = option(
        None, FILE, switch, "the first row holds column names (--no-header: it is data)"
    )
    basket: tuple[Any, ...] = option(
        (), COLUMNS, several, "the column that identifies a basket", "COLUMN"
    )
    item: Any = option(None, COLUMNS, one, "the column that holds the items", "COLUMN")
    quantity: Any = option(
        None, COLUMNS, one, "keep only rows where this column is above 0", "COLUMN"
    )
    weight: Any = option(
        None, COLUMNS, one, "the column that says how often a basket counts", "COLUMN"
    )
    columns: tuple[Any, ...] = option((), COLUMNS, several, "read only this column", "COLUMN")
    drop: tuple[Any, ...] = option((), COLUMNS, several, "leave this column out", "COLUMN")
    bins: int = option(
        4, LAYOUT, whole(2, 1000), "ranges to cut a table's numeric column into", "N"
    )
    sheet: Any = option(None, FILE, one, "the Excel sheet to read", "NAME")
    encoding: str | None = option(None, FILE, text, "the file's encoding, if not UTF-8", "NAME")
    ignore_case: bool = option(
        False, Affects.ITEMS, switch, "merge items that differ only in letter case"
    )
    label: Any = option(None, CONTEXT, one, "the column that holds an item's name", "COLUMN")
    category: Any = option(None, CONTEXT, one, "the column that holds an item's category", "COLUMN")
    catalog: Source | None = option(
        None, CONTEXT, source, "a frame or a file with a row for each item", "SOURCE"
    )
    value: Any = option(None, CONTEXT, one, "the column that holds a line's amount", "COLUMN")
    price: Any = option(None, CONTEXT, one, "the column that holds a line's unit price", "COLUMN")
    customer: Any = option(None, CONTEXT, one, "the column that says whose basket it is", "COLUMN")
    time: Any = option(None, CONTEXT, one, "the column that holds a basket's date", "COLUMN")
    by: tuple[Any, ...] = option(
        (),
        CONTEXT,
        several,
        f"compare the rules by this column, or by {', '.join(PERIODS)}",
        "GROUP",
    )
    day_first: bool | None = option(
        None, CONTEXT, switch, "01/02/2024 is 1 February (--no-day-first: it is 2 January)"
    )
