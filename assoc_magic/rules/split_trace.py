"""Every split of some itemsets, with the options that reject it.

The options combine as an intersection. So the rule generator runs once with none of them and once
with each alone, and an option rejects whatever its run lacks.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ..data.index import find
from ..data.itemsets import Itemsets
from ..options import Affects, MiningOptions
from .constraints import Constraints
from .generation import generate

RULE_OPTIONS = ("min_confidence", *MiningOptions.names(Affects.RULES))


@dataclass(frozen=True)
class Split:
    left: list[int]
    right: list[int]
    count: int
    left_count: int
    right_count: int
    rejected_by: list[str]  # names from RULE_OPTIONS; empty for a rule


def trace_splits(
    frequent: Itemsets,
    wholes: Sequence[Sequence[int]],
    n_baskets: int,
    options: MiningOptions,
    constraints: Callable[[MiningOptions], Constraints],
) -> list[list[Split]]:
    """The splits of each of a few short frequent itemsets."""
    if not wholes:
        return []
    subsets = {
        _number(frequent, subset)
        for whole in wholes
        for length in range(len(whole))
        for subset in combinations(whole, length + 1)
    }
    family = frequent.take(np.array(sorted(subsets)))
    loosest = options.without(Affects.RULES | Affects.LIMITS).updated({"min_confidence": 0})

    def rules(only: MiningOptions) -> set[tuple[int, int, int]]:
        made = generate(family, n_baskets, constraints(only))
        return set(zip(made.whole.tolist(), made.left.tolist(), made.right.tolist(), strict=True))

    passing = {
        name: rules(replace(loosest, **{name: getattr(options, name)}))
        for name in RULE_OPTIONS
        if getattr(options, name) != getattr(loosest, name)
    }
    splits: dict[int, list[Split]] = {_number(family, whole): [] for whole in wholes}
    for rule in rules(loosest):
        whole, left, right = rule
        if whole in splits:
            count, left_count, right_count = family.counts[list(rule)].tolist()
            reasons = [name for name, passed in passing.items() if rule not in passed]
            splits[whole].append(
                Split(family[left], family[right], count, left_count, right_count, reasons)
            )
    return list(splits.values())


def _number(itemsets: Itemsets, codes: Sequence[int]) -> int:
    index = itemsets.index
    return int(find(index, int(np.bitwise_xor.reduce(index.keys[list(codes)]))))
