"""Peak memory, and growth with the data."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from timing import ms, peak_megabytes, print_header, print_row, race
from workloads import Workload, dense_baskets, sparse_baskets, write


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
