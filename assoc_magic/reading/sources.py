"""Telling sources apart, and handing each to its reader."""

import os
from typing import Any

from ..data.baskets import Baskets
from . import frames
from .files import as_utf8, file_kind, read_file
from .objects import holds_baskets, read_collection
from .request import Request
from .text import read_text


def source_kind(source: Any) -> str:
    """Sources of one kind take the same options.

    >>> source_kind("a.csv.gz"), source_kind([["tea"]]), source_kind([{"item": "tea"}])
    ('text', 'lists', 'records')
    """
    if isinstance(source, str | os.PathLike):
        return file_kind(os.fsdecode(source))
    libraries = {kind.__module__.partition(".")[0] for kind in type(source).__mro__}
    if "pyspark" in libraries:
        return "spark"
    if "pandas" in libraries:
        return "pandas"
    if "scipy" in libraries and hasattr(source, "tocsr"):
        return "sparse"
    if "numpy" in libraries and hasattr(source, "__len__"):
        return "array"
    if libraries & {"polars", "pyarrow"} or hasattr(source, "__arrow_c_stream__"):
        return "arrow"
    if hasattr(source, "read") and hasattr(source, "readline"):
        return "text"
    return "lists" if holds_baskets(source) else "records"


def read_source(source: Any, request: Request) -> Baskets:
    kind = source_kind(source)
    baskets = _read(source, kind, request)
    baskets.source_kind = kind
    return baskets


def _read(source: Any, kind: str, request: Request) -> Baskets:
    if isinstance(source, str | os.PathLike):
        return read_file(os.fsdecode(source), request)
    if kind == "spark":
        from ..spark.baskets import read_spark

        return read_spark(source, request.origin)
    if kind == "text":
        return read_text(as_utf8(source.read(), request), request)
    readers = {
        "pandas": frames.read_pandas,
        "sparse": frames.read_sparse,
        "array": frames.read_array,
        "arrow": frames.read_arrow,
    }
    return readers[kind](source, request) if kind in readers else read_collection(source, request)
