"""``Panel``: the widgets, put together and wired to an explorer."""

from contextlib import suppress
from contextvars import copy_context
from typing import Any
from uuid import uuid4

import ipywidgets as widgets
from IPython.display import DisplayHandle, display

from ... import markup
from ...errors import AssocError, LimitError
from ...markup import tag
from ...result import Result
from ...views import rule_detail
from . import host
from .controls import confidence_control, further_controls, further_title, support_control
from .explorer import Explorer
from .footer import Exporter, line_html
from .parts import descendants, label
from .saved import saved_copy
from .state import RULES, STEPS, View
from .style import LIVE_STYLE
from .viewer import Frame, Viewer, status_html

_ROWS = 10
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class Panel(widgets.VBox):  # type: ignore[misc]
    """Live sliders, tables and plots for a ``Result``.

    ``explain`` opens it at the algorithm's steps, with the items in ``order``. Pass
    ``background=False`` where the front end takes no updates from a thread. That is the default
    in Colab.
    """

    _explorer: Explorer
    _saved: dict[str, Any]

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
        self._result, self._rows = result, result.show or _ROWS
        self._background = host.takes_updates_from_threads() if background is None else background
        self._complaint = ""  # about a value that was typed
        self._name = f"am-saved-{uuid4().hex}"
        self._output, self._saved = DisplayHandle(), {}  # the still copy, once it is displayed
        super().__init__(_dom_classes=["am", "am-panel", "tex2jax_ignore", "mathjax_ignore"])
        view = View(STEPS if explain else RULES)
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
        analysis = self._explorer.current()
        if analysis is not self._result.analysis:
            self._result = Result(analysis, self._result.show, self._result.plots)
        return self._result

    def close(self) -> None:
        """Free the widgets, the figure and the worker. ``result`` stays readable."""
        if getattr(self, "comm", None) is None:
            return
        host.forget(self.close)
        if hasattr(self, "_explorer"):
            self._explorer.close()
        parts = list(descendants(self))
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

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        self._explorer.wait()
        return saved_copy(self._explorer, self._rows, self._name) | self._live_bundle()

    def _ipython_display_(self, **kwargs: Any) -> None:
        """Two outputs: the widget, and a still copy that shows wherever the widget cannot."""
        if host.in_terminal():
            print(repr(self))
            return
        self._explorer.exploring = host.in_kernel()
        self._explorer.look()  # so that idle work follows, however long ago the panel was made
        self._explorer.wait()
        if live := self._live_bundle():
            display(live | {"text/plain": "Live panel"}, raw=True)
        self._saved = saved_copy(self._explorer, self._rows, self._name)
        self._output.display(self._saved, raw=True)

    def _live_bundle(self) -> dict[str, Any]:
        return {} if self.comm is None else {_WIDGET_VIEW: self.get_view_spec()}

    def _build(self) -> None:
        explorer, analysis, plots = self._explorer, self._result.analysis, self._result.plots
        style = markup.STYLE + rule_detail.STYLE + LIVE_STYLE + f".{self._name}{{display:none}}"
        notes = [tag("p", note, classes="am-note") for note in analysis.baskets.notes]
        summary = tag("p", analysis.baskets.describe(), classes="am-muted")
        self._status, self._line = label("", "am-status-line"), label("", "am-reproduce")
        self._strip = Frame("am-strip") if plots else None
        self._further = further_controls(analysis, explorer.items, self._change)
        self._viewer = Viewer(explorer, self._change, self._rows, plots)
        self.children = [
            label(tag("div", tag("style", markup.Html(style)), summary, *notes), "am-header"),
            support_control(analysis, self._change).widget,
            confidence_control(analysis, self._change).widget,
            self._further,
            self._status,
            *([self._strip.widget] if self._strip else []),
            self._viewer.widget,
            self._line,
            Exporter(lambda: self.result).widget,
        ]
        explorer.look()
        explorer.wait()
        self._paint()
        explorer.on_request = self._requested
        if self._background:
            # ipykernel 7 finds the request that an update belongs to in the sender's context.
            self._context = copy_context()
            explorer.on_screen = lambda: self._context.copy().run(self._paint)
            explorer.on_rest = self._save

    def _change(self, **changes: Any) -> bool:
        try:
            self._complaint = ""
            self._explorer.change(**changes)
        except AssocError as error:
            self._complaint = str(error)
            self._explorer.look()
        self._further.set_title(0, further_title(self._explorer.settings.options))
        return not self._complaint

    def _requested(self) -> None:
        self._context = copy_context()
        if self._background:
            return
        while not self._explorer.wait(0.02):
            self._paint()
        self._paint()
        self._save()

    def _paint(self) -> None:
        screen = self._explorer.screen
        self._viewer.show(screen)
        self._line.value = line_html(screen.line)
        if self._strip is not None:
            self._strip.show(screen.strip)
        self._status.value = status_html(screen, self._complaint)

    def _save(self) -> None:
        if not (self._saved and host.in_kernel()):
            return
        old, self._saved = self._saved, saved_copy(self._explorer, self._rows, self._name)
        if self._saved != old:
            self._context.copy().run(self._output.update, self._saved, raw=True)
