"""A diagram measured in points from its top left corner, so that boxes can fit their text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch
from matplotlib.transforms import Affine2D

from ..plots.canvas import ACCENT, INK, PIXELS_PER_INCH, SLATE, Picture, new_figure, picture
from ..plots.lettering import Lettering

Point = tuple[float, float]

LINE_HEIGHT = 12
PADDING = 5
_FONT_SIZE = 9
_MARGIN = 4


@dataclass(frozen=True)
class Look:
    """How a box is drawn."""

    fill: str
    edge: str
    ink: str
    dashed: bool = False


FILLED = Look("#2f74b0", ACCENT, "white")  # darker than the accent, to carry white text
NEUTRAL = Look(SLATE, SLATE, "white")  # no bare ink is strong on both white and black


def room(pixels: float) -> float:
    """The widest sheet that fits some CSS pixels."""
    return pixels * 72 / PIXELS_PER_INCH - 2 * _MARGIN


def box_width(lettering: Lettering, text: str) -> float:
    """The width of a box that holds some lines of text."""
    return lettering.width(text, _FONT_SIZE) + 2 * PADDING


def box_height(text: str) -> float:
    return LINE_HEIGHT * (text.count("\n") + 1) + PADDING


class Sheet:
    def __init__(self, width: float, height: float, lettering: Lettering) -> None:
        self._lettering = lettering
        self.figure = new_figure((width + 2 * _MARGIN) / 72, (height + 2 * _MARGIN) / 72)
        downwards = Affine2D().scale(1, -1).translate(_MARGIN, height + _MARGIN).scale(1 / 72)
        self._at = downwards + self.figure.dpi_scale_trans

    def text(self, at: Point, text: str, ink: str = INK, align: str = "center") -> None:
        """Lines of text, centred on a height. Each sits on a baseline, whatever its letters."""
        lines = text.split("\n")
        first = at[1] - LINE_HEIGHT * (len(lines) - 1) / 2 + 0.35 * _FONT_SIZE
        font: dict[str, Any] = self._lettering.font | {"fontsize": _FONT_SIZE, "color": ink}
        for k, line in enumerate(lines):
            y = first + k * LINE_HEIGHT
            self.figure.text(at[0], y, line, transform=self._at, ha=align, va="baseline", **font)

    def box(self, centre: Point, width: float, height: float, look: Look, text: str = "") -> None:
        patch = FancyBboxPatch(
            (centre[0] - width / 2, centre[1] - height / 2),
            width,
            height,
            "round,pad=0,rounding_size=4",
            transform=self._at,
            facecolor=look.fill,
            edgecolor=look.edge,
            linewidth=1,
            linestyle=(0, (3, 2)) if look.dashed else "solid",
            zorder=2.5,
        )
        self.figure.add_artist(patch)
        if text:
            self.text(centre, text, look.ink)

    def lines(
        self, lines: Sequence[Sequence[Point]], colour: str, width: float = 1, dashed: bool = False
    ) -> None:
        style: Any = (0, (3, 3)) if dashed else "solid"
        self.figure.add_artist(
            LineCollection(
                lines, colors=colour, linewidths=width, linestyles=[style], transform=self._at
            )
        )

    def arrows(self, arrows: Sequence[tuple[Point, Point]], colour: str) -> None:
        """Dashed arrows that point right."""
        self.lines(arrows, colour, 0.8, dashed=True)
        xs, ys = [end[0] - 2.5 for _, end in arrows], [end[1] for _, end in arrows]
        heads = Line2D(xs, ys, linestyle="", marker=">", markersize=4, markeredgewidth=0)
        heads.set(transform=self._at, markerfacecolor=colour)
        self.figure.add_artist(heads)

    def picture(self) -> Picture:
        return picture(self.figure, self._lettering.key)
