"""Itemsets with their counts, in flat arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..runtime.kernels import Array, Kernel, span
from .index import Index, build_index

MAX_ITEMSETS = 2**31 - 2  # an itemset's number fits 32 bits


class TooMany(Exception):
    """A search passed its limit. Whoever catches this finds a setting that fits."""


@dataclass(frozen=True, eq=False)
class Itemsets:
    """Itemset ``k`` holds ``codes[offsets[k]:offsets[k + 1]]``, in no particular order."""

    offsets: Array  # int64
    codes: Array  # uint32
    counts: Array  # int64

    @classmethod
    def from_lengths(cls, lengths: Array, codes: Array, counts: Array) -> Self:
        offsets = np.zeros(len(lengths) + 1, np.int64)
        np.cumsum(lengths, out=offsets[1:])
        return cls(
            offsets,
            np.require(codes, np.uint32, ["C", "W"]),
            np.require(counts, np.int64, ["C", "W"]),
        )

    @classmethod
    def from_levels(cls, levels: Sequence[tuple[Array, Array]]) -> Self:
        """From matrices with one itemset in each row, each with its counts."""
        return cls.from_lengths(
            np.repeat([rows.shape[1] for rows, _ in levels], [len(rows) for rows, _ in levels]),
            np.concatenate([rows.ravel() for rows, _ in levels]),
            np.concatenate([counts for _, counts in levels]),
        )

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, number: int) -> list[int]:
        codes: list[int] = self.codes[self.offsets[number] : self.offsets[number + 1]].tolist()
        return codes

    @cached_property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    @cached_property
    def index(self) -> Index:
        return build_index(self.offsets, self.codes)

    def take(self, numbers: Array) -> Self:
        numbers = np.require(numbers, np.int64, ["C", "W"])
        size = int(self.lengths.take(numbers).sum())
        offsets, codes = np.empty(len(numbers) + 1, np.int64), np.empty(size, np.uint32)
        _copy_runs.sized(size + len(numbers))(self.offsets, self.codes, numbers, offsets, codes)
        return type(self)(offsets, codes, self.counts.take(numbers))

    def where(self, mask: Array) -> Self:
        return self if mask.all() else self.take(np.flatnonzero(mask))

    def members(self, item_mask: Array) -> Array:
        """How many of the marked items each itemset holds."""
        return np.add.reduceat(item_mask[self.codes], self.offsets[:-1], dtype=np.int64)

    def levels(self) -> Iterator[tuple[Array, Array]]:
        """For each length, shortest first: the itemsets' numbers, and their codes as a matrix."""
        for length in np.flatnonzero(np.bincount(self.lengths)).tolist():
            numbers = np.flatnonzero(self.lengths == length)
            yield numbers, self.take(numbers).codes.reshape(-1, length)


@Kernel
def _copy_runs(offsets: Array, codes: Array, runs: Array, new_offsets: Array, new: Array) -> None:
    end = new_offsets[0] = 0
    for place in range(len(runs)):
        for code in codes[span(offsets, runs[place])]:
            new[end] = code
            end += 1
        new_offsets[place + 1] = end
