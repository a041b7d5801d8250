"""The types of a kernel's arguments, told apart as Numba does but without importing it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

Signature = tuple[Any, ...]  # for each argument: one of the kinds below, a dtype or None


class ArrayKind(NamedTuple):
    dtype: np.dtype[Any]
    ndim: int
    layout: str
    writeable: bool


class TupleKind(NamedTuple):
    cls: type
    fields: tuple[str, ...]
    members: Signature


def signature_of(values: Iterable[Any]) -> Signature:
    """The kind of each value.

    >>> signature_of([np.zeros(9)[::2], 1])
    (ArrayKind(dtype=dtype('float64'), ndim=1, layout='A', writeable=True), dtype('int64'))
    """
    return tuple(map(_kind_of, values))


def _kind_of(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        flags = value.flags
        layout = "C" if flags.c_contiguous else "F" if flags.f_contiguous else "A"
        return ArrayKind(value.dtype, value.ndim, layout, flags.writeable)
    if isinstance(value, tuple):
        return TupleKind(type(value), getattr(value, "_fields", ()), signature_of(value))
    return None if value is None else np.dtype(type(value))
