"""Baskets sorted into groups: by the values of a column, or by periods of time."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Self

import numpy as np

from ..errors import AssocError
from ..runtime.kernels import Array

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


@dataclass(frozen=True, eq=False)
class Groups:
    """One way to divide some baskets. A basket is in one group at most."""

    names: list[Hashable]  # in the order in which they are shown
    sizes: Array  # the baskets in each
    period: str | None = None
    of_row: Array | None = None  # int32, -1 for a row in no group; None if the rows are elsewhere

    @classmethod
    def of(
        cls, names: list[Hashable], of_row: Array, weights: Array, period: str | None = None
    ) -> Self:
        sizes = np.bincount(of_row + 1, weights, len(names) + 1)[1:].astype(np.int64)
        return cls(names, sizes, period, of_row.astype(np.int32))

    @property
    def in_sequence(self) -> bool:
        """Whether each group comes after the last in time, as months do and weekdays do not."""
        return self.period not in (None, "hour", "weekday")

    def take(self, rows: Array, weights: Array) -> Self:
        assert self.of_row is not None
        return self.of(self.names, self.of_row[rows], weights, self.period)


def numbered(
    values: Array | Sequence[Any], order: Callable[[Any], Any] | None = None
) -> tuple[list[Any], Array]:
    """The distinct values but None, and the place of each value among them, or -1.

    >>> distinct, places = numbered(["b", None, "a", "b"])
    >>> distinct, places.tolist()
    (['b', 'a'], [0, -1, 1, 0])
    """
    cells = values.tolist() if isinstance(values, np.ndarray) else values
    distinct = [value for value in dict.fromkeys(cells) if value is not None]
    if order is not None:
        distinct.sort(key=order)
    place = {None: -1} | {value: k for k, value in enumerate(distinct)}
    return distinct, np.fromiter(map(place.get, cells), np.int64, len(cells))


def value_groups(values: Array, weights: Array) -> Groups:
    """A group for each distinct value but None, numbers by size and then text alphabetically.

    >>> value_groups(np.array(["b", None, "10", "9", "b"]), np.ones(5)).names
    ['9', '10', 'b']
    """
    return Groups.of(*numbered(values, _natural_order), weights)


def _natural_order(value: Any) -> tuple[bool, Any, str]:
    text = str(value)
    if isinstance(value, int | float) or text.isdecimal():
        return False, float(value), text
    return True, text.casefold(), text


def period_groups(times: Array, period: str, weights: Array) -> Groups:
    """A group for each period that some time falls in, in order.

    >>> times = np.array(["2024-12-30", "NaT", "2024-03-31T23:59"], "datetime64[s]")
    >>> [period_groups(times, period, np.ones(3)).names for period in ("quarter", "week")]
    [['2024-Q1', '2024-Q4'], ['2024-W13', '2025-W01']]
    """
    unit, number, name = _PERIODS[period]
    known = ~np.isnat(times)
    days = times[known].astype("datetime64[D]")
    if period == "hour" and (days == times[known]).all():
        raise AssocError("--by hour needs times of day, and the --time column has only dates.")
    if period != "hour" and not days.astype(np.int64).any():
        raise AssocError(f"--by {period} needs dates, and the --time column has only times of day.")
    ticks = times[known].astype(f"datetime64[{unit}]").astype(np.int64)
    of_row = np.full(len(times), -1)
    numbers, of_row[known] = np.unique(number(ticks), return_inverse=True)
    return Groups.of(list(map(name, numbers.tolist())), of_row, weights, period)


def _week(number: int) -> str:
    year, week, _ = date.fromordinal(date(1970, 1, 1).toordinal() + 7 * number).isocalendar()
    return f"{year}-W{week:02}"


# The unit that a period is counted in from Thursday 1 January 1970, its number, and its name.
_PERIODS: dict[str, tuple[str, Callable[[Array], Array], Callable[[int], Hashable]]] = {
    "hour": ("h", lambda hours: hours % 24, int),
    "weekday": ("D", lambda days: (days + 3) % 7, _WEEKDAYS.__getitem__),
    "day": ("D", np.asarray, lambda day: str(np.datetime64(day, "D"))),
    "week": ("D", lambda days: (days + 3) // 7, _week),
    "month": ("M", np.asarray, lambda month: str(np.datetime64(month, "M"))),
    "quarter": ("M", lambda months: months // 3, lambda n: f"{1970 + n // 4}-Q{n % 4 + 1}"),
    "year": ("Y", np.asarray, lambda year: 1970 + year),
}
