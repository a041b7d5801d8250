"""Finding items as a user types, with the matcher that the options use."""

import re

import numpy as np

from ...data.baskets import Baskets
from ...data.itemsets import Itemsets
from ...runtime.kernels import Array

_COMMAS = ",，、،"


def holding(itemsets: Itemsets, baskets: Baskets, query: str) -> Array:
    """A mask of the itemsets that have an item for each term of a query."""
    mask = np.ones(len(itemsets), bool)
    for codes in _terms(baskets, query.strip()):
        wanted = np.zeros(len(baskets.labels), bool)
        wanted[codes] = True
        mask &= itemsets.members(wanted) > 0
    return mask


def _terms(baskets: Baskets, query: str) -> list[list[int]]:
    """Commas part the terms, unless the whole query is in an item's name."""
    search = baskets.labels.search
    if query and query[-1] not in _COMMAS and (whole := search(query)):
        return [whole]
    return [search(term.strip()) for term in re.split(f"[{_COMMAS}]", query) if term.strip()]


def suggestions(baskets: Baskets, text: str, limit: int) -> list[str]:
    """The names that some text finds: an exact match first, then the most frequent."""
    labels = baskets.labels
    codes = np.array(labels.search(text), int) if text else np.arange(len(labels))
    best = codes[np.argsort(-baskets.item_counts[codes], kind="stable")[:limit]].tolist()
    exact = labels.find(text) if text else None
    shown = best if exact is None else dict.fromkeys([exact, *best])
    return [labels.names[code] for code in shown][:limit]
