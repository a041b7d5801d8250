"""Rules as three itemset numbers each. Counts are stored, and measures derived."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial, reduce
from operator import mul
from typing import Self

import numpy as np

from ..data.baskets import Baskets
from ..data.itemsets import Itemsets
from ..data.labels import Labels
from ..mining.ordering import Key, first_rows, reading_rank
from ..runtime.kernels import Array
from .context import Totals, known_totals, lacking
from .measures import MEASURES, Counts
from .subrules import best_subrules


@dataclass(frozen=True, eq=False)
class Rules:
    """Rule ``k`` is ``itemsets[left[k]]`` → ``itemsets[right[k]]``, with union ``whole[k]``."""

    itemsets: Itemsets  # with every subset of each
    n_baskets: int
    left: Array
    right: Array
    whole: Array
    totals: Totals | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if self.totals and self.totals.itemsets is not self.itemsets:  # a copy with others
            object.__setattr__(self, "totals", Totals(self.totals.baskets, self.itemsets, None))

    def __len__(self) -> int:
        return len(self.whole)

    def take(self, rows: Array) -> Self:
        """Some of the rules, by number or by mask."""
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return replace(
            self,
            left=self.left.take(rows),
            right=self.right.take(rows),
            whole=self.whole.take(rows),
        )

    def on(self, baskets: Baskets, code_there: Array | None = None) -> Self:
        """The same rules, able to take value and customers from the baskets that they count.

        ``code_there`` gives each item's code in those baskets, if it is another.
        """
        return replace(self, totals=Totals(baskets, self.itemsets, code_there))

    def has(self, measure: str) -> bool:
        needs = MEASURES[measure].needs
        return not needs or (self.totals is not None and needs in known_totals(self.totals.baskets))

    @cached_property
    def counts(self) -> Counts:
        counts = self.itemsets.counts
        counts = counts.astype(float) if len(self) > len(counts) else counts
        ab, a, b = (
            counts.take(numbers).astype(float, copy=False)
            for numbers in (self.whole, self.left, self.right)
        )
        return Counts(
            float(self.n_baskets),
            ab,
            a,
            b,
            partial(best_subrules, self.itemsets, self.left, self.right),
            partial(self.totals, self.whole) if self.totals else None,
        )

    def measure(self, name: str) -> Array:
        if not self.has(name):
            raise lacking(str(MEASURES[name].needs), f"The measure {name}")
        return MEASURES[name](self.counts)

    def confident(self, least: Fraction) -> Array:
        """An exact mask of the rules with at least this confidence."""
        return at_least([self.counts.ab], [self.counts.a], least)

    def lifted(self, least: Fraction) -> Array:
        """An exact mask of the rules with at least this lift."""
        c = self.counts
        return at_least([c.ab, np.full(len(self), c.n)], [c.a, c.b], least)

    def weak(self) -> Array:
        """An exact mask of the rules whose lift is 1 or less."""
        c = self.counts
        return at_least([c.a, c.b], [c.ab, np.full(len(self), c.n)], Fraction(1))

    def top(
        self, labels: Labels, sort: str = "lift", limit: int | None = None, reverse: bool = False
    ) -> Array:
        """Rule numbers, best first by a measure (worst if reversed), then by lift and count."""

        def by_measure(name: str, flip: bool = False) -> Key:
            def key(rows: Array) -> Array:
                values = (self if rows is everything else self.take(rows)).measure(name)
                values = values if MEASURES[name].lower_is_better != flip else -values
                return np.where(np.isnan(values), np.inf, values)

            return key

        def by_left_count(rows: Array) -> Array:  # of equal counts, the more confident first
            return self.itemsets.counts.take(self.left.take(rows))

        def by_sides(rows: Array) -> Array:
            sides = np.concatenate([self.left[rows], self.right[rows]])
            left, right = np.split(reading_rank(self.itemsets, sides, labels), 2)
            ranks: Array = left * (right.max(initial=0) + 1) + right
            return ranks

        everything = np.arange(len(self))
        ties = [by_measure(name) for name in ("lift", "count") if name != sort]
        keys = [by_measure(sort, reverse), *ties, by_left_count, by_sides]
        return first_rows(keys, everything, limit)


def at_least(above: list[Array], below: list[Array], least: Fraction) -> Array:
    """Whether a product of counts over another is at least a fraction, without rounding."""
    top, bottom = reduce(mul, above), reduce(mul, below)
    if len(top) and max(top.max(), bottom.max()) < 2**53 // max(least.as_integer_ratio()):
        return np.asarray(top * least.denominator >= bottom * least.numerator)
    ratio, bound = top / np.maximum(bottom, 1), float(least)
    mask = np.asarray(ratio >= bound)
    close = np.flatnonzero(abs(ratio - bound) <= 1e-12 * bound)
    top, bottom = (
        reduce(mul, (factor[close].astype(np.int64).astype(object) for factor in factors))
        for factors in (above, below)
    )
    mask[close] = top * least.denominator >= bottom * least.numerator
    return mask
