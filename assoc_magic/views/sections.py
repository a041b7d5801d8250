"""A headed part of the report, as HTML and as text."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..markup import Html, html_table, printable, tag, text_table
from .tables import Table


@dataclass
class Section:
    heading: str
    remark: str
    table: Table | None = None
    n_text: int = 1  # the table's columns of text, which come before those of numbers
    legend: str = ""
    lines: Sequence[str] = ()  # sentences, listed above the table

    def html(self) -> Html:
        remark = tag("span", f" · {self.remark}", classes="am-muted")
        return tag(
            "div",
            tag("p", self.heading, remark, classes="am-heading"),
            tag("ol", *(tag("li", line) for line in self.lines)) if self.lines else "",
            html_table(*self.table, self.n_text) if self.table else "",
            tag("p", self.legend, classes="am-muted") if self.legend else "",
        )

    def text(self) -> str:
        parts = [
            printable(f"{self.heading}: {self.remark}"),
            *(printable(f"{k:2}. {line}") for k, line in enumerate(self.lines, 1)),
            text_table(*self.table, self.n_text) if self.table else "",
            printable(self.legend),
        ]
        return "\n".join(filter(None, parts))
