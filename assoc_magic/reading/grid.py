"""Rows of cells, from text or a sheet: baskets as they stand, or a frame in some layout."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..baskets import LocalBaskets
from .columns import Frame, frame_of_rows
from .header import Row, filled, find_header, frame_under, ragged_frame
from .layouts import read_frame
from .lists import holds_brackets, holds_separators
from .padding import without_padding
from .request import Request, Way, listed
from .rows import Rows
from .words import are_flags, common_stem, counts_up, is_date, is_id_stem, is_number, numbered, role

_SAMPLE = 40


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
    head = rows.head(_SAMPLE)
    position = find_header(rows, head, request, marked)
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
        rows, ids = _Headerless(rows, head, request, first).items_and_ids()
    rows = without_padding(rows, request)
    return request.finish(rows, how(rows) + (", an id on each line" if ids else ""), ids)


def _numbered_frame(rows: Rows, request: Request, first: int) -> Frame:
    options = request.options
    width = int(rows.widths.max())
    positions = [int(name) - first for name in map(str, request.named_columns) if name.isdecimal()]
    ragged = not rows.is_rectangular and width > 2 and options.layout in (None, "baskets")
    if ragged and options.item is None and not options.columns:
        names = {k: k + first for k in sorted(positions) if 0 <= k < width}
        frame = ragged_frame(rows, names, "the other cells", request)
    else:
        frame = frame_of_rows(rows, range(first, first + width))
    frame.named = False
    return frame


def _is_list_beside_id(rows: Rows) -> bool:
    if rows.offsets[1] > 2 or rows.widths.max() != 2:
        return False
    ids, cells = frame_of_rows(rows, [0, 1]).columns
    if not ids.is_unique or ids.filled < len(rows) or holds_separators(ids) or holds_brackets(ids):
        return False
    stem = common_stem(ids.values[:_SAMPLE])
    numbered_rows = stem is not None and (not stem or is_id_stem(stem)) and len(rows) > 1
    if numbered_rows and any(" " in str(cell) for cell in cells.values[:_SAMPLE]):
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
    return not any(is_date(item) or _has_stem(item, stem) for item in items)


def _has_stem(cell: Any, stem: str) -> bool:
    parts = numbered(cell)
    return parts is not None and parts[0] == stem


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
    if wordy or str(top[-1]).endswith((":", "：")):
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


class _Headerless:
    """The checks that keep ids, counts, dates and tables from being mined as baskets."""

    def __init__(self, rows: Rows, head: list[Row], request: Request, first: int) -> None:
        self.rows, self.request, self.first = rows, request, first
        self.head = [filled(row) if None in row else row for row in head]
        self.firsts = [row[0] for row in head]
        self.rest = set[Any]().union(*(row[1:] for row in head)) - {None}
        self.width = len(head[0]) if len(set(map(len, self.head))) == 1 else 0
        self.may_refuse = request.options.layout is None

    def items_and_ids(self) -> tuple[Rows, list[Any] | None]:
        rows = self.rows
        if len(self.head) < 2 or not self.rest:
            return rows, None
        self._refuse_dates()
        if self._first_counts_items():
            self.request.note("Left out the first column, which counts the items in each row.")
            return rows.without_cells([0]), None
        if None not in self.firsts and self._first_is_id():
            codes = rows.column(0)
            if codes.min() >= 0 and np.bincount(codes).max() == 1:
                return rows.without_cells([0]), [rows.values[code] for code in codes.tolist()]
            self._refuse("The first column holds ids, and some of them repeat.", *self._by_key())
        if self.width:
            self._refuse_tables()
        return rows, None

    def _refuse(self, cause: str, *ways: Way) -> None:
        if self.may_refuse:
            every = [*ways, ("every cell is an item", {"layout": "baskets"})]
            raise self.request.ambiguous(cause, *((m, {"header": False, **o}) for m, o in every))

    def _by_key(self) -> list[Way]:
        key = {"basket": self.first}
        if self.width:
            words = [k for k, cell in enumerate(self.head[0]) if k and not is_number(cell)]
            words = [k for k in words if not is_date(self.head[0][k])]
            if len(words) == 1 or self.width < 4:
                item = self.first + (words or [self.width - 1])[-1]
                return [("one row for each item of a basket", key | {"item": item})]
        return [("rows with one id make one basket", key | {"layout": "baskets"})]

    def _without(self, positions: list[int]) -> Way:
        dropped = [self.first + position for position in positions]
        return "the other cells are items", {"layout": "baskets", "drop": dropped}

    def _columns_of(self, kind: Callable[[Any], bool], most: int | None = None) -> list[int]:
        return [
            position
            for position in range(len(self.head[0][:most]))
            if all(len(row) > position and kind(row[position]) for row in self.head)
        ]

    def _refuse_dates(self) -> None:
        dates = self._columns_of(is_date, 8)
        if dates and not all(map(is_date, self.rest | {self.head[0][0]})):
            ids = [0] if dates[0] and is_number(self.firsts[0]) else []
            ways = self._by_key() if len(set(self.firsts)) < len(self.firsts) else []
            cause = f"Column {self.first + dates[0]} holds dates or times."
            self._refuse(cause, *ways, self._without(ids + dates))

    def _first_counts_items(self) -> bool:
        if self.width or not all(str(row[0]) == str(len(row) - 1) for row in self.head):
            return False
        return len(self.head) > 7 or not any(map(is_number, self.rest))

    def _first_is_id(self) -> bool:
        firsts, count = self.firsts, len(self.firsts)
        distinct, apart = len(set(firsts)) == count, self.rest.isdisjoint(firsts)
        if not distinct and not apart:
            return False
        stem = common_stem(firsts)
        if stem is not None and not any(_has_stem(cell, stem) for cell in self.rest):
            counted = distinct and counts_up(firsts)
            if is_id_stem(stem) or (not stem and (counted or count > 2)):
                return len(set(firsts)) > 1
        elif stem == "" and distinct and count > 2 and counts_up(firsts):
            return self._counter_is_id(apart)
        else:
            counted = False
        if distinct and apart and ((counted and count > 3) or self._never_recurs()):
            self._refuse_ids()
        return False

    def _counter_is_id(self, apart: bool) -> bool:
        """Whether 1, 2, 3 or 100, 200, 300 before numbered items are ids."""
        numbers = [int(cell) for cell in self.rest if str(cell).isdecimal() and len(str(cell)) < 19]
        if str(self.firsts[0]).isdecimal() and int(self.firsts[0]) > max([9, *numbers]):
            return True
        chained = all(len(row) > 1 for row in self.head) and counts_up([r[1] for r in self.head])
        if not chained and len(self.head) > (3 if apart else 5):
            self._refuse_ids()
        elif not chained and self.may_refuse:
            self.request.note(
                "The first numbers count up, but were read as items. If they are ids, add "
                f"--basket {self.first} --layout baskets."
            )
        return False

    def _never_recurs(self) -> bool:
        if len(self.head) < 20:
            return False
        counts = self.rows.counts
        lone = np.count_nonzero(counts == 1) - len(self.rows)
        others = counts.sum() - len(self.rows)
        return bool((counts[self.rows.column(0)] == 1).all() and lone < others / 2)

    def _refuse_ids(self) -> None:
        self._refuse(
            f"The first column ({listed(self.firsts[:3])}) looks like ids.",
            ("they are ids", {"layout": "baskets", "basket": self.first}),
        )

    def _refuse_tables(self) -> None:
        head, count = self.head, len(self.head)
        twice = sum(len(set(row)) < len(row) for row in head)
        numeric = all(map(is_number, self.rest))
        if twice > count / 2 and self.width > 2 and count > (2 if numeric else 4):
            zeros = any("0" in map(str, row) for row in head) and numeric
            if not all(str(row[-1]) == str(row[-2]) or len(set(row)) == len(row) for row in head):
                onehot: list[Way] = [("quantities of each column", {"layout": "onehot"})] * zeros
                table = ("each cell is a column=value item", {"layout": "table"})
                self._refuse("Most rows repeat a value, as a table's do.", *onehot, table)
        numbers = [] if numeric and is_number(self.firsts[0]) else self._columns_of(is_number, 50)
        if numbers and count > 2 and len(numbers) < self.width:
            table = ("each cell is a column=value item", {"layout": "table"})
            cause = f"Column {self.first + numbers[0]} holds only numbers, beside words."
            ways = [self._without(numbers), *self._by_key()]
            keyed = not numbers[0] and len(set(self.firsts)) < count
            self._refuse(cause, *(ways[::-1] if keyed else ways), table)
        if self.width < 4 and self._keys_come_in_runs(numeric):
            cause = "Rows with the same first cell come together, as order lines do."
            self._refuse(cause, *self._by_key())

    def _keys_come_in_runs(self, numeric: bool) -> bool:
        firsts, count = self.firsts, len(self.firsts)
        runs = [key for k, key in enumerate(firsts) if not k or key != firsts[k - 1]]
        if len(runs) != len(set(runs)) or not 1 < len(runs) < count:
            return False
        if not self.rest.isdisjoint(firsts):
            return numeric and count == _SAMPLE and counts_up(runs)
        if numeric and count > 3 and self.width == 2:
            return counts_up(runs)
        if self.width == 2 and count < 10 and count > 3 and self.may_refuse:
            self.request.note(
                f"If the first cell names the basket, add --basket {self.first} "
                f"--item {self.first + 1}."
            )
        return count > 9 and len(runs) > 3
