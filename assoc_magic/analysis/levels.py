"""Baskets whose items are the values of a catalogue column, and the items under a rule's."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..data.baskets import Baskets, Offer, Regrouping
from ..data.groups import numbered
from ..data.labels import Labels
from ..data.summary import Aside, note_on
from ..errors import AssocError, counted, nearest
from ..runtime.kernels import Array


@dataclass(frozen=True)
class _Level:
    """A column whose values stand for the items. With None, the items stand for themselves."""

    column: Any = None
    by_category: bool = False  # a value is a separate item in each category

    @classmethod
    def of(cls, baskets: Baskets, column: Any) -> "_Level":
        if column is None or str(column) in baskets.spec.items:
            return cls()
        column = _column_named(baskets, column)
        categories = baskets.categories
        return cls(
            column, categories is not None and _subdivides(baskets.item_columns[column], categories)
        )

    def pairs(self, baskets: Baskets) -> list[tuple[Any, Any]]:
        """For each item: its value here, and the category that sets that value apart."""
        values = baskets.labels.keys
        if self.column is not None:
            column = baskets.item_columns[_column_named(baskets, self.column)]
            values = np.where(baskets.is_product, column, baskets.labels.objects).tolist()
        if self.by_category and baskets.categories is not None:
            return list(zip(values, baskets.categories.tolist(), strict=True))
        return [(value, None) for value in values]


def at_level(baskets: Baskets, level: Any) -> Baskets:
    """As many baskets, with each item replaced by its value in a catalogue column."""
    resolved = _Level.of(baskets, level)
    return (
        baskets if resolved.column is None else _regrouped(baskets, partial(_rolled_up, resolved))
    )


def under(baskets: Baskets, level: Any, items: Sequence[str]) -> Baskets:
    """As many baskets, with only the items under some of a level's, which become their categories.

    ``items`` are named by their keys.
    """
    return _regrouped(baskets, partial(_narrowed, _Level.of(baskets, level), frozenset(items)))


def finer_level(baskets: Baskets, level: Any, wanted: Any) -> Any:
    """The level to drill to from another: the one wanted or, by default, the items themselves."""
    above, below = (_Level.of(baskets, column).column for column in (level, wanted))
    if above is None:
        raise AssocError(
            "drill starts from a rule at a level, and these rules are about single items: "
            "mine with --catalog and --level COLUMN first."
        )
    sizes = {name: len(numbered(values)[0]) for name, values in baskets.item_columns.items()}
    finer = [name for name in baskets.levels if name != above and sizes[name] >= sizes[above]]
    columns = baskets.item_columns
    if below == above or (below is not None and not _subdivides(columns[below], columns[above])):
        choices = f"name one of {', '.join(map(str, finer))}, or " * bool(finer)
        raise AssocError(
            f"{below} is no finer than {above}: {choices}leave the level out for single items."
        )
    return below


def _regrouped(baskets: Baskets, step: Callable[[Baskets], Baskets]) -> Baskets:
    return replace(step(baskets), regrouping=Regrouping(baskets, step))


def _column_named(baskets: Baskets, name: Any) -> Any:
    columns = {str(column): column for column in baskets.item_columns}
    for fold in (str, str.casefold):
        if found := [column for title, column in columns.items() if fold(title) == fold(str(name))]:
            return found[0]
    if not columns:
        raise AssocError(
            f"--level {name} needs a column that describes the items: add --catalog SOURCE, "
            f"or --category {name} if the lines hold it."
        )
    hint = nearest(str(name), columns) or f" They are described by {', '.join(columns)}."
    raise AssocError(f"--level: the items have no column {str(name)!r}.{hint}")


def _subdivides(values: Array, categories: Array) -> bool:
    """Whether a level lies below the categories, unlike departments, which gather whole ones."""
    own, theirs = numbered(values)[1], numbered(categories)[1]
    own, theirs = np.divmod(np.unique((own << 32 | theirs)[(own >= 0) & (theirs >= 0)]), 1 << 32)
    categories_each, values_each = (
        np.unique(side, return_counts=True)[1] for side in (own, theirs)
    )
    gathers = len(own) and np.median(values_each) == 1 and np.median(categories_each) >= 2
    return not gathers or len(categories_each) == 1


def _key(value: Hashable, category: Hashable) -> Hashable:
    return value if category is None or category == value else f"{value} ({category})"


def _objects(values: Iterable[Any]) -> Array:
    return np.fromiter(values, object)


def _rolled_up(level: _Level, baskets: Baskets) -> Baskets:
    known = [None if pair[0] is None else pair for pair in level.pairs(baskets)]
    pairs, positions = numbered(known)
    if not pairs:
        raise AssocError(f"--level: none of the items has a {level.column}.")
    rolled = baskets.mapped(range(len(pairs)), positions)
    kept = [pairs[k] for k in np.array(rolled.labels.items).tolist()]
    times = Counter(value for value, _ in kept)
    names = [_key(*pair) if times[pair[0]] > 1 else pair[0] for pair in kept]
    columns = {level.column: _objects(value for value, _ in kept)}
    # Above the categories, each value is a category of its own.
    categories = _objects(pair[level.by_category] for pair in kept)
    if level.by_category:
        columns.setdefault("category", categories)
    lacking = known.count(None)
    left_out = note_on(
        f"Left out {counted(lacking, 'item')} with no {level.column}.",
        baskets.item_counts[positions < 0].sum(),
        baskets.item_counts.sum(),
    )
    return replace(
        rolled,
        labels=Labels(names, [_key(*pair) for pair in kept]),
        categories=None if baskets.categories is None else categories,
        item_columns=columns,
        notes=baskets.notes + [left_out] * bool(lacking),
    )


def _narrowed(level: _Level, parents: frozenset[str], baskets: Baskets) -> Baskets:
    pairs, labels = level.pairs(baskets), baskets.labels
    chosen = {pair for pair in set(pairs) if pair[0] is not None and str(_key(*pair)) in parents}
    codes = range(len(pairs))
    narrowed = baskets.mapped(codes, np.where([pair in chosen for pair in pairs], codes, -1))
    kept = np.array(narrowed.labels.items, np.int64)
    is_shared = len({value for value, _ in chosen}) < len(chosen)
    categories = [_key(*pairs[k]) if is_shared else pairs[k][0] for k in kept]
    above = " and ".join(sorted(set(map(str, categories))))
    note = f"These are the items under {above}, counted over all the baskets."
    if len(chosen) > 1:
        note += " .refine(across=True) keeps the rules that link them."
    return replace(
        narrowed,
        labels=Labels([labels.items[k] for k in kept], [labels.keys[k] for k in kept]),
        item_columns={name: column[kept] for name, column in baskets.item_columns.items()},
        categories=_objects(categories),
        notes=[note, *(Aside(old) for old in baskets.notes if not isinstance(old, Offer))],
    )
