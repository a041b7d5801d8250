"""The reading in which each column is an item, and a cell says how much of it a basket holds."""

from dataclasses import replace

import numpy as np

from ...data.spec import ReadSpec
from ...errors import AssocError
from ...options.line import flags
from ..build.cells import is_present, sole_mark
from ..names import ITEM_ROLES, KEY_ROLES, is_weight_name, role
from ..table import Column
from ..words import common_stem, is_total, step_of
from .columns import attributes, has_lines
from .facts import is_left_packed, names_rows, repeating_share
from .scene import Scene


def one_hot(scene: Scene) -> list[ReadSpec]:
    if scene.items or scene.layout not in (None, "onehot") or any(c.is_list for c in scene.free):
        return []
    *columns, last = scene.free
    columns += [] if columns and (is_total(last.name) or last.title == "All") else [last]
    mark = sole_mark([column for column in columns if column.n_values == 1])
    labels = [c for c in columns if _is_label(c, mark, c is columns[0] and len(columns) > 2)]
    if scene.layout:
        labels = [c for c in labels if _names_baskets(c) and len(labels) < len(columns)]
    cells = [column for column in columns if column not in labels]
    has_sums = bool(cells and (labels or not scene.layout)) and _ends_in_sums(cells)
    spec = scene.spec("onehot", cells, drop=labels, has_sums=has_sums)
    if scene.layout:
        return scene.with_ids(spec, labels)
    amounts = [] if has_sums else [column for column in cells if column.kind == "number"]
    dense = [column for column in amounts if _absent_share([column]) == 0]
    if len(cells) < 2 or len(cells) - len(dense) < max(len(labels), len(dense)):
        return []
    if amounts and (_absent_share(cells) < 0.1 or has_lines(columns) or _are_codes(scene, cells)):
        return []
    if labels and role(labels[0].name) in ITEM_ROLES:
        return _refuse_transposed(labels[0], cells)
    specs = _without_dense(scene, spec, dense, labels) + scene.with_ids(spec, labels)
    is_sparse = not amounts or _absent_share(cells) > 1 / 3
    return (
        specs
        if is_sparse and not dense and all(map(_names_baskets, labels))
        else specs + attributes(scene)
    )


def _is_label(column: Column, mark: object, is_first: bool) -> bool:
    """Whether a column beside one-hot ones says whose basket it is, or something else about it."""
    if column.kind == "flag":
        return is_first and role(column.name) in KEY_ROLES and column.is_unique
    if column.kind != "number":
        return column.sample != [mark]
    is_numbered = is_first and column.n_values == column.size > 2 and step_of(column.sample)
    return (
        role(column.name) in KEY_ROLES
        or bool(is_numbered)
        or (is_first and column.n_values == column.size > 30)
    )


def _names_baskets(column: Column) -> bool:
    return names_rows(column) or column.is_unique or role(column.name) in KEY_ROLES


def _absent_share(columns: list[Column]) -> float:
    def present(column: Column) -> int:
        if column.kind == "number" and column.numbers is not None:
            return int(column.counts[column.numbers > 0].sum())
        return int(column.counts[[bool(is_present(value)) for value in column.values]].sum())

    some = columns[:200]
    return 1 - sum(map(present, some)) / (len(some) * some[0].size)


def _ends_in_sums(columns: list[Column]) -> bool:
    """Whether the last row holds the counts of the marks above it, and is no row of marks."""
    if columns[0].size < 3 or all(column.kind != "number" for column in columns):
        return False
    for column in columns:
        if column.n_values > 3 or column.numbers is None:
            return False
        amounts = np.nan_to_num(np.append(column.numbers, 0)[column.codes])
        if amounts[-1] != amounts[:-1].sum() or amounts[:-1].max() > 1:
            return False
    return True


def _are_codes(scene: Scene, columns: list[Column]) -> bool:
    """Whether the numbers in these columns are items, and not amounts."""
    rows = scene.sample(columns)
    is_series = not scene.table.named or common_stem([c.name for c in columns]) is not None
    without_zeros = [[None if cell in (0, "0") else cell for cell in row] for row in rows]
    return is_series and repeating_share(rows) <= 0.2 and is_left_packed(without_zeros)


def _without_dense(
    scene: Scene, spec: ReadSpec, dense: list[Column], labels: list[Column]
) -> list[ReadSpec]:
    """A column of numbers that is never 0 may be a weight, or no item at all."""
    if not dense:
        return []
    names = [column.title for column in dense]
    rest = replace(spec, items=tuple(name for name in spec.items if name not in names))
    is_weight = len(dense) == 1 and is_weight_name(names[0]) and not spec.weight
    specs = [replace(rest, weight=names[0])] * is_weight + [
        replace(rest, drop=(*spec.drop, *names))
    ]
    return [scene.with_ids(each, labels)[-1] for each in specs]


def _refuse_transposed(label: Column, cells: list[Column]) -> list[ReadSpec]:
    if not label.is_unique or any(column.kind != "flag" for column in cells):
        return []
    raise AssocError(
        f"Each row seems to be an item, named by {label.title!r}, and each column a basket: "
        f"transpose the table. If each row is a basket, add {flags({'basket': label.title})}"
    )
