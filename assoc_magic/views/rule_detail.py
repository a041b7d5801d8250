"""One rule in full: its arithmetic, its 2x2 table, its money and customers, and some baskets."""

import numpy as np

from ..data.baskets import Baskets, LocalBaskets
from ..errors import counted
from ..markup import Html, html_table, number, tag
from ..mining.engine import baskets_holding
from ..mining.totals import itemset_customers, values_by_basket
from ..options.exact import percent
from ..rules.ruleset import Rules
from .tables import item_list, listed_name, measure_text

_SAMPLES = 4
_OTHER_ITEMS = 6

STYLE = """
.am .am-detail{border:1px solid var(--am-line);border-radius:6px;padding:.6em .9em .7em;
 margin-top:8px;overflow-wrap:anywhere}
.am .am-sides{display:flex;flex-wrap:wrap;gap:0 2em;align-items:flex-start}
.am.am .am-detail .am-heading{margin-top:.7em}
.am.am .am-detail tr:last-child td{border-bottom:0}
.am.am .am-detail td:first-child{white-space:nowrap}
.am.am .am-detail :is(td,th):first-child{padding-left:0}
""".replace("\n", "")


def rule_detail(rule: Rules, baskets: Baskets) -> Html:
    """The first of some rules, for a page that has this module's ``STYLE``."""
    left, right = rule.itemsets[rule.left[0]], rule.itemsets[rule.right[0]]
    a, b = (tag("b", "{", item_list(baskets.labels, side), "}") for side in (left, right))
    title = tag("p", "A = ", a, " → B = ", b)
    behind = _money(rule, baskets, left + right) + _customers(rule, baskets)
    sides = tag(
        "div",
        _section("Arithmetic", _arithmetic(rule)),
        _section("2×2 table", _two_by_two(rule)),
        _section("Behind it", html_table(["figure", "meaning", "value"], behind, 2))
        if behind
        else "",
        classes="am-sides",
    )
    samples = _samples(baskets, left + right, int(rule.counts.ab[0]))
    return tag("div", title, sides, samples, classes="am-detail")


def _section(heading: str, content: Html) -> Html:
    return tag("div", tag("p", heading, classes="am-heading"), content)


def _arithmetic(rule: Rules) -> Html:
    counts = rule.counts
    n, ab, a, b = (f"{int(c):,}" for c in (counts.n, counts.ab[0], counts.a[0], counts.b[0]))
    support, confidence, lift = (rule.measure(m)[0] for m in ("support", "confidence", "lift"))
    rows = [
        ["support", "A and B / all", f"{ab} / {n} = {percent(support)}"],
        ["confidence", "A and B / A", f"{ab} / {a} = {percent(confidence)}"],
        ["lift", "confidence / (B / all)", f"({ab} / {a}) / ({b} / {n}) = {number(lift)}"],
    ]
    return html_table(["measure", "formula", "value"], rows, n_text=3)


def _two_by_two(rule: Rules) -> Html:
    both, a_only, b_only, neither = (int(rule.measure(m)[0]) for m in ("n11", "n10", "n01", "n00"))
    rows = {
        "A": (both, a_only),
        "not A": (b_only, neither),
        "all": (both + b_only, a_only + neither),
    }
    cells = [[name, *(f"{n:,}" for n in (*pair, sum(pair)))] for name, pair in rows.items()]
    return html_table(["", "B", "not B", "all"], cells)


def _money(rule: Rules, baskets: Baskets, codes: list[int]) -> list[list[str]]:
    if not baskets.has_values:
        return []
    rule = rule if rule.has("value") else rule.on(baskets)
    value, excess = (float(rule.measure(name)[0]) for name in ("value", "excess_value"))
    rows = [
        ["value", "the lines of A and B", measure_text("value", value)],
        ["excess value", "value × (1 − 1 / lift)", measure_text("value", excess)],
    ]
    if isinstance(baskets, LocalBaskets) and rule.counts.ab[0]:
        values, weights = values_by_basket(baskets, codes)
        order = np.argsort(values)
        total = int(weights.sum())
        middle = np.searchsorted(weights[order].cumsum(), [(total + 1) // 2, total // 2 + 1])
        median = float(values[order[middle]].mean())
        rows.append(["median basket", "its lines of A and B", measure_text("value", median)])
        if value > 0:
            rows.append(["largest basket", "its share of the value", percent(values.max() / value)])
    return rows


def _customers(rule: Rules, baskets: Baskets) -> list[list[str]]:
    if not baskets.has_customers or not rule.counts.ab[0]:
        return []
    distinct, largest = itemset_customers(baskets, rule.itemsets.take(rule.whole[:1]))
    share = percent(largest[0] / rule.counts.ab[0])
    return [
        ["customers", "with A and B in a basket", f"{distinct[0]:,}"],
        *[["largest customer", "their share of the baskets", share]] * bool(distinct[0]),
    ]


def _samples(baskets: Baskets, codes: list[int], total: int) -> Html:
    held = baskets_holding(baskets, codes, _SAMPLES)
    own, own_text = baskets.labels.spell(codes), item_list(baskets.labels, codes)
    weights = held["weight"].tolist() if "weight" in held else [1] * len(held)
    unnamed = isinstance(baskets, LocalBaskets) and baskets.ids is None
    ids = held["basket"] + 1 if unnamed else held["basket"]  # as explanations count them
    rows = []
    for basket, items, weight in zip(ids, held["items"], weights, strict=True):
        others = [listed_name(name) for name in map(str, items) if name not in own]
        rest = "".join(f", {name}" for name in others[:_OTHER_ITEMS])
        if len(others) > _OTHER_ITEMS:
            rest += f" and {len(others) - _OTHER_ITEMS:,} more"
        name = ", ".join(map(str, basket)) if isinstance(basket, tuple) else str(basket)
        times = f" (× {weight:,})" if weight != 1 else ""
        rows.append([name + times, tag("span", own_text, tag("span", rest, classes="am-muted"))])
    some = "" if sum(weights) == total else f"{sum(weights):,} of "
    heading = f"{some}the {counted(total, 'basket')} with both sides".capitalize()
    return _section(heading, html_table(["basket", "items"], rows, n_text=2))
