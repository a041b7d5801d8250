import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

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
    wanted = am.fpgrowth(baskets, 30).rules
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda mine: mine(baskets, 30).rules, [am.fpgrowth, am.apriori] * 2))
    assert all(frame.equals(wanted) for frame in found)


def test_loading_is_light_and_a_typed_cell_never_needs_the_compiler():
    code = f"""
import sys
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
assert "numba" not in sys.modules
print(result.n_itemsets)
"""
    assert run_python(code).endswith("8")


COMPILED = """
import numpy as np
from assoc_magic.data.itemsets import Itemsets, _copy_runs
type(_copy_runs).data_is_large = True
codes = np.arange(4_000_000)
last = Itemsets.from_lengths(np.ones_like(codes), codes, codes).take(codes[::-1])[0]
print(*last, len(_copy_runs._dispatcher.stats.cache_hits))
"""


def test_a_new_process_loads_the_compiled_engine_from_disk(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert [run_python(COMPILED, env=environment) for _ in range(2)] == ["3999999 0", "3999999 1"]


def test_it_compiles_where_no_folder_is_writable(tmp_path):
    package = tmp_path / "assoc_magic"
    shutil.copytree(Path(am.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    blocker = package / "mining/__pycache__"
    blocker.touch()  # a file in a folder's place stops even root
    homes = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"], str(blocker))
    assert run_python(COMPILED, cwd=tmp_path, env=os.environ | homes) == "3999999 0"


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


def test_a_pasted_cell_is_not_compiled_even_after_a_large_job(tmp_path):
    code = f"""
import numpy as np
import assoc_magic as am
from assoc_magic.runtime.kernels import Kernel
am.fpgrowth(np.ones((40_000, 1), bool), 50_000)
Kernel._load = None  # so that a compile would fail
rows = (60 * np.random.default_rng(0).random((300, 5)) ** 2).astype(int).tolist()
for mine in (am.fpgrowth, am.apriori):
    print(mine(rows, 2).n_itemsets, "rule" in repr(mine({TYPED}, min_len=4)))
"""
    grown, joined = run_python(code, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}).split(
        "\n"
    )
    assert grown == joined


def test_data_that_nobody_typed_is_compiled_once_it_is_in_use(tmp_path):
    code = """
import assoc_magic as am
from assoc_magic.runtime.kernels import Kernel
compiled = set()
Kernel.compiled = lambda kernel, *args: compiled.add(kernel.function) or kernel.interpreted(*args)
for n_baskets, seconds in [(2000, -60), (500, 60), (2000, 60)]:
    Kernel.seconds_in_python = seconds
    am.apriori([[k % 50, k % 51, k % 52] for k in range(n_baskets)], 2)
    print({"_merge_repeats", "_find_groups"} <= {function.__name__ for function in compiled})
"""
    printed = run_python(code, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)})
    assert printed.split() == ["False", "False", "True"]
