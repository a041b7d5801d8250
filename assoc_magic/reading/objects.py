"""Python's own collections: lists, generators and dicts of baskets, and lists of records."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from ..data.baskets import LocalBaskets
from ..errors import AssocError, glimpse
from ..runtime.jobs import checkpoint
from ..runtime.kernels import Array
from .cleaning import clean_label
from .columns import Cells, Column, Frame, compact, refuse_nested
from .grid import read_grid
from .layouts import read_frame
from .list_checks import check_for_a_table
from .lists import holds_brackets, holds_separators
from .padding import without_padding
from .python_values import BASKET_TYPES, Lists, code_values, rows_of_lists
from .request import Request, listed
from .rows import Rows
from .words import are_flags, common_stem, role

_SHAPE = "give a list of baskets, each a list of items, such as [['tea', 'jam'], ['jam']]"


def is_basket(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _is_record(value: object) -> bool:
    return isinstance(value, Mapping) or hasattr(value, "_asdict")


def holds_baskets(source: object) -> bool:
    """Whether a collection has no names that could be columns, as far as its start shows."""
    first = source[0] if isinstance(source, list | tuple) and source else source
    return not _is_record(first)


def read_collection(source: Any, request: Request, how: str = "") -> LocalBaskets:
    if isinstance(source, Mapping):
        return _read_mapping(source, request, how)
    if not is_basket(source):
        raise AssocError(f"Data of type {type(source).__name__} cannot be read: {_SHAPE}.")
    return _read_list(source if isinstance(source, list) else drained(source), None, request, how)


def drained(source: Iterable[Any]) -> list[Any]:
    """Each basket is taken as it comes, since a generator may reuse or invalidate it."""
    entries = []
    for count, entry in enumerate(source):
        if not count % 20_000:
            checkpoint("Reading")
        keep = isinstance(entry, tuple | frozenset) or not is_basket(entry)
        entries.append(entry if keep else _as_list(entry))
    return entries


def _as_list(basket: Any) -> list[Any]:
    if hasattr(basket, "columns"):  # iterating over a frame gives its column names
        raise AssocError(
            "The data holds whole data frames, as groups or chunks do: give one frame, with "
            "--basket and --item."
        )
    return list(basket.tolist() if isinstance(basket, np.ndarray) else basket)


def _read_list(entries: list[Any], ids: Any, request: Request, how: str) -> LocalBaskets:
    lists = Lists(entries)
    kinds = lists.kinds
    if kinds == {np.ndarray}:
        return _read_list(drained(entries), ids, request, how)
    if not kinds <= BASKET_TYPES:
        if any(map(_is_record, entries)):
            return _read_records(entries, ids, request)
        if not any(map(is_basket, entries)):
            return _read_lines(entries, ids, request)
        column = column_of_values("the data", entries)
        return read_frame(Frame([column], len(entries), ids=ids, named=False), request)
    if not entries:
        raise request.empty()
    if _hold_lists(entries):
        columns = [column_of_values(k, cells) for k, cells in enumerate(zip(*entries, strict=True))]
        return read_frame(Frame(columns, len(entries), named=False), request)
    rows = lists.rows()
    if request.wants_columns or request.options.header:
        return read_grid(rows, request, first=0)
    if request.options.sep and (rows.widths == 1).all():  # the rows of a one-column frame
        return _read_lines([cell for (cell,) in entries], ids, request)
    if request.options.layout is None and kinds <= {list, tuple}:
        check_for_a_table(rows, kinds == {tuple}, request)
    rows = without_padding(rows, request, zeros=False)
    return request.finish(rows, how or "one list a basket", ids)


def _hold_lists(entries: list[Any]) -> bool:
    """Whether these are rows such as (1, ["tea", "jam"])."""
    first = entries[0]
    if not isinstance(first, list | tuple):
        return False
    nested = [cell for cell in first[:20] if is_basket(cell)]
    if len(nested) != 1 or (isinstance(nested[0], tuple | frozenset) and len(first) != 2):
        return False
    return all(isinstance(entry, list | tuple) and len(entry) == len(first) for entry in entries)


def _read_lines(entries: list[Any], ids: Any, request: Request) -> LocalBaskets:
    """Strings, which are never split into letters unless the user asks."""
    column = column_of_values("the data", entries)
    sep, textual = request.options.sep, any(isinstance(value, str) for value in column.values)
    plain = not holds_separators(column) and not holds_brackets(column)
    if plain and not sep and request.options.layout is None:
        cause = f"The data is a flat list ({listed(entries[:3])}), not a list of baskets."
        if not textual:
            raise AssocError(f"{cause} For one basket, put it in another list.")
        spaced = any(" " in str(value) for value in column.values[:100])
        pieces, sep = ("words", "space") if spaced else ("letters", "chars")
        raise request.ambiguous(
            f"{cause} For one basket, put it in another list.",
            (f"split each string into {pieces}", {"sep": sep}),
            ("each string is a basket of one item", {"sep": ","}),
        )
    return read_frame(Frame([column], len(entries), ids=ids, named=False, item_sep=sep), request)


def _read_mapping(source: Mapping[Any, Any], request: Request, how: str) -> LocalBaskets:
    keys, values = list(source), list(source.values())
    if not keys:
        raise request.empty()
    if all(isinstance(key, frozenset | tuple) for key in keys) and all(map(_is_amount, values)):
        columns = [column_of_values("basket", keys), column_of_values("count", values)]
        return read_frame(
            Frame(columns, len(keys), named=False, default_weight=columns[1]), request
        )
    if set(keys) - {"index"} == {"columns", "data"} and _is_split(source):
        cells = zip(*source["data"], strict=True)
        return _read_columns(dict(zip(source["columns"], cells, strict=True)), request)
    sequences = [value for value in values if isinstance(value, list | tuple | np.ndarray)]
    even = len(sequences) == len(values) and len(set(map(len, sequences))) == 1
    nested = [value for value in sequences if len(value) and _is_nested(value[0])]
    if len(nested) == 1 and len(sequences) == 1:  # {"transactions": [...]}
        return read_collection(nested[0], request, how)
    if even and (nested or request.wants_columns or _are_columns(keys, sequences, request)):
        return _read_columns(source, request)
    if all(isinstance(v, Mapping) for v in values) and _are_columns_by_row(keys, values, request):
        rows = list(dict.fromkeys(row for value in values for row in value))
        return _read_columns({k: list(map(v.get, rows)) for k, v in source.items()}, request)
    return _read_list(values, keys, request, how and f"{how}, with ids")


def _read_columns(source: Mapping[Any, Any], request: Request) -> LocalBaskets:
    columns = [column_of_values(name, list(cells)) for name, cells in source.items()]
    return read_frame(Frame(columns, columns[0].size, item_sep=request.options.sep), request)


def _are_columns_by_row(
    names: list[Any], columns: list[Mapping[Any, Any]], request: Request
) -> bool:
    """Whether this is {column: {row: cell}}, as pandas' to_dict and to_json write it."""
    rows = list(columns[0])
    from_zero = list(map(str, rows)) == list(map(str, range(len(rows))))
    if request.options.header is not None:
        return request.options.header
    if len(names) > 1 and all(map(role, names)):
        return True
    if not rows or common_stem(names) is not None or any(list(c) != rows for c in columns):
        return False
    if not from_zero and len(names) > 1:
        raise request.ambiguous(
            f"Each of {listed(names, 3)} holds the same keys: {listed(rows, 3)}.",
            ("the outer keys are baskets", {"header": False}),
            ("the outer keys are columns, as pandas writes them", {"header": True}),
        )
    return from_zero


def _is_nested(value: object) -> bool:
    return isinstance(value, list | set | Mapping | np.ndarray)


def _is_split(source: Mapping[Any, Any]) -> bool:
    """Whether these are the column names and rows of pandas' orient="split"."""
    names, rows = source["columns"], source["data"]
    if not (isinstance(names, list) and isinstance(rows, list) and names and rows):
        return False
    fitting = all(isinstance(row, list) and len(row) == len(names) for row in rows)
    return fitting and len(set(map(str, names))) == len(names)


def _is_amount(value: object) -> bool:
    return value is None or isinstance(value, Real | np.bool_)


def _are_columns(names: list[Any], columns: list[Any], request: Request) -> bool:
    """Whether equally long lists under these keys are a table's columns, and not baskets."""
    if request.options.layout:
        return False
    head = [[cell for cell in column[:50] if not is_basket(cell)] for column in columns[:50]]
    repeats = sum(len(set(cells)) < len(cells) for cells in head) > len(head) / 2
    marks = common_stem(names) is None and are_flags({str(c) for cells in head for c in cells})
    return repeats or marks or sum(bool(role(name)) for name in names[:50]) > len(names) / 2


def _read_records(entries: list[Any], ids: Any, request: Request) -> LocalBaskets:
    records = [entry._asdict() if hasattr(entry, "_asdict") else entry for entry in entries]
    for row, record in enumerate(records):
        if not isinstance(record, Mapping):
            raise AssocError(f"Row {row + 1:,} is {glimpse(record)} among records: {_SHAPE}.")
    names = list(dict.fromkeys(name for record in records for name in record))
    plain = not request.named_columns and request.options.layout in (None, "onehot")
    if plain and (isinstance(records[0], Counter) or any(len(r) < len(names) for r in records)):
        everywhere = set(records[0]).intersection(*records)
        amounts = all(_is_amount(value) for record in records for value in record.values())
        if amounts and not any(map(role, everywhere)):
            lists = [[k for k, amount in r.items() if amount and amount > 0] for r in records]
            return request.finish(rows_of_lists(lists), "items with quantities", ids)
    columns = [column_of_values(name, _Field(records, name)) for name in names]
    return read_frame(Frame(columns, len(records), ids=ids), request)


class _Field(Sequence[Any]):
    """One field of every record, without a copy."""

    def __init__(self, records: list[Any], name: Any) -> None:
        self.records, self.name = records, name

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, row: Any) -> Any:
        return self.records[row].get(self.name)


def column_of_values(name: Any, values: Sequence[Any] | Array) -> Column:
    first = next((value for value in values if not _is_blank(value)), None)
    if is_basket(first):
        return Column(name, len(values), load_lists=partial(_lists_of_values, name, values))
    if isinstance(first, Mapping):
        return Column(name, len(values), partial(refuse_nested, name))
    return Column(name, len(values), partial(cells_of_values, values))


def _is_blank(value: object) -> bool:
    return not isinstance(value, Mapping) and not is_basket(value) and clean_label(value) is None


def cells_of_values(values: Sequence[Any] | Array) -> Cells:
    return compact(*code_values(list(values)))


def _lists_of_values(name: Any, values: Sequence[Any] | Array) -> tuple[Rows, Array]:
    lists = list(values)
    present = np.ones(len(lists), bool)
    for row, value in enumerate(lists):
        if type(value) in BASKET_TYPES:
            continue
        if is_basket(value):
            lists[row] = _as_list(value)
        elif _is_blank(value):
            lists[row], present[row] = (), False
        else:
            raise AssocError(
                f"Row {row + 1:,} of {name} is {glimpse(value)}, among lists: put it in a list too."
            )
    return rows_of_lists(lists), present
