"""Compiling in the background, in a child process that leaves its builds in the cache.

A thread would hold the interpreter's lock and slow every cell. The child has a low priority, and
ends when it has nothing to do or when its input closes, as it does however this process ends.
"""

import atexit
import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

from .builds import Build

_IDLE_SECONDS = 3
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Compiler:
    """This process's end: the builds that it has asked for, and a thread that hands them over."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._asked: set[Build] = set()  # each is tried once
        self._waiting: set[Build] = set()
        self._current: Build | None = None
        self._is_running = False
        self._can_compile = bool(sys.executable) and not getattr(sys, "frozen", False)
        atexit.register(self._before_exit, os.getpid())

    def request(self, build: Build) -> None:
        with self._changed:
            if build in self._asked or not self._can_compile:
                return
            self._asked.add(build)
            self._waiting.add(build)
            self._changed.notify_all()
            if not self._is_running:
                self._is_running = True
                threading.Thread(target=self._run, name="assoc-compiler", daemon=True).start()

    def take_back(self, build: Build) -> None:
        """Leave a build to the caller. If it is under way, give it the time to finish first."""
        with self._changed:
            self._waiting.discard(build)
            self._changed.wait_for(lambda: self._current is not build, build.compile_seconds)

    def _run(self) -> None:
        paths = [str(Path(__file__).parents[2]), *map(str, sys.path)]
        command = [sys.executable, "-P", "-c", _START, *paths]
        try:
            with Popen(command, bufsize=0, stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as child:
                self._hand_over(child)
        except (OSError, pickle.PicklingError):
            with self._changed:
                self._can_compile, self._current = False, None
                self._waiting.clear()
                self._changed.notify_all()

    def _hand_over(self, child: Any) -> None:
        while child.stdout.read(1):  # a byte says that it is ready
            if (build := self._next()) is None:
                child.kill()
                return
            name = build.function.__module__, build.function.__name__
            child.stdin.write(pickle.dumps((*name, build.signature)))
        raise ChildProcessError

    def _next(self) -> Build | None:
        """The build that has cost most in Python, or None once there has been none for a while."""
        with self._changed:
            self._current = None
            self._changed.notify_all()
            if self._changed.wait_for(lambda: self._waiting, _IDLE_SECONDS):
                self._current = max(self._waiting, key=lambda build: build.seconds_in_python)
                self._waiting.remove(self._current)
            else:
                self._is_running = False
            return self._current

    def _before_exit(self, process: int) -> None:
        """Finish the builds that short processes have lost more time to than a compile takes.

        A script that always ends before its compile would otherwise never gain by it.
        """
        if process != os.getpid():
            return
        with self._changed, suppress(KeyboardInterrupt):
            unfinished = [*self._waiting, *filter(None, [self._current])]
            due = {build for build in unfinished if _is_overdue(build)}
            self._waiting &= due
            self._changed.wait_for(
                lambda: not (self._waiting or self._current in due),
                2 * sum(build.compile_seconds for build in due),
            )


def _is_overdue(build: Build) -> bool:
    """Add this process's seconds in Python to those of earlier ones, and judge by the sum."""
    ledger = build.folder / "seconds-in-python"
    try:
        build.folder.mkdir(parents=True, exist_ok=True)
        with ledger.open("a") as file:
            print(build.seconds_in_python, file=file)
        seconds = list(map(float, ledger.read_text().split()))
    except (OSError, ValueError):
        return False
    return len(seconds) > 1 and sum(seconds) > build.compile_seconds


@cache
def background(process: int) -> Compiler:
    """One for each process, since a forked child inherits no threads."""
    return Compiler()


def serve() -> None:
    """The child's end: compile each kernel that arrives."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a notebook's stop button signals its children
    if hasattr(os, "nice"):
        os.nice(10)
    requests: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    import_module("._numba", __package__)
    while os.write(sys.stdout.fileno(), b"."):
        module, name, signature = requests.get()
        with suppress(Exception):  # whoever needs the build will meet the fault
            build = Build(getattr(import_module(module), name).function, signature)
            build.folder.mkdir(parents=True, exist_ok=True)
            if not build.is_on_disk():
                build.load()
