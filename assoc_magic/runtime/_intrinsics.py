# mypy: ignore-errors
"""Machine instructions behind the few functions that Numba cannot compile from their source."""

from numba import types
from numba.extending import intrinsic, overload

from .kernels import popcount


@intrinsic
def _count_bits(typing_context: object, word: object) -> tuple:
    return types.int64(types.int64), lambda context, builder, _, args: builder.ctpop(args[0])


@overload(popcount)
def _popcount(word):
    return lambda word: _count_bits(word)
