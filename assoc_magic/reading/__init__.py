"""Text, files, frames and Python collections to ``Baskets``.

Every source becomes coded ``Rows`` or a ``Frame`` of named columns. Rows may turn out to have a
header (``grid``); a frame's layout is given or inferred (``layouts``). Where several readings make
sense, the refusal prints the magic line for each.
"""

import os
from typing import Any

from ..baskets import Baskets
from ..errors import AssocError
from ..magic_line import Origin, flags
from ..options import ReadOptions
from ..runtime.jobs import job
from . import frames
from .files import as_utf8, read_file
from .objects import read_collection
from .request import Request
from .text import read_text

__all__ = ["parse", "parse_from", "read", "read_from"]


def parse(text: str, **reading: Any) -> Baskets:
    """Baskets from text, such as a cell body. The text is data, and is never executed.

    >>> parse("T1: bread, milk\\nT2: bread").to_lists()
    [['bread', 'milk'], ['bread']]
    """
    return parse_from(text, Origin(None, ReadOptions().updated(reading)))


def read(source: Any, **reading: Any) -> Baskets:
    """Baskets from a path, a data frame, a matrix or an iterable of iterables.

    >>> read({"order": [1, 1, 2], "item": ["tea", "jam", "tea"]}).to_lists()
    [['tea', 'jam'], ['tea']]
    """
    name = os.fsdecode(source) if isinstance(source, str | os.PathLike) else "data"
    return read_from(source, Origin(name, ReadOptions().updated(reading)))


@job()
def parse_from(text: str, origin: Origin) -> Baskets:
    """``parse``, with the options and the magic line to quote in messages."""
    if not isinstance(text, str):
        raise AssocError(f"parse takes text, not a {type(text).__name__}: pass that to read.")
    try:
        data = text.removeprefix("\ufeff").encode()
    except UnicodeEncodeError as error:
        line = text.count("\n", 0, error.start) + 1
        raise AssocError(f"There is a broken character on line {line:,}: type it again.") from None
    return read_text(data, Request(origin))


@job()
def read_from(source: Any, origin: Origin) -> Baskets:
    """``read``, with the options and the magic line to quote in messages."""
    if isinstance(source, Baskets):
        if given := origin.options.changed():
            raise AssocError(
                f"These baskets are already read, so {flags(given)} cannot apply: give it with "
                "their source."
            )
        return source
    request = Request(origin)
    if isinstance(source, str | os.PathLike):
        return read_file(os.fsdecode(source), request)
    libraries = {kind.__module__.partition(".")[0] for kind in type(source).__mro__}
    if "pyspark" in libraries:
        from ..spark.baskets import read_spark

        baskets: Baskets = read_spark(source, origin)
        return baskets
    if "pandas" in libraries:
        return frames.read_pandas(source, request)
    if "scipy" in libraries and hasattr(source, "tocsr"):
        return frames.read_sparse(source, request)
    if "numpy" in libraries and hasattr(source, "__len__"):
        return frames.read_array(source, request)
    if libraries & {"polars", "pyarrow"} or hasattr(source, "__arrow_c_stream__"):
        return frames.read_arrow(source, request)
    if hasattr(source, "read") and hasattr(source, "readline"):
        content = source.read()
        if isinstance(content, str):
            return parse_from(content, origin)
        return read_text(as_utf8(content, request), request)
    return read_collection(source, request)
