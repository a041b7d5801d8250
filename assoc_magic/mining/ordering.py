"""A total order of itemsets that does not depend on how they were found."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..data.itemsets import Itemsets
from ..data.labels import Labels
from ..runtime.jobs import checkpoint, run_tasks, thread_count
from ..runtime.kernels import Array

Key = Callable[[Array], Array]  # from row numbers to values that sort the best row first
_FEW_ROWS, _PIECE_ROWS = 2_000, 60_000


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
    columns = [key(rows) for key in reversed(keys)]
    return rows[(_order(columns) if len(rows) > _FEW_ROWS else np.lexsort(columns))[:limit]]


def _order(columns: Sequence[Array]) -> Array:
    """Sort roughly by the leading column, and then fully in pieces that fit a core's cache."""
    if len(columns[0]) < 2 * _PIECE_ROWS:
        return _radix_order(columns)
    rough = _unsigned(columns[-1])
    rough >>= max(int(rough.max()).bit_length() - 32, 0)
    order = _radix_order([rough])
    samples = rough.take(order[_PIECE_ROWS::_PIECE_ROWS])
    starts = np.unique(np.searchsorted(rough, samples, sorter=order))

    def finish(piece: Array) -> None:
        piece[:] = piece.take(_radix_order([column.take(piece) for column in columns]))

    run_tasks("Sorting", np.split(order, starts[starts > 0]), finish, thread_count())
    return order


def _radix_order(columns: Sequence[Array]) -> Array:
    """As ``np.lexsort``, but several times quicker, as NumPy sorts plain integers with SIMD.

    Each pass sorts words that hold some of the keys' bits above a row's place so far.

    >>> _radix_order([np.array([1, 0, 0]), np.array([0.5, 0.5, -np.inf])]).tolist()
    [2, 1, 0]
    """
    order = None
    places = np.arange(len(columns[0]), dtype=np.uint64)
    place_bits = len(places).bit_length()
    for digit in _digits(columns, 64 - place_bits):
        checkpoint()
        words = digit if order is None else digit.take(order)
        words <<= place_bits
        words |= places
        words.sort()
        words &= (1 << place_bits) - 1
        order = words.view(np.int64) if order is None else order.take(words.view(np.int64))
    return places.view(np.int64) if order is None else order


def _digits(columns: Sequence[Array], width: int) -> Iterator[Array]:
    """The columns' bits end to end, ``width`` at a time from the lowest. Higher bits are junk."""
    digit, filled = None, 0
    for bits in map(_unsigned, columns):
        n_bits = int(bits.max()).bit_length()
        while n_bits > 0:
            part = bits << filled
            digit = part if digit is None else np.bitwise_or(digit, part, out=digit)
            n_bits, filled, n_taken = n_bits - (width - filled), filled + n_bits, width - filled
            if filled >= width:
                yield digit
                digit, filled = None, 0
                bits >>= n_taken
    if digit is not None:
        yield digit


def _unsigned(values: Array) -> Array:
    """Whole numbers from 0 that are in the same order as some numbers."""
    with np.errstate(invalid="ignore"):
        whole = values.astype(np.int64)
    if values.dtype.kind == "f" and not np.array_equal(whole, values):
        whole = np.add(values, 0.0, dtype=np.float64).view(np.int64)  # -0.0 becomes 0.0
        whole ^= (whole >> 63) & (2**63 - 1)
        whole[np.isnan(values)] = 2**63 - 1
    whole -= whole.min()
    return whole.view(np.uint64)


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
