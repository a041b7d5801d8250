"""The reading in which one column holds a list of items in each cell."""

from collections import Counter

from ...data.spec import ReadSpec
from ..build.cells import BRACKETS, pieces
from ..load.text import WIDE_COMMA
from ..names import ITEM_ROLES, KEY_ROLES, is_list_name, role
from ..table import Column
from .scene import Scene

_MARKS = ("\n", "|", ";", "；", ",", WIDE_COMMA)
_CALLS = ("('", '("', "c(", "frozenset(")


def list_cells(scene: Scene) -> list[ReadSpec]:
    columns = scene.items[:1] or scene.free
    if not any(column.is_list for column in columns) and not _may_hold_lists(scene):
        return []
    plain = [column for column in scene.free if not column.is_list]
    orders = scene.keys or [c for c in plain if role(c.name) in ("order", "id")][:1]
    is_long = bool(orders) and not any(column.is_unique for column in orders)
    named = [column for column in columns if role(column.name) in ITEM_ROLES]
    native = [column for column in columns if column.is_list]
    specs = []
    for column in (is_long and named) or native or columns:
        others = [each for each in plain if each is not column]
        sep = scene.base.item_sep if column.is_list else _separator(scene, column, others, is_long)
        if sep not in (None, BRACKETS) and is_long and not (scene.layout or scene.base.item_sep):
            specs.append(scene.spec("long", [column], orders))
        if column.is_list or sep:
            specs += scene.with_ids(scene.spec("baskets", [column], item_sep=sep), others)
    if specs and scene.table.format == "lists" and len(columns) == 1 and not scene.base.item_sep:
        specs.append(scene.spec("baskets"))
    return specs


def _may_hold_lists(scene: Scene) -> bool:
    table = scene.table
    if scene.layout not in (None, "baskets") or scene.base.verbatim or table.overflow:
        return False
    is_narrow = len(table.columns) < 5 and len(set(map(len, table.sample))) == 1
    return table.named or bool(scene.items) or is_narrow


def _separator(scene: Scene, column: Column, others: list[Column], is_long: bool) -> str | None:
    """Lists are expected where unsplit cells would leave each basket with one item."""
    are_ids = all(c.is_unique and (c.kind != "text" or role(c.name)) for c in others)
    if scene.items:
        is_alone = bool(scene.keys) or all(c.is_unique for c in others if role(c.name) in KEY_ROLES)
    else:
        is_alone = are_ids and (column is scene.free[-1] or role(column.name) == "item")
    is_expected = (is_alone or is_list_name(column.name)) and (not is_long or bool(scene.layout))
    if scene.base.item_sep and (is_expected or scene.items):
        return scene.base.item_sep
    is_single = role(column.name) in ITEM_ROLES and not is_list_name(column.name)
    sep = list_separator(column, is_expected and not is_single)
    if sep in (None, BRACKETS) or scene.layout:
        return sep
    cells = set(column.sample)
    if not scene.table.named and not are_ids and any(cells & set(c.sample) for c in others):
        return None
    is_listed_alone = any(not cells.isdisjoint(_items(c, sep)) for c in cells if _items(c, sep)[1:])
    return sep if is_listed_alone or not is_long else None


def list_separator(column: Column, is_expected: bool) -> str | None:
    """What separates the items in a column's cells, if they are lists.

    Lists share items, in any position. Where lists are expected, a separator is sign enough.
    """
    texts = [value for value in column.sample if isinstance(value, str)]
    if (
        not texts
        or column.kind in ("flag", "date")
        or (column.kind == "number" and not is_expected)
    ):
        return None
    bracketed = [t for t in texts if t[0] + t[-1] in ("[]", "{}") or t.startswith(_CALLS)]
    if len(bracketed) > 0.8 * len(texts):
        return BRACKETS
    whole = "".join(texts).replace("、", WIDE_COMMA)
    split = {mark: [_items(text, mark) for text in texts] for mark in _MARKS if mark in whole}
    reach = {mark: sum(len(items) > 1 for items in lists) for mark, lists in split.items()}
    for mark in sorted(reach, key=lambda mark: -reach[mark]):
        if reach[mark] >= len(texts) / 4 and (is_expected or _share_items(split[mark])):
            return mark
    is_spaced = is_expected and " " in whole and _share_items([text.split() for text in texts])
    return " " if is_spaced else None


def _items(cell: object, mark: str | None) -> list[str]:
    return list(filter(None, map(str.strip, pieces(str(cell), mark or ","))))


def _share_items(lists: list[list[str]]) -> bool:
    """Whether many pieces recur, and some both first and later in a list, or also alone."""
    counts = Counter(item for items in lists for item in items)
    firsts = {items[0] for items in lists if items}
    alone = {items[0] for items in lists if len(items) == 1}
    moves = any(firsts & set(items[1:]) or items[0] in alone for items in lists if items[1:])
    return moves and sum(count for count in counts.values() if count > 1) > counts.total() / 4
