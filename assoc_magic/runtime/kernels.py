"""One source for each kernel, run by Python for small work and compiled by Numba for the rest.

A kernel allocates nothing and calls no NumPy function: its driver passes every array in, alone or
in named tuples. That lets Numba drop reference counting, and lets Python run the same code on
memoryviews, whose elements are plain ints that cannot overflow. So mask a hash after each multiply.
Numba itself is imported only when something has to be compiled.
"""

import hashlib
import threading
import time
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

from .jobs import wait_for

Array = NDArray[Any]
P = ParamSpec("P")
R = TypeVar("R")

# Python takes about as long for this many elementary steps as Numba does to compile a kernel.
_COMPILE_STEPS = 20_000_000
# With large data in hand a compile will pay for itself, so only trifles stay with Python.
_COMPILE_STEPS_FOR_LARGE_DATA = 500
# A build on disk is worth importing Numba for from this many steps, or seconds already spent.
_LOAD_STEPS = 1_000_000
_LOAD_SECONDS = 0.05

_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_helpers: dict[Any, bool] = {}  # whether Numba has been told of each
_lock = threading.RLock()


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that kernels call."""
    _helpers[function] = False
    return function


@helper
def span(offsets: Array, run: int) -> slice:
    """Where a run lies in a flat array. (A helper cannot return a view of the array itself.)"""
    return slice(offsets[run], offsets[run + 1])


WORD_BITS = 63  # in a bitset's word: the sign bit stays clear


def popcount(word: int) -> int:
    """The set bits of a non-negative word: one instruction in a compiled kernel."""
    return word.bit_count()


def bit_length(word: int) -> int:
    """Of a non-negative word: one instruction in a compiled kernel."""
    return word.bit_length()


def prefetch(array: Array, position: int) -> None:
    """A hint that a compiled kernel will soon read an element."""


def resized(array: Array, size: int) -> Array:
    """A longer copy of a kernel's buffer. The new part is left unset."""
    longer = np.empty(size, array.dtype)
    longer[: len(array)] = array
    return longer


class Kernel(Generic[P, R]):
    """A decorated function. ``kernel.sized(steps)(*args)`` calls it."""

    data_is_large = False  # of the latest analysis. It affects speed, never results
    seconds_in_python = 0.0  # by all kernels
    _any_loaded = False

    def __init__(self, function: Callable[P, R]) -> None:
        self.function: Any = function
        self.loaded = False
        self._seconds_interpreted = 0.0

    def sized(self, steps: float) -> Callable[P, R]:
        """The form of the kernel that suits a job of about this many elementary steps."""
        most = _COMPILE_STEPS_FOR_LARGE_DATA if Kernel.data_is_large else _COMPILE_STEPS
        if self.loaded or steps > most:
            return self.compiled
        worth_loading = (
            Kernel._any_loaded or steps > _LOAD_STEPS or self._seconds_interpreted > _LOAD_SECONDS
        )
        return self.compiled if worth_loading and self._on_disk else self.interpreted

    def interpreted(self, *args: P.args, **kwargs: P.kwargs) -> R:
        started = time.perf_counter()
        result: R = self.function(*map(_as_views, args))
        seconds = time.perf_counter() - started
        self._seconds_interpreted += seconds
        Kernel.seconds_in_python += seconds
        return result

    def compiled(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if not self.loaded:
            wait_for("Compiling the engine (only once after installing)", lambda: self._load(args))
        result: R = self._dispatcher(*args)
        return result

    def _load(self, args: tuple[Any, ...]) -> None:
        import numba

        self._dispatcher.compile(tuple(map(numba.typeof, args)))
        self.loaded = Kernel._any_loaded = True

    @cached_property
    def _on_disk(self) -> bool:
        folder = self._dispatcher.stats.cache_path
        return bool(folder) and any(Path(folder).glob(f"*{self._dispatcher.__qualname__}*.nbi"))

    @cached_property
    def _dispatcher(self) -> Any:
        import numba
        from numba.extending import register_jitable

        with _lock:
            import_module("._intrinsics", __package__)
            helpers = _reachable_helpers(self.function)
            for function in helpers:
                if not _helpers[function]:
                    register_jitable(forceinline=True, **_OPTIONS)(function)
                    _helpers[function] = True
            # Numba's cache watches one file, so the name carries a digest of the helpers' files.
            files = sorted({function.__code__.co_filename for function in helpers})
            digest = hashlib.sha256(b"".join(Path(file).read_bytes() for file in files))
            self.function.__qualname__ = f"{self.function.__name__}_{digest.hexdigest()[:8]}"
            try:
                return numba.njit(self.function, nogil=True, cache=True, **_OPTIONS)
            except RuntimeError:  # no folder is writable
                return numba.njit(self.function, nogil=True, **_OPTIONS)


def _reachable_helpers(function: FunctionType) -> set[FunctionType]:
    named = (function.__globals__.get(name) for name in function.__code__.co_names)
    direct = {value for value in named if isinstance(value, FunctionType) and value in _helpers}
    return direct.union(*map(_reachable_helpers, direct))


def _as_views(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return memoryview(value)  # type: ignore[arg-type, unused-ignore]
    if isinstance(value, tuple):
        return type(value)(*map(_as_views, value))
    return value.item() if isinstance(value, np.generic) else value
