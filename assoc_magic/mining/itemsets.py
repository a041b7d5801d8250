"""Itemsets with their counts, in flat arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..runtime.kernels import Array, Kernel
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
            offsets, np.require(codes, np.uint32, ["C", "W"]), np.require(counts, np.int64, "CW")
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
        lengths = self.lengths[numbers]
        taken = self.from_lengths(lengths, np.empty(lengths.sum(), np.uint32), self.counts[numbers])
        copy = _copy_runs.sized(len(taken.codes) + len(taken))
        copy(self.offsets[numbers], self.codes, taken.offsets, taken.codes)
        return taken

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
def _copy_runs(starts: Array, source: Array, offsets: Array, target: Array) -> None:
    for run in range(len(starts)):
        shift = starts[run] - offsets[run]
        for at in range(offsets[run], offsets[run + 1]):
            target[at] = source[at + shift]
