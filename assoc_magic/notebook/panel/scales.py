"""The positions of the sliders."""

import numpy as np

from ...data.baskets import Baskets
from ...runtime.kernels import Array

CONFIDENCE_STOPS = [hundredths / 100 for hundredths in range(101)]

_SUPPORT_STOPS = 120
_WIDEST_RATIO = 100_000
_HOPELESS_ITEMSETS = 5_000_000


def support_range(baskets: Baskets, current: int) -> tuple[int, int]:
    """From about where the itemsets explode to where the last one goes."""
    highest = max(int(baskets.item_counts.max(initial=0)), current, 2)
    lowest = max(_explosion(baskets.item_counts, len(baskets)), highest // _WIDEST_RATIO)
    return max(min(lowest, current * 3 // 4), 1), highest


def _explosion(item_counts: Array, n_baskets: int) -> int:
    """The support at which independent items would make too many itemsets. Real ones make more."""
    if not len(item_counts):
        return 0
    per_nat = 50
    rarities = np.log(n_baskets / np.sort(item_counts)[-300:]) * per_nat
    itemsets = np.zeros(int(np.log(n_baskets) * per_nat) + 1)  # how many there are of each rarity
    itemsets[0] = 1
    for rarity in np.ceil(rarities).astype(int).tolist():
        itemsets[rarity:] += itemsets[: len(itemsets) - rarity]
    too_rare = np.flatnonzero(np.cumsum(itemsets) > _HOPELESS_ITEMSETS)
    return int(n_baskets * np.exp(-too_rare[0] / per_nat)) if len(too_rare) else 0


def support_stops(lowest: int, highest: int) -> list[int]:
    """Distinct, round counts on a log scale.

    >>> support_stops(1, 6), support_stops(1, 2513)[-4:]
    ([1, 2, 3, 4, 5, 6], [2100, 2200, 2400, 2513])
    """
    counts = np.geomspace(lowest, highest, _SUPPORT_STOPS)
    units = 10 ** np.floor(np.log10(np.maximum(np.diff(counts), 1)))
    rounded = (np.round(counts[:-1] / units) * units).clip(lowest, highest).astype(np.int64)
    return sorted({lowest, *rounded.tolist(), highest})
