"""CSV, Parquet and Excel."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import AssocError
from ..frames import SET_COLUMNS
from .sheets import Sheet, glued, joined, numerals

_EXCEL_ROWS = 1_048_575  # below the header
_EXCEL_LETTERS = 32_767
_EXCEL_BYTES = 2**31 - 1  # a larger sheet needs ZIP64, which Excel reads unreliably
# Excel spells as _xHHHH_ what XML cannot hold, and an underscore that would start such a code.
_EXCEL_CODED = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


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
    """XlsxWriter lays out the workbook. It takes rows a cell at a time, so we add them after."""
    pages = [
        replace(sheet, name=f"{sheet.name} {k + 1}" if k else sheet.name, order=rows)
        for sheet in sheets
        for k, rows in enumerate(np.split(sheet.order, range(0, len(sheet.order), _EXCEL_ROWS)[1:]))
    ]
    parts = {f"xl/worksheets/sheet{k}.xml": page for k, page in enumerate(pages, 1)}
    with _empty_workbook(pages) as empty, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as book:
        for name in empty.namelist():
            with book.open(name, "w") as file:
                xml, size = empty.read(name), 0
                for piece in _filled(xml, parts[name]) if name in parts else [xml]:
                    if (size := size + len(piece)) > _EXCEL_BYTES:
                        raise AssocError("This is too much for an Excel sheet: export to .csv.")
                    file.write(piece)


def _empty_workbook(pages: list[Sheet]) -> ZipFile:
    try:
        import xlsxwriter
    except ImportError:
        raise AssocError("Writing Excel files needs a library: pip install xlsxwriter") from None

    file = BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for page in pages:
            worksheet = book.add_worksheet(page.name)
            worksheet.write_row(0, 0, page.header, book.add_format({"bold": True}))
            worksheet.freeze_panes(1, 0)
            for k, title in enumerate(page.header):
                worksheet.set_column(k, k, 45 if title in SET_COLUMNS else max(len(title) + 2, 11))
        book.add_worksheet("about").write_string(0, 0, pages[0].analysis.describe())
    return ZipFile(file)


def _filled(worksheet: bytes, page: Sheet) -> Iterator[Any]:
    """A worksheet's XML, with the rows put in below its header."""
    from xlsxwriter.utility import xl_col_to_name

    start, end, rest = worksheet.partition(b"</sheetData>")
    yield re.sub(rb'(<dimension ref="A1:[A-Z]+)1', rb"\g<1>%d" % (len(page.order) + 1), start)
    first = 2
    for batch in page.text_batches(_excel_text):
        rows = numerals(first, len(batch))
        first += len(batch)
        cells = (
            glued(f'<c r="{xl_col_to_name(k)}', rows, _cell(column))
            for k, column in enumerate(batch.columns)
        )
        yield joined(glued('<row r="', rows, '">', *cells, "</row>"))
    yield end + rest


def _cell(column: Any) -> Any:
    """Each cell's XML, from the end of its address. Excel has no infinity, so that is text."""
    text = column.cast(pa.string())
    as_text = glued('" t="inlineStr"><is><t>', text, "</t></is></c>")
    if not pa.types.is_string(column.type):
        return pc.if_else(pc.is_finite(column), glued('"><v>', text, "</v></c>"), as_text)
    if (pc.max(pc.utf8_length(text)).as_py() or 0) > _EXCEL_LETTERS:
        raise AssocError("An itemset is too long for an Excel cell: export to .csv.")
    return as_text


def _excel_text(name: str) -> str:
    return escape(_EXCEL_CODED.sub(lambda match: f"_x{ord(match[0]):04X}_", name), quote=False)
