"""What lies under the pointer in a picture.

A probe takes a position as shares of the picture's width and height, from its top left corner.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...runtime.kernels import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ...rules.ruleset import Rules

_REACH = 7  # in points


class Spot(NamedTuple):
    """A dot or a node, with all its rules, best first."""

    title: str
    rules: "Rules"


class Setting(NamedTuple):
    """A place on the threshold map."""

    baskets: int
    confidence: Fraction


Probe = Callable[[float, float], Spot | Setting | None]


def on_canvas(ax: "Axes", x: float, y: float) -> Array:
    """The pixel that a probe's position stands for."""
    figure: Any = ax.figure
    return np.asarray(figure.transFigure.transform((x, 1 - y)))


def nearest_spot(
    ax: "Axes", places: Array, spot: Callable[[int], Spot], size: Array | float = 0
) -> Probe:
    """A probe for some places in data coordinates, each of this width and height in points."""

    def probe(x: float, y: float) -> Spot | None:
        away = abs(ax.transData.transform(places) - on_canvas(ax, x, y)) * 72 / ax.figure.dpi
        distances = np.hypot(*np.maximum(away - np.divide(size, 2), 0).T)
        nearest = int(distances.argmin())
        return spot(nearest) if distances[nearest] <= _REACH else None

    return probe
