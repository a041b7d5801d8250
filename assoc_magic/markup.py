"""What every HTML and text view shares: the page style, tables, and the spelling of numbers.

Colours derive from the page's text colour, so light and dark themes both work. Class names only
decorate: where a viewer strips styles, as GitHub does, the plain tables still read.
"""

import math
import unicodedata
from collections.abc import Sequence
from html import escape
from typing import Any

STYLE = """
.am{font-family:var(--jp-ui-font-family,system-ui,sans-serif);font-size:13px;line-height:1.45;
 --am-line:rgba(128,128,128,.28);--am-wash:rgba(128,128,128,.09);--am-accent:#3987c9;
 --am-warn:#d17a00;max-width:1000px}
.am.am :is(p,td){white-space:pre-wrap}
.am.am p{margin:.3em 0;text-align:left;font-size:inherit}
.am.am .am-title{font-size:15px;font-weight:600}
.am.am .am-heading{font-weight:600;margin:1em 0 .2em}
.am .am-muted{opacity:.72;font-weight:400}
.am.am .am-note{border-left:3px solid var(--am-warn);padding:.15em .6em;margin:.4em 0}
.am.am code{background:var(--am-wash);color:inherit;padding:0 .3em;border-radius:3px;font-size:12px;
 white-space:pre-wrap}
.am.am table{border-collapse:collapse;table-layout:auto;margin:0;font-size:inherit;color:inherit;
 font-variant-numeric:tabular-nums}
.am.am.am tr{background:none}
.am.am.am tbody tr:hover{background:var(--am-wash)}
.am.am th,.am.am td{padding:.22em .7em;text-align:left;border:0;vertical-align:top;
 border-bottom:1px solid var(--am-line);overflow-wrap:anywhere;max-width:none}
.am.am th{font-weight:600;white-space:nowrap}
.am.am .am-number{text-align:right;white-space:nowrap}
.am .am-scroll{overflow-x:auto}
.am.am .am-scroll td{overflow-wrap:break-word}
.am.am .am-wide table{width:max-content}
.am.am .am-wide td{max-width:26em}
.am.am ol{margin:.2em 0;padding-left:2em;list-style:decimal}
.am.am li{margin:.15em 0;white-space:pre-wrap;overflow-wrap:anywhere}
.am.am summary{cursor:pointer}
""".replace("\n", "")


class Html(str):
    """Text that is already markup. Any other text is escaped on its way into a page."""


def can_display(mime_type: str) -> bool:
    """Whether IPython shows this kind of output. In a terminal it shows only text."""
    from IPython.core.interactiveshell import InteractiveShell

    formatter: Any = InteractiveShell.instance().display_formatter
    return mime_type in formatter.active_types


def html(text: object) -> Html:
    return text if isinstance(text, Html) else Html(escape(str(text)))


def tag(name: str, *children: object, classes: str = "") -> Html:
    """An element.

    >>> tag("p", "a<b", classes="am-note")
    '<p class="am-note">a&lt;b</p>'
    """
    attribute = f' class="{classes}"' if classes else ""
    return Html(f"<{name}{attribute}>{''.join(map(html, children))}</{name}>")


def page(*children: object, style: str = "") -> Html:
    """A styled block that MathJax leaves alone."""
    sheet = tag("style", Html(STYLE + style))
    return tag("div", sheet, *children, classes="am tex2jax_ignore mathjax_ignore")


def html_table(header: Sequence[object], rows: Sequence[Sequence[object]], n_text: int = 1) -> Html:
    """A table whose first ``n_text`` columns are text, and whose others are numbers."""

    def line(kind: str, cells: Sequence[object]) -> Html:
        classes = [""] * n_text + ["am-number"] * len(cells)
        return tag("tr", *(tag(kind, cell, classes=classes[k]) for k, cell in enumerate(cells)))

    body = tag("tbody", *(line("td", row) for row in rows))
    head = tag("thead", line("th", header))
    return tag("table", head, body, classes="tex2jax_ignore mathjax_ignore")


def text_table(header: Sequence[object], rows: Sequence[Sequence[object]], n_text: int = 1) -> str:
    """The same for a terminal.

    >>> print(text_table(["item", "n"], [["茶", 12], ["bread", 3]]))
    item    n
    茶     12
    bread   3
    """
    lines = [[printable(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(text_width, column)) for column in zip(*lines, strict=True)]

    def padded(k: int, cell: str) -> str:
        gap = " " * (widths[k] - text_width(cell))
        return cell + gap if k < n_text else gap + cell

    return "\n".join("  ".join(map(padded, range(len(line)), line)).rstrip() for line in lines)


def printable(text: str) -> str:
    """Text with its control characters spelt out, so that a terminal does not act on them."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) == "Cc" else c for c in text)


def text_width(text: str) -> int:
    """The terminal cells that some text takes."""
    return sum(
        1 + (unicodedata.east_asian_width(c) in "WF") - bool(unicodedata.combining(c)) for c in text
    )


def number(value: float) -> str:
    """A measure's value for people to read.

    >>> [number(v) for v in (12345, 35.7158, 0.00193, 1.2e-25, 1.0, float("inf"), float("nan"))]
    ['12,345', '35.7', '0.00193', '1.2e-25', '1', '∞', '–']
    """
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    return f"{value:,.0f}" if abs(value) >= 999.5 else f"{value:.3g}"


def money(amount: float) -> str:
    """An amount, to the cent if it is small.

    >>> money(65012.4), money(12.5)
    ('65,012', '12.50')
    """
    return f"{amount:,.{0 if abs(amount) >= 100 else 2}f}" if math.isfinite(amount) else "–"
