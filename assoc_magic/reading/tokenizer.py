"""UTF-8 text to coded rows, without a Python object for each cell.

Each thread takes a part of the text, block by block, with a table of labels of its own. The tables
are then merged, and only the distinct labels are decoded and cleaned.
"""

import re
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from ..data.baskets import steps_for
from ..errors import AssocError
from ..runtime.jobs import checkpoint, run_tasks, thread_count
from ..runtime.kernels import Array, resized
from . import token_kernels as kernels
from .cleaning import Recoding, clean_texts
from .rows import Rows, translate

BLOCK_BYTES = 1 << 17
THREAD_BYTES = 1 << 18
_VISIBLE = bytes([*range(0x21, 0x7F), kernels.LABEL_END])
_FIRST_STAND_IN = 0xF5  # bytes from here up occur in no UTF-8 text


@dataclass(frozen=True)
class Dialect:
    separators: tuple[str, ...]
    quotes: str = '"'
    row_ends: bytes = b"\r\n"

    @property
    def merges_gaps(self) -> bool:
        return " " in self.separators

    @cached_property
    def stand_ins(self) -> dict[bytes, bytes]:
        """A single byte for each longer separator."""
        longer = [mark for mark in map(str.encode, self.separators) if len(mark) > 1]
        return {mark: bytes([_FIRST_STAND_IN + k]) for k, mark in enumerate(longer)}

    @cached_property
    def kinds(self) -> Array:
        kinds = np.zeros(256, np.uint8)
        kinds[list(b" \t")] = kernels.SPACE
        kinds[list(self.quotes.encode())] = kernels.QUOTE
        for mark in map(str.encode, self.separators):
            kinds[self.stand_ins.get(mark, mark)[0]] = kernels.CELL_END
        kinds[list(self.row_ends)] = kernels.ROW_END
        return kinds

    def next_row(self, data: bytes, position: int) -> int:
        found = re.compile(b"[%b]" % self.row_ends).search(data, position)
        return found.end() if found else len(data)


class _Table:
    """Distinct labels, in order of first appearance."""

    def __init__(self, capacity: int, text_bytes: int, steps: float) -> None:
        self.steps = steps
        self._allocate(1 << capacity.bit_length(), text_bytes + 8)

    def _allocate(self, capacity: int, text_bytes: int) -> None:
        self.slots = np.zeros(2 * capacity, np.int32)
        self.keys = np.empty(2 * capacity, np.int64)  # each label's first and last bytes
        self.starts = np.empty(capacity + 1, np.int64)
        self.starts[0] = 0
        self.text = np.empty(text_bytes, np.uint8)
        self.count = np.zeros(1, np.int64)

    def stored(self) -> bytes:
        return self.text[: self.starts[self.count[0]]].tobytes()

    def code(
        self, data: Array, start: int, ends: Array, kinds: Array, keep_empty: bool, codes: Array
    ) -> tuple[int, Array | None, int]:
        """Fill in a block's codes.

        Returns their number, the row ends (None if a quoted cell overruns) and where it stopped.
        """
        row_ends = np.empty(len(ends), np.int32)
        while True:
            table = (self.slots, self.keys, self.starts, self.text, self.count)
            cells, rows, reached = kernels.code_cells.sized(self.steps)(
                data, start, ends, kinds, keep_empty, *table, codes, row_ends
            )
            if cells == kernels.UNCLOSED:
                raise _Unclosed(reached)
            if cells != kernels.FULL:
                return cells, row_ends[:rows] if rows >= 0 else None, reached
            self._grow()

    def _grow(self) -> None:
        if 2 * self.count[0] < len(self.keys):
            self.text = np.concatenate([self.text, np.empty_like(self.text)])
        else:
            stored = self.stored()
            self._allocate(2 * len(self.keys), len(self.text))
            self.absorb(stored)

    def absorb(self, stored: bytes) -> Array:
        """The codes here of another table's labels."""
        data = np.frombuffer(stored + bytes(8), np.uint8)
        kinds = np.zeros(256, np.uint8)
        ends = np.flatnonzero(data == kernels.LABEL_END).astype(np.uint32)
        codes = np.empty(len(ends), np.int32)
        self.code(data, 0, ends, kinds, True, codes)
        return codes


class _Unclosed(Exception):
    """Carries the position of a quote that nothing closes."""


@dataclass
class _Part:
    table: _Table
    stop: int
    codes: Array = field(default_factory=lambda: np.empty(0, np.int32))  # with room to spare
    cells: int = 0
    row_ends: list[Array] = field(default_factory=list)  # by block
    unclosed: int | None = None


def tokenize(data: bytes, dialect: Dialect) -> Rows:
    """Split text into rows of cleaned cells.

    >>> tokenize(b'tea, "beans, baked"\\n\\n,tea', Dialect((",",))).head(2)
    [['tea', 'beans, baked'], [None, 'tea']]
    """
    for mark, stand_in in dialect.stand_ins.items():
        data = data.replace(mark, stand_in)
    data = data.ljust(8, dialect.row_ends[:1])
    parts = _scan_parts(data, dialect, min(thread_count(), len(data) // THREAD_BYTES + 1))
    table = parts[0].table
    merged = [table.absorb(part.table.stored()) for part in parts[1:]]
    values, cleaned = _labels(table.stored(), dialect)

    total = sum(part.cells for part in parts)
    codes = parts[0].codes[:total]
    codes = codes if len(codes) == total else resized(codes, total)
    offsets = np.empty(sum(len(block) for part in parts for block in part.row_ends) + 1, np.int64)
    cell = row = offsets[0] = 0
    for part, new_codes in zip(parts, [cleaned, *(cleaned[m] for m in merged)], strict=True):
        if part is not parts[0] or len(values) < len(cleaned):
            translate(part.codes[: part.cells], new_codes, codes[cell : cell + part.cells], total)
        for ends in part.row_ends:
            np.add(ends, cell, out=offsets[row + 1 : row + 1 + len(ends)])
            row += len(ends)
        cell += part.cells
    return Rows(values, offsets, codes, partial(_line_of_row, data, dialect))


def _scan_parts(data: bytes, dialect: Dialect, threads: int) -> list[_Part]:
    cuts = sorted({dialect.next_row(data, len(data) * k // threads) for k in range(1, threads + 1)})
    parts = run_tasks("Reading", list(pairwise([0, *cuts])), partial(_scan, data, dialect), threads)
    for part, cut in zip(parts, cuts, strict=True):
        if part.unclosed is not None:
            raise AssocError(
                f"The quote on line {line_at(data, part.unclosed):,} is not closed: close it, or "
                "double it inside a quoted item."
            )
        if part.stop > cut:  # the cut fell inside a quoted cell
            return _scan_parts(data, dialect, 1)
    return parts


def _scan(data: bytes, dialect: Dialect, span: tuple[int, int]) -> _Part:
    start, stop = span
    array, steps = np.frombuffer(data, np.uint8), steps_for(len(data) // 5)
    part = _Part(_Table(min(len(data) // 128 + 64, 30_000), min(len(data), 1 << 18), steps), stop)
    ends, kinds = np.empty(0, np.uint32), dialect.kinds
    reach = min(start + BLOCK_BYTES, stop - 1)
    while start < stop:
        checkpoint("Reading", (start - span[0]) / (stop - span[0]))
        end = dialect.next_row(data, reach)
        if len(ends) <= end - start:
            ends = np.empty(end - start + 4096, np.uint32)
        count = kernels.find_ends.sized(steps)(array, start, end, kinds, ends)
        if len(part.codes) < part.cells + count:
            # The first part has room for the others too: fresh memory costs as much as the scan.
            share = (end - span[0]) / (stop - span[0] if span[0] else len(data))
            room = int((part.cells + count) * 1.5 / min(share, 1))
            part.codes = resized(part.codes[: part.cells], room)
        try:
            cells, row_ends, reached = part.table.code(
                array, start, ends[:count], kinds, not dialect.merges_gaps, part.codes[part.cells :]
            )
        except _Unclosed as unclosed:
            part.unclosed = unclosed.args[0]
            break
        if row_ends is None:
            reach = reached + (reached - start)
            continue
        part.row_ends.append(np.add(row_ends, part.cells, dtype=np.int64))
        part.cells += cells
        start = part.stop = end
        reach = min(start + BLOCK_BYTES, stop - 1)
    return part


def _labels(stored: bytes, dialect: Dialect) -> Recoding:
    for mark, stand_in in dialect.stand_ins.items():
        stored = stored.replace(stand_in, mark)
    plain = b"\0" not in stored
    joined = stored.replace(b"\0", b"").replace(b"\xff", b"\0").decode()
    texts = joined.split("\0")[:-1]
    if any(mark in joined for mark in dialect.quotes):
        texts, plain = [_unquoted(text.strip(), dialect.quotes) for text in texts], False
    if plain and all(texts) and not stored.translate(None, _VISIBLE):  # nothing to clean
        return texts, np.arange(len(texts), dtype=np.int32)
    return clean_texts(texts, distinct=plain)


def _unquoted(text: str, quotes: str) -> str:
    if len(text) < 2 or text[0] not in quotes or text[-1] != text[0]:
        return text
    mark, inside = text[0], text[1:-1]
    return (
        inside.replace(mark * 2, mark) if mark * 2 in inside else inside.replace("\\" + mark, mark)
    )


def line_at(data: bytes, position: int) -> int:
    ends = (data.count(end, 0, position) for end in (b"\n", b"\r", b"\r\n"))
    return next(ends) + next(ends) - next(ends) + 1


def _line_of_row(data: bytes, dialect: Dialect, row: int) -> str:
    """Only messages need a row's line, so it is worked out when asked for."""
    blank = bytes(np.flatnonzero(dialect.kinds == kernels.SPACE).tolist())
    blank += b" \t" * dialect.merges_gaps
    row_pattern = re.compile(rb'(?:(?<![^,;\t| \r\n])"(?:[^"]|"")*+"|[^\r\n])++')
    for found in row_pattern.finditer(data):
        row -= bool(found[0].strip(blank))
        if row < 0:
            return f"line {line_at(data, found.start()):,}"
    return "the last line"
