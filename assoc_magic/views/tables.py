"""Rules and itemsets as rows of cells, for HTML and text tables alike."""

import math
from collections.abc import Iterable, Sequence

from ..analysis.run import Analysis
from ..data.itemsets import Itemsets
from ..data.labels import Labels
from ..markup import money, number
from ..options.exact import percent
from ..rules.measures import MEASURES, measure_name
from ..rules.ruleset import Rules

Table = tuple[list[str], list[list[str]]]

HEADLINE_MEASURES = ("count", "support", "confidence", "lift")
WEAK_MARK = "▽"
WEAK_LEGEND = f"{WEAK_MARK} lift of 1 or less: the left side does not make the right more likely."
SHARES = ("antecedent support", "consequent support", "support", "confidence")


def listed_name(name: str) -> str:
    """An item's name as it stands in a list: quoted if it could be taken for two.

    >>> print(listed_name("tea"), listed_name("beans, baked"))
    tea "beans, baked"
    """
    ambiguous = "," in name or name.startswith('"') or name != name.strip()
    return '"' + name.replace('"', '""') + '"' if ambiguous else name


def item_list(labels: Labels, codes: Iterable[int]) -> str:
    return ", ".join(map(listed_name, labels.spell(codes)))


def measure_text(name: str, value: float) -> str:
    """
    >>> [measure_text("lift", value) for value in (1.0, 1.0042, 0.99991, 1.875)]
    ['1', '1.004', '0.99991', '1.88']
    """
    if name in SHARES:
        return percent(value)
    if name == "lift" and value != 1 and number(value) == "1":  # show which side of 1 it is on
        return f"{value:.{math.ceil(-math.log10(abs(value - 1)))}f}"
    if name not in MEASURES:
        return number(value)
    if MEASURES[name].money:
        return money(value)
    return f"{int(value):,}" if MEASURES[name].whole else number(value)


def shown_measures(analysis: Analysis) -> list[str]:
    """A rule table's columns: the headline measures, money and customers, then those asked for."""
    asked = [
        measure
        for name in analysis.options.measures
        for measure in (analysis.measures if name == "all" else [measure_name(name, "--measures")])
    ]
    unasked = [name for name in ("value", "customers") if name in analysis.measures]
    return list(dict.fromkeys([*HEADLINE_MEASURES, *unasked, analysis.sort, *asked]))


def rule_rows(rules: Rules, labels: Labels, measures: Sequence[str] = HEADLINE_MEASURES) -> Table:
    """A header, and a row for each rule: two cells of text, then the measures."""
    columns = [
        [item_list(labels, rules.itemsets[side]) for side in sides.tolist()]
        for sides in (rules.left, rules.right)
    ]
    for name in measures:
        cells = [measure_text(name, value) for value in rules.measure(name).tolist()]
        if name == "lift":
            marks = zip(rules.weak().tolist(), cells, strict=True)
            cells = [f"{WEAK_MARK} {cell}" if weak else cell for weak, cell in marks]
        columns.append(cells)
    return ["if", "then", *measures], list(map(list, zip(*columns, strict=True)))


def itemset_rows(itemsets: Itemsets, labels: Labels, n_baskets: int) -> Table:
    """A header, and a row for each itemset: one cell of text, then its count and support."""
    rows = [
        [item_list(labels, itemsets[k]), f"{count:,}", percent(count / n_baskets)]
        for k, count in enumerate(itemsets.counts.tolist())
    ]
    return ["itemset", "count", "support"], rows
