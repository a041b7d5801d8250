"""Rules known by their items, so that a click or a star means one rule at any thresholds."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ...analysis.run import Analysis
from ...data.itemsets import Itemsets
from ...mining.engine import count_itemsets
from ...rules.ruleset import Rules


class RuleKey(NamedTuple):
    level: Any  # each level has its own item codes
    left: tuple[int, ...]
    right: tuple[int, ...]

    @property
    def whole(self) -> tuple[int, ...]:
        return tuple(sorted(self.left + self.right))


def keys_of(rules: Rules, analysis: Analysis) -> list[RuleKey]:
    def sides(numbers: Any) -> list[tuple[int, ...]]:
        return [tuple(sorted(rules.itemsets[number])) for number in numbers.tolist()]

    pairs = zip(sides(rules.left), sides(rules.right), strict=True)
    return [RuleKey(analysis.options.level, *pair) for pair in pairs]


def at_level_of(keys: Sequence[RuleKey], analysis: Analysis) -> list[RuleKey]:
    return [key for key in keys if key.level == analysis.options.level]


def rules_of(keys: Sequence[RuleKey], analysis: Analysis) -> Rules:
    """These rules, counted in the analysis's baskets whether or not they pass its settings."""
    numbers: dict[tuple[int, ...], int] = {}
    for whole in (key.whole for key in keys):
        for length in range(1, len(whole) + 1):
            for subset in combinations(whole, length):
                numbers.setdefault(subset, len(numbers))
    lengths = np.fromiter(map(len, numbers), np.int64)
    codes = np.array([code for subset in numbers for code in subset])
    itemsets = Itemsets.from_lengths(lengths, codes, np.zeros_like(lengths))
    if keys:
        itemsets = replace(itemsets, counts=count_itemsets(analysis.baskets, itemsets))
    left, right, wholes = (
        np.array([numbers[getattr(key, part)] for key in keys], np.int32)
        for part in ("left", "right", "whole")
    )
    return Rules(itemsets, analysis.n_baskets, left, right, wholes).on(analysis.baskets)


def holds_rule(analysis: Analysis, key: RuleKey, rule: Rules) -> bool:
    """Whether an analysis has a rule. Comparing the counts first leaves few to look at."""
    found, wanted = analysis.rules.counts, rule.counts
    alike = (found.ab == wanted.ab[0]) & (found.a == wanted.a[0]) & (found.b == wanted.b[0])
    return key in keys_of(analysis.rules.take(alike), analysis)
