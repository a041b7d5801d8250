"""A recommender's numbers, and the lists that they give.

An item's score is its base plus the weights of the basket's rules that end in it. Items that a rule
stands behind come first, by score, and best-sellers fill the list. Many baskets go through a
kernel. One basket takes the same steps in NumPy, so that it never needs a compile.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..data.ragged import Ragged
from ..rules.recommendation import Picked, Picks, Runs, pick_in_parts
from ..runtime.kernels import Array, Kernel, span
from .pairs import MIN_COUNT, keep_best

BEST_SELLER = -1  # in place of a rule's number


class _Model(NamedTuple):
    offsets: Array
    rights: Array
    weights: Array
    claims: Array  # to be the reason: a rule's weight, or -inf if too few baskets stand behind it
    bases: Array
    slots: Array


class _Scratch(NamedTuple):
    """By item or, for ``filled``, by slot."""

    scores: Array
    claims: Array
    reasons: Array
    backed: Array  # the items that have a reason
    filled: Array  # the last basket to fill it


@dataclass(frozen=True, eq=False)
class Ranker:
    """Items are numbered from the best-seller down, and any that are excluded come last."""

    rules: Ragged  # row k holds the right sides of item k's rules
    counts: Array  # by rule
    weights: Array
    item_counts: Array  # by item
    bases: Array
    slots: Array
    n_offered: int  # the items that are not excluded

    @cached_property
    def _model(self) -> _Model:
        claims = np.where(self.counts >= MIN_COUNT, self.weights, -np.inf)
        offsets = self.rules.offsets.view(np.uint64)
        return _Model(offsets, self.rules.codes, self.weights, claims, self.bases, self.slots)

    def one(self, held: Array, width: int) -> Picked:
        rules = self.rules.entries(np.sort(held))
        items, which = np.unique(self.rules.codes[rules], return_inverse=True)
        scores = np.bincount(which, self.weights[rules], len(items)) + self.bases[items]
        claims, strongest = self._model.claims[rules], np.full(len(items), -np.inf)
        np.maximum.at(strongest, which, claims)
        reasons, is_reason = np.empty(len(items), np.int64), claims == strongest[which]
        reasons[which[is_reason][::-1]] = rules[is_reason][::-1]  # in a tie, the first rule
        filled = np.zeros(len(self.slots), bool)
        filled[self.slots[held]] = True
        backed = np.flatnonzero((strongest > -np.inf) & ~filled[self.slots[items]])
        best = backed[np.argsort(-scores[backed], kind="stable")[:width]]
        columns = items[best].astype(np.int64), reasons[best], scores[best]
        if len(best) < width:
            free = ~filled[self.slots]
            free[items[best]] = False
            more = np.flatnonzero(free[: self.n_offered])[: width - len(best)]
            padding = more, np.full(len(more), BEST_SELLER), np.zeros(len(more))
            columns = tuple(map(np.append, columns, padding))  # type: ignore[assignment]
        places = np.arange(len(columns[0]))
        return Picked(0 * places, places, *columns)

    def many(self, rows: Runs, width: int, use_rules: bool = True) -> Picked:
        n_items, n_rows = len(self.bases), len(rows.offsets) - 1
        model = self._model
        if not use_rules:
            model = model._replace(offsets=np.zeros_like(model.offsets))
        lengths = np.append(np.diff(model.offsets), 0)
        steps = 8 * int(lengths[rows.codes].sum()) + 5 * n_rows * width
        kernel = _rank.sized(steps, pauses=True)

        def fill(first: int, picks: Picks) -> None:
            reasons, backed, filled = np.full((3, n_items), -1)
            scratch = _Scratch(
                np.zeros(n_items), np.full(n_items, -np.inf), reasons, backed, filled
            )
            kernel(rows, first, model, self.n_offered, scratch, picks)

        # In short parts, so that a job can start in Python and switch once there is a compile.
        return pick_in_parts(n_rows, width, 3 * steps, fill)


@Kernel
def _rank(rows: Runs, first: int, model: _Model, n_offered: int, own: _Scratch, out: Picks) -> None:
    for row in range(len(out.size)):
        basket = rows.codes[span(rows.offsets, first + row)]
        n_backed = 0
        for held in basket:
            if held < 0:
                continue
            own.filled[model.slots[held]] = row
            for rule in range(model.offsets[held], model.offsets[held + 1]):
                item, claim = model.rights[rule], model.claims[rule]
                own.scores[item] += model.weights[rule]
                if claim > own.claims[item] or (
                    claim == own.claims[item] and rule < own.reasons[item]
                ):
                    if own.reasons[item] < 0:
                        own.backed[n_backed] = item
                        n_backed += 1
                    own.claims[item], own.reasons[item] = claim, rule
        for backed in own.backed[:n_backed]:
            if own.filled[model.slots[backed]] != row:
                score = own.scores[backed] + model.bases[backed]
                keep_best(out.item, out.score, out.size, row, backed, score)
        for place in range(out.size[row]):
            out.rule[row, place] = own.reasons[out.item[row, place]]
        for seller in range(n_offered):
            size = out.size[row]
            if size == out.item.shape[1]:
                break
            if own.reasons[seller] < 0 and own.filled[model.slots[seller]] != row:
                out.item[row, size], out.rule[row, size] = seller, BEST_SELLER
                out.size[row] += 1
        for backed in own.backed[:n_backed]:
            own.claims[backed], own.reasons[backed] = -np.inf, -1
        for held in basket:
            if held >= 0:
                for rule in range(model.offsets[held], model.offsets[held + 1]):
                    own.scores[model.rights[rule]] = 0
