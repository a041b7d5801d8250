"""Apriori one level at a time: the engine's joins and prunes, with the rejected candidates kept."""

from dataclasses import dataclass, field

import numpy as np

from ..data.baskets import Baskets
from ..data.itemsets import Itemsets
from ..runtime.jobs import checkpoint
from ..runtime.kernels import Array
from .apriori.candidates import JOIN_BATCH, KEPT, Level
from .engine import count_itemsets
from .ordering import as_words

Codes = tuple[int, ...]

_JOINS_TO_TALLY = 50_000_000  # over all levels
_FEW_JOINS = 2_000_000


@dataclass
class Candidate:
    items: Codes
    joined: tuple[Codes, Codes]
    blame: Codes | None  # the infrequent subset that pruned it
    count: int | None = None  # unless it was pruned


@dataclass
class LevelTrace:
    length: int
    n_joined: int
    n_pruned: int | None  # None where there were too many joins to repeat
    frequent: Itemsets  # in order
    candidates: list[Candidate] = field(default_factory=list)  # the first few


def trace_levels(
    baskets: Baskets, frequent: Itemsets, order: Array, max_len: int | None, most: int
) -> list[LevelTrace]:
    """The levels from 2 up to the last with a join, each with at most ``most`` candidates."""
    rank = np.zeros(len(baskets.labels), np.uint32)
    rank[order] = np.arange(len(order))
    levels = [
        _sorted(rank[codes], frequent.counts[numbers]) for numbers, codes in frequent.levels()
    ]
    levels.append((np.empty((0, 1), np.uint32), np.empty(0, np.int64)))
    rarity = np.argsort(np.argsort(baskets.item_counts[order]))
    traces = []
    budget = _JOINS_TO_TALLY
    for length in range(2, min(len(levels), max_len or len(levels)) + 1):
        level = Level(levels[length - 2][0])
        if not level.n_joins:
            break
        n_pruned: int | None = 0  # a pair's only subsets are the two that were joined
        if length > 2:
            tallied = level
            if level.n_joins > _FEW_JOINS:
                # The same candidates survive in any order, and this one makes the fewest joins.
                tallied = Level(_sorted(rarity[level.rows], levels[length - 2][1])[0])
            n_pruned = None
            if tallied.n_joins <= budget:
                budget -= tallied.n_joins
                n_pruned = level.n_joins - _n_unpruned(tallied)
        rows, counts = levels[length - 1]
        survivors = Itemsets.from_levels([(order[rows], counts)])
        candidates = _first_candidates(level, order, most)
        traces.append(LevelTrace(length, level.n_joins, n_pruned, survivors, candidates))
    _count(baskets, [c for trace in traces for c in trace.candidates if c.blame is None])
    return traces


def _sorted(ranks: Array, counts: Array) -> tuple[Array, Array]:
    rows = np.sort(ranks, axis=1)
    in_order = np.argsort(as_words(rows))
    return rows[in_order], counts[in_order]


def _n_unpruned(level: Level) -> int:
    total = 0
    for kept in level.candidates(0, len(level.rows), JOIN_BATCH):
        total += len(kept.left)
        checkpoint()
    return total


def _first_candidates(level: Level, order: Array, most: int) -> list[Candidate]:
    batch = next(level.candidates(0, len(level.rows), most, keep_pruned=True))
    left, right, blame = (column[:most] for column in batch)
    candidates = []
    for items, other, column in zip(
        map(tuple, order[level.joined(left, right)].tolist()),
        map(tuple, order[level.rows[right]].tolist()),
        blame.tolist(),
        strict=True,
    ):
        subset = None if column == KEPT else items[:column] + items[column + 1 :]
        candidates.append(Candidate(items, (items[:-1], other), subset))
    return candidates


def _count(baskets: Baskets, candidates: list[Candidate]) -> None:
    if candidates:
        itemsets = Itemsets.from_lengths(
            np.array([len(candidate.items) for candidate in candidates]),
            np.concatenate([candidate.items for candidate in candidates]),
            np.zeros(len(candidates)),
        )
        for candidate, count in zip(candidates, count_itemsets(baskets, itemsets), strict=True):
            candidate.count = int(count)
