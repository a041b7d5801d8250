"""What a miner is asked to find."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..data.baskets import Baskets
from ..data.ragged import Ragged
from ..runtime.kernels import Array
from .database import frequent_order

USUAL_LIMIT = 5_000_000


@dataclass(frozen=True)
class Focus:
    """Which itemsets can make the rules that were asked for. All sets here are of item codes."""

    anchors: tuple[frozenset[int], ...] = ()  # an itemset holds an item of each of these
    unused: frozenset[int] = frozenset()
    longest: int | None = None

    def anchored(self, rows: Ragged, n_items: int) -> Array:
        """A mask of the rows that hold an item of each set of anchors."""
        mask = np.ones(len(rows), bool)
        for anchors in self.anchors:
            mask &= rows.members(np.isin(np.arange(n_items), list(anchors))) > 0
        return mask


@dataclass(frozen=True)
class Search:
    algorithm: str
    min_count: int
    max_len: int | None = None
    excluded: frozenset[int] = frozenset()  # item codes
    target: str = "frequent"
    limit: int = USUAL_LIMIT
    threads: int = 1
    min_len: int = 1  # shorter itemsets are still found: only advice at a limit heeds it
    focus: Focus | None = None
    effort: float = 1  # the share of the usual work that a closed or maximal search may do

    def item_order(self, baskets: Baskets) -> Array:
        """The codes of the items that take part, most frequent first."""
        return self._frequent_among(baskets.item_counts)

    def around_anchors(self, item_counts: Array, anchored_counts: Array) -> tuple[Array, Array]:
        """The order and the roots of a focused search: the rarest set of anchors is ranked last."""
        assert self.focus
        order = self._frequent_among(anchored_counts)
        rarest = min(map(list, self.focus.anchors), key=lambda codes: item_counts[codes].sum())
        is_root = np.isin(order, rarest)
        roots = np.arange(len(order) - is_root.sum(), len(order), dtype=np.uint32)
        return np.concatenate([order[~is_root], order[is_root]]), roots

    def _frequent_among(self, item_counts: Array) -> Array:
        counts = item_counts.copy()
        counts[list(self.excluded)] = 0
        return frequent_order(counts, self.min_count)

    def narrowed(self) -> Self:
        """With the focus's bounds on items and length as its own."""
        focus = self.focus or Focus()
        longest = min(filter(None, [self.max_len, focus.longest]), default=None)
        return replace(self, max_len=longest, excluded=self.excluded | focus.unused)

    def includes(self, other: Self) -> bool:
        """Whether this search's frequent itemsets include all of another's."""
        return (
            self.algorithm == other.algorithm
            and self.min_count <= other.min_count
            and self.excluded == other.excluded
            and self.focus in (None, other.focus)
            and (self.max_len is None or (other.max_len or self.max_len + 1) <= self.max_len)
        )
