"""The readings of a table with one row for each item of a basket: which key, and which items."""

from typing import NamedTuple

from ...data.spec import ReadSpec
from ...errors import AssocError
from ..names import ITEM_ROLES, KEY_ROLES, role
from ..request import listed
from ..table import Column
from .columns import attributes
from .facts import determines, in_runs, is_full, is_whole, n_distinct
from .scene import Scene, titles

_NEVER_KEYS = ("item", "quantity", "measure", "line", "attribute")
_NEVER_ITEMS = ("order", "quantity", "measure", "line", "date")
_MOST = 6


class _Pair(NamedTuple):
    key: list[Column]
    item: Column
    is_named: bool  # an option or its name says that the column holds items

    @property
    def score(self) -> int:
        """How much speaks for it, rather than for the other way round."""
        key = self.key[0]
        has_names = self.is_named or role(key.name) in KEY_ROLES
        is_coded = key.kind != "text" and self.item.kind == "text"
        return 3 * has_names + 2 * (len(self.key) > 1 or in_runs(key)) + 2 * is_coded


def order_lines(scene: Scene) -> list[ReadSpec]:
    """A key repeats, and its items vary. Names decide among the columns that could be either."""
    if scene.layout not in (None, "long") and not (scene.layout == "baskets" and scene.items):
        return []
    if scene.items and (scene.keys or scene.layout == "baskets"):
        return [scene.spec("long", scene.items[:1])]
    pairs = _likeliest(_pairs(scene), scene)
    specs = [scene.spec("long", [pair.item], pair.key) for pair in pairs[:_MOST]]
    if not specs and scene.items:
        return [scene.spec("long", scene.items[:1], id=scene.id_among(scene.free))]
    if not specs and scene.layout:
        raise AssocError(
            "--layout long needs a column that identifies each basket and one of items: name them "
            f"with --basket and --item. The columns are {listed(titles(scene.table.columns), 20)}."
        )
    if not specs or scene.layout or _is_evident(pairs[0], scene):
        return specs
    is_likelier = in_runs(pairs[0].key[0]) or scene.keys or len(scene.free) < 4
    return specs + attributes(scene) if is_likelier else attributes(scene) + specs[:3]


def _pairs(scene: Scene) -> list[_Pair]:
    pairs = []
    for item in scene.items[:1] or _item_columns(scene)[:_MOST]:
        is_named = bool(scene.items) or role(item.name) in ITEM_ROLES or len(scene.free) == 1
        keys = [scene.keys] if scene.keys else _keys(scene, item, is_named)
        varying = [key for key in keys if is_named or key[1:] or not determines(key[0], item)]
        pairs += [_Pair(key, item, is_named) for key in varying[:_MOST]]
    return pairs


def _item_columns(scene: Scene) -> list[Column]:
    """The columns that could hold items, the likeliest first."""
    columns = [column for column in scene.free if not column.is_list]
    if len(columns) == 1 and scene.keys:
        return columns
    if named := [c for c in columns if role(c.name) in ITEM_ROLES and c.filled]:
        return sorted(named, key=lambda column: role(column.name) != "item")
    fit = [
        column
        for column in columns
        if role(column.name) not in _NEVER_ITEMS
        and is_full(column)
        and (column.kind in ("text", "code") or is_whole(column))
        and (not column.is_unique or column.size < 10)
    ]
    plain = [column for column in fit if role(column.name) in (None, "id")]
    return sorted(plain or fit, key=lambda c: (c.kind != "text", -columns.index(c) * c.n_values))


def _keys(scene: Scene, item: Column, is_named: bool) -> list[list[Column]]:
    """The keys that could group a column of items, the likeliest first."""
    spare = [level for level in scene.table.spare if role(level.name) == "order"]
    columns = [c for c in scene.free + spare if c is not item and not c.is_list]
    if len(columns) > 1 or not scene.items:
        columns = [column for column in columns if role(column.name) not in _NEVER_KEYS]
    orders = [column for column in columns if role(column.name) == "order" and column.filled]
    repeated = [column for column in orders if column.n_values < column.size]
    if repeated or (orders and is_named):
        return [[column] for column in repeated or orders[:1]]
    columns = [column for column in columns if not column.is_unique and is_full(column)]
    columns = [column for column in columns if column.n_values > 1 or len(columns) == 1]
    dates = [column for column in columns if column.kind == "date"]
    owners = [c for c in columns if role(c.name) in KEY_ROLES and c not in dates]
    others = [
        c for c in columns if c not in owners + dates and (not columns[1:] or _is_key(c, item))
    ]
    others.sort(key=lambda column: (not in_runs(column), column.kind == "text", -column.n_values))
    if owners and is_named:
        others = [column for column in others if column.kind != "text" and in_runs(column)]
    visits = [[owner, dates[0]] for owner in owners if dates and not determines(owner, dates[0])]
    has_runs = any(column.kind != "text" and in_runs(column) for column in others)
    moments = [dates[:2]] if dates and not owners and not has_runs else []
    return [*visits, *([column] for column in owners + others), *moments]


def _is_key(column: Column, item: Column) -> bool:
    """Whether a column could be a key, and is no measure, nor a property of the item."""
    is_fit = column.kind in ("text", "code") or is_whole(column)
    return is_fit and not determines(item, column)


def _likeliest(pairs: list[_Pair], scene: Scene) -> list[_Pair]:
    """Ranked, and without those that another beats on evidence."""
    if len(scene.free) > 2 and not scene.keys:
        pairs = [pair for pair in pairs if pair.is_named or _are_lines(pair, scene)]
    names = [pair.item for pair in pairs if role(pair.item.name) == "item"]
    pairs = [
        p for p in pairs if not names or p.item is names[0] or not _are_twins(p.item, names[0])
    ]
    scores = {(pair.key[0], pair.item): pair.score for pair in pairs}
    kept = [pair for pair in pairs if scores.get((pair.item, pair.key[0]), 0) < pair.score + 2]
    return sorted(kept, key=lambda pair: -pair.score)


def _are_twins(one: Column, other: Column) -> bool:
    """Whether two columns tell the same, as a name and its code do."""
    return n_distinct([one]) == n_distinct([other]) == n_distinct([one, other])


def _are_lines(pair: _Pair, scene: Scene) -> bool:
    """Whether rows look like a basket's lines: they seldom name its item twice, nor have ids."""
    columns = [column for column in scene.free if not column.is_list]
    if any(role(c.name) in ("id", "party") and c.is_unique and c.size > 9 for c in columns):
        return role(pair.key[0].name) == "order" and in_runs(pair.key[0])
    return n_distinct([*pair.key, pair.item]) > 0.8 * n_distinct(columns[:12])


def _is_evident(pair: _Pair, scene: Scene) -> bool:
    """Whether these are order lines, and no table of attributes."""
    key = pair.key[0]
    if pair.is_named or role(key.name) == "order":
        return True
    if len(scene.free) + len(scene.keys) > 5:
        return False
    if scene.keys or role(key.name) in KEY_ROLES:
        return True
    seldom_repeats = n_distinct([key, pair.item]) > 0.8 * n_distinct(
        scene.table.columns[:1] + scene.free
    )
    is_varied = key.n_values > 2 and pair.item.n_values > 2
    return pair.score >= 2 and seldom_repeats and is_varied
