"""A table with a row for each item, joined to the baskets' items."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from ...data.baskets import Baskets
from ...data.groups import numbered
from ...data.labels import spelling_key
from ...data.summary import note_on
from ...errors import AssocError, counted
from ...options import ReadOptions
from ...options.line import Origin
from ...runtime.kernels import Array
from ..infer import load_table
from ..names import is_index_name
from ..request import Request, listed
from ..table import Column, Table
from .cells import cells, spelt_alike


@dataclass(frozen=True)
class Catalog:
    table: Table
    columns: dict[str, Array]  # by item code; None where the catalogue has nothing


def read_catalog(baskets: Baskets, request: Request) -> Catalog | None:
    """It is joined on the item column's name, or else on its first column."""
    options = request.options
    if options.catalog is None:
        return None
    own = Request(Origin(options.catalog.name, ReadOptions(ignore_case=options.ignore_case)))
    table = _load(options.catalog.data, own)
    request.files += own.files
    real = _real_columns(table)
    key = next(filter(None, map(table.get, baskets.spec.items[:1])), real[0])
    spellings, entry_of_value = numbered(_spellings(key.values, options.ignore_case))
    entry_of_row = np.append(entry_of_value, -1).take(key.codes)
    entries = _entries(_spellings(baskets.labels.items, options.ignore_case), spellings)
    _report_lacking(baskets, entries, key, request)
    columns = {}
    for column in real:
        if column is not key:
            codes = _agreed(table, key, column, spelt_alike(column, own), entry_of_row)
            columns[column.title] = cells(column.values, codes.take(entries))
    return Catalog(table, columns)


def _load(source: object, request: Request) -> Table:
    try:
        return load_table(source, request)
    except AssocError as error:
        raise AssocError(f"--catalog: {error}") from None


def _real_columns(table: Table) -> list[Column]:
    """A frame's index comes first. Row numbers, such as a saved index, are left out."""

    def numbers_rows(column: Column) -> bool:
        is_unnamed = column.title == "index" or is_index_name(column.name)
        return is_unnamed and column.kind in ("number", "flag")

    real = [c for c in table.spare + table.columns if not (c.is_list or numbers_rows(c))]
    if not real or not table.size:
        raise AssocError("--catalog is empty: give a header, and a row for each item.")
    return real


def _spellings(items: Sequence[Hashable], ignore_case: bool | None) -> list[str]:
    return [
        spelling_key(item, ignore_case) if isinstance(item, str) else str(item) for item in items
    ]


def _entries(items: list[str], known: list[str]) -> Array:
    """Each item's place among the catalogue's, or -1. One side may have lost its leading zeros.

    >>> _entries(["007", "08", "8", "9"], ["8", "7"]).tolist()
    [1, -1, 0, -1]
    """
    place = dict(zip(known, range(len(known)), strict=True))
    entries = np.array([place.get(item, -1) for item in items])
    if lacking := [k for k in np.flatnonzero(entries < 0).tolist() if items[k].isdecimal()]:
        free = [known[k] for k in np.setdiff1d(range(len(known)), entries).tolist()]
        times = Counter(name.lstrip("0") for name in free)
        unpadded = {name.lstrip("0"): place[name] for name in free if times[name.lstrip("0")] == 1}
        entries[lacking] = [unpadded.get(items[k].lstrip("0"), -1) for k in lacking]
    return entries


def _agreed(table: Table, key: Column, column: Column, codes: Array, entry_of_row: Array) -> Array:
    """For each entry, the code that all its filled rows have. Then a last -1, for no entry."""
    rows = np.flatnonzero((codes >= 0) & (entry_of_row >= 0))
    row_of = np.full(len(key.values) + 1, -1)
    row_of[entry_of_row[rows]] = rows
    agreed = np.append(codes, -1).take(row_of)
    if len(odd := rows[agreed[entry_of_row[rows]] != codes[rows]]):
        one, other = sorted([int(odd[0]), int(row_of[entry_of_row[odd[0]]])])
        raise AssocError(
            f"The catalogue has two rows for {key.title} {key.values[key.codes[one]]!r} that "
            f"disagree: its {column.title} is {column.values[codes[one]]!r} in {table.place(one)} "
            f"and {column.values[codes[other]]!r} in {table.place(other)}. "
            "Keep one row for each item."
        )
    return agreed


def _report_lacking(baskets: Baskets, entries: Array, key: Column, request: Request) -> None:
    codes = np.flatnonzero((entries < 0) & baskets.is_product)
    commonest = codes[np.argsort(-baskets.item_counts[codes], kind="stable")]
    lacking = baskets.labels.objects[commonest].tolist()
    if (entries < 0).all():
        name = f"name it {baskets.spec.items[0]} or " if len(baskets.spec.items) == 1 else ""
        raise AssocError(
            f"The catalogue has none of the items, such as {listed(lacking[:2])}: its column "
            f"{key.title} holds {listed(key.values[:2])}. If another column holds the items, "
            f"{name}put it first."
        )
    if lacking:
        text = f"The catalogue lacks {counted(len(lacking), 'item')}: {listed(lacking, 3)}."
        request.note(note_on(text, baskets.item_counts[codes].sum(), baskets.item_counts.sum()))
