"""Telling column names from a first basket where the words themselves say nothing."""

from typing import Any

import numpy as np

from .rows import Row, Rows, cells_at, filled
from .words import (
    are_codes,
    are_flags,
    common_stem,
    flag,
    is_attribute,
    is_id_stem,
    is_missing,
    is_number,
    numbered,
)

_UNLIKELY = 0.002


def stands_apart(rows: Rows, row: Row, body: list[Row]) -> bool:
    """Whether a full first row shares nothing with equal rows that share a lot, or hold codes."""
    if len(body) < 3 or not _is_apart(row, body):
        return False
    columns = [set(cells) for cells in zip(*body, strict=True)]
    apart = len(set[Any]().union(*columns)) == sum(map(len, columns))
    if apart and are_codes(columns[0]) and not any(are_codes([name]) for name in row):
        return True
    if len(body) < 5 and not (apart and len(set(map(tuple, body))) > 2):
        return False
    if (rows.counts[rows.codes[: len(row)]] > 1).any():
        return False
    lone = np.count_nonzero(rows.counts == 1) - len(row)
    share = (lone + 1) / (rows.counts.sum() - len(row) + 2)
    return bool(share < 0.25 and share ** len(row) < _UNLIKELY)


def _is_apart(row: Row, body: list[Row]) -> bool:
    """Whether a row of distinct words stands over equal rows with none of them, in any case."""
    names = set(row)
    if not body or len(row) < 2 or None in names or len(names) < len(row):
        return False
    if any(len(other) != len(row) for other in body) or any(map(is_number, row)):
        return False
    return _folded(names).isdisjoint(_folded(set[Any]().union(*body) - {None}))


def _folded(cells: set[Any]) -> set[str]:
    return {str(cell).casefold() for cell in cells}


def could_name_columns(row: Row, body: list[Row]) -> bool:
    """Whether a row of words stands over equal rows in which no value strays from its column."""
    if not _is_apart(row, body):
        return False
    columns = [set(row), *(set(cells_at(body, k)) for k in range(len(row)))]
    words = [cells for cells in columns if not _are_answers(cells)]
    return len(set[Any]().union(*words)) == sum(map(len, words)) and not _are_answers(set(row))


def _are_answers(cells: set[Any]) -> bool:
    return are_flags(cells) and any(len(str(cell)) > 1 or is_number(cell) for cell in cells)


def heads_small_table(row: Row, body: list[Row]) -> bool:
    """Too few rows for statistics, so the names or the kinds of column have to show it."""
    if not _is_apart(row, body):
        return False
    columns = [cells_at(body, position) for position in range(len(row))]
    if not could_name_columns(row, body):
        return _repeat_values(body)
    if sum(map(is_attribute, row)) >= len(row) / 2:
        return True
    if len(body) < 2:
        return all(_are_answers(set(cells)) for cells in columns)
    stem = common_stem(columns[0])
    keyed = stem and is_id_stem(stem) and numbered(row[0]) is None
    answered = any(_are_answers(set(cells)) and any(map(flag, cells)) for cells in columns)
    repeating = sum(len(set(cells)) < len(cells) for cells in columns)
    varied = len(set(map(tuple, body))) > 2 and all(len(str(name)) > 1 for name in row)
    styles = {_style(name) for name in row}
    styled = len(styles) == 1 and styles.isdisjoint(_style(c) for cells in columns for c in cells)
    few = all(2 * len(set(cells)) <= len(cells) for cells in columns)
    return answered or bool(keyed) or styled or (varied and (repeating > 2 or few))


def _style(cell: Any) -> tuple[bool, bool, bool]:
    return str(cell)[0].isupper(), str(cell).isupper(), "_" in str(cell)


def _repeat_values(body: list[Row]) -> bool:
    """Whether rows often hold a word twice, as a table's do and baskets seldom."""
    rows = [[c for c in filled(row) if not is_missing(c) and not is_number(c)] for row in body]
    return sum(1 < len(set(row)) < len(row) for row in rows) > max(len(rows) / 3, 2)
