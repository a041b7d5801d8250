"""A total order of itemsets that does not depend on how they were found."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ..data.itemsets import Itemsets
from ..data.labels import Labels
from ..runtime.jobs import wait_for
from ..runtime.kernels import Array

Key = Callable[[Array], Array]  # from row numbers to values that sort the best row first


def first_rows(keys: Sequence[Key], rows: Array, limit: int | None = None) -> Array:
    """Rows sorted by several keys. With a limit, only those that can come first are sorted."""
    if limit is not None and limit < len(rows):
        ahead, wanted = [], limit
        for key in keys:
            if len(rows) <= wanted + 100 or not wanted:
                break
            values = key(rows)
            cut = np.partition(values, wanted - 1)[wanted - 1]
            ahead.append(rows[values < cut])
            wanted -= len(ahead[-1])
            rows = rows[values == cut]
        rows = np.concatenate([*ahead, rows if limit else rows[:0]])
    sort = partial(np.lexsort, [key(rows) for key in reversed(keys)])
    return rows[(wait_for("Sorting", sort) if len(rows) > 200_000 else sort())[:limit]]


def as_words(rows: Array) -> Array:
    """Each row of codes as bytes that sort as it does: far quicker than column by column."""
    return rows.astype(">u4").view(f"S{4 * rows.shape[1]}").ravel()


def _alphabet(itemsets: Itemsets, labels: Labels) -> tuple[Array, Array]:
    """The codes in use, in reading order, and each code's place in that order."""
    used = np.array(labels.sorted_codes(np.flatnonzero(np.bincount(itemsets.codes)).tolist()), int)
    letter = np.zeros(len(labels), np.int64)
    letter[used] = np.arange(len(used))
    return used, letter


def with_items_in_order(itemsets: Itemsets, labels: Labels) -> Itemsets:
    """The same itemsets, each with its items in reading order."""
    used, letter = _alphabet(itemsets, labels)
    keys = np.repeat(np.arange(len(itemsets)) << 32, itemsets.lengths) | letter[itemsets.codes]
    codes = used[np.sort(keys) & 0xFFFFFFFF].astype(np.uint32)
    return Itemsets(itemsets.offsets, codes, itemsets.counts)


def reading_rank(itemsets: Itemsets, numbers: Array, labels: Labels) -> Array:
    """Values that sort some itemsets by length, then as words sort in a dictionary."""
    wanted = np.zeros(len(itemsets), bool)
    wanted[numbers] = True
    chosen = itemsets.where(wanted)
    used, letter = _alphabet(chosen, labels)
    bits = max(len(used).bit_length(), 1)
    ranks = np.empty(len(chosen), np.int64)
    done = 0
    for members, codes in chosen.levels():
        letters = np.sort(letter.take(codes), axis=1)
        syllables = [letters[:, k : k + 63 // bits] for k in range(0, codes.shape[1], 63 // bits)]
        packed = [part @ (1 << bits * np.arange(part.shape[1])[::-1]) for part in syllables]
        order = np.argsort(packed[0]) if len(packed) == 1 else np.lexsort(packed[::-1])
        ranks[members[order]] = np.arange(done, done + len(members))
        done += len(members)
    by_number = np.empty(len(itemsets), np.int64)
    by_number[wanted] = ranks
    return by_number[numbers]


def top_itemsets(
    itemsets: Itemsets, labels: Labels, limit: int | None = None, among: Array | None = None
) -> Array:
    """Itemset numbers in the frame's order: by count, highest first, then in reading order."""
    keys: list[Key] = [
        lambda rows: -itemsets.counts[rows],
        lambda rows: itemsets.lengths[rows],
        lambda rows: reading_rank(itemsets, rows, labels),
    ]
    return first_rows(keys, np.arange(len(itemsets)) if among is None else among, limit)
