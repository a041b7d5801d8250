"""The items in each row of a frame, and which rows count, for each layout."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..data.baskets import Ranges
from ..errors import AssocError, glimpse
from ..runtime.kernels import Array
from .bins import cut, nearest_range
from .columns import Column, Frame, gather, name_key
from .numerals import number
from .padding import without_padding
from .plan import Plan
from .request import Request
from .rows import Rows
from .words import flag, is_missing, is_sole_mark


def long_items(column: Column, request: Request) -> tuple[Rows, Array]:
    request.skipped(column.size - column.filled, "row", f"with no {column.name}")
    values = column.values
    if len(values) < 50_000 and (blanks := [v for v in values if is_missing(v)]):
        request.note(
            f"{blanks[0]!r} counts as an item. If it stands for none, add --exclude {blanks[0]}."
        )
    return Rows(values, np.arange(column.size + 1), column.codes), column.codes >= 0


def padded_items(frame: Frame, plan: Plan, request: Request) -> tuple[Rows, Array]:
    rows = without_padding(frame.side_by_side(plan.columns), request, headed=frame.named)
    kept = rows.sizes > 0
    if plan.id_column is not None:
        kept |= plan.id_column.codes >= 0
    request.skipped(frame.size - kept.sum(), "row", "with nothing in it")
    return rows, kept


def onehot_items(frame: Frame, plan: Plan, request: Request) -> tuple[Rows, Array]:
    entries, marks_absence = [], False
    sole = has_sole_mark(plan.columns)
    for code, column in enumerate(plan.columns):
        present = [True] * len(column.values) if sole else _presence(frame, column)
        marks_absence |= not all(present)
        rows = column.rows_where(present).astype(np.int32)
        entries.append((rows, np.full(len(rows), code, np.int32)))
    items = gather([column.name for column in plan.columns], entries, frame.size)
    if len(items.codes) and items.codes.min() < 0:
        raise AssocError('A one-hot column has no name: name it, or leave it out with --drop "".')
    if not len(items.codes) and any(-1 in map(number, column.values) for column in plan.columns):
        raise AssocError(
            "No cell is above zero, so no basket has an item. If -1 stands for true, as it does "
            "in Access, replace it with 1."
        )
    # Where absence is written out, a row with nothing at all in it is an empty line.
    kept = np.ones(frame.size, bool)
    if marks_absence and all(
        column.filled < frame.size and column.cells.rows is None for column in plan.columns
    ):
        kept[:] = False
        for column in filter(None, [*plan.columns, plan.id_column]):
            kept |= column.codes >= 0
        request.skipped(frame.size - kept.sum(), "row", "with nothing in it")
    return items, kept


def has_sole_mark(columns: list[Column]) -> bool:
    if any(len(column.values) > 1 for column in columns):
        return False
    marks = [value for column in columns for value in column.values]
    return len(marks) > 1 and is_sole_mark(set(marks))


def _presence(frame: Frame, column: Column) -> list[bool]:
    present = []
    for code, value in enumerate(column.values):
        said = flag(value)
        if said is None and (amount := number(value)) is not None:
            said = amount > 0
        if said is None and value != column.name:
            raise AssocError(
                f"Column {column.name!r} holds {glimpse(value)} on "
                f"{frame.place(column.first_row(code))}, which is not yes, no or a quantity: "
                "correct it, --drop the column, or use --layout table."
            )
        present.append(said is not False)
    return present


def table_items(frame: Frame, plan: Plan, request: Request) -> tuple[Rows, Array]:
    labels: list[str] = []
    entries = []
    earlier = {} if request.like is None else request.like.cuts
    titles = {name_key(title): title for title in earlier}
    for column in plan.columns:
        title = (
            column.name
            if column.name in earlier
            else titles.get(name_key(column.name), column.name)
        )
        ranges = (
            earlier[title] if title in earlier else _ranges(frame, column, request.options.bins)
        )
        request.cuts[title] = ranges
        names, new_codes = _categories(frame, column, ranges)
        codes = np.append(new_codes, -1)[column.cells.codes]
        filled = np.flatnonzero(codes >= 0)
        rows = filled if column.cells.rows is None else column.cells.rows[filled]
        entries.append((rows.astype(np.int32), (codes[filled] + len(labels)).astype(np.int32)))
        labels += [f"{str(title).strip()}={name}" for name in names]
    items = gather(labels, entries, frame.size)
    kept = items.widths > 0
    for column in frame.columns:  # a row is empty only if the unread columns are empty too
        if not kept.all():
            kept |= column.load_lists is not None or column.cells.rows is not None
            kept |= column.load_lists is None and column.codes >= 0
    return items, kept | (not frame.skips_empty_rows)


def _ranges(frame: Frame, column: Column, bins: int) -> Ranges | None:
    """How to cut a column, if it holds more numbers than there are bins."""
    values, codes, _ = column.cells
    if column.categorical:
        return None
    if (found := column.numbers) is None:
        numeric = sum(number(value) is not None for value in values[:1000])
        if numeric > max(2 * bins, 0.9 * min(len(values), 1000)):
            required_numbers(frame, column, "--layout table")
        return None
    if len(np.unique(found[~np.isnan(found)])) <= bins:
        return None
    return cut(found, np.bincount(codes[codes >= 0], minlength=len(values)), bins)


def _categories(frame: Frame, column: Column, ranges: Ranges | None) -> tuple[Sequence[Any], Array]:
    """The names of a column's categories, and the category of each of its values."""
    if ranges is not None:
        return ranges.names, nearest_range(
            ranges, required_numbers(frame, column, "--layout table")
        )
    codes = np.arange(len(column.values))
    if not column.categorical and column.numbers is not None:
        missing = np.isnan(column.numbers)
        codes[missing & ~missing.all()] = -1
    return column.values, codes


def required_numbers(frame: Frame, column: Column, needed_by: str) -> Array:
    """The number of each of a column's values."""
    found = column.numbers
    if found is None:
        code = next(k for k, value in enumerate(column.values) if number(value) is None)
        raise AssocError(
            f"{needed_by}: the numeric column {column.name!r} holds {glimpse(column.values[code])} "
            f"on {frame.place(column.first_row(code))}. Correct that cell, or leave the column out."
        )
    return found
