"""JSON and GraphML."""

import json
import math
import re
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape as escape_xml

import pyarrow as pa
import pyarrow.compute as pc

from ...data.labels import Labels
from ..frames import SET_COLUMNS
from .sheets import Sheet, glued, joined, numerals

_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def write_json(path: Path, sheets: list[Sheet]) -> None:
    analysis = sheets[0].analysis
    about = {
        "n_baskets": analysis.n_baskets,
        "min_count": analysis.min_count,
        "min_confidence": float(analysis.options.confidence),
    }
    items = Labels(list(map(_json_item, analysis.labels.arrow.to_pylist())))
    with path.open("wb") as file:
        file.write(json.dumps(about).removesuffix("}").encode())
        for sheet in sheets:
            file.write(f',\n"{sheet.name}": ['.encode())
            for position, batch in enumerate(sheet.batches(items)):
                fields = [glued(f'"{name}": ', _json(batch[name])) for name in batch.column_names]
                rows = glued("\n{", pc.binary_join_element_wise(*fields, ", "), "}")
                file.writelines([b"," * bool(position), joined(rows, ",")])
            file.write(b"\n]")
        file.write(b"}\n")


def _json_item(item: object) -> str:
    """JSON has no infinity, so such an item is text."""
    is_endless = isinstance(item, float) and not math.isfinite(item)
    return json.dumps(str(item) if is_endless else item, ensure_ascii=False)


def _json(column: Any) -> Any:
    if pa.types.is_list(column.type):
        return glued("[", pc.binary_join(column, ", "), "]")
    return pc.if_else(pc.is_finite(column), column.cast(pa.string()), "null")  # JSON has no inf


def write_graphml(path: Path, sheets: list[Sheet]) -> None:
    """A node for each item and row. Edges run from left sides to rules, and on to right sides."""
    sheet = sheets[0]
    names = sheet.analysis.labels.names
    numeric = [name for name in sheet.header if name not in SET_COLUMNS]
    keys = {"label": ("label", "string"), "kind": ("kind", "string")}
    keys |= {f"m{k}": (name.replace(" ", "_"), "double") for k, name in enumerate(numeric)}
    kind = "itemset" if "itemsets" in sheet.header else "rule"
    used: set[int] = set()
    with path.open("wb") as file:
        file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
        file.write(b'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for key, (name, type_) in keys.items():
            attributes = f'id="{key}" for="node" attr.name="{name}" attr.type="{type_}"'
            file.write(f"<key {attributes}/>\n".encode())
        file.write(b'<graph edgedefault="directed">\n')
        done = 0
        for batch in sheet.batches(Labels(range(len(names)))):
            places = numerals(done + 1, len(batch))
            done += len(batch)
            values = {f"m{k}": _double(batch[name]) for k, name in enumerate(numeric)}
            ids = glued(kind, places)
            file.write(_nodes(ids, label=glued(f"{kind} ", places), kind=kind, **values))
            for side in (name for name in SET_COLUMNS if name in batch.column_names):
                codes = pc.list_flatten(batch[side])
                new = sorted(set(pc.unique(codes).to_pylist()) - used)
                used.update(new)
                labels = pa.array([_xml_text(names[code]) for code in new], pa.string())
                new_ids = pa.array([f"item{code}" for code in new], pa.string())
                file.write(_nodes(new_ids, label=labels, kind="item"))
                items = glued("item", codes.cast(pa.string()))
                rows = ids.take(pc.list_parent_indices(batch[side]))
                source, target = (rows, items) if side == "consequents" else (items, rows)
                file.write(joined(glued('<edge source="', source, '" target="', target, '"/>\n')))
        file.write(b"</graph>\n</graphml>\n")


def _double(column: Any) -> Any:
    """Numbers as Java spells them, which GraphML follows."""
    java = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}
    text = column.cast(pa.string())
    return pc.coalesce(pa.array(java.values()).take(pc.index_in(text, pa.array(java))), text)


def _nodes(ids: Any, **data: Any) -> Any:
    fields = (
        part for key, value in data.items() for part in (f'<data key="{key}">', value, "</data>")
    )
    return joined(glued('<node id="', ids, '">', *fields, "</node>\n"))


def _xml_text(text: str) -> str:
    return escape_xml(_NOT_XML.sub(lambda match: ascii(match[0])[1:-1], text))
