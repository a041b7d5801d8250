"""Baskets that stay in Spark, and their answers to the engine's three questions."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from ..data.baskets import Baskets
from ..data.itemsets import Itemsets, TooMany
from ..data.labels import Labels
from ..errors import AssocError
from ..mining.apriori import apriori
from ..mining.engine import baskets_holding, count_itemsets, run_search
from ..mining.search import Search
from ..options.line import Origin
from ..reading.cleaning import case_groups, case_note
from ..reading.request import Request
from ..runtime.jobs import job
from ..runtime.kernels import Array
from .blocks import MAX_CARGO_BYTES, ROW_ENTRIES, SCHEMA, Block, pieces
from .cluster import on_executors, parallelism, partition_keys
from .executors import prepare, task_room
from .lines import Lines, read_lines, refuse_unfit, title
from .matching import matching
from .passes import Blocks, Store, changed, fingerprint
from .scanner import ClusterScanner
from .shards import Shards, deal, likely_loads, loads_in
from .survey import Survey, survey

if TYPE_CHECKING:
    import pandas as pd
    from pyspark.sql import DataFrame


@dataclass(eq=False, repr=False, kw_only=True)
class SparkBaskets(Baskets):
    """The driver holds the items and their counts. Each call that needs more reads the frame."""

    survey: Survey
    blocks: Blocks
    slots: int

    def to_lists(self) -> list[list[Hashable]]:
        raise AssocError(
            "These baskets are in Spark, and are never collected on the driver. To work on a few, "
            "read a small part of the frame with .toPandas()."
        )


def count_items(blocks: Blocks) -> tuple[Array, Array]:
    """The baskets that hold each item, and the baskets of each size."""
    task = partial(_item_and_size_counts, blocks.n_items)
    counts = blocks.summed("Counting items in Spark", task, blocks.n_items + 1)
    return counts[: blocks.n_items], counts[blocks.n_items :]


def _item_and_size_counts(n_items: int, block: Block) -> Array:
    baskets = block.baskets(Labels(range(n_items)))
    return np.concatenate([baskets.item_counts, baskets.size_counts])


@job()
def read_spark(frame: "DataFrame", origin: Origin) -> SparkBaskets:
    """Baskets from an array column or from long form."""
    request = Request(origin)
    if hasattr(type(frame), "to_spark"):  # pandas on Spark
        frame = cast("Any", frame).to_spark()
    refuse_unfit(frame, request)
    session = frame.sparkSession
    prepare(session)
    lines = read_lines(frame, request)
    slots = parallelism(session)
    found = survey(lines, slots, request)
    store = Store(on_executors(found.baskets(), found.coder, SCHEMA), found.n_tasks)
    blocks = Blocks(store, len(found.items), task_room(session))
    item_counts, size_counts = count_items(blocks)
    store.check(fingerprint(item_counts, size_counts))  # which values that are new would upset
    baskets = SparkBaskets(
        labels=Labels(found.items),
        item_counts=item_counts,
        size_counts=size_counts,
        how=_how(lines),
        notes=request.notes,
        origin=origin,
        survey=found,
        blocks=blocks,
        slots=slots,
    )
    if not len(baskets):
        raise request.empty()
    if not baskets.item_counts.all():
        raise changed()
    found.refuse_text_lists(len(baskets.size_counts) - 1, request)
    if groups := case_groups(found.items):
        request.note(case_note(found.items, groups, merged=False))
    return baskets


def _how(lines: Lines) -> str:
    plan = lines.plan
    items = title(plan.columns[0])
    parts = [f"long form with items from {items}" if lines.is_long else f"lists in {items}"]
    if plan.keys:
        parts.append(f"one basket for each {' and '.join(map(title, plan.keys))}")
    if plan.weight:
        parts.append(f"weighted by {title(plan.weight)}")
    return ", ".join([*parts, "in Spark"])


@run_search.register
@job()
def _run_search(baskets: SparkBaskets, search: Search) -> Itemsets:
    order = search.item_order(baskets)
    counts = baskets.item_counts[order]
    if len(order) > search.limit:
        raise TooMany
    if len(order) < 2 or search.max_len == 1:
        return Itemsets.from_levels([(order[:, None], counts)])
    if search.algorithm == "fpgrowth" and (shards := _shards(baskets, order, search)):
        return shards.run(baskets.blocks)
    return apriori(ClusterScanner(baskets.blocks, order, search.min_count), order, counts, search)


def _shards(baskets: SparkBaskets, order: Array, search: Search) -> Shards | None:
    """Groups of items that each fit a task, or None if one item alone is too much for that."""
    blocks, n_groups = baskets.blocks, min(2 * baskets.slots, len(order))
    n_entries = baskets.survey.n_entries
    if n_entries + ROW_ENTRIES * min(len(baskets), n_entries) <= blocks.room:
        # No group receives more than all the baskets.
        groups = deal(likely_loads(baskets.item_counts[order] / len(baskets)), n_groups)
    else:
        task = partial(loads_in, order, blocks.n_items)
        loads = blocks.summed("Sizing FP-trees in Spark", task, len(order))
        if loads.max() > blocks.room:
            return None
        groups = deal(loads, max(n_groups, int(loads.sum()) // blocks.room), blocks.room)
    n_groups = int(groups.max()) + 1
    parts = partition_keys(blocks.store.source.sparkSession, n_groups)[groups]
    return Shards(order, parts, n_groups, blocks.n_items, search)


@count_itemsets.register
@job()
def _count_itemsets(baskets: SparkBaskets, itemsets: Itemsets) -> Array:
    parts = [np.empty(0, np.int64)]
    for some in pieces(itemsets, MAX_CARGO_BYTES // 20):
        task = partial(_count_chosen, len(baskets.labels), some)
        parts.append(baskets.blocks.summed("Counting itemsets in Spark", task, len(some)))
    return np.concatenate(parts)


def _count_chosen(n_items: int, itemsets: Itemsets, block: Block) -> Array:
    return count_itemsets(block.baskets(Labels(range(n_items))), itemsets)


@baskets_holding.register(SparkBaskets)
@job()
def _baskets_holding(
    baskets: SparkBaskets, codes: Sequence[int], limit: int | None = None
) -> "pd.DataFrame":
    if limit is None:  # a few samples are not worth the pass
        count_items(baskets.blocks)  # refuses a frame that has changed
    return matching(baskets.survey, baskets.labels, codes, limit)
