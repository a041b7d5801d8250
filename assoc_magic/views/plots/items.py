"""The most frequent items."""

import numpy as np

from ...analysis.run import Analysis
from ...mining.ordering import Key, first_rows
from ...options.exact import percent
from ...runtime.kernels import Array
from .bars import Marker
from .canvas import ACCENT, MUTED
from .chart import Chart
from .histograms import support_words
from .scales import round_numbers
from .wording import some_of

_FEWEST_ROWS = 6  # so that two items are not drawn as two slabs


def items(chart: Chart, analysis: Analysis) -> None:
    counts, labels = analysis.baskets.item_counts, analysis.labels
    present = np.setdiff1d(np.arange(len(counts)), list(analysis.constraints.excluded))
    if not len(present):
        chart.title("Items")
        chart.say("No items.")
        chart.ax.set_axis_off()
        return

    def by_name(codes: Array) -> Array:
        place = {code: k for k, code in enumerate(labels.sorted_codes(codes.tolist()))}
        return np.array([place[code] for code in codes.tolist()])

    keys: list[Key] = [lambda codes: -counts[codes], by_name]
    codes = first_rows(keys, present, chart.rows(20, 1.4))
    names, shares = [labels.names[code] for code in codes], counts[codes] / analysis.n_baskets
    least = analysis.min_count / analysis.n_baskets

    chart.title(some_of(len(codes), len(present), "item", "support"), " ")
    colours = np.where(counts[codes] >= analysis.min_count, ACCENT, MUTED).tolist()
    chart.ax.barh(range(len(codes)), shares, 0.72, color=colours, linewidth=0)
    lettering = chart.letter(names, chart.letters(0.36))
    chart.ticks("y", range(len(names)), map(lettering.label, names), **lettering.font)
    chart.ax.set_ylim(max(len(codes), _FEWEST_ROWS) - 0.4, -0.6)
    widest = max(float(shares[0]), least) * 1.1
    ticks = round_numbers(0, min(widest, 1), 6)
    chart.ticks("x", ticks, map(percent, ticks))
    chart.ax.set_xlim(0, widest)
    chart.label(x="support (baskets beside each bar)")
    chart.grid("x")
    for row, (share, count) in enumerate(zip(shares, counts[codes], strict=True)):
        past_line = least if 0 < least - share < 0.08 * widest else share
        chart.write(f"{count:,}", (past_line, row), (4, 0), va="center_baseline")
    Marker(chart).show(least, f"at least {support_words(analysis)}")
