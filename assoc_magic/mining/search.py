"""What a miner is asked to find."""

from dataclasses import dataclass

from ..data.baskets import Baskets
from ..runtime.kernels import Array
from .database import frequent_order


@dataclass(frozen=True)
class Search:
    algorithm: str
    min_count: int
    max_len: int | None = None
    excluded: frozenset[int] = frozenset()  # item codes
    target: str = "frequent"
    limit: int = 5_000_000
    threads: int = 1
    min_len: int = 1  # shorter itemsets are still found: only advice at a limit heeds it

    def item_order(self, baskets: Baskets) -> Array:
        """The codes of the items that take part, most frequent first."""
        counts = baskets.item_counts.copy()
        counts[list(self.excluded)] = 0
        return frequent_order(counts, self.min_count)
