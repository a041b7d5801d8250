"""The kernel that splits itemsets into a left and a right side."""

from typing import NamedTuple

from ..data.index import Index, find
from ..runtime.kernels import Array, Kernel, span


class Splits(NamedTuple):
    left: Array
    right: Array
    whole: Array


@Kernel
def split(
    offsets: Array,
    codes: Array,
    counts: Array,
    index: Index,
    wholes: Array,
    ceilings: Array,
    in_lhs: Array,
    in_rhs: Array,
    max_rhs: int,
    moved: Array,
    out: Splits,
) -> tuple[int, int]:
    """Move items to the right one by one. A move never raises confidence, so a failure is final.

    Return the itemsets finished before ``out`` filled up, and their rules.
    """
    size = 0
    for done in range(len(wholes)):
        whole = wholes[done]
        items = codes[span(offsets, whole)]
        anchors = 0  # items still on the left that satisfy --lhs
        for item in items:
            anchors += in_lhs[item]
        size_before = size
        right_hash = n_moved = at = 0
        while at < len(items) or n_moved:
            if at == len(items):
                n_moved -= 1
                at = moved[n_moved]
                right_hash ^= index.keys[items[at]]
                anchors += in_lhs[items[at]]
            elif in_rhs[items[at]] and anchors > in_lhs[items[at]]:
                longer_hash = right_hash ^ index.keys[items[at]]
                left = find(index, index.hashes[whole] ^ longer_hash)
                if counts[left] <= ceilings[whole]:
                    if size == len(out.whole):
                        return done, size_before
                    out.left[size], out.whole[size] = left, whole
                    out.right[size] = find(index, longer_hash)
                    size += 1
                    if n_moved + 1 < max_rhs:
                        moved[n_moved] = at
                        n_moved += 1
                        right_hash = longer_hash
                        anchors -= in_lhs[items[at]]
            at += 1
    return len(wholes), size
