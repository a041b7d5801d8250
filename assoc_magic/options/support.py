"""A minimum support, which is either a count of baskets or a share of them."""

import math
from dataclasses import dataclass
from fractions import Fraction

from .exact import spell


@dataclass(frozen=True)
class Support:
    """One basket and a share of 1 are different supports, though their numbers are equal.

    >>> half = Support(Fraction(1, 2), is_count=False)
    >>> half.count(9), str(half), str(Support(3))
    (5, '0.5', '3')
    """

    amount: int | Fraction
    is_count: bool = True

    def count(self, n_baskets: int) -> int:
        """The support in whole baskets."""
        return max(math.ceil(self.amount * (1 if self.is_count else n_baskets)), 1)

    def __str__(self) -> str:
        return str(self.amount) if self.is_count else spell(Fraction(self.amount))
