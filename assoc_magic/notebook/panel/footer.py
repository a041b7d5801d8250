"""What a user leaves a panel with: the line that reproduces it, and a file."""

from collections.abc import Callable
from os.path import expanduser, lexists

import ipywidgets as widgets

from ...errors import AssocError
from ...markup import Html, tag
from ...result import Result
from ...runtime.jobs import job
from .parts import box, button, label, on_change

_CONTENTS = [("result", ""), ("rules only", "rules"), ("itemsets only", "itemsets")]
# The style sheet shows the button's title as its text.
_COPY = Html(
    '<button class="jupyter-button" title="Copy" onclick="'
    "getSelection().selectAllChildren(this.previousSibling);"
    """if (document.execCommand('copy')) this.title = 'Copied'"></button>"""
)


def line_html(line: str) -> Html:
    return tag("div", tag("code", line), _COPY, classes="am-line")


class Exporter:
    """A path and a button. A file that exists is replaced only at a second press."""

    def __init__(self, result: Callable[[], Result]) -> None:
        self._result = result
        self._confirmed: str | None = None
        self.path = widgets.Text("rules.csv", placeholder="rules.csv")
        self.what = widgets.Dropdown(options=_CONTENTS)
        self.button = button("Export", "Write every row to this file", self._export, "am-save")
        self.note = label("", "am-export-note")
        self.widget = box(self.path, self.what, self.button, self.note, classes="am-export")
        self._reset()
        on_change(self.path, lambda path: self._reset())

    def show(self, label: str, done: float | None) -> None:
        self._say(f"{label}…" if done is None else f"{label}… {done:.0%}")

    def close(self) -> None:
        """With ``show``, this lets a job report its progress here."""

    def _reset(self) -> None:
        from ...views.export import SUFFIXES

        self._confirmed, self.button.description = None, "Export"
        self._say(" ".join(SUFFIXES))

    def _export(self) -> None:
        path = self.path.value.strip()
        if lexists(expanduser(path)) and path != self._confirmed:
            self._confirmed, self.button.description = path, "Replace"
            self._say(f"{path} exists: press Replace, or change the name.", "am-problem")
            return
        self._reset()
        self._say("Writing…")
        try:
            with job(self):
                self._result().export(path, self.what.value or None)
        except AssocError as error:
            self._say(str(error), "am-problem")
        except KeyboardInterrupt:
            self._say("Stopped. Nothing was written.", "am-problem")
        except Exception as error:  # a traceback from a button would go unseen
            self._say(f"Could not write {path}: {error!r}", "am-problem")
        else:
            self._say(f"Wrote {path}.", "")

    def _say(self, text: str, classes: str = "am-muted") -> None:
        self.note.value = tag("div", text, classes=classes)
