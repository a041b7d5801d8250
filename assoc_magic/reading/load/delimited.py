"""Large CSV files with a header, through Arrow's reader."""

import csv
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from ...runtime.jobs import run_tasks
from ..cleaning import clean_label
from ..names import name_key, role
from ..table import Cells, Column, Table, text_cells
from .arrow import arrow_cells

_BLOCK_BYTES = 1 << 22


def delimited_table(data: bytes, sep: str, skip: int, wanted: Sequence[Any] | None) -> Table | None:
    """None unless each line is one full row, since Arrow would read any other file differently.

    The ``wanted`` columns, or else all, are read at once, and any other when it is first used.
    """
    start = 0
    for _ in range(skip):
        start = data.find(b"\n", start) + 1
    stop = data.find(b"\n", start) + 1
    header = data[start:stop].strip(b"\r\n")
    if len(sep.encode()) > 1 or sep == " " or f'{sep} "'.encode() in data[: 1 << 16] or not header:
        return None
    names = list(map(clean_label, next(csv.reader([header.decode()], delimiter=sep))))
    keys = set(map(name_key, wanted or ()))
    first = [
        k
        for k, name in enumerate(names)
        if wanted is None or name_key(name) in keys or role(name) == "quantity"
    ]
    read = partial(_read, pa.py_buffer(data)[stop:], sep, len(names))
    try:
        columns = read(first or [0])
    except pa.ArrowInvalid:
        return None
    size = len(next(iter(columns.values())))

    def cells(position: int) -> Cells:
        raw = columns.pop(position) if position in columns else read([position])[position]
        return text_cells(arrow_cells(names[position], raw))

    made = [
        Column(f"Unnamed: {k}" if name is None else name, size, partial(cells, k))
        for k, name in enumerate(names)
    ]
    checks: list[Callable[[], int]] = [
        partial(_count_lines, data, stop),
        *(partial(_warm, made[k]) for k in columns),
    ]
    n_lines, *repeated = run_tasks("Reading", checks, lambda check: check(), len(checks[:4]))
    return Table(made, size) if n_lines == size and not all(repeated) else None


def _read(body: pa.Buffer, sep: str, width: int, positions: list[int]) -> dict[int, Any]:
    chosen = list(map(str, positions))
    table = arrow_csv.read_csv(
        pa.BufferReader(body),
        arrow_csv.ReadOptions(column_names=list(map(str, range(width))), block_size=_BLOCK_BYTES),
        arrow_csv.ParseOptions(delimiter=sep),
        arrow_csv.ConvertOptions(
            include_columns=chosen,
            column_types=dict.fromkeys(chosen, pa.dictionary(pa.int32(), pa.string())),
            check_utf8=False,
        ),
    )
    return dict(zip(positions, table.columns, strict=True))


def _warm(column: Column) -> bool:
    """Code a column, and say whether its name is among its cells, as in a repeated header."""
    distinct = column.cells.distinct
    return column.name in distinct if isinstance(distinct, list) else False


def _count_lines(data: bytes, start: int) -> int:
    stop = len(data)
    while data[stop - 1] in b"\r\n":
        stop -= 1
    chars = np.frombuffer(data, np.uint8, stop)
    blocks = (chars[k : k + (1 << 18)] for k in range(start, stop, 1 << 18))
    return 1 + sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks)
