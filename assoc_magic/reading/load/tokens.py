"""Unquoted text to coded cells, a block at a time, with no Python object for any cell."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ...data.ragged import offsets_of
from ...runtime.jobs import run_tasks, thread_count
from ...runtime.kernels import INDEX, MIX, Array, Kernel, helper
from ..cleaning import clean_distinct
from ..table import Rows

BLOCK_BYTES = (1 << 17, 1_000_000)  # the least that is worth a thread, and the most
FEW_BYTES = 1000  # Python splits these sooner than a kernel is called
_TYPED_BYTES = 20_000  # and these are never worth a compile
_STEPS_PER_BYTE = 1.7  # by way of the csv module
USUAL_LABELS = 1 << 15  # in a block

_CELL_END, _ROW_END = 1, 3  # what a byte may mean. Both are odd
_SPACE = ord(" ")
_FULL = -1
_WORD = 7  # bytes: as many as stay positive in an int64
_POSITIVE = (1 << 62) - 1


class _Labels(NamedTuple):
    """A hash table of a block's distinct cells."""

    slots: Array  # a code plus one
    keys: Array  # for each code: its first bytes with its length, and its last bytes
    spans: Array  # for each code: where its first cell starts, and where it stops
    text: Array  # the cells, each with a separator after it


class _Block(NamedTuple):
    labels: bytes  # the distinct cells, each with a separator after it
    codes: Array
    row_ends: Array


def tokenize(data: bytes, sep: int, end: int = ord("\n")) -> Rows | None:
    """A row for each line, or None while Python would split them sooner than the kernel is ready.

    A space stands for any run of blanks.
    """
    steps = _STEPS_PER_BYTE * len(data) if len(data) > _TYPED_BYTES else 0
    if len(data) < FEW_BYTES or not _code_cells.pays(steps, *_NO_TEXT):
        return None
    blocks = run_tasks("Reading", _cut(data, end), lambda b: _block(b, sep, end), thread_count())
    shared = _block(b"".join(block.labels for block in blocks), sep, end)
    values, cleaned = clean_distinct(shared.labels.decode().split(chr(sep))[:-1])
    new_codes = cleaned[shared.codes]
    known = offsets_of([block.labels.count(sep) for block in blocks])
    entries = offsets_of([len(block.codes) for block in blocks])
    rows = offsets_of([len(block.row_ends) for block in blocks])
    codes, offsets = np.empty(entries[-1], np.int32), np.zeros(rows[-1] + 1, np.int64)

    def recode(k: int) -> None:
        own = codes[entries[k] : entries[k + 1]]
        new_codes[known[k] :].take(blocks[k].codes, out=own, mode="clip")
        np.add(blocks[k].row_ends, entries[k], out=offsets[rows[k] + 1 : rows[k + 1] + 1])

    run_tasks("Reading", range(len(blocks)), recode, thread_count() if len(blocks) > 2 else 1)
    return Rows(offsets, codes, values)


def _cut(data: bytes, end: int) -> list[memoryview]:
    """Blocks of whole rows, as many for each thread."""
    least, most = BLOCK_BYTES
    share = len(data) // thread_count()
    size, starts = max(share // (share // most + 1), least), [0]
    while (stop := data.find(end, starts[-1] + size) + 1) not in (0, len(data)):
        starts.append(stop)
    return [memoryview(data)[a:b] for a, b in pairwise([*starts, len(data)])]


def _block(data: bytes | memoryview, sep: int, end: int) -> _Block:
    capacity, n_bytes = min(USUAL_LABELS, len(data) + 1), _FULL
    while n_bytes == _FULL:
        *_, labels, codes, row_ends = arguments = _arguments(data, sep, end, capacity)
        n_bytes, n_cells, n_rows = _code_cells.sized(len(data))(*arguments)
        capacity *= 8
    codes.resize(n_cells, refcheck=False)
    return _Block(labels.text[:n_bytes].tobytes(), codes, row_ends[:n_rows].copy())


def _arguments(data: bytes | memoryview, sep: int, end: int, capacity: int) -> tuple[Any, ...]:
    """Those of ``_code_cells``, with room for so many distinct cells."""
    size = len(data)
    if size < 8 or data[-1] != end:  # the kernel needs a whole word, and an end to the last row
        size += size > 0 and data[-1] != end
        data = bytes(data) + bytes([end] * 8)
    kinds = np.zeros(256, np.uint8)
    kinds[list(b" \r") if sep == _SPACE else sep], kinds[end] = _CELL_END, _ROW_END
    slots = np.zeros(1 << (2 * capacity - 1).bit_length(), np.int32)
    keys, spans = np.empty((2, len(slots)), np.int64)
    labels = _Labels(slots, keys, spans, np.empty(size, np.uint8))
    out = np.empty(size + 1, np.int32), np.empty(size, np.int32)
    return np.frombuffer(data, np.uint8), size, kinds, sep, labels, *out


_NO_TEXT = _arguments(b"", 0, 1, 1)


@Kernel
def _code_cells(
    chars: Array, size: int, kinds: Array, sep: int, labels: _Labels, codes: Array, row_ends: Array
) -> tuple[int, int, int]:
    """Returns the bytes of the labels' text, or ``_FULL``, and the numbers of cells and rows."""
    slots, keys, spans, text = labels
    n_stops = 0
    for at in range(size):  # where each cell stops, with no branch to mispredict
        codes[n_stops & INDEX] = at
        n_stops += kinds[chars[at]] & 1
    n_labels = n_cells = n_rows = row_start = start = 0
    for stop in codes[:n_stops]:  # each code takes the place of a stop that has been used
        length, ends_row = stop - start, kinds[chars[stop & INDEX]] == _ROW_END
        if length or not (sep == _SPACE or (ends_row and n_cells == row_start)):
            head = _word(chars, start, length) | min(length, 127) << 56
            tail = _word(chars, stop - _WORD, _WORD) if length > _WORD else 0
            slot = _hash(chars, start, length, head, tail)
            while True:
                slot &= len(slots) - 1
                code = slots[slot & INDEX] - 1
                if code < 0:
                    if 2 * n_labels == len(slots):
                        return _FULL, 0, 0
                    code = n_labels
                    keys[2 * code], keys[2 * code + 1] = head, tail
                    spans[2 * code], spans[2 * code + 1] = start, stop
                    n_labels = slots[slot] = n_labels + 1
                    break
                key = 2 * code & INDEX
                if (keys[key] ^ head) | (keys[key + 1] ^ tail) == 0 and (
                    length <= 2 * _WORD or _is_same(chars, start, stop, spans[key], spans[key + 1])
                ):
                    break
                slot += 1
            codes[n_cells & INDEX] = code
            n_cells += 1
        if ends_row:
            row_ends[n_rows & INDEX] = row_start = n_cells
            n_rows += 1
        start = stop + 1
    return _list_labels(chars, spans, n_labels, sep, text), n_cells, n_rows


@helper
def _list_labels(chars: Array, spans: Array, n_labels: int, sep: int, text: Array) -> int:
    size = 0
    for code in range(n_labels):
        for at in range(spans[2 * code], spans[2 * code + 1] + 1):
            text[size & INDEX] = chars[at & INDEX]
            size += 1
        text[size - 1] = sep
    return size


@helper
def _word(chars: Array, at: int, length: int) -> int:
    """Up to seven bytes as a number. The eight loads compile to one."""
    first = min(at, len(chars) - 8) & INDEX
    word: int = 0
    for byte in range(8):
        word |= (chars[first + byte] + 0) << (8 * byte)
    return (word >> (8 * (at - first) & 63)) & ((1 << (8 * min(length, _WORD))) - 1)


@helper
def _hash(chars: Array, start: int, length: int, head: int, tail: int) -> int:
    mixed = (head * MIX + tail) & _POSITIVE
    for done in range(_WORD, length - _WORD, _WORD):
        mixed = ((mixed ^ mixed >> 29) * MIX + _word(chars, start + done, _WORD)) & _POSITIVE
    return ((mixed ^ mixed >> 31) * MIX & _POSITIVE) >> 32


@helper
def _is_same(chars: Array, start: int, stop: int, other_start: int, other_stop: int) -> bool:
    left = stop - start
    if left != other_stop - other_start:
        return False
    while left > 0 and _word(chars, stop - left, left) == _word(chars, other_stop - left, left):
        left -= _WORD
    return left <= 0
