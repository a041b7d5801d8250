"""What to try next, when a result is empty or lopsided."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from ..analysis import Analysis
from ..errors import LimitError, counted
from ..exact import percent
from ..magic_line import flags
from ..rules.selection import commonest_right_item

# Looser settings are tried under these limits, so that advice stays quick.
_TRIAL_LIMIT = 200_000
_RULE_FILTERS = ("lhs", "rhs", "min_lift", "min_len", "max_len", "significant", "exclude")


def advice(analysis: Analysis) -> list[str]:
    """Sentences for the reader of a result."""
    try:
        rules = analysis.rules
    except LimitError as error:
        return [f"The rules are not shown. {error}"]
    if not len(rules):
        return [_way_to_rules(analysis)]
    item, n_sides = commonest_right_item(rules)
    if len(rules) <= 10 or 2 * n_sides <= len(rules) or analysis.options.rhs:
        return []
    name = analysis.labels.names[item]
    share = percent(analysis.baskets.item_counts[item] / analysis.n_baskets)
    return [
        f"{name} is on the right of {n_sides:,} of the {len(rules):,} rules, and in {share} of all "
        f"baskets. To see past it, add {flags({'exclude': name})}."
    ]


def _way_to_rules(analysis: Analysis) -> str:
    confidences = [{"min_confidence": c} for c in _lower_confidences(analysis)]
    supports = [{"min_support": count} for count in _lower_supports(analysis)]
    ways = [way for ladder in (confidences, supports) if (way := _first_fruitful(analysis, ladder))]
    if not ways and confidences:
        both = (lower | {"min_confidence": Fraction(0)} for lower in supports)
        ways = [way] if (way := _first_fruitful(analysis, both)) else []
    if ways:
        return f"No rule meets these settings. {', and '.join(ways)}."
    changed = analysis.options.changed()
    if filters := flags({name: changed[name] for name in _RULE_FILTERS if name in changed}):
        return f"No rule meets these settings, nor any lower thresholds tried. Loosen {filters}."
    if len(analysis.baskets.size_counts) <= 2:
        return "No basket holds two items, so there are no rules. Check how the data was read."
    return "No rule meets these settings. Try a much lower support, with --max-len 2."


def _lower_confidences(analysis: Analysis) -> list[Fraction]:
    steps = [Fraction(n, 100) for n in (90, 80, 70, 60, 50, 40, 30, 20, 10, 5, 1, 0)]
    return [step for step in steps if step < analysis.options.min_confidence]


def _lower_supports(analysis: Analysis) -> Iterator[int]:
    count = min(analysis.min_count, int(analysis.baskets.item_counts.max(initial=0)) + 1)
    while count > 1:
        count = count - 1 if count <= 5 else count // 2
        yield count


def _first_fruitful(analysis: Analysis, ladder: Iterable[dict[str, Any]]) -> str | None:
    trial: dict[str, Any] = {
        "min_support": analysis.min_count,
        "target": "frequent",
        "max_itemsets": min(analysis.options.max_itemsets, len(analysis.frequent) + _TRIAL_LIMIT),
        "max_rules": min(analysis.options.max_rules, 10 * _TRIAL_LIMIT),
    }
    with suppress(LimitError):
        for change in ladder:
            if n_rules := len(analysis.refined(**trial | change).rules):
                return f"{flags(change)} gives {counted(n_rules, 'rule')}"
    return None
