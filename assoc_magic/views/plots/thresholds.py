"""The threshold map: how many rules each pair of thresholds would give."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from ...analysis.run import Analysis
from ...analysis.threshold_map import LEVELS, UNMINED, ThresholdMap
from ...errors import LimitError, counted
from ...runtime.kernels import Array
from .canvas import MARK, SHADES, ink_on
from .chart import Chart
from .probes import Setting, on_canvas
from .scales import SupportAxis, compact, confidence_ticks

if TYPE_CHECKING:
    from matplotlib.artist import Artist

_SMALL_BANDS = (1, 2, 5, 10, 20, 50, 100)
_MIDDLE_BANDS = (1, 3, 10, 30, 100, 300, 1000)
_LARGE_BANDS = (1, 10, 100, 1000, 10**4, 10**5, 10**6)
_HALF_ROW = 0.5 / LEVELS


def thresholds(chart: Chart, analysis: Analysis, known: ThresholdMap | None = None) -> None:
    if known is None:
        known = ThresholdMap(analysis)
        known.explore(analysis)
        known.crop(analysis.min_count)
    known.add(analysis)
    counts, rules = known.grid()
    hatched = ". Hatched: not mined" if (rules == UNMINED).any() else ""
    chart.title("Rules at each pair of thresholds", f"Blank: no rules{hatched}")
    view = MapView(chart, known, bands_for(int(rules.max())))
    chart.colour_bar(view.colours, "rules", *view.legend)
    view.paint(counts, rules)
    _write_counts(chart, view, analysis, counts, rules)
    view.point_at(analysis)
    chart.probe = view.setting_at


def bands_for(most: int) -> Sequence[int]:
    """The number of rules at which each shade starts."""
    return _SMALL_BANDS if most < 200 else _MIDDLE_BANDS if most < 3000 else _LARGE_BANDS


class MapView:
    """The map's axes and its marker. The panel repaints and moves them apart."""

    def __init__(self, chart: Chart, known: ThresholdMap, bands: Sequence[int]) -> None:
        from matplotlib.cm import ScalarMappable
        from matplotlib.colors import ListedColormap, Normalize

        self._chart, self._bands = chart, bands
        self.axis = SupportAxis(known.lowest_count, known.highest_count, known.n_baskets)
        self._edges = self._cell_edges(known.counts)
        self.axis.draw(chart, self._edges[0], self._edges[-1], "minimum support")
        confidence_ticks(chart, "y")
        chart.label(y="minimum confidence")
        chart.ax.set_ylim(-_HALF_ROW, 1 + _HALF_ROW)
        chart.ax.grid(False)
        chart.box()
        self.colours = ScalarMappable(Normalize(0, len(bands)), ListedColormap(SHADES))
        self.legend = range(len(bands)), [compact(band) for band in bands]
        self._lines = [chart.threshold("x", self._edges[0]), chart.threshold("y", 0)]
        for line in self._lines:
            line.set_linewidth(0.8)
        ring: Any = {"marker": "o", "ms": 7.5, "mfc": MARK, "mec": "white", "mew": 1.2, "ls": ""}
        (self._dot,) = chart.ax.plot([], [], clip_on=False, zorder=5, **ring)
        tag = {"boxstyle": "round,pad=0.25", "facecolor": "#f2b01e", "linewidth": 0}
        self._text = chart.write("", (0, 0), color="#111111", bbox=tag, zorder=6, in_layout=False)
        self.marker: list[Artist] = [*self._lines, self._dot, self._text]

    def paint(self, counts: Array, rules: Array) -> list["Artist"]:
        """Add the shades, and hatching where nothing is known."""
        ax, rows = self._chart.ax, np.arange(LEVELS + 2) / LEVELS - _HALF_ROW
        shade = np.ma.masked_less(self.shade(rules), 0)
        colours: Any = {"cmap": self.colours.cmap, "norm": self.colours.norm}
        mesh = ax.pcolormesh(
            self._edges, rows, shade, shading="flat", rasterized=True, snap=True, lw=0, **colours
        )
        # What is not mined lies under what is, so one outline holds it all.
        tops = np.repeat(rows[(rules == UNMINED).sum(axis=0)], 2)
        xs = np.ravel(list(pairwise(self._edges)))
        outline = np.column_stack([[xs[0], *xs, xs[-1]], [rows[0], *tops, rows[0]]])
        return [mesh, self._chart.hatch(outline)]

    def shade(self, rules: Array) -> Array:
        """Where some numbers of rules lie on the colour bar. No rules lie below it."""
        return np.searchsorted(self._bands, rules, "right") - 0.5

    def point_at(self, analysis: Analysis) -> None:
        x, y = self.position(analysis)
        self._lines[0].set_xdata([x, x])
        self._lines[1].set_ydata([y, y])
        self._dot.set_data([x], [y])
        try:
            self._text.set_text(counted(len(analysis.rules), "rule"))
        except LimitError:
            self._text.set_text("too many rules")
        right, up = self.shares(x, y) < (0.5, 0.8)
        self._text.xy, self._text.xyann = (x, y), (8 if right else -8, 7 if up else -7)
        self._text.set(ha="left" if right else "right", va="bottom" if up else "top")

    def setting_at(self, x: float, y: float) -> Setting | None:
        """A probe for the thresholds at each place on the map."""
        ax = self._chart.ax
        pixel = on_canvas(ax, x, y)
        if not ax.bbox.contains(*pixel):
            return None
        share, confidence = ax.transData.inverted().transform(pixel).tolist()
        count = min(max(round(share * self.axis.n_baskets), self.axis.lowest), self.axis.highest)
        return Setting(count, Fraction(min(max(round(confidence * LEVELS), 0), LEVELS), LEVELS))

    def position(self, analysis: Analysis) -> tuple[float, float]:
        count = min(analysis.min_count, self.axis.highest)
        return float(self.axis.share(count)), float(analysis.options.confidence)

    def shares(self, x: float, y: float) -> Array:
        """A position as shares of the chart's width and height."""
        ax = self._chart.ax
        return np.asarray((ax.transData + ax.transAxes.inverted()).transform((x, y)))

    def _cell_edges(self, counts: Array) -> Array:
        """Each column's count lies in the middle of its cell."""
        middles = (counts[1:] + counts[:-1]) / 2
        first, last = (
            (middles[0], middles[-1]) if len(middles) else counts[0] + np.array([0.5, -0.5])
        )
        return self.axis.share(np.array([2 * counts[0] - first, *middles, 2 * counts[-1] - last]))


def _write_counts(
    chart: Chart, view: MapView, analysis: Analysis, counts: Array, rules: Array
) -> None:
    """Print exact numbers on a coarse lattice, clear of the marker and its tag."""
    here = view.shares(*view.position(analysis))
    xs = view.axis.share(counts)
    places = np.array([view.shares(x, 0)[0] for x in xs])
    n_columns = max(int(chart.inches[0] / 0.72), 1)
    wanted = (np.arange(n_columns) + 0.5) / n_columns
    for column in np.unique(abs(places - wanted[:, None]).argmin(axis=1)):
        for level in range(10, LEVELS, 10 if chart.inches[1] > 2.5 else 20):
            away = (np.array([places[column], level / LEVELS]) - here) * chart.inches
            ahead = away * np.where(here < (0.5, 0.8), 1, -1)  # towards the tag
            hidden = -0.35 < ahead[0] < 1.5 and -0.1 < ahead[1] < 0.4
            if rules[level, column] > 0 and not hidden and 0.03 < places[column] < 0.97:
                tint = view.colours.to_rgba(view.shade(rules[level, column]))
                chart.write_in_cell(
                    f"{rules[level, column]:,}",
                    (float(xs[column]), level / LEVELS),
                    color=ink_on(tint),
                    bbox={"boxstyle": "round,pad=0.12", "facecolor": tint, "linewidth": 0},
                )
