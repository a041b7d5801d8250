"""Thresholds as exact fractions: reading them, and writing them back."""

import math
import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Integral, Real

_NUMBER = re.compile(r"[+-]?(\d+/0*[1-9]\d*|(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_LONGEST_NUMBER = 400
_ROUNDING_UNITS = 4  # what sums and np.arange leave in a float's last place


def exact_number(value: object) -> int | Fraction | None:
    """An int for a whole number given as one, a Fraction for any other number, else None.

    >>> [exact_number(value) for value in ("3", "1.0", "50%", 0.07, 2 / 3, "half")]
    [3, Fraction(1, 1), Fraction(1, 2), Fraction(7, 100), Fraction(2, 3), None]
    """
    if isinstance(value, bool):
        return None
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Fraction):
        return value
    if isinstance(value, Real):
        number = float(str(value))  # through text, so that float32(0.07) stays 0.07
        return _simplest_fraction(number) if math.isfinite(number) else None
    if isinstance(value, str | Decimal):
        return _typed_number(unicodedata.normalize("NFKC", str(value)).strip())
    return None


def _typed_number(text: str) -> int | Fraction | None:
    if _THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    digits = text.removesuffix("%").rstrip()
    if len(digits) > _LONGEST_NUMBER or not _NUMBER.fullmatch(digits):
        return None
    if digits != text:
        return Fraction(digits) / 100
    return int(digits) if digits.lstrip("+-").isdigit() else Fraction(digits)


@lru_cache
def _simplest_fraction(number: float) -> Fraction:
    """The fraction with the smallest denominator that a float is within rounding error of.

    >>> _simplest_fraction(0.1 + 0.2)
    Fraction(3, 10)
    """
    if number.is_integer():
        return Fraction(number)
    error = Fraction(min(_ROUNDING_UNITS * math.ulp(number), abs(number) / 2))
    return _simplest_between(Fraction(number) - error, Fraction(number) + error)


def _simplest_between(low: Fraction, high: Fraction) -> Fraction:
    if math.ceil(low) <= high:
        return Fraction(math.ceil(low))
    whole = math.floor(low)
    return whole + 1 / _simplest_between(1 / (high - whole), 1 / (low - whole))


def spell(share: Fraction) -> str:
    """Text that reads back as exactly this fraction, and never as a count.

    >>> spell(Fraction(7, 100)), spell(Fraction(2, 3)), spell(Fraction(1))
    ('0.07', '2/3', '1.0')
    """
    decimal = repr(float(share))
    return decimal if Fraction(decimal) == share else f"{share.numerator}/{share.denominator}"


def percent(share: float | Fraction) -> str:
    """A share for people to read, to three digits.

    >>> percent(10 / 9835), percent(0.5), percent(1e-7), percent(0.99999), percent(0.9992311)
    ('0.102%', '50%', '0.00001%', '99.999%', '99.9%')
    """
    value = 100 * float(share)
    digits = 3
    while value < 100 and float(f"{value:.{digits}g}") == 100:  # nearly all must not read as all
        digits += 1
    return f"{Decimal(f'{value:.{digits}g}'):f}%"
