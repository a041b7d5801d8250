"""Mining around some items, where all the frequent itemsets would be too many."""

import numpy as np

from ..data.baskets import Baskets
from ..data.itemsets import Itemsets
from ..data.ragged import Ragged
from ..runtime.jobs import checkpoint
from ..runtime.kernels import Array
from .engine import count_itemsets, run_search
from .ordering import as_words
from .search import Focus, Search


def anchored_itemsets(baskets: Baskets, search: Search) -> Itemsets:
    """The frequent itemsets within the search's focus."""
    found = run_search(baskets, search.narrowed())
    return found.where(search.focus.anchored(found, len(baskets.labels))) if search.focus else found


def with_subsets(baskets: Baskets, found: Itemsets, focus: Focus) -> Itemsets:
    """Some anchored itemsets and all their subsets, whose counts their rules need."""
    if not (focus.anchors and len(found)):
        return found
    is_anchor = np.isin(np.arange(len(baskets.labels)), list(frozenset.union(*focus.anchors)))
    levels = {codes.shape[1]: np.sort(codes, axis=1) for _, codes in found.levels()}
    added = [np.empty((0, max(levels)), np.uint32)]
    for length in range(max(levels), 1, -1):
        checkpoint("Listing subsets")
        rows = np.concatenate([added[-1], levels.get(length, added[-1][:0])])
        shorter = _without_one(rows, is_anchor)
        shorter = shorter[~focus.anchored(Ragged.from_matrix(shorter), len(is_anchor))]
        added.append(shorter[np.unique(as_words(shorter), return_index=True)[1]])
    subsets = Itemsets.from_levels([(rows, np.zeros(len(rows))) for rows in added])
    return Itemsets.from_lengths(
        np.concatenate([found.lengths, subsets.lengths]),
        np.concatenate([found.codes, subsets.codes]),
        np.concatenate([found.counts, count_itemsets(baskets, subsets)]),
    )


def _without_one(rows: Array, may_go: Array) -> Array:
    """Each row without one of the marked items, in every way.

    >>> _without_one(np.array([[0, 1, 2]]), np.array([True, False, True])).tolist()
    [[1, 2], [0, 1]]
    """
    columns = range(rows.shape[1])
    return np.concatenate([np.delete(rows[may_go[rows[:, k]]], k, axis=1) for k in columns])
