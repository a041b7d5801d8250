"""Cutting a numeric column into ranges of about equal counts."""

import numpy as np

from ..runtime.kernels import Array


def cut(numbers: Array, counts: Array, bins: int) -> tuple[list[str], Array]:
    """The ranges' names, and the range of each distinct number (-1 for NaN).

    A range is named by the lowest and highest numbers in it, so no name needs a bracket.

    >>> cut(np.array([30.0, 18, 21, 65]), np.ones(4), 2)
    (['18 to 21', '30 to 65'], array([1, 0, 0, 1], dtype=int32))
    """
    known = ~np.isnan(numbers)
    distinct, position = np.unique(numbers[known], return_inverse=True)
    stops = _stops(np.cumsum(np.bincount(position, counts[known])), bins)
    codes = np.full(len(numbers), -1, np.int32)
    codes[known] = np.searchsorted(stops, position, "right")
    bounds = list(zip(distinct[[0, *stops[:-1]]], distinct[np.array(stops) - 1], strict=True))
    edges = {edge for pair in bounds for edge in pair}
    digits = next(d for d in range(4, 18) if len({_spell(e, d) for e in edges}) == len(edges))
    names = [" to ".join(_spell(edge, digits) for edge in sorted(set(pair))) for pair in bounds]
    return names, codes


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
