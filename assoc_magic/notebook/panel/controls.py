"""The widgets that change a panel's settings."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import ipywidgets as widgets

from ...analysis.run import Analysis
from ...options import ALGORITHMS, OPTIONS, TARGETS, Affects, MiningOptions, Support
from ...options.exact import percent, spell
from .item_search import ItemSearch
from .parts import box, label, on_change
from .scales import CONFIDENCE_STOPS, support_range, support_stops

Change = Callable[..., bool]  # takes options by name, and says whether they were accepted

_SUGGESTIONS = 40
_TICK = "✓ "
_NUMBERS = {
    "min_lift": "Least lift",
    "min_len": "Fewest items",
    "max_len": "Most items",
    "max_rhs": "Most on the right",
}
_PICKERS = {
    "lhs": "Left side holds one of",
    "rhs": "Right side holds only",
    "exclude": "Excluded items",
}
_FURTHER = Affects.ITEMS | Affects.SEARCH | Affects.LISTING | Affects.RULES


class StopSlider(widgets.SelectionSlider):  # type: ignore[misc]
    """A slider over some stops. Setting a value between or beyond them adds a stop for it."""

    options: Sequence[float]
    adding = False  # while true, changes of value are only the widget's own bookkeeping

    def __init__(
        self, stops: Sequence[float], name: str, value: float, position: Callable[[Any], float]
    ) -> None:
        self._position = position
        options = sorted({*stops, value})
        super().__init__(options=options, value=value, readout=False, description=name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name != "value" or not self.comm or self.adding or value in self.options:
            super().__setattr__(name, value)
            return
        value = self._position(value)
        with self.hold_sync():
            stops, old = sorted({*self.options, value}), self.value
            self.adding = True
            self.options = stops
            self.send_state("_options_labels")  # first, or the page clamps the new index
            self.index = stops.index(old)
            self.adding = False
            self.index = stops.index(value)


class Threshold:
    """A slider, a box to type its value in, and a note that reads the value out."""

    def __init__(
        self,
        option: str,
        stops: Sequence[float],
        value: Support | Fraction,
        position: Callable[[Any], float],
        reading: Callable[[Any], tuple[str, str]],
        change: Change,
    ) -> None:
        self._option, self._position, self._reading = option, position, reading
        self._change, self._value, self._following = change, value, False
        name, check = option.removeprefix("min_"), OPTIONS[option].check
        self.slider = StopSlider(
            stops, name.capitalize(), position(value), lambda given: position(check(given))
        )
        self.box = widgets.Text(continuous_update=False).add_class("am-typed")
        self._note = label("", "am-reading")
        self.widget = box(self.slider, self.box, self._note, classes=f"am-threshold am-{name}")
        self._follow()
        on_change(self.slider, self._set)
        on_change(self.box, self._set)

    def _set(self, value: Any) -> None:
        if self._following or self.slider.adding:
            return
        if str(value).strip() and self._change(**{self._option: value}):
            self._value = OPTIONS[self._option].check(value)
        self._follow()

    def _follow(self) -> None:
        self._following = True
        try:
            self.slider.value = self._position(self._value)
            self.box.value, self._note.value = self._reading(self._value)
        finally:
            self._following = False


def support_control(analysis: Analysis, change: Change) -> Threshold:
    n_baskets = analysis.n_baskets

    def position(support: Support) -> int:
        return support.count(n_baskets)

    def reading(support: Support) -> tuple[str, str]:
        count = position(support)
        share = percent(count / max(n_baskets, 1))
        return str(count), f"basket{'s' * (count != 1)} · {share}"

    stops = support_stops(*support_range(analysis.baskets, analysis.min_count))
    return Threshold("min_support", stops, Support(analysis.min_count), position, reading, change)


def confidence_control(analysis: Analysis, change: Change) -> Threshold:
    def reading(confidence: Fraction) -> tuple[str, str]:
        return spell(confidence), percent(confidence)

    confidence = analysis.options.confidence
    return Threshold("min_confidence", CONFIDENCE_STOPS, confidence, float, reading, change)


class ItemPicker:
    """A search box over a short list, in which a click picks an item or drops it."""

    def __init__(
        self, title: str, option: str, chosen: Sequence[Any], items: ItemSearch, change: Change
    ) -> None:
        self._option, self._items, self._change = option, items, change
        self._chosen = list(map(str, chosen))
        self.search = widgets.Text(placeholder="Search items; * is a wildcard")
        self.list = widgets.Select(rows=6, value=None)
        self.widget = box(label(title), self.search, self.list, classes=f"am-picker am-{option}")
        self._listing = False
        self._fill()
        on_change(self.search, lambda text: self._fill())
        on_change(self.list, self._toggle)

    def _fill(self) -> None:
        text = self.search.value.strip()
        offered = self._items.suggestions(text.strip("*"), _SUGGESTIONS)
        names = dict.fromkeys([*self._chosen, *[text] * ("*" in text), *offered])
        self._listing = True
        with self.list.hold_sync():
            self.list.options = [(_TICK * (name in self._chosen) + name, name) for name in names]
            self.list.index = None
        self._listing = False

    def _toggle(self, name: str | None) -> None:
        if name is None or self._listing:
            return
        chosen = [other for other in self._chosen if other != name]
        chosen += [name] * (name not in self._chosen)
        if self._change(**{self._option: chosen}):
            self._chosen = chosen
        self._fill()


def further_title(options: MiningOptions) -> str:
    """It tells of any options that are at work while folded away."""
    n_set = len(options.changed(_FURTHER))
    return f"More options ({n_set} set)" if n_set else "More options"


def further_controls(analysis: Analysis, items: ItemSearch, change: Change) -> Any:
    """The less usual options, folded away."""
    options = analysis.options
    algorithm = widgets.Dropdown(
        options=[(title, name) for name, title in ALGORITHMS.items()], value=analysis.algorithm
    )
    target = widgets.Dropdown(options=TARGETS, value=options.target)
    non_redundant = widgets.Checkbox(options.non_redundant, description="Non-redundant")
    significant = widgets.Checkbox(bool(options.significant), description="Significant")
    on_change(algorithm, lambda name: change(algorithm=name))
    on_change(target, lambda name: change(target=name))
    on_change(non_redundant, lambda on: change(non_redundant=on))
    on_change(significant, lambda on: change(significant=on and (options.significant or True)))
    fields = box(
        _field("Algorithm", algorithm, "algorithm"),
        _field("Itemsets", target, "target"),
        *(_number(title, name, options, change) for name, title in _NUMBERS.items()),
        classes="am-fields",
    )
    pickers = [
        ItemPicker(title, name, getattr(options, name), items, change).widget
        for name, title in _PICKERS.items()
    ]
    switches = box(non_redundant, significant, classes="am-switches")
    content = box(fields, box(*pickers, classes="am-pickers"), switches, classes="am-column")
    folded = widgets.Accordion([content], selected_index=None).add_class("am-further")
    folded.set_title(0, further_title(options))
    return folded


def _field(title: str, control: Any, option: str) -> Any:
    return box(label(title), control, classes=f"am-field am-{option}")


def _number(title: str, option: str, options: MiningOptions, change: Change) -> Any:
    value = options.changed().get(option, "")
    accepted = spell(value) if isinstance(value, Fraction) else str(value)
    control = widgets.Text(accepted, placeholder="any", continuous_update=False)

    def typed(text: str) -> None:
        nonlocal accepted
        if text != accepted and change(**{option: text.strip() or None}):
            accepted = text
        control.value = accepted

    on_change(control, typed)
    return _field(title, control, option)
