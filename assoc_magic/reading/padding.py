"""What pandas, R and spreadsheets do to ragged baskets when they square them off."""

from dataclasses import replace

import numpy as np

from .cleaning import merge_equal
from .numerals import without_points
from .request import Request, listed
from .rows import Rows
from .words import is_missing


def without_padding(rows: Rows, request: Request, headed: bool = False) -> Rows:
    """Drop the "nan" or "NA" that only ever fills the ends of equal rows, and undo "7.0"."""
    if len(rows) < 2 or not rows.is_rectangular or rows.widths[0] < 2:
        return rows
    grid = rows.codes.reshape(len(rows), -1)
    last_cells = np.flatnonzero(np.bincount(grid[:, -1] + 1)[1:]).tolist()
    fillers = [
        code
        for code in last_cells
        if _fills(rows.values[code]) and _only_trails(grid, code, rows.values[code], headed)
    ]
    if fillers:
        request.note(f"Took {listed(rows.values[code] for code in fillers)} for padding.")
        grid = np.where(np.isin(grid, fillers), np.int32(-1), grid)
        rows = replace(rows, codes=grid.ravel())
    if (grid[:, -1] < 0).any() and (whole := without_points(rows.values)):
        rows = rows.recoded(merge_equal(whole))
    return rows


def _fills(value: object) -> bool:
    return is_missing(value) or value in (0, "0", -1, "-1")


def _only_trails(grid: np.ndarray, code: int, value: object, headed: bool) -> bool:
    marked = grid == code
    if marked[:, 0].all() or (marked[:, :-1] & ~marked[:, 1:] & (grid[:, 1:] >= 0)).any():
        return False
    repeats = bool((marked[:, -1] & marked[:, -2]).any())
    return repeats or str(value).casefold() == "nan" or (headed and is_missing(value))
