"""Choosing a frame's layout where only one makes sense, and refusing where several do."""

from dataclasses import replace

import numpy as np

from ..errors import AssocError
from .columns import Column, Frame
from .identifiers import (
    are_slots,
    is_date_column,
    note_possible_ids,
    set_aside_ids,
    without_ids_and_dates,
)
from .items import has_sole_mark
from .lists import holds_brackets, holds_separators, pieces_recur
from .plan import Plan
from .request import Request, listed
from .suggestions import refusal
from .words import (
    are_flags,
    common_stem,
    flag,
    is_item_name,
    is_list_name,
    is_number,
    is_slot,
    is_unnamed,
    is_weight,
    role,
)

_FEW_CATEGORIES = 12


def infer(frame: Frame, plan: Plan, request: Request) -> Plan:
    """The plan completed."""
    if not plan.chosen:
        plan = set_aside_ids(frame, plan, request)
    if plan.layout == "table":
        return plan if plan.chosen else without_ids_and_dates(plan, request)
    if plan.layout == "onehot":
        return plan
    lists = [column for column in plan.columns if column.load_lists or holds_brackets(column)]
    if len(lists) == 1 and not plan.layout and _are_order_lines_too(plan, lists[0]):
        raise refusal(frame, plan, request)
    if len(lists) == 1 and (plan.keys or plan.layout != "long"):
        _note_unread([column for column in plan.columns if column not in lists], request)
        return replace(plan, layout="baskets", columns=lists)
    if lists:
        ways = [(f"lists in {column.name}", {"item": column.name}) for column in lists[:4]]
        raise request.ambiguous("More than one reading of the list columns is possible.", *ways)
    if len(plan.columns) == 1:
        found = _one_column(frame, plan)
    elif plan.layout == "baskets":
        found = _padded(frame, plan, request)
    else:
        found = _several_columns(frame, plan, request)
    if found is None:
        raise refusal(frame, plan, request)
    return found


def _are_order_lines_too(plan: Plan, lists: Column) -> bool:
    """Whether the lists may only describe an order line's item, as its toppings do."""
    others = [column for column in plan.columns if column is not lists]
    keys = plan.keys or [column for column in others if role(column.name) == "key"]
    named = role(lists.name) != "item" and any(is_item_name(column.name) for column in others)
    return named and not all(key.is_unique for key in keys)


def _note_unread(columns: list[Column], request: Request) -> None:
    if columns:
        counts = [column.name for column in columns if is_weight(column.name)]
        hint = f" To count each basket that often, add --weight {counts[0]}." if counts else ""
        request.note(f"Columns not read: {listed(column.name for column in columns)}.{hint}")


def _one_column(frame: Frame, plan: Plan) -> Plan | None:
    column = plan.columns[0]
    if plan.layout is None and column.values and set(map(type, column.values[:3])) == {bool}:
        return replace(plan, layout="onehot")
    if plan.keys:
        lists = len(plan.keys) == 1 and plan.keys[0].is_unique and holds_separators(column)
        lists = lists and (is_list_name(column.name) or pieces_recur(column.values[:200]))
        split = lists or frame.item_sep is not None
        return replace(plan, layout=plan.layout or ("baskets" if split else "long"))
    if plan.layout == "baskets" or frame.item_sep is not None:
        return replace(plan, layout="baskets")
    if not plan.layout and not column.load_lists and not holds_separators(column):
        if plan.id_column and plan.id_column.filled < column.filled and is_item_name(column.name):
            return replace(plan, layout="long", keys=[plan.id_column], id_column=None)
        if len(frame.spare) > 1 and not frame.spare[0].is_unique:  # from stack
            return None
    others = [c for c in frame.columns if c not in (column, plan.quantity, plan.weight)]
    others = [c for c in others if role(c.name) not in ("quantity", "measure")]
    if plan.chosen and len(others) == 1 and not others[0].load_lists:
        if others[0].is_unique and plan.layout is None:
            return replace(plan, layout="baskets", id_column=others[0])
        if not holds_separators(column):
            return replace(plan, layout="long", keys=others)
    if plan.layout == "long" or (plan.chosen and others and not holds_separators(column)):
        return None
    return replace(plan, layout="baskets")


def _several_columns(frame: Frame, plan: Plan, request: Request) -> Plan | None:
    columns = plan.columns
    if found := _order_lines(frame, plan):
        return found
    if plan.layout == "long":
        return None
    if _are_onehot(frame, columns):
        _refuse_turned(plan, request)
        first = columns[0]
        if frame.named and len(first.values) == frame.size > 2 and not are_flags(first.values):
            note_possible_ids(first, request)
        return replace(plan, layout="onehot")
    if are_slots([column for column in columns if not role(column.name)] or columns):
        return _padded(frame, plan, request)
    if frame.named and _header_is_a_basket(columns):
        if request.options.header:
            return _padded(frame, plan, request)
        raise request.ambiguous(
            f"The column names ({listed((c.name for c in columns), 3)}) look like a basket that "
            "was taken for a header.",
            ("the names are a basket", {"header": False}),
            ("the names are no basket", {"header": True}),
        )
    texts = [c for c in columns if role(c.name) == "item" and holds_separators(c)]
    one_row_each = plan.id_column or (plan.keys and plan.keys[0].is_unique)
    keyless = not plan.keys and not any(role(c.name) in ("key", "party") for c in columns)
    if len(texts) == 1 and (one_row_each or keyless) and pieces_recur(texts[0].values[:200]):
        _note_unread([column for column in columns if column not in texts], request)
        return replace(plan, layout="baskets", columns=texts)
    if _are_padded(frame, columns):
        return _padded(frame, plan, request)
    if len(columns) > 2 and not plan.keys and all(map(_is_category, columns)):
        mostly_flags = sum(are_flags(column.values) for column in columns) > len(columns) / 2
        shared = not set(columns[0].values).isdisjoint(columns[1].values)
        could_be_baskets = shared and not _repeats_within_rows(frame, columns)
        return None if mostly_flags or could_be_baskets else replace(plan, layout="table")
    return None


def _refuse_turned(plan: Plan, request: Request) -> None:
    """Refuse a one-hot table with a row for each item and a numbered column for each basket."""
    ids = plan.id_column
    if ids is None or role(ids.name) != "item" or common_stem(ids.values[:50]) is not None:
        return
    if common_stem([column.name for column in plan.columns[:50]]) is not None:
        raise request.ambiguous(
            f"Each row seems to be an item, named in {ids.name!r}. If each column is a basket, "
            "transpose the table.",
            ("each row is a basket", {"layout": "onehot"}),
        )


def _order_lines(frame: Frame, plan: Plan) -> Plan | None:
    """One column that can be the key and one that can be the item, beside nothing but amounts."""
    columns = [c for c in plan.columns if role(c.name) not in ("quantity", "measure")]
    if plan.keys:
        single = len(columns) == 1 and not are_flags(columns[0].values)
        return replace(plan, layout="long", columns=columns) if single else None
    lone = len(columns) == 1 and is_item_name(columns[0].name) and frame.item_sep is None
    if lone and plan.id_column and not holds_separators(columns[0]):  # each order has one line
        return replace(plan, layout="long", keys=[plan.id_column], columns=columns)
    if len(columns) != 2:
        return None
    numbers_lines = any(role(column.name) == "key" and not column.is_unique for column in columns)
    if plan.id_column and not is_unnamed(plan.id_column.name) and not numbers_lines:
        return None
    for key, item in (columns, columns[::-1]):
        if plan.layout == "long" and role(key.name) not in ("item", "code"):
            fits = role(item.name) not in ("key", "party")
        elif role(key.name) in ("key", "party"):
            fits = role(item.name) not in ("key", "party", "date") and (
                role(item.name) is not None or item.numbers is None
            )
        else:
            fits = role(item.name) in ("item", "code") and role(key.name) is None
            fits &= common_stem(key.values[:50]) is not None and not is_slot(key.name)
        if fits and not are_flags(
            item.values if len(item.values) > 1 and not role(item.name) else []
        ):
            return replace(plan, layout="long", keys=[key], columns=[item], id_column=None)
    return None


def _are_onehot(frame: Frame, columns: list[Column]) -> bool:
    """Yes or no everywhere, or quantities among many zeros and blanks."""
    if all(not c.values or are_flags(c.values) for c in columns) or has_sole_mark(columns):
        return True
    marked = any(not is_number(value) for c in columns for value in c.values[:2] if flag(value))
    absent, zeros_inside = 0, False
    before = None
    for column in columns:
        found = column.numbers
        if found is None and are_flags(column.values):
            found = np.array([flag(value) for value in column.values], float)
        if found is None or (frame.named and role(column.name) and not are_flags(column.values)):
            return False
        rows = column.rows_where(found > 0)
        odd = frame.size > 20 or marked  # quantities seldom stand beside True or yes
        if (
            len(rows) == frame.size
            and not are_flags(column.values)
            and (odd or np.nanmax(found) > 12)
        ):
            return False  # an age, a price or a count, more likely
        absent += frame.size - len(rows)
        zeros_inside = zeros_inside or (before is not None and not np.isin(rows, before).all())
        before = rows
    padded = are_slots(columns) and not zeros_inside
    return not padded and absent >= frame.size * len(columns) / 5


def _are_padded(frame: Frame, columns: list[Column]) -> bool:
    """Columns that draw on the same items, and fill up from the left."""
    first, second = (set(column.values) for column in columns[:2])
    if not first & second or columns[-1].filled == frame.size:
        return False
    filled = np.ones(frame.size, bool)
    for column in columns:
        if (~filled & (column.codes >= 0)).any():
            return False
        filled = column.codes >= 0
    return not _repeats_within_rows(frame, columns)


def _repeats_within_rows(frame: Frame, columns: list[Column]) -> bool:
    """Whether many rows hold a value twice, as answers to a survey do and baskets do not."""
    head = np.array([column.codes[:100] for column in columns]).T.tolist()
    rows = [[c.values[k] for c, k in zip(columns, row, strict=True) if k >= 0] for row in head]
    rows = [[value for value in row if flag(value) is not False] for row in rows]
    return sum(len(set(row)) < len(row) for row in rows) > max(len(rows) / 3, 1)


def _header_is_a_basket(columns: list[Column]) -> bool:
    names = [str(column.name).strip() for column in columns if not is_slot(column.name)]
    values = {str(value) for column in columns[:50] for value in column.values[:5000]}
    return bool(names) and sum(name in values for name in names) >= len(names) / 2


def _is_category(column: Column) -> bool:
    few = len(column.values) <= _FEW_CATEGORIES and not column.is_unique
    textual = column.categorical or are_flags(column.values) or column.numbers is None
    return few and textual and role(column.name) is None and not is_date_column(column)


def _padded(frame: Frame, plan: Plan, request: Request) -> Plan | None:
    """One item a cell, unless a column plainly holds something else."""
    if plan.chosen:
        return replace(plan, layout="baskets")
    columns = plan.columns
    first, rest = columns[0], columns[1:]
    counts = first.numbers
    if counts is not None and not is_slot(first.name) and frame.named:
        sizes = sum(column.codes >= 0 for column in rest)
        if np.array_equal(np.append(counts, 0)[first.codes], sizes):
            request.note(f"Left out {first.name!r}, which counts the items in each row.")
            columns = rest
    odd = [c for c in columns if role(c.name) not in (None, "item", "code") or is_date_column(c)]
    if odd and plan.layout:
        raise request.ambiguous(
            f"The column {odd[0].name!r} does not seem to hold items.",
            ("leave it out", {"drop": [*request.options.drop, *(c.name for c in odd)]}),
            ("read it as items", {"columns": [column.name for column in columns]}),
        )
    if odd or (plan.layout is None and _repeats_within_rows(frame, columns)):
        return None
    if not columns:
        raise AssocError("No column holds items: check --drop.")
    return replace(plan, layout="baskets", columns=columns)
