"""The mining options that choose rules, with item names resolved against some baskets."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.itemsets import Itemsets
from ..data.labels import Labels
from ..errors import AssocError
from ..options import MiningOptions
from ..runtime.kernels import Array


@dataclass(frozen=True, eq=False)
class Constraints:
    options: MiningOptions
    excluded: frozenset[int]
    in_lhs: Array  # by item code; all true where no --lhs was given
    in_rhs: Array
    context: Any = None  # what the orders' categories and customers ask of a rule

    @classmethod
    def resolve(cls, options: MiningOptions, labels: Labels) -> "Constraints":
        if options.max_len is not None and options.min_len > options.max_len:
            raise AssocError(
                f"--min-len {options.min_len} is above --max-len {options.max_len}: lower it."
            )
        in_lhs, in_rhs = (
            labels.select(names, flag) if names else np.ones(len(labels), bool)
            for names, flag in ((options.lhs, "--lhs"), (options.rhs, "--rhs"))
        )
        excluded = np.flatnonzero(labels.select(options.exclude, "--exclude"))
        return cls(options, frozenset(excluded.tolist()), in_lhs, in_rhs)

    @property
    def n_items(self) -> int:
        """The distinct items left after ``exclude``."""
        return len(self.in_lhs) - len(self.excluded)

    @property
    def narrows_itemsets(self) -> bool:
        """Whether some itemset of two or more items could make no rule."""
        by_context = self.context and self.context.narrows
        return bool(self.options.lhs or self.options.rhs or self.options.min_len > 2 or by_context)

    def eligible(self, itemsets: Itemsets) -> Array:
        """A mask of the itemsets that the item and length constraints let into a rule."""
        mask = itemsets.lengths >= max(self.options.min_len, 2)
        if self.options.lhs or self.options.rhs:
            mask &= (itemsets.members(self.in_lhs) > 0) & (itemsets.members(self.in_rhs) > 0)
            mask &= itemsets.members(self.in_lhs | self.in_rhs) > 1  # not one item for both sides
        if self.context and self.context.narrows:
            mask = self.context.eligible(itemsets, mask)
        return mask
