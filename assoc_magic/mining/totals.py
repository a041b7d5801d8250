"""What lies behind itemsets besides their counts: money, customers, and counts in groups."""

from collections.abc import Callable
from functools import partial, singledispatch
from typing import Any, NamedTuple

import numpy as np

from ..data.baskets import Baskets, LocalBaskets
from ..data.ragged import Ragged
from ..runtime.kernels import Array
from .totals_scan import add_values, count_customers, count_groups


class Customers(NamedTuple):
    distinct: Array  # the known customers behind each itemset
    largest: Array  # the most of its baskets that one of them has


@singledispatch
def summed(baskets: Baskets, count: Callable[[LocalBaskets], Array]) -> Array:
    """A count that adds up over parts of the baskets. Baskets that live elsewhere register this.

    ``count`` must be picklable, give arrays of one shape, and know items by their codes alone.
    """
    assert isinstance(baskets, LocalBaskets)
    return count(baskets)


def itemset_values(baskets: Baskets, itemsets: Ragged) -> Array:
    """The money of each itemset's own lines, over the baskets that hold all its items."""
    return summed(baskets, partial(add_values, _bare(itemsets)))


def count_by_group(baskets: Baskets, itemsets: Ragged, by: Any) -> Array:
    """A row for each itemset, and a column for each group of ``baskets.groups[by]``."""
    return summed(baskets, partial(count_groups, _bare(itemsets), by))


def itemset_customers(baskets: Baskets, itemsets: Ragged) -> Customers:
    """Customers do not add up over parts, so only baskets in memory have them."""
    assert isinstance(baskets, LocalBaskets)
    return Customers(*count_customers(itemsets, baskets))


def values_by_basket(baskets: LocalBaskets, codes: list[int]) -> tuple[Array, Array]:
    """For each row that holds all these items: the money of their lines, and its weight."""
    assert baskets.values is not None
    wanted = np.zeros(len(baskets.labels), bool)
    wanted[codes] = True
    rows = np.flatnonzero(baskets.rows.members(wanted) == len(codes))
    entries = baskets.rows.entries(rows)
    lines = baskets.values[entries[wanted[baskets.rows.codes[entries]]]]
    return lines.reshape(len(rows), len(codes)).sum(axis=1), baskets.weights[rows]


def _bare(itemsets: Ragged) -> Ragged:
    """Without the counts and caches, which a cluster need not be sent."""
    return Ragged(itemsets.offsets, itemsets.codes)
