"""Itemsets with their counts, in flat arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..runtime.kernels import Array
from .index import Index, build_index
from .ragged import Ragged, offsets_of

MAX_ITEMSETS = 2**31 - 2  # an itemset's number fits 32 bits


class TooMany(Exception):
    """A search passed its limit. Whoever catches this finds a setting that fits."""


class _Arrays(NamedTuple):
    offsets: Array
    codes: Array
    counts: Array


@dataclass(frozen=True, eq=False)
class Itemsets(Ragged):
    """Each row is an itemset, with its codes in no particular order."""

    counts: Array  # int64

    @classmethod
    def from_lengths(cls, lengths: Array, codes: Array, counts: Array) -> Self:
        return cls(
            offsets_of(lengths),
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

    @property
    def for_kernels(self) -> tuple[Array, ...]:
        return _Arrays(self.offsets, self.codes, self.counts)

    @cached_property
    def index(self) -> Index:
        return build_index(Ragged(self.offsets, self.codes))

    def take(self, rows: Array) -> Self:
        taken = super().take(rows)
        return type(self)(taken.offsets, taken.codes, self.counts.take(rows))

    def where(self, mask: Array) -> Self:
        return self if mask.all() else self.take(np.flatnonzero(mask))

    def levels(self) -> Iterator[tuple[Array, Array]]:
        """For each length, shortest first: the itemsets' numbers, and their codes as a matrix."""
        for length in np.flatnonzero(np.bincount(self.lengths)).tolist():
            numbers = np.flatnonzero(self.lengths == length)
            yield numbers, self.take(numbers).codes.reshape(-1, length)
