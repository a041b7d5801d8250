"""The tests that a class rule makes of a row, such as ``Age <= 6.5``."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..data.labels import spelling_key
from ..runtime.kernels import Array

CUT_TESTS = ("<=", ">")
VALUE_TESTS = ("=", "!=")
GAP_TESTS = ("is missing", "is present")


class Feature(NamedTuple):
    """A column of numbers or of categories."""

    levels: Array  # its distinct numbers, in order, or its categories' names
    codes: Array  # each row's level, or -1 where the cell is missing

    @property
    def is_numeric(self) -> bool:
        return self.levels.dtype.kind == "f"

    def take(self, rows: Array) -> "Feature":
        return Feature(self.levels, self.codes[rows])


Features = Mapping[int, Feature]  # by the column's position in the table


class Condition(NamedTuple):
    """A missing cell passes no test but "is missing". A value never seen before passes "!="."""

    column: int
    test: str
    value: float | str | None = None

    def holds(self, features: Features) -> Array:
        levels, codes = features[self.column]
        if self.test in GAP_TESTS:
            return (codes < 0) if self.test == "is missing" else (codes >= 0)
        if self.test in CUT_TESTS:
            passes = levels <= np.float64(self.value)
        else:
            wanted = spelling_key(str(self.value))
            passes = np.array([spelling_key(name) == wanted for name in levels], bool)
        return np.append(passes if self.test in ("<=", "=") else ~passes, False).take(codes)

    def spell(self, names: Sequence[str]) -> str:
        """As people read it.

        >>> Condition(0, "<=", 6.0).spell(["Age"]), Condition(0, "is missing").spell(["Age"])
        ('Age <= 6', 'Age is missing')
        """
        value = repr(self.value).removesuffix(".0") if self.test in CUT_TESTS else self.value
        return f"{names[self.column]} {self.test}" + ("" if value is None else f" {value}")


def all_hold(conditions: Iterable[Condition], features: Features, n_rows: int) -> Array:
    mask = np.ones(n_rows, bool)
    for condition in conditions:
        mask &= condition.holds(features)
    return mask
