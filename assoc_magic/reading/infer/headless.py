"""The readings of rows that have no header. Most often, every cell is an item."""

import re
from typing import Literal

from ...data.spec import ReadSpec
from ...errors import AssocError
from ..names import is_id_stem
from ..table import Column
from ..words import are_flags, common_shape, common_stem, flag, shape, step_of
from .columns import attributes
from .dialect import EVERY_CELL
from .facts import Sample, filled, in_runs, is_pooled, novelty, repeating_share, stated
from .one_hot import one_hot
from .order_lines import order_lines
from .scene import Scene

Lead = Literal["item", "id", "count", "unsure"]


def headless(scene: Scene) -> list[ReadSpec]:
    if scene.table.named or scene.items or scene.layout not in (None, "baskets"):
        return []
    every, is_python = [scene.spec("baskets")], scene.table.format == "lists"
    if scene.table.format == "a flat list" and not scene.layout:
        return _flat(scene)
    if scene.base.verbatim or (scene.layout and is_python) or len(scene.table.columns) < 2:
        return every
    if scene.layout is None and _are_marks(scene.rows):
        return one_hot(scene) or every
    lead = "item" if scene.keys or scene.options.drop else _lead(scene)
    if is_python and lead != "item" and not _are_labels(scene.rows):
        lead = "item"
    specs = _by_lead(scene, lead)
    rest = scene.rows if lead in ("item", "unsure") else [row[1:] for row in scene.rows]
    if scene.layout is None and _are_columns(scene, rest, lead):
        return _as_columns(scene, specs)
    if lead == "item" and not is_python and not scene.request.named():
        _refuse_odd_starts(scene)
        _refuse_odd_ends(scene)
    return specs


def _by_lead(scene: Scene, lead: Lead) -> list[ReadSpec]:
    first, every = scene.free[0], scene.spec("baskets", drop=_asides(scene) * bool(scene.keys))
    if lead == "item":
        return [every]
    keyed = scene.spec("baskets", key=[first], drop=_asides(scene))
    dropped = scene.spec("baskets", drop=[first])
    if lead != "unsure":
        return [keyed if lead == "id" else dropped]
    return [keyed, *[dropped] * (not first.is_unique), *[every] * (not scene.base.prefix)]


def _flat(scene: Scene) -> list[ReadSpec]:
    if any(not isinstance(value, str) for value in scene.free[0].sample):
        raise AssocError("A flat list is one basket: put it in a list of baskets, as in [[1, 2]].")
    return [scene.spec("baskets", scene.free, item_sep=sep) for sep in (" ", None, "chars")]


def _are_marks(rows: Sample) -> bool:
    """Whether rows of one length hold only yes and no, after an id or not."""
    cells = {cell for row in rows[:20] for cell in row[1:]}
    if len(cells) > 12 or len(set(map(len, rows))) > 1:
        return False
    is_wide = len(rows[0]) > 2 or any(isinstance(cell, bool) for cell in cells)
    return is_wide and are_flags(filled(cells)) and len({bool(flag(cell)) for cell in cells}) > 1


def _lead(scene: Scene) -> Lead:
    """What the first cells are. An id is unique, and does not recur as an item."""
    column = scene.free[0]
    if scene.base.prefix:
        return "id" if column.is_unique else "unsure"
    rows = [row for row in scene.rows if row and row[0] is not None]
    firsts = list(dict.fromkeys(row[0] for row in rows))
    others = [cell for row in rows for cell in row[1:] if cell is not None]
    if not others or len(rows) < 2:
        return "item"
    if _are_counts(rows) and (len(rows) > 9 or common_shape(others) != "number"):
        return "count"
    is_unique = len(firsts) == len(rows) and column.is_unique
    if not set(others).isdisjoint(firsts):  # ids may be numbered as the items are
        is_odd = (
            is_unique
            and len(rows) > 9
            and (step_of(firsts) or novelty(others) ** len(rows) < 1e-9 and len(rows) > 29)
        )
        return "unsure" if is_odd else "item"
    stem, step = common_stem(firsts), step_of(firsts)
    kind, other_kind = common_shape(firsts), common_shape(dict.fromkeys(others))
    stands_out = kind not in ("text", other_kind) and (kind, other_kind) != ("number", "code")
    is_series = is_id_stem(stem) and common_stem(others[:1]) != stem and bool(step or stands_out)
    is_numbered = stem == "" and step is not None
    is_unlikely = novelty(others) ** len(firsts) < 0.05 and len(firsts) > 3
    is_odd = is_unlikely or is_series or stands_out or (is_numbered and len(firsts) > 2)
    is_plain = (
        is_series or (stands_out and (is_numbered or kind == "date")) or (is_numbered and step != 1)
    )
    if is_unique and is_odd and (is_plain or len(rows) > 9):
        return "id"
    is_varied = max(map(len, rows)) < 4 or len(firsts) >= len(rows) / 10 or stands_out
    return "unsure" if is_odd and is_varied and len(firsts) > 1 else "item"


def _are_counts(rows: Sample) -> bool:
    is_count = (str(row[0]) == str(len(stated(row)) - 1) for row in rows)
    return all(is_count) and len({row[0] for row in rows}) > 1


def _are_labels(rows: Sample) -> bool:
    """Whether the first members of Python lists are plainly of another kind than the rest."""
    firsts = [row[0] for row in rows if row]
    types = {type(cell) for row in rows for cell in filled(row[1:])}
    is_other_type = len(set(map(type, firsts))) == 1 and type(firsts[0]) not in types
    return is_other_type or is_id_stem(common_stem(firsts))


def _asides(scene: Scene) -> list[Column]:
    """The columns after an id that hold it again, a date, or the number of items."""
    asides = []
    for k, column in enumerate(scene.table.columns[1:4], 1):
        rows = [row[k:] for row in scene.table.sample if row[k:]]
        is_id = len(rows) > 2 and all(row[k : k + 1] == row[:1] for row in scene.table.sample)
        is_date = common_shape(row[0] for row in rows) == "date" and max(map(len, rows)) > 1
        if not (is_id or is_date or (len(rows) > 4 and _are_counts(rows))):
            break
        asides.append(column)
    return [column for column in asides if column in scene.free]


def _are_columns(scene: Scene, rows: Sample, lead: Lead) -> bool:
    """Whether each position holds one kind of thing, as in a table or in order lines."""
    widths = set(map(len, rows))
    if len(widths) > 1 or len(rows) < 2 or widths <= {0, 1}:
        return bool(scene.keys) and widths == {1}
    shapes = {common_shape(filled(set(column))) for column in zip(*rows, strict=True)} - {None}
    is_mixed = "text" in shapes and bool(shapes & {"number", "date"}) and not is_pooled(rows)
    is_narrow = len(rows[0]) < 4 and not any(None in row for row in rows)
    if is_narrow and lead == "unsure":
        return True
    if scene.table.format == "lists":
        return is_mixed and len(rows) > 2 and all(len(set(map(type, row))) > 1 for row in rows)
    is_numeric = is_narrow and shapes == {"number"} and len(rows) > 9 and lead == "item"
    if is_numeric and (len(rows) > 49 or in_runs(scene.free[0])):
        return True
    has_inner_zeros = any(cell in (0, "0") for row in rows for cell in row[:-1])
    return repeating_share(rows) > 0.2 or is_mixed or (has_inner_zeros and bool(one_hot(scene)))


def _as_columns(scene: Scene, as_items: list[ReadSpec]) -> list[ReadSpec]:
    first, last = scene.free[0], scene.free[-1]
    lines = [spec for spec in order_lines(scene) if spec.layout == "long"]
    is_key = first.n_values > 9 or step_of(first.sample) or is_id_stem(common_stem(first.sample))
    is_pair = len(scene.free) == 2 and is_key and first.kind != "text" == last.kind
    if len(scene.free) == 1 or (is_pair and len(lines) == 1):
        return lines
    amounts = [spec for spec in one_hot(scene) if spec.layout == "onehot"]
    if amounts and scene.table.rows is None:  # a matrix
        return [scene.spec("onehot", scene.free)]
    table = attributes(scene)
    if first.is_unique and len(scene.free) > 2:
        table = [scene.spec("table", scene.free[1:], id=first, drop=[first]), *table]
    if repeating_share(scene.rows) > 0.2 and len(scene.free) > 3:
        return amounts + table + lines[:3] + as_items
    return lines + amounts + as_items + table * (len(scene.free) > 2)


def _refuse_odd_ends(scene: Scene) -> None:
    """Lines of words that each end in a number, a code or a date."""
    rows = list(filter(None, map(filled, scene.rows)))
    kind = common_shape(lasts := [row[-1] for row in rows])
    if len(rows) < 3 or kind == "text" or (kind == "code" and len(set(lasts)) < len(lasts)):
        return
    before = [row[:-1] for row in rows]
    if all(before) and all(shape(cell) == "text" for cells in before for cell in cells):
        raise _no_item(
            f"Each line ends with something like {lasts[0]!r}: move an id to the start "
            "of its line, or give the columns a header and name a count with --weight.",
            scene,
        )


def _refuse_odd_starts(scene: Scene) -> None:
    """First cells that never recur, though their last words do, as in "Ann bought tea"."""
    firsts = [str(row[0]) for row in scene.rows if row]
    if not len(set(firsts)) == len(firsts) > 2:
        return
    later = {cell for row in scene.rows for cell in row[1:]}
    tails = [re.split(r"\W", first)[-1] for first in firsts]
    recurring = [tail for tail in tails if tail in later or tails.count(tail) > 1]
    is_led = later.isdisjoint(firsts) and set(firsts).isdisjoint(tails) and later & set(tails)
    if is_led and len(recurring) > 2 / 3 * len(firsts):
        lead = firsts[-1].removesuffix(tails[-1]).strip()
        raise _no_item(
            f"Each line starts with something like {lead!r}: put a colon between an id and its "
            "items.",
            scene,
        )


def _no_item(fault: str, scene: Scene) -> AssocError:
    line = scene.request.origin.line(**EVERY_CELL)
    return AssocError(f"{fault} If it is an item, or part of one, use:\n  {line}")
