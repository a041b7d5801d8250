"""CSV, Parquet and Excel."""

import codecs
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import AssocError
from ...rules.measures import MEASURES
from ..frames import SET_COLUMNS
from ..report import about
from ..tables import SHARES
from .sheets import Sheet

_EXCEL_ROWS = 1_048_575  # below the header
_EXCEL_LETTERS = 32_767
_NUMBER_FORMATS = {
    **dict.fromkeys(SHARES, "0.00%"),
    **{name: "#,##0" for name, measure in MEASURES.items() if measure.whole},
    **{name: "#,##0.00" for name, measure in MEASURES.items() if measure.money},
    "expected": "#,##0.0",
    "lift": "0.00",
}
_WIDTHS = {**dict.fromkeys(SET_COLUMNS, 45), "name": 35, "finding": 80}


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
    """The rules come first, where programs look for them, but the book opens on the findings."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError, FileSizeError

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": scratch})
        try:
            for page in chain.from_iterable(map(_pages, sheets)):
                _fill(_new_worksheet(book, page), page)
            last = book.add_worksheet("about")
            for row, line in enumerate(about(sheets[0].analysis)):
                last.write_string(row, 0, _plain(line))
            book.close()
        except FileSizeError:  # it would need ZIP64, which Excel reads unreliably
            raise AssocError("This is too much for an Excel sheet: export to .csv.") from None
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            for worksheet in book.worksheets():  # the library closes these only on success
                with suppress(OSError):
                    worksheet.row_data_fh.close()


def _pages(sheet: Sheet) -> list[Sheet]:
    parts = np.split(sheet.order, range(0, len(sheet.order), _EXCEL_ROWS)[1:])
    captions = {title: list(map(_plain, texts)) for title, texts in sheet.captions.items()}
    return [
        replace(
            sheet, name=f"{sheet.name} {k + 1}" if k else sheet.name, order=rows, captions=captions
        )
        for k, rows in enumerate(parts)
    ]


def _new_worksheet(book: Any, page: Sheet) -> Any:
    worksheet, header = book.add_worksheet(page.name), [*page.captions, *page.header]
    for k, title in enumerate(header):
        style = {"num_format": _NUMBER_FORMATS.get(title, 0), "text_wrap": title in page.captions}
        width = _WIDTHS.get(title, max(len(title) + 4, 12))  # with room for the filter's button
        worksheet.set_column(k, k, width, book.add_format(style))
    worksheet.write_row(0, 0, header, book.add_format({"bold": True}))
    worksheet.freeze_panes(1, 0)
    worksheet.autofilter(0, 0, len(page.order), len(header) - 1)
    if page.name == "findings" and len(page.order):
        worksheet.activate()
    return worksheet


def _fill(worksheet: Any, page: Sheet) -> None:
    done = 1
    for batch in page.captioned_batches():
        writers = list(enumerate(_cell_writer(worksheet, column) for column in batch.columns))
        rows = zip(*(column.to_pylist() for column in batch.columns), strict=True)
        for row, cells in enumerate(rows, done):
            for k, write in writers:
                write(row, k, cells[k])
        done += len(batch)


def _cell_writer(worksheet: Any, column: Any) -> Callable[[int, int, Any], object]:
    """Excel has no infinity, so that is text."""

    def write_any(row: int, k: int, value: float) -> None:
        if math.isfinite(value):
            worksheet.write_number(row, k, value)
        else:
            worksheet.write_string(row, k, str(value))

    if not pa.types.is_string(column.type):
        return worksheet.write_number if pc.all(pc.is_finite(column)).as_py() else write_any
    if (pc.max(pc.utf8_length(column)).as_py() or 0) > _EXCEL_LETTERS:
        raise AssocError("An itemset is too long for an Excel cell: export to .csv.")
    return worksheet.write_string  # type: ignore[no-any-return]


def _plain(text: str) -> str:
    """XlsxWriter would take a cell of the form ``<r>…</r>`` for markup."""
    return f"{text} " if text.endswith("</r>") else text
