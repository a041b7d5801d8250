"""A kernel compiled for one signature, and its folder in the cache.

Numba caches a function beside its source file, and watches only that file. So it is given a copy of
the kernel whose source file is a stub in our folder, and the folder's name covers all that the
machine code depends on. A seal, written last, holds a checksum of Numba's files. It tells whether
there is a sound build without importing Numba.
"""

import getpass
import os
import pkgutil
import shutil
import sys
import tempfile
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from .signatures import Signature

# A compile takes about this long, and this much more for each byte of Python's bytecode.
_COMPILE_SECONDS, _COMPILE_SECONDS_PER_BYTE = 0.8, 0.0005


class Build:
    def __init__(self, function: FunctionType, signature: Signature) -> None:
        self.function, self.signature = function, signature
        self.seconds_in_python = 0.0
        self.compiled: Callable[..., Any] | None = None
        self.dispatcher: Any = None  # Numba's, which owns the compiled code
        self.is_settled = False  # it is loaded, or Numba is switched off
        self._lock = threading.Lock()

    @cached_property
    def compile_seconds(self) -> float:
        size = sum(len(each.__code__.co_code) for each in [self.function, *self._helpers])
        return _COMPILE_SECONDS + size * _COMPILE_SECONDS_PER_BYTE

    @cached_property
    def folder(self) -> Path:
        parts = [_toolchain(), self.signature, *map(_meaning, [self.function, *self._helpers])]
        digest = sha256(repr(parts).encode()).hexdigest()[:16]
        return _cache_folder() / f"{self.function.__name__.strip('_')}-{digest}"

    def is_on_disk(self) -> bool:
        try:
            checksum, files = (self.folder / "seal").read_text("utf-8").split(" ", 1)
            return checksum == _checksum(Path(files))
        except (OSError, ValueError):
            return False

    def load(self) -> None:
        """Load the build from disk or, if no sound one is there, compile it."""
        with self._lock:
            numba = import_module("._numba", __package__)
            if not (self.is_settled or numba.is_disabled()):
                types = numba.numba_types(self.signature)
                dispatcher = self._through_cache(numba, types)
                if dispatcher is None:
                    dispatcher = numba.new_dispatcher(self.function, self._helpers, cached=False)
                # The entry point skips Numba's look at each argument, which the signature has had.
                self.dispatcher, self.compiled = dispatcher, dispatcher.compile(types)
            self.is_settled = True

    def _through_cache(self, numba: Any, types: Any) -> Any:
        """The compiled kernel, or None if a fault in the cache came before it was ready."""
        dispatcher = None
        with suppress(Exception):  # a fault in the kernel itself will recur without the cache
            dispatcher = numba.new_dispatcher(self._copy_in_folder(), self._helpers, cached=True)
            files = Path(dispatcher.stats.cache_path)
            if not self.is_on_disk():
                shutil.rmtree(files, ignore_errors=True)
            dispatcher.compile(types)
            if dispatcher.stats.cache_misses:
                (self.folder / "seal").write_text(f"{_checksum(files)} {files}", "utf-8")
        return dispatcher if dispatcher and dispatcher.signatures else None

    def _copy_in_folder(self) -> FunctionType:
        stub = self.folder / "kernel.py"
        if not stub.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            stub.touch()
        code = self.function.__code__.replace(co_filename=str(stub), co_firstlineno=1)
        return FunctionType(code, self.function.__globals__)

    @cached_property
    def _helpers(self) -> list[FunctionType]:
        """The helpers that the kernel calls, and those that they call."""
        found = [self.function]
        for function in found:
            named = _named_globals(function)
            found += [each for each in named if hasattr(each, "is_helper") and each not in found]
        return found[1:]


@cache
def _cache_folder() -> Path:
    """Numba's if the user chose one, else the user's own, else a private temporary one."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(chosen, "assoc_magic").absolute()
    with suppress(ImportError):  # a Spark executor may lack it
        from platformdirs import user_cache_path

        if _is_ours(folder := user_cache_path("assoc_magic", appauthor=False)):
            return folder
    with suppress(OSError, KeyError):
        if _is_ours(folder := Path(tempfile.gettempdir(), f"assoc_magic-{getpass.getuser()}")):
            return folder
    return Path(os.devnull)


def _is_ours(folder: Path) -> bool:
    """Make a folder for builds. They are run as code, so nobody else may own it."""
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        is_owned = not hasattr(os, "geteuid") or folder.lstat().st_uid == os.geteuid()
    except OSError:
        return False
    return is_owned and os.access(folder, os.W_OK)


@cache
def _toolchain() -> list[Any]:
    from importlib.metadata import version
    from platform import machine

    versions = [sys.version, version("numba"), machine()]
    checks_bounds = os.environ.get("NUMBA_BOUNDSCHECK")
    return [*versions, checks_bounds, pkgutil.get_data(__package__, "_numba.py")]


def _named_globals(function: FunctionType) -> list[Any]:
    return [function.__globals__.get(name) for name in function.__code__.co_names]


def _meaning(function: FunctionType) -> list[Any]:
    """A function's code and the constants that are compiled into it."""
    code = function.__code__
    literals = [each.co_code if isinstance(each, CodeType) else each for each in code.co_consts]
    constants = [each for each in _named_globals(function) if isinstance(each, int | float | tuple)]
    return [function.__module__, code.co_name, code.co_code, code.co_names, literals, constants]


def _checksum(folder: Path) -> str:
    files = sorted(folder.glob("*.nb[ic]"))
    return str(zlib.crc32(b"".join(file.read_bytes() for file in files)))
