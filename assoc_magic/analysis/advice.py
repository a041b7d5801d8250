"""What to try next, when a result is empty or lopsided."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from ..errors import LimitError, counted
from ..options import Affects
from ..options.exact import percent
from ..options.line import flags
from ..rules.selection import commonest_right_item
from .run import Analysis

# Looser settings are tried under these limits, so that advice stays quick.
_TRIAL_LIMIT = 200_000


def advice(analysis: Analysis) -> list[str]:
    """Sentences for the reader of a result."""
    try:
        rules = analysis.rules
    except LimitError as error:
        return [f"The rules are not shown. {error}"]
    if not len(rules):
        meant_share = (
            analysis.n_baskets < analysis.min_count <= 100 and analysis.options.min_support
        )
        hint = f" For a share, write -s {analysis.min_count}%." if meant_share else ""
        return [_way_to_rules(analysis) + hint]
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
    if filters := flags(analysis.options.changed(Affects.RULES | Affects.SEARCH | Affects.ITEMS)):
        return f"No rule meets these settings, nor any lower thresholds tried. Loosen {filters}."
    if len(analysis.baskets.size_counts) <= 2:
        return "No basket holds two items, so there are no rules. Check how the data was read."
    return "No rule meets these settings. Try a lower support, with --max-len 2."


def _lower_confidences(analysis: Analysis) -> list[Fraction]:
    steps = [Fraction(n, 100) for n in (90, 80, 70, 60, 50, 40, 30, 20, 10, 5, 1, 0)]
    return [step for step in steps if step < analysis.options.confidence]


def _lower_supports(analysis: Analysis) -> Iterator[int]:
    count = min(analysis.min_count, int(analysis.baskets.item_counts.max(initial=0)) + 1)
    while count > 1:
        count = count - 1 if count <= 5 else count // 2
        yield count


def _first_fruitful(analysis: Analysis, ladder: Iterable[dict[str, Any]]) -> str | None:
    """The first change that gives rules: with a cap on length, once it would give too many."""
    options = analysis.options
    room = _TRIAL_LIMIT if analysis.baskets.is_large else _TRIAL_LIMIT // 20
    trial: dict[str, Any] = {
        "min_support": analysis.min_count,
        "target": "frequent",
        "max_itemsets": min(options.max_itemsets, len(analysis.frequent) + room),
        "max_rules": min(options.max_rules, 10 * room),
    }
    shortest = {"max_len": max(options.min_len, 2)}
    caps: list[dict[str, Any]] = [{}, shortest] if options.max_len != 1 else [{}]
    for change in ladder:
        while caps:
            try:
                n_rules = len(analysis.refined(**trial | change | caps[0]).rules)
                break
            except LimitError:
                caps.pop(0)
        else:
            return None
        if n_rules:
            return f"{flags(change | caps[0])} gives {counted(n_rules, 'rule')}"
    return None
