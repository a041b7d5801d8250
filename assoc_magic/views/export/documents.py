"""JSON, GraphML and HTML."""

import json
import math
import re
from html import escape
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape as escape_xml

from ...labels import Labels
from ..frames import SET_COLUMNS
from ..markup import STYLE, number
from ..report import report_html
from .sheets import Sheet

_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def write_json(path: Path, sheets: list[Sheet]) -> None:
    analysis = sheets[0].analysis
    about = {
        "n_baskets": analysis.n_baskets,
        "min_count": analysis.min_count,
        "min_confidence": float(analysis.options.min_confidence),
    }
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    with path.open("w", encoding="utf-8") as file:
        file.write(encode(about).removesuffix("}"))
        for sheet in sheets:
            file.write(f',\n"{sheet.name}": [')
            separator = "\n"
            for batch in sheet.batches():
                for row in batch.to_pylist():
                    file.write(separator + encode({k: _finite(v) for k, v in row.items()}))
                    separator = ",\n"
            file.write("\n]")
        file.write("}\n")


def _finite(value: Any) -> Any:
    """JSON has no word for infinity or NaN."""
    return None if isinstance(value, float) and not math.isfinite(value) else value


def write_graphml(path: Path, sheets: list[Sheet]) -> None:
    """A node for each item and row. Edges run from left sides to rules, and on to right sides."""
    sheet = sheets[0]
    names = sheet.analysis.labels.names
    codes = Labels(range(len(names)))
    numeric = [name for name in next(sheet.batches()).column_names if name not in SET_COLUMNS]
    kind = sheet.name.removesuffix("s")
    written: set[int] = set()
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        keys = {"label": ("label", "string"), "kind": ("kind", "string")}
        keys |= {f"m{k}": (name, "double") for k, name in enumerate(numeric)}
        for key, (name, value_type) in keys.items():
            file.write(
                f'<key id="{key}" for="node" attr.name="{name}" attr.type="{value_type}"/>\n'
            )
        file.write('<graph edgedefault="directed">\n')
        rows = (row for batch in sheet.batches(codes) for row in batch.to_pylist())
        for place, row in enumerate(rows, 1):
            node = f"{kind}{place}"
            values = {f"m{k}": json.dumps(row[name]) for k, name in enumerate(numeric)}
            file.write(_node(node, label=f"{kind} {place}", kind=kind, **values))
            for side in SET_COLUMNS:
                for code in row.get(side, ()):
                    if code not in written:
                        written.add(code)
                        file.write(_node(f"item{code}", label=_xml_text(names[code]), kind="item"))
                    ends = (node, f"item{code}") if side == "consequents" else (f"item{code}", node)
                    file.write('<edge source="{}" target="{}"/>\n'.format(*ends))
        file.write("</graph>\n</graphml>\n")


def _node(node: str, **data: str) -> str:
    fields = "".join(f'<data key="{key}">{value}</data>' for key, value in data.items())
    return f'<node id="{node}">{fields}</node>\n'


def _xml_text(text: str) -> str:
    return escape_xml(_NOT_XML.sub(lambda match: ascii(match[0])[1:-1], text))


def write_html(path: Path, sheets: list[Sheet]) -> None:
    """The report with its plots, then every row. The file needs nothing from elsewhere."""
    with path.open("w", encoding="utf-8") as file:
        file.write(
            '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
            '<meta name="color-scheme" content="light dark"><title>Association rules</title>'
            f"<style>body{{margin:2em}}summary{{cursor:pointer}}{STYLE}</style></head><body>\n"
        )
        file.write(report_html(sheets[0].analysis, plots=True))
        for sheet in sheets:
            file.write(
                '<details class="am" style="max-width:none"><summary class="am-heading">'
                f"All {sheet.name} ({len(sheet.order):,})</summary><table>\n"
            )
            for position, batch in enumerate(sheet.text_batches()):
                if not position:
                    file.write(f"<tr><th>{'</th><th>'.join(batch.column_names)}</th></tr>\n")
                for cells in zip(*batch.to_pydict().values(), strict=True):
                    texts = (escape(c) if isinstance(c, str) else number(c) for c in cells)
                    file.write(f"<tr><td>{'</td><td>'.join(texts)}</td></tr>\n")
            file.write("</table></details>\n")
        file.write("</body></html>\n")
