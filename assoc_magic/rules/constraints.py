"""The mining options that choose rules, with item names resolved against some baskets."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.itemsets import Itemsets
from ..data.labels import Labels
from ..errors import AssocError
from ..mining.search import Focus
from ..options import MiningOptions
from ..runtime.kernels import Array
from .context import Context


@dataclass(frozen=True, eq=False)
class Constraints:
    options: MiningOptions
    excluded: frozenset[int]
    # Masks by item code, all true where their option was not given.
    in_lhs: Array  # the left side holds one of these, which are all among the next
    in_lhs_only: Array
    in_rhs: Array
    notes: tuple[str, ...] = ()
    context: Context | None = None

    @classmethod
    def resolve(cls, options: MiningOptions, labels: Labels) -> "Constraints":
        if options.max_len is not None and options.min_len > options.max_len:
            raise AssocError(
                f"--min-len {options.min_len} is above --max-len {options.max_len}: lower it."
            )
        sides = {"--lhs": options.lhs, "--lhs-only": options.lhs_only, "--rhs": options.rhs}
        in_lhs, in_lhs_only, in_rhs = (
            labels.select(names, flag) if names else np.ones(len(labels), bool)
            for flag, names in sides.items()
        )
        matches = [(name, labels.matching(name)) for name in options.exclude]
        excluded = frozenset(code for _, codes in matches for code in codes)
        notes = tuple(
            f"--exclude removed nothing: {labels.why_not_found(name)}"
            for name, codes in matches
            if not codes
        )
        return cls(options, excluded, in_lhs & in_lhs_only, in_lhs_only, in_rhs, notes)

    @property
    def n_items(self) -> int:
        """The distinct items left after ``exclude``."""
        return len(self.in_lhs) - len(self.excluded)

    @property
    def names_items(self) -> bool:
        return bool(self.options.lhs or self.options.lhs_only or self.options.rhs)

    @property
    def narrows_itemsets(self) -> bool:
        """Whether some itemset of two or more items could make no rule."""
        by_context = self.context is not None and self.context.narrows
        return bool(self.focus or self.options.min_len > 2 or by_context)

    @cached_property
    def focus(self) -> Focus | None:
        """What a search can leave out without losing a rule, if anything."""
        options = self.options
        lhs, rhs = options.lhs or options.lhs_only, options.rhs
        sides = [mask for given, mask in [(lhs, self.in_lhs), (rhs, self.in_rhs)] if given]
        most_left = _fewest(options.max_lhs, self.in_lhs_only if options.lhs_only else None)
        most_right = _fewest(options.max_rhs, self.in_rhs if rhs else None)
        focus = Focus(
            anchors=tuple(map(_codes, sides)),
            unused=_codes(~(self.in_lhs_only | self.in_rhs)),
            longest=most_left and most_right and most_left + most_right,
        )
        return None if focus == Focus() else focus

    def eligible(self, itemsets: Itemsets) -> Array:
        """A mask of the itemsets that can be split as the item and length constraints ask."""
        mask: Array = itemsets.lengths >= max(self.options.min_len, 2)
        if self.focus:
            mask &= self._can_be_split(itemsets)
        if self.context and self.context.narrows:
            mask = self.context.eligible(itemsets, mask)
        return mask

    def _can_be_split(self, itemsets: Itemsets) -> Array:
        """Whether the left side has a size that suits every constraint."""
        lengths, options = itemsets.lengths, self.options
        only_left = ~self.in_rhs
        fewest = itemsets.members(only_left) + (itemsets.members(only_left & self.in_lhs) == 0)
        fewest = np.maximum(fewest, lengths - min(options.max_rhs or 64, 64))
        most = np.minimum(itemsets.members(self.in_lhs_only), lengths - 1)
        most = np.minimum(most, min(options.max_lhs or 64, 64))
        all_have_a_side = itemsets.members(only_left & ~self.in_lhs_only) == 0
        return np.asarray((fewest <= most) & all_have_a_side & (itemsets.members(self.in_lhs) > 0))


def _codes(mask: Array) -> frozenset[int]:
    return frozenset(np.flatnonzero(mask).tolist())


def _fewest(most: int | None, allowed: Array | None) -> int | None:
    """The most items on a side, given a cap and the items that it may hold."""
    return min(filter(None, [most, 0 if allowed is None else int(allowed.sum())]), default=None)
