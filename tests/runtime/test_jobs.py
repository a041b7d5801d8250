import gc
import os
import signal
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

import assoc_magic as am
from assoc_magic.runtime.jobs import Cancelled, checkpoint, job, run_tasks

DENSE = [np.flatnonzero(row).tolist() for row in np.random.default_rng(0).random((400, 22)) < 0.6]
TYPED = "[['tea', 'jam', 'rye'], ['tea', 'jam'], ['tea', 'rye'], ['jam', 'rye', 'egg']]"


def run_python(code, **details):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **details)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


class Recorder:
    def __init__(self):
        self.events = []

    def show(self, label, done):
        self.events.append(label)

    def close(self):
        self.events.append("closed")


def test_progress_is_shown_for_long_work_and_then_cleared():
    slow, quick = Recorder(), Recorder()
    with job(slow, quiet_seconds=0):
        run_tasks("Adding", range(3), abs, 1)
    with job(quick, quiet_seconds=3600):
        run_tasks("Adding", range(3), abs, 1)
    assert (slow.events[0], slow.events[-1], quick.events) == ("Adding", "closed", ["closed"])


def test_a_cancelled_job_stops_and_the_next_one_runs():
    cancel = threading.Event()
    cancel.set()
    with pytest.raises(Cancelled), job(cancel=cancel):
        am.fpgrowth(DENSE, 20)
    assert am.fpgrowth(DENSE, 200).n_itemsets == 22


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_every_thread():
    started, stopped = threading.Barrier(2), threading.Semaphore(0)

    def endless(task):
        try:
            if started.wait() == 0:
                os.kill(os.getpid(), signal.SIGINT)
            while True:
                checkpoint()
        finally:
            stopped.release()

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            run_tasks("Spinning", range(2), endless, 2)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert stopped.acquire(timeout=60)
    assert stopped.acquire(timeout=60)


def test_several_threads_can_mine_at_once():
    baskets = am.read(DENSE)
    wanted = am.fpgrowth(baskets, 50).rules
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda mine: mine(baskets, 50).rules, [am.fpgrowth, am.apriori] * 2))
    assert all(frame.equals(wanted) for frame in found)


def test_loading_is_light_and_a_typed_cell_never_needs_the_compiler():
    code = f"""
import sys, threading
from IPython import InteractiveShell
shell = InteractiveShell.instance()
shell.run_line_magic("load_ext", "assoc_magic")
assert not {{"numpy", "pandas", "matplotlib", "pyarrow"}} & set(sys.modules)
for name in ("fpgrowth", "apriori"):
    for line in ("", "-s 1 --target closed --non-redundant --measures all --explain"):
        result = shell.run_cell_magic(name, line, {TYPED!r})
        result._repr_html_(), result.rules, result.itemsets
    heavy = "items,n\\ntea jam rye egg,90000\\ntea jam rye ham,70000\\ntea fig,50000"
    repr(shell.run_cell_magic(name, "--weight n --sep space -s 1", heavy))
rows = [[k % 7, k % 11 + 7, k % 13 + 20] for k in range(300)]
repr(shell.run_cell_magic("fpgrowth", "-s 5", repr(rows)))
assert "numba" not in sys.modules
assert "assoc-compiler" not in [thread.name for thread in threading.enumerate()]
print(result.n_itemsets)
"""
    assert run_python(code).endswith("8")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_can_work():
    code = """
import multiprocessing
from assoc_magic.runtime.jobs import wait_for
wait_for("", int)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(wait_for, ("", int)).get(30))
"""
    assert run_python(code) == "0"


def test_each_task_runs_once_however_the_threads_interleave():
    seen, interval = [], sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        run_tasks("Counting", range(20_000), seen.append, 8)
    finally:
        sys.setswitchinterval(interval)
    assert sorted(seen) == list(range(20_000))


def test_a_failure_frees_what_the_tasks_held_without_the_garbage_collector():
    held = []

    def fail(task):
        buffer = np.empty(9)
        held.append(weakref.ref(buffer))
        raise KeyError

    gc.disable()
    try:
        with suppress(KeyError):
            run_tasks("Failing", range(1), fail, 1)
        assert held[0]() is None
    finally:
        gc.enable()
