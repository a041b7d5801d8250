"""Columns that name, date or sum the rows, and so hold no items."""

from dataclasses import replace

import numpy as np

from .columns import Column, Frame
from .lists import holds_brackets, holds_separators
from .plan import Plan
from .request import Request, listed
from .words import (
    are_flags,
    common_stem,
    counts_up,
    flag,
    is_date,
    is_id_name,
    is_id_stem,
    is_number,
    is_slot,
    is_total,
    is_unnamed,
    role,
)

_FEW_ROWS = 9  # up to here, values differ or count up by chance


def is_date_column(column: Column) -> bool:
    return bool(column.values) and all(map(is_date, column.values[:20]))


def _is_id_column(column: Column) -> bool:
    """Whether each row has a value of its own, which is no measurement."""
    values = column.values
    if len(values) < 3 or not column.is_unique:
        return False
    if is_id_name(column.name) or is_id_stem(common_stem(values[:50]) or ""):
        return True
    return len(values) > _FEW_ROWS and column.numbers is None


def _counts_rows(column: Column) -> bool:
    values = column.values
    plausible = len(values) > _FEW_ROWS or (len(values) > 2 and str(values[0]) in ("0", "1"))
    return plausible and counts_up(values[:200]) and column.is_unique


def set_aside_ids(frame: Frame, plan: Plan, request: Request) -> Plan:
    """Take out empty unnamed columns, saved indexes and a column that names each row."""
    ids = None
    columns: list[Column] = []
    for position, column in enumerate(plan.columns):
        others = len(columns) + len(plan.columns) - position - 1
        if column.load_lists or not others:
            columns.append(column)
        elif is_unnamed(column.name) and not column.filled:
            continue
        elif _is_saved_index(column, position) or _names_rows(frame, plan, column, not columns):
            ids = column
        else:
            columns.append(column)
    if ids and frame.named and not (is_id_name(ids.name) or is_unnamed(ids.name)):
        request.note(f"Took {ids.name!r} for the baskets' ids; --columns can name it as an item.")
    if len(columns) > 2 and _is_row_total(columns):
        request.note(f"Left out the column of totals, {columns.pop().name!r}.")
    return replace(plan, columns=columns, id_column=ids)


def _is_saved_index(column: Column, position: int) -> bool:
    return is_unnamed(column.name) and (position == 0 or bool(column.name)) and column.is_unique


def _is_row_total(columns: list[Column]) -> bool:
    """Whether the last column is a pivot table's margin."""
    if not is_total(columns[-1].name) or any(column.load_lists for column in columns):
        return False
    sums = np.zeros(min(columns[0].size, 100))
    for column, sign in zip(columns, [1] * (len(columns) - 1) + [-1], strict=True):
        if (found := column.numbers) is None:
            return False
        sums += sign * np.nan_to_num(np.append(found, 0))[column.codes[:100]]
    return bool(np.allclose(sums, 0))


def _names_rows(frame: Frame, plan: Plan, column: Column, first: bool) -> bool:
    named = role(column.name) in ("key", "party") and frame.named
    if plan.keys or plan.layout == "long" or not (named or first) or not column.is_unique:
        return False
    values = column.values
    if not values or holds_separators(column) or holds_brackets(column):
        return False
    if all(flag(value) is not None for value in values):
        return named and column.filled == frame.size and not isinstance(values[0], bool)
    if named:
        return True
    rest = [other for other in plan.columns if other is not column]
    if any(other.load_lists or holds_brackets(other) for other in rest):
        return True
    if len(rest) == 1 and plan.layout in (None, "baskets"):
        numbered = common_stem(values[:50]) == "" and not frame.named
        worded = numbered and not all(map(is_number, rest[0].values[:50]))
        if worded or holds_separators(rest[0]):
            return True
    if plan.layout == "table" or column.filled < max(frame.size - 1, 2):
        return False
    if column.numbers is not None:  # quantities can differ in every row too
        chance = frame.size < 6 and all(other.numbers is not None for other in rest)
        chance = chance and not all(are_flags(other.values) for other in rest)
        counter = _counts_rows(column) and not chance and not is_slot(column.name)
        return counter or _is_id_column(column)
    stem = common_stem(values[:50])
    if stem is not None and is_id_stem(stem):
        return True
    if plan.layout == "onehot":
        return True
    return len(rest) > 1 and (
        all(are_flags(other.values) for other in rest)
        or (not is_slot(column.name) and role(column.name) is None and are_slots(rest))
    )


def note_possible_ids(column: Column, request: Request) -> None:
    line = request.origin.line(drop=[*request.options.drop, column.name])
    request.note(f"Column {column.name!r} is mined. If it holds ids: {line}")


def without_ids_and_dates(plan: Plan, request: Request) -> Plan:
    unfit = [c for c in plan.columns if _is_id_column(c) or is_date_column(c)]
    if len(unfit) == len(plan.columns):
        return plan
    if _counts_rows(first := plan.columns[0]) and first not in unfit:
        note_possible_ids(first, request)
    if unfit:
        request.note(
            f"Left out ids, names and dates: {listed(column.name for column in unfit)}. "
            "--columns chooses the columns to read."
        )
    return replace(plan, columns=[column for column in plan.columns if column not in unfit])


def are_slots(columns: list[Column]) -> bool:
    names = [column.name for column in columns]
    return all(map(is_slot, names)) and common_stem(names) is not None
