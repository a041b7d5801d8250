"""Progress bars that leave nothing behind, for notebooks and terminals."""

import sys
from html import escape
from typing import Protocol


class Progress(Protocol):
    def show(self, label: str, done: float | None) -> None:
        """Report the current step, and the share of it that is done if that is known."""

    def close(self) -> None: ...


def default_progress() -> Progress:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel"):
        return _NotebookBar()
    return _TerminalBar() if sys.stderr and sys.stderr.isatty() else _NoBar()


class _NoBar:
    def show(self, label: str, done: float | None) -> None:
        """A log or a pipe gets no bar."""

    def close(self) -> None: ...


class _NotebookBar:
    """An updatable output. A widget would leave its stale text in the saved notebook."""

    def __init__(self) -> None:
        from IPython.display import display

        self._handle = display({"text/plain": ""}, raw=True, display_id=True)

    def show(self, label: str, done: float | None) -> None:
        value = "" if done is None else f' value="{done:.3f}"'
        html = f"<progress{value}></progress> {escape(label)}"
        self._handle.update({"text/html": html, "text/plain": label}, raw=True)

    def close(self) -> None:
        self._handle.update({"text/plain": ""}, raw=True)


class _TerminalBar:
    def __init__(self) -> None:
        from tqdm import tqdm

        self._bar = tqdm(total=1, leave=False, bar_format="{desc} {bar:20} {elapsed}")

    def show(self, label: str, done: float | None) -> None:
        self._bar.n = done or 0
        self._bar.set_description_str(label)

    def close(self) -> None:
        self._bar.close()
