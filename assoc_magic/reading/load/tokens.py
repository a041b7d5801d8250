"""Unquoted text to coded cells, a block at a time, with no Python object for any cell."""

from typing import NamedTuple

import numpy as np

from ...data.ragged import offsets_of
from ...runtime.jobs import run_tasks, thread_count
from ...runtime.kernels import Array
from ..cleaning import clean_distinct
from ..coding import factorize
from ..table import Rows

BLOCK_BYTES = 1 << 18
_LONGEST = 128  # bytes in a cell: each takes the room of its block's longest
# Row k has k bytes set, and so cuts a cell off at its length.
_MASKS = (np.tri(_LONGEST + 1, _LONGEST, -1, np.uint8) * 255).view(np.uint64)


class _Block(NamedTuple):
    words: Array  # the bytes of each distinct cell
    codes: Array
    widths: Array  # the cells in each row


def tokenize(data: bytes, sep: int, end: int = ord("\n")) -> Rows | None:
    """A row for each line, or None if a cell is too long. A space stands for any run of blanks.

    >>> tokenize(b"tea,jam\\n\\njam,,\\n", ord(",")).head()
    [['tea', 'jam'], [None], ['jam', None, None]]
    """
    starts = [0]
    while (stop := data.find(end, starts[-1] + BLOCK_BYTES) + 1) not in (0, len(data)):
        starts.append(stop)
    spans = list(map(slice, starts, [*starts[1:], len(data)]))
    found = run_tasks("Reading", spans, lambda s: _block(data[s], sep, end), thread_count())
    blocks = [block for block in found if block is not None]
    if len(blocks) < len(found):
        return None
    known = offsets_of([len(block.words) for block in blocks])
    words = np.zeros((known[-1], max(block.words.shape[1] for block in blocks)), np.uint64)
    for start, block in zip(known, blocks, strict=False):
        words[start : start + len(block.words), : block.words.shape[1]] = block.words
    firsts, shared = factorize(words)
    spelt = words[firsts].view(f"S{8 * words.shape[1]}").ravel().tolist()
    values, cleaned = clean_distinct(bytes([end]).join(spelt).decode().split(chr(end)))
    new_codes = cleaned[shared]
    entries = offsets_of([len(block.codes) for block in blocks])
    codes = np.empty(entries[-1], np.int32)

    def recode(k: int) -> None:
        own = codes[entries[k] : entries[k + 1]]
        new_codes[known[k] :].take(blocks[k].codes, out=own, mode="clip")

    run_tasks("Reading", range(len(blocks)), recode, thread_count())
    return Rows(offsets_of(np.concatenate([block.widths for block in blocks])), codes, values)


def _block(data: bytes, sep: int, end: int) -> _Block | None:
    size = len(data) + (data[-1] != end)
    padded = data + bytes([end]) * (_LONGEST + 1)
    chars = np.frombuffer(padded, np.uint8, size)
    stops = np.flatnonzero(chars <= sep if sep == ord(" ") else (chars == sep) | (chars == end))
    last_cells = np.flatnonzero(chars.take(stops) == end)
    starts = np.zeros_like(stops)
    np.add(stops[:-1], 1, out=starts[1:])
    lengths = np.subtract(stops, starts, out=stops)
    if sep == ord(" ") and not lengths.all():
        filled = lengths > 0
        last_cells -= np.searchsorted(np.flatnonzero(~filled), last_cells, "right")
        starts, lengths = starts[filled], lengths[filled]
    longest = int(lengths.max(initial=1))
    if longest > _LONGEST:
        return None
    width = -(-longest // 8)
    windows = np.ndarray((size,), f"V{8 * width}", padded, strides=(1,))
    cells = windows.view(np.uint64).take(starts) if width == 1 else windows[starts]
    words = cells.view(np.uint64).reshape(-1, width)
    words &= _MASKS[:, :width].take(lengths, axis=0)
    firsts, codes = factorize(words)
    return _Block(words[firsts], codes, np.diff(last_cells, prepend=-1))
