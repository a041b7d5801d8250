"""Find an itemset from its items, in any order and in constant time.

Each item has a random key, and an itemset's hash is the XOR of its items' keys, so adding or
removing an item is one XOR. The index is rebuilt with other keys until all its hashes differ.
Looking up a set that is known to be there, such as a subset of a frequent itemset, is then exact.
"""

from itertools import count
from typing import NamedTuple

import numpy as np

from ..runtime.kernels import Array, Kernel, helper, span
from .ragged import Ragged


class Index(NamedTuple):
    keys: Array  # by item
    hashes: Array  # by itemset
    slots: Array  # open addressing: an itemset's number, or -1


def random_keys(size: int, seed: int = 0) -> Array:
    """Repeatable, well-mixed 63-bit numbers (SplitMix64)."""
    keys = (np.arange(1, size + 1, dtype=np.uint64) + (seed << 32)) * 0x9E3779B97F4A7C15
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        keys = (keys ^ (keys >> shift)) * factor
    return ((keys ^ (keys >> 31)) >> 1).astype(np.int64)


def build_index(rows: Ragged) -> Index:
    """An index of distinct itemsets."""
    size = len(rows)
    for seed in count():
        index = Index(
            keys=random_keys(int(rows.codes.max(initial=0)) + 1, seed),
            hashes=np.empty(size, np.int64),
            slots=np.full(1 << (3 * size).bit_length(), -1, np.int32),
        )
        if _fill.sized(len(rows.codes) + 8 * size)(index, rows):
            break
    return index


@helper
def _probe(index: Index, hashed: int) -> int:
    """The slot that holds a hash, or the empty one where it belongs."""
    mask = len(index.slots) - 1
    slot = hashed & mask
    while index.slots[slot] >= 0 and index.hashes[index.slots[slot]] != hashed:
        slot = (slot + 1) & mask
    return slot


@helper
def find(index: Index, hashed: int) -> int:
    """The number of the itemset with this hash, or -1."""
    number: int = index.slots[_probe(index, hashed)]
    return number


@Kernel
def _fill(index: Index, rows: Ragged) -> bool:
    for number in range(len(index.hashes)):
        hashed = 0
        for code in rows.codes[span(rows.offsets, number)]:
            hashed ^= index.keys[code]
        index.hashes[number] = hashed
    for number in range(len(index.hashes)):
        slot = _probe(index, index.hashes[number])
        if index.slots[slot] >= 0:
            return False
        index.slots[slot] = number
    return True
