"""Cutting a numeric column into ranges."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...data.spec import Ranges
from ...runtime.kernels import Array
from ..table import Column


def cut(numbers: Array, counts: Array, bins: int) -> Ranges:
    """Ranges of about equal counts, for numbers that occur so many times each.

    A range is named by the lowest and highest numbers in it, so no name needs a bracket.

    >>> cut(np.array([30.0, 18, 21, 65]), np.ones(4), 2)
    Ranges(names=('18 to 21', '30 to 65'), limits=(25.5,))
    """
    known = ~np.isnan(numbers)
    distinct, position = np.unique(numbers[known], return_inverse=True)
    stops = _stops(np.cumsum(np.bincount(position, counts[known])), bins)
    lows, highs = distinct[[0, *stops[:-1]]], distinct[np.array(stops) - 1]
    edges = {*lows, *highs}
    digits = next(d for d in range(4, 18) if len({_spell(e, d) for e in edges}) == len(edges))
    names = (
        " to ".join(_spell(edge, digits) for edge in sorted({low, high}))
        for low, high in zip(lows, highs, strict=True)
    )
    halfway = np.clip(highs[:-1] / 2 + lows[1:] / 2, highs[:-1], np.nextafter(lows[1:], -np.inf))
    return Ranges(tuple(names), tuple(halfway.tolist()))


def even_ranges(column: Column, n_ranges: int) -> Ranges | None:
    """Ranges of about equal counts, for a column with more numbers than that."""
    numbers = column.numbers if column.kind == "number" and not column.categorical else None
    if numbers is None or np.count_nonzero(~np.isnan(numbers)) <= n_ranges:
        return None
    return cut(numbers, column.counts, n_ranges)


def cut_at(points: Sequence[float]) -> Ranges:
    """Ranges between the user's own cuts. A number on a cut falls in the range below it.

    >>> cut_at([12, 60]).names
    ('up to 12', 'over 12 to 60', 'over 60')
    """
    spelt = [f"{point:.15g}" for point in points]
    between = (f"over {low} to {high}" for low, high in pairwise(spelt))
    return Ranges((f"up to {spelt[0]}", *between, f"over {spelt[-1]}"), tuple(points))


def nearest_range(ranges: Ranges, numbers: Array) -> Array:
    """The range that holds each number, or else the nearest. NaN gets -1.

    >>> nearest_range(Ranges(("18 to 21", "30 to 65"), (25.5,)), np.array([3, 27, 99, np.nan]))
    array([ 0,  1,  1, -1])
    """
    return np.where(np.isnan(numbers), -1, np.searchsorted(ranges.limits, numbers))


def _stops(running: Array, bins: int) -> list[int]:
    """Where each range ends. Ties stay together, and the other ranges share what they leave."""
    stops = [0]
    for left in range(min(bins, len(running)), 1, -1):
        done = running[stops[-1] - 1] if stops[-1] else 0
        closest = int(np.argmin(np.abs(running - done - (running[-1] - done) / left))) + 1
        stops.append(min(max(closest, stops[-1] + 1), len(running) - left + 1))
    return [*stops[1:], len(running)]


def _spell(number: float, digits: int) -> str:
    if 10 ** (digits - 1) <= abs(number) < 1e18:
        return f"{number:.0f}" if digits < 17 else repr(float(number))
    return f"{number:.{digits}g}"
