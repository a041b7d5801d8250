"""A panel's pictures, with the figure and the threshold map that last between them."""

import threading

from ...analysis import Analysis
from ...rules.threshold_map import ThresholdMap
from ...views.plots import plot_picture
from ...views.plots.canvas import Picture
from .scales import support_range
from .state import Settings
from .style import PLOT_SIZE, STRIP_SIZE

_drawing = threading.Lock()  # matplotlib is not safe for two panels to use at once


class Pictures:
    def __init__(self, analysis: Analysis) -> None:
        from ...views.plots.live import LiveFigure

        self._figure = LiveFigure(*STRIP_SIZE)
        self._range = support_range(analysis.baskets, analysis.min_count)
        self._map: tuple[str, ThresholdMap] | None = None
        self._strip: tuple[Analysis, Picture] | None = None

    def strip(self, analysis: Analysis) -> Picture:
        """Both distributions and the threshold map."""
        if self._strip is None or self._strip[0] is not analysis:
            threshold_map = self._map_of(analysis)
            with _drawing:
                self._strip = analysis, self._figure.draw(analysis, threshold_map)
        return self._strip[1]

    def plot(self, analysis: Analysis, kind: str) -> Picture:
        with _drawing:
            return plot_picture(analysis, kind, *PLOT_SIZE)

    def explore(self, analysis: Analysis) -> bool:
        """Mine more of the threshold map, and say whether the strip needs drawing again."""
        threshold_map = self._map_of(analysis)
        before = threshold_map.grid()
        threshold_map.explore(analysis)
        if threshold_map.grid() is not before:
            self._strip = None
        return self._strip is None

    def close(self) -> None:
        self._figure.close()

    def _map_of(self, analysis: Analysis) -> ThresholdMap:
        key = Settings.of(analysis).map_key
        if self._map is None or self._map[0] != key:
            self._map = key, ThresholdMap(analysis, *self._range)
        self._map[1].add(analysis)
        return self._map[1]
