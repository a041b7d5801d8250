"""Candidates for findings from the rules that were mined: longer ones, or those of a filter."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np

from ..errors import LimitError
from ..mining.ordering import first_rows
from ..rules.generation import generate
from ..rules.ruleset import Rules
from ..runtime.kernels import Array
from .candidates import Candidate, Items, money_weight
from .census import Bitsets
from .chance import log_p_above, surprise
from .pairs import LEAST_RATIO, LEVEL, evidence
from .run import Analysis

_RULES_TRIED = 200
_LONGEST = 4  # unless the user asks for longer rules
_LONGEST_ASKED = 8
_LEAST_GAIN = 1.1  # what each item of a longer side must add
_FEW_ITEMSETS = 5_000


def from_rules(analysis: Analysis) -> list[Candidate]:
    """Best first: from the longer rules that were mined or, after a filter, from all of them."""
    known = evidence(analysis)
    census = known.census
    rules = _promising(analysis)
    if not rules:
        return []
    bitsets = Bitsets(census, np.unique([item for left, right in rules for item in left + right]))

    @cache
    def by_class(items: Items) -> Array:
        return bitsets.by_class(bitsets.holding(items)) if items else census.chance.totals

    def test(splits: list[tuple[Items, Items, Items]]) -> tuple[Array, Array, Array]:
        """Counts, expected counts and log p-values of two sides, among the baskets with a third."""
        sets = [(a + among, b + among, among, a + b + among) for a, b, among in splits]
        counts = np.array([[by_class(tuple(sorted(items))) for items in four] for four in sets])
        a, b, among, both = counts.swapaxes(0, 1)
        expected, variance = census.chance.meetings(a, b, among)
        return both.sum(-1), expected, log_p_above(both.sum(-1), expected, variance)

    count, expected, log_p = test([(left, right, ()) for left, right in rules])
    bounds = [_log_bound(len(left + right), len(known.items)) for left, right in rules]
    passed = (log_p <= bounds) & (count >= LEAST_RATIO * expected)
    if steps := [(k, step) for k in np.flatnonzero(passed) for step in _steps(*rules[k])]:
        with_item, without, log_p = test([step for _, step in steps])
        adds = (with_item >= _LEAST_GAIN * without) & (log_p <= math.log(LEVEL / _RULES_TRIED))
        passed[np.array([k for k, _ in steps])[~adds]] = False
    worth = np.array([census.worth[list(left + right)].mean() for left, right in rules])
    scores = surprise(count, expected) * money_weight(worth)
    order = np.argsort(-scores, kind="stable")
    return [
        Candidate(rules[k][0], rules[k][1], expected[k], scores[k], bitsets)
        for k in order
        if passed[k]
    ]


def _steps(left: Items, right: Items) -> Iterator[tuple[Items, Items, Items]]:
    """Each item of a longer side, against the other side, among the rest of its own.

    >>> list(_steps((1, 2), (3,)))
    [((1,), (3,), (2,)), ((2,), (3,), (1,))]
    """
    for side, other in ((left, right), (right, left)):
        for k in range(len(side) if len(side) > 1 else 0):
            yield (side[k],), other, side[:k] + side[k + 1 :]


def _log_bound(length: int, n_items: int) -> float:
    """Bonferroni's bound, with a share of the level for each length."""
    return math.log(LEVEL / 2**length) - math.log(max(math.comb(n_items, length), 1))


def _promising(analysis: Analysis) -> list[tuple[Items, Items]]:
    """The sides of the mined rules that stand out most, less those that hold variants."""
    known, options = evidence(analysis), analysis.options
    rules = _mined(analysis)
    if rules is None:
        return []
    c, lengths = rules.counts, rules.itemsets.lengths[rules.whole]
    longest = np.clip(options.min_len, _LONGEST, _LONGEST_ASKED)
    usable = (lengths > (1 if analysis.is_filtered else 2)) & (lengths <= longest)
    rows = np.flatnonzero(usable & (c.ab >= known.census.floor) & (c.excess > 0))
    keys = [
        lambda some: lengths[some],
        lambda some: -surprise(c.ab[some], c.a[some] * c.b[some] / c.n),
        lambda some: c.a[some],
    ]
    rows = first_rows(keys, rows, 10 * _RULES_TRIED)
    sides = [
        (tuple(rules.itemsets[rules.left[k]]), tuple(rules.itemsets[rules.right[k]])) for k in rows
    ]
    tested = known.tested()
    alike = tested.pairs.take(tested.likeness.variants)
    variants = set(map(frozenset, zip(alike.first.tolist(), alike.second.tolist(), strict=True)))
    unlike = [
        (left, right)
        for left, right in sides
        if variants.isdisjoint(map(frozenset, combinations(left + right, 2)))
    ]
    return unlike[: known.census.affordable(_RULES_TRIED)]


def _mined(analysis: Analysis) -> Rules | None:
    """The run's rules: at any confidence, if the user gave none and that is quick."""
    with suppress(LimitError):
        is_open = analysis.options.min_confidence is None and not analysis.is_filtered
        if is_open and len(analysis.frequent) <= _FEW_ITEMSETS:
            options = analysis.options.updated({"min_confidence": 0, "max_rhs": 1})
            short = analysis.frequent.where(
                analysis.frequent.lengths <= max(_LONGEST, options.min_len)
            )
            return generate(
                short, analysis.n_baskets, replace(analysis.constraints, options=options)
            )
        return analysis.rules
    return None
