"""Baskets as the engines want them: item codes in one flat array, cut by offsets."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from ..errors import AssocError, LimitError, counted
from ..options.line import Origin
from ..runtime.kernels import Array
from .groups import Groups, numbered
from .labels import Labels
from .ragged import Ragged
from .spec import ReadSpec
from .summary import summary_html, summary_text
from .tidying import MAX_ENTRIES, merged_values, tidy_and_count

if TYPE_CHECKING:
    import pandas as pd

MAX_TOTAL = 2**53  # counts stay exact as floats


def check_total_weight(total: float) -> None:
    if total > MAX_TOTAL:
        raise AssocError(f"The weights sum to more than {MAX_TOTAL:,}: scale --weight down.")


class Offer(str):
    """A note that ends in a magic line, to which a run adds its own mining options."""


class Regrouping(NamedTuple):
    """How some baskets were made from others, by a change of level or a drill."""

    source: "Baskets"
    step: Callable[["Baskets"], "Baskets"]


@dataclass(eq=False, repr=False, kw_only=True)
class Baskets(ABC):
    """Baskets ready to mine, from ``read`` or ``parse``. ``len()`` is their weighted total."""

    labels: Labels
    item_counts: Array  # baskets that hold each item, by code
    size_counts: Array  # baskets of each size, from 0 up
    how: str = ""  # how the source was read, such as "split on commas"
    notes: list[str] = field(default_factory=list)
    origin: Origin = field(default_factory=Origin)
    spec: ReadSpec = field(default_factory=ReadSpec)
    files: tuple[Path, ...] = ()  # every file that was read
    item_columns: dict[Any, Array] = field(default_factory=dict)  # attributes, by item code
    categories: Array | None = None  # each item's category, or None where it has none
    groups: dict[Any, Groups] = field(default_factory=dict)  # for each --by
    regrouping: Regrouping | None = None

    def __len__(self) -> int:
        return int(self.size_counts.sum())

    @property
    def items(self) -> list[Hashable]:
        """The distinct items."""
        return list(self.labels.items)

    @property
    def item_table(self) -> "pd.DataFrame":
        """A row for each item, with its code, its count and its attributes."""
        own = {
            "item": self.labels.objects,
            "code": Labels(self.labels.keys).objects,
            "count": self.item_counts,
        }
        return _table(own, self.item_columns, "item")

    @property
    def has_values(self) -> bool:
        return False

    @property
    def has_customers(self) -> bool:
        return False

    @cached_property
    def is_product(self) -> Array:
        """A mask without the items of further ``--item`` columns, which describe the basket."""
        if not (starts := tuple(f"{column}=" for column in self.spec.extras)):
            return np.ones(len(self.labels), bool)
        return np.array([not name.startswith(starts) for name in self.labels.key_names])

    @cached_property
    def category_numbers(self) -> Array:
        """A number for each item's category. An item with none has a number of its own."""
        if self.categories is None:
            return np.arange(len(self.labels))
        names, numbers = numbered(self.categories)
        return np.where(numbers < 0, len(names) + np.arange(len(numbers)), numbers)

    @cached_property
    def levels(self) -> list[Any]:
        """The items' attributes that gather some of them together, coarsest first."""
        sizes = {
            name: len(set(cells.tolist()) - {None}) for name, cells in self.item_columns.items()
        }
        useful = [name for name, size in sizes.items() if 0 < size < len(self.labels)]
        return sorted(useful, key=sizes.__getitem__)

    @property
    def as_read(self) -> "Baskets":
        """These baskets before any change of level."""
        return self if self.regrouping is None else self.regrouping.source.as_read

    def regrouped(self, other: "Baskets") -> "Baskets":
        """Other baskets, as read, put through the changes of level that these have had."""
        if self.regrouping is None:
            return other
        return self.regrouping.step(self.regrouping.source.regrouped(other))

    def mapped(self, items: Sequence[Hashable], positions: Array) -> Self:
        """As many baskets, with each item replaced by ``items[positions[code]]``; -1 drops it."""
        raise NotImplementedError

    def head(self, n: int) -> list[tuple[Any, list[Hashable]]]:
        """The id, or None, and the items of the first few stored rows."""
        return []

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
    times: Array | None = None  # datetime64, by row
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
        """Baskets from rows of positions in ``items``.

        Repeats within a row are merged, and their values added. A negative code is a gap. Unused
        items are dropped.
        """
        if max(len(codes), len(offsets)) > MAX_ENTRIES:
            raise LimitError(f"The data holds over {MAX_ENTRIES:,} entries: mine it in Spark.")
        offsets = np.require(offsets, np.int64, ["C", "W"])
        rows = Ragged(offsets, np.require(codes, np.int32, ["C", "W"]))
        if weights is None:
            weights = np.ones(len(offsets) - 1, np.int64)
        else:
            check_total_weight(weights.sum(dtype=float))
        weights = np.require(weights, np.int64, ["C", "W"])
        if values is not None:
            values = merged_values(rows, values, len(items))
        rows, item_counts, size_counts = tidy_and_count(rows, weights, len(items))
        if not (used := item_counts > 0).all():
            items = [items[code] for code in np.flatnonzero(used).tolist()]
            rows = Ragged(rows.offsets, (np.cumsum(used) - 1).astype(np.uint32)[rows.codes])
        return cls(
            labels=Labels(items),
            item_counts=item_counts[used],
            size_counts=size_counts,
            rows=rows,
            weights=weights,
            values=values,
            **details,
        )

    @property
    def has_values(self) -> bool:
        return self.values is not None

    @property
    def has_customers(self) -> bool:
        return self.customers is not None

    def head(self, n: int) -> list[tuple[Any, list[Hashable]]]:
        items = self.labels.items
        # A drill empties most baskets, and those would show nothing.
        rows = np.flatnonzero(self.rows.lengths) if self.regrouping else range(len(self.rows))
        return [
            (None if self.ids is None else self.ids[row], [items[code] for code in self.rows[row]])
            for row in map(int, rows[:n])
        ]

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

        own = {"basket": self.ids_of(np.arange(len(self.rows))), "size": self.rows.lengths}
        if len(self) != len(self.rows):
            own["weight"] = self.weights
        if self.values is not None:
            own["value"] = np.bincount(self.rows.row_numbers(), self.values, len(self.rows))
        periods = {
            name: pd.Categorical.from_codes(groups.of_row, groups.names, ordered=True)
            for name, groups in self.groups.items()
            if groups.period
        }
        return _table(own, self.basket_columns | periods, "basket")

    def take(self, rows: Array) -> Self:
        """Some rows, by number. Items keep their codes, even those that no row holds now."""
        taken, weights = self.rows.take(rows), self.weights[rows]
        taken, item_counts, size_counts = tidy_and_count(
            Ragged(taken.offsets, taken.codes.view(np.int32)), weights, len(self.labels)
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
            times=None if self.times is None else self.times[rows],
            basket_columns={name: column[rows] for name, column in self.basket_columns.items()},
            groups={name: groups.take(rows, weights) for name, groups in self.groups.items()},
        )

    def mapped(self, items: Sequence[Hashable], positions: Array) -> Self:
        new = self.from_codes(
            items, self.rows.offsets, positions[self.rows.codes], self.weights, self.values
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


def _table(own: dict[str, Any], attributes: dict[Any, Any], kind: str) -> "pd.DataFrame":
    """A table's own columns, then the user's, renamed where they would take an own one's place."""
    import pandas as pd

    columns = own | {f"{kind} {name}" if name in own else name: c for name, c in attributes.items()}
    for name, cells in columns.items():  # ids with gaps would otherwise be rounded to floats
        if pd.api.types.infer_dtype(cells) == "integer" and pd.isna(cells).any():
            columns[name] = pd.array(cells.tolist())
    return pd.DataFrame(columns).infer_objects()
