"""The options that say how a source becomes baskets."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from .convert import Expected, Source, one, several, source, switch, text, whole
from .option import Affects, Options, option

LAYOUTS = ("baskets", "long", "onehot", "table")
PERIODS = ("hour", "weekday", "day", "week", "month", "quarter", "year")

FILE, LAYOUT, COLUMNS, CONTEXT = Affects.FILE, Affects.LAYOUT, Affects.COLUMNS, Affects.CONTEXT


def _bins(value: object) -> tuple[int | str, ...]:
    """Each is a number of ranges, or a column with its cut points."""
    if isinstance(value, Mapping):
        value = [f"{name}={','.join(map(str, several(cuts)))}" for name, cuts in value.items()]
    try:
        return tuple(
            each if isinstance(each, str) and "=" in each and _cuts(each) else whole(2, 1000)(each)
            for each in several(value)
        )
    except (Expected, ValueError):
        raise Expected("a number of ranges from 2 to 1,000, or cuts such as age=12,60") from None


def _cuts(given: str) -> tuple[str, list[float]]:
    name, _, points = given.rpartition("=")
    cuts = sorted(set(map(float, points.split(","))))
    if not all(map(math.isfinite, cuts)):
        raise ValueError(given)
    return name, cuts


@dataclass(frozen=True)
class ReadOptions(Options):
    """How a source becomes baskets."""

    belongs: ClassVar[str] = (
        "It is a reading option: give it with the source, to read, fpgrowth or apriori."
    )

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
    skip: int | None = option(
        None, FILE, whole(0), "lines to skip above the header or the first basket", "N"
    )
    basket: tuple[Any, ...] = option(
        (), COLUMNS, several, "the column that identifies a basket", "COLUMN"
    )
    item: tuple[Any, ...] = option(
        (),
        COLUMNS,
        several,
        "the column that holds the items; each later one adds column=value items",
        "COLUMN",
    )
    quantity: Any = option(
        None,
        COLUMNS,
        one,
        "skip lines where this column is 0 or less (--no-quantity: keep every line)",
        "COLUMN",
        can_be_off=True,
    )
    weight: Any = option(
        None, COLUMNS, one, "the column that says how often a basket counts", "COLUMN"
    )
    columns: tuple[Any, ...] = option((), COLUMNS, several, "read only this column", "COLUMN")
    drop: tuple[Any, ...] = option((), COLUMNS, several, "leave this column out", "COLUMN")
    bins: tuple[int | str, ...] = option(
        (),
        LAYOUT,
        _bins,
        "ranges to cut numeric columns into (4 by default), or one column's cuts: age=12,60",
        "N",
        repeatable=True,
    )
    sheet: Any = option(None, FILE, one, "the Excel sheet to read", "NAME")
    encoding: str | None = option(None, FILE, text, "the file's encoding, if not UTF-8", "NAME")
    ignore_case: bool | None = option(
        None,
        Affects.ITEMS,
        switch,
        "merge codes that differ in letter case, as words are (--no-ignore-case: merge neither)",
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

    @property
    def n_ranges(self) -> int:
        """How many ranges a numeric column is cut into, unless it has cut points."""
        return next((each for each in reversed(self.bins) if isinstance(each, int)), 4)

    @property
    def cut_points(self) -> dict[str, list[float]]:
        return dict(_cuts(each) for each in self.bins if isinstance(each, str))
