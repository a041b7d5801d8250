"""Closed, maximal and generator itemsets, picked from all the frequent ones."""

import numpy as np

from ..data.index import Index, find
from ..data.itemsets import Itemsets
from ..runtime.jobs import run_tasks, spans
from ..runtime.kernels import Array, Kernel, span

_CLOSED, _MAXIMAL, _GENERATORS = range(3)
_TARGETS = {"closed": _CLOSED, "maximal": _MAXIMAL, "generators": _GENERATORS}


def on_target(frequent: Itemsets, target: str, n_baskets: int, threads: int) -> Array:
    """A mask of the itemsets of one kind. Closed and maximal need the next length to judge by."""
    keep = frequent.counts < n_baskets if target == "generators" else np.ones(len(frequent), bool)
    arrays = frequent, frequent.index
    strike = _strike_out.sized(5 * len(frequent.codes))
    run_tasks(
        f"Picking the {target}",
        spans(len(frequent), len(frequent) // 50_000),
        lambda bounds: strike(*arrays, _TARGETS[target], *bounds, keep),
        threads,
    )
    return keep


@Kernel
def _strike_out(
    itemsets: Itemsets, index: Index, target: int, start: int, stop: int, keep: Array
) -> None:
    """Compare each itemset with its subsets that are one item shorter."""
    counts = itemsets.counts
    for itemset in range(start, stop):
        for code in itemsets.codes[span(itemsets.offsets, itemset)]:
            subset = find(index, index.hashes[itemset] ^ index.keys[code])
            if subset >= 0 and (target == _MAXIMAL or counts[subset] == counts[itemset]):
                keep[itemset if target == _GENERATORS else subset] = False
