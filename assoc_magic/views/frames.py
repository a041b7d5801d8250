"""Itemsets and rules as pandas frames and Arrow tables, with mlxtend's column names."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from ..data.itemsets import Itemsets
from ..data.labels import Labels
from ..rules.recommendation import Recommendations
from ..rules.ruleset import Rules
from ..runtime.jobs import checkpoint, run_tasks, thread_count
from ..runtime.kernels import Array

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

SET_COLUMNS = ("itemsets", "antecedents", "consequents")
_THREADED_ROWS = 20_000
_SETS_PER_STEP = 100_000


def itemset_columns(itemsets: Itemsets, n_baskets: int) -> dict[str, Array]:
    counts = itemsets.counts
    return {"support": counts / n_baskets, "count": counts, "length": itemsets.lengths}


def itemsets_table(itemsets: Itemsets, labels: Labels, n_baskets: int) -> "pa.Table":
    import pyarrow as pa

    return pa.table({"itemsets": _lists(itemsets, labels), **itemset_columns(itemsets, n_baskets)})


def rules_table(rules: Rules, labels: Labels, measures: Sequence[str]) -> "pa.Table":
    import pyarrow as pa

    sides = {"antecedents": rules.left, "consequents": rules.right}

    def column(name: str) -> Any:
        if name in sides:
            return _lists(rules.itemsets.take(sides[name]), labels)
        return rules.measure(name)

    names = [*sides, *measures]
    threads = thread_count() if len(rules) > _THREADED_ROWS else 1
    return pa.table(run_tasks("Building the table", names, column, threads), names)


def _lists(itemsets: Itemsets, labels: Labels) -> "pa.Array":
    import pyarrow as pa

    items = pa.DictionaryArray.from_arrays(itemsets.codes.view(np.int32), labels.arrow, safe=False)
    if len(items) >= 2**31:
        return pa.LargeListArray.from_arrays(itemsets.offsets, items)
    return pa.ListArray.from_arrays(itemsets.offsets.astype(np.int32), items)


class FrozenSets:
    """The frozenset of each itemset, made on first use and shared by all rows that show it."""

    def __init__(self, itemsets: Itemsets, labels: Labels) -> None:
        self.itemsets, self.labels = itemsets, labels
        self._sets = np.empty(len(itemsets), object)
        self._made = np.zeros(len(itemsets), bool)

    def __getitem__(self, numbers: Array) -> Array:
        wanted = np.zeros_like(self._made)
        wanted[numbers] = True
        missing = np.flatnonzero(wanted & ~self._made)
        with _no_collections():
            for start in range(0, len(missing), _SETS_PER_STEP):
                checkpoint("Building the frame", start / len(missing))
                self._make(missing[start : start + _SETS_PER_STEP])
        return self._sets.take(numbers)

    def _make(self, numbers: Array) -> None:
        for members, codes in self.itemsets.take(numbers).levels():
            rows = zip(*self.labels.objects.take(codes.T).tolist(), strict=True)
            self._sets[numbers[members]] = np.fromiter(map(frozenset, rows), object, len(members))
        self._made[numbers] = True


@contextmanager
def _no_collections() -> Iterator[None]:
    """The garbage collector would scan the new sets again and again, and they hold no cycles."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def itemsets_frame(sets: FrozenSets, order: Array, n_baskets: int) -> "pd.DataFrame":
    numbers = itemset_columns(sets.itemsets, n_baskets)
    return frame({"itemsets": sets[order]} | {name: n[order] for name, n in numbers.items()})


def rules_frame(
    rules: Rules, sets: FrozenSets, measures: Sequence[str], beside: Rules | None = None
) -> "pd.DataFrame":
    """Some rules, perhaps beside the same rules counted on other baskets."""
    columns = {"antecedents": sets[rules.left], "consequents": sets[rules.right]}
    for name in measures:
        columns[name] = rules.measure(name)
        if beside is not None and name != "improvement":  # it needs counts of other rules
            columns[f"other {name}"] = beside.measure(name)
    return frame(columns)


def recommendations_frame(
    found: Recommendations, sets: FrozenSets, measures: Sequence[str]
) -> "pd.DataFrame":
    table = rules_frame(found.rules, sets, measures)
    table.insert(0, "item", sets.labels.objects[found.item])
    return table


def frame(columns: dict[str, Any]) -> "pd.DataFrame":
    """A frame that takes over some arrays, and leaves object columns as objects."""
    import pandas as pd

    return pd.DataFrame(
        {
            name: pd.Series(values, dtype=object, copy=False) if values.dtype == object else values
            for name, values in columns.items()
        },
        copy=False,
    )
