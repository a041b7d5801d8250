"""Baskets prepared for a search: frequent items only, numbered by rank, and listed by item.

Rank 0 is the most frequent item. Both algorithms work one top-level item at a time, on the rows
that hold it and the items ranked before it.
"""

from typing import NamedTuple

import numpy as np

from ..data.index import random_keys
from ..data.ragged import Ragged
from ..runtime.kernels import SPILL, WORD_BITS, Array, Kernel, helper, prefetch, span

LOOK_AHEAD = 8
_RECENT_ROWS = 1 << 16  # small enough to stay in the processor's cache


class Database(NamedTuple):
    rows: Ragged  # their items, in rank order
    weights: Array
    words: Array  # by row: a bit for each of its items among the first 63
    holders: Ragged  # by item: the rows that hold it
    n_before: Array  # beside holders: how many of the row's items are ranked before this one
    counts: Array  # by item: the total weight of its rows


def frequent_order(item_counts: Array, min_count: int) -> Array:
    """The codes of the frequent items, most frequent first."""
    codes = np.flatnonzero(item_counts >= min_count)
    return codes[np.argsort(-item_counts[codes], kind="stable")].astype(np.uint32)


def new_database(source: Ragged, weights: Array, order: Array, n_codes: int) -> Database:
    """Rows with only the items in ``order``, each numbered by its place there."""
    rank = np.full(n_codes, len(order), np.uint32)
    rank[order] = np.arange(len(order))
    size = int(source.offsets[-1] - source.offsets[0])
    rows = Ragged(np.zeros(len(source) + 2, np.uint32), np.empty(size + SPILL, np.uint32))
    holders = Ragged(
        np.zeros(len(order) + 2, np.uint32), np.empty(size + 2 * LOOK_AHEAD, np.uint32)
    )
    roomy = Database(
        rows=rows,
        weights=np.empty(len(weights), np.int64),
        words=np.empty(len(weights), np.int64),
        holders=holders,
        n_before=np.empty(size, np.uint32),
        counts=np.zeros(len(order), np.int64),
    )
    recent = np.zeros(min(_RECENT_ROWS, 2 << len(source).bit_length()), np.uint32)
    keys = random_keys(len(order) + 1)
    keys[-1] = 0  # the rank of every item left out
    source = Ragged(source.offsets, source.codes)  # one build serves every subclass
    n_rows = _fill.sized(10 * size)(source, weights, rank, keys, recent, roomy)
    size = int(rows.offsets[n_rows])
    holders.codes[size : size + 2 * LOOK_AHEAD] = 0
    return roomy._replace(
        rows=Ragged(rows.offsets[: n_rows + 1], rows.codes[: size + SPILL]),
        weights=roomy.weights[:n_rows],
        words=roomy.words[:n_rows],
        holders=Ragged(holders.offsets[:-1], holders.codes[: size + 2 * LOOK_AHEAD]),
        n_before=roomy.n_before[:size],
    )


def most_holders(database: Database) -> int:
    """The most rows that hold any one item."""
    return int(database.holders.lengths.max(initial=0))


def scan_steps(database: Database) -> int:
    """About how many entries come before each item in its rows, over all items."""
    lengths = database.rows.lengths.astype(np.int64)
    return int(lengths @ lengths) // 2


@Kernel
def _fill(
    baskets: Ragged, weights: Array, rank: Array, keys: Array, recent: Array, database: Database
) -> int:
    """Copy the rows, merging each into an equal row seen lately, and return how many are left."""
    offsets, items = database.rows.offsets, database.rows.codes
    n_items = len(database.counts)
    n_rows = 0
    start = 0
    for source in range(len(weights)):
        stop = start
        hashed = word = 0
        for code in baskets.codes[span(baskets.offsets, source)]:
            item = rank[code]
            items[stop] = item
            stop += item < n_items
            hashed ^= keys[item]
            word |= (item < WORD_BITS) << (item & WORD_BITS)
        if stop == start:
            continue
        offsets[n_rows + 1] = stop
        slot = hashed & (len(recent) - 1)
        twin = recent[slot]
        if twin < n_rows and _same_items(items[span(offsets, twin)], items[span(offsets, n_rows)]):
            database.weights[twin] += weights[source]
        else:
            database.weights[n_rows] = weights[source]
            database.words[n_rows] = word
            recent[slot] = n_rows
            n_rows += 1
            start = stop
    _list_holders(database, n_rows, rank[:n_items], recent[:16384])  # both are free by now
    return n_rows


@helper
def _same_items(one: Array, other: Array) -> bool:
    if len(one) != len(other):
        return False
    differences = 0
    for at in range(len(one)):
        differences += one[at] != other[at]
    return differences == 0


@helper
def _list_holders(database: Database, n_rows: int, listed: Array, placed: Array) -> None:
    """Deal rows to their items, then items back to their rows, which leaves each row sorted.

    Holder offsets start one place to the right, and filling moves them home.
    """
    offsets, items = database.rows.offsets, database.rows.codes
    ends, holders = database.holders.offsets, database.holders.codes
    for item in items[: offsets[n_rows]]:
        ends[item + 2] += 1
    for item in range(len(listed)):
        ends[item + 2] += ends[item + 1]
        listed[item] = ends[item + 1]
    for first in range(0, n_rows, len(placed)):
        for row in range(first, min(first + len(placed), n_rows)):
            placed[row - first] = 0
            for item in items[span(offsets, row)]:
                holders[ends[item + 1]] = row
                ends[item + 1] += 1
        for item in range(len(listed)):
            count = 0
            for at in range(listed[item], ends[item + 1]):
                holder = holders[at]
                place = database.n_before[at] = placed[holder - first]
                placed[holder - first] = place + 1
                items[offsets[holder] + place] = item
                count += database.weights[holder]
            database.counts[item] += count
            listed[item] = ends[item + 1]


@helper
def row_start(database: Database, at: int, soon: int, later: int) -> int:
    """Where the row at a place in ``holders`` starts. Two rows to come are fetched early."""
    prefetch(database.rows.offsets, database.holders.codes[later])
    prefetch(database.rows.codes, database.rows.offsets[database.holders.codes[soon]])
    start: int = database.rows.offsets[database.holders.codes[at]]
    return start


@helper
def next_row(database: Database, at: int) -> tuple[int, int]:
    """The start and weight of a row, for a caller who takes ``holders`` in order."""
    prefetch(database.weights, database.holders.codes[at + 2 * LOOK_AHEAD])
    start = row_start(database, at, at + LOOK_AHEAD, at + 2 * LOOK_AHEAD)
    return start, database.weights[database.holders.codes[at]]
