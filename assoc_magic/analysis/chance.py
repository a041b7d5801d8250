"""How often items would meet by chance, given that large baskets hold more of everything.

Baskets fall into classes of like size, half an octave wide. Within a class items are taken to be
independent, except that they compete for the room in a basket (Hájek's approximation).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..runtime.kernels import Array


def size_classes(sizes: Array) -> Array:
    """The class of each basket size.

    >>> size_classes(np.arange(13)).tolist()
    [0, 0, 1, 2, 3, 3, 4, 4, 5, 5, 5, 5, 6]
    """
    by_size = 2 * np.log2(np.arange(sizes.max(initial=0) + 1).clip(1)) - 1
    return np.asarray(by_size.clip(0).astype(np.uint8)[sizes])


@dataclass(frozen=True, eq=False)
class Chance:
    """Counts are arrays with a size class in each column."""

    totals: Array  # the baskets in each class
    crowding: Array  # two items' covariance within a class, over the product of their variances

    @classmethod
    def given_sizes(cls, classes: Array, sizes: Array, weights: Array, item_counts: Array) -> Self:
        """The crowding is set so that all pairs' covariances add up to what the sizes demand."""
        totals, first, second = (
            np.bincount(classes, weights * sizes.astype(float) ** power, item_counts.shape[1])
            for power in range(3)
        )
        n = totals.clip(1)
        mean = first / n
        spreads = (shares := item_counts / n) * (1 - shares)
        room = mean - np.einsum("ic,ic->c", shares, shares)  # rare items may be left out
        paired = room**2 - np.einsum("ic,ic->c", spreads, spreads)
        crowding = (second / n - mean**2 - room) / paired.clip(1e-9)
        return cls(np.where(mean < 2, 0, totals), crowding.clip(-1, 1))

    def meetings(self, a: Array, b: Array, among: Array | None = None) -> tuple[Array, Array]:
        """The expected number of baskets with both, and its variance."""
        n = (self.totals if among is None else among).clip(1)
        independent = a * (b / n) * (self.totals > 0)
        variance = independent * (1 - a / n) * (1 - b / n)
        expected = np.maximum(independent + self.crowding * variance, (a + b - n).clip(0))
        return (expected * (self.totals > 0)).sum(-1), variance.sum(-1)

    def all_meetings(self, counts: Array) -> Array:
        """The same expected numbers for every pair of some items, as a matrix."""
        shares = counts / self.totals.clip(1)
        spreads = shares * (1 - shares)
        expected = (shares * self.totals) @ shares.T
        return np.asarray(expected + (spreads * self.totals * self.crowding) @ spreads.T)


def surprise(count: Array, expected: Array) -> Array:
    """How far a count lies from what was expected, on either side: half its Poisson deviance."""
    expected = expected.clip(1e-9)
    return np.asarray(count * np.log(count.clip(1e-9) / expected) - (count - expected))


def log_tail(count: Array, mean: Array) -> Array:
    """The log of a close upper bound on the Poisson chance of a count so far from its mean.

    >>> np.exp(log_tail(np.array([20.0, 0, 3]), np.array([10.0, 5, 15]))).round(4).tolist()
    [0.0036, 0.0067, 0.0002]
    """
    mean = mean.clip(1e-9)
    step = np.minimum(mean / (count + 1), count / mean)  # each term is at most this of the last
    correction = np.sqrt(2 * np.pi * count) * (1 - step)
    return np.asarray(-surprise(count, mean) - np.log(correction.clip(1)))


def log_p_above(count: Array, expected: Array, variance: Array) -> Array:
    """The log of a cautious p-value for a count above what was expected."""
    return log_tail((count - expected).clip(0) + variance, variance)
