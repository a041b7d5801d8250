"""The distributions of support, confidence and lift."""

import math
import textwrap
from typing import TYPE_CHECKING

import numpy as np

from ...analysis import Analysis
from ...errors import LimitError, counted
from ...exact import percent
from ...rules.ruleset import Rules
from ...rules.tallies import Tally, confidence_levels
from ...runtime.kernels import Array
from ..markup import number
from .canvas import ACCENT, MARK, MUTED
from .chart import Chart
from .scales import SupportAxis, confidence_ticks, count_axis, round_numbers

if TYPE_CHECKING:
    from matplotlib.collections import PolyCollection

NO_ITEMSETS = "No itemsets.\nTry a lower support."
NO_RULES = "No rules.\nTry a lower support or confidence."
_BINS = 30


def support(chart: Chart, analysis: Analysis) -> None:
    least, counts = analysis.min_count, Tally.of(analysis.itemsets.counts)
    highest = int(counts.values.max(initial=least))
    margin = least / 4 if highest > 5 * least else min((highest - least) / 12, least / 4)
    axis = SupportAxis(max(least - max(round(margin), 1), 1), highest, analysis.n_baskets)
    edges = axis.edges(least, _BINS)
    chart.title(f"Support of {counted(len(analysis.itemsets), 'itemset')}")
    axis.draw(chart, int(edges[-1]))
    _histogram(chart, axis.start(edges), counts.binned(edges), "itemsets")
    mark(chart, float(axis.start(least)), support_words(analysis))
    if not len(analysis.itemsets):
        chart.say(NO_ITEMSETS)


def confidence(chart: Chart, analysis: Analysis) -> None:
    least = float(analysis.options.min_confidence)
    low, n_levels = (0, 40) if least < 0.75 else (0.7, 100) if least < 0.92 else (0.9, 200)
    rules = rules_or_excuse(chart, analysis, "Confidence")
    heights = np.zeros(n_levels)
    if rules is not None:
        chart.title(f"Confidence of {counted(len(rules), 'rule')}")
        n_levels //= 2 if len(rules) < 200 else 1
        heights = confidence_bars(np.bincount(confidence_levels(rules, n_levels)), n_levels)
    chart.label(x="confidence")
    confidence_ticks(chart, "x", low)
    chart.ax.set_xlim(low, 1)
    _histogram(chart, confidence_edges(n_levels, least), heights, "rules")
    mark(chart, least, f"at least {percent(least)}")


def lift(chart: Chart, analysis: Analysis) -> None:
    rules = rules_or_excuse(chart, analysis, "Lift")
    if rules is None:
        chart.ax.set_axis_off()
        return
    lifts = rules.measure("lift")
    low, high = min(float(lifts.min()), 1), max(float(lifts.max()), 1.1)
    log = high > 5 * low
    # Bins are closed on the right and one ends at 1, so no bar mixes the two kinds of rule.
    distance = np.log(lifts) if log else lifts - 1
    width = (math.log(high / low) if log else high - low) / _BINS
    bins = np.ceil(distance / width).astype(np.int64) - 1
    first = min(int(bins.min()), -1)
    heights = np.bincount(bins - first, minlength=_BINS + 1)
    steps = np.arange(first, first + len(heights) + 1) * width
    edges = np.exp(steps) if log else 1 + steps
    weak = int(heights[:-first].sum())
    note = f"{weak:,} at 1 or less, in grey: no better than chance" if weak else ""
    chart.title(f"Lift of {counted(len(rules), 'rule')}", note)
    chart.ax.set_xscale("log" if log else "linear")
    ticks = round_numbers(edges[0], edges[-1], 8, log)
    chart.ticks("x", ticks, map(number, ticks))
    chart.ax.set_xlim(edges[0], edges[-1])
    chart.label(x="lift" + " (log scale)" * log)
    bars = _histogram(chart, edges, heights, "rules")
    bars.set_facecolor([MUTED if k < -first else ACCENT for k in np.flatnonzero(heights)])
    least = float(analysis.options.min_lift or 0)
    if least > 1:
        mark(chart, least, f"at least {number(least)}")
    else:
        mark(chart, 1, "1: independence")


def rules_or_excuse(chart: Chart, analysis: Analysis, subject: str) -> Rules | None:
    """The rules or, where there are none to draw, None and a message on the chart."""
    try:
        if len(analysis.rules):
            return analysis.rules
        message = NO_RULES
    except LimitError as error:
        # Flags keep their hyphens together when the message is wrapped.
        columns = max(int(chart.inches[0] * 110 / chart.size), 20)
        message = textwrap.fill(str(error), min(columns, 60), break_on_hyphens=False)
    chart.title(subject)
    chart.say(message)
    return None


def support_words(analysis: Analysis) -> str:
    share = percent(analysis.min_count / max(analysis.n_baskets, 1))
    return f"at least {counted(analysis.min_count, 'basket')} ({share})"


def confidence_bars(by_level: Array, n_bars: int, levels_per_bar: int = 1) -> Array:
    """Bar heights from the rules at each level. The last bar includes a confidence of 1."""
    bar = np.minimum(np.arange(len(by_level)) // levels_per_bar, n_bars - 1)
    return np.bincount(bar, by_level, n_bars)


def confidence_edges(n_bars: int, least: float) -> Array:
    """Equal bins, but no bar starts below the threshold unless it would be too thin to see."""
    edges = np.maximum(np.arange(n_bars + 1) / n_bars, least)
    edges[-2] = min(edges[-2], 1 - 0.5 / n_bars)
    return edges


def new_bars(chart: Chart, colour: str) -> "PolyCollection":
    from matplotlib.collections import PolyCollection

    bars = PolyCollection([], facecolors=colour, edgecolors="none", linewidths=0, antialiaseds=True)
    chart.ax.add_collection(bars, autolim=False)
    return bars


def set_bars(chart: Chart, bars: "PolyCollection", edges: Array, heights: Array) -> None:
    """Stand bars on the x axis, with a hairline gap between them."""
    scale, shown = chart.ax.xaxis.get_transform(), heights > 0
    low, high = scale.transform(np.array(chart.ax.get_xlim()))
    flat = scale.transform(edges)
    gap = np.minimum(np.diff(flat) * 0.15, (high - low) / 200) + np.diff(flat) * 0.03
    left, right = (
        scale.inverted().transform(side)[shown]
        for side in (flat[:-1] + gap / 2, flat[1:] - gap / 2)
    )
    top, foot = heights[shown], np.full(shown.sum(), chart.ax.get_ylim()[0])
    corners = np.array([[left, foot], [left, top], [right, top], [right, foot]])
    bars.set_verts(corners.transpose(2, 0, 1))  # type: ignore[arg-type, unused-ignore]


def mark(chart: Chart, at: float, words: str) -> None:
    """A threshold's line, the stretch below it dimmed, and its value above the bars."""
    low, high = chart.ax.get_xlim()
    chart.shade(low, at)
    chart.threshold("x", at)
    start, here, stop = chart.ax.xaxis.get_transform().transform(np.array([low, at, high]))
    side, nudge = ("left", 4) if here - start < 0.62 * (stop - start) else ("right", -4)
    across = chart.ax.get_xaxis_transform()
    chart.write(words, (at, 1), (nudge, -1), xycoords=across, ha=side, va="top", color=MARK)


def _histogram(chart: Chart, edges: Array, heights: Array, noun: str) -> "PolyCollection":
    """Bars that leave a line free above them. Counts go on a log scale if most would vanish."""
    most = float(heights.max(initial=0))
    log = most > 0 and most > 150 * np.quantile(heights[heights > 0], 0.25)
    count_axis(chart, most**1.09 if log else most * 1.08, bool(log))
    chart.label(chart.ax.get_xlabel(), noun + " (log scale)" * bool(log))
    if not most:
        chart.ticks("y", [], [])
    bars = new_bars(chart, ACCENT)
    set_bars(chart, bars, edges, heights)
    return bars
