"""The significant rules that findings are chosen from, each with a score."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..data.itemsets import MAX_ITEMSETS, Itemsets
from ..options import Affects
from ..rules.generation import generate
from ..rules.ruleset import Rules
from ..runtime.kernels import Array
from .census import Bitsets, Census
from .pairs import Pairs, Tested, evidence
from .run import Analysis

Items = tuple[int, ...]

_RELATED = 0.3  # the weight of a pair that shares a word or a category
_SUSPECT = 0.001  # and of one that sells as variants do, in a shop that has many such
_MANY_SUSPECTS = 30
_MANY_PARTNERS = 10


@dataclass(frozen=True, eq=False)
class Candidate:
    left: Items
    right: Items
    expected: float
    score: float
    bitsets: Bitsets

    def overlaps(self, other: "Candidate") -> bool:
        """Whether the two have an item in common on each side."""
        return bool({*self.left} & {*other.left} and {*self.right} & {*other.right})


def from_pairs(analysis: Analysis) -> Iterator[Candidate]:
    """Best first. A pair comes in its more confident direction, and then in the other."""
    if analysis.is_filtered:
        return
    tested = _tested(analysis)
    pairs, rules, rows = pair_rules(analysis)
    scores = _scores(tested, evidence(analysis).census)[rows]
    order = np.lexsort([rules.left, rows, -scores])
    for k in order[~tested.likeness.variants[rows[order]]]:
        left, right = (tuple(rules.itemsets[side[k]]) for side in (rules.left, rules.right))
        yield Candidate(left, right, pairs.expected[rows[k]], scores[k], tested.bitsets)


def pair_rules(analysis: Analysis) -> tuple[Pairs, Rules, Array]:
    """The significant pairs, their rules that the user's choices allow, and each rule's pair."""
    pairs = _tested(analysis).pairs
    rules = _allowed(analysis, pairs).on(analysis.baskets)
    if analysis.is_filtered:
        rules = rules.take(np.isin(_facing(rules), _facing(analysis.rules)))
    return pairs, rules, rules.whole - (len(rules.itemsets) - len(pairs))


def _facing(rules: Rules) -> Array:
    """A key for each item of a left side with each item of its right side, rule after rule."""
    lefts = rules.itemsets.take(rules.left)
    rights = rules.itemsets.take(rules.right.repeat(lefts.lengths))
    return np.asarray(lefts.codes.astype(np.int64).repeat(rights.lengths) << 32 | rights.codes)


def _scores(tested: Tested, census: Census) -> Array:
    """Strength, with more for money and less for what is obvious or says little."""
    pairs, likeness = tested.pairs, tested.likeness
    scores = pairs.strength * np.where(likeness.related, _RELATED, 1)
    if likeness.suspects.sum() >= _MANY_SUSPECTS:
        scores[likeness.suspects] *= _SUSPECT
    # An item that goes with a great many others, as a delivery charge does, points to none.
    ends = np.array([pairs.first, pairs.second])
    partners = np.bincount(ends[:, ~likeness.related].ravel(), minlength=len(census.present))
    ranked = np.sort(partners[partners > 0])
    many = ranked[: len(ranked) * 19 // 20].max(initial=_MANY_PARTNERS)
    scores *= many / partners[ends].max(0).clip(many)
    return np.asarray(scores * money_weight(census.worth[ends].mean(0)))


def _tested(analysis: Analysis) -> Tested:
    """The pairs are sought among those that the sides' constraints let through."""
    options, constraints = analysis.options, analysis.constraints
    if not (options.lhs or options.lhs_only or options.rhs):
        return evidence(analysis).tested()
    return evidence(analysis).tested(constraints.in_lhs, constraints.in_rhs)


def _allowed(analysis: Analysis, pairs: Pairs) -> Rules:
    """The pairs' rules that meet all that the user gave. Single items come first, rarest first."""
    options, totals = analysis.options, analysis.baskets.item_counts
    items = evidence(analysis).items
    items = items[np.isin(items, [pairs.first, pairs.second])]
    both = np.column_stack([pairs.first, pairs.second])
    itemsets = Itemsets.from_levels([(items[:, None], totals[items]), (both, pairs.count)])
    given = options.min_confidence or 0
    if options.changed(Affects.RULES):
        opened = options.updated({"min_confidence": given, "max_rules": MAX_ITEMSETS})
        rules = generate(
            itemsets, analysis.n_baskets, replace(analysis.constraints, options=opened)
        )
    else:
        number = np.zeros(len(totals), np.int32)
        number[items] = np.arange(len(items))
        sides = number[both].ravel(), number[both[:, ::-1]].ravel()
        wholes = np.arange(len(items), len(itemsets), dtype=np.int32).repeat(2)
        rules = Rules(itemsets, analysis.n_baskets, *sides, wholes)
        rules = rules.take(rules.confident(options.confidence)) if given else rules
    least = analysis.min_count if options.min_support else 0
    return rules.take((rules.counts.ab >= least) & (options.max_len != 1))


def money_weight(worth: Array) -> Array:
    return np.asarray(np.sqrt(worth.clip(1 / 16, 16)))
