"""Counting given itemsets, with bitsets of the rows that hold each item."""

from typing import NamedTuple

import numpy as np

from ...runtime.jobs import checkpoint
from ...runtime.kernels import WORD_BITS, Array, Kernel, helper, popcount
from ..database import LOOK_AHEAD, Database, most_holders, row_start

_BLOCK_WORDS = 128


class _Bitsets(NamedTuple):
    """For a block of one item's rows, a bitset of the rows that hold each other item.

    A row of weight 5 is entered twice: in a word that counts once, and in one that counts four
    times.
    """

    slot: Array  # by item: where its bitset is, or 0 (a dump) if no candidate needs it
    slotted: Array  # the items with a slot
    words: Array
    prefixes: Array  # by column: the AND of the current candidate's bitsets so far
    word_shift: Array  # a word's rows each count 2 ** shift times
    word_end: Array  # where a word's rows end in block_rows
    block_rows: Array  # as places in the database's holders
    long_rows: Array  # likewise: all of the item's rows that could hold a candidate
    long_weights: Array


class Counter:
    """Counts itemsets in a database. It holds scratch space, so each thread needs its own."""

    def __init__(self, database: Database, length: int) -> None:
        n_items = len(database.counts)
        most_rows = most_holders(database)
        self.database = database
        self.bitsets = _Bitsets(
            slot=np.zeros(n_items, np.int64),
            slotted=np.empty(n_items + 1, np.uint32),
            words=np.empty((n_items + 1) * _BLOCK_WORDS, np.int64),
            prefixes=np.empty(length * _BLOCK_WORDS, np.int64),
            word_shift=np.empty(_BLOCK_WORDS, np.int64),
            word_end=np.empty(_BLOCK_WORDS, np.int64),
            block_rows=np.zeros(_BLOCK_WORDS * WORD_BITS + 2 * LOOK_AHEAD, np.uint32),
            long_rows=np.empty(most_rows, np.uint32),
            long_weights=np.empty(most_rows, np.int64),
        )
        self._steps_each = len(database.weights) // WORD_BITS + 200

    def count(self, rows: Array, left: Array, last: Array, steps: int) -> Array:
        """The count of each itemset ``rows[left[k]]`` plus ``last[k]``.

        Each starts with its last-ranked item. It is quick when common prefixes are neighbours.
        """
        counts = np.zeros(len(left), np.int64)
        done = 0
        while done < len(left):
            budget = _count.budget
            stop = min(done + max(24 * budget // self._steps_each, 100), len(left))
            done += _count.sized(3 * steps, pauses=True)(
                self.database,
                self.bitsets,
                rows,
                left[done:stop],
                last[done:stop],
                counts[done:],
                budget,
            )
            checkpoint()
        return counts


@Kernel
def _count(
    database: Database,
    bitsets: _Bitsets,
    rows: Array,
    left: Array,
    last: Array,
    counts: Array,
    budget: int,
) -> int:
    """Count the candidates of one first item after another, and return how many are done."""
    start = steps = 0
    while start < len(left) and steps < budget:
        root = rows[left[start], 0]
        stop = start
        n_slots = 1
        while stop < len(left) and rows[left[stop], 0] == root:
            if stop == start or left[stop] != left[stop - 1]:
                for column in range(1, rows.shape[1]):
                    n_slots = _give_slot(bitsets, rows[left[stop], column], n_slots)
            n_slots = _give_slot(bitsets, last[stop], n_slots)
            stop += 1
        n_rows, shifts = _list_long_rows(database, root, rows.shape[1], bitsets)
        steps += n_rows
        shift = at = 0
        while shifts >> shift:
            n_words, shift, at = _next_block(bitsets, n_rows, shifts, shift, at)
            steps += _fill_block(database, bitsets, n_slots, n_words)
            _count_block(bitsets, n_words, rows, left, last, counts, start, stop)
        for item in bitsets.slotted[1:n_slots]:
            bitsets.slot[item] = 0
        start = stop
    return start


@helper
def _give_slot(bitsets: _Bitsets, item: int, n_slots: int) -> int:
    if bitsets.slot[item]:
        return n_slots
    bitsets.slot[item] = n_slots
    bitsets.slotted[n_slots] = item
    return n_slots + 1


@helper
def _list_long_rows(
    database: Database, root: int, n_before: int, bitsets: _Bitsets
) -> tuple[int, int]:
    """List a root's rows with enough items before it. Return how many, and their weights' OR."""
    n_rows = shifts = 0
    for at in range(database.holders.offsets[root], database.holders.offsets[root + 1]):
        bitsets.long_rows[n_rows] = at
        n_rows += database.n_before[at] >= n_before
    for k in range(n_rows):
        weight = bitsets.long_weights[k] = database.weights[
            database.holders.codes[bitsets.long_rows[k]]
        ]
        shifts |= weight
    return n_rows, shifts


@helper
def _next_block(
    bitsets: _Bitsets, n_rows: int, shifts: int, shift: int, at: int
) -> tuple[int, int, int]:
    """Deal rows into words, for one bit of the weights after another, from where it left off."""
    n_words = size = 0
    while n_words < len(bitsets.word_end) and shifts >> shift:
        start = size
        while at < n_rows and size - start < WORD_BITS:
            bitsets.block_rows[size] = bitsets.long_rows[at]
            size += (bitsets.long_weights[at] >> shift) & 1
            at += 1
        bitsets.word_shift[n_words], bitsets.word_end[n_words] = shift, size
        n_words += size > start
        if at == n_rows:
            shift, at = shift + 1, 0
    return n_words, shift, at


@helper
def _fill_block(database: Database, bitsets: _Bitsets, n_slots: int, n_words: int) -> int:
    for at in range(n_slots * n_words):
        bitsets.words[at] = 0
    rows = bitsets.block_rows
    start = steps = 0
    for word in range(n_words):
        for at in range(start, bitsets.word_end[word]):
            bit = 1 << (at - start)
            first = row_start(database, rows[at], rows[at + LOOK_AHEAD], rows[at + 2 * LOOK_AHEAD])
            length = database.n_before[rows[at]]
            steps += length + 4
            for item in database.rows.codes[first : first + length]:
                bitsets.words[bitsets.slot[item] * n_words + word] |= bit
        bitsets.prefixes[word] = -1
        start = bitsets.word_end[word]
    return steps


@helper
def _count_block(
    bitsets: _Bitsets,
    n_words: int,
    rows: Array,
    left: Array,
    last: Array,
    counts: Array,
    start: int,
    stop: int,
) -> None:
    length = rows.shape[1]
    whole_prefix = bitsets.prefixes[(length - 1) * n_words :]
    for candidate in range(start, stop):
        row = left[candidate]
        if candidate == start or row != left[candidate - 1]:
            changed = candidate == start
            for column in range(1, length):
                changed = changed or rows[row, column] != rows[left[candidate - 1], column]
                if changed:
                    shorter = bitsets.prefixes[(column - 1) * n_words :]
                    longer = bitsets.prefixes[column * n_words :]
                    words = bitsets.words[bitsets.slot[rows[row, column]] * n_words :]
                    for word in range(n_words):
                        longer[word] = shorter[word] & words[word]
        words = bitsets.words[bitsets.slot[last[candidate]] * n_words :]
        count = 0
        for word in range(n_words):
            count += popcount(whole_prefix[word] & words[word]) << bitsets.word_shift[word]
        counts[candidate] += count
