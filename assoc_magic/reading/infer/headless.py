"""The readings of rows that have no header. Most often, every cell is an item."""

from itertools import islice

from ...data.spec import ReadSpec
from ...errors import AssocError
from ..names import is_id_stem
from ..table import Column
from ..words import are_flags, common_shape, common_stem, flag, step_of
from .columns import attributes
from .facts import (
    MANY,
    Sample,
    are_repetitive,
    filled,
    has_inner_zeros,
    in_runs,
    is_pooled,
)
from .first_cells import FirstCells, Lead, are_counts
from .one_hot import one_hot
from .order_lines import order_lines
from .scene import Scene


def headless(scene: Scene) -> list[ReadSpec]:
    is_sparse = scene.table.format == "a sparse matrix"
    if scene.table.named or scene.items or not (is_sparse or scene.layout in (None, "baskets")):
        return []
    if settled := _settled(scene):
        return settled
    firsts = FirstCells(scene)
    lead = "item" if scene.keys or scene.options.drop else firsts.lead()
    specs = _by_lead(scene, lead)
    if scene.layout is None and _are_columns(scene, lead):
        return _as_columns(scene, specs)
    if lead != "count" and scene.base.sep and not (scene.base.prefix or scene.request.named()):
        firsts.refuse_leftovers()
    if not scene.layout and len(set(map(len, scene.rows))) == 1 and are_repetitive(scene.rows):
        scene.request.note("Rows repeat values. If those are amounts, add --layout onehot")
    return specs


def _settled(scene: Scene) -> list[ReadSpec]:
    """The readings that need no look at the first cells."""
    kind = scene.table.format
    if kind == "a flat list" and not scene.layout:
        if any(not isinstance(value, str) for value in scene.free[0].sample):
            raise AssocError("A flat list is one basket: put it in a list, as in [[1, 2]].")
        return [scene.spec("baskets", scene.free, item_sep=sep) for sep in (" ", None, "chars")]
    if kind == "a sparse matrix":  # its rows already list their columns
        return [scene.spec("onehot")]
    if scene.base.verbatim or (scene.layout and kind == "lists") or len(scene.table.columns) < 2:
        return [scene.spec("baskets")]
    return one_hot(scene) if _are_marks(scene.rows) else []


def _are_marks(rows: Sample) -> bool:
    """Whether rows of one length hold only yes and no, after an id or not."""
    cells = {cell for row in rows[:20] for cell in row[1:]}
    if len(cells) > 12 or len(set(map(len, rows))) > 1:
        return False
    is_wide = len(rows[0]) > 2 or bool in map(type, cells)
    return is_wide and are_flags(filled(cells)) and len({bool(flag(cell)) for cell in cells}) > 1


def _by_lead(scene: Scene, lead: Lead) -> list[ReadSpec]:
    if lead == "item":
        return [scene.spec("baskets", drop=_asides(scene) if scene.keys else ())]
    first = scene.free[0]
    keyed = scene.spec("baskets", key=[first], drop=_asides(scene))
    dropped = scene.spec("baskets", drop=[first])
    if lead != "unsure":
        return [keyed if lead == "id" else dropped]
    specs = [keyed] if first.is_unique else [keyed, dropped][:: -1 if first.kind == "date" else 1]
    return specs if scene.base.prefix else [*specs, scene.spec("baskets")]


def _asides(scene: Scene) -> list[Column]:
    """The columns after an id that hold it again, a date, or the number of items."""
    sample, asides = scene.table.sample, []
    for k, column in enumerate(scene.table.columns[1:-1][:3], 1):
        is_id = all(row[k : k + 1] == row[:1] for row in sample)
        is_count = len(sample) > 4 and are_counts([row[k:] or [None] for row in sample])
        if column not in scene.free or not (is_id or is_count or column.kind == "date"):
            break
        asides.append(column)
    return asides


def _are_columns(scene: Scene, lead: Lead) -> bool:
    """Whether each position holds one kind of thing, as in a table or in order lines."""
    rows = scene.rows if lead in ("item", "unsure") else [row[1:] for row in scene.rows]
    widths = set(map(len, rows))
    if len(widths) > 1 or len(rows) < 2 or max(widths) < 2:
        return bool(scene.keys) and widths == {1}
    if lead == "unsure" and (max(widths) < 4 or not is_pooled([row[1:] for row in rows])):
        return True
    columns = islice(zip(*rows, strict=True), 12)
    shapes = {common_shape(filled(set(column))) for column in columns} - {None}
    is_mixed = "text" in shapes and bool(shapes & {"number", "date"}) and not is_pooled(rows)
    if scene.table.format == "lists":
        return is_mixed and len(rows) > 2 and len(set(map(type, rows[0]))) > 1
    return is_mixed or are_repetitive(rows) or (shapes == {"number"} and _are_numeric(scene))


def _are_numeric(scene: Scene) -> bool:
    """Whether rows of numbers may be order lines, or amounts with zeros among them."""
    rows = scene.rows
    if len(rows[0]) < 4 and len(rows) >= MANY and not any(None in row for row in rows):
        return len(rows) >= 5 * MANY or in_runs(scene.free[0])
    return len(rows[0]) > 2 and has_inner_zeros([row[1:] for row in rows])


def _as_columns(scene: Scene, as_items: list[ReadSpec]) -> list[ReadSpec]:
    lines = [spec for spec in order_lines(scene) if spec.layout == "long"]
    if len(scene.free) == 1 or (len(lines) == 1 and _is_key_and_item(*scene.free)):
        return lines
    amounts = [spec for spec in one_hot(scene) if spec.layout == "onehot"]
    if amounts and scene.table.rows is None:  # a matrix
        return [scene.spec("onehot", scene.free)]
    first, *rest = scene.free
    table = attributes(scene) if rest[1:] else []
    if table and first.is_unique:
        table.insert(0, scene.spec("table", rest, id=first, drop=[first]))
    if rest[2:] and are_repetitive(scene.rows) and not in_runs(first):
        return amounts + table + lines[:3] + as_items
    return lines + amounts + as_items + table


def _is_key_and_item(key: Column, item: Column, *rest: Column) -> bool:
    is_serial = key.n_values >= MANY or step_of(key.sample) or is_id_stem(common_stem(key.sample))
    return bool(is_serial) and not rest and key.kind != "text" == item.kind
