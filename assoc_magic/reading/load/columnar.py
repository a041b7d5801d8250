"""Parquet and Feather. A column is read when it is first used."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
from pyarrow import feather, parquet

from ...errors import AssocError
from ..table import Table
from .arrow import lazy_table

_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


def columnar_table(parts: dict[Path, Path | bytes], kind: str, root: Path | None) -> Table:
    """One table of several files. A folder under ``root`` named store=007 gives a text column."""
    opened = {path: _Part(path, source, kind, root) for path, source in parts.items()}
    first, *others = opened.values()
    for part in others:
        if set(part.schema.names) != set(first.schema.names):
            raise AssocError(f"{part.path} has other columns than {first.path}: read them apart.")

    def fetch(position: int) -> Any:
        name = first.schema.names[position]
        chunks = [chunk for part in opened.values() for chunk in part.chunks(name)]
        if len({chunk.type for chunk in chunks}) > 1:
            plain = [c.dictionary_decode() if pa.types.is_dictionary(c.type) else c for c in chunks]
            with _reading(first.path, kind):
                tables = [pa.table([chunk], [name]) for chunk in plain]
                return pa.concat_tables(tables, promote_options="permissive")[0]
        return pa.chunked_array(chunks, None if chunks else first.schema.field(position).type)

    return lazy_table(first.schema, sum(part.size for part in opened.values()), fetch)


@contextmanager
def _reading(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        reason = str(error).partition("\n")[0]
        raise AssocError(f"{path} cannot be read as {kind.title()}: {reason}") from None


class _Part:
    def __init__(self, path: Path, source: Path | bytes, kind: str, root: Path | None) -> None:
        self.path, self.kind = path, kind
        opener = (
            partial(pa.BufferReader, source) if isinstance(source, bytes) else partial(str, source)
        )
        with _reading(path, kind):
            if kind == "parquet":
                with parquet.ParquetFile(opener()) as file:
                    self.schema, self.size = file.schema_arrow, file.metadata.num_rows
                self.read = partial(_parquet_column, opener)
            else:
                table = feather.read_table(opener())
                self.schema, self.size, self.read = table.schema, len(table), table.column
        folders = path.relative_to(root).parts[:-1] if root else ()
        pairs = (map(unquote, folder.split("=", 1)) for folder in folders if "=" in folder)
        self.constants = {name: value for name, value in pairs if name not in self.schema.names}
        for name in self.constants:
            self.schema = self.schema.append(pa.field(name, pa.string()))

    def chunks(self, name: str) -> list[pa.Array]:
        if name in self.constants:
            value = None if self.constants[name] == _NO_VALUE else self.constants[name]
            return [pa.repeat(pa.scalar(value, pa.string()), self.size)]
        with _reading(self.path, self.kind):
            return list(self.read(name).chunks)


def _parquet_column(opener: Any, name: str) -> pa.ChunkedArray:
    with parquet.ParquetFile(opener(), pre_buffer=False) as file:
        groups = [file.read_row_group(k, [name])[0] for k in range(file.num_row_groups)]
        kind = groups[0].type if groups else file.schema_arrow.field(name).type
    return pa.chunked_array([chunk for group in groups for chunk in group.chunks], kind)
