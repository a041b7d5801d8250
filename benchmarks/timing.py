"""Timing, peak memory and tables, for every benchmark."""

import ctypes
import gc
import os
import re
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

_ROUNDS = 9
_PATIENCE_SECONDS = 3


def race(*calls: Callable[[], Any], patience: float | None = None) -> list[float]:
    """Each call's median seconds. They take turns, so that a noisy moment slows them all.

    A call drops out once it has used ``patience`` seconds: by default three, or
    BENCHMARK_SECONDS. Freeing its result is not timed.
    """
    patience = patience or float(os.environ.get("BENCHMARK_SECONDS", _PATIENCE_SECONDS))
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(_ROUNDS):
        for call, taken in zip(calls, times, strict=True):
            if sum(taken) < patience:
                gc.collect()
                started = time.perf_counter()
                result = call()
                taken.append(time.perf_counter() - started)
                del result
    return [statistics.median(taken) for taken in times]


def resident_megabytes(field: str = "VmRSS") -> float:
    status = Path("/proc/self/status").read_text()
    return int(re.findall(rf"{field}:\s+(\d+)", status)[0]) / 1024


def peak_megabytes(call: Callable[[], Any]) -> float:
    """How far a call raises this process's resident memory. It needs Linux."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = resident_megabytes()
    call()
    return resident_megabytes("VmHWM") - before


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


def print_header(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    print_row(columns)
    print_row(["---"] + ["---:"] * (len(columns) - 1))


def print_row(cells: Sequence[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
