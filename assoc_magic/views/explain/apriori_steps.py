"""Apriori's steps: join, prune and count, a level at a time, and the lattice that results."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ...data.baskets import LocalBaskets
from ...errors import counted
from ...mining.level_trace import Candidate, Codes, LevelTrace, trace_levels
from .document import Block, Drawing, Out, Step, Table, Text, left_out
from .lattice import Fate, Lattice
from .lesson import FEW_BASKETS, SAMPLE_PARTS, Lesson
from .notation import listed

if TYPE_CHECKING:
    from .sheet import Sheet

_LATTICE_ITEMS = 6


def apriori_steps(lesson: Lesson) -> Iterator[Step]:
    yield Step("Level 1: count the items", partial(_first_level, lesson))
    if not len(lesson.order):
        return
    levels = trace_levels(
        lesson.baskets,
        lesson.every_frequent() if lesson.frequent is None else lesson.frequent,  # or refuses
        lesson.order,
        lesson.options.max_len,
        lesson.set_room.most,
    )
    worked = levels if lesson.complete else levels[:SAMPLE_PARTS]
    for level in worked:
        yield Step(f"Level {level.length}: join, prune and count", partial(_level, lesson, level))
    yield Step("The totals for each level", partial(_totals, lesson, levels, len(worked)))
    if any(1 < len(items) <= _LATTICE_ITEMS for items in (_items(lesson), lesson.order)):
        yield Step("The itemset lattice", partial(_lattice, lesson, levels))


def _items(lesson: Lesson) -> list[int]:
    """The candidates of level 1."""
    return np.delete(np.arange(len(lesson.labels)), list(lesson.analysis.search.excluded)).tolist()


def _first_level(lesson: Lesson) -> Iterator[Block]:
    if isinstance(lesson.baskets, LocalBaskets) and 0 < len(lesson.local.weights) <= FEW_BASKETS:
        yield from lesson.basket_table()
    yield from lesson.first_scan()
    if lesson.named:
        yield Text("Each set lists its items as --order does, which decides the sets that join.")
    if len(lesson.order):
        shown = lesson.order[: lesson.set_room(len(lesson.order))].tolist()
        sets = [lesson.notation.set([code]) for code in shown]
        yield Text(f"L1 = {listed(sets, len(lesson.order))}", "am-kept")


def _level(lesson: Lesson, level: LevelTrace) -> Iterator[Block]:
    notation, k = lesson.notation, level.length
    made = f"That makes C{k}, with {counted(level.n_joined, 'candidate')}."
    if k == 2:
        yield Text(f"Join every two sets of L1. {made} No pair can be pruned, so count them all.")
    else:
        start = "first item" if k == 3 else f"first {k - 2} items"
        yield Text(
            f"Join every two sets of L{k - 1} that share their {start}. {made} Prune any that has "
            f"a subset missing from L{k - 1}, since it cannot be frequent, and count the rest."
        )
    shown = level.candidates[: lesson.set_room(level.n_joined)]
    rows = [_candidate_row(lesson, candidate) for candidate in shown]
    yield Table(["candidate", "joined from", "count", "outcome"], rows)
    if len(shown) < level.n_joined:
        yield left_out(f"Left out: {counted(level.n_joined - len(shown), 'more candidate')}.")
    frequent = level.frequent
    sets = [notation.set(frequent[row]) for row in range(lesson.set_room(len(frequent)))]
    yield Text(f"L{k} = {listed(sets, len(frequent))}" if sets else f"L{k} is empty", "am-kept")


def _candidate_row(lesson: Lesson, candidate: Candidate) -> list[str]:
    spell = lesson.notation.set
    cells = [spell(candidate.items), " + ".join(map(spell, candidate.joined))]
    if candidate.count is not None:
        return lesson.verdict(cells, candidate.count)
    return list(
        map(Out, [*cells, "–", f"✗ pruned: {spell(candidate.blame or ())} is not frequent"])
    )


def _totals(lesson: Lesson, levels: list[LevelTrace], n_worked: int) -> Iterator[Block]:
    last, n_last = (
        (levels[-1].length, len(levels[-1].frequent)) if levels else (1, len(lesson.order))
    )
    if not n_last:
        yield Text(f"L{last} is empty, so the search stops.")
    elif last == lesson.options.max_len:
        yield Text(f"--max-len {last} stops the search here.")
    elif n_last == 1:
        yield Text(f"L{last} holds one set, so there is nothing to join and the search stops.")
    else:
        yield Text(f"No two sets of L{last} differ only in their last item, so the search stops.")
    n_items = len(_items(lesson))
    totals: list[list[int | None]] = [[1, n_items, 0, n_items, len(lesson.order)]]
    for level in levels:
        n_counted = None if level.n_pruned is None else level.n_joined - level.n_pruned
        totals.append(
            [level.length, level.n_joined, level.n_pruned, n_counted, len(level.frequent)]
        )
    rows = [["–" if n is None else f"{n:,}" for n in row] for row in totals]
    yield Table(["level", "candidates", "pruned", "counted", "frequent"], rows, n_text=1)
    if n_worked < len(levels):
        yield left_out(f"Left out: the working of each level after level {n_worked + 1}.")
    if lesson.complete and len(lesson.order) > _LATTICE_ITEMS:
        yield left_out(
            f"Left out: the lattice, which is for up to {_LATTICE_ITEMS} frequent items."
        )
    if any(level.n_pruned is None for level in levels):
        yield left_out("A dash marks a level with too many candidates to prune again quickly.")


def _lattice(lesson: Lesson, levels: list[LevelTrace]) -> Iterator[Block]:
    notation, items = lesson.notation, _items(lesson)
    yield Text("Every possible itemset, joined by lines to its subsets. Counts are in brackets.")
    if len(items) > _LATTICE_ITEMS:
        dropped = counted(len(items) - len(lesson.order), "infrequent item")
        yield left_out(f"Left out: the {dropped}. No larger set that holds one is ever counted.")
        items = lesson.order.tolist()
    items = lesson.as_written(items)
    counts: dict[Codes, int | None] = {(c,): int(lesson.baskets.item_counts[c]) for c in items}
    counts |= {c.items: c.count for level in levels for c in level.candidates}
    lattice = Lattice(items, counts, lesson.min_count)

    def draw() -> "Sheet":
        from .lattice_picture import draw_lattice

        return draw_lattice(lattice, lesson.labels, lesson.width)

    lines = []
    for length, row in enumerate(lattice.rows[1:], 1):
        for fate in Fate:
            if sets := [notation.set(codes) for codes in row if lattice.fate(codes) is fate]:
                lines.append(Text(f"level {length}, {fate.value}: {listed(sets)}").text())
    yield Drawing(draw, f"The lattice of the itemsets of {notation.names(items)}", "\n".join(lines))
