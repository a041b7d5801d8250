"""Baskets prepared for a search: frequent items only, numbered by rank, and listed by item.

Rank 0 is the most frequent item. Both algorithms work one top-level item at a time, on the rows
that hold it and the items ranked before it.
"""

from typing import NamedTuple

import numpy as np

from ..data.index import random_keys
from ..runtime.kernels import WORD_BITS, Array, Kernel, helper, prefetch, span

SPILL = 8  # rows are copied so many items at a time, which may read past the last one
LOOK_AHEAD = 8
_RECENT_ROWS = 1 << 16  # small enough to stay in the processor's cache


class Database(NamedTuple):
    offsets: Array  # row r holds items[offsets[r]:offsets[r + 1]], in rank order
    items: Array
    weights: Array
    words: Array  # by row: a bit for each of its items among the first 63
    holder_offsets: Array  # item i is in rows holders[holder_offsets[i]:holder_offsets[i + 1]]
    holders: Array
    n_before: Array  # beside holders: how many of the row's items are ranked before this one
    counts: Array  # by item: the total weight of its rows


def frequent_order(item_counts: Array, min_count: int) -> Array:
    """The codes of the frequent items, most frequent first."""
    codes = np.flatnonzero(item_counts >= min_count)
    return codes[np.argsort(-item_counts[codes], kind="stable")].astype(np.uint32)


def build_database(
    offsets: Array, codes: Array, weights: Array, order: Array, n_codes: int
) -> Database:
    """Rows with only the items in ``order``, each numbered by its place there."""
    rank = np.full(n_codes, len(order), np.uint32)
    rank[order] = np.arange(len(order))
    database = Database(
        offsets=np.zeros(len(offsets) + 1, np.uint32),
        items=np.empty(len(codes) + SPILL, np.uint32),
        weights=np.empty(len(weights), np.int64),
        words=np.empty(len(weights), np.int64),
        holder_offsets=np.zeros(len(order) + 2, np.uint32),
        holders=np.empty(len(codes) + 2 * LOOK_AHEAD, np.uint32),
        n_before=np.empty(len(codes), np.uint32),
        counts=np.zeros(len(order), np.int64),
    )
    recent = np.zeros(min(_RECENT_ROWS, 1 << len(offsets).bit_length()), np.uint32)
    keys = random_keys(len(order) + 1)
    keys[-1] = 0  # the rank of every item left out
    n_rows = _fill.sized(8 * len(codes))(offsets, codes, weights, rank, keys, recent, database)
    n_entries = int(database.offsets[n_rows])
    database.holders[n_entries : n_entries + 2 * LOOK_AHEAD] = 0
    return database._replace(
        offsets=database.offsets[: n_rows + 1],
        items=database.items[: n_entries + SPILL],
        weights=database.weights[:n_rows],
        words=database.words[:n_rows],
        holder_offsets=database.holder_offsets[:-1],
        holders=database.holders[: n_entries + 2 * LOOK_AHEAD],
        n_before=database.n_before[:n_entries],
    )


def most_holders(database: Database) -> int:
    """The most rows that hold any one item."""
    return int(np.diff(database.holder_offsets).max(initial=0))


def scan_steps(database: Database) -> int:
    """About how many entries come before each item in its rows, over all items."""
    lengths = np.diff(database.offsets).astype(np.int64)
    return int(lengths @ lengths) // 2


@Kernel
def _fill(
    offsets: Array,
    codes: Array,
    weights: Array,
    rank: Array,
    keys: Array,
    recent: Array,
    database: Database,
) -> int:
    """Copy the rows, merging each into an equal row seen lately, and return how many are left."""
    n_items = len(database.counts)
    n_rows = 0
    start = 0
    for source in range(len(weights)):
        stop = start
        hashed = word = 0
        for code in codes[span(offsets, source)]:
            item = rank[code]
            database.items[stop] = item
            stop += item < n_items
            hashed ^= keys[item]
            word |= (item < WORD_BITS) << (item & WORD_BITS)
        if stop == start:
            continue
        database.offsets[n_rows + 1] = stop
        slot = hashed & (len(recent) - 1)
        twin = recent[slot]
        if twin < n_rows and _same_items(
            database.items[span(database.offsets, twin)],
            database.items[span(database.offsets, n_rows)],
        ):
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
    ends = database.holder_offsets
    for item in database.items[: database.offsets[n_rows]]:
        ends[item + 2] += 1
    for item in range(len(listed)):
        ends[item + 2] += ends[item + 1]
        listed[item] = ends[item + 1]
    for first in range(0, n_rows, len(placed)):
        for row in range(first, min(first + len(placed), n_rows)):
            placed[row - first] = 0
            for item in database.items[span(database.offsets, row)]:
                database.holders[ends[item + 1]] = row
                ends[item + 1] += 1
        for item in range(len(listed)):
            count = 0
            for at in range(listed[item], ends[item + 1]):
                holder = database.holders[at]
                place = database.n_before[at] = placed[holder - first]
                placed[holder - first] = place + 1
                database.items[database.offsets[holder] + place] = item
                count += database.weights[holder]
            database.counts[item] += count
            listed[item] = ends[item + 1]


@helper
def row_start(database: Database, at: int, soon: int, later: int) -> int:
    """Where the row at a place in ``holders`` starts. Two rows to come are fetched early."""
    prefetch(database.offsets, database.holders[later])
    prefetch(database.items, database.offsets[database.holders[soon]])
    start: int = database.offsets[database.holders[at]]
    return start


@helper
def next_row(database: Database, at: int) -> tuple[int, int]:
    """The start and weight of a row, for a caller who takes ``holders`` in order."""
    prefetch(database.weights, database.holders[at + 2 * LOOK_AHEAD])
    start = row_start(database, at, at + LOOK_AHEAD, at + 2 * LOOK_AHEAD)
    return start, database.weights[database.holders[at]]
