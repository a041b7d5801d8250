"""CSV, Parquet and Excel."""

import codecs
import math
from itertools import chain
from pathlib import Path
from typing import Any

from ...errors import AssocError
from ..frames import SET_COLUMNS
from .sheets import Sheet

_EXCEL_ROWS = 1_048_576


def write_csv(path: Path, sheets: list[Sheet]) -> None:
    import pyarrow.csv

    with path.open("wb") as file:
        file.write(codecs.BOM_UTF8)  # without it, Excel misreads every accent
        for number, batch in enumerate(sheets[0].text_batches()):
            pyarrow.csv.write_csv(batch, file, pyarrow.csv.WriteOptions(include_header=not number))


def write_parquet(path: Path, sheets: list[Sheet]) -> None:
    import pyarrow.parquet

    batches = sheets[0].batches()
    first = next(batches)
    with pyarrow.parquet.ParquetWriter(path, first.schema) as writer:
        for batch in chain([first], batches):
            writer.write_table(batch)


def write_excel(path: Path, sheets: list[Sheet]) -> None:
    try:
        import xlsxwriter
    except ImportError:
        raise AssocError("Writing Excel files needs a library: pip install xlsxwriter") from None

    options = {"constant_memory": True, "use_zip64": True, "tmpdir": str(path.parent)}
    book = xlsxwriter.Workbook(path, options)  # as a context, it would zip up a failed export too
    for sheet in sheets:
        _fill_worksheets(book, sheet)
    book.add_worksheet("about").write_string(0, 0, sheets[0].analysis.describe())
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None


def _fill_worksheets(book: Any, sheet: Sheet) -> None:
    """Rows that one worksheet cannot hold go on to "rules 2" and so on."""
    batches = sheet.text_batches()
    first = next(batches)
    page = _new_worksheet(book, sheet.name, first.column_names)
    n_pages, row = 1, 1
    for batch in chain([first], batches):
        for cells in zip(*batch.to_pydict().values(), strict=True):
            if row == _EXCEL_ROWS:
                n_pages, row = n_pages + 1, 1
                page = _new_worksheet(book, f"{sheet.name} {n_pages}", first.column_names)
            for column, cell in enumerate(cells):
                if not isinstance(cell, str) and math.isfinite(cell):
                    page.write_number(row, column, cell)
                elif page.write_string(row, column, str(cell)):
                    raise AssocError("An itemset is too long for an Excel cell: export to .csv.")
            row += 1


def _new_worksheet(book: Any, name: str, header: list[str]) -> Any:
    page = book.add_worksheet(name)
    page.write_row(0, 0, header, book.add_format({"bold": True}))
    page.freeze_panes(1, 0)
    for column, title in enumerate(header):
        page.set_column(column, column, 45 if title in SET_COLUMNS else max(len(title) + 2, 11))
    return page
