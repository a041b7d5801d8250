"""HTML: one page that needs nothing from elsewhere."""

from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...markup import STYLE, html
from ..report import histograms_html, report_for_file
from ..tables import measure_text
from .sheets import Sheet, glued, joined

_STYLE = """
body{margin:2em}
.am.am-sheet{max-width:none;margin-top:1em}
.am-sheet input{font:inherit;padding:.3em .5em;margin:.3em .8em .5em 0;width:20em}
.am-sheet th button{all:unset;cursor:pointer}
.am-sheet th button:focus-visible{outline:2px solid var(--am-accent)}
.am-sheet th[aria-sort=ascending] button::after{content:" ▲"}
.am-sheet th[aria-sort=descending] button::after{content:" ▼"}
.am.am.am-sheet :is(td,th){text-align:right;white-space:nowrap}
.am.am.am-sheet :is(th:first-child,td:first-child,.am-two :is(td,th):nth-child(2)){text-align:left;
 white-space:pre-wrap;min-width:14em}
.am-sheet>button{font:inherit;margin-top:.5em}
""".replace("\n", "")


def write_html(path: Path, sheets: list[Sheet]) -> None:
    """The findings and the plots, then every row, in tables that can be searched and sorted."""
    analysis = sheets[0].analysis
    opening = report_for_file(analysis).html(histograms_html(analysis))
    start = (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        '<meta name="color-scheme" content="light dark"><title>Association rules</title>'
        f"<style>{STYLE}{_STYLE}</style></head><body>\n"
    )
    script = files(__package__).joinpath("tables.js").read_text("utf-8")
    with path.open("wb") as file:
        file.write((start + opening).encode())
        for sheet in sheets:
            file.write(_table_start(sheet).encode())
            for batch in sheet.captioned_batches(escape):
                columns = map(_readable, batch.column_names, batch.columns)
                cells = pc.binary_join_element_wise(*columns, "</td><td>")
                file.write(joined(glued("<tr><td>", cells, "</td></tr>\n")))
            file.write(b"</tbody></table></div></details>\n")
        file.write(f"<script>{script}</script></body></html>\n".encode())


def _table_start(sheet: Sheet) -> str:
    header = [*sheet.captions, *sheet.header]
    two_of_text = "am-two" * (header[0] != "itemsets")
    return (
        f'<details class="am am-sheet" data-rows="{sheet.name}"><summary class="am-heading">'
        f'All {sheet.name} ({len(sheet.order):,})</summary><div class="am-scroll">'
        f'<table class="{two_of_text}">\n'
        f"<thead><tr><th>{'</th><th>'.join(map(html, header))}</th></tr></thead><tbody>\n"
    )


def _readable(name: str, column: Any) -> Any:
    """Rules share most of their numbers, so each distinct one is spelt once."""
    if pa.types.is_string(column.type):
        return column
    values, places = np.unique(column.to_numpy(), return_inverse=True)
    spelt = [measure_text(name, value) for value in values.tolist()]
    return pa.array(spelt, pa.string()).take(places)
