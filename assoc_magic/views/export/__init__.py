"""Write a result to a file, whole or not at all."""

import os
from collections.abc import Callable
from pathlib import Path

from ...analysis.run import Analysis
from ...errors import AssocError, LimitError
from ...runtime.files import replacing
from . import documents, spreadsheets
from .sheets import Sheet, sheet

_BOTH = ("rules", "itemsets")
# By suffix: the writer, and the tables that it takes by default.
_FORMATS: dict[str, tuple[Callable[[Path, list[Sheet]], None], tuple[str, ...]]] = {
    ".csv": (spreadsheets.write_csv, ("rules",)),
    ".xlsx": (spreadsheets.write_excel, _BOTH),
    ".parquet": (spreadsheets.write_parquet, ("rules",)),
    ".json": (documents.write_json, _BOTH),
    ".graphml": (documents.write_graphml, ("rules",)),
    ".html": (documents.write_html, _BOTH),
}
SUFFIXES = tuple(_FORMATS)


def export(analysis: Analysis, path: str | os.PathLike[str], what: str | None = None) -> None:
    target = Path(path)
    if target.suffix.lower() not in _FORMATS:
        raise AssocError(
            f"Cannot export to {target.name!r}: end the name in {', '.join(SUFFIXES)}."
        )
    if what not in (None, *_BOTH):
        raise AssocError(f'what is "rules" or "itemsets", not {what!r}.')
    write, tables = _FORMATS[target.suffix.lower()]
    try:
        sheets = [sheet(analysis, name) for name in ([what] if what else tables)]
    except LimitError as error:
        raise LimitError(f'{error} export(path, "itemsets") needs no rules.') from None
    with replacing(path) as draft:
        write(draft, sheets)
