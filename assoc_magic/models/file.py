"""The file that holds a model: a Parquet table, with a JSON header in its metadata.

docs/model-file.md describes the format. Every later release must open what this one writes.
"""

import json
import os
import zlib
from collections.abc import Hashable, Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import AssocError, glimpse
from ..runtime.files import PathName, replacing

if TYPE_CHECKING:
    import pyarrow as pa

    from .estimator import RuleClassifier
    from .recommender import Recommender

FORMAT = 1
_HEADER, _CHECKSUM = b"assoc_magic", b"assoc_magic.crc32"

Header = dict[str, Any]


def plain(value: Hashable) -> Hashable:
    """A value that JSON and databases can hold. A date, for example, becomes its text."""
    if type(value) in (str, int, bool):
        return value
    if isinstance(value, np.number | np.bool_):
        return plain(value.item())
    return value if type(value) is float and abs(value) < np.inf else str(value)


def write(path: PathName, header: Header, table: "pa.Table", inputs: Iterable[PathName]) -> None:
    import pyarrow.parquet as pq

    text = json.dumps({"format": FORMAT, "rows": len(table)} | header).encode()
    details = {"compression": "zstd", "store_schema": False, "write_page_checksum": True}
    with replacing(path, inputs) as draft, pq.ParquetWriter(draft, table.schema, **details) as file:
        file.write_table(table)
        file.add_key_value_metadata({_HEADER: text, _CHECKSUM: str(zlib.crc32(text))})


def load(path: PathName) -> "Recommender | RuleClassifier":
    """The ``Recommender`` or ``RuleClassifier`` that ``save`` wrote. No code in a file is run."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    if not isinstance(path, str | os.PathLike):
        raise AssocError(f"load takes the path of a saved model, not {glimpse(path)}.")
    try:
        with open(os.path.expanduser(path), "rb") as stream:
            content = stream.read()
    except OSError as error:
        raise AssocError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if not content.startswith(b"PAR1"):
        raise _foreign(path)
    try:
        file = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True)
        header = _header(file.metadata.metadata or {}, path)
        table = file.read()
        check(len(table) == header["rows"])
        return _class_of(header["kind"], path)._restored(header, table)  # type: ignore[no-any-return]
    except AssocError:
        raise
    except (OSError, pa.ArrowException, ValueError, LookupError, TypeError) as error:
        raise AssocError(f"{path} is damaged: copy it again, or save the model again.") from error


def check(is_sound: object) -> None:
    """Stop reading a file that breaks the format's rules."""
    if not is_sound:
        raise ValueError("the file breaks the format's rules")


def _header(metadata: dict[bytes, bytes], path: PathName) -> Header:
    if _HEADER not in metadata:
        raise _foreign(path)
    header: Header = json.loads(metadata[_HEADER])
    if header["format"] > FORMAT:
        raise AssocError(
            f"{path} was saved by a newer assoc_magic, in format {header['format']}. "
            f"This one reads up to format {FORMAT}: upgrade it."
        )
    check(zlib.crc32(metadata[_HEADER]) == int(metadata[_CHECKSUM]))
    return header


def _class_of(kind: str, path: PathName) -> Any:
    if kind == "Recommender":
        return import_module(".recommender", __package__).Recommender
    if kind == "RuleClassifier":
        return import_module(".classifier", __package__).estimator_class()
    raise AssocError(f"{path} holds a {kind!r}, which needs a newer assoc_magic: upgrade it.")


def _foreign(path: PathName) -> AssocError:
    return AssocError(
        f"{path} is not a saved model: load opens what Recommender.save and RuleClassifier.save "
        "write. To read baskets, use am.read."
    )
