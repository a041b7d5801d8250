"""A panel without its widgets: it turns the latest settings and view into a ``Screen``."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ...analysis.run import Analysis
from ...errors import AssocError, counted
from ...markup import tag
from ...runtime.jobs import Cancelled, job
from ...views.rule_detail import rule_detail
from . import pages
from .item_search import ItemSearch
from .pictures import Pictures, drawing
from .state import ITEMSETS, PLOTS, RULES, STEPS, Page, Screen, Settings, View
from .worker import Worker

_QUIET_SECONDS = 0.2
# Drawing holds the interpreter, so the kernel gets this long to send the tables first.
_SENDING_SECONDS = 0.006
# While requests keep coming, the pictures are still redrawn this often.
_PICTURE_SECONDS = 0.25

Parts = dict[str, Any]  # of a screen, by name
_NO_TABLES: Parts = {
    "n_itemsets": None,
    "n_rules": None,
    "problem": "",
    "page": Page(),
    "detail": "",
}

_log = logging.getLogger(__name__)


class Explorer:
    """Its owner can set three hooks.

    ``on_request`` follows each change, on the caller's thread. ``on_screen`` follows each new
    screen, from either thread but one at a time. ``on_rest`` is called by the idle worker.
    """

    def __init__(
        self, analysis: Analysis, view: View, rows: int, plots: bool = True, order: Any = None
    ) -> None:
        self.baskets, self.items = analysis.baskets, ItemSearch(analysis.baskets)
        self.analysis = analysis  # the latest, which carries the loosest counts known
        self.settings, self.view, self.screen = Settings.of(analysis), view, Screen()
        self.on_request: Callable[[], None] = lambda: None
        self.on_screen: Callable[[], None] = lambda: None
        self.on_rest: Callable[[], None] = lambda: None
        self.exploring = False  # whether to fill in the threshold map in idle time
        self._tables, self._order = pages.Tables(self.items, rows), order
        self._pictures = Pictures(analysis) if plots else None
        self._drawn_at = 0.0
        self._refusal: tuple[Settings, AssocError] | None = None
        self._steps: tuple[Analysis, Sequence[Any]] | None = None
        self._detail: tuple[object, str] | None = None
        self._lock = threading.RLock()
        self._worker = Worker(self._refresh, [self._rest, self._explore])

    def change(self, **changes: Any) -> None:
        """Set the algorithm or some mining options. A bad value raises, and changes nothing."""
        with self._lock:
            settings = self.settings.updated(**changes)
            support, total = settings.options.min_support, max(len(self.baskets), 1)
            if "min_support" in changes and support and support.count(total) > total:
                raise AssocError(
                    f"The data has only {counted(len(self.baskets), 'basket')}: "
                    "give a lower support, or a share such as 5%."
                )
            if settings != self.settings:
                self.settings, self.view = settings, replace(self.view, page=0)
                self._worker.request(cancel=True)
                self._show(stale_tables=True, stale_pictures=True)
            else:
                self._show()
        self.on_request()

    def look(self, **changes: Any) -> None:
        """Change the view. Any mining goes on."""
        with self._lock:
            self.view = replace(self.view, **changes)
            self._worker.request()
            self._show(stale_tables=True)
        self.on_request()

    def turn(self, by: int) -> None:
        """Move some pages or steps forward or back, and no further than the ends."""
        name, last = "step" if self.view.tab == STEPS else "page", self.screen.page.last
        self.look(**{name: max(min(min(getattr(self.view, name), last) + by, last), 0)})

    def choose(self, row: int | None) -> None:
        """Show the detail of a rule on the current page."""
        page = self.screen.page
        if page.rules and row is not None and row < len(page.rules) and row != page.chosen_row:
            self.look(chosen=page.rules.take(np.array([row])))

    def wait(self, seconds: float | None = None) -> bool:
        """Wait until the screen is up to date, and say whether it is."""
        return self._worker.wait(seconds)

    def current(self) -> Analysis:
        """The analysis at the current settings, or the error that a fresh run would raise."""
        self.wait()
        return self._mined(self.settings)

    def close(self) -> None:
        self._worker.close()
        if self._pictures is not None:
            self._pictures.close()
        self._pictures = self._steps = None

    def _show(self, **changes: Any) -> None:
        with self._lock:
            if not self._worker.closed:
                self.screen = replace(self.screen, **changes)
                self.on_screen()

    def _mined(self, settings: Settings) -> Analysis:
        if self._refusal is None or self._refusal[0] is not settings:
            try:
                self.analysis = settings.run(self.analysis)
                return self.analysis
            except AssocError as error:
                self._refusal = settings, error
        raise self._refusal[1].with_traceback(None)

    def _refresh(self, cancel: threading.Event) -> None:
        with self._lock:
            settings, view = self.settings, self.view
        analysis = None
        with suppress(Cancelled), job(_Progress(self._show), cancel, _QUIET_SECONDS):
            with _surviving(_NO_TABLES) as parts:
                analysis = self._fill_tables(parts, settings, view)
            with self._lock:
                stale = settings is not self.settings or view is not self.view
                redraw = self.screen.stale_pictures or view.tab == PLOTS
                self._show(**parts, stale_tables=stale, stale_pictures=redraw, progress=None)
            overdue = time.monotonic() > self._drawn_at + _PICTURE_SECONDS
            if self._worker.superseded(_SENDING_SECONDS) and not overdue:
                return
            with _surviving({"strip": None, "plot": None}) as parts:
                parts |= self._drawings(analysis, view)
            self._drawn_at = time.monotonic()
            with self._lock:
                self._show(**parts, stale_pictures=settings is not self.settings, progress=None)

    def _fill_tables(self, parts: Parts, settings: Settings, view: View) -> Analysis | None:
        analysis = None
        parts |= _NO_TABLES | {"line": settings.line(self.baskets)}
        try:
            analysis = self._mined(settings)
            parts["n_itemsets"] = len(analysis.itemsets)
            parts["n_rules"] = len(analysis.rules)
            parts["detail"] = self._chosen_detail(view) if view.tab == RULES else ""
        except AssocError as error:
            parts |= {"problem": str(error), "page": pages.problem_page(error)}
        if analysis is not None and not (parts["problem"] and view.tab == RULES):
            parts["page"] = self._page(analysis, view)
        return analysis

    def _page(self, analysis: Analysis, view: View) -> Page:
        if view.tab == STEPS:
            try:
                with drawing:
                    return pages.step_page(self._steps_of(analysis), view.step)
            except AssocError as error:
                return pages.message_page("No steps", str(error))
        table = {RULES: self._tables.rules, ITEMSETS: self._tables.itemsets}.get(view.tab)
        return table(analysis, view) if table else Page()

    def _steps_of(self, analysis: Analysis) -> Sequence[Any]:
        from ...views.explain import steps

        if self._steps is None or self._steps[0] is not analysis:
            self._steps = analysis, steps(analysis, self._order)
        return self._steps[1]

    def _chosen_detail(self, view: View) -> str:
        if view.chosen is None:
            return ""
        if self._detail is None or self._detail[0] is not view.chosen:
            self._detail = view.chosen, rule_detail(view.chosen, self.baskets)
        if pages.find_rule(self.analysis.rules, view.chosen) is not None:
            return self._detail[1]
        gone = tag("p", "The current settings leave this rule out.", classes="am-note")
        return self._detail[1] + gone

    def _drawings(self, analysis: Analysis | None, view: View) -> Parts:
        if self._pictures is None or analysis is None:
            return {"plot": None}
        parts: Parts = {"strip": self._pictures.strip(analysis), "plot": None}
        if view.tab == PLOTS:
            try:
                parts["plot"] = self._pictures.plot(analysis, view.kind)
            except AssocError as error:
                parts["page"] = pages.problem_page(error)
        return parts

    def _rest(self, cancel: threading.Event) -> None:
        with _surviving({}), suppress(Cancelled), job(_Progress(None), cancel):
            self.on_rest()

    def _explore(self, cancel: threading.Event) -> None:
        if not self.exploring or self._pictures is None or self.screen.n_itemsets is None:
            return
        with _surviving({}), suppress(Cancelled), job(_Progress(None), cancel):
            self._pictures.explore(self.analysis)
            if not cancel.is_set():
                self._show(**self._drawings(self.analysis, self.view))
                self.on_rest()


@contextmanager
def _surviving(lost: Parts) -> Iterator[Parts]:
    """Parts to fill in. A fault, such as a lack of memory, is shown, and the worker lives on."""
    parts: Parts = {}
    try:
        yield parts
    except Cancelled:
        raise
    except Exception as error:
        _log.debug("The panel could not update", exc_info=True)
        parts |= lost | {"problem": f"The panel could not update: {error!r}"}


class _Progress:
    def __init__(self, show: Callable[..., None] | None) -> None:
        self._show = show

    def show(self, label: str, done: float | None) -> None:
        if self._show is not None:
            self._show(progress=(label, done))

    def close(self) -> None:
        pass
