"""The types of a kernel's arguments, told apart as Numba does but without importing it.

This runs on every call, so it keeps to plain tuples.
"""

from typing import Any

import numpy as np

Signature = tuple[Any, ...]


def as_tuples(values: tuple[Any, ...]) -> Any:
    """The arguments, with each object that has a ``for_kernels`` replaced by that."""
    members = [
        value
        if type(value) is np.ndarray
        else as_tuples(value)
        if isinstance(value, tuple)
        else getattr(value, "for_kernels", value)
        for value in values
    ]
    return tuple.__new__(type(values), members)


def kind_of(value: Any) -> Any:
    """A dtype for a number. For an array or a tuple, its class and what tells two of those apart.

    >>> kind_of(np.zeros(9)[::2]), kind_of(1)
    ((<class 'numpy.ndarray'>, dtype('float64'), 1, 'A', True), dtype('int64'))
    """
    if isinstance(value, np.ndarray):
        flags = value.flags
        layout = "C" if flags.c_contiguous else "F" if flags.f_contiguous else "A"
        return np.ndarray, value.dtype, value.ndim, layout, flags.writeable
    if isinstance(value, tuple):
        return type(value), getattr(value, "_fields", ()), *map(kind_of, value)
    return None if value is None else np.dtype(type(value))
