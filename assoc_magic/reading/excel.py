"""Workbooks. A sheet's cells become text, so it gives the same items as when saved as CSV."""

import datetime
import io
from dataclasses import replace
from functools import partial
from typing import Any

from ..data.baskets import LocalBaskets
from ..errors import AssocError
from .cleaning import clean_label
from .columns import name_key
from .grid import read_grid
from .python_values import rows_of_lists
from .request import Request, listed
from .text import read_text, whole_lines


def read_excel(data: bytes, suffix: str, request: Request) -> LocalBaskets:
    try:
        import python_calamine as calamine
    except ImportError:
        raise AssocError("Excel files need one more library: pip install python-calamine") from None
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = _chosen_sheet(book, suffix, request)
        cells = sheet.to_python(skip_empty_area=False)
        merged = sheet.merged_cell_ranges if suffix != ".ods" else None
    except calamine.CalamineError as error:
        raise AssocError(
            f"{request.origin.source} cannot be read as a workbook ({error}). If it is text, "
            "rename it to .csv."
        ) from None
    for (top, left), (bottom, _) in merged or ():
        for row in cells[top + 1 : bottom + 1]:  # an order number merged down beside its lines
            row[left : left + 1] = cells[top][left : left + 1]
    _check_for_numbered_columns(cells, request)
    rows = rows_of_lists([list(map(_as_text, row)) for row in cells])
    rows = replace(rows, place=lambda row: f"row {row + 1:,} of {sheet.name}")
    if (lines := whole_lines(rows.without_blank_rows(), request)) is not None:
        return read_text(lines, request)
    return read_grid(rows, request, item_sep=request.options.sep)


def _check_for_numbered_columns(cells: list[list[Any]], request: Request) -> None:
    """Over numbers, the 0, 1, 2 that pandas writes cannot be told from a basket."""
    if request.options.header is not None or len(cells) < 2 or len(cells[0]) < 2:
        return
    numbers_below = all(cell == "" or type(cell) in (int, float) for cell in cells[1])
    if numbers_below and cells[0] == list(range(len(cells[0]))):
        raise request.ambiguous(
            "The first row counts up from 0.",
            ("it numbers the columns", {"layout": "baskets", "header": True}),
            ("it is a basket", {"layout": "baskets", "header": False}),
        )


def _chosen_sheet(book: Any, suffix: str, request: Request) -> Any:
    load = partial(book.get_sheet_by_name, load_merged_cells=suffix != ".ods")
    names, wanted = book.sheet_names, request.options.sheet
    if wanted is not None:
        found = [name for name in names if name_key(name) == name_key(wanted)]
        if not found:
            raise AssocError(
                f"--sheet: no sheet is named {wanted!r}. There are {listed(names, 20)}."
            )
        return load(found[0])
    shown = [
        each.name
        for each in book.sheets_metadata
        if str(each.visible).endswith(".Visible") and str(each.typ).endswith(".WorkSheet")
    ]
    sheets = [sheet for sheet in map(load, shown) if sheet.height]
    if len(sheets) > 1:
        ways = [(f"{sheet.height:,} rows", {"sheet": sheet.name}) for sheet in sheets[:10]]
        raise request.ambiguous("The workbook has several sheets.", *ways)
    if not sheets:
        raise request.empty()
    return sheets[0]


def _as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(cell if isinstance(cell, datetime.date) else clean_label(cell))
