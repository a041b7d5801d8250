"""Varied rules as a graph: from the items of each left side, through a dot, to its right side.

The three columns keep every name legible, and the order within them keeps related rules together.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...analysis.run import Analysis
from ...errors import counted
from ...markup import number
from ...options.exact import percent
from ...rules.ruleset import Rules
from ...rules.selection import varied
from ...runtime.kernels import Array
from .canvas import INK
from .chart import Chart
from .probes import Spot, nearest_spot
from .wording import rules_or_blank

_RULES, _ITEMS, _LINKS = 15, 24, 56
_LARGEST_DOT = 170  # square points
_SWEEPS = 12
_GAP = 7  # points between a name and its dot

Column = tuple[list[str], Array]  # names and their heights


def graph(chart: Chart, analysis: Analysis) -> None:
    if (rules := rules_or_blank(chart, analysis, "Rules as a graph")) is None:
        return
    top = varied(rules, analysis.labels, analysis.sort, chart.rows(_RULES, 1.7))
    top = top.take(np.arange(_rules_that_fit(top, chart.rows(_ITEMS, 1.4))))
    (lefts, into), (rights, out_of) = (
        _incidence(analysis, top, side) for side in (top.left, top.right)
    )
    left_y, rule_y, right_y = _heights(into, out_of)
    lifts, supports = top.measure("lift"), top.measure("support")
    areas = np.maximum(_LARGEST_DOT * supports / supports.max(), 14)

    title = f"{len(top)} varied rules of {len(rules):,}, by {analysis.sort}"
    chart.title(title if len(top) < len(rules) else counted(len(rules), "rule"), " ")
    colours = chart.lift_colours(lifts)
    tints = colours["cmap"](colours["norm"](lifts))
    rule, item = np.nonzero(into)
    _links(chart, 0, left_y[item], rule_y[rule], tints[rule])
    rule, item = np.nonzero(out_of)
    _links(chart, 1, rule_y[rule], right_y[item], tints[rule])
    shared: Any = {"linewidths": 0, "clip_on": False, "zorder": 3}
    chart.ax.scatter(np.ones(len(top)), rule_y, areas, lifts, marker="o", **shared, **colours)
    chart.ax.scatter(np.zeros(len(lefts)), left_y, 16, INK, marker="o", **shared)
    chart.ax.scatter(np.full(len(rights), 2), right_y, 42, INK, marker=">", **shared)

    _write_names(chart, (lefts, left_y), (rights, right_y))
    low, high = percent(supports.min()), percent(supports.max())
    size = f"support {low}" if low == high else f"area: support, {low} to {high}"
    above: Any = {"xycoords": chart.ax.get_xaxis_transform(), "in_layout": False}
    chart.write("if", (0, 1), (-_GAP, 2), ha="right", **above)
    chart.write("then", (2, 1), (_GAP, 2), ha="left", **above)
    chart.write(size, (1, 0), (0, 2), ha="center", **above)

    def spot(row: int) -> Spot:
        return Spot(f"lift {number(lifts[row])}", top.take(np.array([row])))

    chart.probe = nearest_spot(chart.ax, np.column_stack([np.ones(len(top)), rule_y]), spot)


def _write_names(chart: Chart, left: Column, right: Column) -> None:
    """The names stay inside the Axes, since a figure may leave no room around it."""
    lettering = chart.letter(left[0] + right[0], chart.letters(0.31))
    chart.ax.set_axis_off()
    chart.settle()
    margins = []
    for (names, heights), x, side in ((left, 0, "right"), (right, 2, "left")):
        labels = [lettering.label(name) for name in names]
        style = lettering.font | {"ha": side, "va": "center_baseline"}
        for label, y in zip(labels, heights, strict=True):
            chart.write(label, (x, y), (_GAP * (x - 1), 0), **style)
        points = max(lettering.width(label, chart.size) for label in labels) + _GAP + 2
        margins.append(min(points / 72 / chart.inches[0], 0.46))
    span = 2 / (1 - sum(margins))
    chart.ax.set(xlim=(-margins[0] * span, 2 + margins[1] * span), ylim=(1.05, 0))


def _rules_that_fit(top: Rules, n_items: int) -> int:
    """How many of the best rules have room for their items and links. The first always has."""
    lefts, rights = set(), set()
    n_links = top.itemsets.lengths[top.whole].cumsum()
    for done, (left, right) in enumerate(zip(top.left, top.right, strict=True)):
        lefts.update(top.itemsets[left])
        rights.update(top.itemsets[right])
        if done and (max(len(lefts), len(rights)) > n_items or n_links[done] > _LINKS):
            return done
    return len(top)


def _incidence(analysis: Analysis, rules: Rules, sides: Array) -> tuple[list[str], Array]:
    """The names of the items on these sides, and which of them (columns) each rule (row) holds."""
    held = [rules.itemsets[side] for side in sides]
    codes = analysis.labels.sorted_codes({code for side in held for code in side})
    table = np.array([[code in side for code in codes] for side in held], float)
    return [analysis.labels.names[code] for code in codes], table


def _heights(into: Array, out_of: Array) -> Sequence[Array]:
    """Heights in the three columns, with few crossings: nodes move to their neighbours' mean."""
    # Start with the rules that share items, however indirectly, side by side.
    linked = into @ into.T + out_of @ out_of.T > 0
    for _ in range(len(linked).bit_length()):
        linked = linked @ linked
    rules = _spaced(linked.argmax(axis=1))
    for _ in range(_SWEEPS):
        left, right = (_spaced(rules @ side / side.sum(axis=0)) for side in (into, out_of))
        rules = _spaced((into @ left + out_of @ right) / (into.sum(axis=1) + out_of.sum(axis=1)))
    return left, rules, right


def _spaced(wishes: Array) -> Array:
    """Evenly spaced heights between 0 and 1, in the order of the wishes."""
    places = np.argsort(np.argsort(wishes, kind="stable"))
    return 0.5 + (places - (len(places) - 1) / 2) / max(len(places), 6)


def _links(chart: Chart, x: float, starts: Array, ends: Array, colours: Array) -> None:
    """S-shaped curves from one column to the next."""
    from matplotlib.collections import LineCollection

    along = np.linspace(0, 1, 33)
    heights = starts[:, None] + (ends - starts)[:, None] * along**2 * (3 - 2 * along)
    curves: Any = np.stack(np.broadcast_arrays(x + along, heights), axis=2)
    lines = LineCollection(curves, colors=colours, linewidths=1.1, linestyles="-", alpha=0.6)
    chart.ax.add_collection(lines, autolim=False)
