"""The distributions of support, confidence and lift."""

import math

import numpy as np

from ...analysis.run import Analysis
from ...analysis.tallies import Tally, confidence_levels, reachable_count
from ...errors import counted
from ...markup import number
from ...options.exact import percent
from ...runtime.kernels import Array
from .bars import Bars, Marker
from .canvas import ACCENT, MUTED
from .chart import Chart
from .scales import SupportAxis, confidence_ticks, count_axis, round_numbers
from .wording import NO_ITEMSETS, rules_or_blank, rules_or_excuse

_BINS = 30
# From this minimum confidence up: where the axis starts, and the bars that would span 0 to 1.
_ZOOMS = ((0.92, 0.9, 200), (0.82, 0.8, 100), (0.65, 0.6, 80), (0.45, 0.4, 40), (0, 0, 40))


def support(chart: Chart, analysis: Analysis) -> None:
    least, counts = (
        reachable_count(analysis.min_count, analysis.n_baskets),
        Tally.of(analysis.itemsets.counts),
    )
    highest = int(counts.values.max(initial=least))
    margin = least / 4 if highest > 5 * least else min((highest - least) / 12, least / 4)
    axis = SupportAxis(max(least - max(round(margin), 1), 1), highest, analysis.n_baskets)
    edges = axis.edges(least, _BINS)
    chart.title(f"Support of {counted(len(analysis.itemsets), 'itemset')}", " ")
    axis.draw(chart, *axis.start(np.array([axis.lowest, edges[-1]])))
    heights = counts.binned(edges)
    _histogram(chart, axis.start(edges), heights, "itemsets")
    _mark(chart, float(axis.start(least)), f"at least {support_words(analysis)}", heights)
    if not len(analysis.itemsets):
        chart.say(NO_ITEMSETS)


def confidence(chart: Chart, analysis: Analysis) -> None:
    least = float(analysis.options.confidence)
    low, n_bars = next(zoom[1:] for zoom in _ZOOMS if least >= zoom[0])
    rules = rules_or_excuse(chart, analysis, "Confidence", " ")
    heights = np.zeros(n_bars)
    if rules is not None:
        chart.title(f"Confidence of {counted(len(rules), 'rule')}", " ")
        n_bars //= 2 if len(rules) < 200 else 1
        heights = confidence_bars(np.bincount(confidence_levels(rules, n_bars)), n_bars)
    chart.label(x="confidence")
    confidence_ticks(chart, "x", low)
    chart.ax.set_xlim(low, 1)
    edges = np.maximum(np.arange(n_bars + 1) / n_bars, least)
    edges[-2] = min(edges[-2], 1 - 0.5 / n_bars)  # the bar for a threshold of 1 needs some width
    _histogram(chart, edges, heights, "rules")
    _mark(chart, least, f"at least {percent(least)}", heights)


def lift(chart: Chart, analysis: Analysis) -> None:
    if (rules := rules_or_blank(chart, analysis, "Lift")) is None:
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
    chart.title(f"Lift of {counted(len(rules), 'rule')}", " ")
    chart.ax.set_xscale("log" if log else "linear")
    ticks = round_numbers(edges[0], edges[-1], 8, log)
    chart.ticks("x", ticks, map(number, ticks))
    chart.ax.set_xlim(edges[0], edges[-1])
    chart.label(x="lift" + " (log scale)" * log)
    bars = _histogram(chart, edges, heights, "rules")
    bars.artist.set_facecolor([MUTED if k < -first else ACCENT for k in np.flatnonzero(heights)])
    least = float(analysis.options.min_lift or 0)
    if least > 1:
        _mark(chart, least, f"at least {number(least)}", heights)
    else:
        words = f"lift 1 is chance: {counted(weak, 'rule')} at or below it"
        Marker(chart).show(1, words if weak else "lift 1 is chance")


def support_words(analysis: Analysis) -> str:
    share = percent(analysis.min_count / max(analysis.n_baskets, 1))
    return f"{counted(analysis.min_count, 'basket')} ({share})"


def confidence_bars(by_level: Array, n_bars: int, levels_per_bar: int = 1) -> Array:
    """Bar heights from the rules at each level. The last bar includes a confidence of 1."""
    bar = np.minimum(np.arange(len(by_level)) // levels_per_bar, n_bars - 1)
    return np.bincount(bar, by_level, n_bars)


def _mark(chart: Chart, at: float, words: str, heights: Array) -> None:
    """Mark a threshold. With no bars, its line stops short of the message in their place."""
    if heights.any():
        chart.shade(chart.ax.get_xlim()[0], at)
    Marker(chart).show(at, words, 1 if heights.any() else 0.15)


def _histogram(chart: Chart, edges: Array, heights: Array, noun: str) -> Bars:
    """The counts go on a log scale where a quarter of the bars would otherwise vanish."""
    most = float(heights.max(initial=0))
    log = most > 0 and bool(most > 150 * np.quantile(heights[heights > 0], 0.25))
    count_axis(chart, most, log)
    chart.label(y=noun + " (log scale)" * log)
    if not most:
        chart.ticks("y", [], [])
    bars = Bars(chart, ACCENT)
    bars.show(edges, heights)
    return bars
