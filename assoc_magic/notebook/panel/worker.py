"""One thread that serves a panel. The latest request wins."""

import logging
import threading
from collections.abc import Callable, Sequence

Work = Callable[[threading.Event], None]  # it should stop soon after the event is set

_IDLE_SECONDS = 0.5

_log = logging.getLogger(__name__)


class Worker:
    """It calls ``work`` once for any number of requests, and then, if left alone, each chore."""

    def __init__(self, work: Work, chores: Sequence[Work]) -> None:
        self._work, self._chores = work, chores
        self._changed = threading.Condition()
        self._cancel = threading.Event()
        self._requested = self._working = self._chores_due = self.closed = False
        self._thread = threading.Thread(target=self._serve, name="assoc-panel", daemon=True)
        self._thread.start()

    def request(self, cancel: bool = False) -> None:
        """Ask for a fresh call of ``work``. A chore is always cancelled."""
        with self._changed:
            self._requested = True
            if cancel or not self._working:
                self._cancel.set()
            self._changed.notify_all()

    def superseded(self, within: float = 0) -> bool:
        """Whether another request has come, or comes within some seconds."""
        with self._changed:
            return self._changed.wait_for(lambda: self._requested or self.closed, within)

    def wait(self, seconds: float | None = None) -> bool:
        """Wait until every request is served, and say whether they are."""
        if threading.current_thread() is self._thread:
            return True
        with self._changed:
            return self._changed.wait_for(
                lambda: self.closed or not (self._requested or self._working), seconds
            )

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self.request(cancel=True)
        if threading.current_thread() is not self._thread:
            self._thread.join()

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._working = False
                self._changed.notify_all()
                self._changed.wait_for(
                    lambda: self._requested, _IDLE_SECONDS if self._chores_due else None
                )
                if self.closed:
                    return
                self._working = self._chores_due = self._requested
                self._requested = False
                self._cancel = threading.Event()
            for work in [self._work] if self._working else self._chores:
                try:
                    if not self._cancel.is_set():
                        work(self._cancel)
                except Exception:  # if this thread ended, ``wait`` would never return
                    _log.exception("The panel could not update")
