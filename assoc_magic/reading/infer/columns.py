"""The readings in which several named columns hold a row's items, or its attributes."""

from collections import Counter
from collections.abc import Sequence

from ...data.spec import ReadSpec
from ..names import ITEM_ROLES, is_list_name, role
from ..table import Column
from ..words import are_flags, common_stem
from .facts import (
    filled,
    is_left_packed,
    is_pooled,
    is_whole,
    names_rows,
    repeating_share,
    shared_values,
    stated,
)
from .scene import Scene


def attributes(scene: Scene) -> list[ReadSpec]:
    """Each cell is a column=value item."""
    if scene.items or scene.layout not in (None, "table"):
        return []
    is_chosen = bool(scene.options.columns) or scene.table.format == "ARFF"
    unread = [] if is_chosen else [column for column in scene.free if names_rows(column)]
    columns = [column for column in scene.free if column not in unread]
    if not columns and scene.layout:
        columns, unread = scene.free, []
    return [scene.spec("table", columns, id=scene.id_among(unread))] if columns else []


def has_lines(columns: Sequence[Column]) -> bool:
    """Whether some names are those of order lines."""
    return any(role(column.name) in (*ITEM_ROLES, "quantity") for column in columns)


def spread(scene: Scene) -> list[ReadSpec]:
    """A basket's items are spread over several columns, such as Item 1, Item 2 and Item 3."""
    if scene.layout not in (None, "baskets") or not scene.table.named:
        return []
    if scene.table.overflow:
        return _overflowing(scene)
    if scene.items:
        return []
    series = _series(scene.free)
    group = _said_group(scene, series) if scene.layout else series or _pooled(scene)
    others = [column for column in scene.free if column not in group]
    specs = scene.with_ids(scene.spec("baskets", drop=others), others)
    if scene.layout:
        return specs
    rows = scene.sample(group)
    if (
        len(group) < 2
        or repeating_share(rows) > 0.2
        or are_flags({c for r in rows for c in filled(r)})
    ):
        return []
    is_padded = is_left_packed(rows) and len({len(stated(row)) for row in rows}) > 1
    if series:
        are_items = role(common_stem([group[-1].name]) or group[0].name) == "item"
        are_measures = any(column.kind == "number" and not is_whole(column) for column in group)
        is_evident = are_items or (is_pooled(rows) and not has_lines(others) and not are_measures)
        return specs if is_evident or (is_padded and not has_lines(others)) else []
    if has_lines(others) or any(column.kind in ("number", "date") for column in group):
        return []
    return specs if is_padded or all(map(names_rows, others)) else specs + attributes(scene)


def _said_group(scene: Scene, series: list[Column]) -> list[Column]:
    """With --layout baskets, every column but an id or a count in front."""
    first, *rest = scene.free
    if scene.options.columns or not rest:
        return scene.free
    is_id = first not in _pooled(scene) and (names_rows(first) or scene.counts_items(first))
    return series or (rest if is_id else scene.free)


def _overflowing(scene: Scene) -> list[ReadSpec]:
    """The last name of a short header stands for all the cells from there on."""
    columns, sample = scene.table.columns, scene.table.sample
    *before, last = columns[: -scene.table.overflow]
    n_over = sum(bool(filled(row[len(before) + 1 :])) for row in sample)
    is_meant = is_list_name(last.name) or not before or n_over > len(sample) / 4
    if not (is_meant or scene.layout) or scene.items[:1] not in ([], [last]):
        return []
    pooled = _pooled(scene)
    others = [c for c in before if c in scene.free and (c not in pooled or role(c.name))]
    return scene.with_ids(scene.spec("baskets", drop=others), others)


def _series(columns: list[Column]) -> list[Column]:
    """The most columns whose names differ only by a number. An item's word wins."""
    stems = [(common_stem([c.title]) or c.title.casefold()).strip(" ._") for c in columns]
    stems = ["" if stem.isdecimal() else stem for stem in stems]
    counts = Counter(stems)
    best = max(counts, key=lambda stem: (counts[stem] > 1, role(stem) == "item", counts[stem]))
    return [c for c, stem in zip(columns, stems, strict=True) if stem == best and counts[best] > 1]


def _pooled(scene: Scene) -> list[Column]:
    """The columns that share values with others, and the thin ones to their right."""
    shared = shared_values(scene.rows)
    group: list[Column] = []
    for k, column in enumerate(scene.free):
        cells = stated(row[k] for row in scene.rows if k < len(row))
        is_thin = bool(group) and len(cells) < len(scene.rows) / 2
        if is_thin or sum(cell in shared for cell in cells) > len(cells) / 5:
            group.append(column)
    return group
