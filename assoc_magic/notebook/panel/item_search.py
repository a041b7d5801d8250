"""Finding items by part of their names, as a user types."""

import unicodedata
from functools import cached_property

import numpy as np

from ...data.baskets import Baskets
from ...runtime.kernels import Array


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


class ItemSearch:
    def __init__(self, baskets: Baskets) -> None:
        self._labels, self._counts = baskets.labels, baskets.item_counts

    @cached_property
    def _names(self) -> list[str]:
        return list(map(_folded, self._labels.names))

    def matching(self, text: str) -> Array:
        """A mask of the items whose names hold some text, in any letter case."""
        wanted = _folded(text.strip())
        if not wanted:
            return np.ones(len(self._labels), bool)
        return np.array([wanted in name for name in self._names], bool)

    def terms(self, query: str) -> list[Array]:
        """A mask for each term. Commas part the terms, unless the whole is in an item's name."""
        if not query.strip():
            return []
        if (whole := self.matching(query)).any() and not query.strip().endswith(","):
            return [whole]
        return [self.matching(term) for term in query.split(",") if term.strip()]

    def suggestions(self, text: str, limit: int) -> list[str]:
        """The names that hold some text: an exact match first, then the most frequent."""
        codes = np.flatnonzero(self.matching(text))
        best = codes[np.argsort(-self._counts[codes], kind="stable")[:limit]].tolist()
        exact = self._labels.find(text) if text else None
        codes_shown = best if exact is None else dict.fromkeys([exact, *best])
        return [self._labels.names[code] for code in codes_shown][:limit]
