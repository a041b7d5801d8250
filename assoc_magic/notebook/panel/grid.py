"""The panel's tables as HTML. A rule's row has a star, and opens to show its detail."""

from collections.abc import Sequence

import numpy as np

from ...analysis.run import Analysis
from ...markup import Html, tag
from ...rules.ruleset import Rules
from ...views.rule_detail import rule_detail
from ...views.tables import WEAK_LEGEND, Table
from .rule_keys import RuleKey, keys_of
from .script import asking
from .state import View


def plain_grid(table: Table, n_text: int, classes: str) -> Html:
    header, rows = table
    body = [tag("tr", *_cells("td", row, n_text)) for row in rows]
    return _grid(_cells("th", header, n_text), body, n_text, classes)


class RuleGrid:
    """It numbers the rules that it shows, and the page names a clicked one by that number."""

    def __init__(self, live: bool) -> None:
        self._live = live
        self._numbers: dict[RuleKey, int] = {}
        self.shown: list[RuleKey] = []
        self._detail: tuple[RuleKey, Html] | None = None

    def html(self, rules: Rules, table: Table, n_text: int, analysis: Analysis, view: View) -> Html:
        """The table has a row for each rule."""
        (header, rows), body = table, []
        for place, (key, row) in enumerate(zip(keys_of(rules, analysis), rows, strict=True)):
            body.append(self._row(key, "".join(_cells("td", row, n_text)), view))
            if key == view.chosen:
                detail = self._detail_of(rules.take(np.array([place])), key, analysis)
                cell = Html(f'<td colspan="{len(header) + 1}">{detail}</td>')
                body.append(tag("tr", cell, classes="am-opened"))
        head = [tag("th", classes="am-star"), *_cells("th", header, n_text)]
        grid = _grid(head, body, n_text, "am-rules")
        legend = tag("p", WEAK_LEGEND, classes="am-muted") if rules.weak().any() else ""
        return Html(grid + legend)

    def _row(self, key: RuleKey, cells: str, view: View) -> Html:
        starred = key in view.starred
        if not self._live:
            return tag("tr", tag("td", "★" * starred, classes="am-star"), Html(cells))
        if key not in self._numbers:
            self._numbers[key] = len(self.shown)
            self.shown.append(key)
        number, expanded = self._numbers[key], str(key == view.chosen).lower()
        star = (
            f'<input type="checkbox" title="Star this rule" {asking("star", rule=number)}'
            f"{' checked' * starred}>"
        )
        return Html(
            f'<tr tabindex="0" aria-expanded="{expanded}" {asking("choose", rule=number)}>'
            f'<td class="am-star"><label>{star}</label></td>{cells}</tr>'
        )

    def _detail_of(self, rule: Rules, key: RuleKey, analysis: Analysis) -> Html:
        """It scans the baskets, so the last one is kept."""
        if self._detail is None or self._detail[0] != key:
            self._detail = key, rule_detail(rule, analysis.baskets)
        return self._detail[1]


def _cells(kind: str, row: Sequence[str], n_text: int) -> list[Html]:
    return [
        tag(kind, cell, classes="am-text" if place < n_text else "am-number")
        for place, cell in enumerate(row)
    ]


def _grid(header: Sequence[Html], body: Sequence[Html], n_text: int, classes: str) -> Html:
    """With several columns of text, a narrow window stacks each row's cells."""
    table = tag("table", tag("thead", tag("tr", *header)), tag("tbody", *body))
    return tag("div", table, classes=f"am-grid {classes}" + " am-stacking" * (n_text > 1))
