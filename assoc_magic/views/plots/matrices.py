"""Left sides against right sides: rule by rule, and in groups."""

from typing import Any

import numpy as np

from ...analysis.run import Analysis
from ...errors import counted
from ...markup import number
from ...mining.ordering import Key, first_rows, reading_rank
from ...rules.ruleset import Rules
from ...runtime.kernels import Array
from .canvas import ink_on
from .chart import Chart
from .sides import MOST_COLUMNS, MOST_ROWS, Side, draw_frame
from .wording import rules_or_blank

_CANDIDATES = 2_000  # the top rules that may lend the matrix a side


def matrix(chart: Chart, analysis: Analysis) -> None:
    """The sides of the top rules, with every rule between them."""
    from matplotlib.collections import PolyCollection

    if (rules := rules_or_blank(chart, analysis, "Left side by right side")) is None:
        return
    top = rules.take(rules.top(analysis.labels, analysis.sort, _CANDIDATES))

    def choose(n_rows: int, n_columns: int) -> tuple[list[Side], list[Side]]:
        lefts, rights = _sides_that_fit(top, n_rows, n_columns)
        return _names(analysis, rules, lefts), _names(analysis, rules, rights)

    lefts, rights = _sides_that_fit(top, *draw_frame(chart, choose, "left side"))
    rows, columns = _places(rules, rules.left, lefts), _places(rules, rules.right, rights)
    shown = np.flatnonzero((rows >= 0) & (columns >= 0))
    rows, columns, lifts = rows[shown], columns[shown], rules.take(shown).measure("lift")

    note = f"The sides of the top rules by {analysis.sort}" if len(shown) < len(rules) else ""
    chart.title(f"Lift of {_share_of_rules(len(shown), len(rules))}", note)
    corners = np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]]) * (0.47, 0.45)
    cells: Any = np.column_stack([columns, rows])[:, None] + corners
    tiles = PolyCollection(cells, array=lifts, linewidths=0, **chart.lift_colours(lifts))
    chart.ax.add_collection(tiles, autolim=False)
    for row, column, lift, tint in zip(rows, columns, lifts, tiles.to_rgba(lifts), strict=True):
        chart.write_in_cell(number(lift), (column, row), color=ink_on(tint))


def grouped(chart: Chart, analysis: Analysis) -> None:
    """Each rule belongs to the rarest item of its left side, which says the most about it."""
    if (rules := rules_or_blank(chart, analysis, "Groups of rules")) is None:
        return
    codes = _by_rarity(analysis, rules)
    group = _rarest_items(analysis, rules, codes)[rules.left]
    groups = _commonest(group, lambda k: k, MOST_ROWS)
    rows = _places(rules, group, groups)
    rights = _commonest(
        rules.right[rows >= 0],
        lambda sides: reading_rank(rules.itemsets, sides, analysis.labels),
        MOST_COLUMNS,
    )
    columns = _places(rules, rules.right, rights)
    shown = np.flatnonzero((rows >= 0) & (columns >= 0))
    cells, shape = rows[shown] * len(rights) + columns[shown], (len(groups), len(rights))
    sizes, lift_sums = (
        np.bincount(cells, weights, shape[0] * shape[1]).reshape(shape)
        for weights in (None, rules.take(shown).measure("lift"))
    )

    def occupied(n_rows: int, n_columns: int) -> tuple[Array, Array]:
        rows = np.flatnonzero(sizes[:, :n_columns].any(axis=1))[:n_rows]
        return rows, np.flatnonzero(sizes[rows, :n_columns].any(axis=0))

    def choose(n_rows: int, n_columns: int) -> tuple[list[Side], list[Side]]:
        rows, columns = occupied(n_rows, n_columns)
        items: list[Side] = [[analysis.labels.names[code]] for code in codes[groups[rows]]]
        return items, _names(analysis, rules, rights[columns])

    kept = np.ix_(*occupied(*draw_frame(chart, choose, "rarest item on the left")))
    sizes, lift_sums = sizes[kept], lift_sums[kept]
    rows, columns = np.nonzero(sizes)
    n_rules, total = sizes[rows, columns], int(sizes.sum())
    lifts = lift_sums[rows, columns] / n_rules

    where = "in the top groups" if total < len(rules) else "grouped"
    note = f"Area: the number of rules, up to {n_rules.max():,}"
    chart.title(f"{_share_of_rules(total, len(rules))}, {where}", note)
    widest = 0.8 * 72 * chart.inches[1] / max(len(sizes), 11)  # a diameter, in points
    areas = np.maximum(widest**2 * n_rules / n_rules.max(), 7)
    colours = chart.lift_colours(lifts, "mean lift")
    chart.ax.scatter(columns, rows, areas, lifts, marker="o", linewidths=0, **colours)


def _share_of_rules(shown: int, total: int) -> str:
    return f"{shown:,} of " * (shown < total) + counted(total, "rule")


def _sides_that_fit(top: Rules, n_rows: int, n_columns: int) -> tuple[Array, Array]:
    """Take the best rules in turn, while there is a row and a column for them."""
    lefts: dict[int, None] = {}
    rights: dict[int, None] = {}
    for left, right in zip(top.left.tolist(), top.right.tolist(), strict=True):
        if (left in lefts or len(lefts) < n_rows) and (right in rights or len(rights) < n_columns):
            lefts[left] = rights[right] = None
    return np.array(list(lefts)), np.array(list(rights))


def _commonest(numbers: Array, tie_break: Key, limit: int) -> Array:
    times = np.bincount(numbers)
    return first_rows([lambda k: -times[k], tie_break], np.flatnonzero(times), limit)


def _places(rules: Rules, numbers: Array, chosen: Array) -> Array:
    """Where each number, of an itemset or a frequent item, is among the chosen, or -1."""
    place = np.full(len(rules.itemsets), -1, np.int16)
    place[chosen] = np.arange(len(chosen))
    return place.take(numbers)


def _by_rarity(analysis: Analysis, rules: Rules) -> Array:
    """The codes of the frequent items, rarest first."""
    singles = rules.itemsets.where(rules.itemsets.lengths == 1)
    codes = np.array(analysis.labels.sorted_codes(singles.codes.tolist()))
    return codes[np.argsort(analysis.baskets.item_counts[codes], kind="stable")]


def _rarest_items(analysis: Analysis, rules: Rules, by_rarity: Array) -> Array:
    """For each itemset, the place of its rarest item in ``by_rarity``."""
    place = np.zeros(len(analysis.labels), np.int32)
    place[by_rarity] = np.arange(len(by_rarity))
    return np.minimum.reduceat(place.take(rules.itemsets.codes), rules.itemsets.offsets[:-1])


def _names(analysis: Analysis, rules: Rules, sides: Array) -> list[Side]:
    return [analysis.labels.spell(rules.itemsets[side]) for side in sides]
