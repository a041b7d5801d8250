"""The items that rules suggest for baskets. ``Result`` and ``Recommender`` share this.

A result's rules are tried best first, on 63 baskets at once: each item has a word with a bit for
each basket.
"""

import inspect
import warnings
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..data.baskets import Baskets, LocalBaskets
from ..data.labels import Labels
from ..data.ragged import offsets_of
from ..data.spec import ReadSpec
from ..errors import AssocError, LimitError, counted, nearest
from ..mining.ordering import with_items_in_order
from ..reading.one import BasketReader
from ..runtime.jobs import run_tasks, spans, thread_count
from ..runtime.kernels import WORD_BITS, Array, Kernel, popcount, span
from .constraints import Constraints
from .measures import measure_name
from .ruleset import Rules

_STEPS_PER_TASK = 10_000_000
_PLACES_PER_TASK = 1_000_000
_MOST_PICKS = 100_000_000


class Runs(NamedTuple):
    """Ragged rows, as a kernel takes them."""

    offsets: Array
    codes: Array


class Picks(NamedTuple):
    """For each basket, a row of items with their rules and scores, and how much of it is filled."""

    item: Array
    rule: Array
    score: Array
    size: Array


class Picked(NamedTuple):
    """The same, flat."""

    row: Array  # the basket
    place: Array  # from 0, within the basket
    item: Array
    rule: Array
    score: Array


class Recommendations(NamedTuple):
    row: Array
    place: Array
    item: Array
    rules: Rules


class _Words(NamedTuple):
    """Each has a spare last word, for the code -1."""

    holds: Array  # by item
    filled: Array  # by slot
    offered: Array  # by item


def list_length(top: int | None, n_items: int) -> int:
    if top is not None and (not isinstance(top, int | np.integer) or top < 1):
        raise AssocError(f"top cannot be {top!r}: give a whole number from 1 up, or None for all.")
    return min(int(top or n_items), n_items)


def slots_of(labels: Labels, spec: ReadSpec) -> Array:
    """A basket is not offered an item whose slot it has filled. A table's column is one slot.

    >>> slots_of(Labels(["sex=f", "age=9", "sex=m"]), ReadSpec("table", items=("sex", "age")))
    array([0, 1, 0])
    """
    slots = np.arange(len(labels))
    if spec.layout == "table":
        starts, first = sorted((f"{column}=" for column in spec.items), key=len)[::-1], {"": 0}
        for code, name in enumerate(labels.names):
            slots[code] = first.setdefault(next(filter(name.startswith, starts), name), code)
    return slots


def warn(message: str) -> None:
    """Warn at the user's own line."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(("assoc_magic.", "contextlib")):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, stacklevel=level)


def warn_of_unknown(items: Sequence[Hashable], hints: Sequence[str] = ()) -> None:
    """An item that the data never held is no error."""
    if items:
        first, *others = map(str, items)
        more = f" Nor did any hold {', '.join(map(repr, others))}." if others else ""
        warn(f"No basket held {first!r}.{nearest(first, hints)}{more}")


def one_basket(own: Baskets, basket: Any) -> Runs:
    """A basket, read as these were. At a level, it may name the level's values or single items."""
    codes, unknown = BasketReader(own.spec, own.labels).read(basket)
    if unknown and (first := own.as_read) is not own:
        singles, unknown = BasketReader(ReadSpec(), first.labels).read(unknown)
        if singles:
            lines = LocalBaskets.from_codes(
                [first.labels.keys[code] for code in singles],
                offsets_of([len(singles)]),
                np.arange(len(singles)),
                item_columns={name: cells[singles] for name, cells in first.item_columns.items()},
                categories=None if first.categories is None else first.categories[singles],
            )
            codes += own.regrouped(lines).labels.codes_in(own.labels, False).tolist()
    warn_of_unknown(unknown, own.labels.names)
    return Runs(offsets_of([len(codes)]), np.array(codes, np.int64))


def in_memory(baskets: Baskets, caller: str) -> LocalBaskets:
    if not isinstance(baskets, LocalBaskets):
        raise AssocError(f"{caller} takes baskets in memory: pass frame.toArrow().")
    return baskets


def known_rows(baskets: LocalBaskets, labels: Labels, spec: ReadSpec) -> Runs:
    """Other baskets in the codes of some labels, with -1 for an item that these lack."""
    code_of = baskets.labels.codes_in(labels, bool(spec.ignore_case))
    for stranger in np.flatnonzero(code_of < 0).tolist():  # it may be another spelling
        if (code := labels.find(baskets.labels.keys[stranger])) is not None:
            code_of[stranger] = code
    if len(code_of) and (code_of < 0).all():
        warn(
            f"No item of these baskets is known: they hold items such as "
            f"{baskets.labels.names[0]!r}, and the rules items such as {labels.names[0]!r}."
        )
    codes = code_of[baskets.rows.codes]
    if np.bincount(code_of[code_of >= 0]).max(initial=0) > 1:  # a row may name an item twice
        entries = baskets.rows.row_numbers() * np.int64(len(labels) + 1) + codes
        is_repeat = np.ones(len(codes), bool)
        is_repeat[np.unique(entries, return_index=True)[1]] = False
        codes[is_repeat] = -1
    return Runs(baskets.rows.offsets, codes)


def pick_in_parts(
    n_rows: int, width: int, steps: int, fill: Callable[[int, Picks], None]
) -> Picked:
    """Share baskets among threads. ``fill`` makes the picks of those from a given row on."""
    totals = []

    def work(bounds: tuple[int, int]) -> Picked:
        first, stop = bounds
        shape = stop - first, width
        item, rule = np.empty((2, *shape), np.int64)
        picks = Picks(item, rule, np.zeros(shape), np.zeros(stop - first, np.int64))
        if width:
            fill(first, picks)
        row, place = np.nonzero(np.arange(width) < picks.size[:, None])
        totals.append(len(row))
        if sum(totals) > _MOST_PICKS:
            raise LimitError(f"That is over {_MOST_PICKS:,} recommendations: give a smaller top.")
        return Picked(first + row, place, *(each[row, place] for each in picks[:3]))

    pieces = max(steps // _STEPS_PER_TASK, n_rows * width // _PLACES_PER_TASK)
    tasks = spans(n_rows, min(pieces, n_rows // WORD_BITS)) or [(0, 0)]
    parts = run_tasks("Recommending", tasks, work, thread_count())
    return Picked(*map(np.concatenate, zip(*parts, strict=True)))


def recommend(
    rules: Rules, own: Baskets, constraints: Constraints, rows: Runs, top: int | None, by: str
) -> Recommendations:
    """For each basket, the items that it lacks from the rules whose left side it holds.

    In a table, the columns that ``rhs`` names are predicted, even for a row that has them filled.
    """
    slots = np.append(slots_of(own.labels, own.spec), -1)
    if own.spec.layout == "table" and constraints.options.rhs:
        slots[np.isin(slots, slots[:-1][constraints.in_rhs])] = -1
    held = np.zeros(len(slots), bool)
    held[rows.codes] = True
    rules = rules.take((rules.itemsets.members(~held) == 0)[rules.left])
    rules = rules.take(rules.top(own.labels, measure_name(by, "by")))
    sides = (
        rules.itemsets.take(rules.left),
        with_items_in_order(rules.itemsets.take(rules.right), own.labels),
    )
    lefts, rights = (Runs(side.offsets, side.codes) for side in sides)
    n_rows, width = len(rows.offsets) - 1, list_length(top, len(np.unique(rights.codes)))
    steps = (n_rows // WORD_BITS + 1) * (len(lefts.codes) + len(held)) + n_rows * width
    kernel = _pick.sized(3 * steps)

    def fill(first: int, picks: Picks) -> None:
        kernel(
            rows, first, lefts, rights, slots, _Words(*np.empty((3, len(held)), np.int64)), picks
        )

    found = pick_in_parts(n_rows, width, steps, fill)
    n_empty = n_rows - int(np.count_nonzero(found.place == 0))
    if n_empty and (held[:-1].any() or not held[-1]):  # else reading said that no item is known
        _warn_of_empty_lists(n_empty, n_rows, own.spec)
    return Recommendations(found.row, found.place, found.item, rules.take(found.rule))


def _warn_of_empty_lists(n_empty: int, n_rows: int, spec: ReadSpec) -> None:
    which = "this basket" if n_rows == 1 else f"{n_empty:,} of {counted(n_rows, 'basket')}"
    remedy = (
        "am.RuleClassifier predicts a column for every row, and am.Recommender(data) fills its gaps"
        if spec.layout == "table"
        else "am.Recommender(data) needs no thresholds, and always fills the list"
    )
    warn(f"No rule suggests anything for {which}. {remedy}.")


@Kernel
def _pick(
    rows: Runs, first: int, lefts: Runs, rights: Runs, slots: Array, words: _Words, out: Picks
) -> None:
    holds, filled, offered = words
    for block in range(0, len(out.size), WORD_BITS):
        for item in range(len(holds)):
            holds[item] = filled[item] = offered[item] = 0
        wanting = 0
        for bit in range(min(WORD_BITS, len(out.size) - block)):
            wanting |= 1 << bit
            for code in rows.codes[span(rows.offsets, first + block + bit)]:
                holds[code] |= 1 << bit
                filled[slots[code]] |= 1 << bit
        filled[-1] = 0
        for rule in range(len(lefts.offsets) - 1):
            matches = wanting
            for item in lefts.codes[span(lefts.offsets, rule)]:
                matches &= holds[item]
            if not matches:
                continue
            for item in rights.codes[span(rights.offsets, rule)]:
                new = matches & wanting & ~(filled[slots[item]] | offered[item])
                offered[item] |= new
                while new:
                    lowest = new & -new
                    new ^= lowest
                    basket = block + popcount(lowest - 1)
                    place = out.size[basket]
                    out.item[basket, place], out.rule[basket, place] = item, rule
                    out.size[basket] += 1
                    if place + 1 == out.item.shape[1]:
                        wanting ^= lowest
