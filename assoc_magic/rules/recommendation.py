"""The items that rules suggest for baskets.

Rules are tried best first, on 63 baskets at once: each item has a word with a bit for each basket.
"""

import warnings
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from ..data.baskets import Baskets, LocalBaskets
from ..errors import AssocError, nearest
from ..mining.ordering import with_items_in_order
from ..runtime.jobs import run_tasks, spans, thread_count
from ..runtime.kernels import WORD_BITS, Array, Kernel, popcount, span
from .evaluation import shared_codes
from .measures import measure_name
from .ruleset import Rules

_STEPS_PER_TASK = 10_000_000


class Recommendations(NamedTuple):
    row: Array  # the basket
    place: Array  # from 0, within the basket
    item: Array
    rules: Rules


class _Runs(NamedTuple):
    offsets: Array
    codes: Array


class _Picks(NamedTuple):
    """For each basket, a row of items with their rules, and how much of it is filled."""

    item: Array
    rule: Array
    size: Array


def one_basket(known: Baskets, items: Sequence[Hashable]) -> LocalBaskets:
    """A basket of items named by the user. One that the data never held is no error."""
    labels = known.labels
    names = [str(item) if (k := labels.find(item)) is None else labels.names[k] for item in items]
    names = list(dict.fromkeys(names))
    basket = LocalBaskets.from_codes(names, np.array([0, len(names)]), np.arange(len(names)))
    if unknown := [names[k] for k in np.flatnonzero(shared_codes(basket, known) < 0)]:
        first, *others = unknown
        more = f" Nor did any hold {', '.join(map(repr, others))}." if others else ""
        warnings.warn(
            f"No basket held {first!r}.{nearest(first, labels.names)}{more}", stacklevel=4
        )
    return basket


def recommend(
    rules: Rules, own: Baskets, baskets: LocalBaskets, top: int | None, by: str
) -> Recommendations:
    """For each basket, the items that it lacks from the rules whose left side it holds."""
    if top is not None and (not isinstance(top, int | np.integer) or top < 1):
        raise AssocError(f"top cannot be {top!r}: give a whole number from 1 up, or None for all.")
    top = top and int(top)
    rows = _Runs(baskets.rows.offsets, shared_codes(baskets, own)[baskets.rows.codes])
    held = np.zeros(len(own.labels) + 1, bool)
    held[rows.codes] = True
    rules = rules.take((rules.itemsets.members(~held) == 0)[rules.left])
    rules = rules.take(rules.top(own.labels, measure_name(by, "by")))
    sides = (
        rules.itemsets.take(rules.left),
        with_items_in_order(rules.itemsets.take(rules.right), own.labels),
    )
    lefts, rights = (_Runs(side.offsets, side.codes) for side in sides)
    width = min(len(np.flatnonzero(np.bincount(rights.codes))), top or len(held))
    n_rows = len(baskets.weights)
    steps = (n_rows // WORD_BITS + 1) * (len(lefts.codes) + len(held)) + n_rows * width
    kernel = _pick.sized(3 * steps)

    def work(bounds: tuple[int, int]) -> Array:
        first, stop = bounds
        shape = stop - first, max(width, 1)
        picks = _Picks(
            np.empty(shape, np.int32), np.empty(shape, np.int32), np.zeros(shape[0], int)
        )
        holds, offered = np.empty((2, len(held)), np.int64)
        kernel(rows, first, lefts, rights, holds, offered, picks)
        row, place = np.nonzero(np.arange(width) < picks.size[:, None])
        return np.stack([first + row, place, picks.item[row, place], picks.rule[row, place]])

    tasks = spans(n_rows, min(steps // _STEPS_PER_TASK, n_rows // WORD_BITS))
    row, place, item, rule = np.hstack(run_tasks("Recommending", tasks, work, thread_count()))
    return Recommendations(row, place, item, rules.take(rule))


@Kernel
def _pick(
    rows: _Runs, first: int, lefts: _Runs, rights: _Runs, holds: Array, offered: Array, out: _Picks
) -> None:
    for block in range(0, len(out.size), WORD_BITS):
        for item in range(len(holds)):
            holds[item] = offered[item] = 0
        wanting = 0
        for bit in range(min(WORD_BITS, len(out.size) - block)):
            wanting |= 1 << bit
            for code in rows.codes[span(rows.offsets, first + block + bit)]:
                holds[code] |= 1 << bit  # an unknown item, -1, lands in the spare last word
        for rule in range(len(lefts.offsets) - 1):
            matches = wanting
            for item in lefts.codes[span(lefts.offsets, rule)]:
                matches &= holds[item]
            if not matches:
                continue
            for item in rights.codes[span(rights.offsets, rule)]:
                new = matches & wanting & ~(holds[item] | offered[item])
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
