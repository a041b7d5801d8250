"""Reading a frame in each layout. The layout gives each row's items; keys and weights follow."""

from typing import Any

import numpy as np

from ..data.baskets import MAX_TOTAL, LocalBaskets
from ..errors import AssocError
from ..runtime.kernels import Array
from .columns import Column, Frame
from .inference import infer
from .items import long_items, onehot_items, padded_items, required_numbers, table_items
from .lists import column_lists, note_unsplit
from .numerals import reads_two_ways
from .plan import Plan, plan_from_options
from .request import Request
from .rows import Rows, group, renumber, translate
from .words import is_missing, is_number, is_total, role


def read_frame(frame: Frame, request: Request) -> LocalBaskets:
    if not frame.columns:
        raise request.empty()
    plan = plan_from_options(frame, request)
    if not frame.size:
        raise request.empty()
    plan = infer(frame, plan, request)
    rows, kept, how = _items(frame, plan, request)
    if plan.layout == "onehot" and frame.size > 1 and is_total(last := _last_id(frame, plan)):
        request.note(f"Skipped the last row, {last!r}.")
        kept[-1] = False
    elif plan.layout == "onehot" and frame.size > 3 and _end_with_sums(plan.columns):
        request.note(f"Skipped the totals on {frame.place(frame.size - 1)}.")
        kept[-1] = False
    kept &= _purchases(frame, plan, request)
    if plan.keys:
        basket_of_row, ids = _baskets_by_key(plan.keys, kept, request)
        single = plan.layout == "long"
        entry_baskets = basket_of_row if single else np.repeat(basket_of_row, rows.widths)
        rows = group(rows.values, entry_baskets, rows.codes, len(ids))
        how += f", one basket for each {' and '.join(map(_title, plan.keys))}"
    else:
        basket_of_row = np.where(kept, np.cumsum(kept) - 1, -1)
        ids = frame.ids if plan.id_column is None else plan.id_column.each_value()
        if not kept.all():
            chosen = np.flatnonzero(kept)
            rows, ids = rows.take(chosen), _chosen(ids, chosen)
    weights = None
    if plan.weight is not None:
        weights = _weights(frame, plan.weight, basket_of_row, len(rows))
        how += f", weighted by {_title(plan.weight)}"
        if not weights.all():
            chosen = np.flatnonzero(weights)
            request.skipped(len(rows) - len(chosen), "basket", "of weight 0")
            rows, ids, weights = rows.take(chosen), _chosen(ids, chosen), weights[chosen]
    return request.finish(rows, how, ids, weights)


def _title(column: Column) -> str:
    name = str(column.name).strip()
    return f"column {name}" if name.isdecimal() else name or "unnamed column"


def _items(frame: Frame, plan: Plan, request: Request) -> tuple[Rows, Array, str]:
    """Each row's items, the rows that count, and how they were read."""
    first = plan.columns[0]
    if plan.layout == "onehot":
        return *onehot_items(frame, plan, request), "one-hot columns"
    if plan.layout == "table":
        return *table_items(frame, plan, request), "a table of column=value items"
    if plan.layout == "long":
        note_unsplit(first, request)
        return *long_items(first, request), f"long form with items from {_title(first)}"
    if len(plan.columns) == 1:
        rows, kept, how = column_lists(first, frame.item_sep, request)
        if plan.id_column is not None and first.load_lists is None:
            kept |= plan.id_column.codes >= 0  # an id with nothing after it is an empty basket
        request.skipped(frame.size - kept.sum(), "row", f"with nothing in {_title(first)}")
        source = f"lists in {_title(first)}" if frame.named else ""
        return rows, kept, ", ".join(filter(None, [source, how])) or "one list a basket"
    return *padded_items(frame, plan, request), "one basket a row"


def _last_id(frame: Frame, plan: Plan) -> Any:
    column = plan.keys[0] if plan.keys else plan.id_column
    if column is not None:
        return [*column.values, None][column.codes[-1]]
    return None if frame.ids is None else frame.ids[-1]


def _end_with_sums(columns: list[Column]) -> bool:
    """Whether the last row counts the ones above it, whatever it is labelled."""
    if any(column.cells.rows is not None for column in columns):
        return False
    sums = []
    for column in columns:
        if len(column.values) > 3 or column.numbers is None:
            return False
        amounts = np.nan_to_num(np.append(column.numbers, 0))[column.codes]
        if amounts[:-1].max() > 1 or amounts[:-1].sum() != amounts[-1]:
            return False
        sums.append(amounts[-1])
    return bool(max(sums) > 1)


def _purchases(frame: Frame, plan: Plan, request: Request) -> Array | bool:
    if plan.quantity is not None:
        column = plan.quantity
        bought = np.append(required_numbers(frame, column, "--quantity") > 0, False)[column.codes]
        request.skipped(frame.size - bought.sum(), "row", f"whose {_title(column)} is not above 0")
        return bought
    for column in frame.columns if plan.layout == "long" else ():
        if role(column.name) == "quantity" and column is not plan.weight:
            found = column.numbers
            if found is not None and (returns := len(column.rows_where(found < 0))):
                request.note(
                    f"{_title(column)} is negative in {returns:,} of the rows, which count as "
                    f"purchases. To leave them out: {request.origin.line(quantity=column.name)}"
                )
    return True


def _baskets_by_key(keys: list[Column], kept: Array, request: Request) -> tuple[Array, list[Any]]:
    """The basket of each row (-1 if it is skipped), and each basket's id."""
    columns = [_key_codes(key) for key in keys]
    codes, bound = columns[0], len(keys[0].values)
    for key, more in zip(keys[1:], columns[1:], strict=True):
        pairs = np.where(
            (codes < 0) | (more < 0), -1, codes.astype(np.int64) * len(key.values) + more
        )
        distinct, codes = np.unique(pairs, return_inverse=True)
        codes, bound = np.where(pairs < 0, -1, codes), len(distinct)
    names = " or ".join(map(_title, keys))
    request.skipped(np.count_nonzero(kept & (codes < 0)), "row", f"with no {names}")
    used, basket_of_row = renumber(codes if kept.all() else np.where(kept, codes, -1), bound)
    if len(keys) == 1:
        return basket_of_row, list(map(keys[0].values.__getitem__, used.tolist()))
    a_row = np.zeros(len(used) + 1, np.int64)
    a_row[basket_of_row] = np.arange(len(basket_of_row))
    parts = (map(key.values.__getitem__, key.codes[a_row[:-1]].tolist()) for key in keys)
    return basket_of_row, list(zip(*parts, strict=True))


def _key_codes(key: Column) -> Array:
    """Among numbered keys, "NaN" is a missing id, not one huge basket."""
    values = key.values
    if not values or not isinstance(values[0], str):
        return key.codes
    missing = [code for code, value in enumerate(values) if is_missing(value)]
    if not missing or not any(is_number(value) or len(str(value)) > 4 for value in values[:50]):
        return key.codes
    new_codes = np.arange(len(values))
    new_codes[missing] = -1
    return translate(key.codes, new_codes)


def _weights(frame: Frame, column: Column, basket_of_row: Array, count: int) -> Array:
    found = required_numbers(frame, column, "--weight")
    whole = (found >= 0) & (found <= MAX_TOTAL) & (found == np.floor(found))
    whole &= ~np.fromiter(map(reads_two_ways, column.values), bool)
    rows = np.flatnonzero(basket_of_row >= 0)
    codes, baskets = column.codes[rows], basket_of_row[rows]
    if len(bad := np.flatnonzero(~np.append(whole, False)[codes])):
        value = repr(column.values[codes[bad[0]]]) if codes[bad[0]] >= 0 else "nothing"
        raise AssocError(
            f"--weight: {column.name!r} holds {value} on {frame.place(int(rows[bad[0]]))}. "
            "A weight is a plain whole number from 0 up, such as 1200."
        )
    weights = np.zeros(count, np.int64)
    weights[baskets[::-1]] = found[codes[::-1]]
    if len(bad := np.flatnonzero(weights[baskets] != found[codes])):
        raise AssocError(
            f"--weight: {column.name!r} varies within the basket on "
            f"{frame.place(int(rows[bad[0]]))}. A weight counts a whole basket; for the amount "
            "of each item, use --quantity."
        )
    return weights


def _chosen(ids: Any, chosen: Array) -> Any:
    if ids is None or hasattr(ids, "take"):
        return chosen if ids is None else ids.take(chosen)
    return [ids[row] for row in chosen.tolist()]
