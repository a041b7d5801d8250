"""The widgets that show a ``Screen``, with the controls that choose the view."""

from collections.abc import Iterable, Sequence
from typing import Any

import ipywidgets as widgets

from ...markup import html
from ...rules.measures import MEASURES
from ...views.plots import kinds_for
from ...views.plots.canvas import Picture, key_html
from ...views.tables import HEADLINE_MEASURES
from .explorer import Explorer
from .pages import ITEMSET_SORTS
from .parts import box, button, label, on_change, set_visible
from .state import ITEMSETS, PLOTS, RULES, STEPS, Screen

_FAR = 2**62
_ROW_PIXELS, _HEADER_AND_LEGEND_PIXELS = 30, 58


class Frame:
    """One lasting image. A browser keeps the old picture up until it has decoded the new."""

    def __init__(self, classes: str) -> None:
        self._image = widgets.Image(format="png")
        self._key = label("", "am-key")
        self.widget = box(self._image, self._key, classes=f"am-column am-frame {classes}")
        set_visible(self._image, False)

    def show(self, picture: Picture | None) -> None:
        if picture is not None:
            with self._image.hold_sync():
                self._image.value = picture.png
                self._image.width, self._image.height = picture.width, picture.height
        self._key.value = key_html(picture.key if picture else ())
        set_visible(self._image, picture is not None)


class Viewer:
    """The tabs, each with its own tools."""

    def __init__(self, explorer: Explorer, rows: int, names: Sequence[str]) -> None:
        self._explorer, view, analysis = explorer, explorer.view, explorer.analysis
        tabs = widgets.ToggleButtons(options=names, value=view.tab).add_class("am-tabs")
        search = widgets.Text(placeholder="Search items").add_class("am-search")
        others = sorted(name for name, measure in MEASURES.items() if not measure.needs)
        measures = dict.fromkeys([*HEADLINE_MEASURES[::-1], *analysis.context_measures, *others])
        rule_sort = _menu("by ", measures, analysis.sort, "am-rule-sort")
        itemset_sort = _menu("by ", ITEMSET_SORTS, view.itemset_sort, "am-itemset-sort")
        kind = _menu("", kinds_for(analysis), view.kind, "am-kind")
        reverse = widgets.ToggleButton(description="⇅", tooltip="Reverse the order")
        reverse.add_class("am-reverse")
        on_change(tabs, self._open)
        on_change(search, lambda text: explorer.browse(search=text))
        on_change(rule_sort, lambda name: explorer.change(sort=name))
        on_change(itemset_sort, lambda name: explorer.browse(itemset_sort=name))
        on_change(kind, lambda name: explorer.browse(kind=name, spot=None))
        on_change(reverse, lambda on: explorer.browse(reverse=on))

        self._back = [self._turner("«", "First", -_FAR), self._turner("‹", "Previous", -1)]
        self._forth = [self._turner("›", "Next", 1), self._turner("»", "Last", _FAR)]
        self._position = label("", "am-position")
        self._pager = box(self._position, *self._back, *self._forth, classes="am-pager")
        self._page, self._plot = label("", "am-page"), Frame("am-plot")
        tools = {
            search: (RULES, ITEMSETS),
            rule_sort: (RULES,),
            itemset_sort: (ITEMSETS,),
            reverse: (RULES, ITEMSETS),
            kind: (PLOTS,),
        }
        toolbar = box(*tools, self._pager, classes="am-row am-tools")
        self._tabs_of = tools | {
            toolbar: (RULES, ITEMSETS, PLOTS, STEPS),
            self._plot.widget: (PLOTS,),
        }
        body = box(toolbar, self._plot.widget, self._page, classes="am-column am-body")
        body.layout.min_height = f"{_ROW_PIXELS * rows + _HEADER_AND_LEGEND_PIXELS}px"
        self.widget = box(box(tabs, classes="am-toolbar"), body, classes="am-column")
        self._arrange(view.tab)

    def show(self, screen: Screen) -> None:
        page = screen.page
        self._page.value = page.html
        self._position.value = html(page.position)
        set_visible(self._pager, bool(page.position))
        for buttons, end in ((self._back, 0), (self._forth, page.last)):
            for each in buttons:
                each.disabled = page.number == end
        self._plot.show(screen.plot)

    def _turner(self, sign: str, name: str, by: int) -> Any:
        return button(sign, name, lambda: self._explorer.turn(by), f"am-{name.lower()}")

    def _open(self, tab: str) -> None:
        self._arrange(tab)
        self._explorer.browse(tab=tab)

    def _arrange(self, tab: str) -> None:
        for widget, tabs in self._tabs_of.items():
            set_visible(widget, tab in tabs)


def _menu(prefix: str, names: Iterable[str], value: str, classes: str) -> Any:
    options = [(prefix + name, name) for name in names]
    return widgets.Dropdown(options=options, value=value).add_class(classes)
