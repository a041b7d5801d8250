"""Finding the column that an option names, and taking its cells."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...data.baskets import Baskets
from ...errors import AssocError
from ...runtime.kernels import Array
from ..lines import Lines
from ..request import Request
from ..spelling import merge_spellings
from ..table import Column, Table
from ..words import is_missing, is_null


def column_of(table: Table | None, name: Any, flag: str) -> Column:
    if table is None:
        raise AssocError(
            f"{flag} {name} names a column, and this data has none: give order lines, with "
            "--basket COLUMN --item COLUMN."
        )
    return table.find(name, flag)


def cells(values: Sequence[Any], codes: Array) -> Array:
    """The value for each code, as objects. That for -1 is None."""
    return np.fromiter([*values, None], object, len(values) + 1).take(codes)


def says_nothing(value: Any) -> bool:
    return is_missing(value) or is_null(value)


def spelt_alike(
    column: Column, request: Request, is_blank: Callable[[Any], bool] = says_nothing
) -> Array:
    """A column's codes, with each value in its commonest spelling, and -1 for such as NULL."""
    unheard = Request(request.origin)  # a note for each attribute would bury the others
    merged = merge_spellings(column.values, column.counts, unheard)
    merged[[code for code, value in enumerate(column.values) if is_blank(value)]] = -1
    return np.append(merged, -1).take(column.codes)


def own_lines(baskets: Baskets, lines: Lines) -> Array | slice:
    """The lines of products."""
    return baskets.is_product.take(lines.items) if baskets.spec.extras else slice(None)


def used_values(column: Column, rows: Array) -> Array:
    """A mask of the values that some rows hold."""
    used = np.zeros(column.n_values + 1, bool)
    used[column.codes[rows]] = True
    return used[:-1]
