"""Python lists that are a table's rows, or hold ids, and not baskets as they stand."""

from typing import Any

from .header import is_header
from .lists import pieces_recur
from .request import Request, Way, listed
from .rows import Row, Rows
from .separators import ANY_SEPARATOR
from .words import are_flags, common_stem, counts_up, has_stem, is_id_stem, is_number, role

_AS_IS: Way = ("each list is a basket", {"layout": "baskets"})


def check_for_a_table(rows: Rows, tuples: bool, request: Request) -> None:
    """A list of lists is baskets, unless it is hard to believe."""
    head = rows.head(40)
    if len(head) < 2:
        return
    names = [cell for cell in head[0] if isinstance(cell, str)]
    if request.options.header is None and len(names) == len(head[0]) > 1:
        below = {cell for row in head[1:] for cell in row[1:]}
        likely = sum(bool(role(name)) for name in names) > 1 or (
            len(below) > 1 and are_flags(below)
        )
        if likely and is_header(head[0], head[1:]):
            cause = f"The first list ({listed(names, 4)}) looks like column names."
            raise request.ambiguous(cause, ("they are names", {"header": True}), _AS_IS)
    if all(len(row) == 1 for row in head) and pieces_recur(rows.values[:200]):
        line = next(text for text in map(str, rows.values) if ANY_SEPARATOR.search(text))
        split = ("split it into items", {"sep": ANY_SEPARATOR.findall(line)[0].strip() or "tab"})
        raise request.ambiguous(f"Each list holds one text, such as {line[:60]!r}.", split, _AS_IS)
    _check_for_ids(head, tuples, request)
    width = len(head[0])
    if any(len(row) != width for row in head):
        return
    values = rows.values
    marks = len(values) == 2 and are_flags(values) and rows.is_rectangular
    if marks and (width > 2 or isinstance(values[0], bool)):
        cause = f"Every value is {values[0]!r} or {values[1]!r}."
        raise request.ambiguous(cause, ("each position is an item", {"layout": "onehot"}), _AS_IS)
    repeating = sum(len(set(row)) < width for row in head) > len(head) / 2
    if repeating and width > 2 and 0 in values and all(map(is_number, values)):
        request.note(f"If these are each item's quantities: {request.origin.line(layout='onehot')}")


def _check_for_ids(head: list[Row], tuples: bool, request: Request) -> None:
    """Rows such as (1, "tea") and ["T1", "tea", "jam"]."""
    if not all(head) or (stem := common_stem(keys := [row[0] for row in head])) is None:
        return
    rest = [cell for row in head for cell in row[1:]]
    if not rest or (stem and not is_id_stem(stem)) or has_stem(rest[0], stem):
        return
    pairs = all(len(row) == 2 for row in head)
    way: dict[str, Any] = {"basket": 0, "item": 1} if pairs else {"basket": 0, "layout": "baskets"}
    lines = pairs and 1 < len(set(keys)) < len(keys) and (tuples or len(keys) > 7)
    if lines or (stem and len(keys) > 2 and counts_up(keys) and set(keys).isdisjoint(rest)):
        cause = f"Each row starts with something like an id, such as {keys[0]!r}."
        raise request.ambiguous(cause, ("the id names the basket", way), _AS_IS)
    request.note(f"If the first value names the basket: {request.origin.line(**way)}")
