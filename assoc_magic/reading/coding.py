"""Giving equal values one code, in order of first use, with NumPy alone: nothing to compile."""

import numpy as np

from ..runtime.kernels import Array

_GOLDEN = 0x9E3779B97F4A7C15


def code_integers(whole: Array) -> tuple[Array, Array]:
    """The distinct values of an array of integers, and each one's code.

    >>> code_integers(np.array([7, 3, 7]))
    (array([7, 3]), array([0, 1, 0], dtype=int32))
    """
    if len(whole) and whole.min() >= 0 and (count := int(whole.max()) + 1) < len(whole):
        used, codes = renumber(whole.astype(np.int32), count)
        return used.astype(whole.dtype), codes
    words = np.ascontiguousarray(whole, np.uint64 if whole.dtype.kind == "u" else np.int64)
    rows = np.arange(len(words))
    leaders = _leaders(words.view(np.uint64), rows, 0)
    firsts = np.flatnonzero(leaders == rows)
    ranks = np.empty(len(words), np.int32)
    ranks[firsts] = rows[: len(firsts)]
    return whole[firsts], ranks.take(leaders)


def _leaders(words: Array, rows: Array, attempt: int) -> Array:
    """The first row that equals each row. Those that lose their hash slot try another hash."""
    size = len(words)
    slots = words * np.uint64(pow(_GOLDEN, attempt + 1, 1 << 64))
    bits = min(size.bit_length() + 1, 16 if size < 1 << 18 and not attempt else 64)  # stay in cache
    slots >>= np.uint64(64 - bits)
    table = np.empty(1 << bits, np.intp)
    table[slots.view(np.int64)[::-1]] = rows[:size][::-1]
    leaders: Array = table.take(slots.view(np.int64))
    if len(lost := np.flatnonzero(words.take(leaders) != words)):
        leaders[lost] = lost[_leaders(words[lost], rows, attempt + 1)]
    return leaders


def renumber(codes: Array, count: int) -> tuple[Array, Array]:
    """The codes in use, and each entry's position among them. A gap stays -1.

    >>> renumber(np.array([4, -1, 2, 4]), 5)
    (array([4, 2]), array([ 0, -1,  1,  0], dtype=int32))
    """
    first = np.full(count + 1, -1, np.int32)
    first[codes[::-1]] = np.arange(len(codes) - 1, -1, -1, dtype=np.int32)
    used = np.flatnonzero(first[:count] >= 0)
    used = used[np.argsort(first[used], kind="stable")]
    positions = np.full(count, -1, np.int32)
    positions[used] = np.arange(len(used))
    return used, translate(codes, positions)


def translate(codes: Array, new_codes: Array) -> Array:
    """Each code's new code. A gap stays -1."""
    return per_row(codes, new_codes.astype(np.int32, copy=False), -1)


def per_row(codes: Array, per_value: Array, blank: object) -> Array:
    """What is known of each value, for each row."""
    known = np.append(per_value, np.array([blank], per_value.dtype))
    return known.take(codes) if len(codes) < 1 << 22 else known[codes]  # take copies its index


def run_starts(values: Array) -> Array:
    """Where each run of equal values starts."""
    changes = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return np.flatnonzero(changes)


def stable_order(codes: Array) -> Array:
    """The rows sorted by their codes. One sort of packed pairs beats NumPy's stable argsort."""
    packed = codes.astype(np.int64)
    packed <<= 32
    packed |= np.arange(len(codes), dtype=np.int32)
    packed.sort()
    return packed.astype(np.int32)
