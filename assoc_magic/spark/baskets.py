"""Baskets that stay in Spark, and their answers to the engine's questions."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ..data.baskets import Baskets, LocalBaskets
from ..data.itemsets import Itemsets
from ..data.labels import Labels
from ..errors import AssocError
from ..mining.engine import baskets_holding, count_itemsets, run_search
from ..mining.search import Search
from ..mining.totals import summed
from ..runtime.jobs import job
from ..runtime.kernels import Array
from .counts import Grouping, add_up, count_chosen, count_items
from .matching import Head, matching
from .passes import Blocks
from .searching import search_blocks
from .survey import Survey

if TYPE_CHECKING:
    import pandas as pd


@dataclass(eq=False, repr=False, kw_only=True)
class SparkBaskets(Baskets):
    """The driver holds the items and their counts. Each call that needs more reads the frame."""

    survey: Survey
    blocks: Blocks
    first: Head
    groupings: dict[Any, Grouping] = field(default_factory=dict)

    @property
    def has_values(self) -> bool:
        return "amount" in self.survey.lines.frame.columns

    def head(self, n: int) -> list[tuple[Any, list[Hashable]]]:
        rows = self.blocks.adapter(self.first.block).to_lists(self.labels.objects)
        return list(zip(self.first.ids, rows, strict=True))[:n]

    def to_lists(self) -> list[list[Hashable]]:
        raise _not_collected()

    @property
    def basket_table(self) -> "pd.DataFrame":
        raise _not_collected()

    @job()
    def mapped(self, items: Sequence[Hashable], positions: Array) -> Self:
        used = np.unique(positions[positions >= 0])
        codes = np.where(positions < 0, -1, np.searchsorted(used, positions))
        if self.blocks.recoding is not None:
            codes = np.append(codes, -1)[self.blocks.recoding]
        blocks = replace(self.blocks, n_items=len(used), recoding=codes)
        item_counts, size_counts = count_items(blocks)
        return replace(
            self,
            labels=Labels([items[position] for position in used.tolist()]),
            item_counts=item_counts,
            size_counts=size_counts,
            blocks=blocks,
            item_columns={},
            categories=None,
        )


def _not_collected() -> AssocError:
    return AssocError(
        "These baskets are in Spark, and are never collected on the driver. To work on a few, "
        "read a small part of the frame with .toPandas()."
    )


@run_search.register
@job()
def _run_search(baskets: SparkBaskets, search: Search) -> Itemsets:
    return search_blocks(baskets, baskets.blocks, search)


@count_itemsets.register
@job()
def _count_itemsets(baskets: SparkBaskets, itemsets: Itemsets) -> Array:
    return count_chosen(baskets.blocks, itemsets)


@summed.register(SparkBaskets)
@job()
def _summed(baskets: SparkBaskets, count: Callable[[LocalBaskets], Array]) -> Array:
    return add_up(baskets.blocks, count, baskets.groupings)


@baskets_holding.register(SparkBaskets)
@job()
def _baskets_holding(
    baskets: SparkBaskets, codes: Sequence[int], limit: int | None = None
) -> "pd.DataFrame":
    if limit is None:  # a few samples are not worth the pass
        count_items(baskets.blocks)  # refuses a frame that has changed
    return matching(baskets.survey, baskets.blocks.adapter, baskets.labels, codes, limit)
