# mypy: ignore-errors
"""Machine instructions behind the few functions that Numba cannot compile from their source."""

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from .kernels import bit_length, popcount, prefetch


@intrinsic
def _count_bits(typing_context: object, word: object) -> tuple:
    return types.int64(types.int64), lambda context, builder, _, args: builder.ctpop(args[0])


@overload(popcount)
def _popcount(word):
    return lambda word: _count_bits(word)


@intrinsic
def _leading_zeros(typing_context: object, word: object) -> tuple:
    def generate(context, builder, signature, args):
        return builder.ctlz(args[0], cgutils.false_bit)

    return types.int64(types.int64), generate


@overload(bit_length)
def _bit_length(word):
    return lambda word: 64 - _leading_zeros(word)


@intrinsic
def _fetch_early(typing_context: object, array: object, position: object) -> tuple:
    def generate(context, builder, signature, args):
        data = context.make_array(array)(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep, data
        return context.get_dummy_value()

    return types.void(array, types.int64), generate


@overload(prefetch, jit_options={"_nrt": False, "forceinline": True})
def _prefetch(array, position):
    return lambda array, position: _fetch_early(array, position)
