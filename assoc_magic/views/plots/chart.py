"""An Axes to draw on, with the wording and decoration that every plot shares."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, cast

import numpy as np

from ...markup import number
from ...runtime.kernels import Array
from .canvas import ACCENT, FAMILY, FONT_SIZE, GRID, INK, LINE, MARK, MUTED, RAMP, WASH, Key
from .lettering import Lettering, shortened
from .probes import Probe
from .scales import round_numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.cm import ScalarMappable
    from matplotlib.figure import Figure
    from matplotlib.patches import Polygon
    from matplotlib.text import Annotation

Direction = Literal["x", "y"]
Margin = Literal["axes", "figure"]


class Chart:
    """With an ``ink`` colour it takes our style. Without, it keeps the style that it has.

    ``margin`` is where its heading starts: at the left of the Axes or of the figure. With none the
    user holds the Axes, and the heading is centred, as one of their own would be.
    """

    def __init__(self, ax: "Axes", ink: str | None = None, margin: Margin | None = None) -> None:
        self.ax, self._margin = ax, margin
        self.key: Key = ()
        self.probe: Probe | None = None
        self._own_ink = ink
        self.font: dict[str, Any] = {"parse_math": False, "usetex": False}
        if ink is None:
            self.ink = ax.xaxis.label.get_color()
            self.size = 0.85 * float(ax.xaxis.label.get_fontsize())
            return
        self.ink, self.size = ink, FONT_SIZE
        self.font |= {
            "fontfamily": FAMILY,
            "fontsize": FONT_SIZE,
            "fontweight": "normal",
            "fontstyle": "normal",
            "color": ink,
        }
        ax.set_facecolor("none")
        ax.set_axisbelow(True)
        for side, spine in ax.spines.items():
            spine.set(visible=side == "bottom", edgecolor=LINE, linewidth=0.8)
        ax.tick_params(which="both", top=False, right=False, left=False, bottom=False)
        ax.tick_params(labeltop=False, labelright=False, labelleft=True, labelbottom=True)
        ax.tick_params(direction="out", length=3, width=0.8, pad=2, color=LINE)
        ax.grid(False, which="both")

    @classmethod
    def within(cls, figure: "Figure", box: tuple[float, float, float, float]) -> "Chart":
        """A chart in our style, with its left, bottom, width and height in inches."""
        left, bottom, width, height = np.divide(box, np.tile(figure.get_size_inches(), 2))
        return cls(figure.add_axes((left, bottom, width, height)), INK, "axes")

    @property
    def inches(self) -> tuple[float, float]:
        """The room that the Axes has, before its labels take their share."""
        box, dpi = self.ax.bbox, self.ax.figure.dpi
        return box.width / dpi, box.height / dpi

    def settle(self) -> None:
        """Let the figure's layout, if it has one, give the Axes its size now."""
        figure: Any = self.ax.figure.figure  # not a subfigure
        if engine := figure.get_layout_engine():
            engine.execute(figure)

    def rows(self, most: int, line_spacing: float) -> int:
        """How many lines of text to list down the chart."""
        return int(np.clip(self.inches[1] * 72 / (self.size * line_spacing), 3, most))

    def letters(self, share: float) -> int:
        """How many letters fit across a share of the chart."""
        return max(int(self.inches[0] * share * 72 / (0.53 * self.size)), 16)

    def title(self, text: str, note: str = "") -> None:
        """A heading, with a line in smaller type under it. A blank note just leaves room."""
        from matplotlib.transforms import ScaledTranslation, blended_transform_factory

        ax, figure = self.ax, cast(Any, self.ax.figure)
        x, side, across = (
            (0.0, "left", ax.transAxes) if self._margin else (0.5, "center", ax.transAxes)
        )
        if self._margin == "figure":
            x, across, points = 0.006, figure.transFigure, figure.get_figwidth() * 72
            text, note = shortened(text, int(points / 6.3)), shortened(note, int(points / 4.5))
        top = blended_transform_factory(across, ax.transAxes)
        style: dict[str, Any] = self.font | {"pad": 7 + 1.5 * self.size * bool(note)}
        if self._own_ink:
            style |= {"fontsize": 10, "fontweight": "bold", "x": x, "ha": side}
        if self._margin:
            style["y"] = 1  # saves working out where it goes
        padding = ScaledTranslation(0, style["pad"] / 72, figure.dpi_scale_trans)
        ax.set_title(text, loc="center", **style).set_transform(top + padding)
        if note.strip():
            self.write(note, (x, 1), (0, 7), xycoords=top, ha=side).set_in_layout(False)
        if note and not self._margin and not ax.child_axes:
            self._keep_clear_above(3 + 1.5 * self.size)

    def _keep_clear_above(self, points: float) -> None:
        """A later ``set_title`` resets the title's padding, but rises above an inset."""
        from matplotlib.transforms import ScaledTranslation, blended_transform_factory

        ax: Any = self.ax
        inches_above = ax.figure.dpi_scale_trans + ScaledTranslation(0, 1, ax.transAxes)
        strip = ax.inset_axes(
            (0, 0, 1, points / 72), transform=blended_transform_factory(ax.transAxes, inches_above)
        )
        strip.set(visible=False, in_layout=False, xticks=[], yticks=[])

    def label(self, x: str = "", y: str = "") -> None:
        if x:
            self.ax.set_xlabel(x, labelpad=4, loc="center", **self.font)
        if y:
            self.ax.set_ylabel(y, labelpad=4, loc="center", **self.font)

    def write(
        self, text: str, at: tuple[float, float], nudge: tuple[float, float] = (0, 0), **style: Any
    ) -> "Annotation":
        """Text at a position, moved by some points."""
        style = self.font | {"fontsize": self.size, "color": self.ink} | style
        return self.ax.annotate(text, at, nudge, textcoords="offset points", **style)

    def write_in_cell(self, text: str, at: tuple[float, float], **style: Any) -> None:
        centred: dict[str, Any] = {
            "ha": "center",
            "va": "center_baseline",
            "fontsize": 0.88 * self.size,
        }
        self.write(text, at, in_layout=False, **centred, **style)

    def say(self, message: str) -> "Annotation":
        """A message in the middle, in place of data."""
        text = self.write(message, (0.5, 0.5), xycoords="axes fraction", ha="center", va="center")
        text.set(linespacing=1.5, in_layout=False)
        return text

    def ticks(
        self, axis: Direction, at: Iterable[float], labels: Iterable[str], **style: Any
    ) -> None:
        from matplotlib.ticker import NullLocator

        scale = self.ax.xaxis if axis == "x" else self.ax.yaxis
        scale.set_minor_locator(NullLocator())
        if self._own_ink:
            self.ax.tick_params(axis, labelsize=FONT_SIZE, labelcolor=self._own_ink)
        scale.set_ticks(list(at), list(labels), **(self.font | style))

    def grid(self, axis: Literal["x", "y", "both"]) -> None:
        if self._own_ink:
            self.ax.grid(True, axis=axis, color=GRID, linewidth=0.7, linestyle="-", alpha=None)
            self.ax.tick_params(bottom=axis == "y")

    def bare(self) -> None:
        """No frame or tick marks, for a plot whose axes are lists of names."""
        self.ax.spines[:].set_visible(False)
        self.ax.tick_params(length=0, pad=5)

    def box(self) -> None:
        if self._own_ink:
            self.ax.spines[:].set_visible(True)
            self.ax.tick_params(left=True, bottom=True)

    def hatch(self, outline: Array) -> "Polygon":
        """Mark an area as not known."""
        from matplotlib.patches import Polygon

        area = Polygon(outline, facecolor="none", edgecolor=MUTED, linewidth=0, hatch="////")
        self.ax.add_artist(area)
        return area

    def threshold(self, axis: Direction, at: float) -> Any:
        """A dashed line. The limits stay as they are."""
        line = self.ax.axvline if axis == "x" else self.ax.axhline
        return line(at, color=MARK, linewidth=1.2, linestyle=(0, (4, 2)), marker="", clip_on=False)

    def shade(self, start: float, stop: float) -> None:
        """Dim the stretch of the x axis that a threshold leaves out."""
        self.ax.axvspan(start, stop, facecolor=WASH, linewidth=0, zorder=0)

    def letter(self, names: Iterable[str], width: int, lines: int = 1) -> Lettering:
        lettering = Lettering(names, width, lines, first=len(self.key) + 1)
        if not self._own_ink:  # the user's font comes first
            theirs = self.ax.xaxis.label.get_fontfamily()
            lettering.font["fontfamily"] = [*theirs, *lettering.font["fontfamily"]]
        self.key = [*self.key, *lettering.key]
        return lettering

    def colour_bar(
        self,
        colours: "ScalarMappable",
        label: str,
        at: Sequence[float],
        labels: Iterable[str],
        **place: Any,
    ) -> None:
        """A key to some colours, on the right. ``place`` goes to ``Figure.colorbar``."""
        place = place if "cax" in place else {"fraction": 0.04, "pad": 0.03, "aspect": 26} | place
        bar = self.ax.figure.colorbar(colours, ax=self.ax, **place)
        side = Chart(bar.ax, self._own_ink)
        side.bare()
        bar.ax.tick_params(left=False, labelleft=False, labelright=True, pad=3)
        side.ticks("y", at, labels)
        side.label(y=label)

    def lift_colours(self, lifts: Array, label: str = "lift") -> dict[str, Any]:
        """Add a colour bar for these lifts, and return the arguments that colour by it."""
        from matplotlib.cm import ScalarMappable
        from matplotlib.colors import LinearSegmentedColormap, ListedColormap, LogNorm, Normalize

        low, high = float(lifts.min()), float(lifts.max())
        if high < 1.03 * low:  # a ramp would blow up differences that do not matter
            key = ScalarMappable(Normalize(low / 2, low * 1.5), ListedColormap([ACCENT]))
            span = "–".join(dict.fromkeys([number(low), number(high)]))
            self.colour_bar(key, "", [low], [f"{label}\n{span}"], shrink=0.04, aspect=1)
        else:
            log = high > 5 * low
            ramp = LinearSegmentedColormap.from_list("lift", RAMP)
            key = ScalarMappable((LogNorm if log else Normalize)(low, high), ramp)
            ticks = round_numbers(low, high, 7, log)
            self.colour_bar(key, label, ticks, map(number, ticks))
        return {"cmap": key.cmap, "norm": key.norm}
