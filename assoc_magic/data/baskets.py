"""Baskets as the engines want them: item codes in one flat array, cut by offsets."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ..errors import AssocError, LimitError, counted
from ..options.line import Origin
from ..runtime.jobs import run_tasks, spans, thread_count
from ..runtime.kernels import Array, Kernel
from .labels import Labels
from .ragged import Ragged
from .summary import summary_html, summary_text

if TYPE_CHECKING:
    import pandas as pd

MAX_TOTAL = 2**53  # counts stay exact as floats
MAX_ENTRIES = 2**31 - 1
_THREAD_ENTRIES = 200_000
_LARGE_ENTRIES = 30_000
# Nobody types this many. They are compiled too, once running without has cost some seconds.
_UNTYPED_ENTRIES = 3_000
_PATIENCE_SECONDS = 2


def steps_for(entries: int) -> float:
    """The size of a pass over some entries: endless if they are worth a compile, or else none."""
    in_use = Kernel.seconds_in_python > _PATIENCE_SECONDS
    return math.inf if entries >= (_UNTYPED_ENTRIES if in_use else _LARGE_ENTRIES) else 0


@dataclass(frozen=True)
class Ranges:
    """How a table's numeric column was cut."""

    names: tuple[str, ...]
    limits: tuple[float, ...]  # the highest number that falls in each range but the last


@dataclass(eq=False, repr=False, kw_only=True)
class Baskets(ABC):
    """Baskets ready to mine, from ``read`` or ``parse``. ``len()`` is their weighted total."""

    labels: Labels
    item_counts: Array  # baskets that hold each item, by code
    size_counts: Array  # baskets of each size, from 0 up
    how: str = ""  # how the source was read, such as "split on commas"
    notes: list[str] = field(default_factory=list)
    origin: Origin = field(default_factory=Origin)
    source_kind: str = "text"
    cuts: dict[Any, Ranges | None] = field(default_factory=dict)  # for each column of a table
    item_columns: dict[Any, Array] = field(default_factory=dict)  # attributes, by item code
    categories: Array | None = None  # each item's category, or None where it has none

    def __len__(self) -> int:
        return int(self.size_counts.sum())

    @property
    def items(self) -> list[Hashable]:
        """The distinct items."""
        return list(self.labels.items)

    @property
    def item_table(self) -> "pd.DataFrame":
        """A row for each item, with its code, its count and its attributes."""
        import pandas as pd

        items = self.labels.objects
        columns = {"item": items, "code": items, "count": self.item_counts}
        return pd.DataFrame(columns | self.item_columns)

    @property
    def is_large(self) -> bool:
        """Whether there is enough stored here to be worth a compile."""
        return steps_for(int(self.item_counts.sum())) == math.inf

    @abstractmethod
    def to_lists(self) -> list[list[Hashable]]:
        """The stored rows. A weighted basket appears once."""

    def describe(self) -> str:
        parts = [counted(len(self), "basket"), counted(len(self.labels), "item"), self.how]
        return ", ".join(filter(None, parts))

    def __repr__(self) -> str:
        return summary_text(self)

    def _repr_html_(self) -> str:
        return summary_html(self)


@dataclass(eq=False, repr=False, kw_only=True)
class LocalBaskets(Baskets):
    """Baskets in memory. A row holds each code once."""

    rows: Ragged
    weights: Array  # int64, above zero
    ids: Any = None  # the user's id of each row: anything that pandas.Index takes
    values: Array | None = None  # the money of each entry of ``rows``, for one basket of its weight
    customers: Array | None = None  # a number from 0 for each row's customer, or -1 if unknown
    basket_columns: dict[Any, Any] = field(default_factory=dict)  # attributes, by row

    @classmethod
    def from_codes(
        cls,
        items: Sequence[Hashable],
        offsets: Array,
        codes: Array,
        weights: Array | None = None,
        values: Array | None = None,
        **details: Any,
    ) -> Self:
        """Baskets from rows of positions in ``items``. It takes over the arrays, and edits them.

        Repeats within a row are merged, and their values added. A negative code is a gap. Unused
        items are dropped.
        """
        if max(len(codes), len(offsets)) > MAX_ENTRIES:
            raise LimitError(f"The data holds over {MAX_ENTRIES:,} entries: mine it in Spark.")
        offsets = np.require(offsets, np.int64, ["C", "W"])
        codes = np.require(codes, np.int32, ["C", "W"])
        if weights is None:
            weights = np.ones(len(offsets) - 1, np.int64)
        elif weights.sum(dtype=float) > MAX_TOTAL:
            raise AssocError(f"The weights sum to more than {MAX_TOTAL:,}: scale --weight down.")
        weights = np.require(weights, np.int64, ["C", "W"])
        if values is not None:
            values = _merged_values(Ragged(offsets, codes), values, len(items))
        item_counts, size_counts = _tidy_and_count(offsets, codes, weights, len(items))
        codes = codes[: offsets[-1]].view(np.uint32)
        if not (used := item_counts > 0).all():
            items = [items[code] for code in np.flatnonzero(used).tolist()]
            codes = (np.cumsum(used) - 1).astype(np.uint32)[codes]
        return cls(
            labels=Labels(items),
            item_counts=item_counts[used],
            size_counts=size_counts,
            rows=Ragged(offsets, codes),
            weights=weights,
            values=values,
            **details,
        )

    @property
    def is_large(self) -> bool:
        return steps_for(len(self.rows.codes)) == math.inf  # whatever the weights

    def ids_of(self, rows: Array) -> Any:
        """The user's ids of some rows or, where the source had none, their numbers."""
        import pandas as pd

        return rows if self.ids is None else pd.Index(self.ids)[rows].to_flat_index()

    def to_lists(self) -> list[list[Hashable]]:
        return self.rows.to_lists(self.labels.objects)

    @property
    def basket_table(self) -> "pd.DataFrame":
        """A row for each stored basket, with its id and its attributes."""
        import pandas as pd

        return pd.DataFrame(
            {"basket": self.ids_of(np.arange(len(self.rows)))} | self.basket_columns
        )

    def take(self, rows: Array) -> Self:
        """Some rows, by number. Items keep their codes, even those that no row holds now."""
        taken, weights = self.rows.take(rows), self.weights[rows]
        item_counts, size_counts = _tidy_and_count(
            taken.offsets, taken.codes.view(np.int32), weights, len(self.labels)
        )
        return replace(
            self,
            rows=taken,
            weights=weights,
            item_counts=item_counts,
            size_counts=size_counts,
            ids=self.ids_of(rows),
            values=None if self.values is None else self.values[self.rows.entries(rows)],
            customers=None if self.customers is None else self.customers[rows],
            basket_columns={name: column[rows] for name, column in self.basket_columns.items()},
        )

    def mapped(self, items: Sequence[Hashable], positions: Array) -> Self:
        """The same rows with each item replaced by ``items[positions[code]]``; -1 drops it."""
        new = self.from_codes(
            items, self.rows.offsets.copy(), positions[self.rows.codes], self.weights, self.values
        )
        return replace(
            self,
            labels=new.labels,
            rows=new.rows,
            values=new.values,
            item_counts=new.item_counts,
            size_counts=new.size_counts,
            item_columns={},
            categories=None,
        )


def _merged_values(rows: Ragged, values: Array, n_items: int) -> Array:
    """The values of the entries that tidying keeps, each with those of its repeats added."""
    merged = np.array(values, float)
    kernel = _add_repeats.sized(steps_for(len(values)))
    return merged[: kernel(rows.offsets, rows.codes, merged, np.full(n_items, -1))]


@Kernel
def _add_repeats(offsets: Array, codes: Array, values: Array, last_place: Array) -> int:
    kept = 0
    for row in range(len(offsets) - 1):
        row_start = kept
        for entry in range(offsets[row], offsets[row + 1]):
            code = codes[entry]
            if code >= 0 and last_place[code] >= row_start:
                values[last_place[code]] += values[entry]
            elif code >= 0:
                last_place[code], values[kept] = kept, values[entry]
                kept += 1
    return kept


def _tidy_and_count(
    offsets: Array, codes: Array, weights: Array, n_items: int
) -> tuple[Array, Array]:
    """Close up gaps and repeats in place. Returns the baskets of each item and of each size."""
    threads = min(thread_count(), len(codes) // max(_THREAD_ENTRIES, 4 * n_items) + 1)
    parts = [(a, b, int(offsets[a])) for a, b in spans(len(weights), threads) or [(0, 0)]]
    kernel = _merge_repeats.sized(steps_for(len(codes)))

    def tidy(part: tuple[int, int, int]) -> tuple[Array, Array]:
        first, stop, start = part
        last_row = np.full(n_items, -1, np.int32)
        items, sizes = np.zeros(n_items, np.int64), np.zeros(n_items + 1, np.int64)
        ends = offsets[first + 1 : stop + 1]
        longest = kernel(start, ends, codes, weights[first:stop], last_row, items, sizes)
        return items, sizes[: longest + 1]

    counts = run_tasks("Reading", parts, tidy, threads)
    offsets[0] = 0
    size_counts = np.zeros(max(len(sizes) for _, sizes in counts), np.int64)
    for (first, stop, start), (_, sizes) in zip(parts, counts, strict=True):
        size_counts[: len(sizes)] += sizes
        if gap := start - offsets[first]:
            codes[start - gap : offsets[stop] - gap] = codes[start : offsets[stop]]
            offsets[first + 1 : stop + 1] -= gap
    return reduce(np.add, (items for items, _ in counts)), size_counts


@Kernel
def _merge_repeats(
    start: int,
    ends: Array,
    codes: Array,
    weights: Array,
    last_row: Array,
    item_counts: Array,
    size_counts: Array,
) -> int:
    """Tidy and count the rows that run from ``start`` to ``ends``. Returns the largest size."""
    kept = start
    longest = 0
    for row in range(len(weights)):
        row_start, stop, weight = kept, ends[row], weights[row]
        for code in codes[start:stop]:
            if code >= 0 and last_row[code] != row:
                last_row[code] = row
                item_counts[code] += weight
                codes[kept & MAX_ENTRIES] = code  # the mask spares a check for negatives
                kept += 1
        ends[row] = kept
        size_counts[kept - row_start] += weight
        longest = max(longest, kept - row_start)
        start = stop
    return longest
