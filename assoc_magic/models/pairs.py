"""The rules "with this item, that one" that a recommender keeps for each item.

Items are numbered from the best-seller down. Memory stays in proportion to the items, however many
pairs the baskets hold, because each item's partners are counted and cut down in turn.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..data.ragged import Ragged, offsets_of
from ..runtime.jobs import run_tasks, thread_count
from ..runtime.kernels import Array, Kernel, helper, span

RULES_PER_ITEM = 64
MIN_COUNT = 2  # so that no rule gives away a single basket
_PRIOR_BASKETS = 10  # of average customers, added to an item's own when its partners are chosen
_STEPS_PER_TASK = 10_000_000
_ITEMS_PER_TASK = 4096
_COUNT, _MASS, _HIDDEN = range(3)  # what is summed over the baskets that two items share


class Sample(NamedTuple):
    """The baskets of two or more items. A large one says less about each pair, and weighs less."""

    offsets: Array
    codes: Array
    counts: Array  # how many baskets each row stands for
    masses: Array  # the same, divided by the root of the row's size
    item_masses: Array
    shares: Array  # each item's part of the total mass

    @classmethod
    def of(cls, rows: Ragged, counts: Array, n_items: int) -> "Sample":
        kept = np.flatnonzero(rows.lengths > 1)
        rows, counts = rows.take(kept), counts[kept]
        masses = counts / np.sqrt(rows.lengths)
        masses *= np.sum(counts * rows.lengths, dtype=float) / max(np.sum(masses * rows.lengths), 1)
        item_masses = np.bincount(rows.codes, np.repeat(masses, rows.lengths), n_items) * 1.0
        shares = item_masses / max(masses.sum(), 1)
        return cls(rows.offsets, rows.codes, counts, masses, item_masses, shares)

    def by_item(self, per_row: Array) -> Array:
        """For each item, the sum of a number over the rows that hold it."""
        return np.bincount(self.codes, np.repeat(per_row, np.diff(self.offsets)), len(self.shares))


@dataclass(frozen=True, eq=False)
class Pairs(Ragged):
    """Row ``k`` holds the right sides of the rules whose left side is item ``k``."""

    counts: Array
    masses: Array
    hidden: Array  # over the baskets with the left side but not the right, the sum of mass / size


class _Chosen(NamedTuple):
    """A row of partners for each item, and how much of it is filled."""

    partners: Array
    merits: Array
    sums: Array  # each partner's count, mass and hidden mass
    sizes: Array


def choose_pairs(sample: Sample) -> Pairs:
    """Each item's likeliest partners, and the best-sellers that chance alone would pair it with.

    The second kind tells against an item, as one brand of milk does against another.
    """
    n_items, rows = len(sample.shares), Ragged(sample.offsets, sample.codes)
    by_item = np.sort(sample.codes.astype(np.int64) << 32 | rows.row_numbers())
    holders = offsets_of(np.bincount(sample.codes, minlength=n_items)), by_item.astype(np.uint32)
    steps = np.cumsum(4 * sample.by_item(rows.lengths) + 10 * RULES_PER_ITEM)
    kernel = _choose.sized(steps[-1])

    def work(bounds: tuple[int, int]) -> tuple[Array, ...]:
        first, stop = bounds
        shape = stop - first, RULES_PER_ITEM
        sizes, touched = np.zeros(stop - first, np.int64), np.empty(n_items + 1, np.uint32)
        out = _Chosen(np.empty(shape, np.uint32), np.empty(shape), np.empty((*shape, 3)), sizes)
        kernel(sample, *holders, first, np.zeros((n_items, 3)), touched, out)
        filled = np.arange(RULES_PER_ITEM) < sizes[:, None]
        return sizes, out.partners[filled], out.sums[filled]

    task = steps // _STEPS_PER_TASK + np.arange(n_items) // _ITEMS_PER_TASK
    tasks = list(pairwise([0, *(np.flatnonzero(np.diff(task)) + 1).tolist(), n_items]))
    parts = run_tasks("Counting pairs", tasks, work, thread_count())
    sizes, partners, sums = map(np.concatenate, zip(*parts, strict=True))
    counts, masses, hidden = sums.T.copy()
    return Pairs(offsets_of(sizes), partners, counts.astype(np.int64), masses, hidden)


@Kernel
def _choose(
    sample: Sample,
    offsets: Array,
    holders: Array,
    first: int,
    tally: Array,
    touched: Array,
    out: _Chosen,
) -> None:
    n_leaders = min(out.partners.shape[1], len(sample.shares))
    for leader in range(n_leaders):
        touched[leader] = leader
    for row in range(len(out.sizes)):
        item, n_touched = first + row, n_leaders
        for holder in holders[span(offsets, item)]:
            basket = sample.codes[span(sample.offsets, holder)]
            count, mass = float(sample.counts[holder]), sample.masses[holder]
            hidden = mass / len(basket)
            for other in basket:
                touched[n_touched] = other
                n_touched += (tally[other, _COUNT] == 0) & (other >= n_leaders)
                tally[other, _COUNT] += count
                tally[other, _MASS] += mass
                tally[other, _HIDDEN] += hidden
        for other in touched[:n_touched]:
            by_chance = sample.item_masses[item] * sample.shares[other]
            if other != item and max(tally[other, _COUNT], by_chance) >= MIN_COUNT:
                merit = max(tally[other, _MASS], by_chance) + _PRIOR_BASKETS * sample.shares[other]
                keep_best(out.partners, out.merits, out.sizes, row, other, merit)
        for place in range(out.sizes[row]):
            other = out.partners[row, place]
            out.sums[row, place, _COUNT] = tally[other, _COUNT]
            out.sums[row, place, _MASS] = tally[other, _MASS]
            out.sums[row, place, _HIDDEN] = tally[item, _HIDDEN] - tally[other, _HIDDEN]
        for other in touched[:n_touched]:
            tally[other, _COUNT] = tally[other, _MASS] = tally[other, _HIDDEN] = 0.0


@helper
def keep_best(items: Array, merits: Array, sizes: Array, row: int, item: int, merit: float) -> None:
    """Put an item in its place in a row of the best so far. In a tie, the lower number leads."""
    width, place = items.shape[1], sizes[row]
    while place and (
        merit > merits[row, place - 1]
        or (merit == merits[row, place - 1] and item < items[row, place - 1])
    ):
        if place < width:
            items[row, place], merits[row, place] = items[row, place - 1], merits[row, place - 1]
        place -= 1
    if place < width:
        items[row, place], merits[row, place] = item, merit
        sizes[row] = min(sizes[row] + 1, width)
