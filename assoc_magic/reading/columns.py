"""Named columns, whatever library or file they came from. A column is coded on first use."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple, NoReturn
from unicodedata import normalize

import numpy as np

from ..errors import AssocError, nearest
from ..runtime.jobs import checkpoint
from ..runtime.kernels import Array
from .cleaning import clean_label, merge_equal, merge_typed
from .numerals import numbers, without_points
from .request import listed
from .rows import Rows, group, renumber, row_number, translate
from .words import is_slot


class MissingColumn(AssocError):
    """An option names a column that is not among ``names``."""

    names: Sequence[Any] = ()


class Cells(NamedTuple):
    values: list[Any]  # cleaned and distinct
    codes: Array  # -1 where a cell is empty
    rows: Array | None = None  # the row of each code, in a sparse column


@dataclass(eq=False)
class Column:
    name: Any
    size: int
    load: Callable[[], Cells] | None = None
    load_lists: Callable[[], tuple[Rows, Array]] | None = None  # the lists, and which are not null
    categorical: bool = False  # declared so, even if its values are numbers

    @cached_property
    def cells(self) -> Cells:
        checkpoint("Reading")
        if self.load is None:
            raise AssocError(
                f"Column {self.name!r} holds lists: name it with --item, or --drop it."
            )
        return self.load()

    @property
    def values(self) -> list[Any]:
        return self.cells.values

    @cached_property
    def codes(self) -> Array:
        """A code for every row."""
        _, codes, rows = self.cells
        if rows is None:
            return codes
        dense = np.full(self.size, -1, np.int32)
        dense[rows] = codes
        return dense

    @cached_property
    def numbers(self) -> Array | None:
        """Each value's number, if they all have one."""
        return numbers(self.values)

    @cached_property
    def filled(self) -> int:
        return int(np.count_nonzero(self.cells.codes >= 0))

    @property
    def is_unique(self) -> bool:
        return len(self.values) == self.filled

    def rows_where(self, chosen: Sequence[bool] | Array) -> Array:
        """The rows whose value is chosen."""
        _, codes, rows = self.cells
        found = np.flatnonzero(np.append(np.asarray(chosen, bool), False).take(codes))
        return found if rows is None else rows[found]

    def each_value(self) -> list[Any]:
        return list(map([*self.values, None].__getitem__, self.codes.tolist()))

    def first_row(self, code: int) -> int:
        return int(np.argmax(self.codes == code))


@dataclass
class Frame:
    columns: list[Column]
    size: int
    place: Callable[[int], str] = row_number
    ids: Any = None  # such as a data frame's index
    spare: list[Column] = field(default_factory=list)  # index levels: read only if they are named
    named: bool = True  # False where the names are only positions
    item_sep: str | None = None  # what separates the items inside a cell, if the user said
    skips_empty_rows: bool = True  # False where a row of missing values was written on purpose
    guessed_header: bool = False
    default_layout: str | None = None
    default_weight: Column | None = None

    def find(self, name: Any, flag: str) -> Column:
        columns = self.columns + self.spare
        return columns[find_column([column.name for column in columns], name, flag)]

    def side_by_side(self, columns: Sequence[Column], with_names: bool = False) -> Rows:
        """The cells of some columns as rows, with one set of values."""
        names = [c.name if not is_slot(c.name) else None for c in columns] if with_names else []
        every = [*map(clean_label, names), *(value for c in columns for value in c.values)]
        values, new_codes = merge_typed(every)
        codes = np.empty((with_names + self.size, len(columns)), np.int32)
        codes.ravel()[: len(names)] = new_codes[: len(names)]
        start = len(names)
        for position, column in enumerate(columns):
            stop = start + len(column.values)
            codes[with_names:, position] = np.append(new_codes[start:stop], -1)[column.codes]
            start = stop
        offsets = np.arange(len(codes) + 1) * len(columns)
        return Rows(values, offsets, codes.ravel(), self.place)


def name_key(name: Any) -> str:
    """A column name without its letter case and stray spaces."""
    return re.sub(r"\s+", " ", normalize("NFC", str(name))).strip(" \ufeff").casefold()


def find_column(names: Sequence[Any], wanted: Any, flag: str) -> int:
    """The position of the column that an option names, give or take letter case and spaces.

    >>> find_column(["Order ", "Item"], "order", "--basket")
    0
    """
    found = [k for k, name in enumerate(names) if str(name) == str(wanted)]
    found = found or [k for k, name in enumerate(names) if name_key(name) == name_key(wanted)]
    if len(found) == 1:
        return found[0]
    if found:
        raise AssocError(f"{flag}: {len(found)} columns are named {wanted!r}. Rename one of them.")
    missing = MissingColumn(
        f"{flag}: no column is named {wanted!r}.{nearest(str(wanted), map(str, names))} "
        f"The columns are {listed(names, 20)}."
    )
    missing.names = names
    raise missing


def refuse_nested(name: Any) -> NoReturn:
    raise AssocError(
        f"Column {name!r} holds nested records: pull out the items' names, or --drop it."
    )


def frame_of_rows(rows: Rows, names: Sequence[Any], named: bool = True) -> Frame:
    columns = [
        Column(name, len(rows), partial(_cells_at, rows, position))
        for position, name in enumerate(names)
    ]
    return Frame(columns, len(rows), rows.place, named=named)


def _cells_at(rows: Rows, position: int) -> Cells:
    used, codes = renumber(rows.column(position), len(rows.values))
    values = list(map(rows.values.__getitem__, used.tolist()))
    if (whole := without_points(values)) is not None:
        values, new_codes = merge_equal(whole)
        codes = translate(codes, new_codes)
    return compact(values, codes)


def compact(values: list[Any], codes: Array, rows: Array | None = None) -> Cells:
    """Cells whose codes take one byte where they can, as those of one-hot columns do."""
    return Cells(values, codes.astype(np.int8) if len(values) < 128 else codes, rows)


def gather(labels: list[Any], entries: list[tuple[Array, Array]], size: int) -> Rows:
    """Rows from each column's rows and label codes. Equal labels are merged."""
    rows, codes = (np.concatenate(part, dtype=np.int32) for part in zip(*entries, strict=True))
    values, new_codes = merge_equal(list(map(clean_label, labels)))
    return group(values, rows, translate(codes, new_codes), size)
