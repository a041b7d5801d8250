"""Converters from what a user gave to an option's stored value."""

import math
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from keyword import iskeyword
from typing import Any

from .exact import exact_number
from .support import Support


class Expected(Exception):
    """Raised by a converter, with what it wanted instead."""


@dataclass(frozen=True, eq=False)
class Source:
    """A frame or a file given to an option, with what stands for it on a magic line."""

    data: Any
    name: str

    def __str__(self) -> str:
        return self.name


def source(value: object) -> Source:
    if isinstance(value, Source):
        return value
    return Source(value, os.fsdecode(value) if isinstance(value, str | os.PathLike) else "catalog")


def support(value: object) -> Support:
    if isinstance(value, Support):
        return value
    number = exact_number(value)
    if number is not None and number > 0 and (isinstance(number, int) or number <= 1):
        return Support(number, is_count=isinstance(number, int))
    raise Expected('a count of baskets from 1 up (3), or a share of them up to 1 (0.05, "5%", 2/9)')


def share(value: object) -> Fraction:
    number = exact_number(value)
    if number is not None and 0 <= number <= 1:
        return Fraction(number)
    if number is not None and 1 < number <= 100:
        # In Python and in %config, a percentage needs quotes.
        spelt = f"{float(number):g}%" if isinstance(value, str) else f'"{float(number):g}%"'
        raise Expected(f"a share from 0 to 1, or write {spelt}")
    raise Expected('a share from 0 to 1, such as 0.7, "70%" or 2/3')


def ratio(value: object) -> Fraction:
    number = exact_number(value)
    if number is None or not 0 <= number < 10**300:
        raise Expected("a number from 0 up, such as 1.5")
    return Fraction(number)


def significance(value: object) -> Fraction | None:
    if is_switch(value):
        return Fraction(1, 20) if value else None
    number = exact_number(value)
    if number is None or not 0 < number <= 1:
        raise Expected("a level above 0 and up to 1, such as 0.05")
    return Fraction(number)


def whole(least: int, most: float = math.inf) -> Callable[[object], int]:
    def convert(value: object) -> int:
        number = exact_number(value)
        if number is None or number.denominator != 1 or not least <= number <= most:
            raise Expected(
                f"a whole number from {least} " + ("up" if most == math.inf else f"to {most:,}")
            )
        return int(number)

    return convert


def is_switch(value: object) -> bool:
    return type(value).__name__ == "bool"  # NumPy's too


def switch(value: object) -> bool:
    if not is_switch(value) and exact_number(value) not in (0, 1):
        raise Expected("True or False")
    return bool(value if is_switch(value) else exact_number(value))


def text(value: object) -> str:
    if not isinstance(value, str) or not value:
        raise Expected("some text")
    return value


def one(value: object) -> object:
    if isinstance(value, list | set | dict):
        raise Expected("one name")
    return value


def several(value: object) -> tuple[Any, ...]:
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return (value,)
    return tuple(value)


def variable(value: object) -> str:
    if not isinstance(value, str) or not value.isidentifier() or iskeyword(value):
        raise Expected("a Python name, such as result")
    return value
