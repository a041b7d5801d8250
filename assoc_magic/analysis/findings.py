"""Findings: the few rules that are worth acting on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, combinations

import numpy as np

from ..data.baskets import LocalBaskets
from ..data.itemsets import Itemsets
from ..rules.ruleset import Rules
from ..runtime.jobs import job
from ..runtime.kernels import Array
from .candidates import Candidate, from_pairs
from .families import families
from .mined_candidates import from_rules
from .pairs import evidence, remembered
from .run import Analysis

MOST_FINDINGS = 10
FEWEST_BASKETS = 100  # fewer make an exercise, whose rules are all wanted
_FEWEST_CUSTOMERS = 10


@dataclass(frozen=True, eq=False)
class Findings:
    """Best first."""

    rules: Rules
    expected: Array  # each rule's count by chance, given the baskets' sizes

    def __len__(self) -> int:
        return len(self.rules)


def is_exercise(analysis: Analysis) -> bool:
    return analysis.n_baskets < FEWEST_BASKETS


def has_findings(analysis: Analysis) -> bool:
    """Whether findings are looked for. There may still be none."""
    return isinstance(analysis.baskets, LocalBaskets) and not is_exercise(analysis)


@job()
def findings(analysis: Analysis) -> Findings:
    """A threshold or a constraint holds if the user gave it."""
    key = analysis.options, analysis.rules if analysis.is_filtered else None
    return remembered(analysis, "findings", key, lambda: _find(analysis))


def _find(analysis: Analysis) -> Findings:
    evidence(analysis)  # refuses baskets that are not in memory
    if is_exercise(analysis):
        return _as_findings(analysis, [])
    # Longer rules are tested only if the pairs leave room.
    candidates = chain.from_iterable(source(analysis) for source in (from_pairs, from_rules))
    chosen = _choose(analysis, candidates)
    return _as_findings(analysis, sorted(chosen, key=lambda candidate: -candidate.score))


def _choose(analysis: Analysis, candidates: Iterable[Candidate]) -> list[Candidate]:
    """Take the best whose items, and their families, are still unused.

    A side that the user fixed may repeat, as may a table's right side.
    """
    options, family = analysis.options, families(analysis).of_item
    left_repeats = bool(options.lhs or options.lhs_only)
    right_repeats = bool(options.rhs) or (evidence(analysis).census.is_table and not left_repeats)
    chosen: list[Candidate] = []
    lefts: set[int] = set()
    rights: set[int] = set()

    def kinds(items: Iterable[int]) -> set[int]:
        return {item if family[item] < 0 else -1 - int(family[item]) for item in items}

    for candidate in candidates:
        left, right = kinds(candidate.left), kinds(candidate.right)
        if left & right or left & rights or right & lefts:
            continue
        if (left & lefts and not left_repeats) or (right & rights and not right_repeats):
            continue
        if left <= lefts and right <= rights and any(candidate.overlaps(c) for c in chosen):
            continue
        if _is_widely_bought(analysis, candidate):
            chosen.append(candidate)
            lefts |= left
            rights |= right
        if len(chosen) == MOST_FINDINGS:
            break
    return chosen


def _is_widely_bought(analysis: Analysis, candidate: Candidate) -> bool:
    """Whether many customers stand behind a rule, none with over a quarter of its baskets."""
    census = evidence(analysis).census
    baskets = census.baskets
    if baskets.customers is None:
        return True
    rows = candidate.bitsets.rows(candidate.bitsets.holding(candidate.left + candidate.right))
    customers, weights = baskets.customers[rows], baskets.weights[rows]
    known = customers >= 0
    each = np.bincount(np.unique(customers[known], return_inverse=True)[1], weights[known])
    if weights.sum() * census.share_with_customer < 2 * _FEWEST_CUSTOMERS and not known.all():
        # So few of the baskets can be known that their shares of one another mean nothing.
        return bool(4 * each.max(initial=0) <= weights.sum())
    return bool(len(each) >= _FEWEST_CUSTOMERS and 4 * each.max() <= each.sum())


def _as_findings(analysis: Analysis, chosen: list[Candidate]) -> Findings:
    counts = {
        frozenset(subset): each.bitsets.count(subset)
        for each in chosen
        for subset in _subsets(each.left + each.right)
    }
    itemsets = Itemsets.from_lengths(
        np.array(list(map(len, counts)), np.int64),
        np.array([item for items in counts for item in items]),
        np.array(list(counts.values())),
    )
    numbers = {items: number for number, items in enumerate(counts)}
    sides = [[numbers[frozenset(s)] for s in (c.left, c.right, c.left + c.right)] for c in chosen]
    rules = Rules(itemsets, analysis.n_baskets, *np.array(sides, np.int32).reshape(-1, 3).T.copy())
    return Findings(rules.on(analysis.baskets), np.array([each.expected for each in chosen]))


def _subsets(items: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    for size in range(1, len(items) + 1):
        yield from combinations(items, size)
