"""A table's columns as the classifier sees them: numbers, categories, or of no use."""

from typing import Any

import numpy as np
import pandas as pd

from ..data.labels import spelling_key
from ..errors import AssocError, glimpse
from ..reading.cleaning import clean_label
from ..reading.names import KEY_ROLES, is_index_name, role
from ..reading.numerals import number, numbers
from ..reading.words import common_shape, is_missing, is_null
from ..runtime.kernels import Array
from .conditions import Feature

NUMBER, CATEGORY, UNUSED = "number", "category", "unused"

_FEW_ROWS = 30  # so few can all differ by chance


def is_gap(value: Any) -> bool:
    """Whether a cell is missing. "None" and "-" can be answers, so they are not."""
    if value is None or is_null(value):
        return True
    return is_missing(value) and value.casefold() not in ("none", "-")


def _distinct(column: pd.Series) -> tuple[Array, list[Any]]:
    """Each row's code, and the cleaned values, with None for a missing one and for the code -1."""
    try:
        codes, values = pd.factorize(column)
    except TypeError:
        raise TypeError(
            f"Column {column.name!r} holds lists or the like: each argument must be a string or a "
            "number."
        ) from None
    return codes, [None if is_gap(v) else v for v in map(clean_label, values)] + [None]


def _is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def kind_of(column: pd.Series, may_be_id: bool) -> str:
    """Ids, names and dates tell rows apart, and say nothing about the next row."""
    if column.dtype.kind in "Mm" or (filled := int(column.count())) == 0:
        return UNUSED
    cells = column.to_numpy(float, na_value=np.nan) if _is_numeric(column) else None
    if cells is None:
        codes, values = _distinct(column)
        known = [value for value in values if value is not None]
        if not known or common_shape(known[:200]) == "date":
            return UNUSED
        is_declared = isinstance(column.dtype, pd.CategoricalDtype)
        if is_declared or isinstance(known[0], bool) or (cells := _numbers(values)) is None:
            is_varied = len(known) == filled > 2 or len(known) > max(filled / 2, _FEW_ROWS / 2)
            return UNUSED if is_varied else CATEGORY
        cells = cells[codes]
    return UNUSED if may_be_id and _numbers_rows(cells, str(column.name)) else NUMBER


def _numbers_rows(cells: Array, name: str) -> bool:
    """Whether these are whole numbers that are named as ids are, or that count the rows off."""
    distinct = np.unique(cells[np.isfinite(cells)])
    if not len(distinct) or (distinct % 1).any():
        return False
    if role(name) in KEY_ROLES or is_index_name(name):
        return len(distinct) > max(len(cells) / 2, 2)
    is_counter = len(distinct) == len(cells) >= _FEW_ROWS and np.ptp(distinct) < 2 * len(cells)
    return bool(is_counter) and role(name) is None


def _numbers(values: list[Any]) -> Array | None:
    return numbers([np.nan if value is None else value for value in values])


def feature_of(column: pd.Series, kind: str) -> Feature:
    if kind == CATEGORY:
        return _categories(column)
    if _is_numeric(column):
        cells = column.to_numpy(float, na_value=np.nan)
    else:
        codes, values = _distinct(column)
        if (found := _numbers(values)) is None:
            odd = next(value for value in values if value is not None and number(value) is None)
            raise AssocError(
                f"Column {column.name!r} held numbers when the rules were fitted, and now holds "
                f"{glimpse(odd)}: correct that cell, or leave it empty."
            )
        cells = found[codes]
    codes, levels = pd.factorize(cells, sort=True)
    return Feature(levels, codes)


def _categories(column: pd.Series) -> Feature:
    """Spellings of one value are merged, under the first."""
    codes, values = _distinct(column)
    keys = [None if value is None else spelling_key(str(value)) for value in values]
    merged, distinct = pd.factorize(np.array(keys, object), sort=True)
    name_of = dict(zip(reversed(keys), map(str, reversed(values)), strict=True))
    return Feature(np.array([name_of[key] for key in distinct], object), merged[codes])
