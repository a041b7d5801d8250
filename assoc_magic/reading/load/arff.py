"""Weka's ARFF, dense or sparse."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...errors import AssocError
from ..cleaning import code_values
from ..coding import renumber, translate
from ..numerals import number
from ..request import Request
from ..table import Cells, Column, Table
from ..words import are_flags, flag
from .text import Text

_START = re.compile(r"(?:\s*+%.*+)*+\s*+@relation\s", re.IGNORECASE)
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[{}]|%.*|[^\s,{}%]+""")
_SPECIAL = re.compile(r"""['"{%\s]""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


@dataclass
class _Attribute:
    name: str
    declared: list[str] | None  # the values of a nominal attribute
    is_numeric: bool
    cells: list[str] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)  # of the cells, in sparse data

    def is_one_hot(self, is_sparse: bool) -> bool:
        values = self.declared or set(map(_unquoted, set(self.cells))) - {None} or ["0"]
        return are_flags(values) or (is_sparse and self.is_numeric)


def is_arff(head: str) -> bool:
    return bool(_START.match(head)) and "@attribute" in head.lower()


def arff_table(text: Text, request: Request) -> Table:
    lines = text.whole.split("\n")
    start = next((k for k, line in enumerate(lines) if line.strip()[:5].lower() == "@data"), None)
    if start is None:
        raise AssocError("The ARFF data has no @data line.")
    declarations = (_tokens(line) for line in lines[:start] if line.strip()[:2].lower() == "@a")
    attributes = [_attribute(*tokens[1:]) for tokens in declarations]
    records = [(k, tokens) for k in range(start + 1, len(lines)) if (tokens := _tokens(lines[k]))]
    weights = [_pop_weight(tokens) for _, tokens in records]
    _deal(records, attributes, text)
    is_sparse = any(tokens[0] == "{" for _, tokens in records)
    # Weka mines column=value items, so that is the reading of anything but one-hot data.
    layout = "onehot" if all(each.is_one_hot(is_sparse) for each in attributes) else "table"
    size, keeps_zeros = len(records), (request.options.layout or layout) == "table"
    columns = [_column(each, size, keeps_zeros) for each in attributes]
    table = Table(columns, size, lambda row: text.place(records[row][0]), format="ARFF")
    for attribute, column in zip(attributes, columns, strict=True):
        _check(attribute, column, table)
    if not (request.options.basket or request.options.item):
        table.options = {"layout": layout}
    if set(weights) - {"1"}:
        table.spare.append(Column("instance weight", size, lambda: Cells(*code_values(weights))))
        table.options = {**table.options, "weight": "instance weight"}
    return table


def _tokens(line: str) -> list[str]:
    if not _SPECIAL.search(line):
        return line.split(",") if line else []
    return [token for token in _TOKEN.findall(line) if token[0] != "%"]


def _unquoted(token: str) -> str | None:
    if token[:1] not in ("'", '"'):
        return None if token == "?" else token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])


def _attribute(name: str = "", kind: str = "", *rest: str) -> _Attribute:
    if kind.lower() in ("", "relational"):
        raise AssocError(f"The ARFF attribute {name} must be nominal, numeric, a string or a date.")
    declared = [_unquoted(token) or "?" for token in rest[:-1]] if kind == "{" else None
    return _Attribute(
        _unquoted(name) or "?", declared, kind.lower() in ("numeric", "real", "integer")
    )


def _pop_weight(tokens: list[str]) -> str:
    if len(tokens) < 4 or tokens[-1] != "}" or tokens[-3] != "{":
        return "1"
    weight = tokens[-2]
    del tokens[-3:]
    return weight


def _deal(records: list[tuple[int, list[str]]], attributes: list[_Attribute], text: Text) -> None:
    """Hand each record's values to their attributes."""
    dense = [(row, tokens) for row, (_, tokens) in enumerate(records) if tokens[0] != "{"]
    for row, (line, tokens) in enumerate(records):
        try:
            if tokens[0] == "{":
                for position, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
                    attributes[int(position)].cells.append(token)
                    attributes[int(position)].rows.append(row)
            elif len(tokens) != len(attributes):
                raise ValueError
        except (ValueError, IndexError):
            raise AssocError(
                f"The ARFF row on {text.place(line)} does not fit its {len(attributes)} attributes."
            ) from None
    rows = [row for row, _ in dense]
    for attribute, cells in zip(attributes, zip(*(t for _, t in dense), strict=True), strict=False):
        attribute.cells += cells
        attribute.rows += rows


def _column(attribute: _Attribute, size: int, keeps_zeros: bool) -> Column:
    """What a sparse row omits is 0, or the first declared value."""
    omitted = repr(attribute.declared[0]) if attribute.declared else "0"
    tokens, codes = code_values([*attribute.cells, omitted])
    rows: Any = np.array(attribute.rows, np.int64)
    codes, default = codes[:-1], codes[-1]
    is_absent = flag(_unquoted(omitted)) is False and are_flags(attribute.declared or [0])
    if len(rows) == size or keeps_zeros or not is_absent:
        given, codes = codes, np.full(size, default, np.int32)
        codes[rows], rows = given, None
    values, new_codes = code_values(list(map(_unquoted, tokens)))
    used, codes = renumber(translate(codes, new_codes), len(values))
    cells = Cells([values[code] for code in used.tolist()], codes, rows)
    return Column(attribute.name, size, lambda: cells, categorical=attribute.declared is not None)


def _check(attribute: _Attribute, column: Column, table: Table) -> None:
    declared = {value.strip() for value in attribute.declared or ()}
    for code, value in enumerate(column.values):
        if number(value) is None if attribute.is_numeric else declared and value not in declared:
            place = table.place(int(np.argmax(column.codes == code)))
            raise AssocError(f"{value!r} on {place} is no value of the attribute {column.title}.")
