"""Each rule against its subrules: those with the same right side and a smaller left side."""

from typing import NamedTuple

import numpy as np

from ..data.index import Index, find
from ..data.itemsets import Itemsets
from ..runtime.jobs import checkpoint
from ..runtime.kernels import Array, Kernel, helper, span


class _Memo(NamedTuple):
    """By left side, for one right side: the best confidence of that rule and all its subrules."""

    right: Array  # which right side the entry is for, plus 1
    hits: Array  # the confidence is hits / tries
    tries: Array


class _Stack(NamedTuple):
    left: Array
    position: Array
    hits: Array  # the best among the subrules seen so far
    tries: Array


def non_redundant(itemsets: Itemsets, left: Array, right: Array, whole: Array) -> Array:
    """The numbers of the rules that are more confident than all their subrules."""
    beats_nearest = np.empty(len(left), bool)
    _beats_nearest.sized(30 * len(left))(itemsets, itemsets.index, left, whole, beats_nearest)
    # A left side of up to two items has no other subrules. Longer ones that pass are usually few.
    rows = np.flatnonzero(beats_nearest & (itemsets.lengths[left] > 2))
    if len(rows):
        beats_nearest[rows] = ~best_subrules(itemsets, left[rows], right[rows])[1]
    return np.flatnonzero(beats_nearest)


def best_subrules(itemsets: Itemsets, left: Array, right: Array) -> tuple[Array, Array]:
    """The best confidence among each rule's subrules (0 if none), and whether it is as high."""
    best, redundant = np.empty(len(left)), np.empty(len(left), bool)
    memo = _Memo(*(np.zeros(len(itemsets), kind) for kind in (np.int32, np.int64, np.int64)))
    stack = _Stack(*np.empty((4, 64), np.int64))
    pending = np.argsort(right, kind="stable")
    while len(pending):
        done = _compare.sized(50 * len(left), pauses=True)(
            itemsets,
            itemsets.index,
            left,
            right,
            pending,
            memo,
            stack,
            best,
            redundant,
            _compare.budget,
        )
        pending = pending[done:]
        checkpoint()
    return best, redundant


@helper
def _exceeds(hits: int, tries: int, other_hits: int, other_tries: int) -> bool:
    """Whether hits / tries > other_hits / other_tries, exactly and without overflow."""
    # While the products could overflow, compare continued fractions term by term.
    while max(hits, tries, other_hits, other_tries) >= 1 << 31:
        whole, other_whole = hits // tries, other_hits // other_tries
        hits, other_hits = hits % tries, other_hits % other_tries
        if whole != other_whole or hits == 0 or other_hits == 0:
            return whole > other_whole or (whole == other_whole and hits > 0)
        hits, tries, other_hits, other_tries = other_tries, other_hits, tries, hits
    return hits * other_tries > other_hits * tries


@Kernel
def _beats_nearest(
    itemsets: Itemsets,
    index: Index,
    lefts: Array,
    wholes: Array,
    out: Array,
) -> None:
    """Compare each rule with those that lack just one item of its left side."""
    offsets, codes, counts = itemsets.offsets, itemsets.codes, itemsets.counts
    for rule in range(len(out)):
        left, whole = lefts[rule], wholes[rule]
        out[rule] = True
        for code in codes[span(offsets, left)]:
            smaller = find(index, index.hashes[left] ^ index.keys[code])
            hits = counts[find(index, index.hashes[whole] ^ index.keys[code])]
            if smaller >= 0 and not _exceeds(counts[whole], counts[left], hits, counts[smaller]):
                out[rule] = False
                break


@Kernel
def _compare(
    itemsets: Itemsets,
    index: Index,
    lefts: Array,
    rights: Array,
    pending: Array,
    memo: _Memo,
    stack: _Stack,
    best: Array,
    redundant: Array,
    budget: int,
) -> int:
    """Walk down from each rule, one item at a time, as far as the memo does not know."""
    offsets, codes, counts = itemsets.offsets, itemsets.codes, itemsets.counts
    done = steps = 0
    while done < len(pending) and steps < budget:
        rule = pending[done]
        right = rights[rule]
        depth = 0
        _push(stack, 0, lefts[rule], offsets)
        while depth >= 0:
            steps += 1
            left = stack.left[depth]
            if stack.position[depth] < offsets[left + 1]:
                smaller = find(index, index.hashes[left] ^ index.keys[codes[stack.position[depth]]])
                if smaller >= 0 and memo.right[smaller] != right + 1:
                    depth += 1
                    _push(stack, depth, smaller, offsets)
                    continue
                stack.position[depth] += 1
                if smaller >= 0 and _exceeds(
                    memo.hits[smaller], memo.tries[smaller], stack.hits[depth], stack.tries[depth]
                ):
                    stack.hits[depth], stack.tries[depth] = memo.hits[smaller], memo.tries[smaller]
                continue
            hits, tries = (
                counts[find(index, index.hashes[left] ^ index.hashes[right])],
                counts[left],
            )
            improves = _exceeds(hits, tries, stack.hits[depth], stack.tries[depth])
            memo.right[left] = right + 1
            memo.hits[left] = hits if improves else stack.hits[depth]
            memo.tries[left] = tries if improves else stack.tries[depth]
            if depth == 0:
                best[rule], redundant[rule] = stack.hits[0] / stack.tries[0], not improves
            depth -= 1
        done += 1
    return done


@helper
def _push(stack: _Stack, depth: int, left: int, offsets: Array) -> None:
    stack.left[depth], stack.position[depth] = left, offsets[left]
    stack.hits[depth], stack.tries[depth] = 0, 1
