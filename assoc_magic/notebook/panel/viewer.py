"""The widgets that show a ``Screen``, with the controls that choose the view."""

from typing import Any

import ipywidgets as widgets

from ...markup import Html, html, tag, text_width
from ...rules.measures import MEASURES
from ...views.plots import KINDS
from ...views.plots.canvas import Picture, key_html
from ...views.tables import HEADLINE_MEASURES
from .controls import Change
from .explorer import Explorer
from .pages import ITEMSET_SORTS
from .parts import box, button, label, on_change, set_visible
from .state import ITEMSETS, PLOTS, RULES, STEPS, TABS, Screen
from .style import ROW_HEIGHT, TALL_ROW_HEIGHT

_FAR = 2**62
_LONG_NAME = 17  # characters
_HEADER_AND_LEGEND = 58  # pixels


def counts_html(screen: Screen) -> Html:
    def count(number: int | None, noun: str) -> Html:
        figure = tag("b", "–" if number is None else f"{number:,}")
        return tag("span", figure, f" {noun}{'s' * (number != 1)}", classes=f"am-n-{noun}s")

    both = count(screen.n_rules, "rule"), " ", count(screen.n_itemsets, "itemset")
    return tag("div", *both, classes="am-counts")


def status_html(screen: Screen, complaint: str) -> Html:
    """The page's style dims whatever this marks as stale."""
    message = complaint or screen.problem
    parts = [tag("div", tag("div", message, classes="am-problem") if message else "")]
    if screen.stale_tables or screen.stale_pictures:
        doing, done = screen.progress or ("Updating", None)
        value = "" if done is None else f' value="{done:.2f}"'
        bar = Html(f"<progress{value}></progress>" if screen.progress else "")
        stale = (
            "am-stale-tables" * screen.stale_tables + " am-stale-pictures" * screen.stale_pictures
        )
        parts.append(tag("div", f"{doing}…", bar, classes=f"am-busy {stale}"))
    failed = " am-failed" * (screen.n_itemsets is None)
    return tag("div", counts_html(screen), *parts, classes="am-status" + failed)


class Frame:
    """One lasting image. A browser keeps the old picture up until it has decoded the new."""

    def __init__(self, classes: str) -> None:
        self.image = widgets.Image(format="png")
        self._key = label("", "am-key")
        self.widget = box(self.image, self._key, classes=f"am-column am-frame {classes}")
        set_visible(self.image, False)

    def show(self, picture: Picture | None) -> None:
        if picture is not None:
            self.image.value = picture.png
        self._key.value = key_html(picture.key if picture else ())
        set_visible(self.image, picture is not None)


class Viewer:
    """Tabs over the rules, the itemsets, the plots and the algorithm's steps."""

    def __init__(self, explorer: Explorer, change: Change, rows: int, plots: bool) -> None:
        self._explorer, view = explorer, explorer.view
        tabs = widgets.ToggleButtons(
            options=[tab for tab in TABS if plots or tab != PLOTS], value=view.tab
        ).add_class("am-tabs")
        search = widgets.Text(placeholder="Search items").add_class("am-search")
        measures = dict.fromkeys([*HEADLINE_MEASURES[::-1], *sorted(MEASURES)])
        rule_sort = _menu("by ", measures, explorer.analysis.sort, "am-rule-sort")
        itemset_sort = _menu("by ", ITEMSET_SORTS, view.itemset_sort, "am-itemset-sort")
        kind = _menu("", KINDS, view.kind, "am-kind")
        reverse = widgets.ToggleButton(description="⇅", tooltip="Reverse the order")
        reverse.add_class("am-reverse")
        on_change(tabs, self._open)
        on_change(search, lambda text: explorer.look(search=text, page=0))
        on_change(rule_sort, lambda name: change(sort=name))
        on_change(itemset_sort, lambda name: explorer.look(itemset_sort=name, page=0))
        on_change(kind, lambda name: explorer.look(kind=name))
        on_change(reverse, lambda on: explorer.look(reverse=on, page=0))

        self._back = [self._turner("«", "First", -_FAR), self._turner("‹", "Previous", -1)]
        self._forth = [self._turner("›", "Next", 1), self._turner("»", "Last", _FAR)]
        self._position = label("", "am-position")
        pager = box(self._position, *self._back, *self._forth, classes="am-pager")
        self._page = label("", "am-page")
        self._chooser = widgets.RadioButtons(
            options=[f"Rule {row + 1}" for row in range(rows)], value=None
        ).add_class("am-chooser")
        on_change(self._chooser, explorer.choose, "index")
        self._plot, self._detail = Frame("am-plot"), label("", "am-chosen")
        self._tabs_of = [
            (search, (RULES, ITEMSETS)),
            (rule_sort, (RULES,)),
            (itemset_sort, (ITEMSETS,)),
            (reverse, (RULES, ITEMSETS)),
            (kind, (PLOTS,)),
            (pager, (RULES, ITEMSETS, STEPS)),
            (self._plot.widget, (PLOTS,)),
        ]
        toolbar = box(tabs, *(tool for tool, _ in self._tabs_of[:-1]), classes="am-toolbar")
        body = box(self._page, self._chooser, self._plot.widget, classes="am-column am-body")
        self._row_height = ROW_HEIGHT
        common = explorer.items.suggestions("", 30)
        if sum(map(text_width, common)) > _LONG_NAME * len(common):
            self._row_height = TALL_ROW_HEIGHT
            body.add_class("am-tall")
        body.layout.min_height = f"{self._row_height * rows + _HEADER_AND_LEGEND}px"
        self.widget = box(toolbar, body, self._detail, classes="am-column")
        self._arrange(view.tab)

    def show(self, screen: Screen) -> None:
        page = screen.page
        self._page.value = page.html
        self._position.value = html(page.position)
        self._detail.value = screen.detail
        self._chooser.layout.height = f"{self._row_height * len(page.rules or ())}px"
        if not screen.stale_tables:
            self._chooser.index = page.chosen_row
        for buttons, end in ((self._back, 0), (self._forth, page.last)):
            for each in buttons:
                each.disabled = page.number == end
        self._plot.show(screen.plot)

    def _turner(self, sign: str, name: str, by: int) -> Any:
        return button(sign, name, lambda: self._explorer.turn(by), f"am-{name.lower()}")

    def _open(self, tab: str) -> None:
        self._arrange(tab)
        self._explorer.look(tab=tab, page=0)

    def _arrange(self, tab: str) -> None:
        for widget, tabs in self._tabs_of:
            set_visible(widget, tab in tabs)


def _menu(prefix: str, names: Any, value: str, classes: str) -> Any:
    options = [(prefix + name, name) for name in names]
    return widgets.Dropdown(options=options, value=value).add_class(classes)
