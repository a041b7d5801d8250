"""Which line of a table went to which basket and item."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.ragged import Ragged
from ..runtime.kernels import Array
from .coding import code_integers
from .table import Table


@dataclass(eq=False)
class Lines:
    """``rows``, ``baskets`` and ``items`` have one element for each item that a kept line holds.

    They are in the order of the baskets, then of the file, and are worked out on first use.
    """

    table: Table | None  # None where the source has no columns to speak of
    merged: Ragged  # the baskets' own rows
    # Each element's table row, basket and item, and each basket's first table row.
    trace: Callable[[], tuple[Array, Array, Array, Array]]
    find_quantities: Callable[[], Array | None]

    @cached_property
    def _traced(self) -> tuple[Array, Array, Array, Array]:
        return self.trace()

    @cached_property
    def quantities(self) -> Array | None:
        """For each row of the table, if it has a quantity column. A blank is NaN."""
        return self.find_quantities()

    @property
    def rows(self) -> Array:
        return self._traced[0]

    @property
    def baskets(self) -> Array:
        return self._traced[1]

    @property
    def items(self) -> Array:
        return self._traced[2]

    @property
    def first_rows(self) -> Array:
        return self._traced[3]

    def totals(self, per_line: Array) -> Array:
        """A number for each element of ``rows``, summed for each entry of the baskets."""
        entries = np.arange(len(self.rows))
        if len(entries) != len(self.merged.codes):  # merging kept the first of each repeat
            pairs = (self.baskets.astype(np.int64) << 32) | self.items
            entries = code_integers(pairs)[1]
        return np.bincount(entries, per_line, len(self.merged.codes))
