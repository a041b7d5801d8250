"""What pandas, R and spreadsheets do to ragged baskets when they square them off."""

from dataclasses import replace

import numpy as np

from .cleaning import merge_equal
from .numerals import without_points
from .request import Request, listed
from .rows import Rows
from .words import is_missing, is_number


def without_padding(rows: Rows, request: Request, headed: bool = False, zeros: bool = True) -> Rows:
    """Drop the "nan" or "NA" that only ever fills the ends of equal rows, and undo "7.0".

    With ``zeros``, or among words, 0 and -1 can be padding too.
    """
    if len(rows) < 2 or rows.offsets[1] < 2 or rows.offsets[-1] != len(rows) * rows.offsets[1]:
        return rows
    if not rows.is_rectangular:
        return rows
    grid = rows.codes.reshape(len(rows), -1)
    zeros = zeros or sum(map(is_number, rows.values[:50])) < 2 < len(rows.values)
    endings = np.bincount(grid[:, -1] + 1)
    last_cells = (
        np.argsort(-endings[1:], kind="stable")[: np.count_nonzero(endings[1:])][:200]
    ).tolist()
    fillers = [
        code
        for code in last_cells
        if _fills(rows.values[code], zeros) and _only_trails(grid, code, rows.values[code], headed)
    ]
    if fillers:
        request.note(f"Took {listed(rows.values[code] for code in fillers)} for padding.")
        grid = np.where(np.isin(grid, fillers), np.int32(-1), grid)
        rows = replace(rows, codes=grid.ravel())
    if (fillers or endings[0]) and (whole := without_points(rows.values)):
        rows = rows.recoded(merge_equal(whole))
    return rows


def _fills(value: object, zeros: bool) -> bool:
    return is_missing(value) or (zeros and str(value) in ("0", "-1"))


def _only_trails(grid: np.ndarray, code: int, value: object, headed: bool) -> bool:
    marked = grid == code
    if marked[:, 0].all() or (marked[:, :-1] & ~marked[:, 1:] & (grid[:, 1:] >= 0)).any():
        return False
    repeats = bool((marked[:, -1] & marked[:, -2]).any())
    return repeats or str(value).casefold() == "nan" or (headed and is_missing(value))
