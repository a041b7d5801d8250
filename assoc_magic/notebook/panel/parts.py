"""Small helpers for building, and freeing, a tree of widgets."""

from collections.abc import Callable, Iterator
from typing import Any

import ipywidgets as widgets

Change = Callable[..., bool]  # takes options by name, and says whether they were accepted


def box(*children: Any, classes: str) -> Any:
    return widgets.Box(children, _dom_classes=classes.split())


def label(markup: str = "", classes: str = "am-label") -> Any:
    """An HTML widget. A Label would be typeset by MathJax."""
    return widgets.HTML(markup, _dom_classes=classes.split())


def button(text: str, tooltip: str, press: Callable[[], object], classes: str) -> Any:
    widget = widgets.Button(description=text, tooltip=tooltip, _dom_classes=classes.split())
    widget.on_click(lambda _: press())
    return widget


def on_change(widget: Any, react: Callable[[Any], object], trait: str = "value") -> None:
    widget.observe(lambda change: react(change["new"]), trait)


def set_visible(widget: Any, visible: bool) -> None:
    widget.layout.display = None if visible else "none"


def descendants(widget: Any) -> Iterator[Any]:
    """Every widget below this one, with the layouts and styles, which are widgets too."""
    own = [getattr(widget, name, None) for name in ("layout", "style")]
    for child in (*getattr(widget, "children", ()), *own):
        if isinstance(child, widgets.Widget):
            yield child
            yield from descendants(child)
