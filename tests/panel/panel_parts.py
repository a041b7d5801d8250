"""A panel's widgets, read and worked as a page would."""

import json
import re
import threading
from html import unescape

import ipywidgets as widgets
import pandas as pd

from assoc_magic.notebook.panel.parts import descendants


def part(panel, name, kind=widgets.Widget):
    """The first widget of some kind at or under the one with this class."""
    top = next(w for w in descendants(panel) if f"am-{name}" in getattr(w, "_dom_classes", ()))
    return next(w for w in (top, *descendants(top)) if isinstance(w, kind))


def sliders(panel):
    return [w for w in descendants(panel) if isinstance(w, widgets.SelectionSlider)]


def markup(panel, name):
    panel._explorer.wait()
    return part(panel, name, widgets.HTML).value


def text(panel, name):
    return unescape(re.sub("<[^>]*>", "", markup(panel, name)))


def rows(panel):
    lines = re.findall("<tr[^>]*>(.*?)</tr>", markup(panel, "page"))[1:]
    cells = [re.findall('<td class="am-(?:text|number)">(.*?)</td>', line) for line in lines]
    return [[unescape(re.sub("<[^>]*>", "", cell)) for cell in line] for line in cells]


def asks(panel, act, within="page"):
    """The messages that the clickable elements of one part would send."""
    panel._explorer.wait()
    parts = [part(panel, within), *descendants(part(panel, within))]
    html = "".join(each.value for each in parts if isinstance(each, widgets.HTML))
    found = [json.loads(unescape(ask)) for ask in re.findall('data-ask="(.*?)"', html)]
    return [ask for ask in found if ask["act"] == act]


def send(panel, message, **more):
    panel._script._handle_custom_msg(message | more, [])


def pick(panel, option, search, index=0, on=True):
    part(panel, option, widgets.Text).value = search
    send(panel, asks(panel, "pick", option)[index], on=on)


def press(panel, button):
    part(panel, button).click()
    for thread in threading.enumerate():
        if thread.name == "assoc-export":
            thread.join()


def is_shown(panel, name):
    return part(panel, name).layout.display != "none"


def assert_shows(panel, fresh):
    pd.testing.assert_frame_equal(panel.result.rules, fresh.rules)
    pd.testing.assert_frame_equal(panel.result.itemsets, fresh.itemsets)
    counts = re.findall(r"\d[\d,]*", text(panel, "status-line"))
    assert counts == [f"{fresh.n_rules:,}", f"{fresh.n_itemsets:,}"]
    assert "am-busy" not in markup(panel, "status-line")
