"""How often a recommender finds an item that was hidden from it."""

import numpy as np

from ..data.baskets import LocalBaskets
from ..data.ragged import offsets_of
from ..errors import AssocError, glimpse
from ..rules.recommendation import Runs
from ..runtime.kernels import Array
from .ranking import Ranker


def hit_rates(
    ranker: Ranker, baskets: LocalBaskets, rows: Runs, width: int, seed: int
) -> list[tuple[float, float]]:
    """The hit rate and the coverage: with the rules, and then with best-sellers alone.

    ``rows`` are the baskets in the ranker's codes. An unknown item can be hidden, and is a miss.
    """
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise AssocError(f"seed cannot be {glimpse(seed)}: give a whole number from 0 up.")
    owners, offered = baskets.rows.row_numbers(), rows.codes < ranker.n_offered
    sizes = np.bincount(owners[offered], minlength=len(baskets.weights))
    tested = sizes > 1
    if not tested.any():
        raise AssocError("score hides one item of a basket: it needs baskets of two or more.")
    kept = np.flatnonzero(offered & tested[owners])
    # In order, so that the same item is hidden however a basket was listed.
    codes = rows.codes[kept[np.lexsort((rows.codes[kept], owners[kept]))]]
    sizes, weights = sizes[tested], baskets.weights[tested]
    places = offsets_of(sizes)[:-1] + np.random.default_rng(seed).integers(sizes)
    hidden, shown = codes[places], Runs(offsets_of(sizes - 1), np.delete(codes, places))

    def share(rows: Array) -> float:
        return float(weights[rows].sum() / weights.sum())

    lists = (ranker.many(shown, width, use_rules) for use_rules in (True, False))
    return [
        (
            share(found.row[found.item == hidden[found.row]]),
            share(found.row[found.place == width - 1]),
        )
        for found in lists
    ]
