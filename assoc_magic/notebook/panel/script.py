"""The kernel's end of ``panel.js``, which adds clicks, keys and downloads to the stock widgets."""

import json
from collections.abc import Callable
from typing import Any

import anywidget
import ipywidgets as widgets
from traitlets import Unicode

from ...markup import html
from .style import asset

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def asking(act: str, **details: object) -> str:
    """The attribute that makes a click on an element call the handler of this act."""
    return f'data-ask="{html(json.dumps({"act": act, **details}))}"'


class Script(anywidget.AnyWidget):  # type: ignore[misc]
    _esm = asset("panel.js")
    name = Unicode().tag(sync=True)

    def __init__(self, name: str) -> None:
        super().__init__(name=name)
        # Inside an Output, a front end that lacks anywidget fails to show this and nothing else.
        view = {"output_type": "display_data", "data": {WIDGET_VIEW: self.get_view_spec()}}
        self.holder = widgets.Output(outputs=[view | {"metadata": {}}])
        self.holder.layout.display = "none"

    def serve(self, **handlers: Callable[..., object]) -> None:
        """Each message from the page calls the handler of its act, with the rest as keywords."""

        def receive(widget: object, message: dict[str, Any], buffers: object) -> None:
            details = dict(message)
            handlers[details.pop("act")](**details)

        self.on_msg(receive)

    def tell(self, act: str, *buffers: bytes, **details: object) -> None:
        self.send({"act": act, **details}, list(buffers))
