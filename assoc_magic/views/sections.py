"""A headed part of the report, as HTML and as text."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..markup import Html, html_table, printable, tag, text_table
from .tables import Table

Sentence = Sequence[str]  # its pieces, of which every second one is an item's name

_WIDE = 9  # with more columns, a table scrolls sideways and leaves the names their room


@dataclass
class Section:
    heading: str
    remark: str
    table: Table | None = None
    n_text: int = 1  # the table's columns of text, which come before those of numbers
    legend: str = ""
    lines: Sequence[Sentence] = ()  # listed above the table

    def html(self) -> Html:
        remark = tag("span", f" · {self.remark}", classes="am-muted")
        parts = [tag("p", self.heading, remark, classes="am-heading")]
        if self.lines:
            parts.append(tag("ol", *(tag("li", *with_names_bold(line)) for line in self.lines)))
        if self.table:
            classes = "am-scroll" + " am-wide" * (len(self.table[0]) > _WIDE)
            parts.append(tag("div", html_table(*self.table, self.n_text), classes=classes))
        if self.legend:
            parts.append(tag("p", self.legend, classes="am-muted"))
        return tag("div", *parts)

    def text(self) -> str:
        parts = [
            printable(f"{self.heading}: {self.remark}"),
            *(printable(f"{k:2}. {''.join(line)}") for k, line in enumerate(self.lines, 1)),
            text_table(*self.table, self.n_text) if self.table else "",
            printable(self.legend),
        ]
        return "\n".join(filter(None, parts))


def with_names_bold(line: Sentence) -> list[str]:
    return [tag("b", piece) if k % 2 else piece for k, piece in enumerate(line)]
