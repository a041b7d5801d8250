"""``Panel``: the widgets, put together and wired to an explorer."""

import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from typing import Any
from uuid import uuid4

import ipywidgets as widgets
from IPython.display import display

from ...analysis.findings import findings, has_findings
from ...analysis.run import Analysis
from ...errors import AssocError, LimitError
from ...markup import Html, tag
from ...options import MagicOptions
from ...result import Result
from . import events, host
from .controls import Controls
from .explorer import Explorer
from .exporter import Exporter
from .pages import Pages, tabs_for
from .parts import box, descendants, label
from .rule_keys import at_level_of, rules_of
from .saved import Bundle, StillOutput, still_copy
from .script import WIDGET_VIEW, Script
from .sliders import ConfidenceSlider, SupportSlider
from .state import FINDINGS, STEPS, View
from .status import Header, line_html, status_html
from .style import LIVE_STYLE
from .viewer import Frame, Viewer

_ROWS = 10


class Panel(widgets.VBox):  # type: ignore[misc]
    """Live sliders, tables and plots for a ``Result``.

    ``explain`` opens it at the algorithm's steps, with the items in ``order``. Pass
    ``background=False`` where the front end takes no updates from a thread. That is the default
    in Colab.
    """

    def __init__(
        self,
        result: Result,
        *,
        explain: bool = False,
        order: Any = None,
        background: bool | None = None,
    ) -> None:
        if not isinstance(result, Result):
            raise AssocError(
                f"Panel takes the result of fpgrowth or apriori, not {type(result).__name__}."
            )
        if order is not None:
            result.explain(order)  # refuses a bad order before any widget exists
        with suppress(LimitError):  # any slow work happens here, under the cell's progress bar
            len(result.analysis.rules)
            if has_findings(result.analysis):
                findings(result.analysis)
        self._result, self._rows = result, result.show or _ROWS
        self._order = order = result.order if order is None else order
        if order is not result.order:
            self._result = self._result_of(result.analysis)
        self._explain = explain or order is not None
        self._tabs = tabs_for(result.analysis, result.plots)
        self._background = host.takes_updates_from_threads() if background is None else background
        self._warning = ""  # about saving
        self._context = copy_context()
        self._parts: list[Any] = []
        super().__init__(_dom_classes=["am", "am-panel", "tex2jax_ignore", "mathjax_ignore"])
        view = View(STEPS if explain else self._tabs[0])
        self._explorer = Explorer(result.analysis, view, self._rows, result.plots, order)
        host.close_with_cell(self.close)
        try:
            self._build()
        except BaseException:
            self.close()
            raise

    @property
    def result(self) -> Result:
        """The result at the controls' settings. Past a limit, it raises as a fresh run would."""
        analysis = self._explorer.at(self._explorer.settings)
        if analysis is not self._result.analysis:
            self._result = self._result_of(analysis)
        return self._result

    @property
    def starred(self) -> Result:
        """A result with just the starred rules of the current level, whatever the sliders say."""
        self._explorer.wait()
        analysis = self._explorer.analysis
        rules = rules_of(at_level_of(self._explorer.view.starred, analysis), analysis)
        return self._result_of(analysis.only(rules))

    def close(self) -> None:
        """Free the widgets, the figure and the worker. ``result`` stays readable."""
        if getattr(self, "comm", None) is None:
            return
        host.forget(self.close)
        if hasattr(self, "_explorer"):
            self._explorer.close()
        parts = [*descendants(self), *self._parts]
        super().close()
        for name in ("_repr_mimebundle_", "_ipython_display_"):  # a closed panel still displays
            self.__dict__.pop(name, None)
        for part in parts:
            part.close()

    def __repr__(self) -> str:
        try:
            return repr(self.result)
        except AssocError as error:
            return str(error)

    def _repr_mimebundle_(self, **kwargs: Any) -> Bundle:
        self._explorer.wait()
        return self._still_copy() | self._live_bundle()

    def _ipython_display_(self, **kwargs: Any) -> None:
        """Two outputs: the widget, and a still copy that shows wherever the widget cannot."""
        if host.in_terminal():
            print(repr(self))
            return
        self._explorer.exploring = host.in_kernel()
        self._explorer.look()  # so that idle work follows, however long ago the panel was made
        self._explorer.wait()
        if live := self._live_bundle():
            display(live | {"text/plain": ""}, raw=True)
        self._still.display()

    def _result_of(self, analysis: Analysis) -> Result:
        return Result(analysis, self._result.show, self._result.plots, self._order)

    def _live_bundle(self) -> Bundle:
        return {} if self.comm is None else {WIDGET_VIEW: self.get_view_spec()}

    def _still_copy(self) -> Bundle:
        return still_copy(
            self._explorer, self._still_pages, self._tabs, self._magic_line(), self._script.name
        )

    def _magic_line(self) -> str:
        explorer, result = self._explorer, self._result
        explain = self._explain or explorer.view.tab == STEPS
        shown = MagicOptions(
            explain=explain, order=self._order, show=result.show, plot=result.plots
        )
        return explorer.settings.line(explorer.analysis.source, **shown.changed())

    def _build(self) -> None:
        explorer, analysis = self._explorer, self._result.analysis
        self._script = Script(f"am-saved-{uuid4().hex}")
        self._parts = [self._script, *descendants(self._script)]
        self._still = StillOutput(self._still_copy, self._script)
        self._still_pages = Pages(self._rows, self._order, live=False)
        self._support = SupportSlider(analysis, explorer.change)
        self._confidence = ConfidenceSlider(analysis.options, explorer.change)
        self._status, self._line = label("", "am-status-line"), label("", "am-reproduce")
        self._controls, self._strip = Controls(analysis, explorer.change), Frame("am-strip")
        self._viewer = Viewer(explorer, self._rows, self._tabs)
        self._exporter = Exporter(
            self._to_export, self._script, self._start, FINDINGS in self._tabs
        )
        style = tag("style", Html(f"{LIVE_STYLE}.{self._script.name}{{display:none}}"))
        self._header = Header()
        top = self._support.widget, self._confidence.widget, self._status
        self.children = [
            label(style, "am-style"),
            self._header.widget,
            box(*top, classes="am-column am-top"),
            self._controls.widget,
            self._strip.widget,
            self._viewer.widget,
            self._line,
            self._exporter.widget,
            self._script.holder,
        ]
        explorer.look()
        explorer.wait()
        self._paint()
        self._exporter.follow(explorer.settings, explorer.view.starred)
        events.listen(self._script, explorer, self._controls, self._still)
        explorer.on_request = self._requested
        if self._background:
            # ipykernel 7 finds the request that an update belongs to in the sender's context.
            explorer.on_screen = lambda: self._context.copy().run(self._paint)
            explorer.on_rest = lambda: self._context.copy().run(self._still.update)

    def _to_export(self, starred: bool) -> Callable[[], Result]:
        """What the panel shows now, however the controls move before it is written."""
        settings = self._explorer.settings
        if starred:
            return lambda: self.starred
        return lambda: self._result_of(self._explorer.at(settings))

    def _start(self, work: Callable[[], None]) -> None:
        if self._background:
            threading.Thread(target=copy_context().run, args=[work], name="assoc-export").start()
        else:
            work()

    def _requested(self) -> None:
        self._context = copy_context()
        self._exporter.follow(self._explorer.settings, self._explorer.view.starred)
        if (warning := self._still.warning()) != self._warning:
            self._warning = warning
            self._explorer.look()
        if self._background:
            return
        while not self._explorer.wait(0.02):
            self._paint()
        self._paint()
        self._still.update()

    def _paint(self) -> None:
        explorer = self._explorer
        screen, options, latest = explorer.screen, explorer.settings.options, explorer.analysis
        self._header.show(latest)
        self._support.show(options, latest)
        self._confidence.show(options)
        self._controls.show(options, latest)
        self._viewer.show(screen)
        if not screen.stale_tables:  # the line is that of the tables on show
            self._line.value = line_html(self._magic_line())
        self._strip.show(screen.strip)
        self._status.value = status_html(screen, self._warning)
