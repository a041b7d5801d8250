"""What is measured in a new process: peak memory, growth with the data, and the first cell."""

import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from timing import ms, peak_megabytes, print_header, print_row, race
from workloads import Workload, dense_baskets, sparse_baskets, write

_OUR_CELL = """
shell.run_line_magic("load_ext", "assoc_magic")
display(shell.run_cell_magic("fpgrowth", "-s 50% -c 0.7", BODY))
"""
_MLXTEND_CELL = """
import io
import matplotlib.pyplot as plt
import pandas as pd
from mlxtend.frequent_patterns import association_rules, fpgrowth
from mlxtend.preprocessing import TransactionEncoder
rows = [line.split(", ") for line in BODY.splitlines()]
encoder = TransactionEncoder()
table = pd.DataFrame(encoder.fit_transform(rows), columns=encoder.columns_)
itemsets = fpgrowth(table, 0.5, use_colnames=True)
rules = association_rules(itemsets, len(rows), min_threshold=0.7)
display(itemsets, rules)
figure, axes = plt.subplots(1, 2)
axes[0].hist(itemsets.support), axes[1].hist(rules.confidence)
figure.savefig(io.BytesIO(), format="png")
"""
_SHELL = """
import sys, time
from IPython import InteractiveShell
from IPython.display import display
shell = InteractiveShell.instance()
BODY = "bread, milk\\nbread, beer, eggs\\nmilk, beer, cola\\nbread, milk, beer\\nbread, milk, cola"
started = time.perf_counter()
{}
print(time.perf_counter() - started, file=sys.stderr)
"""


def _cell_seconds(cell: str) -> float:
    with TemporaryDirectory() as empty_cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": empty_cache}
        command = [sys.executable, "-c", _SHELL.format(cell)]
        done = subprocess.run(command, env=environment, capture_output=True, check=True)
    return float(done.stderr.split()[-1])


def first_cell(scratch: Path) -> None:
    print_header("A first cell in a new process, with nothing compiled", "cell", "time")
    rounds = [[_cell_seconds(cell) for cell in (_OUR_CELL, _MLXTEND_CELL)] for _ in range(5)]
    for name, times in zip(["typed", "typed, mlxtend"], zip(*rounds, strict=True), strict=True):
        print_row([name, ms(sorted(times)[2])])
    path = write(scratch / "first.txt", sparse_baskets(100_000))
    line = f'display(shell.run_line_magic("fpgrowth", "{path.as_posix()} -s 40"))'
    compiling = _cell_seconds(_OUR_CELL.split("display")[0] + line)
    print_row(["100,000 baskets, compiling", ms(compiling)])


def _mine(who: str, load: Workload) -> Any:
    if who in ("fpgrowth", "apriori"):
        import assoc_magic as am

        return getattr(am, who)(load.path, load.support).to_arrow("itemsets")
    import fim

    return getattr(fim, who.removeprefix("pyfim "))(load.lists(), supp=-load.support)


def _memory(who: str, load: Workload, warm_up: Workload) -> float:
    _mine(who, warm_up)  # imports the libraries and loads the compiled code
    return peak_megabytes(lambda: _mine(who, load))


def _memory_in_new_process(who: str, load: Workload, scratch: Path) -> float:
    warm_up = Workload("warm-up", write(scratch / "warm.txt", sparse_baskets(30_000, seed=1)), 100)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_memory, who, load, warm_up).result()


def memory(loads: list[Workload], scratch: Path) -> None:
    print_header("Peak memory above the imports", "workload", "ours", "PyFIM")
    for load in loads:
        ours, *peers = (
            _memory_in_new_process(who, load, scratch)
            for who in ("fpgrowth", "pyfim fpgrowth", "pyfim eclat")
        )
        print_row([load.name, f"{ours:.1f} MB", f"{min(peers):.1f} MB"])


def scaling(scratch: Path) -> None:
    print_header("Ten times the baskets, at the same share", "workload", "time", "memory")
    for title, make, size, share in [
        ("sparse", sparse_baskets, 100_000, 0.001),
        ("dense", dense_baskets, 50_000, 0.3),
    ]:
        small, large = (
            Workload(title, write(scratch / f"{n}.txt", make(n)), int(share * n))
            for n in (size, 10 * size)
        )
        for who in ("fpgrowth", "apriori"):
            _mine(who, large)
            times = race(*(lambda w=w, who=who: _mine(who, w) for w in (small, large)))
            peaks = [_memory_in_new_process(who, load, scratch) for load in (small, large)]
            print_row(
                [
                    f"{title}, {size:,} to {10 * size:,}, {who}",
                    f"{times[1] / times[0]:.1f}× ({ms(times[1])})",
                    f"{peaks[1] / peaks[0]:.1f}× ({peaks[1]:.0f} MB)",
                ]
            )
