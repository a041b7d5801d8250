"""Amounts of money as people save them: with currency signs, thousands marks and decimal commas."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ...errors import AssocError
from ...runtime.kernels import Array
from .cells import says_nothing

# A number, with any signs and currency on either side of it.
_AMOUNT = re.compile(r"(\D*?)([.,]?\d(?:[\d.,'’ ]*\d)?(?:[eE][-+]?\d+)?)(?:[.,][-–—]{0,2})?(\D*)")
_ABBREVIATION = re.compile(r"(?<=[^\W\d])\.(?=\d)")  # the full stop of Rs.100
_WHOLE = r"(?:\d*|[1-9]\d{0,2}(?:[M'’ ]\d{2,3})*[M'’ ]\d{3})"  # Indian groups have two digits
_FORMS = {
    point: re.compile(_WHOLE.replace("M", mark) + rf"(?:[{point}]\d+)?(?:[eE][-+]?\d+)?")
    for point, mark in (".,", ",.")
}
_CURRENCY = re.compile(r"[^\W\d]{0,4}[./]?")  # a code or an abbreviation, beside any sign
_MULTIPLIERS = ("k", "m", "mn", "bn", "万")
_POINT_CURRENCIES = {"$", "£", "¥", "₹", "₩", "円", "元", "usd", "gbp", "jpy", "inr"}
_SHAPE = bytes.maketrans(b"23456789", b"1" * 8)


class _Parts(NamedTuple):
    text: str
    number: slice
    sign: int
    currency: str


def amounts(
    values: Sequence[Any], what: str, used: Array | None = None, sep: str | None = None
) -> Array:
    """The amount in each of a column's distinct values, or NaN where it says that there is none.

    Only ``used`` values must be amounts. ``sep`` is what separated the columns of a text file.

    >>> amounts(["1.200,50 €", "(3,5)", "n/a", 7], "--value Total").tolist()
    [1200.5, -3.5, nan, 7.0]
    """
    found = np.full(len(values), np.nan)
    places = range(len(values)) if used is None else np.flatnonzero(used).tolist()
    texts: dict[int, str] = {}
    for place in places:
        value = values[place]
        if isinstance(value, str):
            texts[place] = value
        elif isinstance(value, (float, int, Real, Decimal)) and not isinstance(value, bool):
            found[place] = value
        elif value is not None:
            raise _not_an_amount(value, what)
    found[list(texts)] = _read(list(texts.values()), what, sep)
    if np.isinf(found).any():
        raise _not_an_amount(values[int(np.isinf(found).argmax())], what)
    return found


def _not_an_amount(value: Any, what: str) -> AssocError:
    return AssocError(f"{what} holds {value!r}, which is not an amount: correct it, or empty it.")


def _read(texts: list[str], what: str, sep: str | None) -> list[float]:
    """Texts that differ only in their digits from 1 to 9 have one shape, which is parsed once."""
    texts = [unicodedata.normalize("NFKC", text) for text in texts]
    shapes = [text.encode(errors="replace").translate(_SHAPE) for text in texts]
    samples = dict(zip(shapes, texts, strict=True))
    parts = {shape: part for shape, text in samples.items() if (part := _split(text, what))}
    currencies = {part.currency: part.text for part in parts.values() if part.currency}
    if len(currencies) > 1:
        one, other, *_ = currencies.values()
        raise AssocError(f"{what} holds {one!r} and {other!r}: convert them to one currency.")
    numbers = {part.text[part.number]: part.text for part in parts.values()}
    point = _decimal_point(numbers, currencies, what, sep)
    plain = str.maketrans({mark: "." if mark == point else None for mark in ".,'’ "})
    return [
        part.sign * float(text[part.number].translate(plain)) if part else math.nan
        for text, part in zip(texts, map(parts.get, shapes), strict=True)
    ]


def _split(text: str, what: str) -> _Parts | None:
    """None if the text says that there is no amount."""
    if match := _AMOUNT.fullmatch(_ABBREVIATION.sub(" ", text)):
        sides = match[1] + match[3]
        sign = -1 if re.search(r"[-−–]|\(.*\)", sides) else 1
        return _Parts(text, slice(*match.span(2)), sign, _currency(sides, text, what))
    if says_nothing(text) or not _without_signs(text).strip(" -–—"):
        return None
    raise _not_an_amount(text, what)


def _without_signs(text: str) -> str:
    return "".join(letter for letter in text if unicodedata.category(letter) != "Sc")


def _currency(sides: str, text: str, what: str) -> str:
    currency = re.sub(r"[-+−–()\s\u200e\u200f]", "", sides).casefold()
    letters = _without_signs(currency)
    if not _CURRENCY.fullmatch(letters) or letters in _MULTIPLIERS:
        raise _not_an_amount(text, what)
    return currency.rstrip(".")


def _decimal_point(
    numbers: dict[str, str], currencies: Iterable[str], what: str, sep: str | None
) -> str:
    """The one decimal mark that suits all the numbers, each given with its text."""
    misfits = {
        point: next((text for n, text in numbers.items() if not form.fullmatch(n)), None)
        for point, form in _FORMS.items()
    }
    if None not in misfits.values():
        for number, text in numbers.items():
            if not any(form.fullmatch(number) for form in _FORMS.values()):
                raise _not_an_amount(text, what)
        raise AssocError(
            f"{what} holds {misfits[',']!r}, with a decimal point, and {misfits['.']!r}, with a "
            "decimal comma: write them all one way."
        )
    marked = [number for number in numbers if "." in number or "," in number]
    if any(misfits.values()) or not marked:
        return "." if misfits["."] is None else ","
    # Each marked number is like 1,200. Thousands show where a plain 950 stands beside a last 0.
    mark, other = ".," if "." in marked[0] else ",."
    if len(marked) < len(numbers) and any(number.endswith("0") for number in marked):
        return other
    if mark == ",":
        by_custom = set(currencies) <= _POINT_CURRENCIES if currencies else sep == ","
    else:  # as fuel is priced. Round ones, such as 15.000 and 7.500, may as well be rupiah
        by_custom = not currencies and not all(number.endswith("0") for number in marked)
    if by_custom and sep != ";":
        return "."
    raise AssocError(
        f"{what} holds {numbers[marked[0]]!r}, and no amount shows whether its {mark!r} marks "
        "thousands or decimals: save the amounts with two decimals, or with no thousands mark."
    )
