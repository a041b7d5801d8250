"""Opening a file, and choosing its reader by its name."""

import bz2
import gzip
import io
import json
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from ..data.baskets import LocalBaskets
from ..errors import AssocError, nearest
from ..runtime.jobs import checkpoint
from .frames import read_arrow_columns
from .objects import read_collection
from .request import Request, listed
from .special_formats import read_arff
from .text import read_text
from .tokenizer import line_at

_OPENERS: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_EXCEL = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_COLUMNAR = {".parquet": "parquet", ".pq": "parquet", ".feather": "feather", ".arrow": "feather"}
_BOM = "\ufeff".encode()


def file_kind(name: str) -> str:
    suffix = os.path.splitext(name)[1].lower()
    return "workbook" if suffix in _EXCEL else "arrow" if suffix in _COLUMNAR else "text"


def read_file(name: str, request: Request) -> LocalBaskets:
    path = Path(name).expanduser()
    try:
        if not path.exists():
            raise AssocError(_missing(name, path))
        if path.suffix.lower() in _COLUMNAR:
            return _read_columnar(path, request)
        data, suffix = _contents(path)
    except (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
        if "\n" in name:
            raise AssocError(_missing(name, path)) from None
        reason = getattr(error, "strerror", None) or error
        raise AssocError(f"{name[:200]} cannot be read: {reason}.") from None
    if suffix in _EXCEL:
        from .excel import read_excel

        return read_excel(data, suffix, request)
    data = as_utf8(data, request)
    if suffix in (".json", ".jsonl", ".ndjson"):
        return read_collection(_json(data.decode(), suffix, request), request, "JSON lists")
    return (
        read_arff(data.decode(), request) if suffix == ".arff" else read_text(data, request, suffix)
    )


def _missing(name: str, path: Path) -> str:
    if "\n" in name:
        return "read takes a path, but this is several lines of text: pass it to parse."
    if "://" in name:
        return f"{name} is a web address: download the file first, and give its path."
    variable = ", and no variable has that name" if name.isidentifier() else ""
    folder = path.parent.absolute()
    beside = [each.name for each in folder.iterdir()] if folder.is_dir() else []
    hint = nearest(path.name, beside[:2000]) or f" Check the path, from {Path.cwd()}."
    return f"There is no file {name}{variable}.{hint}"


def _contents(path: Path) -> tuple[bytes, str]:
    """A file's bytes, unpacked, and the suffix of what was inside."""
    suffix = path.suffix.lower()
    if suffix in _OPENERS:
        with _OPENERS[suffix](path) as file:
            return _in_pieces(file), Path(path.stem).suffix.lower()
    if suffix != ".zip":
        return path.read_bytes(), suffix
    with zipfile.ZipFile(path) as archive:
        names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        if len(names) != 1 or archive.getinfo(names[0]).flag_bits & 1:
            raise AssocError(f"{path} holds {listed(names) or 'nothing'}: unpack the file to read.")
        with archive.open(names[0]) as file:
            return _in_pieces(file), Path(names[0]).suffix.lower()


def _in_pieces(file: IO[bytes]) -> bytes:
    whole = io.BytesIO()
    while piece := file.read(1 << 22):
        checkpoint("Unpacking")
        whole.write(piece)
    return whole.getvalue()


def as_utf8(data: bytes | str, request: Request) -> bytes:
    """Checked UTF-8 with no byte-order mark, from text or in the file's one stated encoding."""
    if isinstance(data, str):
        try:
            return data.removeprefix("\ufeff").encode()
        except UnicodeEncodeError as error:
            line = data.count("\n", 0, error.start) + 1
            raise AssocError(f"There is a broken character on line {line:,}: retype it.") from None
    encoding = request.options.encoding
    if encoding is not None or not data.isascii():
        try:
            data = data.decode(encoding or "utf-8-sig").encode().removeprefix(_BOM)
        except LookupError:
            raise AssocError(
                f"--encoding {encoding} is not known: try gbk, cp1252 or utf-16."
            ) from None
        except UnicodeError as error:
            position = getattr(error, "start", 0) + 3 * (not encoding and data.startswith(_BOM))
            raise _wrong_encoding(line_at(data, position), request) from None
    if data.count(0, 0, 400) > min(len(data), 400) / 3:  # UTF-16 passes for UTF-8 full of NULs
        raise _wrong_encoding(1, request)
    return data


def _wrong_encoding(line: int, request: Request) -> AssocError:
    return AssocError(
        f"On line {line:,}, {request.origin.source} is not {request.options.encoding or 'UTF-8'} "
        "text. Give its encoding, such as --encoding gbk (Chinese), --encoding cp1252 (Western "
        "Windows) or --encoding utf-16 (Excel's Unicode Text)."
    )


def _json(text: str, suffix: str, request: Request) -> Any:
    """One JSON value or, where several follow each other, the list of them."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    space = json.decoder.WHITESPACE  # type: ignore[attr-defined]
    values, position = [], 0
    try:
        while (position := space.match(text, position).end()) < len(text):
            value, position = decoder.raw_decode(text, position)
            values.append(value)
            if not len(values) % 20_000:
                checkpoint("Reading", position / len(text))
    except json.JSONDecodeError as error:
        raise AssocError(
            f"{request.origin.source} is not valid JSON on line {error.lineno:,}, column "
            f"{error.colno:,}: {error.msg}."
        ) from None
    except RecursionError:
        raise AssocError("The JSON is nested too deeply: give a list of lists of items.") from None
    if len(values) != 1:
        return values
    nested = isinstance(values[0], list) and any(isinstance(v, list | dict) for v in values[0][:9])
    return values[0] if nested or suffix == ".json" else values


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    named = dict(pairs)
    if len(named) < len(pairs):
        twice = next(name for name, value in pairs if named[name] is not value or len(named) == 1)
        raise AssocError(f"A JSON object has the key {twice!r} twice: rename one.")
    return named


def _read_columnar(path: Path, request: Request) -> LocalBaskets:
    """Only the columns that are needed are read."""
    import pyarrow as pa
    import pyarrow.dataset as ds

    kind = _COLUMNAR[path.suffix.lower()]
    try:
        dataset = ds.dataset(path, format=kind, partitioning="hive" if path.is_dir() else None)
        names = dataset.schema.names
        return read_arrow_columns(
            dataset.schema,
            dataset.count_rows(),
            lambda position: dataset.to_table([names[position]]).column(0),
            request,
        )
    except pa.ArrowException as error:
        reason = str(error).partition("\n")[0]
        raise AssocError(f"{path} cannot be read as {kind.title()}: {reason}") from None
