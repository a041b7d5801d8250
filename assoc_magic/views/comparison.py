"""A comparison of groups as a frame, and in words."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..analysis.comparison import Comparison, compare, comparison_to_show
from ..analysis.run import Analysis
from ..data.frames import frame
from ..errors import LimitError, counted
from ..options.exact import percent
from ..rules.ruleset import Rules
from ..runtime.kernels import Array
from .frames import FrozenSets
from .sections import Section
from .tables import item_list

if TYPE_CHECKING:
    import pandas as pd

_ROWS = 5
_NAMED_GROUPS = 3
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def comparison_frame(
    analysis: Analysis, rules: Rules, sets: FrozenSets, by: Any = None
) -> "pd.DataFrame":
    """A row for each rule and group."""
    import pandas as pd

    found = compare(analysis.baskets, rules, by)
    groups = found.groups
    group = np.tile(np.arange(len(groups.names)), len(rules))
    columns = {
        "antecedents": sets[rules.left].repeat(len(groups.names)),
        "consequents": sets[rules.right].repeat(len(groups.names)),
        "group": pd.Categorical.from_codes(group, pd.Index(groups.names), bool(groups.period)),
        "baskets": groups.sizes[group],
        "antecedent count": found.a.ravel(),
        "count": found.ab.ravel(),
    }
    measures = ("confidence", "lift", "p_value", "differs")
    return frame(columns | {name: getattr(found, name).ravel() for name in measures})


def comparison_sections(analysis: Analysis, show: int | None = None) -> list[Section]:
    """For each ``--by``, the rules that differ most, and where."""
    size = _ROWS if show is None else show
    try:
        return [_section(analysis, by, size) for by in analysis.baskets.groups]
    except LimitError:  # the report says that there are too many rules
        return []


def _section(analysis: Analysis, by: Any, size: int) -> Section:
    found = comparison_to_show(analysis, by)
    heading, remark = f"By {by}", _remark(found, len(analysis.rules))
    if len(found.rules) and not found.varies.any() and analysis.options.min_confidence is None:
        remark += "; a lower --min-confidence would compare more"
    rules, labels = found.rules, analysis.labels
    rows = [
        [
            *(item_list(labels, rules.itemsets[side[rule]]) for side in (rules.left, rules.right)),
            _in_words(found, rule),
            _share(rules.counts.ab[rule] / rules.counts.a[rule]),
            f"{rules.counts.ab[rule]:,.0f}",
        ]
        for rule in found.leading(size, found.varies)
    ]
    if not rows:
        return Section(heading, remark)
    legend = (
        "Each share is a confidence: of the baskets with the left side, those with the right too. "
        f".compare({by!r}) has every rule and group."
    )
    header = ["if", "then", "where it differs", "overall", "count"]
    return Section(heading, remark, (header, rows), 3, legend)


def _remark(found: Comparison, n_rules: int) -> str:
    groups = counted(len(found.groups.names), found.groups.period or "group")
    if len(found.groups.names) < 2:
        return f"there is nothing to compare in {groups}"
    if not n_rules:
        return "there are no rules to compare: lower --min-support or --min-confidence"
    rules = counted(len(found.rules), "commonest " * (len(found.rules) < n_rules) + "rule")
    n_varying = int(found.varies.sum())
    some, verb = f"{n_varying:,}" if n_varying else "none", "differ" + "s" * (n_varying < 2)
    rising, fading = (int((sign * found.trend > 0).sum()) for sign in (1, -1))
    trends = f", with {rising:,} rising and {fading:,} fading" * bool(rising or fading)
    return f"{some} of the {rules} {verb} between the {groups} by more than chance{trends}"


def _in_words(found: Comparison, rule: int) -> str:
    if found.trend[rule]:
        return _trend_in_words(found, rule)
    differs, gaps = found.differs[rule], found.gaps(rule)
    clauses = [
        f"{word} {_places(found, rule, np.flatnonzero(differs & side))}"
        for word, side in (("stronger", gaps > 0), ("weaker", gaps < 0))
        if (differs & side).any()
    ]
    counts = found.rules.counts
    words, tries = "; ".join(clauses), counts.a[rule] - found.a[rule, differs].sum()
    if tries and len(clauses) == 1:
        hits = counts.ab[rule] - found.ab[rule, differs].sum()
        rest = "at other times" if found.groups.period else "elsewhere"
        words += f", against {_share(hits / tries)} {rest}"
    excuse = _excuse(found, rule, differs & (gaps < 0), "then" if found.groups.period else "there")
    return f"{words[0].upper()}{words[1:]}.{excuse}"


def _excuse(found: Comparison, rule: int, weak: Array, where: str) -> str:
    """Say so if, where a rule is weak, nobody bought its right side with anything else either."""
    unsold = found.unsold(rule)[weak]
    return f" The right side hardly sold {where}." if len(unsold) and unsold.all() else ""


def _places(found: Comparison, rule: int, groups: Array) -> str:
    """Such as "in France (80%) and Spain (71%)". The clearest differences are the ones named."""
    named = np.sort(groups[np.argsort(found.p_value[rule, groups], kind="stable")][:_NAMED_GROUPS])
    places = [f"{group_name(found, k)} ({_share(found.confidence[rule, k])})" for k in named]
    places += [f"{len(groups) - len(named)} more"] * (len(groups) > len(named))
    listed = " and ".join(filter(None, [", ".join(places[:-1]), places[-1]]))
    return f"{_preposition(found)} {listed}"


def _trend_in_words(found: Comparison, rule: int) -> str:
    """The first and the last third of its periods are pooled, since single ones are noisy."""
    tries = found.a[rule]
    seen = np.flatnonzero(tries >= np.median(tries[tries > 0]) / 5)  # not a stub of a period
    third = max(len(seen) // 3, 1)

    def stretch(periods: Array) -> str:
        share = _share(found.ab[rule, periods].sum() / found.a[rule, periods].sum())
        first, last = (group_name(found, k) for k in periods[[0, -1]])
        when = f"{_preposition(found)} {first}" if first == last else f"from {first} to {last}"
        return f"{share} {when}"

    early, late = seen[:third], seen[-third:]
    verb, weak, when = (
        ("↗ Rises", early, "at first") if found.trend[rule] > 0 else ("↘ Fades", late, "later")
    )
    return f"{verb}: {stretch(early)}, then {stretch(late)}.{_excuse(found, rule, weak, when)}"


def group_name(found: Comparison, group: int) -> str:
    name = found.groups.names[group]
    if found.groups.period == "hour":
        return f"{name:02}:00"
    if found.groups.period == "month":
        year, _, month = str(name).rpartition("-")
        return f"{_MONTHS[int(month) - 1]} {year}"
    is_word = isinstance(name, str) and not name.isdecimal()
    return str(name) if is_word or found.groups.period else f"{found.by} {name}"


def _preposition(found: Comparison) -> str:
    return {"hour": "at", "weekday": "on", "day": "on"}.get(str(found.groups.period), "in")


def _share(share: float) -> str:
    return f"{share:.0%}" if 0.095 <= share < 0.995 else percent(round(share, 3))
