"""Numbers as spreadsheets write them."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from numbers import Real
from typing import Any
from unicodedata import normalize

import numpy as np

from ..runtime.kernels import Array
from .words import is_missing, is_null

_WHOLE = re.compile(r"(-?\d+)(?:[.,]00?|\.0{4,})?")
_DECORATION = re.compile(r"[$€£¥%']|(?<=\d)\s(?=\d{3}\b)|\s(?!\d)|(?<!\d)\s")
_PLAIN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|[-+]?inf(?:inity)?", re.IGNORECASE)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_COMMA_DECIMAL = re.compile(r"[-+]?(?:\d+|\d{1,3}(?:\.\d{3})+),\d+")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def without_points(values: Sequence[Any]) -> list[Any] | None:
    """The values as they were before a spreadsheet made floats of them, if it did.

    >>> without_points(["7.0", "12", "nan"]), without_points(["1.0", "1.5"])
    (['7', '12', 'nan'], None)
    """
    if not any(isinstance(value, str) and _WHOLE.fullmatch(value) for value in values[:20]):
        return None
    try:
        joined = "".join(values)
    except TypeError:
        return None
    if ".0" not in joined and ",0" not in joined and (joined.isascii() or not joined.isdecimal()):
        return None
    whole = []
    for value in values:
        found = _WHOLE.fullmatch(normalize("NFKC", value))
        if not found and not is_missing(value):
            return None
        whole.append(found[1] if found else value)
    return whole


def number(value: Any, decimal_comma: bool = False) -> float | None:
    """A cell's number: NaN if it says that it is missing, None if it is other text.

    >>> number("1,234.5"), number("2,5"), number("$3"), number("n/a"), number("two")
    (1234.5, 2.5, 3.0, nan, None)
    """
    if not isinstance(value, str):
        return float(value) if isinstance(value, Real | Decimal) else None
    if _PLAIN.fullmatch(value) and not decimal_comma:
        return float(value)
    if is_missing(value) or is_null(value):
        return math.nan
    text = _DECORATION.sub("", normalize("NFKC", value)).replace("−", "-")
    if text[-1:] == "-" or text[:1] + text[-1:] == "()":  # as accountants write a negative
        text = "-" + text.strip("()-")
    if _GROUPED.fullmatch(text) and not decimal_comma:
        text = text.replace(",", "")
    elif _COMMA_DECIMAL.fullmatch(text) or (decimal_comma and _EITHER.fullmatch(text)):
        text = text.replace(".", "").replace(",", ".")
    return float(text) if _PLAIN.fullmatch(text) else None


def numbers(values: Sequence[Any]) -> Array | None:
    """Each value's number, if they all have one."""
    if set(map(type, values)) <= {int, float}:
        return np.array(values, float)
    if any(number(value) is None for value in values[:20]):
        return None
    texts = [value for value in values if isinstance(value, str) and "," in value]
    decimal_comma = any(_COMMA_DECIMAL.fullmatch(t) and not _GROUPED.fullmatch(t) for t in texts)
    found = [number(value, decimal_comma) for value in values]
    return None if None in found else np.array(found, float)


def reads_two_ways(value: Any) -> bool:
    """Whether a number such as 1,000 depends on the writer's country."""
    return isinstance(value, str) and bool(_EITHER.fullmatch(value))
