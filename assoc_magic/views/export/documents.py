"""JSON, GraphML and HTML."""

import json
import re
from html import escape
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape as escape_xml

import pyarrow as pa
import pyarrow.compute as pc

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
    items = Labels([json.dumps(i, ensure_ascii=False) for i in analysis.labels.arrow.to_pylist()])
    with path.open("w", encoding="utf-8") as file:
        file.write(json.dumps(about).removesuffix("}"))
        for sheet in sheets:
            file.write(f',\n"{sheet.name}": [')
            for position, batch in enumerate(sheet.batches(items)):
                fields = [_glued(f'"{name}": ', _json(batch[name])) for name in batch.column_names]
                rows = _glued("\n{", pc.binary_join_element_wise(*fields, ", "), "}")
                file.write("," * bool(position) + ",".join(rows.to_pylist()))
            file.write("\n]")
        file.write("}\n")


def _glued(*parts: Any) -> Any:
    """Columns of text and fixed pieces, joined row by row."""
    return pc.binary_join_element_wise(*parts, "")


def _json(column: Any) -> Any:
    if pa.types.is_list(column.type):
        return _glued("[", pc.binary_join(column, ", "), "]")
    return pc.if_else(pc.is_finite(column), column.cast(pa.string()), "null")  # JSON has no inf


def write_graphml(path: Path, sheets: list[Sheet]) -> None:
    """A node for each item and row. Edges run from left sides to rules, and on to right sides."""
    sheet = sheets[0]
    names = sheet.analysis.labels.names
    numeric = [name for name in next(sheet.batches()).column_names if name not in SET_COLUMNS]
    keys = {"label": ("label", "string"), "kind": ("kind", "string")}
    keys |= {f"m{k}": (name, "double") for k, name in enumerate(numeric)}
    kind = sheet.name.removesuffix("s")
    used: set[int] = set()
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for key, (name, type_) in keys.items():
            file.write(f'<key id="{key}" for="node" attr.name="{name}" attr.type="{type_}"/>\n')
        file.write('<graph edgedefault="directed">\n')
        done = 0
        for batch in sheet.batches(Labels(range(len(names)))):
            places = pa.array(range(done + 1, done + 1 + len(batch)), pa.int64()).cast(pa.string())
            done += len(batch)
            values = {f"m{k}": _double(batch[name]) for k, name in enumerate(numeric)}
            ids = _glued(kind, places)
            file.writelines(_nodes(ids, label=_glued(f"{kind} ", places), kind=kind, **values))
            for side in (name for name in SET_COLUMNS if name in batch.column_names):
                codes = pc.list_flatten(batch[side])
                new = sorted(set(pc.unique(codes).to_pylist()) - used)
                used.update(new)
                labels = pa.array([_xml_text(names[code]) for code in new], pa.string())
                new_ids = pa.array([f"item{code}" for code in new], pa.string())
                file.writelines(_nodes(new_ids, label=labels, kind="item"))
                items = _glued("item", codes.cast(pa.string()))
                rows = ids.take(pc.list_parent_indices(batch[side]))
                source, target = (rows, items) if side == "consequents" else (items, rows)
                edges = _glued('<edge source="', source, '" target="', target, '"/>\n')
                file.writelines(edges.to_pylist())
        file.write("</graph>\n</graphml>\n")


def _double(column: Any) -> Any:
    """Numbers as Java spells them, which GraphML follows."""
    text = pc.replace_substring(column.cast(pa.string()), "inf", "Infinity")
    return pc.replace_substring(text, "nan", "NaN")


def _nodes(ids: Any, **data: Any) -> list[str]:
    fields = (
        part for key, value in data.items() for part in (f'<data key="{key}">', value, "</data>")
    )
    lines: list[str] = _glued('<node id="', ids, '">', *fields, "</node>\n").to_pylist()
    return lines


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
