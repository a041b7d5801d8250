"""Baskets' customers, times and groups. Each comes from a basket's first line, or its earliest."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...data.baskets import LocalBaskets
from ...data.groups import Groups, period_groups, value_groups
from ...errors import AssocError, counted
from ...options.reading import PERIODS
from ...runtime.kernels import Array
from ..lines import Lines
from ..request import Request
from ..table import Table
from ..words import is_null
from .cells import cells, column_of, spelt_alike, used_values
from .times import times

_NEVER = np.iinfo(np.int64).max


def describe_baskets(baskets: LocalBaskets, lines: Lines, request: Request) -> LocalBaskets:
    options = request.options

    def note(unknown: Array, flag: str, title: str) -> None:
        note_unknown(int(baskets.weights[unknown].sum()), len(baskets), flag, title, request)

    columns: dict[Any, Array] = {}
    customers = when = None
    if options.customer is not None:
        column = column_of(lines.table, options.customer, "--customer")
        customers = spelt_alike(column, request)[lines.first_rows].astype(np.int32)
        columns[column.title] = cells(column.values, customers)
        note(customers < 0, "--customer", column.title)
    if options.time is not None:
        title, when = _earliest(lines, request)
        columns[title] = when
        note(np.isnat(when), "--time", title)
    groups: dict[Any, Groups] = {}
    for by in options.by:
        if is_period(by, lines.table, request) and when is not None:
            groups[by] = period_groups(when, by, baskets.weights)
            continue
        column = column_of(lines.table, by, "--by")
        codes = spelt_alike(column, request, is_null)[lines.first_rows]  # NA may be a region
        values = cells(column.values, codes)
        columns.setdefault(column.title, values)
        groups[by] = value_groups(values, baskets.weights)
        note(codes < 0, "--by", column.title)
    return replace(baskets, customers=customers, times=when, groups=groups, basket_columns=columns)


def _earliest(lines: Lines, request: Request) -> tuple[str, Array]:
    column = column_of(lines.table, request.options.time, "--time")
    if hasattr(column.cells.distinct, "clock"):
        found = column.cells.distinct.clock()
    else:
        rows = np.append(lines.first_rows, lines.rows)  # an empty basket has only a first row
        found = times(column.values, f"--time {column.title}", request, used_values(column, rows))
    seconds = np.append(np.where(np.isnat(found), _NEVER, found.astype(np.int64)), _NEVER)
    earliest = seconds.take(column.codes[lines.first_rows])
    np.minimum.at(earliest, lines.baskets, seconds.take(column.codes[lines.rows]))
    earliest[earliest == _NEVER] = np.datetime64("NaT", "s").astype(np.int64)
    return column.title, earliest.astype("datetime64[s]")


def is_period(by: Any, table: Table | None, request: Request) -> bool:
    """With no ``--time``, a period's name can only be a column's."""
    if by in PERIODS and request.options.time is None and (table is None or not table.get(by)):
        raise AssocError(f"--by {by} needs the date of each basket: add --time COLUMN.")
    return by in PERIODS and request.options.time is not None


def note_unknown(n_unknown: int, n_baskets: int, flag: str, title: str, request: Request) -> None:
    if n_unknown == n_baskets:
        raise AssocError(f"{flag} {title} is empty for every basket: name another column.")
    if n_unknown:
        counts = "customer" if flag == "--customer" else "period" if flag == "--time" else "group"
        have, they = ("has", "it counts") if n_unknown == 1 else ("have", "they count")
        request.note(
            f"{counted(n_unknown, 'basket')} {have} no {title}, so {they} for no {counts}."
        )
