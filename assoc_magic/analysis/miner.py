"""Searches of some baskets, answered from an earlier search where that is possible."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ..data.baskets import Baskets
from ..data.itemsets import Itemsets, TooMany
from ..mining.engine import mines_directly, run_search
from ..mining.focused import anchored_itemsets, with_subsets
from ..mining.search import Focus, Search
from ..mining.targets import on_target


class Known(NamedTuple):
    """The last search for frequent itemsets that had to be run, and the last that was refused."""

    search: Search | None = None
    found: Itemsets | None = None
    refused: Search | None = None


class Miner:
    def __init__(self, baskets: Baskets, known: Known | None = None) -> None:
        self.baskets = baskets
        self.known = known or Known()

    def find(self, search: Search) -> Itemsets:
        """The itemsets that a search asks for, or ``TooMany``.

        With a focus there may be others too, and only those within it are sure to be on target.
        """
        search = replace(search, min_count=min(search.min_count, len(self.baskets) + 1))
        if search.target == "frequent":
            return self._frequent(search)
        if not mines_directly(self.baskets, search):
            return self._picked(search)
        # Direct mining cannot stop at a length, so a short max_len is better served by picking.
        if search.max_len is not None:
            with suppress(TooMany):
                return self._picked(search)
        try:
            found = run_search(self.baskets, replace(search, max_len=None))
        except TooMany as error:
            if error.args:  # it ran out of work and not of room, so all the itemsets may yet fit
                with suppress(TooMany):
                    return self._picked(search)
            raise
        return found.where(found.lengths <= (search.max_len or found.lengths))

    def knows(self, search: Search) -> bool:
        """Whether the remembered itemsets include all the frequent ones of a search."""
        return self.known.search is not None and self.known.search.includes(search)

    def _frequent(self, search: Search) -> Itemsets:
        old, found, refused = self.known
        if found is not None and old and self.knows(search):
            wanted = found.counts >= search.min_count
            if search.max_len is not None:
                wanted &= found.lengths <= search.max_len
            if wanted.sum() <= search.limit:
                return found.where(wanted)
            if not search.focus:
                raise TooMany
        if refused and search.includes(refused) and search.limit <= refused.limit:
            raise TooMany
        return self._mined(search)

    def _mined(self, search: Search) -> Itemsets:
        try:
            found = anchored_itemsets(self.baskets, search)
        except TooMany as error:
            if not (search.focus or error.args):
                self.known = self.known._replace(refused=search)
            raise
        if search.focus:
            found = with_subsets(self.baskets, found, search.focus)
        self.known = self.known._replace(search=search, found=found)
        return found

    def _picked(self, search: Search) -> Itemsets:
        judged_by = search.max_len and search.max_len + (search.target != "generators")
        focus = search.focus and Focus(search.focus.anchors)  # any superset may bear on it
        frequent = self._frequent(
            replace(search, target="frequent", max_len=judged_by, focus=focus)
        )
        keep = on_target(frequent, search.target, len(self.baskets), search.threads)
        return frequent.where(keep & (frequent.lengths <= (search.max_len or frequent.lengths)))
