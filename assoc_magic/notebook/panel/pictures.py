"""A panel's pictures, with the figure and the threshold map that last between them."""

import threading
from collections.abc import Callable

from ...analysis.run import Analysis
from ...analysis.threshold_map import ThresholdMap
from ...options import MiningOptions
from ...views.plots import plot_picture
from ...views.plots.canvas import Picture
from ...views.plots.live import LiveFigure
from .scales import support_range
from .state import Settings
from .style import PLOT_HEIGHT

drawing = threading.Lock()  # matplotlib is not safe for two panels to use at once


class Pictures:
    def __init__(self) -> None:
        self._figure = LiveFigure()
        self._map: tuple[MiningOptions, ThresholdMap] | None = None
        self._drawn: dict[tuple[str, int], Picture] = {}
        self._drawn_from: tuple[object, object] = None, None

    def strip(self, analysis: Analysis, width: int) -> Picture:
        """Both distributions and the threshold map."""
        return self._kept(
            ("strip", width), analysis, lambda known: self._figure.draw(analysis, known, width)
        )

    def plot(self, analysis: Analysis, kind: str, width: int) -> Picture:
        return self._kept(
            (kind, width),
            analysis,
            lambda known: plot_picture(analysis, kind, width, PLOT_HEIGHT, known),
        )

    def explore(self, analysis: Analysis) -> None:
        """Mine more of the threshold map."""
        self._map_of(analysis).explore(analysis)

    def close(self) -> None:
        self._figure.close()

    def _kept(
        self, name: tuple[str, int], analysis: Analysis, draw: Callable[[ThresholdMap], Picture]
    ) -> Picture:
        """A picture is drawn again only for a new analysis, or once the map has learnt more."""
        known = self._map_of(analysis)
        if analysis is not self._drawn_from[0] or known.grid() is not self._drawn_from[1]:
            self._drawn, self._drawn_from = {}, (analysis, known.grid())
        if name not in self._drawn:
            with drawing:
                self._drawn[name] = draw(known)
        return self._drawn[name]

    def _map_of(self, analysis: Analysis) -> ThresholdMap:
        key = Settings.of(analysis).map_key
        if self._map is None or self._map[0] != key:
            counts = support_range(analysis.baskets, analysis.min_count)
            self._map = key, ThresholdMap(analysis, *counts)
            self._figure.close()  # its scales only grow, and would dwarf what a filter leaves
        self._map[1].add(analysis)
        return self._map[1]
