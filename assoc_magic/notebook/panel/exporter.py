"""The export box, which writes a file in the working folder or hands one to the browser."""

import threading
from collections.abc import Callable
from functools import partial
from os.path import expanduser, lexists, realpath
from pathlib import Path
from tempfile import TemporaryDirectory

import ipywidgets as widgets

from ...errors import AssocError
from ...markup import tag
from ...result import Result
from ...runtime.jobs import Cancelled, job
from . import host
from .parts import box, button, label, on_change, set_visible
from .script import Script

_STARRED = "starred rules"
_TABLES = {
    "result": None,
    "findings only": "findings",
    "rules only": "rules",
    "itemsets only": "itemsets",
    _STARRED: "rules",
}
_LARGEST_DOWNLOAD = 100 * 10**6  # bytes

Write = Callable[[Path], None]


def _write_out(result: Callable[[], Result], what: str, path: Path) -> None:
    found = result()
    if what == _STARRED and not found.n_rules:
        raise AssocError("No rule is starred. Click the star beside a rule first.")
    found.export(path, _TABLES[what])


class Exporter:
    """Only Replace overwrites a file, and it appears only once Export has named that file."""

    def __init__(
        self,
        result: Callable[[bool], Callable[[], Result]],
        script: Script,
        start: Callable[..., None],
        findings: bool,
    ) -> None:
        """``result`` takes whether the starred rules are wanted. ``start`` runs some work."""
        self._result, self._script, self._start = result, script, start
        self._offered: Path | None = None  # the file that Replace would overwrite
        self._written: Path | None = None  # a file that holds just what is asked for now
        self._contents: tuple[object, ...] = ()
        self._running: threading.Event | None = None  # setting it stops the export
        self._path = widgets.Text("rules.csv", placeholder="rules.csv", continuous_update=False)
        self._what = widgets.Dropdown(
            options=[name for name, table in _TABLES.items() if findings or table != "findings"]
        )
        self._note = label("", "am-export-note")
        self._replace = button("Replace", "Overwrite that file", self._overwrite, "am-replace")
        self._stop = button("Stop", "Stop, and write nothing", self._cancel, "am-stop")
        choices = box(
            self._path,
            self._what,
            button("Export", "Write this file in the working folder", self._export, "am-save"),
            button("Download", "Save this file from the browser", self._download, "am-download"),
            classes="am-row am-export",
        )
        answer = box(self._note, self._replace, self._stop, classes="am-row")
        self.widget = box(choices, answer, classes="am-column am-footer")
        self._reset()
        host.hear_idle_interrupts()
        on_change(self._path, lambda path: self._reset())
        on_change(self._what, lambda what: self._reset())

    def follow(self, *contents: object) -> None:
        """Take note of whatever decides what a file would hold."""
        if contents != self._contents:
            self._contents = contents
            self._reset()

    def _reset(self) -> None:
        """Forget what was said of an earlier export, which no longer is what the user would get."""
        from ...views.export import SUFFIXES

        self._written = None
        if self._running is None:
            self._say(f"The name may end in {', '.join(SUFFIXES)}.")

    def _cancel(self) -> None:
        if running := self._running:
            running.set()

    def show(self, label: str, done: float | None) -> None:
        self._say(f"{label}…" if done is None else f"{label}… {done:.0%}")

    def close(self) -> None:
        """With ``show``, this lets a job report its progress here."""

    def _export(self) -> None:
        self._run(partial(self._write_new, self._path.value.strip()))

    def _overwrite(self) -> None:
        if self._offered is not None:
            self._run(partial(self._write, self._offered))

    def _download(self) -> None:
        self._run(partial(self._send, Path(self._path.value.strip()).name))

    def _run(self, work: Callable[[Write], None]) -> None:
        if self._running is None:
            self._running = threading.Event()
            self._say("Writing…")
            what = self._what.value
            write = partial(_write_out, self._result(what == _STARRED), what)
            self._start(partial(self._attempt, partial(work, write), self._running))

    def _attempt(self, work: Callable[[], None], stop: threading.Event) -> None:
        try:
            with host.stopped_by_interrupt(stop), job(self, stop):
                work()
        except AssocError as error:
            self._say(str(error), "am-problem")
        except (Cancelled, KeyboardInterrupt):
            self._say("Stopped. Nothing was written.", "am-problem")
        except Exception as error:  # a traceback from a button would go unseen
            self._say(f"Could not write the file: {error!r}", "am-problem")
        finally:
            self._running = None
            set_visible(self._stop, False)

    def _write_new(self, name: str, write: Write) -> None:
        target = Path(realpath(expanduser(name)))
        if not target.is_relative_to(Path.cwd().resolve()):
            raise AssocError(
                f"{name} is outside the working folder. Give a name within it, or use Download."
            )
        if not lexists(target):
            self._write(target, write)
        elif target == self._written:  # the second half of a double click
            self._say(f"Wrote {target.name}.", "")
        elif host.serves_visitors():
            raise AssocError(f"{name} exists. Give another name, or use Download.")
        else:
            self._say(f"{name} exists. Give another name, or replace it.", "am-problem", target)

    def _write(self, target: Path, write: Write) -> None:
        self._written = target  # until a change, even one during the export, resets it
        try:
            write(target)
        except BaseException:
            self._written = None
            raise
        self._say(f"Wrote {target.name}.", "")

    def _send(self, name: str, write: Write) -> None:
        with TemporaryDirectory() as folder:
            draft = Path(folder, name or "rules.csv")
            write(draft)
            if draft.stat().st_size > _LARGEST_DOWNLOAD:
                raise AssocError(
                    "That is over 100 MB. Use Export, or a name that ends in .parquet."
                )
            self._script.tell("file", draft.read_bytes(), name=draft.name)
        self._say(f"Sent {draft.name} to your browser.", "")

    def _say(self, text: str, classes: str = "am-muted", offer: Path | None = None) -> None:
        self._offered = offer
        self._note.value = tag("div", text, classes=classes)
        set_visible(self._replace, offer is not None)
        set_visible(self._stop, self._running is not None)
