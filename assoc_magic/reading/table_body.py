"""The frame below a header, without repeated names, units and totals."""

import re
from functools import partial
from typing import Any

import numpy as np

from ..errors import AssocError
from .columns import Column, Frame, find_column, frame_of_rows, name_key
from .padding import without_padding
from .request import Request
from .rows import Rows, filled
from .words import (
    common_stem,
    is_id_name,
    is_list_name,
    is_number,
    is_slot,
    is_total,
    numbered,
    role,
    split_heading,
)

_UNIT = re.compile(r"[\[(][^,\d]{1,8}[\])]|-+|<\w{3,5}>")  # also a rule, and a tibble's types


def frame_under(rows: Rows, position: int, request: Request, spaced: bool) -> Frame:
    """The frame whose header is at this position. ``spaced`` says that spaces split it."""
    rows = rows.after(position) if position else rows
    if position:
        request.note(f"Skipped the title above the column names on {rows.place(0)}.")
    names = ["" if cell is None else cell for cell in rows.head(1)[0]]
    if spaced:
        names = split_heading(" ".join(names)) or names
    body = _without_units_and_totals(_without_repeated_header(rows, request), request)
    if (index := _index_name(names, body)) is not None:
        body = body.after(1)
        names = [index, *names[int(len(names) >= body.widths.max()) :]]
    elif spaced and len(body):
        names = _with_spaced_id(names, int(body.widths.max()))
    while names[-1] == "" and not (body.column(len(names) - 1) >= 0).any():
        names.pop()
    over = np.flatnonzero(body.widths > len(names))
    if len(over):
        over = over[body.take(over).without_cells(range(len(names))).sizes > 0]
    if not len(over):
        return frame_of_rows(body, names)
    listing = role(names[-1]) == "item" or is_slot(names[-1]) or is_list_name(names[-1])
    if len(over) == len(body) and body.is_rectangular and body.widths[0] == len(names) + 1:
        indexed = frame_of_rows(body, ["", *names])  # R and pandas print no name over the index
        stems = [common_stem(column.values[:20]) for column in indexed.columns]
        keyed = stems[1] is not None and stems[1] != stems[-1]
        keyed |= stems[0] == "" != stems[-1] and len(names) > 1 and not role(names[0])
        if indexed.columns[0].is_unique and (keyed or not listing):
            return indexed
    if listing or (request.options.header and request.options.layout in (None, "baskets")):
        wanted = set(map(name_key, request.named_columns))
        kept = {
            k: name
            for k, name in enumerate(names[:-1])
            if role(name) not in (None, "item", "code") or name_key(name) in wanted or not name
        }
        frame = ragged_frame(body, kept, names[-1], request)
        if not kept or frame.columns[0].is_unique or len(over) > len(body) / 4:
            return frame
    for name in request.named_columns:
        find_column(names, name, f"On {rows.place(0)}")
    raise AssocError(
        f"There are more cells on {body.place(int(over[0]))} than the {len(names)} column names on "
        f"{rows.place(0)}: quote any name that holds the separator, or give --sep or --no-header."
    )


def _index_name(names: list[Any], body: Rows) -> Any:
    """The name that pandas puts over an index, alone on a row below the column names."""
    if len(body) < 3 or is_slot(names[0]) or is_id_name(names[0]):
        return None
    top, *below = body.head(20)
    if top[0] is None or len(filled(top)) > 1 or numbered(top[0]) or max(map(len, below)) < 2:
        return None
    keyed = common_stem([row[0] for row in below]) is not None
    return top[0] if keyed or is_id_name(top[0]) else None


def _with_spaced_id(names: list[Any], width: int) -> list[Any]:
    """Names that spaces split, with "Transaction ID" as one again."""
    extra = len(names) - width
    if extra < 1 or all(map(is_slot, names[width:])) or len(names) < 3:
        return names
    if not is_id_name(first := " ".join(names[: extra + 1])):
        raise AssocError(
            f"Spaces split the column names into {len(names)}, but the rows into {width} cells: "
            "quote the names that hold spaces, or give --no-header."
        )
    return [first, *names[extra + 1 :]]


def _without_repeated_header(rows: Rows, request: Request) -> Rows:
    body = rows.after(1)
    names = rows.codes[: rows.offsets[1]]
    again = np.flatnonzero(
        (body.widths == len(names)) & (body.codes[body.offsets[:-1]] == names[0])
    )
    if len(again):
        again = again[(body.take(again).codes.reshape(len(again), -1) == names).all(axis=1)]
    if not len(again) or (request.options.header and not role(rows.values[names.max()])):
        return body
    request.skipped(len(again), "row", "repeating the column names")
    return body.take(np.delete(np.arange(len(body)), again))


def _without_units_and_totals(body: Rows, request: Request) -> Rows:
    if len(body) < 3:
        return body
    units, below = map(filled, body.head(2))
    if all(_UNIT.fullmatch(str(c)) for c in units) and not any(
        _UNIT.fullmatch(str(c)) for c in below
    ):
        request.note(f"Skipped the units on {body.place(0)}.")
        body = body.after(1)
    first, *sums = filled(body.after(len(body) - 1).head(1)[0])
    if is_total(first) and body.counts[body.values.index(first)] == 1 and all(map(is_number, sums)):
        request.note(f"Skipped the totals on {body.place(len(body) - 1)}.")
        body = body.take(np.arange(len(body) - 1))
    return body


def ragged_frame(rows: Rows, names: dict[int, Any], rest: Any, request: Request) -> Frame:
    """A frame of some positions in ragged rows, with all the other cells as one list column."""
    columns = frame_of_rows(rows, [names.get(k) for k in range(max(names, default=-1) + 1)]).columns
    lists = partial(_other_cells, rows, list(names), request)
    kept = [columns[position] for position in names]
    return Frame([*kept, Column(rest, len(rows), load_lists=lists)], len(rows), rows.place)


def _other_cells(rows: Rows, positions: list[int], request: Request) -> tuple[Rows, Any]:
    return without_padding(rows.without_cells(positions), request), np.ones(len(rows), bool)
