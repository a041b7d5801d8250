"""The text formats of two mining tools: Weka's ARFF, and SPMF."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from ..data.baskets import LocalBaskets
from ..errors import AssocError
from .cleaning import clean_texts
from .columns import Column, Frame
from .layouts import read_frame
from .objects import cells_of_values
from .python_values import rows_of_lists
from .request import Request, listed
from .separators import plain_line_ends, split
from .words import are_flags, flag

_ARFF = re.compile(r"(?:\s*+%.*+)*+\s*+@relation\s.*\s*+(?:%.*\s*+)*+@attribute\s", re.IGNORECASE)
_SPMF = re.compile(r"(?:\s*+[%#].*+)*+\s*+@(?:CONVERTED_FROM_|ITEM=)")
_SEQUENCES = re.compile(r"(?:\s*+(?:\d+ )++-1 ++)++-2\s")
_UTILITIES = re.compile(r"\s*+\d+(?: \d+)++:[\d.]+:[\d.]+(?: [\d.]+)++\s")
_SPMF_NOTES = re.compile(rb"(?:\s*+[@%#][^\r\n]*+)*+")
_SPMF_NAME = re.compile(r"@ITEM=(-?\d+)=[ \t]*+([^\r\n]+)")


def is_arff(head: str) -> bool:
    return bool(_ARFF.match(head))


def is_spmf(head: str) -> bool:
    return bool(_SPMF.match(head) or _SEQUENCES.match(head) or _UTILITIES.match(head))


def read_spmf(data: bytes, request: Request) -> LocalBaskets:
    notes = _SPMF_NOTES.match(data)
    end = notes.end() if notes else 0
    metadata, body = data[:end], data[end:]
    if any(mark in body for mark in (b"@", b"%", b"#")):
        later = re.compile(rb"(?<![^\r\n])[@%#][^\r\n]*")
        metadata, body = b"\n".join([metadata, *later.findall(body)]), later.sub(b"", body)
    if b":" in body:
        body = re.sub(rb":[^\r\n]*", b"", body)
        request.note("Left out the utilities after each basket's colon.")
    rows = split(body, "space")
    if "-1" in rows.values:
        raise AssocError(
            "This SPMF file holds sequences, marked by -1, and not baskets: convert it to a "
            "transaction database first."
        )
    names = dict(_SPMF_NAME.findall(metadata.decode()))
    if not names:
        return request.finish(rows, "SPMF")
    if unnamed := [value for value in rows.values if value not in names]:
        request.note(f"These items have no @ITEM name, and keep their numbers: {listed(unnamed)}.")
    labels = [names.get(value, value) for value in rows.values]
    values, new_codes = clean_texts(labels, distinct=len(set(labels)) == len(labels))
    if len(values) < len(labels):
        request.note("Some item numbers share an @ITEM name, and count as one item.")
        return request.finish(rows.recoded((values, new_codes)), "SPMF with item names")
    return request.finish(replace(rows, values=values), "SPMF with item names")


def read_arff(text: str, request: Request) -> LocalBaskets:
    import arff

    text = plain_line_ends(text).replace("\t", " ")
    # Weka takes comments after a declaration, no space before its brace, and dates.
    text = re.sub(r"(?im)^ *(@attribute.*[}\w]) +%[^'\"\n]*$", r"\1", text)
    text = re.sub(r"(?im)^ *(@attribute +[^\s{'\"]+)\{", r"\1 {", text)
    text = re.sub(r"(?im)^ *(@attribute +(?:'[^']*'|\S+)) +date\b.*", r"\1 string", text)
    sparse = bool(re.search(r"(?im)^ *@data\s*(?:%.*\s*)*\{", text))
    try:
        parsed = arff.loads(text, return_type=arff.LOD if sparse else arff.DENSE)
    except arff.ArffException as error:
        raise AssocError(f"The ARFF data cannot be read: {error}") from None
    attributes, records = parsed["attributes"], parsed["data"]
    if sparse:
        return _read_sparse_arff(attributes, records, request)
    columns = [
        Column(name, len(values), partial(cells_of_values, values), None, isinstance(kind, list))
        for (name, kind), values in zip(attributes, zip(*records, strict=True), strict=False)
    ]
    frame = Frame(columns, len(records), skips_empty_rows=False)
    # Weka mines column=value items, so that is the reading of anything but plain one-hot data.
    options = request.options
    if not (options.basket or options.item or all(are_flags(c.values or [1]) for c in columns)):
        frame.default_layout = "table"
    return read_frame(frame, request)


def _read_sparse_arff(
    attributes: list[tuple[str, Any]], records: list[dict[int, Any]], request: Request
) -> LocalBaskets:
    if request.named_columns or request.options.layout not in (None, "onehot"):
        raise AssocError("Sparse ARFF is read whole, as one-hot: leave items out with --exclude.")

    def item(position: int, value: Any) -> str | None:
        name, kind = attributes[position]
        if value is None or isinstance(value, int | float):
            return name if value and value > 0 else None
        if isinstance(kind, list) and are_flags(kind):
            return name if flag(value) else None
        return f"{name}={value}"

    lists = [[item(*entry) for entry in record.items()] for record in records]
    return request.finish(rows_of_lists(lists), "sparse ARFF")
