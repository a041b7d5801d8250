"""A visit to each basket that holds each of many itemsets.

Itemsets are sorted by their rarest item, their root. The root's rows are taken 63 at a time, with
a word for each item that marks the rows that hold it. The AND of an itemset's words is its rows.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..data.baskets import LocalBaskets
from ..data.ragged import Ragged, offsets_of
from ..runtime.jobs import run_tasks, thread_count
from ..runtime.kernels import WORD_BITS, Array, Kernel, helper, popcount, span

_VALUES, _CUSTOMERS, _GROUPS = range(3)
_DISTINCT, _LARGEST, _LATEST, _RUN = range(4)  # the columns of a count of customers
_TASK_STEPS = 20_000_000


class _Rows(NamedTuple):
    offsets: Array
    codes: Array
    values: Array  # by entry
    weights: Array
    owners: Array  # by row: its customer or its group, or -1
    holder_offsets: Array  # by root: where its rows are in holders
    holders: Array


class _Sets(NamedTuple):
    offsets: Array
    codes: Array
    roots: Array
    sums: Array
    tallies: Array  # a row for each itemset


class _Block(NamedTuple):
    slot: Array  # by item: its place below, or 0 if no itemset of this root has it
    words: Array  # by slot
    values: Array  # by slot, then by row of the block
    weights: Array  # by row of the block
    owners: Array


def add_values(itemsets: Ragged, baskets: LocalBaskets) -> Array:
    return _scan(baskets, itemsets, _VALUES, np.zeros(len(baskets.rows), np.int32), 0)[0]


def count_groups(itemsets: Ragged, by: Any, baskets: LocalBaskets) -> Array:
    groups = baskets.groups[by]
    assert groups.of_row is not None
    return _scan(baskets, itemsets, _GROUPS, groups.of_row, len(groups.names))[1]


def count_customers(itemsets: Ragged, baskets: LocalBaskets) -> tuple[Array, Array]:
    assert baskets.customers is not None
    tallies = _scan(baskets, itemsets, _CUSTOMERS, baskets.customers, 4)[1]
    return tallies[:, _DISTINCT], tallies[:, _LARGEST]


def _scan(
    baskets: LocalBaskets, itemsets: Ragged, task: int, owners: Array, width: int
) -> tuple[Array, Array]:
    """The sum and the tallies of each itemset. None is empty."""
    sums, tallies = np.zeros(len(itemsets)), np.zeros((len(itemsets), max(width, 1)), np.int64)
    if not len(itemsets):
        return sums, tallies[:, :width]
    n_items = len(baskets.labels)
    rarity = baskets.item_counts.clip(max=2**31) * n_items + np.arange(n_items)
    roots = np.minimum.reduceat(rarity[itemsets.codes], itemsets.offsets[:-1]) % n_items
    order = np.argsort(roots)
    ordered = Ragged.take(itemsets, order)
    sets = _Sets(ordered.offsets, ordered.codes.astype(np.uint32), roots[order], sums, tallies)
    rows = _rows(baskets, task, owners, roots)
    steps = _steps(rows, sets)
    visit = _visit.sized(int(steps[-1]))
    n_slots = np.count_nonzero(np.bincount(sets.codes)) + 1

    def work(bounds: tuple[int, int]) -> None:
        block = _Block(
            np.zeros(n_items, np.int32),
            np.zeros(n_slots, np.int64),
            np.empty(n_slots * WORD_BITS if task == _VALUES else 1),
            *np.empty((2, WORD_BITS), np.int64),
        )
        visit(rows, sets, block, task, *bounds)

    cuts = np.searchsorted(steps, np.arange(_TASK_STEPS, steps[-1], _TASK_STEPS))
    parts = list(pairwise(np.unique([0, *cuts, len(itemsets)]).tolist()))
    run_tasks("Going through the rules' baskets", parts, work, thread_count())
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    return sums[place], tallies[place, :width]


def _rows(baskets: LocalBaskets, task: int, owners: Array, roots: Array) -> _Rows:
    """The baskets, with each root's rows listed. A customer's rows are neighbours there."""
    rows = baskets.rows
    is_root = np.bincount(roots, minlength=len(baskets.labels)) > 0
    entries = np.flatnonzero(is_root[rows.codes])
    codes = rows.codes[entries].astype(np.int64)
    places = np.repeat(np.arange(len(rows)), np.diff(np.searchsorted(entries, rows.offsets)))
    if task == _CUSTOMERS:
        by_customer = np.argsort(owners)
        place_of_row = np.empty_like(by_customer)
        place_of_row[by_customer] = np.arange(len(rows))
        holders = by_customer[np.sort(codes << 32 | place_of_row[places]) & 0xFFFFFFFF]
    else:
        holders = np.sort(codes << 32 | places) & 0xFFFFFFFF
    return _Rows(
        rows.offsets,
        rows.codes,
        np.require(baskets.values if task == _VALUES else [0], float, ["C", "W"]),
        baskets.weights,
        np.require(owners, np.int32, ["C", "W"]),
        offsets_of(np.bincount(codes, minlength=len(is_root))),
        holders,
    )


def _steps(rows: _Rows, sets: _Sets) -> Array:
    """About how much work is done by the end of each itemset."""
    n_holders = np.diff(rows.holder_offsets)[sets.roots]
    first_of_root = np.diff(sets.roots, prepend=-1) > 0
    row_steps = 4 * len(rows.codes) // max(len(rows.weights), 1)
    return np.cumsum(n_holders * row_steps * first_of_root + n_holders + 20)


@Kernel
def _visit(rows: _Rows, sets: _Sets, block: _Block, task: int, start: int, end: int) -> None:
    while start < end:
        root, stop = sets.roots[start], start
        while stop < end and sets.roots[stop] == root:
            stop += 1
        items = sets.codes[sets.offsets[start] : sets.offsets[stop]]
        n_slots = 1
        for item in items:
            if not block.slot[item]:
                block.slot[item] = n_slots
                n_slots += 1
        last = rows.holder_offsets[root + 1]
        for first in range(rows.holder_offsets[root], last, WORD_BITS):
            _fill_block(rows, block, task, n_slots, first, min(first + WORD_BITS, last))
            for number in range(start, stop):
                _tally_block(sets, block, task, number)
        for item in items:
            block.slot[item] = 0
        start = stop


@helper
def _fill_block(rows: _Rows, block: _Block, task: int, n_slots: int, first: int, stop: int) -> None:
    for slot in range(n_slots):
        block.words[slot] = 0
    for bit in range(stop - first):
        row = rows.holders[first + bit]
        block.weights[bit], block.owners[bit] = rows.weights[row], rows.owners[row]
        for entry in range(rows.offsets[row], rows.offsets[row + 1]):
            slot = block.slot[rows.codes[entry]]
            if slot:
                block.words[slot] |= 1 << bit
                if task == _VALUES:
                    block.values[slot * WORD_BITS + bit] = rows.values[entry]


@helper
def _tally_block(sets: _Sets, block: _Block, task: int, number: int) -> None:
    items = sets.codes[span(sets.offsets, number)]
    word = -1
    for item in items:
        word &= block.words[block.slot[item]]
    while word:
        bit = popcount((word & -word) - 1)
        word &= word - 1
        weight, owner = block.weights[bit], block.owners[bit]
        if task == _VALUES:
            value = 0.0
            for item in items:
                value += block.values[block.slot[item] * WORD_BITS + bit]
            sets.sums[number] += weight * value
        elif owner >= 0 and task == _GROUPS:
            sets.tallies[number, owner] += weight
        elif owner >= 0:
            _tally_customer(sets.tallies, number, owner + 1, weight)


@helper
def _tally_customer(tallies: Array, number: int, customer: int, weight: int) -> None:
    again = tallies[number, _LATEST] == customer
    run = tallies[number, _RUN] * again + weight
    tallies[number, _DISTINCT] += not again
    tallies[number, _LARGEST] = max(tallies[number, _LARGEST], run)
    tallies[number, _LATEST], tallies[number, _RUN] = customer, run
