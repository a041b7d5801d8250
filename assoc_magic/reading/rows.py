"""Ragged rows of coded cells: what every source becomes before it is understood."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np

from ..data.baskets import steps_for
from ..runtime.kernels import Array, Kernel
from .cleaning import Recoding, joined_text

Row = list[Any]


def filled(row: Row) -> Row:
    return [cell for cell in row if cell is not None]


def cells_at(rows: list[Row], position: int) -> Row:
    return [row[position] for row in rows if len(row) > position and row[position] is not None]


def row_number(row: int) -> str:
    return f"row {row + 1:,}"


@dataclass(frozen=True)
class Rows:
    """Row ``r`` holds ``codes[offsets[r]:offsets[r + 1]]``: positions in ``values``, or -1."""

    values: list[Any]  # cleaned and distinct
    offsets: Array  # int64
    codes: Array  # int32
    place: Callable[[int], str] = row_number  # where the user finds a row

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def widths(self) -> Array:
        return np.diff(self.offsets)

    @cached_property
    def sizes(self) -> Array:
        """The filled cells in each row."""
        return np.diff(offsets_of(self.codes >= 0)[self.offsets])

    @cached_property
    def counts(self) -> Array:
        """How often each value occurs."""
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    @cached_property
    def text(self) -> str:
        """The text values, each followed by a NUL: one quick search rules most checks out."""
        return joined_text(self.values)

    def head(self, count: int) -> list[Row]:
        """The first rows as lists, with None in the gaps."""
        offsets = self.offsets[: count + 1].tolist()
        values = self.values
        cells = [None if code < 0 else values[code] for code in self.codes[: offsets[-1]].tolist()]
        return [cells[start:stop] for start, stop in pairwise(offsets)]

    def column(self, position: int) -> Array:
        """The code at one position of each row."""
        if len(self) and self.is_rectangular and position < self.widths[0]:
            return self.codes[position :: self.widths[0]].copy()
        codes = np.full(len(self), -1, np.int32)
        reaches = self.widths > position
        codes[reaches] = self.codes[self.offsets[:-1][reaches] + position]
        return codes

    @cached_property
    def is_rectangular(self) -> bool:
        return bool((self.widths == self.widths[:1]).all())

    def take(self, chosen: Array) -> Self:
        """The rows at these positions."""
        widths = self.widths[chosen]
        offsets = offsets_of(widths)
        cells = np.repeat(self.offsets[chosen] - offsets[:-1], widths)
        cells += np.arange(len(cells))
        place = self.place
        return type(self)(self.values, offsets, self.codes[cells], lambda r: place(int(chosen[r])))

    def after(self, count: int) -> Self:
        """All but the first rows."""
        start, place = self.offsets[count], self.place
        offsets = self.offsets[count:] - start
        return type(self)(self.values, offsets, self.codes[start:], lambda r: place(r + count))

    def without_blank_rows(self) -> Self:
        if self.widths.all() and (self.codes.take(self.offsets[:-1]) >= 0).all():
            return self
        return self if self.sizes.all() else self.take(np.flatnonzero(self.sizes))

    def without_cells(self, positions: Iterable[int]) -> Self:
        """The rows with gaps at these positions."""
        codes = self.codes.copy()
        for position in positions:
            codes[self.offsets[:-1][self.widths > position] + position] = -1
        return replace(self, codes=codes)

    def without_empty_margin(self) -> Self:
        """The rows, none of them blank, from the first column that holds anything."""
        rows = self
        while rows.codes[0] < 0 and (rows.codes[rows.offsets[:-1]] < 0).all():
            codes = np.delete(rows.codes, rows.offsets[:-1])
            rows = replace(rows, offsets=rows.offsets - np.arange(len(rows) + 1), codes=codes)
        return rows

    def recoded(self, recoding: Recoding) -> Self:
        return replace(self, values=recoding[0], codes=translate(self.codes, recoding[1]))

    def place_of(self, code: int) -> str:
        """Where a value first occurs."""
        entry = int(np.argmax(self.codes == code))
        return self.place(int(np.searchsorted(self.offsets, entry, "right")) - 1)


def offsets_of(widths: Array) -> Array:
    offsets = np.zeros(len(widths) + 1, np.int64)
    np.cumsum(widths, out=offsets[1:])
    return offsets


def batches(values: Sequence[Any], size: int = 50_000) -> Iterator[Sequence[Any]]:
    return (values[start : start + size] for start in range(0, len(values), size))


def translate(codes: Array, new_codes: Array, out: Array | None = None, total: int = 0) -> Array:
    """``new_codes[codes]``, where gaps stay gaps. The codes may be a piece of a larger total."""
    out = np.empty(len(codes), np.int32) if out is None else out
    kernel = _translate.sized(steps_for(max(len(codes), total)))
    kernel(_int32(codes), _int32(new_codes), out)
    return out


def renumber(codes: Array, bound: int) -> tuple[Array, Array]:
    """The codes in use, in order of first use, and ``codes`` as positions among those.

    >>> renumber(np.array([7, -1, 2, 7]), 8)
    (array([7, 2], dtype=int32), array([ 0, -1,  1,  0], dtype=int32))
    """
    out = np.empty(len(codes), np.int32)
    used = np.empty(min(bound, len(codes)), np.int32)
    kernel = _renumber.sized(steps_for(len(codes)))
    return used[: kernel(_int32(codes), np.zeros(bound, np.int32), used, out)], out


def group(values: list[Any], rows: Array, codes: Array, count: int) -> Rows:
    """Rows from entries in any order. An entry whose row is -1 is left out."""
    offsets = np.zeros(count + 2, np.int64)
    out = np.empty(len(codes), np.int32)
    _group.sized(steps_for(len(codes)))(_int32(rows), _int32(codes), offsets, out)
    return Rows(values, offsets[:-1], out[: offsets[-1]])


def _int32(codes: Array) -> Array:
    return np.require(codes, np.int32, ["C", "W"])


@Kernel
def _translate(codes: Array, new_codes: Array, out: Array) -> None:
    for entry in range(len(codes)):
        code = codes[entry]
        out[entry] = new_codes[code] if code >= 0 else -1


@Kernel
def _renumber(codes: Array, rank: Array, used: Array, out: Array) -> int:
    count = 0
    for entry in range(len(codes)):
        code = codes[entry]
        if code >= 0 and rank[code] == 0:
            used[count] = code
            count += 1
            rank[code] = count
        out[entry] = rank[code] - 1 if code >= 0 else -1
    return count


@Kernel
def _group(rows: Array, codes: Array, offsets: Array, out: Array) -> None:
    """A counting sort. ``offsets[row + 1]`` moves from the row's start to its end."""
    for row in rows:
        if row >= 0:
            offsets[row + 2] += 1
    for slot in range(2, len(offsets)):
        offsets[slot] += offsets[slot - 1]
    for entry in range(len(rows)):
        row = rows[entry]
        if row >= 0:
            out[offsets[row + 1]] = codes[entry]
            offsets[row + 1] += 1
