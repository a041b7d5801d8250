"""Itemsets and rules as pandas frames and Arrow tables, with mlxtend's column names."""

import gc
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from ..data.baskets import Baskets
from ..data.frames import frame
from ..data.itemsets import Itemsets
from ..data.labels import Labels
from ..errors import AssocError
from ..markup import printable
from ..rules.context import itemset_measures
from ..rules.recommendation import Recommendations
from ..rules.ruleset import Rules
from ..runtime.jobs import checkpoint, run_tasks, thread_count
from ..runtime.kernels import Array
from .tables import item_list

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

SET_COLUMNS = ("itemsets", "antecedents", "consequents")
_THREADED_ROWS = 20_000
_SETS_PER_STEP = 100_000


class ItemSet(frozenset[Hashable]):
    """A frozenset that reads well in a frame.

    >>> tea = ItemSet(["tea", "beans, baked"])
    >>> print(tea, tea == frozenset(["tea", "beans, baked"]))
    {"beans, baked", tea} True
    """

    __slots__ = ()

    def __str__(self) -> str:
        return "{" + printable(item_list(Labels(list(self)), range(len(self)))) + "}"

    def __repr__(self) -> str:
        return repr(frozenset(self))

    def __getattr__(self, name: str) -> None:
        # pandas spells every collection in its own way, unless it has this attribute. As it is not
        # on the class, Python takes no set for an iterator.
        if name != "__next__":
            raise AttributeError(f"'frozenset' object has no attribute {name!r}")


def itemset_columns(itemsets: Itemsets, baskets: Baskets) -> dict[str, Array]:
    counts = itemsets.counts
    numbers = {"support": counts / len(baskets), "count": counts, "length": itemsets.lengths}
    return numbers | itemset_measures(baskets, itemsets)


def itemsets_table(itemsets: Itemsets, labels: Labels, baskets: Baskets) -> "pa.Table":
    import pyarrow as pa

    return pa.table(
        {"itemsets": item_lists(itemsets, labels), **itemset_columns(itemsets, baskets)}
    )


def rules_table(rules: Rules, labels: Labels, measures: Sequence[str]) -> "pa.Table":
    import pyarrow as pa

    sides = {"antecedents": rules.left, "consequents": rules.right}

    def column(name: str) -> Any:
        if name in sides:
            return item_lists(rules.itemsets.take(sides[name]), labels)
        return rules.measure(name)

    names = [*sides, *measures]
    threads = thread_count() if len(rules) > _THREADED_ROWS else 1
    return pa.table(run_tasks("Building the table", names, column, threads), names)


def item_lists(itemsets: Itemsets, labels: Labels) -> "pa.Array":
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
            self._sets[numbers[members]] = np.fromiter(map(ItemSet, rows), object, len(members))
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


def itemsets_frame(sets: FrozenSets, order: Array, baskets: Baskets) -> "pd.DataFrame":
    numbers = itemset_columns(sets.itemsets, baskets)
    return frame({"itemsets": sets[order]} | {name: n[order] for name, n in numbers.items()})


def rules_frame(
    rules: Rules, sets: FrozenSets, measures: Sequence[str], beside: Rules | None = None
) -> "pd.DataFrame":
    """Some rules, perhaps beside the same rules counted on other baskets."""
    columns = {"antecedents": sets[rules.left], "consequents": sets[rules.right]}
    threads = thread_count() if len(rules.counts.ab) > _THREADED_ROWS else 1
    own = run_tasks("Building the frame", measures, rules.measure, threads)
    for name, values in zip(measures, own, strict=True):
        columns[name] = values
        if beside is not None and name != "improvement" and beside.has(name):
            columns[f"other {name}"] = beside.measure(name)
    return frame(columns)


def evaluation_frame(
    rules: Rules, there: Rules, sets: FrozenSets, measures: Sequence[str], confidence: Fraction
) -> "pd.DataFrame":
    """Rules beside their counts on other baskets. ``holds`` is missing where no basket can tell."""
    import pandas as pd

    table = rules_frame(rules, sets, measures, beside=there).copy()
    holds = (there.counts.ab > 0) & there.confident(confidence)
    table.insert(2, "holds", pd.arrays.BooleanArray(holds, there.counts.a == 0))
    table.insert(3, "other antecedent count", there.counts.a.astype(np.int64))
    return table


def chosen_rows(table: "pd.DataFrame", mask: Any, variables: dict[str, Any]) -> Array:
    """The numbers of the rules that a mask or a query picks from their frame."""
    import pandas as pd

    if isinstance(mask, str):
        try:
            mask = table.eval(mask, local_dict=variables, global_dict={})
        except Exception as error:  # a query may fail in any way that Python can
            columns = ", ".join(f"`{name}`" if " " in str(name) else str(name) for name in table)
            raise AssocError(f"Cannot filter by {mask!r}: {error}. It may use {columns}.") from None
    wanted = "filter takes a true or false for each row of .rules, such as .rules.lift > 3"
    if np.ndim(mask) != 1 or len(mask) != len(table):
        raise AssocError(f'{wanted}, or a query such as "lift > 3".')
    marks = mask if isinstance(mask, pd.Series) else pd.Series(mask, table.index)
    if len(marks) and pd.api.types.infer_dtype(marks) != "boolean":
        raise AssocError(f"{wanted}, and these are not true or false.")
    if not marks.index.sort_values().equals(pd.RangeIndex(len(table))):
        raise AssocError(f"{wanted}. Keep the frame's rows and its index as they were.")
    return np.flatnonzero(marks.sort_index().to_numpy(bool, na_value=False))


def recommendations_frame(
    found: Recommendations, sets: FrozenSets, measures: Sequence[str]
) -> "pd.DataFrame":
    table = rules_frame(found.rules, sets, measures)
    table.insert(0, "item", sets.labels.objects[found.item])
    return table
