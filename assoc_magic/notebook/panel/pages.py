"""What each tab shows, a page at a time. Only the rows on show become Python objects."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ...analysis.advice import advice
from ...analysis.findings import findings, has_findings
from ...analysis.run import Analysis
from ...errors import AssocError, LimitError, counted
from ...markup import Html, tag
from ...mining.ordering import Key, first_rows, reading_rank
from ...rules.context import itemset_measures
from ...rules.ruleset import Rules
from ...views.comparison import comparison_sections
from ...views.findings import findings_section
from ...views.sections import with_names_bold
from ...views.tables import itemset_rows, measure_text, rule_rows, shown_measures
from .grid import RuleGrid, plain_grid
from .item_search import holding
from .pictures import drawing
from .rule_keys import at_level_of, holds_rule, keys_of, rules_of
from .state import COMPARE, FINDINGS, ITEMSETS, PLOTS, RULES, STARRED, STEPS, TABS, Page, View

if TYPE_CHECKING:
    from ...views.explain import Step

ITEMSET_SORTS = ("count", "length")
_FIRST_ROWS = 200  # only these are sorted, until the user pages past them


def tabs_for(analysis: Analysis, plots: bool) -> list[str]:
    """The tabs that have something to show for this data."""
    wanted = {FINDINGS: has_findings(analysis), COMPARE: analysis.baskets.groups, PLOTS: plots}
    return [tab for tab in TABS if wanted.get(tab, True)]


def message_page(*sentences: str) -> Page:
    return Page(tag("div", *(tag("p", sentence) for sentence in sentences), classes="am-empty"))


def problem_page(error: AssocError) -> Page:
    """The status line has the message itself."""
    if isinstance(error, LimitError):
        return message_page("Past the limit", "Move a slider back to the right to go on.")
    return message_page("No result at these settings")


class Pages:
    """It keeps the rules' order and the steps, so that paging does not make them again."""

    def __init__(self, size: int, order: Any, live: bool = True) -> None:
        self._size, self._item_order, self.grid = size, order, RuleGrid(live)
        self._sorted_for: tuple[Analysis, str, bool] | None = None
        self._order = np.empty(0, np.int64)
        self._steps: tuple[tuple[Analysis, int], Sequence[Step]] | None = None

    def page(self, analysis: Analysis, view: View) -> Page:
        make = {
            FINDINGS: self._findings,
            RULES: self._rules,
            ITEMSETS: self._itemsets,
            COMPARE: self._comparison,
            STARRED: self._starred,
            PLOTS: self._spot,
            STEPS: self._step,
        }
        try:
            return make[view.tab](analysis, view)
        except LimitError as error:
            return problem_page(error)
        except AssocError as error:
            return message_page("Nothing to show here", str(error))

    def _findings(self, analysis: Analysis, view: View) -> Page:
        rules, section = findings(analysis).rules, findings_section(analysis)
        assert section is not None
        if not len(rules):
            return message_page("No findings", f"Findings: {section.remark}.")
        rows: list[list[str]] = [[tag("span", *with_names_bold(line))] for line in section.lines]
        header = [f"Findings, {section.remark}"]
        table = self.grid.html(rules, (header, rows), 1, analysis, view)
        legend = tag("p", section.legend, classes="am-muted")
        return Page(tag("div", table, legend, classes="am-findings"))

    def _rules(self, analysis: Analysis, view: View) -> Page:
        rules = analysis.rules
        if view.search.strip():
            rules = rules.take(holding(rules.itemsets, analysis.baskets, view.search)[rules.whole])
        window = _Window(len(rules), view.page, self._size)
        asked = analysis, view.search, view.reverse
        if len(rules) and (asked != self._sorted_for or len(self._order) < window.stop):
            limit = _FIRST_ROWS if window.stop <= _FIRST_ROWS else None
            self._order = rules.top(analysis.labels, analysis.sort, limit, view.reverse)
            self._sorted_for = asked
        shown = rules.take(self._order[window.rows])
        if len(shown):
            page = window.page(self._table(shown, analysis, view))
        else:
            page = _nothing("rule", len(analysis.rules), analysis, view)
        return replace(page, html=page.html + self._chosen_apart(shown, analysis, view))

    def _chosen_apart(self, shown: Rules, analysis: Analysis, view: View) -> str:
        """The open rule stays in sight when the sliders take it off the page."""
        if view.chosen is None or view.chosen in keys_of(shown, analysis):
            return ""
        rule = rules_of([view.chosen], analysis)
        words = "The rule that you opened is on another page."
        if not holds_rule(analysis, view.chosen, rule):
            words = "The current settings leave this rule out."
        return tag("div", tag("p", words, classes="am-note"), self._table(rule, analysis, view))

    def _itemsets(self, analysis: Analysis, view: View) -> Page:
        itemsets = analysis.itemsets
        rows = np.flatnonzero(holding(itemsets, analysis.baskets, view.search))
        if not len(rows):
            return _nothing("itemset", len(itemsets), analysis, view)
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
        header, cells = itemset_rows(shown, analysis.labels, analysis.n_baskets)
        for name, column in itemset_measures(analysis.baskets, shown).items():
            header.append(name)
            for row, value in zip(cells, column.tolist(), strict=True):
                row.append(measure_text(name, value))
        return window.page(plain_grid((header, cells), 1, "am-itemsets"))

    def _comparison(self, analysis: Analysis, view: View) -> Page:
        len(analysis.rules)  # past the limit, this says so
        parts = []
        for section in comparison_sections(analysis, self._size):
            parts.append(replace(section, table=None, legend="").html())
            if section.table:
                parts.append(plain_grid(section.table, section.n_text, "am-compared"))
                parts.append(tag("p", section.legend, classes="am-muted"))
        return Page(tag("div", *parts))

    def _starred(self, analysis: Analysis, view: View) -> Page:
        keys = at_level_of(view.starred, analysis)
        others = len(view.starred) - len(keys)
        elsewhere = f"You have starred {counted(others, 'rule')} at other levels." * bool(others)
        if not keys:
            how = "Click the star beside a rule to keep it here, wherever the sliders go."
            return message_page("No starred rules", elsewhere or how)
        table = self._table(rules_of(keys, analysis), analysis, view)
        return Page(tag("div", table, tag("p", elsewhere, classes="am-muted")))

    def _spot(self, analysis: Analysis, view: View) -> Page:
        if view.spot is None:
            return Page()
        rules = view.spot.rules
        window = _Window(len(rules), view.page, self._size)
        table = self._table(rules.take(np.arange(window.start, window.stop)), analysis, view)
        heading = tag("p", view.spot.title, classes="am-heading")
        return window.page(tag("div", heading, table, classes="am-opened"))

    def _step(self, analysis: Analysis, view: View) -> Page:
        from ...views.explain import steps

        with drawing:
            if self._steps is None or self._steps[0] != (analysis, view.width):
                self._steps = (analysis, view.width), steps(analysis, self._item_order, view.width)
            keys = tuple(step.title for step in self._steps[1])
            number = view.step_among(keys)
            step = self._steps[1][number]
            parts = [tag("p", step.title, classes="am-title"), step.html()]
        if view.trail and view.trail[-1] not in keys:
            gone = "The step that you were on is not needed at these settings."
            parts.insert(0, tag("p", gone, classes="am-note"))
        position = f"Step {number + 1:,} of {len(keys):,}"
        return Page(
            tag("div", *parts, classes="am-one-step"), number, len(keys) - 1, position, keys
        )

    def _table(self, rules: Rules, analysis: Analysis, view: View) -> Html:
        table = rule_rows(rules, analysis.labels, shown_measures(analysis))
        return self.grid.html(rules, table, 2, analysis, view)


def _nothing(noun: str, unsearched: int, analysis: Analysis, view: View) -> Page:
    if unsearched:
        return message_page(f"No {noun} has an item that matches {view.search.strip()!r}.")
    return message_page(f"No {noun}s", *advice(analysis))


class _Window:
    """The rows of one page."""

    def __init__(self, total: int, wanted: int, size: int) -> None:
        self._total, self._last = total, max(total - 1, 0) // size
        self._number = min(wanted, self._last)
        self.start = self._number * size
        self.stop = min(self.start + size, total)
        self.rows = slice(self.start, self.stop)

    def page(self, html: str) -> Page:
        position = f"{self.start + 1:,}–{self.stop:,} of {self._total:,}"
        return Page(html, self._number, self._last, position)
