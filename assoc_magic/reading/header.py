"""Finding the row of column names, if there is one."""

from typing import Any

from .columns import name_key
from .request import Request
from .rows import Row, Rows, cells_at, filled
from .unfamiliar import heads_small_table, stands_apart
from .words import (
    are_flags,
    common_stem,
    counts_up,
    flag,
    is_date,
    is_list_name,
    is_missing,
    is_number,
    is_slot,
    is_sole_mark,
    numbered,
    role,
    split_heading,
)

_MOST_TITLE_ROWS = 12
_FEW_ROWS = 40


def find_header(rows: Rows, head: list[Row], request: Request, marked: bool) -> int | None:
    """The position of the header row. ``marked`` says that a rule was drawn under the first."""
    options = request.options
    if options.header is False:
        return None
    wanted = {name_key(name) for name in request.named_columns}
    if by_name := any(not name.isdecimal() for name in wanted):
        found = [len(wanted & {name_key(cell) for cell in row}) for row in head]
        if max(found):
            return found.index(max(found))
    if marked:
        return 0
    for position, row in enumerate(head[:_MOST_TITLE_ROWS]):
        body = head[position + 1 :]
        if is_header(row, body) and (len(body) > 1 or not position or any(map(role, row))):
            return position
        small = not position and len(rows) < _FEW_ROWS and heads_small_table(row, body)
        if small or stands_apart(rows.after(position) if position else rows, row, body):
            if not options.header and not request.wants_columns:
                request.note(f"Took {rows.place(position)} for column names; --no-header reads it.")
            return position
        if not _could_be_title(row, body):
            break
    if not (options.header or by_name or options.layout):
        return None
    widest = max(len(filled(row)) for row in head)
    first = next(k for k, row in enumerate(head) if len(filled(row)) > min(1, widest - 1))
    if options.header or by_name:
        return first if request.wants_columns else 0
    if options.layout in ("table", "onehot", "long") and not _is_data(
        head[first], head[first + 1 :]
    ):
        request.note(f"Took {rows.place(first)} for column names; --no-header reads it.")
        return first
    return None


def _could_be_title(row: Row, body: list[Row]) -> bool:
    cells = filled(row)
    if not body or len(set(cells)) > max(3, len(body[-1]) // 2) or is_number(cells[0]):
        return False
    return not any(cells[0] in other for other in body[_MOST_TITLE_ROWS:] or body[2:])


def _is_data(row: Row, body: list[Row]) -> bool:
    alike = [is_number(cell) or cell in cells_at(body, k) for k, cell in enumerate(row) if cell]
    return sum(alike) >= len(alike) / 2


def is_header(row: Row, body: list[Row]) -> bool:
    """Whether a row's words, or their contrast with the cells below, make it a header."""
    cells = filled(row)
    body = [other for other in body if other != row]  # files joined end to end repeat it
    if not body:
        return len(cells) > 1 and all(map(role, cells))
    if _are_names(cells, body):
        return True
    width = len(row)
    fitting = [other for other in body if len(other) - width in (0, 1)]
    if width < 2:
        return False
    if len(fitting) < 0.7 * len(body):  # an editor may have trimmed the empty cells that end a row
        return all(len(other) <= width for other in body) and _heads_marks(row, body)
    if all(len(other) > width and other[-1] is not None for other in fitting):
        fitting = [other[1:] for other in fitting]  # row names, which R gives no column name
    return (
        _numbers_the_columns(row, fitting) or _heads_marks(row, fitting) or _contrasts(row, fitting)
    )


def _are_names(cells: Row, body: list[Row]) -> bool:
    known = [cell for cell in cells if role(cell)]
    slots = [
        cell for cell in cells if isinstance(cell, str) and not cell[0].isdigit() and is_slot(cell)
    ]
    if not known and len(slots) < 2 and not (len(cells) < 6 and _is_heading(cells)):
        return False
    seen = {cell for row in body for cell in row}
    if not seen.isdisjoint(known + slots):
        return False
    if len(slots) > 1 and counts_up(slots):
        stem = common_stem(slots)
        if not any(parts and parts[0] == stem for parts in map(numbered, seen)):
            known += slots
    if len(cells) == 1:
        single = str(cells[0]).casefold() == "item" or (
            len(str(cells[0])) > 5 and not _ragged(body)
        )
        return is_list_name(cells[0]) or (bool(known) and single)
    if len(known) == len(cells) or _is_heading(cells):
        return True
    if any(len(filled(row)) > len(cells) + 1 for row in body):
        return False
    firsts = cells_at(body, 0)
    keyed = role(cells[0]) in ("key", "party") and common_stem(firsts) is not None
    return keyed or (len(known) > 1 and not _ragged(body)) or len(known) > max(len(cells) / 2, 2)


def _is_heading(cells: Row) -> bool:
    return len(cells) > 1 and len(split_heading(" ".join(map(str, cells))) or ()) == 2


def _ragged(body: list[Row]) -> bool:
    return len(set(map(len, body))) > 1


def _numbers_the_columns(row: Row, body: list[Row]) -> bool:
    """Whether this is the 0, 1, 2 that pandas writes over unnamed columns."""
    names = row[1:] if row[0] is None else row
    if len(names) < 2 or str(names[0]) not in ("0", "1") or str(names[1]) not in ("1", "2"):
        return False
    if None in names or not counts_up(names):
        return False
    cells = [cell for other in body for cell in filled(other)]
    return (
        row[0] is None
        or not any(map(is_number, cells))
        or (str(names[0]) == "0" and any(str(cell).endswith(".0") for cell in cells))
    )


def _heads_marks(row: Row, body: list[Row]) -> bool:
    """Whether names stand over marks for yes and no."""
    marks = set[Any]().union(*(other[1:] for other in body)) - {None}
    names = sum(flag(cell) is None for cell in filled(row))
    marking = (are_flags(marks) and any(map(flag, marks))) or is_sole_mark(marks)
    if marking and names > len(filled(row)) / 2:
        both = len(set(map(flag, marks))) == 2
        firsts = set(cells_at(body, 0))
        twice = any(len(set(filled(other))) < len(filled(other)) for other in body)
        gaps = any(None in other[:-1] and other[-1] is not None for other in body)
        if twice or gaps or (both and (are_flags(marks | firsts) or len(firsts) == len(body) > 2)):
            return True
    return False


def _contrasts(row: Row, body: list[Row]) -> bool:
    """Whether names stand over numbers or dates."""
    if len(body) < 2 or any(is_number(cell) or is_date(cell) for cell in row):
        return False
    typed = False
    for position, name in enumerate(row):
        cells = cells_at(body, position)
        if name is not None and name in cells:
            return False
        if not typed and len(cells) > 1:
            cells = [cell for cell in cells if not is_missing(cell)]
            typed = len(cells) > 1 and (all(map(is_number, cells)) or all(map(is_date, cells)))
    return typed
