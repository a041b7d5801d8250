"""FP-growth one step at a time: the engine's tree builder, with every tree kept for inspection.

The engine's shortcuts are off, so the trees are those of the textbook. A conditional tree keeps
the item order of the tree that it came from.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..data.baskets import LocalBaskets
from ..data.itemsets import Itemsets
from ..data.ragged import Ragged
from ..runtime.jobs import checkpoint
from ..runtime.kernels import Array, Kernel
from .database import new_database
from .fpgrowth.tree import (
    Forest,
    PatternBase,
    base_from_tree,
    headers_from_base,
    new_forest,
    new_pattern_base,
    nodes_from_base,
)

ROOT = 0
_NO_TALLY = -1  # no item's tally equals this, so none is set aside as a perfect extension


class FpTree:
    """The tree of some weighted paths. Items are codes, and node 0 is the root."""

    def __init__(self, base: PatternBase, size: int, order: Array, min_count: int) -> None:
        self._order, self._size, self._tips = order, size, base.tip
        self.min_count = min_count
        self._forest = forest = new_forest(len(order) + 2, size + 2)
        headers, nodes = forest.headers, forest.nodes
        n_seen = _tally.sized(5 * size)(base, size, forest)
        by_rank = np.argsort(headers.item[:n_seen])
        ranks, tallies = headers.item[by_rank], headers.count[by_rank]
        kept = tallies >= min_count
        n_entries = int(kept.sum())
        headers.item[:n_entries], headers.count[:n_entries] = ranks[kept], tallies[kept]
        _insert.sized(5 * size)(base, size, forest, n_entries)

        #: Every item of the paths with its count, in order, and those that made the header table.
        self.tallies = dict(zip(order[ranks].tolist(), tallies.tolist(), strict=True))
        self.header: dict[int, int] = {
            code: n for code, n in self.tallies.items() if n >= min_count
        }
        self._first_node = headers.first_node[: n_entries + 1].astype(np.int64)
        self.n_nodes = int(self._first_node[-1]) - 1
        nodes.parent[ROOT], nodes.count[ROOT] = ROOT, base.weight.sum()
        self.parent = nodes.parent[: self.n_nodes + 1]
        self.count = nodes.count[: self.n_nodes + 1]
        self.items = np.append(np.uint32(0), order[nodes.item[1 : self.n_nodes + 1]])

    @classmethod
    def of_baskets(
        cls, baskets: LocalBaskets, order: Array, min_count: int, n_rows: int | None = None
    ) -> "FpTree":
        """The tree of the items in ``order``, after the first ``n_rows`` baskets or all of them."""
        weights = baskets.weights[:n_rows]
        first = Ragged(baskets.rows.offsets[: len(weights) + 1], baskets.rows.codes)
        database = new_database(first, weights, order, len(baskets.labels))
        rows, size = database.rows, int(database.rows.offsets[-1])
        base = new_pattern_base(len(order), len(rows), size)
        base.entry_item[:size], base.entry_path[:size] = rows.codes[:size], rows.row_numbers()
        base.weight[:], base.tip[:] = database.weights, ROOT
        return cls(base, size, order, min_count)

    def children(self, node: int) -> Array:
        """A node's children, in the order in which inserting path after path makes them."""
        found = np.flatnonzero(self.parent[1:] == node) + 1
        return found[np.argsort(self.first_path[found])]

    def counts_along(self, path: Iterable[int]) -> Iterator[int]:
        """The count of each node on a path from the root."""
        node = ROOT
        for code in path:
            children = self.children(node)
            node = children[self.items[children] == code].item()
            yield int(self.count[node])

    @cached_property
    def first_path(self) -> Array:
        """By node: the number of the first path that passes through it."""
        first = np.full(self.n_nodes + 1, len(self._tips))
        np.minimum.at(first, self._tips, np.arange(len(self._tips)))
        for start, stop in reversed(list(pairwise(self._first_node.tolist()))):
            np.minimum.at(first, self.parent[start:stop], first[start:stop].copy())
        return first

    @cached_property
    def n_children(self) -> Array:
        return np.bincount(self.parent[1:], minlength=self.n_nodes + 1)

    @property
    def is_single_path(self) -> bool:
        return bool(self.n_children.max() <= 1)

    def pattern_base(self, code: int) -> Itemsets:
        """The path above each node of an item, root first, with that node's count."""
        base, size = self._base(code)
        lengths = np.bincount(base.entry_path[:size], minlength=len(base.weight))
        ranks = base.entry_item[:size]
        root_first = ranks[np.lexsort([ranks, base.entry_path[:size]])]
        return Itemsets.from_lengths(lengths, self._order[root_first], base.weight)

    def conditional(self, code: int) -> "FpTree":
        return FpTree(*self._base(code), self._order, self.min_count)

    def _base(self, code: int) -> tuple[PatternBase, int]:
        entry = list(self.header).index(code)
        n_paths = int(self._first_node[entry + 1] - self._first_node[entry])
        room = min(n_paths * entry, self._size)
        base = new_pattern_base(len(self._order), n_paths, room)
        return base, _climb.sized(2 * room)(self._forest, entry, base)


@dataclass(frozen=True)
class Growth:
    """One frequent itemset, and the tree in which its first item was found."""

    suffix: tuple[int, ...]  # the newest item first
    source: FpTree
    grows: bool  # False at the greatest length allowed

    @property
    def count(self) -> int:
        return self.source.header[self.suffix[0]]

    @cached_property
    def base(self) -> Itemsets:
        return self.source.pattern_base(self.suffix[0])

    @cached_property
    def tree(self) -> FpTree:
        return self.source.conditional(self.suffix[0])


def growths(tree: FpTree, suffix: tuple[int, ...], max_len: int | None) -> Iterator[Growth]:
    """A suffix whose first item is in the tree, then all that grow from it, bottom up."""
    checkpoint()
    growth = Growth(suffix, tree, grows=len(suffix) != max_len)
    yield growth
    if growth.grows:
        for code in reversed(growth.tree.header):
            yield from growths(growth.tree, (code, *suffix), max_len)


@Kernel
def _tally(base: PatternBase, size: int, forest: Forest) -> int:
    return headers_from_base(base, size, _NO_TALLY, 1, forest.headers, 0, base.seen, 0)[0]


@Kernel
def _insert(base: PatternBase, size: int, forest: Forest, n_entries: int) -> None:
    nodes_from_base(base, size, forest, 0, n_entries)


@Kernel
def _climb(forest: Forest, entry: int, base: PatternBase) -> int:
    return base_from_tree(forest, entry, base)
