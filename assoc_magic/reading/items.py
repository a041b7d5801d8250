"""The items in each row of a frame, and which rows count, for each layout."""

import numpy as np

from ..errors import AssocError
from ..runtime.kernels import Array
from .bins import cut
from .columns import Column, Frame, gather
from .numerals import number, numbers
from .padding import without_padding
from .plan import Plan
from .request import Request
from .rows import Rows
from .words import flag, is_missing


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
    for code, column in enumerate(plan.columns):
        present = _presence(frame, column)
        marks_absence |= not all(present)
        rows = column.rows_where(present).astype(np.int32)
        entries.append((rows, np.full(len(rows), code, np.int32)))
    items = gather([column.name for column in plan.columns], entries, frame.size)
    if len(items.codes) and items.codes.min() < 0:
        raise AssocError('A one-hot column has no name: name it, or leave it out with --drop "".')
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


def _presence(frame: Frame, column: Column) -> list[bool]:
    present = []
    for code, value in enumerate(column.values):
        said = flag(value)
        if said is None and (amount := number(value)) is not None:
            said = amount > 0
        if said is None and value != column.name:
            raise AssocError(
                f"Column {column.name!r} holds {value!r:.60} on "
                f"{frame.place(column.first_row(code))}, which is not yes, no or a quantity: "
                "correct it, --drop the column, or use --layout table."
            )
        present.append(said is not False)
    return present


def table_items(frame: Frame, plan: Plan, request: Request) -> tuple[Rows, Array]:
    labels: list[str] = []
    entries = []
    for column in plan.columns:
        names, new_codes = _categories(frame, column, request.options.bins)
        codes = np.append(new_codes, -1)[column.cells.codes]
        filled = np.flatnonzero(codes >= 0)
        rows = filled if column.cells.rows is None else column.cells.rows[filled]
        entries.append((rows.astype(np.int32), (codes[filled] + len(labels)).astype(np.int32)))
        labels += [f"{str(column.name).strip()}={name}" for name in names]
    items = gather(labels, entries, frame.size)
    kept = items.widths > 0
    for column in frame.columns:  # a row is empty only if the unread columns are empty too
        if not kept.all():
            kept |= column.load_lists is not None or column.cells.rows is not None
            kept |= column.load_lists is None and column.codes >= 0
    return items, kept | (not frame.skips_empty_rows)


def _categories(frame: Frame, column: Column, bins: int) -> tuple[list[object], Array]:
    """The names of a column's categories, and the category of each of its values."""
    values = column.values
    as_written = values, np.arange(len(values))
    if column.categorical:
        return as_written
    found = numbers(values)
    if found is None:
        numeric = sum(number(value) is not None for value in values[:1000])
        if numeric > max(2 * bins, 0.9 * min(len(values), 1000)):
            required_numbers(frame, column, "--layout table")
        return as_written
    known = ~np.isnan(found)
    if len(set(found[known].tolist())) <= bins:
        return (values, np.where(known, as_written[1], -1)) if known.any() else as_written
    codes = column.cells.codes
    names, ranges = cut(found, np.bincount(codes[codes >= 0], minlength=len(values)), bins)
    return list(names), ranges


def required_numbers(frame: Frame, column: Column, needed_by: str) -> Array:
    """The number of each of a column's values."""
    found = numbers(column.values)
    if found is None:
        code = next(k for k, value in enumerate(column.values) if number(value) is None)
        raise AssocError(
            f"{needed_by}: the numeric column {column.name!r} holds {column.values[code]!r:.60} "
            f"on {frame.place(column.first_row(code))}. Correct that cell, or leave the column out."
        )
    return found
