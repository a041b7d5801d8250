"""The baskets as findings see them: sorted into size classes, with a bitset for each item."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.baskets import LocalBaskets
from ..data.ragged import Ragged, offsets_of
from ..runtime.jobs import checkpoint, spans
from ..runtime.kernels import Array
from .chance import Chance, size_classes

_BLOCK = 1 << 16  # numbers handled at once, so that they stay in the processor's cache
_FEW_BASKETS = 40_000
MOST_ITEMS = 1 << 16  # a pair's key fits 32 bits


class Census:
    """Excluded items take no room in a basket. A table's rows form one class."""

    def __init__(self, baskets: LocalBaskets, excluded: frozenset[int], is_table: bool) -> None:
        self.baskets, self.is_table = baskets, is_table
        self.present = baskets.item_counts > 0
        self.present[list(excluded)] = False
        self.sizes = baskets.rows.members(self.present) if excluded else baskets.rows.lengths
        self.classes = np.zeros(len(self.sizes), np.uint8) if is_table else size_classes(self.sizes)
        self.n_classes = int(self.classes.max(initial=0)) + 1
        self.is_weighted = len(baskets) != len(baskets.weights)
        # The fewest baskets that a pair must stand on.
        self.floor = min(max(len(baskets) // 1000, 10), 30)

    @cached_property
    def item_counts(self) -> Array:
        """For each item, its baskets in each class."""
        rows, n_items = self.baskets.rows, len(self.present)
        cells = np.repeat(self.classes * np.int64(n_items), rows.lengths)
        cells += rows.codes
        weights = np.repeat(self.baskets.weights, rows.lengths) if self.is_weighted else None
        return np.bincount(cells, weights, self.n_classes * n_items).reshape(-1, n_items).T

    @cached_property
    def chance(self) -> Chance:
        if self.is_table:
            return Chance(np.array([float(len(self.baskets))]), np.zeros(1))
        common = self.present & (self.baskets.item_counts > len(self.baskets) // 2_000)
        counts = self.item_counts[common]
        return Chance.given_sizes(self.classes, self.sizes, self.baskets.weights, counts)

    @cached_property
    def worth(self) -> Array:
        """What each item brings to a basket, over what the average item does: 1 with no money."""
        baskets = self.baskets
        if baskets.values is None:
            return np.ones(len(self.present))
        values = baskets.values
        if self.is_weighted:
            values = values * np.repeat(baskets.weights, baskets.rows.lengths)
        totals = np.bincount(baskets.rows.codes, values, len(self.present)).clip(0)
        average = totals.sum() / max(baskets.item_counts.sum(), 1)
        return np.asarray(totals / baskets.item_counts.clip(1) / (average or 1))

    @cached_property
    def share_with_customer(self) -> float:
        customers = self.baskets.customers
        return 0 if customers is None else np.average(customers >= 0, weights=self.baskets.weights)

    def commonest(self, least: int, most: int) -> Array:
        """At most so many of the items that are in at least so many baskets, rarest first."""
        counts = self.baskets.item_counts
        items = np.flatnonzero(self.present & (counts >= least))
        return items[np.argsort(counts[items], kind="stable")][-most:]

    def affordable(self, wanted: int) -> int:
        """How many bitsets to work through: fewer than wanted where baskets are many."""
        return int(np.clip(wanted * _FEW_BASKETS // (len(self.sizes) + 1), wanted // 10, wanted))

    def excerpt(self, items: Array, rows: Array) -> "Excerpt":
        place = np.full(len(self.present), -1, np.int32)
        place[items] = np.arange(len(items))
        places = place.take(self.baskets.rows.codes.take(self.baskets.rows.entries(rows)))
        kept = np.flatnonzero(places >= 0)
        offsets = np.searchsorted(kept, offsets_of(self.baskets.rows.lengths[rows]))
        weights = self.baskets.weights[rows] if self.is_weighted else None
        return Excerpt(offsets, places.take(kept).view(np.uint32), len(items), weights)


@dataclass(frozen=True, eq=False)
class Excerpt(Ragged):
    """Some rows with only some items, whose codes are now their places in that list."""

    n_items: int
    weights: Array | None

    def meetings(self) -> Array:
        """How often each item meets any other."""
        others = (self.lengths - 1.0) * (1 if self.weights is None else self.weights)
        return np.bincount(self.codes, others.repeat(self.lengths), self.n_items)

    def pair_keys(self) -> Iterator[tuple[Array, Array | int]]:
        """Each meeting of items j < k as ``j * n_items + k``, in blocks with their weights."""
        paired = np.tril_indices(int(self.lengths.max(initial=0)), -1)
        for length in (np.flatnonzero(np.bincount(self.lengths)[2:]) + 2).tolist():
            upper, lower = (side[: length * (length - 1) // 2] for side in paired)
            for part in blocks(np.flatnonzero(self.lengths == length), len(lower)):
                rows = self.codes.take(self.offsets[part, None] + np.arange(length))
                matrix = np.sort(rows).T.copy()
                keys = (matrix * np.uint32(self.n_items)).take(lower, 0) + matrix.take(upper, 0)
                weights = 1 if self.weights is None else np.tile(self.weights[part], len(lower))
                yield keys.ravel(), weights


class Bitsets:
    """A bit for each basket and item. Each size class takes a run of whole words."""

    def __init__(self, census: Census, items: Array) -> None:
        rows = census.baskets.rows
        class_sizes = np.bincount(census.classes)
        self._starts = offsets_of(class_sizes // 64 + 1)
        self.width = int(self._starts[-1])
        shifts = 64 * self._starts[:-1] - offsets_of(class_sizes)[:-1]
        self._bit = np.empty(len(rows), np.int64)
        order = np.argsort(census.classes, kind="stable")
        self._bit[order] = np.arange(len(rows)) + np.repeat(shifts, class_sizes)
        self._slot = np.zeros(len(census.present), np.int64)  # the others share a spare slot
        self._slot[items] = np.arange(1, len(items) + 1)
        self._words = np.zeros((len(items) + 1, self.width), np.uint64)
        self._fill(rows)
        weights = census.baskets.weights
        digits = range(int(weights.max()).bit_length() if census.is_weighted else 0)
        self._weight_digits = [self._marking(weights >> digit & 1) for digit in digits]

    def holding(self, items: Sequence[int]) -> Array:
        """The bitset of the baskets that hold all these items."""
        return np.asarray(np.bitwise_and.reduce(self._words[self._slot[list(items)]]))

    def by_class(self, bitsets: Array) -> Array:
        """The baskets of each class in a bitset, or in each of several."""

        def count(words: Array) -> Array:
            return np.add.reduceat(np.bitwise_count(words), self._starts[:-1], -1, np.uint32)

        if not self._weight_digits:
            return count(bitsets).astype(float)
        digits = enumerate(self._weight_digits)
        return np.asarray(sum(count(bitsets & marks) * 2.0**digit for digit, marks in digits))

    def count(self, items: Sequence[int]) -> int:
        return int(self.by_class(self.holding(items)).sum())

    def count_two_or_more(self, items: Sequence[int]) -> int:
        words = self._words[self._slot[list(items)]]
        repeats = np.bitwise_or.accumulate(words[:-1]) & words[1:]
        return int(self.by_class(np.bitwise_or.reduce(repeats)).sum())

    def together(self, first: Array, second: Array) -> Array:
        """The baskets that hold each of some pairs."""
        counts = np.zeros(len(first), np.int64)
        for part in blocks(np.arange(len(first)), 2 * self.width):
            both = self._words.take(self._slot[first[part]], 0)
            both &= self._words.take(self._slot[second[part]], 0)
            counts[part] = self.by_class(both).sum(-1)
        return counts

    def rows(self, bitset: Array) -> Array:
        """The numbers of the rows in a bitset."""
        return np.asarray(self._row[np.unpackbits(bitset.view(np.uint8), bitorder="little") > 0])

    @cached_property
    def _row(self) -> Array:
        row = np.zeros(64 * self.width, np.int64)
        row[self._bit] = np.arange(len(self._bit))
        return row

    def _fill(self, rows: Ragged) -> None:
        first_bytes, all_bytes = self._slot * 8 * self.width, self._words.view(np.uint8).ravel()
        for start, stop in spans(len(rows), len(rows.codes) // _BLOCK):
            checkpoint("Counting pairs")
            bits, lengths = self._bit[start:stop], rows.lengths[start:stop]
            places = first_bytes.take(rows.codes[rows.offsets[start] : rows.offsets[stop]])
            places += (bits >> 3).repeat(lengths)
            np.add.at(all_bytes, places, (1 << (bits & 7)).astype(np.uint8).repeat(lengths))

    def _marking(self, row_mask: Array) -> Array:
        marks = np.zeros(64 * self.width, bool)
        marks[self._bit] = row_mask
        return np.packbits(marks, bitorder="little").view(np.uint64)


def blocks(numbers: Array, cost_each: int) -> Iterator[Array]:
    size = max(_BLOCK // cost_each, 1)
    for start in range(0, len(numbers), size):
        checkpoint("Counting pairs")
        yield numbers[start : start + size]
