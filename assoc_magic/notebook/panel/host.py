"""What a panel needs to know of the notebook around it: its cell, and its front end."""

import atexit
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from IPython.core.getipython import get_ipython

# How to close each open panel, with the cell and the run of it that made the panel.
_open: dict[Callable[[], None], tuple[str | None, str | None]] = {}
_stoppable: set[threading.Event] = set()


def in_terminal() -> bool:
    return type(get_ipython()).__name__ == "TerminalInteractiveShell"


def in_kernel() -> bool:
    return hasattr(get_ipython(), "kernel")


def takes_updates_from_threads() -> bool:
    return "google.colab" not in sys.modules


def serves_visitors() -> bool:
    """Whether the page is a dashboard, whose viewer does not own the kernel."""
    return any(name.startswith("VOILA_") for name in os.environ)


def page_id() -> str | None:
    """Which page sent the message in hand. It changes when the page is reloaded."""
    session: str | None = _message().get("header", {}).get("session")
    return session


def in_editor() -> bool:
    """Whether the running cell is in a notebook that its page saves, as in JupyterLab."""
    return "cellId" in (_message().get("metadata") or {})


def close_with_cell(close: Callable[[], None]) -> None:
    """Call ``close`` when the running cell is run again or deleted, or Python exits."""
    cell, run, _ = _request()
    _open[close] = cell, run
    shell: Any = get_ipython()
    if cell and _close_replaced not in shell.events.callbacks["pre_run_cell"]:
        shell.events.register("pre_run_cell", _close_replaced)


def forget(close: Callable[[], None]) -> None:
    _open.pop(close, None)


@contextmanager
def stopped_by_interrupt(stop: threading.Event) -> Iterator[None]:
    """Let the notebook's stop button set an event, though no cell is running."""
    _stoppable.add(stop)
    try:
        yield
    finally:
        _stoppable.discard(stop)


def hear_idle_interrupts() -> None:
    """ipykernel ignores an interrupt between cells. It installs this handler as a cell ends."""
    kernel = getattr(get_ipython(), "kernel", None)
    if kernel and getattr(kernel, "saved_sigint_handler", None) is signal.SIG_IGN:
        kernel.saved_sigint_handler = _stop_all


def _stop_all(*_: object) -> None:
    for stop in list(_stoppable):
        stop.set()


def _message() -> dict[str, Any]:
    return getattr(get_ipython(), "parent_header", None) or {}


def _request() -> tuple[str | None, str | None, list[str]]:
    """The running cell's id, the id of this run, and the cells deleted since the last one."""
    request = _message()
    metadata = request.get("metadata") or {}
    cell = metadata.get("cellId") or metadata.get("colab", {}).get("cell_id")
    return cell, request.get("header", {}).get("msg_id"), metadata.get("deletedCells") or []


def _close_replaced(info: object = None) -> None:
    cell, run, deleted = _request()
    for close, (own_cell, own_run) in list(_open.items()):
        if own_cell and (own_cell in deleted or (own_cell == cell and own_run != run)):
            close()


@atexit.register
def _close_all() -> None:
    for close in list(_open):
        close()
