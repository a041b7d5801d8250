"""The exact number of rules at each support and confidence, as far as they have been mined."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from ..data.baskets import LocalBaskets
from ..data.itemsets import Itemsets, TooMany
from ..errors import LimitError
from ..rules.generation import generate
from ..rules.ruleset import Rules
from ..runtime.jobs import checkpoint, job
from ..runtime.kernels import Array
from .limits import listable
from .miner import Known, Miner
from .tallies import Tally, confidence_levels, count_steps, reachable_count

if TYPE_CHECKING:
    from .run import Analysis

LEVELS = 100  # row k of the map is a confidence of k / LEVELS
UNMINED = -1
_COLUMNS = 64

# Exploring tries these confidences in turn, and starts no new step once its time is up.
_LADDER = (0, 10, 20, 35, 50, 65, 80, 90, 100)
_SECONDS = 1.5
_MAX_ITEMSETS, _MAX_RULES = 200_000, 600_000
# A typed cell's budget is this much smaller, so that it needs no compiled kernel.
_TYPED_ENTRIES, _TYPED_DIVISOR = 2_000, 100


@dataclass(frozen=True)
class _Region:
    """Every rule from a count and a level up, tallied by ``count * (LEVELS + 1) + level``."""

    count: int
    level: int
    rules: Tally

    def covers(self, count: int, level: int) -> bool:
        return self.count <= count and self.level <= level

    def by_level(self, count: int) -> Array:
        first = np.searchsorted(self.rules.values, count * (LEVELS + 1))
        levels = self.rules.values[first:] % (LEVELS + 1)
        rules = np.bincount(levels, self.rules.times[first:], LEVELS + 1).astype(np.int64)
        rules[: self.level] = UNMINED
        return rules

    def at_least(self, counts: Array) -> Array:
        """The rules at or above each level (rows) and each of some rising counts (columns)."""
        own_counts, levels = np.divmod(self.rules.values, LEVELS + 1)
        width = len(counts) + 1
        cells = levels * width + np.searchsorted(counts, own_counts, "right")
        table = np.bincount(cells, self.rules.times, (LEVELS + 1) * width).reshape(-1, width)
        return table[::-1, :0:-1].cumsum(0).cumsum(1)[::-1, ::-1].astype(np.int64)


class ThresholdMap:
    """``rules[k, j]`` rules have a count of ``counts[j]`` and a confidence of k% or more.

    It is ``UNMINED`` where that is not known yet. The map starts with what ``analysis`` has mined,
    and its range grows to include any analysis that is added.
    """

    def __init__(
        self,
        analysis: "Analysis",
        lowest_count: int | None = None,
        highest_count: int | None = None,
    ) -> None:
        self.n_baskets = analysis.n_baskets
        if highest_count is None:  # no rule is more frequent than the second item
            order = replace(analysis.search, min_count=1).item_order(analysis.baskets)
            highest_count = int(analysis.baskets.item_counts[order[:2]].min(initial=self.n_baskets))
        self.lowest_count = max(lowest_count or min(analysis.min_count, highest_count) // 5, 1)
        self.highest_count = max(highest_count, self.lowest_count)
        self.itemsets = Tally.of(np.empty(0, np.int64))  # their counts, at the lowest support seen
        self.itemsets_from = math.inf
        self._regions: list[_Region] = []
        self._grid: tuple[Array, Array] | None = None
        self._explore_below = math.inf  # exploring again helps only from a lower support
        self.add(analysis)

    @property
    def counts(self) -> Array:
        """The support of each column, in baskets."""
        return self.grid()[0]

    @property
    def rules(self) -> Array:
        return self.grid()[1]

    def grid(self) -> tuple[Array, Array]:
        """``counts`` and ``rules``. It is the same object until the map learns something."""
        if self._grid is None:
            counts = count_steps(self.lowest_count, self.highest_count, _COLUMNS)
            rules = np.full((LEVELS + 1, len(counts)), UNMINED)
            for region in self._regions:
                known = np.s_[region.level :, np.searchsorted(counts, region.count) :]
                rules[known] = region.at_least(counts)[known]
            self._grid = counts, rules
        return self._grid

    def by_confidence(self, count: int) -> Array:
        """The rules in each level from this support up, or ``UNMINED``."""
        reaching = [region for region in self._regions if region.count <= count]
        if not reaching:
            return np.full(LEVELS + 1, UNMINED)
        return min(reaching, key=lambda region: region.level).by_level(count)

    def add(self, analysis: "Analysis") -> None:
        """Take in what an analysis has mined. Only its two thresholds may differ from the map's."""
        count = reachable_count(analysis.min_count, self.n_baskets)
        level = math.ceil(analysis.options.confidence * LEVELS)
        if not self.lowest_count <= count <= self.highest_count:
            self.lowest_count = min(self.lowest_count, count)
            self.highest_count = max(self.highest_count, count)
            self._grid = None
        if analysis.options.target != "maximal":  # which itemsets are maximal depends on support
            self._add_itemsets(count, analysis.itemsets.counts)
        if not self._knows(count, level):
            with suppress(LimitError):
                self._add_rules(count, level, analysis.rules)

    @job()
    def explore(self, analysis: "Analysis") -> None:
        """Mine towards lower thresholds, as far as a small budget goes. Spark gets no new jobs."""
        self.add(analysis)
        if analysis.min_count >= self._explore_below:
            return
        baskets, options = analysis.baskets, analysis.options
        typed = isinstance(baskets, LocalBaskets) and len(baskets.rows.codes) < _TYPED_ENTRIES
        divisor = _TYPED_DIVISOR if typed else 1
        max_rules = min(options.max_rules, _MAX_RULES // divisor)
        max_itemsets = min(options.max_itemsets, _MAX_ITEMSETS // divisor)
        ladder, deadline = list(_LADDER), time.monotonic() + _SECONDS
        for count, frequent in self._descent(analysis, max_itemsets):
            if options.target == "frequent":
                listed = listable(frequent, analysis.search, analysis.constraints)
                self._add_itemsets(count, frequent.counts[listed])
            while ladder and not self._knows(count, ladder[0]):
                checkpoint("Exploring thresholds")
                trial = replace(
                    options, min_confidence=Fraction(ladder[0], LEVELS), max_rules=max_rules
                )
                try:
                    constraints = replace(analysis.constraints, options=trial)
                    self._add_rules(count, ladder[0], generate(frequent, len(baskets), constraints))
                except LimitError:
                    ladder.pop(0)
            if not ladder or time.monotonic() > deadline:
                break
        out_of_time = time.monotonic() > deadline
        self._explore_below = analysis.min_count if out_of_time else self.lowest_count

    def crop(self, keep: int) -> None:
        """Drop most of the columns in which nothing is mined, but not the count ``keep``."""
        first = min([keep, *(region.count for region in self._regions)])
        margin = (max(self.highest_count / first, 1.2)) ** 0.15
        self.lowest_count, self._grid = max(self.lowest_count, int(first / margin)), None

    def _descent(self, analysis: "Analysis", limit: int) -> Iterator[tuple[int, Itemsets]]:
        """The frequent itemsets at falling supports, until they pass the limit."""
        search = replace(analysis.search, target="frequent", limit=limit)
        frequent_known = analysis.options.target == "frequent"
        miner = Miner(
            analysis.baskets, Known(search, analysis.frequent) if frequent_known else None
        )
        counts = self.counts
        stops = {*counts[::-4].tolist(), int(counts[0]), min(analysis.min_count, int(counts[-1]))}
        for count in sorted(stops, reverse=True):
            step = replace(search, min_count=count)
            if not (miner.knows(step) or isinstance(analysis.baskets, LocalBaskets)):
                return
            try:
                yield count, miner.find(step)
            except TooMany:
                return

    def _knows(self, count: int, level: int) -> bool:
        return any(region.covers(count, level) for region in self._regions)

    def _add_itemsets(self, count: int, counts: Array) -> None:
        if count < self.itemsets_from:
            self.itemsets, self.itemsets_from = Tally.of(counts), count

    def _add_rules(self, count: int, level: int, rules: Rules) -> None:
        keys = rules.counts.ab.astype(np.int64) * (LEVELS + 1) + confidence_levels(rules, LEVELS)
        new = _Region(count, level, Tally.of(keys))
        self._regions = [old for old in self._regions if not new.covers(old.count, old.level)]
        self._regions.append(new)
        self._grid = None
