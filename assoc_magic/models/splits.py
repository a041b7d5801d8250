"""Every condition that a table offers, each with the rows that pass it, counted in one pass."""

import numpy as np

from ..data.ragged import offsets_of
from ..runtime.kernels import Array
from .conditions import CUT_TESTS, GAP_TESTS, VALUE_TESTS, Condition, Feature, Features

_MOST_CUTS = 500  # in one column, for one rule


class Grid:
    """A table whose cells are bins, numbered across all its columns.

    A column has a bin for its gaps, and then one for each value or short run of numbers.
    """

    def __init__(self, features: Features) -> None:
        self.columns, self.features = list(features), list(features.values())
        self.is_numeric = np.array([feature.is_numeric for feature in self.features])
        cells, lows, highs = zip(*map(_binned, self.features), strict=True)
        sizes = list(map(len, lows))
        self.starts, self.owner = offsets_of(sizes)[:-1], np.repeat(np.arange(len(sizes)), sizes)
        self.cells = np.stack(cells, axis=1) + self.starts
        self.lows, self.highs = np.concatenate(lows), np.concatenate(highs)


def _binned(feature: Feature) -> tuple[Array, Array, Array]:
    """Each row's bin, and each bin's lowest and highest level."""
    used = np.flatnonzero(np.bincount(feature.codes + 1)[1:])
    run = len(used) // _MOST_CUTS + 1 if feature.is_numeric else 1
    bin_of = np.zeros(len(feature.levels) + 1, np.intp)
    bin_of[used] = 1 + np.arange(len(used)) // run
    firsts = np.arange(0, len(used), run)
    lows, highs = used[firsts], used[np.minimum(firsts + run, len(used)) - 1]
    return bin_of[feature.codes], np.append(-1, lows), np.append(-1, highs)


class Splits:
    """The conditions for some rows: "<=" or "=" at each bin, their opposites, then the gaps' tests.

    ``covered`` counts the rows that pass each, and ``hits`` those of them that are in the class.
    """

    def __init__(self, grid: Grid, inside: Array, in_class: Array) -> None:
        self.grid = grid
        rows, hits = (
            np.bincount(grid.cells[mask].ravel(), minlength=len(grid.owner))
            for mask in (inside, inside & in_class)
        )
        self.bins = np.flatnonzero((rows > 0) & (grid.lows >= 0))
        self.owner = grid.owner[self.bins]
        self.covered, self.hits = self._passing(rows), self._passing(hits)

    def _passing(self, counts: Array) -> Array:
        each, gaps = counts[self.bins], counts[self.grid.starts]
        present = np.add.reduceat(counts, self.grid.starts) - gaps
        up_to = np.cumsum(each) - offsets_of(present)[self.owner]
        first = np.where(self.grid.is_numeric[self.owner], up_to, each)
        return np.concatenate([first, present[self.owner] - first, gaps, present])

    def best_cuts_only(self, ranked: Array) -> Array:
        """Some conditions' numbers, in order, with only the first of a column's cuts each way."""
        family, cuts = np.arange(len(self.hits)), np.flatnonzero(self.grid.is_numeric[self.owner])
        for side in (0, 1):
            family[cuts + side * len(self.bins)] = -1 - 2 * self.owner[cuts] - side
        return ranked[np.sort(np.unique(family[ranked], return_index=True)[1])]

    def condition(self, number: int) -> Condition:
        grid = self.grid
        if number >= 2 * len(self.bins):
            side, owner = divmod(number - 2 * len(self.bins), len(grid.columns))
            return Condition(grid.columns[owner], GAP_TESTS[side])
        side, place = divmod(number, len(self.bins))
        owner, own = self.owner[place], self.bins[place]
        column, levels = grid.columns[owner], grid.features[owner].levels
        others = self.bins[(self.owner == owner) & (self.bins != own)]
        if not grid.is_numeric[owner]:
            if side and len(others) == 1:  # "= male" reads better than "!= female"
                side, own = 0, others[0]
            return Condition(column, VALUE_TESTS[side], levels[grid.lows[own]])
        if not len(above := others[others > own]):
            return Condition(column, "is present")
        cut = round_between(*levels[[grid.highs[own], grid.lows[above[0]]]].tolist())
        return Condition(column, CUT_TESTS[side], cut)


def round_between(low: float, high: float) -> float:
    """A cut that is short to write, at or above ``low`` and below ``high``, near their middle.

    >>> round_between(2, 3), round_between(26.2875, 26.55), round_between(3800, 4350)
    (2.0, 26.4, 4000.0)
    """
    if low == high - 1 and float(low).is_integer():
        return float(low)
    middle = low / 2 + high / 2
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    near = (cut for cut in rounded if abs(cut - middle) < high / 4 - low / 4 and cut < high)
    return next(near, float(low))
