"""The options beside the sliders: the level in view, and the others folded away."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import ipywidgets as widgets

from ...analysis.run import Analysis
from ...options import ALGORITHMS, TARGETS, Affects, MiningOptions
from ...options.exact import spell
from .parts import Change, box, label, on_change, set_visible
from .picker import ItemPicker
from .state import ITEM_OPTIONS, chosen_length

_NUMBERS = {
    "min_lift": "Least lift",
    "min_len": "Fewest items",
    "max_len": "Most items",
    "max_lhs": "Most on the left",
    "max_rhs": "Most on the right",
    "min_customers": "Fewest customers",
}
_FOLDED = Affects.ITEMS | Affects.SEARCH | Affects.LISTING | Affects.RULES
_IN_VIEW = {"level", "across"}


class Controls:
    """Each control is there only where the data has what it needs."""

    def __init__(self, analysis: Analysis, change: Change) -> None:
        options = analysis.options
        self.pickers = {name: ItemPicker(name, analysis.baskets, change) for name in ITEM_OPTIONS}
        self._numbers = [
            _Number(name, change)
            for name in _NUMBERS
            if name != "min_customers" or analysis.baskets.has_customers
        ]
        self._more = widgets.ToggleButton().add_class("am-more")
        self._across = _switch("Across categories", "across", options.across, change)
        names = analysis.source.origin.options.label  # the items go by these already
        coarser = [level for level in analysis.source.levels if level != names]
        levels = dict.fromkeys([None, *coarser, options.level])
        level = widgets.Dropdown(
            options=[("items" if name is None else str(name), name) for name in levels],
            index=list(levels).index(options.level),
            description="Level",
        ).add_class("am-level")
        set_visible(level, len(levels) > 1)
        on_change(level, lambda name: change(level=name))
        further = self._further(analysis, change)
        set_visible(further, False)
        on_change(self._more, lambda on: set_visible(further, on))
        in_view = box(self._more, level, self._across, classes="am-row am-options")
        self.widget = box(in_view, further, classes="am-column")

    def show(self, options: MiningOptions, latest: Analysis) -> None:
        given = options.changed(_FOLDED)
        n_set = len(given.keys() - _IN_VIEW)
        at_work = [f"{n_set} set"] * bool(n_set)
        if length := chosen_length(latest):
            at_work.append(f"at most {length} items, chosen for you")
        self._more.description = "More options" + f" ({'; '.join(at_work)})" * bool(at_work)
        for number in self._numbers:
            number.show(given)
        set_visible(self._across, options.across or latest.baskets.categories is not None)
        for name, picker in self.pickers.items():
            picker.show(getattr(options, name), latest.baskets)

    def _further(self, analysis: Analysis, change: Change) -> Any:
        options = analysis.options
        algorithm = widgets.Dropdown(
            options=[(title, name) for name, title in ALGORITHMS.items()], value=analysis.algorithm
        )
        target = widgets.Dropdown(options=TARGETS, value=options.target)
        on_change(algorithm, lambda name: change(algorithm=name))
        on_change(target, lambda name: change(target=name))
        fields = box(
            _field("Algorithm", algorithm, "algorithm"),
            _field("Itemsets", target, "target"),
            *(number.widget for number in self._numbers),
            classes="am-fields",
        )
        pickers = box(*(picker.widget for picker in self.pickers.values()), classes="am-pickers")
        switches = box(
            _switch("Non-redundant", "non_redundant", options.non_redundant, change),
            _switch("Significant", "significant", options.significant, change),
            classes="am-row am-switches",
        )
        return box(fields, pickers, switches, classes="am-column am-further")


def _field(title: str, control: Any, option: str) -> Any:
    return box(label(title), control, classes=f"am-field am-{option}")


def _switch(title: str, option: str, given: Any, change: Change) -> Any:
    """Ticking it again restores the value that was given, such as a level of significance."""
    control = widgets.Checkbox(bool(given), description=title).add_class(f"am-{option}")
    on_change(control, lambda on: change(**{option: on and (given or True)}))
    return control


class _Number:
    """A box for a number. A value that is refused gives way to the one that holds."""

    def __init__(self, option: str, change: Change) -> None:
        self._option, self._change, self._text = option, change, ""
        self._box = widgets.Text(placeholder="any", continuous_update=False)
        self.widget = _field(_NUMBERS[option], self._box, option)
        on_change(self._box, self._typed)

    def show(self, given: Mapping[str, Any]) -> None:
        value = given.get(self._option, "")
        text = spell(value) if isinstance(value, Fraction) else str(value)
        if text != self._text:
            self._text = text
            self._box.value = text

    def _typed(self, text: str) -> None:
        if text != self._text:
            self._change(**{self._option: text.strip() or None})
            self._box.value = self._text
