"""Arrow's columns as ours. Every typed column comes this way, so a value has one form as an item.

Arrow's own conversions to and from NumPy import pandas, so they are avoided for plain numbers.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...data.ragged import offsets_of
from ...runtime.kernels import Array
from ..cleaning import clean_distinct, clean_label
from ..coding import renumber, run_starts, translate
from ..table import NESTED, Cells, Column, Rows, Table, unreadable

_MANY = 20_000  # distinct values, which are then checked by Arrow rather than cleaned by Python
_UNTIDY = r"^ | $|[^ -~]|^\D{0,12}$|^\("  # or a word, which may stand for a missing key
_LOOK = 4096  # rows that show whether equal values come in runs


@dataclass(frozen=True)
class Many:
    """Many distinct values, which become Python objects only on demand."""

    values: pa.Array

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, some: Any) -> Any:
        if isinstance(some, int):
            return clean_label(self.values[some].as_py())
        return type(self)(
            self.values[some] if isinstance(some, slice) else _take(self.values, some)
        )

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist())

    def tolist(self) -> list[Any]:
        return list(self.values.to_pylist())


class Moments(Many):
    def tolist(self) -> list[Any]:
        return list(map(clean_label, super().tolist()))

    def clock(self) -> Array:
        """As the clocks of their own zone showed them."""
        local = pc.local_timestamp(self.values) if self.values.type.tz else self.values
        return np.from_dlpack(local.cast(pa.int64())).view(f"M8[{local.type.unit}]").astype("M8[s]")


def _take(values: pa.Array, positions: Array) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(positions, np.int64))
    return values.take(pa.Array.from_buffers(pa.int64(), len(positions), [None, buffer]))


def arrow_table(table: pa.Table) -> Table:
    return lazy_table(table.schema, len(table), table.column)


def lazy_table(schema: pa.Schema, size: int, fetch: Callable[[int], Any]) -> Table:
    """A table whose columns are fetched when they are first used."""
    columns = [
        lazy_column(field.name, field.type, size, partial(fetch, position))
        for position, field in enumerate(schema)
    ]
    saved = (schema.pandas_metadata or {}).get("index_columns", [])
    index = [column for column in columns if column.name in saved]
    rest = [column for column in columns if column not in index]
    named = [column.name for column in rest] != list(map(str, range(len(rest))))
    if len(index) == 1 and rest and index[0].is_unique:  # as in the pandas frame that was saved
        return Table(rest, size, named=named, spare=index, ids=index[0].head(size))
    return Table(index + rest, size, named=named)


def arrow_column(name: Any, values: "pa.Array | pa.ChunkedArray") -> Column:
    return lazy_column(name, values.type, len(values), lambda: values)


def lazy_column(name: Any, kind: pa.DataType, size: int, fetch: Callable[[], Any]) -> Column:
    is_coded = pa.types.is_dictionary(kind) or pa.types.is_run_end_encoded(kind)
    if hasattr(kind, "value_type") and not is_coded:
        return Column(name, size, load_lists=lambda: _lists(name, fetch()))
    if pa.types.is_nested(kind) and not is_coded:
        return Column(name, size)
    categorical = pa.types.is_dictionary(kind)
    return Column(name, size, lambda: arrow_cells(name, fetch()), categorical=categorical)


def arrow_cells(name: Any, values: "pa.Array | pa.ChunkedArray") -> Cells:
    kind = values.type
    chunks = values.chunks if isinstance(values, pa.ChunkedArray) else [values]
    del values  # so that each chunk is freed once it is coded
    if isinstance(kind, pa.BaseExtensionType):  # such as a UUID, which cannot be hashed
        distinct, codes = _coded([chunk.storage for chunk in chunks])
        return _cleaned(kind.wrap_array(distinct), codes)
    if pa.types.is_run_end_encoded(kind):
        chunks = [pc.run_end_decode(chunk) for chunk in chunks]
    elif pa.types.is_nested(kind):
        raise unreadable(name, NESTED)
    if pa.types.is_null(kind) or not any(map(len, chunks)):
        return Cells([], np.full(sum(map(len, chunks)), -1, np.int32))
    return _cleaned(*_coded(chunks))


def _coded(chunks: list[pa.Array]) -> tuple[pa.Array, Array]:
    """The distinct values in order of first use, and each row's code.

    Each chunk is shrunk alone, to its dictionary or its runs, and what is left is hashed once.
    """
    is_dictionary = pa.types.is_dictionary(chunks[0].type)
    in_runs = not is_dictionary and _comes_in_runs(chunks[0])
    ends = offsets_of(list(map(len, chunks)))
    parts = [_shrunk(chunks.pop(0), in_runs) for _ in range(len(chunks))]
    heads = pa.concat_arrays([head for head, _ in parts]) if len(parts) > 1 else parts[0][0]
    starts = offsets_of([len(head) for head, _ in parts])
    distinct, shared = _encoded(heads)
    if not in_runs and not is_dictionary:
        return distinct, shared
    codes = np.empty(ends[-1], np.int32)
    for k, (_, spread) in enumerate(parts):
        own = shared[starts[k] : starts[k + 1]]
        codes[ends[k] : ends[k + 1]] = np.repeat(own, spread) if in_runs else translate(spread, own)
    return distinct, codes


def _shrunk(chunk: pa.Array, in_runs: bool) -> tuple[pa.Array, Any]:
    if pa.types.is_dictionary(chunk.type):
        used, codes = renumber(_integers(chunk.indices, -1), len(chunk.dictionary))
        return _take(_hashable(chunk.dictionary), used), codes
    if not in_runs:
        return _hashable(chunk), None
    runs = pc.run_end_encode(_hashable(chunk))
    return runs.values, np.diff(_integers(runs.run_ends, 0), prepend=np.int32(0))


def _hashable(values: pa.Array) -> pa.Array:
    if pa.types.is_string(values.type) or pa.types.is_string_view(values.type):
        return values.cast(pa.large_string())
    if pa.types.is_binary_view(values.type):
        return values.cast(pa.large_binary())
    return values.cast(pa.float32()) if pa.types.is_float16(values.type) else values


def _comes_in_runs(chunk: pa.Array) -> bool:
    head = _hashable(chunk[:_LOOK])
    return len(head) > 100 and len(pc.run_end_encode(head).values) < 0.7 * len(head)


def _encoded(values: pa.Array) -> tuple[pa.Array, Array]:
    """Sorted whole numbers, as keys often are, need no hash table."""
    if pa.types.is_integer(values.type) and not values.null_count:
        whole = np.from_dlpack(values)
        if all((part[1:] >= part[:-1]).all() for part in (whole[:_LOOK], whole)):
            starts = run_starts(whole)
            lengths = np.diff(starts, append=len(whole))
            return _take(values, starts), np.repeat(np.arange(len(starts), dtype=np.int32), lengths)
    coded = values.dictionary_encode()
    return coded.dictionary, _integers(coded.indices, -1)


def _integers(values: pa.Array, blank: int) -> Array:
    """Whole numbers as int32, with ``blank`` for a null."""
    if not len(values):
        return np.empty(0, np.int32)
    values = values.cast(pa.int32())
    validity, data = values.buffers()
    span = slice(values.offset, values.offset + len(values))
    whole = np.frombuffer(data, np.int32, span.stop)[span]
    if not values.null_count:
        return whole
    valid = np.unpackbits(np.frombuffer(validity, np.uint8), bitorder="little")[span]
    return np.where(valid, whole, np.int32(blank))


def _cleaned(distinct: pa.Array, codes: Array) -> Cells:
    kind = distinct.type
    if pa.types.is_integer(kind):
        return Cells(np.from_dlpack(distinct), codes)
    if len(distinct) > _MANY and pa.types.is_timestamp(kind):
        return Cells(Moments(distinct), codes)
    is_long_text = len(distinct) > _MANY and pa.types.is_large_string(kind)
    if is_long_text and not pc.any(pc.match_substring_regex(distinct, _UNTIDY)).as_py():
        return Cells(Many(distinct), codes)
    is_narrow = pa.types.is_float32(kind)
    raw = list(np.from_dlpack(distinct)) if is_narrow else distinct.to_pylist()
    values, new_codes = clean_distinct(raw)
    return Cells(values, codes if len(values) == len(raw) else translate(codes, new_codes))


def _lists(name: Any, lists: Any) -> tuple[Rows, Array]:
    distinct, codes, _ = arrow_cells(name, pc.list_flatten(lists))
    lengths = pc.list_value_length(lists)
    lengths = lengths.combine_chunks() if isinstance(lengths, pa.ChunkedArray) else lengths
    widths = _integers(lengths, -1)
    values = distinct if isinstance(distinct, list) else distinct.tolist()
    return Rows(offsets_of(np.maximum(widths, 0)), codes, values), widths >= 0
