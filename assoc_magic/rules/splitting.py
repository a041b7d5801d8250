"""The kernel that splits itemsets into a left and a right side."""

from typing import NamedTuple

from ..data.index import Index, find
from ..data.itemsets import Itemsets
from ..runtime.kernels import Array, Kernel, span


class Splits(NamedTuple):
    left: Array
    right: Array
    whole: Array


class Sides(NamedTuple):
    """What a rule's sides may be."""

    ceilings: Array  # by itemset: the highest count of a left side of its rules
    can_lead: Array  # by itemset: whether it may be a left side, or part of one. Empty if all may
    in_lhs: Array  # by item
    in_rhs: Array
    max_rhs: int


class Moves(NamedTuple):
    """For each item that is on the right."""

    place: Array
    kept: Array  # the hash of the items before it that stay on the left


@Kernel
def split(
    itemsets: Itemsets, index: Index, wholes: Array, sides: Sides, moves: Moves, out: Splits
) -> tuple[int, int]:
    """Move items to the right one by one. A move never raises confidence, so a failure is final.

    Return the itemsets finished before ``out`` filled up, and their rules.
    """
    ceilings, can_lead, in_lhs, in_rhs, max_rhs = sides
    keys, all_can_lead = index.keys, len(can_lead) == 0
    size = 0
    for done in range(len(wholes)):
        whole, size_before = wholes[done], size
        items = itemsets.codes[span(itemsets.offsets, whole)]
        anchors = 0  # items still on the left that satisfy --lhs
        for item in items:
            anchors += in_lhs[item]
        right = kept = n_moved = at = 0
        while at < len(items) or n_moved:
            if at == len(items):  # take back the last move
                n_moved -= 1
                at, kept = moves.place[n_moved], moves.kept[n_moved]
                right ^= keys[items[at]]
                anchors += in_lhs[items[at]]
            elif in_rhs[items[at]] and anchors > in_lhs[items[at]]:
                longer = right ^ keys[items[at]]
                left = find(index, index.hashes[whole] ^ longer)
                is_confident = itemsets.counts[left] <= ceilings[whole]
                if is_confident and (all_can_lead or can_lead[left]):
                    if size == len(out.whole):
                        return done, size_before
                    out.left[size], out.whole[size] = left, whole
                    out.right[size] = find(index, longer)
                    size += 1
                if is_confident and n_moved + 1 < max_rhs:
                    moves.place[n_moved], moves.kept[n_moved] = at, kept
                    anchors -= in_lhs[items[at]]
                    right, n_moved, at = longer, n_moved + 1, at + 1
                    continue
            kept ^= keys[items[at]]
            at = at + 1 if all_can_lead or can_lead[find(index, kept)] else len(items)
    return len(wholes), size
