"""Text, files, frames and Python collections to ``Baskets``.

Every source becomes coded ``Rows`` or a ``Frame`` of named columns. Rows may turn out to have a
header (``grid``); a frame's layout is given or inferred (``layouts``). Where several readings make
sense, the refusal prints the magic line for each.
"""

from typing import Any

from ..data.baskets import Baskets
from ..errors import AssocError
from ..options import ReadOptions
from ..options.line import Origin, flags
from ..runtime.jobs import job
from .alike import read_alike
from .files import as_utf8
from .request import Request, origin_name
from .sources import read_source
from .text import read_text

__all__ = ["parse", "parse_from", "read", "read_alike", "read_from"]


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
    return read_from(source, Origin(origin_name(source), ReadOptions().updated(reading)))


@job()
def parse_from(text: str, origin: Origin) -> Baskets:
    """``parse``, with the options and the magic line to quote in messages."""
    if not isinstance(text, str):
        raise AssocError(f"parse takes text, not a {type(text).__name__}: pass that to read.")
    request = Request(origin)
    return read_text(as_utf8(text, request), request)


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
    return read_source(source, Request(origin))
