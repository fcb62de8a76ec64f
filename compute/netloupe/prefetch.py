"""Hiding the wait for memory in kernels that read large arrays at random."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from netloupe.arrays import Scalar

LINE_BYTES = 64


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, entry: Any) -> Any:
    """In a kernel, `prefetch(array, entry)` starts to bring `array.flat[entry]` into the processor's cache.

    The array must be contiguous. It is only a hint, so an entry past the end does no harm.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        flag = cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        # To be read, kept in every level of the cache, and data rather than code.
        builder.call(hint, [address, flag(0), flag(3), flag(1)])

    return types.void(array, types.intp), build


def aligned_empty(shape: tuple[int, ...], dtype: type[Scalar]) -> NDArray[Scalar]:
    """An array that starts on a line of the cache, so that a row of 64 bytes is one fetch and not two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + LINE_BYTES, np.uint8)
    first = -memory.ctypes.data % LINE_BYTES
    return memory[first : first + size].view(dtype).reshape(shape)
