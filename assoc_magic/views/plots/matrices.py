"""Left sides against right sides: rule by rule, and in groups."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...analysis import Analysis
from ...errors import counted
from ...mining.ordering import Key, first_rows, reading_rank
from ...rules.ruleset import Rules
from ...runtime.kernels import Array
from ..markup import number, text_width
from .canvas import GRID, LINE
from .chart import Chart
from .scales import compact, round_numbers
from .wording import rules_or_blank, side_label

_ROWS, _COLUMNS = 16, 12
_FEWEST = 5  # rows and columns of room, so that one rule does not fill the page
_CANDIDATES = 2_000


def matrix(chart: Chart, analysis: Analysis) -> None:
    """The sides of the top rules, with every rule between them."""
    if (rules := rules_or_blank(chart, analysis, "Left side by right side")) is None:
        return
    top = rules.take(rules.top(analysis.labels, analysis.sort, _CANDIDATES))
    lefts, rights = _sides_that_fit(top, chart.rows(_ROWS, 2.15), _columns(chart))
    rows, columns = _places(rules, rules.left, lefts), _places(rules, rules.right, rights)
    shown = np.flatnonzero((rows >= 0) & (columns >= 0))
    rows, columns, lifts = rows[shown], columns[shown], rules.take(shown).measure("lift")

    note = f"The sides of the top rules by {analysis.sort}" if len(shown) < len(rules) else ""
    chart.title(_share_of_rules(len(shown), len(rules)), note)
    _frame(chart, *(_names(analysis, rules, sides) for sides in (lefts, rights)))
    chart.label(x="right side", y="left side")
    from matplotlib.collections import PolyCollection

    corners = np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]]) * (0.47, 0.45)
    cells: Any = np.column_stack([columns, rows])[:, None] + corners
    tiles = PolyCollection(cells, array=lifts, linewidths=0, **chart.lift_colours(lifts))
    chart.ax.add_collection(tiles, autolim=False)
    lightness = tiles.to_rgba(lifts)[:, :3] ** 2.2 @ (0.21, 0.72, 0.07)
    for row, column, lift, light in zip(rows, columns, lifts, lightness, strict=True):
        style = {"color": "#111111" if light > 0.22 else "white", "fontsize": 0.9 * chart.size}
        text = chart.write(number(lift), (column, row), ha="center", va="center_baseline", **style)
        text.set_in_layout(False)


def grouped(chart: Chart, analysis: Analysis) -> None:
    """Each rule belongs to the rarest item of its left side, which says the most about it."""
    if (rules := rules_or_blank(chart, analysis, "Groups of rules")) is None:
        return
    group = _rarest_items(analysis, rules)[rules.left]
    sizes = np.bincount(group)
    by_size: list[Key] = [lambda k: -sizes[k], lambda k: k]
    groups = first_rows(by_size, np.flatnonzero(sizes), chart.rows(_ROWS, 1.9))
    rows = _places(rules, group, groups)
    in_groups = np.bincount(rules.right[rows >= 0])
    by_size = [lambda k: -in_groups[k], lambda k: reading_rank(rules.itemsets, k, analysis.labels)]
    rights = first_rows(by_size, np.flatnonzero(in_groups), _columns(chart))
    columns = _places(rules, rules.right, rights)
    shown = np.flatnonzero((rows >= 0) & (columns >= 0))
    cells = rows[shown] * len(rights) + columns[shown]
    n_rules = np.bincount(cells)
    used = np.flatnonzero(n_rules)
    lifts = np.bincount(cells, rules.take(shown).measure("lift"))[used] / n_rules[used]
    rows, columns = np.divmod(used, len(rights))
    kept, rows = np.unique(rows, return_inverse=True)

    note = "The top groups and right sides by number of rules" if len(shown) < len(rules) else ""
    chart.title(f"{_share_of_rules(len(shown), len(rules))}, grouped", note)
    items = _by_rarity(analysis, rules)[groups[kept]]
    names = [[analysis.labels.names[code]] for code in items]
    _frame(chart, names, _names(analysis, rules, rights))
    chart.label(x="right side", y="rarest item of the left side")
    widest = 0.72 * 72 * chart.inches[1] / max(len(kept), 12)  # a diameter, in points
    areas = widest**2 * n_rules[used] / n_rules.max()
    colours = chart.lift_colours(lifts, "mean lift")
    chart.ax.scatter(columns, rows, np.maximum(areas, 6), lifts, marker="o", lw=0, **colours)
    _size_key(chart, int(n_rules.max()), widest**2)


def _share_of_rules(shown: int, total: int) -> str:
    return f"{shown:,} of " * (shown < total) + counted(total, "rule")


def _columns(chart: Chart) -> int:
    return int(np.clip(chart.inches[0] * 1.7, 3, _COLUMNS))


def _sides_that_fit(top: Rules, n_rows: int, n_columns: int) -> tuple[Array, Array]:
    """Take the best rules in turn, while there is a row and a column for them."""
    lefts: dict[int, None] = {}
    rights: dict[int, None] = {}
    for left, right in zip(top.left.tolist(), top.right.tolist(), strict=True):
        if (left in lefts or len(lefts) < n_rows) and (right in rights or len(rights) < n_columns):
            lefts[left] = rights[right] = None
    return np.array(list(lefts)), np.array(list(rights))


def _places(rules: Rules, numbers: Array, chosen: Array) -> Array:
    """Where each number, of an itemset or a frequent item, is among the chosen, or -1."""
    place = np.full(len(rules.itemsets), -1)
    place[chosen] = np.arange(len(chosen))
    return place.take(numbers)


def _by_rarity(analysis: Analysis, rules: Rules) -> Array:
    """The codes of the frequent items, rarest first."""
    singles = rules.itemsets.where(rules.itemsets.lengths == 1)
    codes = np.array(analysis.labels.sorted_codes(singles.codes.tolist()))
    return codes[np.argsort(analysis.baskets.item_counts[codes], kind="stable")]


def _rarest_items(analysis: Analysis, rules: Rules) -> Array:
    """For each itemset, the place of its rarest item in ``_by_rarity``."""
    codes, itemsets = _by_rarity(analysis, rules), rules.itemsets
    rank = np.zeros(len(analysis.labels), np.int32)
    rank[codes] = np.arange(len(codes))
    return np.minimum.reduceat(rank.take(itemsets.codes), itemsets.offsets[:-1])


def _names(analysis: Analysis, rules: Rules, sides: Array) -> list[list[str]]:
    return [analysis.labels.spell(rules.itemsets[side]) for side in sides]


def _frame(chart: Chart, rows: Sequence[list[str]], columns: Sequence[list[str]]) -> None:
    """Name the rows and the columns, and rule lines to follow them by."""
    width = chart.letters(0.42)
    lettering = chart.letter((name for side in (*rows, *columns) for name in side), width * 2 // 3)
    left = [side_label(lettering, side, width) for side in rows]
    n_rows, n_columns = max(len(rows), _FEWEST), max(len(columns), _FEWEST)
    upright = chart.letters(0.55) // n_columns
    right = [side_label(lettering, side, upright, 4) for side in columns]
    slant: dict[str, Any] = {}
    if max(text_width(line) for label in right for line in label.split("\n")) > upright:
        right = [side_label(lettering, side, width * 2 // 3) for side in columns]
        slant = {"rotation": 40, "ha": "right", "va": "center", "rotation_mode": "anchor"}
    font = lettering.font | {"linespacing": 1.05}
    if any("\n" in label for label in left + right):
        font["fontsize"] = 0.9 * chart.size
    chart.bare()
    chart.ax.grid(False)
    chart.ticks("y", range(len(rows)), left, **font)
    chart.ticks("x", range(len(columns)), right, **font, **slant)
    bottom, end = len(rows) - 0.5, len(columns) - 0.5
    ruling: Any = {"colors": GRID, "linewidths": 0.7, "linestyles": "-", "zorder": 0.5}
    chart.ax.hlines(range(len(rows)), -0.5, end, **ruling)
    chart.ax.vlines(range(len(columns)), -0.5, bottom, **ruling)
    chart.ax.set(xlim=(-0.5, n_columns - 0.5), ylim=(bottom, bottom - n_rows))


def _size_key(chart: Chart, most: int, largest_area: float) -> None:
    counts = round_numbers(max(most / 30, 1), most, 3, log=True, whole=True)
    dots = [(largest_area * count / most, compact(count)) for count in counts]
    chart.size_key("rules", dots, LINE)
