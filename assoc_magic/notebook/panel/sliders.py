"""The two sliders, each with a box to type its value in."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets

from ...analysis.run import Analysis
from ...options import OPTIONS, MiningOptions
from ...options.exact import percent, spell
from .parts import Change, box, label, on_change
from .scales import CONFIDENCE_STOPS, support_range, support_stops


class StopSlider(widgets.SelectionSlider):  # type: ignore[misc]
    """A slider over some stops. Setting a value between or beyond them adds a stop for it."""

    options: Sequence[float]
    adding = False  # while true, changes of value are only the widget's own bookkeeping

    def __init__(self, name: str, position: Callable[[Any], float]) -> None:
        self._position = position
        super().__init__(options=[0], readout=False, description=name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "value" and self.comm and not self.adding and value not in self.options:
            value = self._position(value)
            self.set_stops([*self.options, value], self.value)
        super().__setattr__(name, value)

    def set_stops(self, stops: Sequence[float], value: float) -> None:
        """Put the handle at a value among these stops, as no act of the user's."""
        self.adding, options = True, tuple(sorted({*stops, value}))
        try:
            with self.hold_sync():
                if options != self.options:
                    self.options = options
                    self.send_state("_options_labels")  # first, or the page clamps the new index
                self.index = options.index(value)
        finally:
            self.adding = False


class _Threshold:
    """A slider, a box, and a note that reads the value out. An empty box unsets the option."""

    def __init__(self, option: str, position: Callable[[Any], float], change: Change) -> None:
        self._option, self._change = option, change
        name, check = option.removeprefix("min_"), OPTIONS[option].check
        self._slider = StopSlider(name.capitalize(), lambda given: position(check(given)))
        self._box = widgets.Text(continuous_update=False).add_class("am-typed")
        self._note, self._text, self._position = label("", "am-reading"), "", 0.0
        self.widget = box(self._slider, self._box, self._note, classes=f"am-threshold am-{name}")
        on_change(self._slider, self._slid)
        on_change(self._box, self._typed)

    def _show(self, position: float, text: str, note: str, stops: Sequence[float] = ()) -> None:
        # A slider that the user has moved on since is left alone, unless the value is new.
        if stops or (text != self._text and position != self._slider.value):
            self._slider.set_stops(stops or self._slider.options, position)
        if text != self._text:
            self._text, self._position = text, position
            self._box.value = text
        self._note.value = note

    def _slid(self, position: float) -> None:
        if not self._slider.adding and not self._change(**{self._option: position}):
            self._slider.set_stops(self._slider.options, self._position)

    def _typed(self, text: str) -> None:
        if text != self._text:
            self._change(**{self._option: text.strip(' "') or None})
            self._box.value = self._text


class SupportSlider(_Threshold):
    def __init__(self, analysis: Analysis, change: Change) -> None:
        self._n_baskets = n_baskets = analysis.n_baskets
        self._baskets: object = None
        super().__init__("min_support", lambda support: support.count(n_baskets), change)

    def show(self, options: MiningOptions, latest: Analysis) -> None:
        """A support that was left out follows the choice of the latest analysis."""
        given = options.min_support
        count = given.count(self._n_baskets) if given else latest.min_count
        share = percent(count / max(self._n_baskets, 1))
        note = f"basket{'s' * (count != 1)} · {share}{' · chosen for you' * (not given)}"
        stops = []
        if latest.baskets is not self._baskets or (not given and str(count) != self._text):
            self._baskets = latest.baskets
            stops = support_stops(*support_range(latest.baskets, count))
        self._show(count, str(count), note, stops)


class ConfidenceSlider(_Threshold):
    def __init__(self, options: MiningOptions, change: Change) -> None:
        super().__init__("min_confidence", float, change)
        self._slider.set_stops(CONFIDENCE_STOPS, float(options.confidence))

    def show(self, options: MiningOptions) -> None:
        least = options.confidence
        note = percent(least) + " · the default" * (options.min_confidence is None)
        self._show(float(least), spell(least), note)
