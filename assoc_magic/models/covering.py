"""An ordered list of class rules: take the best rule, set its rows aside, and repeat."""

import math
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from ..runtime.jobs import checkpoint
from ..runtime.kernels import Array
from .class_rules import Found, Rows, Rule, best_rule

_BREADTHS = (0.002, 0.03, 0.3)  # a list is made at each: from narrow, sure rules to broad ones
_PRICE = (
    0.1  # of a condition, in the root of the errors: the noisier the data, the more it must save
)
_MOST_CLASSES = 10  # tried for each rule, commonest first
_MOST_ROWS = 50_000  # of a longer table, so many choose the rules


def learn(rows: Rows, max_rules: int, max_lhs: int) -> list[Rule]:
    """The list that makes the fewest errors for its length."""
    if not rows.features:
        return []
    if len(rows.classes) > _MOST_ROWS:
        rows = rows.take(np.random.default_rng(0).choice(len(rows.classes), _MOST_ROWS, False))
    passing, n_classes = cache(rows.passing), int(rows.classes.max()) + 1

    def cost(rules: list[Rule]) -> float:
        counts = class_counts(list(map(passing, rules)), rows.classes, n_classes)
        errors = int(counts.sum() - counts.max(axis=1).sum())
        return math.sqrt(errors + 4) + _PRICE * sum(map(len, rules))

    def pruned(rules: list[Rule]) -> list[Rule]:
        while rules and cost(shorter := min(_shorter(rules), key=cost)) <= cost(rules):
            checkpoint()
            rules = shorter
        return rules

    lists = [pruned(list(_cover(rows, max_rules, max_lhs, breadth))) for breadth in _BREADTHS]
    return [tuple(sorted(rule, key=_reading_order)) for rule in min(lists, key=cost)]


def first_match(passing: Sequence[Array], n_rows: int) -> Array:
    """From a mask for each rule, each row's first rule, or ``len(passing)`` for the default."""
    numbers = np.full(n_rows, len(passing))
    for number in reversed(range(len(passing))):
        numbers[passing[number]] = number
    return numbers


def class_counts(passing: Sequence[Array], classes: Array, n_classes: int) -> Array:
    """For each rule and then the default, the rows of each class that it is the first to match."""
    cells = first_match(passing, len(classes)) * n_classes + classes
    return np.bincount(cells, minlength=(len(passing) + 1) * n_classes).reshape(-1, n_classes)


def _cover(rows: Rows, max_rules: int, max_lhs: int, breadth: float) -> Iterator[Rule]:
    for _ in range(max_rules):
        checkpoint("Mining class rules")
        counts = np.bincount(rows.classes)
        commonest = np.argsort(-counts, kind="stable")[:_MOST_CLASSES].tolist()
        wanted = [each for each in commonest if 0 < counts[each] < len(rows.classes)]
        found = (best_rule(rows, each, max_lhs, breadth) for each in wanted)
        if not (rule := max(found, key=lambda each: each.merit, default=Found()).rule):
            return
        yield rule
        rows = rows.take(np.flatnonzero(~rows.passing(rule)))


def _shorter(rules: list[Rule]) -> Iterator[list[Rule]]:
    """The list without its end, without one rule, or without one condition."""
    for k, rule in enumerate(rules):
        yield rules[:k]
        yield rules[:k] + rules[k + 1 :]
        for place in range(len(rule) if len(rule) > 1 else 0):
            yield [*rules[:k], rule[:place] + rule[place + 1 :], *rules[k + 1 :]]


def _reading_order(condition: tuple[int, str, object]) -> tuple[int, bool, str]:
    column, test, value = condition
    return column, test != ">", str(value)
