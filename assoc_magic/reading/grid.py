"""Rows of cells, from text or a sheet: baskets as they stand, or a frame in some layout."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..data.baskets import LocalBaskets
from .columns import Frame, MissingColumn, frame_of_rows
from .header import find_header
from .headerless import SAMPLE_ROWS, Headerless
from .layouts import read_frame
from .lists import holds_brackets, holds_separators
from .padding import without_padding
from .request import Request, listed
from .rows import Row, Rows, filled
from .table_body import frame_under, ragged_frame
from .unfamiliar import could_name_columns
from .words import (
    are_codes,
    are_flags,
    common_stem,
    counts_up,
    has_stem,
    is_date,
    is_id_stem,
    is_number,
    numbered,
    role,
)


def read_grid(
    rows: Rows,
    request: Request,
    how: Callable[[Rows], str] = lambda rows: "one basket a row",
    *,
    marked: bool = False,
    titled: bool = False,
    spaced: bool = False,
    item_sep: str | None = None,
    first: int = 1,
) -> LocalBaskets:
    """Baskets from rows, with what their source showed about them.

    ``marked``: a rule was drawn under the first row. ``titled``: a blank line follows it.
    ``spaced``: spaces split the rows. ``first``: the number of the first unnamed column.
    """
    rows = rows.without_blank_rows()
    if not len(rows):
        raise request.empty()
    rows = rows.without_empty_margin()
    head = rows.head(SAMPLE_ROWS)
    position = find_header(rows, head, request, marked)
    if position is None and request.options.header is None and _may_be_header(head):
        request.note(f"Read {rows.place(0)} as a basket. If it holds column names, add --header.")
    frame = None
    if position is not None:
        frame = frame_under(rows, position, request, spaced)
        told = marked or request.options.header or request.wants_columns
        frame.guessed_header = not told and not any(map(role, head[position]))
    elif (
        request.wants_columns or _is_list_beside_id(rows) or _is_onehot(rows, head, request, first)
    ):
        frame = _numbered_frame(rows, request, first)
    elif request.options.layout is None and _are_order_lines(rows, head):
        frame = replace(_numbered_frame(rows, request, first), default_layout="long")
    if frame is not None:
        frame.item_sep = item_sep or (request.options.sep if len(frame.columns) == 1 else None)
        return read_frame(frame, request)
    ids = None
    if (request.options.layout, request.options.header) != ("baskets", False):
        rows, head = _without_title(rows, head, request, titled)
        rows, ids = Headerless(rows, head, request, first).items_and_ids()
    rows = without_padding(rows, request)
    return request.finish(rows, how(rows) + (", an id on each line" if ids else ""), ids)


def _may_be_header(head: list[Row]) -> bool:
    top, *body = head
    words = all(len(str(cell)) > 1 and numbered(cell) is None for cell in top)
    return len(body) > 1 and words and could_name_columns(top, body)


def _numbered_frame(rows: Rows, request: Request, first: int) -> Frame:
    options = request.options
    width = int(rows.widths.max())
    positions = [int(name) - first for name in map(str, request.named_columns) if name.isdecimal()]
    ragged = not rows.is_rectangular and width > 2 and options.layout in (None, "baskets")
    if request.like is not None and options.item is not None and _vary_in_width(rows):
        raise MissingColumn("The rows vary in length, so they are baskets and not order lines.")
    if ragged and options.item is None and not options.columns:
        names = {k: k + first for k in sorted(positions) if 0 <= k < width}
        frame = ragged_frame(rows, names, "the other cells", request)
    else:
        frame = frame_of_rows(rows, range(first, first + width))
    frame.named = False
    return frame


def _vary_in_width(rows: Rows) -> bool:
    return bool(np.bincount(rows.widths).max() < 0.75 * len(rows))


def _is_list_beside_id(rows: Rows) -> bool:
    if rows.offsets[1] > 2 or rows.widths.max() != 2:
        return False
    ids, cells = frame_of_rows(rows, [0, 1]).columns
    if not ids.is_unique or ids.filled < len(rows) or holds_separators(ids) or holds_brackets(ids):
        return False
    stem = common_stem(ids.values[:SAMPLE_ROWS])
    numbered_rows = stem is not None and (not stem or is_id_stem(stem)) and len(rows) > 1
    if numbered_rows and any(" " in str(cell) for cell in cells.values[:SAMPLE_ROWS]):
        return True
    lists = holds_separators(cells) or holds_brackets(cells)
    return lists and set(ids.values).isdisjoint(cells.values)


def _are_order_lines(rows: Rows, head: list[Row]) -> bool:
    """Whether each row is a repeating id and one item, which is nothing like an id."""
    if any(len(row) != 2 for row in head) or not rows.is_rectangular:
        return False
    keys, items = (filled(list(cells)) for cells in zip(*head, strict=True))
    stem = common_stem(keys)
    if stem is None or (stem and not is_id_stem(stem)) or not 1 < len(set(keys)) < len(keys):
        return False
    return not any(is_date(item) or has_stem(item, stem) for item in items)


def _is_onehot(rows: Rows, head: list[Row], request: Request, first: int) -> bool:
    width = max(map(len, head))
    if request.options.layout or len(head) < 2 or width < 2 or len(head[0]) != width:
        return False
    if not are_flags(set(filled(head[0][1:])) or {1}) or not rows.is_rectangular:
        return False
    marks = {cell for row in head for cell in filled(row[1:])}
    firsts = {row[0] for row in head}
    twice = any(len(set(cells := filled(row))) < len(cells) for row in head)
    if not twice or len(marks) < 2 or not are_flags(marks):
        return False
    if are_flags(marks | firsts - {None}) or len(firsts) == len(head) > 2:
        request.note(f"The columns have no names, so the items are their numbers, from {first}.")
        return True
    return False


def _without_title(
    rows: Rows, head: list[Row], request: Request, titled: bool
) -> tuple[Rows, list[Row]]:
    if (
        len(head) < 2
        or request.options.header is False
        or is_number(head[0][0])
        or head[0][0] is None
    ):
        return rows, head
    top = filled(head[0])
    if any(not set(top).isdisjoint(row) for row in head[1:]):
        return rows, head
    body = [cell for row in head[1:] for cell in filled(row)]
    wordy = len(head) > 5 and not any(map(is_number, top)) and all(map(is_number, body))
    firsts = [row[0] for row in head[1:]]
    over_ids = len(firsts) > 2 and counts_up(firsts) and not are_codes(top[:1])
    over_ids = over_ids and is_id_stem(common_stem(firsts) or "id")
    if wordy or over_ids or str(top[-1]).endswith((":", "：")):
        request.note(f"Skipped {rows.place(0)}, as a title; --no-header reads it.")
        return rows.after(1), head[1:]
    titled = titled and " " in str(top[0]) and not request.options.header
    if not (titled or len(head) > 9) or (rows.counts[rows.codes[: len(top)]] > 1).any():
        return rows, head
    cause = f"The first line ({listed(top, 3)}) shares no item with the others."
    if titled:
        ways = ("it is a title", {"header": True}), ("it is a basket", {"header": False})
        raise request.ambiguous(cause, *ways)
    if np.count_nonzero(rows.counts == 1) - len(top) < rows.counts.sum() / 20:
        request.note(f"{cause} If it is a title or a header, add --header.")
    return rows, head
