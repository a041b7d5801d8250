"""Workbooks. A sheet becomes text, so it gives the same items as when it is saved as CSV."""

import csv
import io
from functools import partial
from typing import Any

import python_calamine as calamine

from ...errors import AssocError
from ..cleaning import clean_label
from ..names import name_key
from ..request import Request, listed
from .text import Text


def sheet_text(data: bytes, name: str, request: Request) -> Text:
    can_merge = b"application/vnd.oasis" not in data[:100]
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = _chosen_sheet(book, can_merge, request)
        cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        merged = sheet.merged_cell_ranges if can_merge else None
    except calamine.CalamineError as error:
        raise AssocError(f"{name} cannot be read as a workbook ({error}).") from None
    for (top, left), (bottom, _) in merged or ():
        for row in cells[top + 1 : bottom + 1]:  # an order number merged down beside its lines
            row[left : left + 1] = cells[top][left : left + 1]
    rows = [list(map(_as_text, row)) for row in cells]
    if all(sum(map(bool, row)) < 2 for row in rows):  # whole lines, pasted into one column
        return Text(
            "\n".join("".join(r).replace("\n", ",") for r in rows).encode(), sheet=sheet.name
        )
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return Text(text.getvalue().encode(), sep="\t", sheet=sheet.name)


def _chosen_sheet(book: Any, can_merge: bool, request: Request) -> Any:
    load = partial(book.get_sheet_by_name, load_merged_cells=can_merge)
    names, wanted = book.sheet_names, request.options.sheet
    if wanted is not None:
        found = [name for name in names if name == wanted]
        found = found or [name for name in names if name_key(name) == name_key(wanted)]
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
    sheets = sorted((s for s in map(load, shown) if s.height), key=lambda sheet: -sheet.height)
    if len(sheets) > 1:
        ways = [(f"{sheet.height:,} rows", {"sheet": sheet.name}) for sheet in sheets[:10]]
        raise request.ambiguous("The workbook has several sheets.", *ways)
    if not sheets:
        raise request.empty()
    return sheets[0]


def _as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, calamine.CellError):
        return cell.value
    return str(cell).upper() if isinstance(cell, bool) else str(clean_label(cell))
