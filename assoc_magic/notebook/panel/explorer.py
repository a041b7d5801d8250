"""A panel without its widgets: it turns the latest settings and view into a ``Screen``."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from ...analysis.run import Analysis
from ...errors import AssocError, counted
from ...runtime.jobs import Cancelled, checkpoint, job
from .pages import Pages, message_page, problem_page
from .pictures import Pictures
from .rule_keys import RuleKey
from .state import ITEMSETS, PLOTS, RULES, STEPS, Page, Screen, Settings, View, chosen_length
from .worker import Worker

_QUIET_SECONDS = 0.2
# Drawing holds the interpreter, so the kernel gets this long to send the tables first.
_SENDING_SECONDS = 0.006
# While requests keep coming, the pictures are still redrawn this often.
_PICTURE_SECONDS = 0.25

Parts = dict[str, Any]  # of a screen, by name
_NO_TABLES: Parts = {"n_itemsets": None, "n_rules": None, "problem": "", "page": Page()}

_log = logging.getLogger(__name__)


class Explorer:
    """Its owner can set three hooks.

    ``on_request`` follows each change, on the caller's thread. ``on_screen`` follows each new
    screen, from either thread but one at a time. ``on_rest`` is called by the idle worker.
    """

    def __init__(
        self, analysis: Analysis, view: View, rows: int, plots: bool = True, order: Any = None
    ) -> None:
        self.analysis = analysis  # the latest, which carries the loosest counts known
        self.settings, self.view, self.screen = Settings.of(analysis), view, Screen()
        self.on_request: Callable[[], None] = lambda: None
        self.on_screen: Callable[[], None] = lambda: None
        self.on_rest: Callable[[], None] = lambda: None
        self.exploring = False  # whether to fill in the threshold map in idle time
        self.pages = Pages(rows, order)
        self._pictures = Pictures() if plots else None
        self._drawn_at = 0.0
        self._refusal: tuple[Settings, AssocError] | None = None
        self._lock = threading.RLock()
        self._worker = Worker(self._refresh, [self._rest, self._explore])

    def change(self, **changes: Any) -> bool:
        """Set the algorithm or some mining options, and say whether they were accepted.

        A bad value changes nothing, and a complaint shows until the user's next act.
        """
        with self._lock:
            try:
                settings, complaint = self._changed(changes), ""
            except AssocError as error:
                settings, complaint = self.settings, str(error)
            if settings != self.settings:
                same_items = settings.options.level == self.settings.options.level
                chosen = self.view.chosen if same_items else None
                self.settings = settings
                self.view = replace(self.view, page=0, spot=None, chosen=chosen)
                self._worker.request(cancel=True)
                self._show(stale_tables=True, stale_pictures=True, complaint="", problem="")
            else:
                self._show(complaint=complaint)
        self.on_request()
        return not complaint

    def look(self, **changes: Any) -> None:
        """Change the view. Any mining goes on."""
        with self._lock:
            self.view = replace(self.view, **changes)
            self._worker.request()
            self._show(stale_tables=True, complaint="")
        self.on_request()

    def browse(self, **changes: Any) -> None:
        """Go to other rows: by default to the first page of them, with none open."""
        self.look(**{"page": 0, "chosen": None} | changes)

    def turn(self, by: int) -> None:
        """Move some pages or steps forward or back, and no further than the ends."""
        view, page = self.view, self.screen.page
        at = view.step_among(page.steps) if view.tab == STEPS else min(view.page, page.last)
        number = max(min(at + by, page.last), 0)
        if view.tab == STEPS:
            self.look(trail=page.steps[: number + 1])
        else:
            self.browse(page=number)

    def choose(self, rule: RuleKey, on: bool) -> None:
        """Open or close a rule's detail."""
        self.look(chosen=rule if on and rule.level == self.settings.options.level else None)

    def star(self, rule: RuleKey, on: bool) -> None:
        others = tuple(key for key in self.view.starred if key != rule)
        self.look(starred=others + (rule,) * on)

    def wait(self, seconds: float | None = None) -> bool:
        """Wait until the screen is up to date, and say whether it is."""
        return self._worker.wait(seconds)

    def at(self, settings: Settings) -> Analysis:
        """The analysis at some settings, or the error that a fresh run would raise."""
        while not self.wait(_QUIET_SECONDS):
            checkpoint()
        return self._mined(settings) if settings is self.settings else settings.run(self.analysis)

    def close(self) -> None:
        self._worker.close()
        if self._pictures is not None:
            self._pictures.close()
        self._pictures = None
        # A probe holds on to its figure.
        strip, plot = (p and replace(p, probe=None) for p in (self.screen.strip, self.screen.plot))
        self.screen = replace(self.screen, strip=strip, plot=plot)

    def _changed(self, changes: dict[str, Any]) -> Settings:
        if not changes.get("min_support"):
            return self.settings.updated(**changes)
        if self.settings.options == self.analysis.options and chosen_length(self.analysis):
            # A length that was chosen with the support stays, or the rules would explode.
            changes = {"max_len": chosen_length(self.analysis)} | changes
        settings, total = self.settings.updated(**changes), self.analysis.n_baskets
        if (support := settings.options.min_support) and support.count(total) > total:
            raise AssocError(
                f"The data has only {counted(total, 'basket')}: "
                "give a lower support, or a share such as 5%."
            )
        return settings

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
        parts |= _NO_TABLES
        try:
            analysis = self._mined(settings)
            parts["n_itemsets"] = len(analysis.itemsets)
            parts["n_rules"] = len(analysis.rules)
        except AssocError as error:
            parts |= {"problem": str(error), "page": problem_page(error)}
        if analysis is not None:
            if view.tab not in (RULES, ITEMSETS):  # the counts need not wait for a slower page
                self._show(**{name: part for name, part in parts.items() if name != "page"})
            parts["page"] = self.pages.page(analysis, view)
        return analysis

    def _drawings(self, analysis: Analysis | None, view: View) -> Parts:
        if self._pictures is None or analysis is None:
            return {"plot": None}
        parts: Parts = {"strip": self._pictures.strip(analysis, view.width), "plot": None}
        if view.tab == PLOTS:
            try:
                parts["plot"] = self._pictures.plot(analysis, view.kind, view.width)
            except AssocError as error:
                parts["page"] = message_page("No plot", str(error))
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
