"""The rules that differ most, group by group."""

from typing import Any

import numpy as np

from ...analysis.comparison import Comparison, comparison_to_show
from ...analysis.run import Analysis
from ...runtime.kernels import Array
from ..comparison import group_name
from .canvas import ACCENT, MARK, ink_on
from .chart import Chart
from .sides import side_label
from .wording import rules_or_blank

_MOST_RULES, _MOST_GROUPS = 10, 14
_LEAST_ROWS = 5  # rules that do not differ make up the number, or else empty room does
_PALE = "#e4e4e4"
_FEW = 10  # with fewer baskets than this, a cell's colour fades


def compare(chart: Chart, analysis: Analysis) -> None:
    """A cell's text is its confidence, and its colour the gap from the rule's in other groups."""
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import LinearSegmentedColormap, Normalize

    if rules_or_blank(chart, analysis, "Rules by group") is None:
        return
    found = comparison_to_show(analysis)
    differing = bool(found.varies.any())
    rules = found.leading(chart.rows(_MOST_RULES, 3.6), found.varies)
    rules += found.leading(_LEAST_ROWS - len(rules), ~found.varies)
    groups = _groups(found, rules)
    cells = np.ix_(np.array(rules), groups)
    gaps = 100 * np.array([found.gaps(rule)[groups] for rule in rules])
    widest = max(10 * np.ceil(np.nanmax(abs(gaps) * found.differs[cells], initial=0) / 10), 20)
    ramp = LinearSegmentedColormap.from_list("gap", [ACCENT, _PALE, MARK])
    key = ScalarMappable(Normalize(-widest, widest), ramp)
    sure = np.minimum(found.a[cells] / _FEW, 1)
    tints = key.to_rgba(np.nan_to_num(gaps) * sure)
    tints[..., 3] = sure > 0
    roomy = bool(len(groups) <= chart.inches[0] * 2.5)
    edges: Any = np.arange(len(groups) + 1) - 0.5, np.arange(len(rules) + 1) - 0.5
    chart.ax.pcolormesh(*edges, tints, linewidth=0)
    for row, column in np.argwhere(sure > 0).tolist():
        differs, share = (
            of[rules[row], groups[column]] for of in (found.differs, found.confidence)
        )
        text = f"{100 * share:.0f}" * roomy + "*" * int(differs)
        if text:
            weight = "bold" if differs else "normal"
            chart.write_in_cell(
                text, (column, row), color=ink_on(tints[row, column]), fontweight=weight
            )
    _name_rows_and_columns(chart, analysis, found, rules, groups)
    ticks = np.linspace(-widest, widest, 5).tolist()
    labels = [f"{tick:+.0f}" if tick else "0" for tick in ticks]
    chart.colour_bar(key, "points above the other groups", ticks, labels)
    n_groups = len(found.groups.names)
    some = f", {len(groups)} of {n_groups:,} groups" * (len(groups) < n_groups)
    note = "* differs by more than chance" if differing else "None differs by more than chance"
    chart.title(f"Confidence{' (%)' * roomy} by {found.by}{some}", note)


def _groups(found: Comparison, rules: list[int]) -> Array:
    """Every period in order or, of other groups, those that differ and then the largest."""
    groups = found.groups
    if groups.period or len(groups.names) <= _MOST_GROUPS:
        return np.arange(len(groups.names))
    chosen = np.lexsort([-groups.sizes, ~found.differs[rules].any(axis=0)])[:_MOST_GROUPS]
    return chosen[np.argsort(-groups.sizes[chosen], kind="stable")]


def _name_rows_and_columns(
    chart: Chart, analysis: Analysis, found: Comparison, rules: list[int], groups: Array
) -> None:
    shown = found.rules.take(np.array(rules))
    lefts, rights = (
        [analysis.labels.spell(shown.itemsets[side]) for side in sides]
        for sides in (shown.left, shown.right)
    )
    step = -(-len(groups) // int(max(chart.inches[0] * 3, 2)))
    columns = [group_name(found, group) for group in groups[::step]]
    width = chart.letters(0.36)
    lettering = chart.letter([*(n for side in lefts + rights for n in side), *columns], width)
    marks = [{1: " (rises)", -1: " (fades)", 0: ""}[sign] for sign in np.sign(found.trend[rules])]
    rows = [
        f"{side_label(lettering, left, width, 1)}\n→ {side_label(lettering, right, width, 1)}{mark}"
        for left, right, mark in zip(lefts, rights, marks, strict=True)
    ]
    font: dict[str, Any] = lettering.font | {"fontsize": 0.92 * chart.size}
    chart.bare()
    chart.ax.grid(False)
    chart.ax.spines["bottom"].set_position(("data", len(rules) - 0.5))
    chart.ticks("y", range(len(rules)), rows, linespacing=1.1, **font)
    if sum(map(len, columns)) > chart.letters(0.4):
        font |= {"rotation": 40, "rotation_mode": "anchor", "ha": "right"}
    chart.ticks("x", range(0, len(groups), step), map(lettering.label, columns), **font)
    chart.ax.set(xlim=(-0.5, len(groups) - 0.5), ylim=(max(len(rules), _LEAST_ROWS) - 0.5, -0.5))
