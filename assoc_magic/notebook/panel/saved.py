"""A still copy of a panel, which is what a notebook shows once it has no kernel."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from IPython.display import DisplayHandle

from ...markup import Html, page, tag
from ...runtime.jobs import checkpoint
from ...views.plots.canvas import Picture
from ...views.report import notes_html
from . import host
from .explorer import Explorer
from .pages import Pages
from .script import Script
from .state import COMPARE, FINDINGS, ITEMSETS, RULES, STARRED, STEPS
from .status import counts_html
from .style import STILL_STYLE

Bundle = dict[str, Any]  # by MIME type

_LEFT_BEHIND = (
    "This page was reloaded, so saving the notebook no longer keeps what you change here. "
    "To keep it, copy the line below into the cell, add --panel, and run the cell."
)


def still_copy(
    explorer: Explorer, pages: Pages, tabs: Sequence[str], line: str, name: str
) -> Bundle:
    """The live panel's style hides the class ``name`` for as long as the panel works."""
    screen, view, analysis = explorer.screen, explorer.view, explorer.analysis
    parts: list[object] = [counts_html(screen), tag("p", tag("code", line))]
    bundle = {"text/plain": "\n".join(filter(None, [line, screen.problem]))}
    if screen.problem:
        parts.append(tag("p", screen.problem, classes="am-note"))
    if screen.n_itemsets is not None:
        parts[1:1] = tag("p", analysis.describe(), classes="am-muted"), notes_html(analysis)
        bundle["text/plain"] += "\n" + analysis.describe()
        if screen.strip is not None:
            parts.append(_picture(screen.strip, "Support, confidence and the threshold map"))
            bundle["image/png"] = b64encode(screen.strip.png).decode()
        if screen.plot is not None:
            parts.append(_picture(screen.plot, f"The {view.kind} plot"))
        always = [STARRED] * bool(view.starred) + [FINDINGS, RULES, ITEMSETS]
        for tab in dict.fromkeys([view.tab, *(tab for tab in always if tab in tabs)]):
            checkpoint()  # a move of a slider need not wait for the rest
            parts += _tab(explorer, pages, tab)
    parts.append(
        tag("p", "This is a still copy. Run the cell for live sliders.", classes="am-muted")
    )
    copy = tag("div", page(*parts, style=STILL_STYLE), classes=f"am-saved {name}")
    return bundle | {"text/html": str(copy)}


def _picture(picture: Picture, alt: str) -> Html:
    return tag("div", picture.html(alt), classes="am-picture")


def _tab(explorer: Explorer, pages: Pages, tab: str) -> list[Html]:
    """The open tab as it stands, or another's first page."""
    view = explorer.view
    if tab != view.tab:
        view = replace(view, tab=tab, page=0, chosen=None)
    drawn = tab in (STEPS, COMPARE)  # these have no controls in them, and are slow to make again
    shown = explorer.screen.page if drawn else pages.page(explorer.analysis, view)
    search = view.search.strip() if tab in (RULES, ITEMSETS) else ""
    remark = tag(
        "span", f" {shown.position}", f" that match “{search}”" * bool(search), classes="am-muted"
    )
    return [tag("p", tab, remark, classes="am-heading"), Html(shown.html)] if shown.html else []


class StillOutput:
    """The output that holds the still copy, and follows the panel.

    A page takes updates only of outputs that it saw arrive. After a reload the script writes them
    into the notebook and, where it cannot, ``warning`` tells the user.
    """

    def __init__(self, copy: Callable[[], Bundle], script: Script) -> None:
        self._copy, self._script = copy, script
        self._handle, self._metadata = DisplayHandle(), {"assoc_magic": {"panel": script.name}}
        self._sent: Bundle | None = None  # None until it is displayed
        self._first_page: str | None = None
        self._scripted_pages: set[str | None] = set()

    def display(self) -> None:
        self._sent = self._copy()
        self._first_page = host.page_id() if host.in_editor() else None
        self._handle.display(self._sent, raw=True, metadata=self._metadata)

    def follow_by_script(self) -> bool:
        """Note that the page in hand can be written to. It is behind, unless it is the first."""
        if self._sent is None or host.page_id() == self._first_page:
            return False
        self._scripted_pages.add(host.page_id())
        self._sent = {}
        return True

    def warning(self) -> str:
        followed = {None, self._first_page, *self._scripted_pages}
        return _LEFT_BEHIND if self._first_page and host.page_id() not in followed else ""

    def update(self) -> None:
        if self._sent is None or not host.in_kernel() or (new := self._copy()) == self._sent:
            return
        self._sent = new
        self._handle.update(new, raw=True, metadata=self._metadata)
        if self._scripted_pages:
            self._script.tell("still", data=new, metadata=self._metadata)
