"""Python collections as tables: lists of baskets, records, and dicts of either."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from ...errors import AssocError, glimpse
from ...runtime.jobs import checkpoint
from ...runtime.kernels import Array
from ..cleaning import clean_label, code_values
from ..names import ITEM_ROLES, KEY_ROLES, name_key, role
from ..request import EVERY_CELL, Request
from ..table import NESTED, Cells, Column, Rows, Table, table_of_rows, unreadable
from ..words import are_flags
from .lists import PLAIN_LISTS, Members, rows_of_lists


def is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def column_of_values(name: Any, values: Sequence[Any] | Array) -> Column:
    first = next(
        (value for value in values if is_list(value) or clean_label(value) is not None), None
    )
    if isinstance(first, Mapping):
        return Column(name, len(values))
    if is_list(first):
        return Column(name, len(values), load_lists=partial(_lists, name, values))
    return Column(name, len(values), lambda: Cells(*code_values(values)))  # type: ignore[arg-type]


def _lists(name: Any, values: Iterable[Any]) -> tuple[Rows, Array]:
    """A lone item may stand for a list of one, as it does in R."""
    lists = [v if isinstance(v, list) else _listed(v) for v in values]
    if any(isinstance(each[0], Mapping) for each in lists[:100] if each):
        raise unreadable(name, NESTED)
    present = np.array([each is not None for each in lists], bool)
    return rows_of_lists([each or () for each in lists]), present


def _listed(value: Any) -> list[Any] | None:
    if is_list(value):
        return list(value.tolist() if isinstance(value, np.ndarray) else value)
    return None if clean_label(value) is None else [value]


def table_of_columns(columns: Mapping[Any, Sequence[Any]], **details: Any) -> Table:
    made = [column_of_values(name, values) for name, values in columns.items()]
    return Table(made, made[0].size if made else 0, **details)


def object_table(source: Any, request: Request) -> Table:
    if isinstance(source, Mapping):
        return _mapping_table(source, request)
    if not is_list(source):
        raise AssocError(
            f"A value of type {type(source).__name__} cannot be read: give a path, a data frame "
            "or a list of baskets."
        )
    return _sequence_table(source if isinstance(source, list) else drained(source), request)


def drained(source: Iterable[Any]) -> list[Any]:
    """The members of an iterable. A generator may yield one list many times, refilled."""
    members: list[Any] = []
    for member in source:
        is_reusable = isinstance(member, list | set | dict | np.ndarray)
        members.append(member.copy() if is_reusable else member)
        if isinstance(member, Iterator):
            members[-1] = list(member)
        if not len(members) % 20_000:
            checkpoint("Reading")
    return members


def _sequence_table(rows: list[Any], request: Request, ids: Any = None) -> Table:
    if not rows:
        raise request.empty()
    members = Members(rows)
    kinds = members.kinds
    if any(hasattr(part, "columns") for part in [rows[0], *_pair(rows[0])]):
        raise AssocError("The data holds whole data frames: join them into one, and read that.")
    if all(issubclass(kind, Mapping) for kind in kinds):
        return _records_table(rows, request, ids)
    if len(kinds) == 1 and (names := getattr(rows[0], "_fields", None)):
        return table_of_columns(dict(zip(names, zip(*rows, strict=True), strict=True)))
    if _are_labelled_lists(rows):
        return table_of_columns(dict(enumerate(zip(*rows, strict=True))), named=False)
    if not kinds <= PLAIN_LISTS:
        return _mixed_table(rows, request, ids)
    said = EVERY_CELL if kinds <= {set, frozenset} or ids else {}
    return table_of_rows(members.rows(), ids=ids, options=said, format="lists")


def _mixed_table(rows: list[Any], request: Request, ids: Any) -> Table:
    """Of members that are not all plain lists: arrays, missing values, or lone items."""
    if not any(map(is_list, rows)):
        return table_of_columns({0: rows}, named=False, ids=ids, format="a flat list")
    for row, value in enumerate(rows if ids is None else ()):
        if not is_list(value) and clean_label(value) is not None:
            raise AssocError(f"Row {row + 1:,} is {glimpse(value)}: put its items in a list.")
    if None in (lists := list(map(_listed, rows))):
        return table_of_columns({0: lists}, named=False, ids=ids)
    return _sequence_table(lists, request, ids)


def _pair(row: Any) -> Sequence[Any]:
    return row if isinstance(row, list | tuple) and len(row) == 2 else ()


def _are_labelled_lists(rows: list[Any]) -> bool:
    def is_labelled(row: Any) -> bool:
        return bool(_pair(row)) and not is_list(row[0]) and isinstance(row[1], list | set)

    return all(map(is_labelled, rows))


def _records_table(records: list[Mapping[Any, Any]], request: Request, ids: Any) -> Table:
    """Each record is a row of a table or, where they name different things, {item: quantity}."""
    names = dict.fromkeys(name for record in records for name in record)
    is_ragged = any(len(record) < len(names) for record in records)
    has_columns = request.named() or any(role(name) in KEY_ROLES for name in list(names)[:50])
    if is_ragged and not has_columns and request.options.layout != "table":
        amounts = {type(value) for record in records for value in record.values()}
        if all(issubclass(kind, Real | np.bool_) for kind in amounts):
            lists = [[name for name, amount in each.items() if amount > 0] for each in records]
            return table_of_rows(rows_of_lists(lists), ids=ids, options=EVERY_CELL, format="dicts")
    return table_of_columns(
        {name: [r.get(name) for r in records] for name in names}, ids=ids, options={"header": True}
    )


def _mapping_table(source: Mapping[Any, Any], request: Request) -> Table:
    keys = list(source)
    values = [list(v) if isinstance(v, Iterator) else v for v in source.values()]
    if (table := _wrapped_table(source, request)) is not None:
        return table
    if _all_of(keys, tuple | frozenset) and _all_of(values, Real):
        said = {"item": "basket", "weight": "count"}
        return table_of_columns({"basket": keys, "count": values}, options=said)
    if _all_of(values, Mapping) and _are_nested_columns(keys, values, request):
        index = list(values[0])
        return table_of_columns({k: [source[k][row] for row in index] for k in keys}, ids=index)
    if values and all(map(is_list, values)) and _are_columns(keys, values, request):
        return table_of_columns(dict(zip(keys, map(list, values), strict=True)))
    return _sequence_table(values, request, keys)


def _all_of(values: list[Any], kind: Any) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)


def _wrapped_table(source: Mapping[Any, Any], request: Request) -> Table | None:
    """Rows that come with pandas' column names, or with other metadata."""
    if {"columns", "data"} <= source.keys() <= {"columns", "data", "index"}:
        columns = zip(source["columns"], zip(*source["data"], strict=True), strict=False)
        return table_of_columns(dict(columns))
    lists = [value for value in source.values() if is_list(value)]
    is_wrapper = (
        len(lists) == 1 and isinstance(lists[0], list) and _all_of(lists[0][:1], list | dict)
    )
    return object_table(lists[0], request) if is_wrapper else None


def _are_said_to_be_columns(keys: list[Any], request: Request) -> bool | None:
    options = request.options
    if options.header is not None:
        return options.header
    named = set(map(name_key, request.named())) & set(map(name_key, keys))
    roles = set(map(role, keys[:50]))
    has_roles = bool(roles & {*ITEM_ROLES, *KEY_ROLES}) and len(roles) > 1
    return True if named or has_roles or options.layout in ("long", "onehot", "table") else None


def _are_columns(keys: list[Any], lists: list[Any], request: Request) -> bool:
    if len(set(map(len, lists))) > 1 or any(isinstance(v, set | frozenset) for v in lists):
        return False
    if (said := _are_said_to_be_columns(keys, request)) is not None:
        return said
    heads = [list(each)[:200] for each in lists[:200]]
    if any(is_list(value) for head in heads for value in head[:1]):
        return True
    # A basket seldom names an item twice, and a column often does.
    distinct = [set(map(str, head)) for head in heads]
    repeating = sum(len(each) < len(head) for each, head in zip(distinct, heads, strict=True))
    return repeating >= len(heads) / 2 or (len(heads[0]) > 1 and are_flags(set().union(*distinct)))


def _are_nested_columns(keys: list[Any], dicts: list[Any], request: Request) -> bool:
    """Whether {a: {b: value}} is a frame's columns, as ``to_dict`` gives, rather than its rows."""
    if any(each.keys() != dicts[0].keys() for each in dicts):
        return False
    if (said := _are_said_to_be_columns(keys, request)) is not None:
        return said
    outer, inner = (all(str(key).isdecimal() for key in each) for each in (keys, dicts[0]))
    if outer != inner or _are_said_to_be_columns(list(dicts[0]), request):
        return inner
    raise request.ambiguous(
        "Every inner dict holds the same keys.",
        ("each inner dict is a basket", {"header": False}),
        ("each inner dict is a column", {"header": True}),
    )
