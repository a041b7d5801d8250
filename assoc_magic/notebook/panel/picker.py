"""A search box over a short list of items to tick."""

from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets

from ...data.baskets import Baskets
from ...errors import counted
from ...markup import Html, tag
from .item_search import suggestions
from .parts import Change, box, label, on_change
from .script import asking
from .state import ITEM_OPTIONS

_SUGGESTIONS = 40


class ItemPicker:
    """The list keeps its order as items are ticked, so that nothing moves under the pointer."""

    def __init__(self, option: str, baskets: Baskets, change: Change) -> None:
        self._option, self._baskets, self._change = option, baskets, change
        self._chosen: list[str] = []
        self._title, self._list = label(), label("", "am-choices")
        self._search = widgets.Text(placeholder="Search; * is a wildcard")
        self.widget = box(self._title, self._search, self._list, classes=f"am-picker am-{option}")
        self._offer()
        on_change(self._search, lambda text: self._offer())
        self._search.on_msg(self._entered)

    def show(self, chosen: Sequence[Any], baskets: Baskets) -> None:
        old, self._chosen = self._chosen, list(map(str, chosen))
        if baskets is not self._baskets or not {*self._chosen} <= {*self._names}:
            self._baskets = baskets
            self._offer()
        elif self._chosen != old:
            self._fill()

    def pick(self, name: str, on: bool) -> None:
        others = [other for other in self._chosen if other != name]
        self._change(**{self._option: others + [name] * on})

    def _entered(self, *message: object) -> None:
        """Enter ticks or unticks what was typed. This needs no script."""
        text = self._search.value.strip()
        if text in self._chosen or self._baskets.labels.matching(text):
            self.pick(text, text not in self._chosen)

    def _offer(self) -> None:
        text = self._search.value.strip()
        offered = suggestions(self._baskets, text, _SUGGESTIONS)
        pattern = [text] * ("*" in text and bool(offered))
        self._names = list(dict.fromkeys([*self._chosen, *pattern, *offered]))
        self._fill()

    def _fill(self) -> None:
        ticked = f" ({len(self._chosen)})" * bool(self._chosen)
        self._title.value = ITEM_OPTIONS[self._option] + ticked
        nothing = tag("label", "No item matches.", classes="am-muted")
        self._list.value = "".join(map(self._choice, self._names)) or nothing

    def _choice(self, name: str) -> Html:
        """Tab stops at the first choice, and the arrow keys reach the others."""
        ask, stop = asking("pick", option=self._option, name=name), -(name != self._names[0])
        checked = " checked" * (name in self._chosen)
        tick = f'<input type="checkbox" {ask} tabindex="{stop}"{checked}>'
        reach = ""
        if "*" in name and self._baskets.labels.find(name) is None:
            reach = f" ({counted(len(self._baskets.labels.matching(name)), 'item')})"
        return tag("label", Html(tick), name + reach)
