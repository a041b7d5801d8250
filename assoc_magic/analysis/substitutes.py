"""Substitutes: items that are bought together less often than chance would have it."""

import math

import numpy as np

from ..runtime.jobs import job
from ..runtime.kernels import Array
from .census import Census
from .chance import log_tail
from .pairs import LEAST_RATIO, LEVEL, Pairs, evidence
from .run import Analysis

_LEAST_EXPECTED = 5  # below this, even a pair that never meets is no surprise
_MOST_ITEMS = 4_000


@job()
def substitutes(analysis: Analysis) -> tuple[Pairs, Array]:
    """The pairs that pass a Bonferroni test, most surprising first, and their p-values."""
    census = evidence(analysis).census
    items = census.commonest(_LEAST_EXPECTED, _MOST_ITEMS)
    expected = census.chance.all_meetings(census.item_counts[items])
    first, second = np.nonzero(np.triu(expected >= _LEAST_EXPECTED, 1))
    rivals = _may_compete(census, items[first], items[second])
    first, second = first[rivals], second[rivals]
    used, places = np.unique([first, second], return_inverse=True)
    count = _meetings(census, items[used])[*places.reshape(2, -1)]
    pairs = Pairs(items[first], items[second], count, expected[first, second])
    log_p = log_tail(pairs.count, pairs.expected)
    passed = (log_p <= math.log(LEVEL / max(len(pairs), 1))) & (pairs.ratio <= 1 / LEAST_RATIO)
    rows = np.flatnonzero(passed)
    rows = rows[np.argsort(log_p[rows], kind="stable")]
    return pairs.take(rows), np.exp(log_p[rows])


def _may_compete(census: Census, first: Array, second: Array) -> Array:
    """Items of one category, where there are categories. A table's column has only one value."""
    baskets = census.baskets
    if baskets.categories is not None:
        return np.asarray(baskets.category_numbers[first] == baskets.category_numbers[second])
    if census.is_table:
        columns = np.array([name.partition("=")[0] for name in baskets.labels.names])
        return np.asarray(columns[first] != columns[second])
    return np.ones(len(first), bool)


def _meetings(census: Census, items: Array) -> Array:
    """The baskets that hold each two of some items, above a matrix's diagonal."""
    counts = np.zeros((len(items), len(items)), np.int64)
    rows = np.arange(len(census.sizes))
    for keys, weights in census.excerpt(items, rows).pair_keys():
        np.add.at(counts.ravel(), keys, weights)
    return counts
