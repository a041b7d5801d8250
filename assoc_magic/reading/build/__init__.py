"""Step three: a loaded source and a spec become baskets. Nothing is guessed here."""

from functools import partial

import numpy as np

from ...data.baskets import LocalBaskets
from ...data.ragged import Ragged, offsets_of
from ...data.spec import ReadSpec
from ...errors import AssocError
from ...runtime.kernels import Array
from ..coding import translate
from ..lines import Lines
from ..load import Loaded
from ..load.text import WIDE_COMMA
from ..request import Request
from ..spelling import merge_groups, spelling_groups
from ..table import Table
from .cells import BRACKETS, LETTERS, RowItems, row_items
from .checks import check_items
from .grouping import Grouping, basket_ids, group_rows, row_quantities
from .tabulate import tabulate

_SPLITS = {",": "commas", WIDE_COMMA: "commas", " ": "spaces", "\t": "tabs", ";": "semicolons"}


def build(source: Loaded, spec: ReadSpec, request: Request) -> tuple[LocalBaskets, Lines]:
    table = tabulate(source, spec, request)
    for note in table.notes:
        request.note(note)
    if not table.size:
        raise request.empty()
    _refuse_overflow(table, spec)
    items = row_items(table, spec, request)
    grouping = group_rows(table, spec, items.present, request)
    rows = _basket_rows(items, grouping)
    merged = np.arange(len(items.values))
    if spec.layout != "table" and (groups := spelling_groups(items.values, spec.ignore_case)):
        counts = np.bincount(rows.codes + 1, minlength=len(merged) + 1)[1:]
        merged = merge_groups(items.values, groups, counts, request)
        rows = Ragged(rows.offsets, translate(rows.codes, merged))
    baskets = LocalBaskets.from_codes(
        items.values,
        rows.offsets,
        rows.codes,
        grouping.weights,
        ids=basket_ids(table, spec, grouping.firsts),
        how=describe(spec, table.format),
        notes=request.notes,
        origin=request.origin,
        spec=spec,
    )
    if not len(baskets) or not (len(baskets.labels) or table.format == "lists"):
        raise request.empty()
    check_items(baskets.labels.items, request)
    trace = partial(_trace, table.size, items, grouping, merged)
    with_columns = table if table.named or spec.items or spec.key or spec.drop else None
    return baskets, Lines(with_columns, baskets.rows, trace, partial(row_quantities, table, spec))


def _refuse_overflow(table: Table, spec: ReadSpec) -> None:
    if table.overflow and spec.items:
        row = int(np.argmax(np.any([c.codes >= 0 for c in table.columns[-table.overflow :]], 0)))
        raise AssocError(
            f"There are more cells on {table.place(row)} than the header has names: put quotes "
            f"round a cell that holds {_SPLITS.get(spec.sep or ',', 'the separator')}."
        )


def _basket_rows(items: RowItems, grouping: Grouping) -> Ragged:
    rows, bounds = grouping.rows, grouping.bounds
    if items.offsets is None:
        codes = items.codes if rows is None else items.codes[rows]
        return Ragged(np.arange(len(codes) + 1) if bounds is None else bounds, codes)
    kept = Ragged(items.offsets, items.codes)
    if rows is not None:
        kept = Ragged(offsets_of(kept.lengths[rows]), kept.codes[kept.entries(rows)])
    return kept if bounds is None else Ragged(kept.offsets[bounds], kept.codes)


def _trace(
    size: int, items: RowItems, grouping: Grouping, merged: Array
) -> tuple[Array, Array, Array, Array]:
    baskets = _basket_rows(items, grouping)
    rows = np.arange(size) if grouping.rows is None else grouping.rows
    if items.offsets is not None:
        rows = np.repeat(rows, np.diff(items.offsets)[rows])
    filled = baskets.codes >= 0
    codes = merged[baskets.codes[filled]]
    final = np.cumsum(np.bincount(codes, minlength=len(merged)) > 0) - 1
    return rows[filled], baskets.row_numbers()[filled], final[codes], grouping.firsts


def describe(spec: ReadSpec, source_format: str = "") -> str:
    """A reading in words.

    >>> describe(ReadSpec("long", key=("order",), items=("name",)))
    'long form with items from name, one basket for each order'
    """
    column = _called(spec.items[0]) if spec.items else ""
    layouts = {
        "long": f"long form with items from {column}",
        "onehot": "one-hot columns",
        "table": "a table of column=value items",
    }
    sep = spec.item_sep or (None if spec.items or source_format else spec.sep)
    parts = [layouts.get(spec.layout) or _lists(spec, column, source_format)]
    if spec.layout == "baskets" and sep not in (None, BRACKETS):
        parts.append(f"split {_split(sep or '')}")
    if spec.key:
        parts.append(f"one basket for each {' and '.join(map(_called, spec.key))}")
    elif spec.id:
        parts.append(f"ids from {_called(spec.id)}")
    if spec.carry_key:
        parts.append("where a blank repeats the one above")
    if spec.weight:
        parts.append(f"weighted by {_called(spec.weight)}")
    return ", ".join(filter(None, parts))


def _lists(spec: ReadSpec, column: str, source_format: str) -> str:
    if len(spec.items) == 1 and (spec.header or spec.sep):
        return f"lists in {column}"
    return source_format or ("" if spec.sep else "one basket a row")


def _split(sep: str) -> str:
    return "into letters" if sep == LETTERS else f"on {_SPLITS.get(sep, repr(sep))}"


def _called(name: str) -> str:
    return f"column {name}" if name.isdecimal() else "the index" if "Unnamed" in name else name
