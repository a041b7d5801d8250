"""What to try next, when a result is empty or lopsided."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from ..data.itemsets import TooMany
from ..data.summary import Aside
from ..errors import LimitError, counted
from ..options import Affects
from ..options.exact import percent
from ..options.line import flags
from ..rules.generation import generate
from ..rules.selection import commonest_right_item
from .findings import has_findings
from .hints import share_hint
from .miner import Known, Miner
from .run import Analysis
from .support import noise_floor

# Looser settings are tried under these limits, so that advice stays quick.
_TRIAL_LIMIT = 200_000
_SMALL_DATA = 30_000  # entries
_HEAVY_DATA = 10_000_000  # the squares of the baskets' sizes, added up
_MANY_RULES = 20_000


def advice(analysis: Analysis) -> list[str]:
    """Sentences for the reader of a result. No stop follows a flag, so that it can be copied."""
    try:
        rules = analysis.rules
    except LimitError as error:
        return [f"The rules are not shown. {error}"]
    if analysis.is_filtered:
        return [] if len(rules) else ["The filter kept no rule."]
    hint = share_hint(analysis.options, analysis.n_baskets)
    if not len(rules):
        return [_way_to_rules(analysis) + hint * (analysis.min_count > analysis.n_baskets)]
    is_noisy = analysis.min_count < noise_floor(analysis.n_baskets) or len(rules) > _MANY_RULES
    way = _way_past_best_seller(analysis)
    way = Aside(way) if way and has_findings(analysis) else way  # findings see past it already
    return list(filter(None, [hint.lstrip() * is_noisy, way]))


def _way_past_best_seller(analysis: Analysis) -> str | None:
    rules, options = analysis.rules, analysis.options
    item, n_sides = commonest_right_item(rules)
    if len(rules) <= 10 or 2 * n_sides <= len(rules) or options.rhs:
        return None
    name = analysis.labels.names[item]
    share = percent(analysis.baskets.item_counts[item] / analysis.n_baskets)
    remark = (
        f"{name} is on the right of {n_sides:,} of the {len(rules):,} rules, "
        f"and in {share} of all baskets."
    )
    holds_it = rules.itemsets.members(np.arange(len(analysis.labels)) == item) > 0
    if not holds_it[rules.whole].all():
        return f"{remark} Add {flags({'exclude': name})} to see past it."
    without = {"exclude": (*options.exclude, name)}
    ladder = (without | {"min_confidence": step} for step in _lower_confidences(analysis))
    way = _first_fruitful(analysis, ladder)
    return f"{remark} To see past it, {way}." if way else remark


def _way_to_rules(analysis: Analysis) -> str:
    confidences = [{"min_confidence": c} for c in _lower_confidences(analysis)]
    length = analysis.search.max_len  # one that was chosen holds only while the support is, too
    kept = {} if length == analysis.options.max_len else {"max_len": length}
    supports: list[dict[str, Any]] = [
        {"min_support": count} | kept for count in _lower_supports(analysis)
    ]
    ways = [way] if (way := _first_fruitful(analysis, confidences)) else []
    if _is_heavy(analysis) and analysis.search.max_len != 1:
        supports = [] if ways else [lower | _shortest(analysis) for lower in supports]
    ways += [way] if (way := _first_fruitful(analysis, supports)) else []
    if not ways and confidences:
        both = (lower | {"min_confidence": Fraction(0)} for lower in supports)
        ways = [way] if (way := _first_fruitful(analysis, both)) else []
    if ways:
        return f"No rule meets these settings. {', and '.join(ways)}."
    if filters := flags(analysis.options.changed(Affects.RULES | Affects.SEARCH | Affects.ITEMS)):
        return f"No rule meets these settings, even at lower thresholds, so {filters} is too tight."
    if len(analysis.baskets.size_counts) <= 2:
        return "No basket holds two items, so there are no rules. Check how the data was read."
    return "No rule meets these settings. Try --max-len 2 with a lower support."


def _is_heavy(analysis: Analysis) -> bool:
    """Whether the baskets hold so many pairs that a search at a lower support could take long."""
    n_baskets = analysis.baskets.size_counts
    return bool(np.arange(len(n_baskets)) ** 2.0 @ n_baskets > _HEAVY_DATA)


def _shortest(analysis: Analysis) -> dict[str, Any]:
    return {"max_len": max(analysis.options.min_len, 2)}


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
    options, baskets = analysis.options, analysis.baskets
    room = _TRIAL_LIMIT // (1 if baskets.item_counts.sum() > _SMALL_DATA else 20)
    limit = min(options.max_itemsets, len(analysis.frequent) + room)
    known = replace(
        analysis.search, target="frequent", limit=limit, focus=analysis.constraints.focus
    )
    miner = Miner(baskets, Known(known, analysis.frequent))

    def n_rules(change: dict[str, Any]) -> int:
        tried = options.updated({"max_rules": min(options.max_rules, 10 * room)} | change)
        constraints = analysis.constraints_for(tried)
        search = replace(
            known,
            min_count=change.get("min_support", known.min_count),
            max_len=change.get("max_len", known.max_len),
            excluded=constraints.excluded,
        )
        return len(generate(miner.find(search), analysis.n_baskets, constraints))

    caps: list[dict[str, Any]] = [{}, _shortest(analysis)] if options.max_len != 1 else [{}]
    for change in ladder:
        while caps:
            with suppress(TooMany, LimitError):
                found = n_rules(change | caps[0])
                break
            caps.pop(0)
        else:
            return None
        if found:
            return f"{flags(change | caps[0])} gives {counted(found, 'rule')}"
    return None
