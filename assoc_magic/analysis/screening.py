"""A rough look at every pair of items, in a sample that costs little more than one pass."""

from typing import NamedTuple

import numpy as np

from ..runtime.kernels import Array
from .census import Census
from .chance import surprise

_SCREENED_MEETINGS = 600_000
_MEETINGS_PER_ENTRY = 0.7  # so that the sample grows with large data
_GOLDEN = np.uint32(0x9E3779B9)


class Screened(NamedTuple):
    first: Array
    second: Array
    promise: Array
    ratio: Array  # of the count to a rough expected value


def screen(census: Census, items: Array) -> Screened:
    """The pairs of some items that meet in the sample, the earlier item first."""
    rows, share = _sample(census, items)
    sample = census.excerpt(items, rows)
    found = [(np.empty(0, np.uint32), np.empty(0, np.int64)), *sample.pair_keys()]
    keys = np.concatenate([block for block, _ in found])
    if census.is_weighted:
        keys, places = np.unique(keys, return_inverse=True)
        count = np.bincount(places, np.concatenate([weights for _, weights in found]))
    else:
        keys, count = np.unique(keys, return_counts=True)
    often = np.flatnonzero(count >= max(census.floor * share, 2))
    first, second = np.divmod(keys[often].astype(np.intp), max(len(items), 1))
    count, meetings = count[often].astype(float), sample.meetings()
    expected = meetings[first] * meetings[second] / meetings.sum()
    promise = np.sign(count - expected) * surprise(count, expected)
    return Screened(items[first], items[second], promise, count / expected)


def _sample(census: Census, items: Array) -> tuple[Array, float]:
    """Rows that hold a limited number of meetings, and the share of all meetings that those are.

    Large baskets cost the most and say the least, so they are thinned first.
    """
    budget = max(_SCREENED_MEETINGS, _MEETINGS_PER_ENTRY * census.sizes.sum())
    totals = census.baskets.item_counts
    share_kept = totals[items].sum() / max(totals[census.present].sum(), 1)
    n_rows = np.bincount(census.sizes)
    sizes = np.arange(len(n_rows))
    costs = sizes * (sizes - 1) * (share_kept**2 / 2)
    if costs @ n_rows <= budget:
        return np.flatnonzero(census.sizes > 1), 1
    low, high = 0.0, costs.max()
    for _ in range(40):
        cap = (low + high) / 2
        fits = np.minimum(costs, cap) @ n_rows <= budget
        low, high = (cap, high) if fits else (low, cap)
    draws = np.arange(1, len(census.sizes) + 1, dtype=np.uint32) * _GOLDEN  # evenly spread
    chances = np.where((sizes > 1) & (costs < 4 * budget), 2**32 * cap / costs.clip(1e-9), 0)
    return np.flatnonzero(draws < chances[census.sizes]), budget / (costs @ n_rows)
