"""Every itemset of a few items, and what Apriori did with it."""

from enum import Enum
from itertools import combinations

from ...mining.level_trace import Codes


class Fate(Enum):
    FREQUENT = "frequent"
    INFREQUENT = "counted, but infrequent"
    PRUNED = "never counted: pruned"
    UNSEEN = "never counted: not a candidate"


class Lattice:
    """``candidates`` holds the count of each, or None if it was pruned."""

    def __init__(
        self, items: list[int], candidates: dict[Codes, int | None], min_count: int
    ) -> None:
        self.items, self.candidates, self.min_count = items, candidates, min_count
        self.rows = [list(combinations(items, length)) for length in range(len(items) + 1)]

    def fate(self, itemset: Codes) -> Fate:
        if itemset not in self.candidates:
            return Fate.UNSEEN
        if (count := self.candidates[itemset]) is None:
            return Fate.PRUNED
        return Fate.FREQUENT if count >= self.min_count else Fate.INFREQUENT
