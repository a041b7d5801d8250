"""What was read, the counts, the signs of work under way, and the line that reproduces a panel."""

import re

from ...analysis.run import Analysis
from ...markup import Html, tag
from ...options import Affects
from ...views.report import notes_html
from .parts import label
from .state import Screen

# The style sheet shows the button's title as its text.
_COPY = Html(
    '<button class="jupyter-button" title="Copy" onclick="'
    "getSelection().selectAllChildren(this.previousSibling);"
    """if (document.execCommand('copy')) this.title = 'Copied'"></button>"""
)
_NARROWED = "These rules were filtered or drilled in Python, which the line below does not repeat."
_FILTERED = " Any change of settings starts again from all the rules."
_WAITING = tag("div", "Waiting: the kernel is busy…", classes="am-waiting")  # the script shows it


class Header:
    """The baskets as they were read, with the notes on them."""

    def __init__(self) -> None:
        self.widget = label("", "am-header")
        self._shown_for: object = None

    def show(self, analysis: Analysis) -> None:
        key = analysis.options.changed(Affects.ITEMS), analysis.notes, analysis.is_filtered
        if key != self._shown_for:
            self._shown_for = key
            summary = tag("p", analysis.baskets.describe(), classes="am-muted")
            parts = [summary, notes_html(analysis)]
            if analysis.is_filtered or analysis.source is not analysis.source.as_read:
                parts.append(
                    tag("p", _NARROWED, _FILTERED * analysis.is_filtered, classes="am-note")
                )
            self.widget.value = tag("div", *parts)


def line_html(line: str) -> Html:
    """A flag is not broken at its hyphens."""
    pieces = re.split(r"((?<= )--?[a-z-]+)", line)
    words = (tag("span", piece) if k % 2 else piece for k, piece in enumerate(pieces))
    return tag("div", tag("code", *words), _COPY, classes="am-line")


def counts_html(screen: Screen) -> Html:
    def count(number: int | None, noun: str) -> Html:
        figure = tag("b", "–" if number is None else f"{number:,}")
        return tag("span", figure, f" {noun}{'s' * (number != 1)}", classes=f"am-n-{noun}s")

    both = count(screen.n_rules, "rule"), " ", count(screen.n_itemsets, "itemset")
    return tag("div", *both, classes="am-counts")


def status_html(screen: Screen, warning: str) -> Html:
    """The page's style dims whatever this marks as stale."""
    signs = [_WAITING]
    if screen.stale_tables or screen.stale_pictures:
        doing, done = screen.progress or ("Updating", None)
        value = "" if done is None else f' value="{done:.2f}"'
        bar = Html(f"<progress{value}></progress>" if screen.progress else "")
        stale = (
            "am-stale-tables" * screen.stale_tables + " am-stale-pictures" * screen.stale_pictures
        )
        signs.insert(0, tag("div", f"{doing}…", bar, classes=f"am-busy {stale}"))
    message = "\n".join(filter(None, [screen.complaint, screen.problem, warning]))
    problem = tag("div", message, classes="am-problem") if message else ""
    first = tag("div", counts_html(screen), *signs, classes="am-tally")
    return tag(
        "div", first, problem, classes="am-status" + " am-failed" * (screen.n_itemsets is None)
    )
