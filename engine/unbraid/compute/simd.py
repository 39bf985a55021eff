"""A Numba type for one SIMD register of float32, with arithmetic that reads like that of plain numbers.

Numba vectorises simple loops by itself, but cannot keep a tile of a matrix product in registers.
LLVM maps these vectors to whatever the processor has. Only kernels can use them, and no bounds are checked.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from unbraid.compute.processor import FEATURES

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic

WIDTH = 16 if "avx512f" in FEATURES else 8 if "avx" in FEATURES else 4

Vector = Any
"""`WIDTH` float32 values. Either operand of + - * / may be a plain number, which fills every lane."""


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_VECTOR = _VectorType("Vector")
_LLVM_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
register_model(_VectorType)(lambda manager, vector: models.PrimitiveModel(manager, vector, _LLVM_VECTOR))


def _as_vectors(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    def fill(number: Any) -> Any:
        first = builder.insert_element(_LLVM_VECTOR(None), number, cgutils.int32_t(0))
        return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, WIDTH)(None))

    return [
        value if kind == _VECTOR else fill(context.cast(builder, value, kind, types.float32))
        for value, kind in zip(values, signature.args, strict=True)
    ]


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Turn `emit(builder, *vectors)` into a Numba code generator."""
    return lambda context, builder, *call: emit(builder, *_as_vectors(context, builder, *call))


def _llvm(builder: Any, name: str, returns: Any, *values: Any) -> Any:
    kind = ir.FunctionType(returns, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f32")
    return builder.call(function, values, fastmath=("reassoc",))


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.bitcast(builder.gep(array.data, [values[1]]), _LLVM_VECTOR.as_pointer())


def _define(function: Callable[..., Any], instruction: str) -> None:
    type_callable(function)(lambda _: lambda a, b: _VECTOR if _VECTOR in (a, b) else None)
    generate = _lanewise(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=("contract",)))
    for operands in [(_VectorType, _VectorType), (_VectorType, types.Number), (types.Number, _VectorType)]:
        lower_builtin(function, *operands)(generate)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


@intrinsic
def filled(_: Any, number: Any) -> Any:
    return _VECTOR(number), _lanewise(lambda builder, vector: vector)


@intrinsic
def magnitude(_: Any, vector: Any) -> Any:
    return _VECTOR(vector), _lanewise(lambda builder, vector: _llvm(builder, "fabs", _LLVM_VECTOR, vector))


@intrinsic
def root(_: Any, vector: Any) -> Any:
    return _VECTOR(vector), _lanewise(lambda builder, vector: _llvm(builder, "sqrt", _LLVM_VECTOR, vector))


@intrinsic
def clipped(_: Any, vector: Any, low: Any, high: Any) -> Any:
    def emit(builder: Any, vector: Any, low: Any, high: Any) -> Any:
        vector = builder.select(builder.fcmp_ordered(">", vector, low), vector, low)
        return builder.select(builder.fcmp_ordered("<", vector, high), vector, high)

    return _VECTOR(vector, low, high), _lanewise(emit)


@intrinsic
def total(_: Any, vector: Any) -> Any:
    def emit(builder: Any, vector: Any) -> Any:
        return _llvm(builder, "vector.reduce.fadd", _LLVM_VECTOR.element, _LLVM_VECTOR.element(-0.0), vector)

    return types.float32(vector), _lanewise(emit)


@intrinsic
def add_totals(_: Any, array: Any, offset: Any, several: Any) -> Any:
    """Add the `total` of each of four vectors to adjacent float64 values, in a third of the instructions."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def paired(left: Any, right: Any, length: int) -> Any:
            places = ir.VectorType(cgutils.int32_t, length)
            even, odd = (places(list(range(first, 2 * length, 2))) for first in (0, 1))
            return builder.fadd(*(builder.shuffle_vector(left, right, picks) for picks in (even, odd)))

        a, b, c, d = cgutils.unpack_tuple(builder, values[2])
        totals = paired(paired(a, b, WIDTH), paired(c, d, WIDTH), WIDTH)
        while totals.type.count > 4:
            totals = paired(totals, totals, totals.type.count // 2)
        doubles = ir.VectorType(ir.DoubleType(), 4)
        place = builder.bitcast(_address(context, builder, signature, values), doubles.as_pointer())
        builder.store(builder.fadd(builder.load(place, align=8), builder.fpext(totals, doubles)), place, 8)

    return types.void(array, offset, several), generate


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """The values from `offset` on, counted along a contiguous float32 array as if it were flat."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return _VECTOR(array, offset), generate


@intrinsic
def store(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    """The reverse of `load`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.void(array, offset, vector), generate
