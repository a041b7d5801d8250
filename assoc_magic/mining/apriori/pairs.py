"""Apriori's second level: counting every pair, a row of the pair matrix at a time."""

from typing import NamedTuple

import numpy as np

from ...data.itemsets import TooMany
from ...runtime.jobs import checkpoint
from ...runtime.kernels import Array, Kernel
from ..database import Database, next_row

_PAIRS_PER_CALL = 1 << 15


class _Pairs(NamedTuple):
    rows: Array
    counts: Array


def count_pairs(
    database: Database, roots: Array, min_count: int, limit: int, steps: int
) -> tuple[Array, Array]:
    """The frequent pairs of a root and an item ranked before it, with their counts."""
    n_items = len(database.counts)
    tally, seen = np.zeros(n_items, np.int64), np.empty(n_items + 1, np.uint32)
    rows, counts = [np.empty((0, 2), np.uint32)], [np.empty(0, np.int64)]
    while len(roots):
        room = n_items + _PAIRS_PER_CALL
        out = _Pairs(np.empty((room, 2), np.uint32), np.empty(room, np.int64))
        kernel, budget = _count_pairs.sized(3 * steps, pauses=True), _count_pairs.budget
        done, size = kernel(database, roots, min_count, tally, seen, out, budget)
        rows.append(out.rows[:size].copy())
        counts.append(out.counts[:size].copy())
        roots = roots[done:]
        if (limit := limit - size) < 0:
            raise TooMany
        checkpoint()
    return np.concatenate(rows), np.concatenate(counts)


@Kernel
def _count_pairs(
    database: Database,
    roots: Array,
    min_count: int,
    tally: Array,
    seen: Array,
    out: _Pairs,
    budget: int,
) -> tuple[int, int]:
    """Fill one row of the pair matrix at a time. Return the roots done and the pairs written."""
    done = size = steps = 0
    while done < len(roots) and size + len(tally) < len(out.counts) and steps < budget:
        root = roots[done]
        n_seen = 0
        for at in range(database.holders.offsets[root], database.holders.offsets[root + 1]):
            start, weight = next_row(database, at)
            steps += database.n_before[at] + 4
            for item in database.rows.codes[start : start + database.n_before[at]]:
                seen[n_seen] = item
                n_seen += tally[item] == 0
                tally[item] += weight
        for item in seen[:n_seen]:
            out.rows[size, 0], out.rows[size, 1], out.counts[size] = root, item, tally[item]
            size += tally[item] >= min_count
            tally[item] = 0
        done += 1
    return done, size
