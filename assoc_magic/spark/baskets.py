"""Baskets that stay in Spark, and their answers to the engine's three questions."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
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
from ..runtime.jobs import at_job_end, job
from ..runtime.kernels import Array
from .blocks import SCHEMA, Blocks
from .cluster import on_executors, parallelism, partition_keys
from .lines import Lines, read_lines, title
from .matching import matching
from .scanner import ClusterScanner, count_chosen, count_items
from .shards import SHARD_ENTRIES, Shards, deal, loads
from .survey import Survey, changed, survey

if TYPE_CHECKING:
    import pandas as pd
    from pyspark.sql import DataFrame


@dataclass(eq=False, repr=False, kw_only=True)
class SparkBaskets(Baskets):
    """The driver holds the items and their counts. Each call that needs more reads the frame."""

    survey: Survey
    slots: int
    _held: Blocks | None = None
    _partition_keys: dict[int, Array] = field(default_factory=dict)

    def to_lists(self) -> list[list[Hashable]]:
        raise AssocError(
            "These baskets are in Spark, and are never collected on the driver. To work on a few, "
            "read a small part of the frame with .toPandas()."
        )

    def blocks(self) -> Blocks:
        """The coded baskets, cached until the current job ends."""
        held = self._held
        if held is None:
            held, item_counts, size_counts = self._hold()
            if not (
                np.array_equal(item_counts, self.item_counts)
                and np.array_equal(size_counts, self.size_counts)
            ):
                raise changed()
            self._held = held
        return held

    def shards(self, order: Array, search: Search) -> Shards:
        counts = self.item_counts[order]
        # Weights multiply the counts, and not the data.
        n_rows = len(self) * min(1, self.survey.n_entries / self.item_counts.sum(dtype=float))
        item_loads = loads(counts / len(self)) * n_rows
        n_groups = min(max(2 * self.slots, math.ceil(item_loads.sum() / SHARD_ENTRIES)), len(order))
        if n_groups not in self._partition_keys:
            session = self.survey.lines.frame.sparkSession
            self._partition_keys[n_groups] = partition_keys(session, n_groups)
        parts = self._partition_keys[n_groups][deal(item_loads, n_groups)]
        return Shards(order, parts, n_groups, len(self.labels), search)

    def _hold(self) -> tuple[Blocks, Array, Array]:
        """Cache the blocks, and count their items and sizes."""
        cached = on_executors(self.survey.baskets(), self.survey.coder, SCHEMA).persist()

        def release() -> None:
            self._held = None
            cached.unpersist()

        at_job_end(release)
        blocks = Blocks(cached, len(self.labels), self.survey.n_tasks)
        item_counts, size_counts = count_items(blocks)
        if item_counts[-1]:
            raise changed()
        # Now that the source has been read with all of its tasks, fewer and fuller ones will do.
        return replace(blocks, frame=cached.coalesce(blocks.n_tasks)), item_counts[:-1], size_counts


@job()
def read_spark(frame: "DataFrame", origin: Origin) -> SparkBaskets:
    """Baskets from an array column or from long form."""
    request = Request(origin)
    if hasattr(type(frame), "to_spark"):  # pandas on Spark
        frame = cast("Any", frame).to_spark()
    lines = read_lines(frame, request)
    slots = parallelism(frame.sparkSession)
    found = survey(lines, slots, request)
    uncounted = np.empty(0, np.int64)
    baskets = SparkBaskets(
        labels=Labels(found.items),
        item_counts=uncounted,
        size_counts=uncounted,
        how=_how(lines),
        notes=request.notes,
        origin=origin,
        survey=found,
        slots=slots,
    )
    baskets._held, baskets.item_counts, baskets.size_counts = baskets._hold()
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
    if search.algorithm == "fpgrowth":
        return baskets.shards(order, search).run(baskets.blocks().frame)
    scanner = ClusterScanner(baskets.blocks(), order, search.min_count)
    return apriori(scanner, order, counts, search)


@count_itemsets.register
@job()
def _count_itemsets(baskets: SparkBaskets, itemsets: Itemsets) -> Array:
    return count_chosen(baskets.blocks(), itemsets)


@baskets_holding.register(SparkBaskets)
@job()
def _baskets_holding(
    baskets: SparkBaskets, codes: Sequence[int], limit: int | None = None
) -> "pd.DataFrame":
    if limit is None:  # a few samples are not worth the pass
        baskets.blocks()  # refuses a frame that has changed
    return matching(baskets.survey, baskets.labels, codes, limit)
