"""Which rows of a table are kept, and which of them make each basket."""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from ...data.spec import ReadSpec
from ...errors import AssocError
from ...runtime.kernels import Array
from ..coding import code_integers, per_row, run_starts, stable_order, translate
from ..request import Request
from ..table import Column, Table, as_list, picked
from .checks import blank_keys, note_skipped, quantities, unfit_cell, whole_weights


@dataclass(frozen=True)
class Grouping:
    rows: Array | None  # those that are kept, basket after basket; None for all, in their order
    bounds: Array | None  # where each basket starts among them; None where each row is one
    firsts: Array  # each basket's first row
    weights: Array | None


def group_rows(table: Table, spec: ReadSpec, present: Array | None, request: Request) -> Grouping:
    keys = key_codes(table, spec) if spec.key else None
    tests = {"no_item": present, "unbought": _are_bought(table, spec)}
    tests["no_key"] = keys >= 0 if keys is not None and keys.min(initial=0) < 0 else None
    kept, skipped = None, {}
    for reason, passes in tests.items():
        if passes is not None:
            before = table.size if kept is None else np.count_nonzero(kept)
            kept = passes if kept is None else kept & passes
            skipped[reason] = int(before - np.count_nonzero(kept))
    grouping = _grouped(table.size, keys, kept if any(skipped.values()) else None)
    if spec.weight is not None:
        weights = _weights(table, table.find(spec.weight, "--weight"), grouping)
        if weightless := int(np.count_nonzero(weights[grouping.firsts] == 0)):
            grouping = _grouped(table.size, keys, weights > 0)
        skipped["weightless"] = weightless
        grouping = Grouping(
            grouping.rows, grouping.bounds, grouping.firsts, weights[grouping.firsts]
        )
    note_skipped(request, spec, among=table.size, **skipped)
    return grouping


def _grouped(size: int, keys: Array | None, kept: Array | None) -> Grouping:
    rows = None if kept is None else np.flatnonzero(kept)
    if keys is None:
        return Grouping(rows, None, np.arange(size) if rows is None else rows, None)
    keys = keys if rows is None else keys[rows]
    if not (keys[1:] >= keys[:-1]).all():
        order = stable_order(keys)
        rows, keys = order if rows is None else rows[order], keys[order]
    starts = run_starts(keys)
    return Grouping(
        rows, np.append(starts, len(keys)), starts if rows is None else rows[starts], None
    )


def key_codes(table: Table, spec: ReadSpec) -> Array:
    """A code for each row's key, or -1."""
    return reduce(_paired, (_key_column(table.find(name, "--basket"), spec) for name in spec.key))


def _key_column(column: Column, spec: ReadSpec) -> Array:
    codes = column.codes
    if (blank := blank_keys(column)).any():
        codes = translate(codes, np.where(blank, -1, np.arange(len(blank))))
    if spec.carry_key:
        codes = codes[np.maximum.accumulate(np.where(codes >= 0, np.arange(len(codes)), 0))]
    return codes


def _paired(first: Array, second: Array) -> Array:
    _, codes = code_integers((first.astype(np.int64) << 32) | second.astype(np.uint32))
    return np.where((first < 0) | (second < 0), np.int32(-1), codes)


def _are_bought(table: Table, spec: ReadSpec) -> Array | None:
    if spec.quantity is None:
        return None
    column = table.find(spec.quantity, "--quantity")
    unbought = quantities(table, column) <= 0
    return per_row(column.codes, ~unbought, True) if unbought.any() else None


def row_quantities(table: Table, spec: ReadSpec) -> Array | None:
    if spec.quantity is None:
        return None
    column = table.find(spec.quantity, "--quantity")
    return per_row(column.codes, quantities(table, column), np.nan)


def _weights(table: Table, column: Column, grouping: Grouping) -> Array:
    """The weight of each row, which is 0 for one that is not kept."""
    rows = np.arange(table.size) if grouping.rows is None else grouping.rows
    found = per_row(column.codes, whole_weights(table, column).astype(np.int64), -1)[rows]
    if (found < 0).any():
        raise unfit_cell(table, column, -1, "but each basket needs its --weight")
    if grouping.bounds is not None:
        varies = found != np.repeat(found[grouping.bounds[:-1]], np.diff(grouping.bounds))
        if varies.any():
            raise AssocError(
                f"--weight: {column.title!r} varies within the basket on "
                f"{table.place(int(rows[np.argmax(varies)]))}. A weight counts a whole basket; "
                "for the amount of each item, use --quantity"
            )
    weights = np.zeros(table.size, np.int64)
    weights[rows] = found
    return weights


def basket_ids(table: Table, spec: ReadSpec, firsts: Array) -> Any:
    """The user's id of each basket, if there are any."""
    columns = [table.find(name, "--basket") for name in spec.key or filter(None, [spec.id])]
    if not columns:
        if table.ids is None:  # its row's number, which only needs keeping if rows were skipped
            return None if len(firsts) == table.size else firsts
        return picked(table.ids, firsts)
    ids = [_values_at(column, firsts) for column in columns]
    return ids[0] if len(ids) == 1 else list(zip(*map(as_list, ids), strict=True))


def _values_at(column: Column, rows: Array) -> Any:
    codes, distinct = column.codes[rows], column.cells.distinct
    if isinstance(distinct, list) or len(codes) < 10_000 or codes.min() < 0:
        return picked([*column.values, None], codes)
    return distinct if np.array_equal(codes, np.arange(len(distinct))) else distinct[codes]
