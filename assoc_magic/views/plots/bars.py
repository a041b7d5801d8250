"""The parts of a histogram that can be moved once drawn: its bars and its threshold."""

from typing import Any

import numpy as np

from ...runtime.kernels import Array
from .canvas import MARK
from .chart import Chart


class Bars:
    """Bars that stand on the x axis, as one artist."""

    def __init__(self, chart: Chart, colour: str) -> None:
        from matplotlib.collections import PolyCollection

        self._ax = chart.ax
        self.artist = PolyCollection([], facecolors=colour, linewidths=0, antialiaseds=True)
        chart.ax.add_collection(self.artist, autolim=False)

    def show(self, edges: Array, heights: Array) -> None:
        scale, shown = self._ax.xaxis.get_transform(), heights > 0
        span = np.ptp(scale.transform(np.array(self._ax.get_xlim())))
        flat = scale.transform(edges)
        inset = np.minimum(np.diff(flat) * 0.07, span / 400) + np.diff(flat) * 0.02
        left = scale.inverted().transform(flat[:-1] + inset)[shown]
        right = scale.inverted().transform(flat[1:] - inset)[shown]
        top, foot = heights[shown], np.full(shown.sum(), self._ax.get_ylim()[0])
        corners: Any = np.array([[left, foot], [left, top], [right, top], [right, foot]])
        self.artist.set_verts(corners.transpose(2, 0, 1))


class Marker:
    """A threshold's dashed line, with its value above the chart."""

    def __init__(self, chart: Chart) -> None:
        self._ax = ax = chart.ax
        self.line = chart.threshold("x", ax.get_xlim()[0])
        self.text = chart.write("", (0, 1), (0, 4), xycoords="axes fraction", color=MARK)
        self.text.set_in_layout(False)

    def show(self, at: float, words: str, height: float = 1) -> None:
        """Mark a position. ``height`` is the share of the chart, from the top, that it crosses."""
        self.line.set_data([at, at], [1 - height, 1])
        self.text.set_text(words)
        # Centre the words over the line, as far as they stay above the chart.
        box = self._ax.bbox
        half = min(0.3 * len(words) * float(self.text.get_fontsize()) / 72 / self._inches, 0.5)
        share = (self._ax.get_xaxis_transform().transform((at, 0))[0] - box.x0) / box.width
        side = "left" if share < half else "right" if share > 1 - half else "center"
        self.text.xy = ({"left": 0, "right": 1, "center": share}[side], 1)
        self.text.set(ha=side)

    @property
    def _inches(self) -> float:
        return self._ax.bbox.width / self._ax.figure.dpi
