"""The panel's strip: both histograms and the threshold map, redrawn on every slider move.

Drawing axes is slow, so they are drawn once and kept as pixels, and so is the map on top of them.
A frame restores those pixels and draws only what a slider moves.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ...analysis.run import Analysis
from ...analysis.tallies import Tally
from ...analysis.threshold_map import LEVELS, UNMINED, ThresholdMap
from ...errors import LimitError
from ...options.exact import percent
from ...runtime.kernels import Array
from .bars import Bars, Marker
from .canvas import ACCENT, MUTED, PIXELS_PER_INCH, Picture, drop_effects, new_figure, snapshot
from .chart import Chart
from .histograms import confidence_bars, support_words
from .scales import SupportAxis, confidence_ticks, count_axis
from .thresholds import MapView, bands_for

if TYPE_CHECKING:
    from matplotlib.artist import Artist

_SUPPORT_BARS, _CONFIDENCE_BARS = 28, 20
_LEVELS_PER_BAR = LEVELS // _CONFIDENCE_BARS
_ONE_ROW_WIDTH = 740  # in CSS pixels: below it, the map goes under the histograms

Box = tuple[float, float, float, float]  # left, bottom, width and height, in inches


@dataclass(frozen=True)
class _Scales:
    """What the axes depend on. The heights only ever grow, in large steps."""

    width: int
    support: SupportAxis
    map_highest: int
    itemsets: int
    rules: int
    bands: Sequence[int]


class _Histogram:
    """Kept bars, grey ones for what the threshold drops, and hatching where that is unknown."""

    def __init__(self, chart: Chart, title: str, most: int) -> None:
        self._chart = chart
        count_axis(chart, most, log=most > 100)
        chart.title(title, " ")
        self._unknown = chart.hatch(np.zeros((4, 2)))
        self._dropped, self._kept = Bars(chart, MUTED), Bars(chart, ACCENT)
        self._marker = Marker(chart)
        bars, marker = (self._dropped.artist, self._kept.artist), self._marker
        self.moving: list[Artist] = [self._unknown, *bars, marker.line, marker.text]

    def show(
        self, edges: Array, dropped: Array, kept: Array, known_from: float, at: float, words: str
    ) -> None:
        (left, _), (foot, top) = self._chart.ax.get_xlim(), self._chart.ax.get_ylim()
        self._unknown.set_xy([(left, foot), (left, top), (known_from, top), (known_from, foot)])
        self._unknown.set_visible(known_from > left)
        self._dropped.show(np.minimum(edges, at), dropped)
        kept_edges = np.maximum(edges, at)
        kept_edges[-2] = min(
            kept_edges[-2], 0.25 * edges[-2] + 0.75 * edges[-1]
        )  # room for the last bar
        self._kept.show(kept_edges, kept)
        self._marker.show(at, words)


class LiveFigure:
    """One lasting figure. Use it from one thread at a time."""

    def __init__(self) -> None:
        self._figure = new_figure(1, 1)
        self._canvas: Any = self._figure.canvas
        self._scales: _Scales | None = None
        self._grid: tuple[Array, Array] | None = None
        self._axes_pixels = self._map_pixels = None

    def draw(self, analysis: Analysis, threshold_map: ThresholdMap, width: int = 880) -> Picture:
        """The strip, this many CSS pixels wide."""
        threshold_map.add(analysis)
        listed = Tally.of(analysis.itemsets.counts)
        scales = self._scales_for(analysis, listed, threshold_map, width)
        edges = scales.support.edges(scales.support.lowest, _SUPPORT_BARS)
        if scales != self._scales:
            self._draw_axes(scales, edges, threshold_map)
        if threshold_map.grid() is not self._grid:
            self._draw_map(threshold_map.grid())
        self._show_itemsets(analysis, listed, threshold_map, scales.support, edges)
        self._show_rules(analysis, threshold_map)
        self._map.point_at(analysis)
        self._canvas.restore_region(self._map_pixels)
        for artist in self._moving:
            self._figure.draw_artist(artist)
        return replace(snapshot(self._figure, compression=1), probe=self._map.setting_at)

    def close(self) -> None:
        """Free the figure's artists and pixels."""
        self._figure.clear()
        self._scales = self._grid = self._axes_pixels = self._map_pixels = None

    def _scales_for(
        self, analysis: Analysis, listed: Tally, known: ThresholdMap, width: int
    ) -> _Scales:
        highest = max(int(analysis.baskets.item_counts.max(initial=1)), known.highest_count)
        axis = SupportAxis(known.lowest_count, highest, known.n_baskets)
        edges = axis.edges(axis.lowest, _SUPPORT_BARS)
        itemsets = max(tally.binned(edges).max() for tally in (known.itemsets, listed))
        rules = max(
            _rule_bars(known.by_confidence(count)).max()
            for count in (axis.lowest, analysis.min_count)
        )
        least = 5 if axis.discrete else 10**5
        old = self._scales or _Scales(width, axis, 0, least, least, ())
        return _Scales(
            width,
            axis,
            known.highest_count,
            _ceiling(max(itemsets, old.itemsets)),
            _ceiling(max(rules, old.rules)),
            bands_for(max(int(known.rules.max()), 0 if axis.discrete else 10**6)),
        )

    def _draw_axes(self, scales: _Scales, edges: Array, known: ThresholdMap) -> None:
        self.close()
        height, boxes = _layout(scales.width)
        self._figure.set_size_inches(scales.width / PIXELS_PER_INCH, height / PIXELS_PER_INCH)
        support, confidence, both, legend = (Chart.within(self._figure, box) for box in boxes)
        scales.support.draw(support, *scales.support.start(edges[[0, -1]]))
        self._itemsets = _Histogram(support, "Itemsets by support", scales.itemsets)
        confidence_ticks(confidence, "x")
        confidence.label(x="confidence")
        confidence.ax.set_xlim(0, 1)
        self._rules = _Histogram(confidence, "Rules by confidence", scales.rules)
        both.title("Rules at each setting", "blank: none; hatched: not mined")
        self._map = MapView(both, known, scales.bands)
        both.colour_bar(self._map.colours, "", *self._map.legend, cax=legend.ax)
        self._moving = [*self._itemsets.moving, *self._rules.moving, *self._map.marker]
        for artist in self._moving:
            artist.set_animated(True)
        drop_effects(self._figure)
        self._canvas.draw()
        self._axes_pixels, self._scales = self._canvas.copy_from_bbox(self._figure.bbox), scales

    def _draw_map(self, grid: tuple[Array, Array]) -> None:
        self._canvas.restore_region(self._axes_pixels)
        for artist in self._map.paint(*grid):
            drop_effects(artist)
            self._figure.draw_artist(artist)
            artist.remove()
        self._map_pixels, self._grid = self._canvas.copy_from_bbox(self._figure.bbox), grid

    def _show_itemsets(
        self,
        analysis: Analysis,
        listed: Tally,
        known: ThresholdMap,
        axis: SupportAxis,
        edges: Array,
    ) -> None:
        least = min(analysis.min_count, known.highest_count)
        self._itemsets.show(
            axis.start(edges),
            dropped=known.itemsets.binned(np.minimum(edges, least)),
            kept=listed.binned(edges),
            known_from=float(axis.start(min(known.itemsets_from, least))),
            at=float(axis.start(least)),
            words=support_words(analysis),
        )

    def _show_rules(self, analysis: Analysis, known: ThresholdMap) -> None:
        """The map has these rules tallied already, so a million cost no more than ten."""
        least = analysis.options.confidence
        by_level = known.by_confidence(analysis.min_count)
        first = math.ceil(least * LEVELS)
        kept = np.where(np.arange(LEVELS + 1) >= first, by_level, 0)
        unknown, words = int((by_level == UNMINED).sum()) / LEVELS, percent(least)
        try:
            # Any others lie between the threshold and the first whole level above it.
            kept[max(first - 1, 0)] += len(analysis.rules) - kept.sum()
            unknown = min(unknown, float(least))
        except LimitError:
            words += ": too many rules"
        self._rules.show(
            np.linspace(0, 1, _CONFIDENCE_BARS + 1),
            dropped=_rule_bars(by_level - kept),
            kept=_rule_bars(kept),
            known_from=min(unknown, 1),
            at=float(least),
            words=words,
        )


def _layout(pixels: int) -> tuple[int, list[Box]]:
    """The figure's height in pixels, and the places of the three charts and the colour bar."""
    width, foot = pixels / PIXELS_PER_INCH, 0.42
    if pixels >= _ONE_ROW_WIDTH:
        height, room, tall, upper = 230, (width - 2.3) / 3, 1.5, foot
        map_left = 2 * room + 1.8
    else:
        height, room, tall, upper = 372, (width - 1.2) / 2, 1.02, 2.36
        map_left = 0.66
    return height, [
        (0.45, upper, room, tall),
        (room + 1, upper, room, tall),
        (map_left, foot, width - 0.61 - map_left, tall),
        (width - 0.52, foot, 0.09, tall),
    ]


def _rule_bars(by_level: Array) -> Array:
    return confidence_bars(np.maximum(by_level, 0), _CONFIDENCE_BARS, _LEVELS_PER_BAR)


def _ceiling(count: float) -> int:
    """A round height for bars up to this count."""
    heights = (5, 10, 20, 50, 100, *(10**power for power in range(3, 19)))
    return next(height for height in heights if height >= count)
