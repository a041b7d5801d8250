"""Every rule by support and confidence, coloured by lift."""

import numpy as np

from ...analysis.run import Analysis
from ...errors import counted
from ...options.exact import percent
from ...runtime.kernels import Array
from .chart import Chart
from .probes import Spot, nearest_spot
from .scales import SupportAxis, confidence_ticks
from .wording import rules_or_blank

_MOST_DOTS = 10_000
_CELLS = (200, 110)  # past that many rules, each cell of this grid gets one dot
_FEW_PLACES = 25  # up to here, each dot says how many rules it stands for


def scatter(chart: Chart, analysis: Analysis) -> None:
    if (rules := rules_or_blank(chart, analysis, "Support by confidence")) is None:
        return
    counts, confidence, lift = rules.counts.ab, rules.counts.confidence, rules.measure("lift")
    axis = SupportAxis(analysis.min_count, int(counts.max()), analysis.n_baskets)
    least = float(analysis.options.confidence)
    rows = np.arange(len(rules))
    if len(rules) > _MOST_DOTS:
        dot_of = _cells(np.log(counts) if axis.log else counts, confidence)
        rows = _best_in_cells(dot_of, lift)
    else:
        dot_of = counts + 1j * confidence
    rows = rows[np.argsort(lift[rows], kind="stable")]  # the highest lift lies on top
    x, y = axis.share(counts[rows]), confidence[rows]
    places, times = np.unique(x + 1j * y, return_counts=True)

    note = "Where rules overlap, the top one by lift shows" if len(places) < len(rules) else ""
    chart.title(f"{counted(len(rules), 'rule')} by support and confidence", note)
    axis.draw(chart, *axis.around())
    top = max(float(y.max()), min(least + 0.05, 1))
    margin = max(top - least, 0.1) * 0.05
    confidence_ticks(chart, "y", max(least - margin, 0), min(top + margin, 1))
    chart.ax.set_ylim(least - margin, top + margin)
    chart.label(y="confidence")
    chart.grid("both")
    chart.threshold("x", float(axis.share(analysis.min_count))).set(zorder=0.8, linewidth=0.9)
    chart.threshold("y", least).set(zorder=0.8, linewidth=0.9)
    area = float(np.clip(500 / len(places) ** 0.45, 9, 80))
    colours = chart.lift_colours(lift[rows])
    dots = chart.ax.scatter(x, y, area, lift[rows], marker="o", linewidths=0, **colours)
    dots.set(alpha=0.9, rasterized=len(rows) > 2_000)
    if len(places) <= _FEW_PLACES and len(rows) == len(rules):
        for place, n in zip(places[times > 1], times[times > 1], strict=True):
            chart.write(f"×{n:,}", (place.real, place.imag), (7, -1), va="top", in_layout=False)

    def spot(dot: int) -> Spot:
        there = rules.take(dot_of == dot_of[rows[dot]])
        near = "near " if len(rows) < len(rules) else ""
        title = f"{near}support {percent(x[dot])}, confidence {percent(y[dot])}"
        return Spot(title, there.take(there.top(analysis.labels, analysis.sort)))

    chart.probe = nearest_spot(chart.ax, np.column_stack([x, y]), spot)


def _cells(x: Array, y: Array) -> Array:
    columns, rows = (
        ((values - values.min()) * ((n - 1) / (np.ptp(values) or 1))).astype(np.int64)
        for values, n in zip((x, y), _CELLS, strict=True)
    )
    return np.asarray(columns * _CELLS[1] + rows, np.int16)


def _best_in_cells(cells: Array, lift: Array) -> Array:
    """One rule for each occupied cell: one with its highest lift."""
    best = np.zeros(_CELLS[0] * _CELLS[1])
    np.maximum.at(best, cells, lift)
    winners = np.flatnonzero(lift == best[cells])
    chosen = np.full(len(best), -1)
    chosen[cells[winners]] = winners
    return chosen[chosen >= 0]
