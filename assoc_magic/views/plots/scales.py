"""Where ticks and bin edges go, and how they are spelt."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...analysis.tallies import count_steps
from ...options.exact import percent
from ...runtime.kernels import Array

if TYPE_CHECKING:
    from .chart import Chart, Direction

_FEW_COUNTS = 30  # up to here, each count of baskets gets a bar of its own


def round_numbers(
    low: float, high: float, most: int, log: bool = False, whole: bool = False
) -> list[float]:
    """At most about ``most`` round numbers in a range.

    >>> round_numbers(3, 700, 5, log=True), round_numbers(0, 7, 4, whole=True)
    ([3.0, 10.0, 30.0, 100.0, 300.0], [0.0, 2.0, 4.0, 6.0])
    >>> round_numbers(18, 98, 4, log=True)
    [20.0, 40.0, 60.0, 80.0]
    """
    from matplotlib.ticker import MaxNLocator

    def inside(values: list[float]) -> list[float]:
        rounded = (float(f"{value:.12g}") for value in values)
        return [value for value in rounded if low * (1 - 1e-9) <= value <= high * (1 + 1e-9)]

    if log and high > 5 * low:
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        for digits in ((1, 2, 5), (1, 3), (1,)):
            ticks = inside([digit * 10.0**power for power in powers for digit in digits])
            if len(ticks) <= most:
                break
        if len(ticks) > 2 or digits != (1, 2, 5):  # else the range is too narrow for these
            return ticks[:: math.ceil(len(ticks) / most)]
    locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1)
    return inside(list(locator.tick_values(low, high)))


def compact(count: float) -> str:
    """A round count in few letters.

    >>> [compact(count) for count in (500, 1000, 2500, 3e6)]
    ['500', '1k', '2.5k', '3M']
    """
    for unit, letter in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if count >= unit:
            return f"{count / unit:g}{letter}"
    return f"{count:g}"


@dataclass(frozen=True)
class SupportAxis:
    """An x axis for counts from ``lowest`` to ``highest``, whose positions are shares of baskets.

    Where the counts are few, each has a place of its own. Otherwise a wide range is logarithmic.
    """

    lowest: int
    highest: int
    n_baskets: int

    @property
    def discrete(self) -> bool:
        return self.highest <= _FEW_COUNTS

    @property
    def log(self) -> bool:
        return not self.discrete and self.highest > 5 * self.lowest

    def share(self, count: Array | float) -> Array:
        return np.asarray(count / max(self.n_baskets, 1))

    def start(self, count: Array | float) -> Array:
        """Where the stretch of the axis that belongs to a count begins."""
        return self.share(np.asarray(count) - 0.5 * self.discrete)

    def around(self) -> tuple[float, float]:
        """Limits that leave a margin round the lowest and the highest count."""
        if self.log:
            factor = (self.highest / self.lowest) ** 0.035
            return float(self.share(self.lowest / factor)), float(self.share(self.highest * factor))
        margin = max((self.highest - self.lowest) * 0.035, 0.5)
        return float(self.share(self.lowest - margin)), float(self.share(self.highest + margin))

    def edges(self, first: int, n_bins: int) -> Array:
        """Whole-number bin edges, from ``first`` to past the highest count."""
        if self.log:
            return count_steps(first, self.highest + 1, n_bins)
        width = 1 if self.discrete else math.ceil((self.highest + 1 - first) / n_bins)
        return np.arange(first, self.highest + 1 + width, width)

    def draw(self, chart: "Chart", low: float, high: float, label: str = "support") -> None:
        """Set the scale, ticks and label, between these limits."""
        most = max(int(chart.inches[0] / 0.48), 3)
        chart.ax.set_xscale("log" if self.log else "linear")
        if self.discrete:
            counts = round_numbers(self.lowest, self.highest, 2 * most, whole=True)
            chart.ticks("x", self.share(np.array(counts)), map(compact, counts))
            chart.label(x=f"{label} (baskets, of {self.n_baskets:,})")
        else:
            shares = round_numbers(low, min(high, 1), most - (low < 1e-4), self.log)
            chart.ticks("x", shares, map(percent, shares))
            chart.label(x=label + " (log scale)" * self.log)
        chart.ax.set_xlim(low, high)


def confidence_ticks(chart: "Chart", axis: "Direction", low: float = 0, high: float = 1) -> None:
    shares = round_numbers(low, high, 6)
    chart.ticks(axis, shares, map(percent, shares))


def count_axis(chart: "Chart", most: float, log: bool) -> None:
    """Set a y axis for bars up to this height."""
    foot, top = (0.6, most * 1.3) if log else (0, max(most, 1) * 1.06)
    chart.ax.set_yscale("log" if log else "linear")
    if log:
        ticks = [10.0**power for power in range(math.floor(math.log10(top)) + 1)]
    else:
        ticks = round_numbers(0, top, 5, whole=True)
    chart.ticks("y", ticks, map(compact, ticks))
    chart.ax.set_ylim(foot, top)
    chart.grid("y")
