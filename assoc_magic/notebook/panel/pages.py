"""The panel's tables and steps, a page at a time. Only the rows on show become Python objects."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...analysis.advice import advice
from ...analysis.run import Analysis
from ...data.itemsets import Itemsets
from ...errors import AssocError, LimitError
from ...markup import Html, html_table, tag
from ...mining.ordering import Key, first_rows, reading_rank
from ...rules.measures import STANDARD
from ...rules.ruleset import Rules
from ...runtime.kernels import Array
from ...views.tables import HEADLINE_MEASURES, WEAK_LEGEND, Table, itemset_rows, rule_rows
from .item_search import ItemSearch
from .state import Page, View

if TYPE_CHECKING:
    from ...views.explain import Step

ITEMSET_SORTS = ("count", "length")
_ADDED_COLUMNS = 3  # more would crowd out the items; sorting by a measure always shows it
_FIRST_ROWS = 200  # only these are sorted, until the user pages past them


def message_page(*sentences: str) -> Page:
    return Page(tag("div", *(tag("p", sentence) for sentence in sentences), classes="am-empty"))


def problem_page(error: AssocError) -> Page:
    """The status line has the message itself."""
    if isinstance(error, LimitError):
        return message_page("Past the limit", "Move a slider back to the right to go on.")
    return message_page("No result at these settings")


class Tables:
    """It keeps the order of the rules, so that paging and choosing do not sort them again."""

    def __init__(self, items: ItemSearch, size: int) -> None:
        self._items, self._size = items, size
        self._sorted_for: tuple[Analysis, str, bool] | None = None
        self._order = np.empty(0, np.int64)

    def rules(self, analysis: Analysis, view: View) -> Page:
        rules = analysis.rules
        if not len(rules):
            return message_page("No rules", *advice(analysis))
        if terms := self._items.terms(view.search):
            rules = rules.take(_holding(rules.itemsets, terms)[rules.whole])
        if not len(rules):
            return message_page(f"No rule has an item that matches {view.search.strip()!r}.")
        window = _Window(len(rules), view.page, self._size)
        asked = analysis, view.search, view.reverse
        if asked != self._sorted_for or len(self._order) < window.stop:
            limit = _FIRST_ROWS if window.stop <= _FIRST_ROWS else None
            self._order = rules.top(analysis.labels, analysis.sort, limit, view.reverse)
            self._sorted_for = asked
        shown = rules.take(self._order[window.start : window.stop])
        added = analysis.measures[len(STANDARD) :]
        measures = [*HEADLINE_MEASURES, analysis.sort, *added * (len(added) <= _ADDED_COLUMNS)]
        table = _grid(
            rule_rows(shown, analysis.labels, list(dict.fromkeys(measures))), 2, "am-rules"
        )
        if shown.weak().any():
            table = tag("div", table, tag("p", WEAK_LEGEND, classes="am-muted"))
        chosen_row = None if view.chosen is None else find_rule(shown, view.chosen)
        return Page(table, window.number, window.last, window.position, shown, chosen_row)

    def itemsets(self, analysis: Analysis, view: View) -> Page:
        itemsets = analysis.itemsets
        if not len(itemsets):
            return message_page("No itemsets", *advice(analysis))
        rows = np.flatnonzero(_holding(itemsets, self._items.terms(view.search)))
        if not len(rows):
            return message_page(f"No itemset has an item that matches {view.search.strip()!r}.")
        sign = 1 if view.reverse else -1
        first = itemsets.counts if view.itemset_sort == "count" else itemsets.lengths
        keys: list[Key] = [
            lambda rows: sign * first[rows],
            lambda rows: -itemsets.counts[rows],
            lambda rows: itemsets.lengths[rows],
            lambda rows: reading_rank(itemsets, rows, analysis.labels),
        ]
        window = _Window(len(rows), view.page, self._size)
        shown = itemsets.take(first_rows(keys, rows, window.stop)[window.start :])
        table = _grid(itemset_rows(shown, analysis.labels, analysis.n_baskets), 1, "am-itemsets")
        return Page(table, window.number, window.last, window.position)


def step_page(steps: Sequence["Step"], wanted: int) -> Page:
    number = min(wanted, len(steps) - 1)
    position = f"Step {number + 1:,} of {len(steps):,}"
    title = tag("p", steps[number].title, classes="am-title")
    step = tag("div", title, steps[number].html(), classes="am-one-step")
    return Page(step, number, len(steps) - 1, position)


def find_rule(rules: Rules, rule: Rules) -> int | None:
    """The row of one rule, which may come from another run on the same baskets."""
    found, wanted = rules.counts, rule.counts
    alike = (found.ab == wanted.ab[0]) & (found.a == wanted.a[0]) & (found.b == wanted.b[0])
    rows = np.flatnonzero(alike)
    for sides, (side,) in ((rules.left, rule.left), (rules.right, rule.right)):
        codes, candidates = rule.itemsets[side], rules.itemsets.take(sides[rows])
        held = np.isin(candidates.codes, codes)
        n_held = np.add.reduceat(held, candidates.offsets[:-1], dtype=np.int64)
        rows = rows[(n_held == len(codes)) & (candidates.lengths == len(codes))]
    return int(rows[0]) if len(rows) else None


class _Window:
    """The rows of one page."""

    def __init__(self, total: int, wanted: int, size: int) -> None:
        self.last = (total - 1) // size
        self.number = min(wanted, self.last)
        self.start = self.number * size
        self.stop = min(self.start + size, total)
        self.position = f"{self.start + 1:,}–{self.stop:,} of {total:,}"


def _holding(itemsets: Itemsets, terms: list[Array]) -> Array:
    mask = np.ones(len(itemsets), bool)
    for term in terms:
        mask &= itemsets.members(term) > 0
    return mask


def _grid(table: Table, n_text: int, classes: str) -> Html:
    """Rows of one height, so that nothing jumps and each lines up with its radio button."""
    header, rows = table
    clamped = [
        [*(tag("div", cell, classes="am-clamp") for cell in row[:n_text]), *row[n_text:]]
        for row in rows
    ]
    return tag("div", html_table(header, clamped, n_text), classes=f"am-grid {classes}")
