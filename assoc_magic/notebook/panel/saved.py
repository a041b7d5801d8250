"""A still copy of a panel, which is what a notebook shows once it has no kernel."""

from base64 import b64encode
from contextlib import suppress
from typing import Any

from ...errors import AssocError
from ...markup import Html, page, tag
from ...views import rule_detail
from .explorer import Explorer
from .pages import Tables
from .state import ITEMSETS, RULES, View
from .style import SAVED_STYLE
from .viewer import counts_html


def saved_copy(explorer: Explorer, rows: int, name: str) -> dict[str, Any]:
    """A MIME bundle. The live panel's style hides the class ``name`` for as long as it is there."""
    screen, view, analysis = explorer.screen, explorer.view, explorer.analysis
    tables = Tables(explorer.items, rows)
    parts: list[object] = [counts_html(screen), tag("p", tag("code", screen.line))]
    bundle = {"text/plain": "\n".join(filter(None, [screen.line, screen.problem]))}
    if screen.problem:
        parts.append(tag("p", screen.problem, classes="am-note"))
    if screen.n_itemsets is not None:
        parts.insert(1, tag("p", analysis.describe(), classes="am-muted"))
        bundle["text/plain"] += "\n" + analysis.describe()
        if screen.strip is not None:
            parts.append(screen.strip.html("Support, confidence and the threshold map"))
            bundle["image/png"] = b64encode(screen.strip.png).decode()
        if screen.plot is not None:
            parts.append(screen.plot.html(f"The {view.kind} plot"))
        for title, table in ((RULES, tables.rules), (ITEMSETS, tables.itemsets)):
            with suppress(AssocError):
                first = table(analysis, View())
                position = tag("span", f" {first.position}", classes="am-muted")
                parts += [tag("p", title, position, classes="am-heading"), Html(first.html)]
        parts.append(Html(screen.detail))
    parts.append(
        tag("p", "This is a still copy. Run the cell for live sliders.", classes="am-muted")
    )
    style = SAVED_STYLE + rule_detail.STYLE
    bundle["text/html"] = str(tag("div", page(*parts, style=style), classes=f"am-saved {name}"))
    return bundle
