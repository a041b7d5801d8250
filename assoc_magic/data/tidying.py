"""Closing up the gaps and repeats in rows of item codes, and counting what is left."""

from functools import reduce

import numpy as np

from ..runtime.jobs import run_tasks, spans, thread_count
from ..runtime.kernels import Array, Kernel
from .ragged import Ragged

MAX_ENTRIES = 2**31 - 1
_THREAD_ENTRIES = 200_000


def merged_values(rows: Ragged, values: Array, n_items: int) -> Array:
    """The values of the entries that tidying keeps, each with those of its repeats added."""
    merged = np.array(values, float)
    kernel = _add_repeats.sized(4 * len(values))
    return merged[: kernel(rows.offsets, rows.codes, merged, np.full(n_items, -1))]


@Kernel
def _add_repeats(offsets: Array, codes: Array, values: Array, last_place: Array) -> int:
    kept = 0
    for row in range(len(offsets) - 1):
        row_start = kept
        for entry in range(offsets[row], offsets[row + 1]):
            code = codes[entry]
            if code >= 0 and last_place[code] >= row_start:
                values[last_place[code]] += values[entry]
            elif code >= 0:
                last_place[code], values[kept] = kept, values[entry]
                kept += 1
    return kept


def tidy_and_count(
    offsets: Array, codes: Array, weights: Array, n_items: int
) -> tuple[Array, Array]:
    """Close up gaps and repeats in place. Returns the baskets of each item and of each size."""
    threads = min(thread_count(), len(codes) // max(_THREAD_ENTRIES, 4 * n_items) + 1)
    parts = [(a, b, int(offsets[a])) for a, b in spans(len(weights), threads) or [(0, 0)]]
    kernel = _merge_repeats.sized(9 * len(codes))  # a search follows, so a load pays sooner

    def tidy(part: tuple[int, int, int]) -> tuple[Array, Array]:
        first, stop, start = part
        last_row = np.full(n_items, -1, np.int32)
        items, sizes = np.zeros(n_items, np.int64), np.zeros(n_items + 1, np.int64)
        ends = offsets[first + 1 : stop + 1]
        longest = kernel(start, ends, codes, weights[first:stop], last_row, items, sizes)
        return items, sizes[: longest + 1]

    counts = run_tasks("Reading", parts, tidy, threads)
    offsets[0] = 0
    size_counts = np.zeros(max(len(sizes) for _, sizes in counts), np.int64)
    for (first, stop, start), (_, sizes) in zip(parts, counts, strict=True):
        size_counts[: len(sizes)] += sizes
        if gap := start - offsets[first]:
            codes[start - gap : offsets[stop] - gap] = codes[start : offsets[stop]]
            offsets[first + 1 : stop + 1] -= gap
    return reduce(np.add, (items for items, _ in counts)), size_counts


@Kernel
def _merge_repeats(
    start: int,
    ends: Array,
    codes: Array,
    weights: Array,
    last_row: Array,
    item_counts: Array,
    size_counts: Array,
) -> int:
    """Tidy and count the rows that run from ``start`` to ``ends``. Returns the largest size."""
    kept = start
    longest = 0
    for row in range(len(weights)):
        row_start, stop, weight = kept, ends[row], weights[row]
        for code in codes[start:stop]:
            if code >= 0 and last_row[code] != row:
                last_row[code] = row
                item_counts[code] += weight
                codes[kept & MAX_ENTRIES] = code  # the mask spares a check for negatives
                kept += 1
        ends[row] = kept
        size_counts[kept - row_start] += weight
        longest = max(longest, kept - row_start)
        start = stop
    return longest
