"""One rule in full: its arithmetic, its 2x2 table and some baskets that hold it."""

from ..data.baskets import Baskets, LocalBaskets
from ..errors import counted
from ..markup import Html, html_table, number, tag
from ..mining.engine import baskets_holding
from ..options.exact import percent
from ..rules.ruleset import Rules
from .tables import item_list, listed_name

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
    sides = tag(
        "div",
        _section("Arithmetic", _arithmetic(rule)),
        _section("2×2 table", _two_by_two(rule)),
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


def _samples(baskets: Baskets, codes: list[int], total: int) -> Html:
    held = baskets_holding(baskets, codes, _SAMPLES)
    own, own_text = baskets.labels.spell(codes), item_list(baskets.labels, codes)
    weights = held["weight"].tolist() if "weight" in held else [1] * len(held)
    rows = []
    for basket, items, weight in zip(held["basket"], held["items"], weights, strict=True):
        others = [listed_name(name) for name in map(str, items) if name not in own]
        rest = "".join(f", {name}" for name in others[:_OTHER_ITEMS])
        if len(others) > _OTHER_ITEMS:
            rest += f" and {len(others) - _OTHER_ITEMS:,} more"
        name = ", ".join(map(str, basket)) if isinstance(basket, tuple) else str(basket)
        times = f" (× {weight:,})" if weight != 1 else ""
        rows.append([name + times, tag("span", own_text, tag("span", rest, classes="am-muted"))])
    some = "" if sum(weights) == total else f"{sum(weights):,} of "
    heading = f"{some}the {counted(total, 'basket')} with both sides".capitalize()
    unnamed = isinstance(baskets, LocalBaskets) and baskets.ids is None
    header = ["row, from 0" if unnamed else "basket", "items"]
    return _section(heading, html_table(header, rows, n_text=2))
