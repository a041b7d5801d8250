"""Searches of some baskets, answered from an earlier, looser search where that is possible."""

from contextlib import suppress
from dataclasses import replace

from ..data.baskets import Baskets
from ..data.itemsets import Itemsets, TooMany
from ..mining.engine import mines_directly, run_search
from ..mining.search import Search
from ..mining.targets import on_target


class Miner:
    """It remembers the last search for frequent itemsets that it had to run."""

    def __init__(self, baskets: Baskets, known: tuple[Search, Itemsets] | None = None) -> None:
        self.baskets = baskets
        self.known = known

    def find(self, search: Search) -> Itemsets:
        """The itemsets that a search asks for, or ``TooMany``."""
        if search.target == "frequent":
            return self._frequent(search)
        if not mines_directly(self.baskets, search):
            return self._picked(search)
        # Direct mining cannot stop at a length, so a short max_len is better served by picking.
        if search.max_len is not None:
            with suppress(TooMany):
                return self._picked(search)
        found = run_search(self.baskets, replace(search, max_len=None))
        return found.where(found.lengths <= (search.max_len or found.lengths))

    def knows(self, search: Search) -> bool:
        """Whether the remembered itemsets include all the frequent ones of a search."""
        if self.known is None:
            return False
        old = self.known[0]
        return (
            old.algorithm == search.algorithm
            and old.min_count <= search.min_count
            and old.excluded == search.excluded
            and (old.max_len is None or (search.max_len or old.max_len + 1) <= old.max_len)
        )

    def _frequent(self, search: Search) -> Itemsets:
        if self.known is None or not self.knows(search):
            found = run_search(self.baskets, search)
            self.known = search, found
            return found
        found = self.known[1]
        wanted = found.counts >= search.min_count
        if search.max_len is not None:
            wanted &= found.lengths <= search.max_len
        if wanted.sum() > search.limit:
            raise TooMany
        return found.where(wanted)

    def _picked(self, search: Search) -> Itemsets:
        judged_by = search.max_len and search.max_len + (search.target != "generators")
        frequent = self._frequent(replace(search, target="frequent", max_len=judged_by))
        keep = on_target(frequent, search.target, len(self.baskets), search.threads)
        return frequent.where(keep & (frequent.lengths <= (search.max_len or frequent.lengths)))
