"""Counts that add up over blocks. Each runs a function of local baskets on the executors."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..data.baskets import LocalBaskets
from ..data.groups import Groups
from ..data.itemsets import Itemsets
from ..data.labels import Labels
from ..mining.engine import count_itemsets
from ..runtime.kernels import Array
from .blocks import MAX_CARGO_BYTES, Block, pieces
from .passes import Blocks


class Grouping(NamedTuple):
    """How one ``by`` is read from the blocks' traits."""

    trait: int
    names: list[Hashable]
    of_value: Array  # the group of each of that trait's values, or -1


def count_items(blocks: Blocks) -> tuple[Array, Array]:
    """The baskets that hold each item, and the baskets of each size."""
    n_items = blocks.n_items
    counts = blocks.summed("Counting items in Spark", partial(_by_item, n_items), n_items + 1)
    return counts[:n_items], counts[n_items:]


def count_traits(blocks: Blocks, n_values: list[int]) -> list[Array]:
    """For each trait, the baskets that have each of its values."""
    counts = blocks.summed("Counting groups in Spark", partial(_by_trait, n_values), sum(n_values))
    return np.split(counts, np.cumsum(n_values)[:-1])


def count_chosen(blocks: Blocks, itemsets: Itemsets) -> Array:
    """The baskets that hold each itemset."""
    parts = [
        add_up(blocks, partial(_holding, some), {})
        for some in pieces(itemsets, MAX_CARGO_BYTES // 20)
    ]
    return np.concatenate([np.empty(0, np.int64), *parts])


def add_up(
    blocks: Blocks, count: Callable[[LocalBaskets], Array], groupings: Mapping[Any, Grouping]
) -> Array:
    """The sum of a count over all blocks. That of no baskets shows its shape and type."""
    task = partial(_counted, count, blocks.n_items, groupings)
    nothing = task(Block.from_lengths(*np.empty((3, 0), np.int64)))
    if not nothing.size:
        return nothing
    kind = "double" if nothing.dtype.kind == "f" else "long"
    return blocks.summed("Counting in Spark", task, nothing.size, kind).reshape(nothing.shape)


def _by_item(n_items: int, block: Block) -> Array:
    baskets = block.baskets(Labels(range(n_items)))
    return np.concatenate([baskets.item_counts, baskets.size_counts])


def _by_trait(n_values: list[int], block: Block) -> Array:
    counts = (
        np.bincount(block.trait(k) + 1, block.counts, n + 1)[1:] for k, n in enumerate(n_values)
    )
    return np.concatenate(list(counts)).astype(np.int64)


def _holding(itemsets: Itemsets, baskets: LocalBaskets) -> Array:
    return count_itemsets(baskets, itemsets)


def _counted(
    count: Callable[[LocalBaskets], Array],
    n_items: int,
    groupings: Mapping[Any, Grouping],
    block: Block,
) -> Array:
    groups = {
        by: Groups.of(names, np.append(of_value, -1)[block.trait(trait)], block.counts)
        for by, (trait, names, of_value) in groupings.items()
    }
    return count(block.baskets(Labels(range(n_items)), groups=groups))
