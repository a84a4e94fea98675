"""Lanes: float32 numbers that a kernel computes with as if they were one.

A patch has too few strips, and a car too few wheels, for the compiler's own vectoriser, whose overlap checks then
cost more than the arithmetic. These few operations give kernels vectors directly; LLVM fits them to whatever the
processor has. Lanes mix with plain numbers under + - * / ** < >.
RAILWEAR_LANES=1 makes the same kernels scalar, as a baseline.
"""

import operator
import os
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, lower_cast, models, register_model, type_callable

WIDTH = 1 if os.environ.get("RAILWEAR_LANES") == "1" else 16
HALF_WIDTH = max(WIDTH // 2, 1)
PADDING = 16
"""Arrays that are read as lanes hold a multiple of this."""

Lanes = Any

_FAST = ("fast",)
_INDEX = ir.IntType(32)
_RSQRT14 = "llvm.x86.avx512.rsqrt14.ps.512"


class LanesType(types.Type):
    element = ir.FloatType()

    def __init__(self, width: int) -> None:
        self.width, self.vector = width, ir.VectorType(self.element, width)
        super().__init__(f"{type(self).__name__}({width})")


class _MaskType(types.Type):
    def __init__(self, width: int) -> None:
        self.width, self.vector = width, ir.VectorType(ir.IntType(1), width)
        super().__init__(f"LaneMask({width})")


for _class in (LanesType, _MaskType):
    register_model(_class)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))
_FULL, _HALF = LanesType(WIDTH), LanesType(HALF_WIDTH)


def _width(*kinds: types.Type) -> int:
    """Of the first that is lanes or their comparison; the full width if all are plain numbers."""
    return next((kind.width for kind in kinds if isinstance(kind, LanesType | _MaskType)), WIDTH)


def _shuffle(builder: ir.IRBuilder, first: ir.Value, second: ir.Value, order: list[int]) -> ir.Value:
    return builder.shuffle_vector(first, second, ir.VectorType(_INDEX, len(order))(order))


@lower_cast(types.Number, LanesType)
def _in_every_lane(
    context: Any, builder: ir.IRBuilder, kind: types.Number, lanes: LanesType, value: ir.Value
) -> ir.Value:
    first = builder.insert_element(lanes.vector(None), context.cast(builder, value, kind, types.float32), _INDEX(0))
    return _shuffle(builder, first, first, [0] * lanes.width)


def _lower(emit: Callable[..., ir.Value]) -> Callable[..., ir.Value]:
    def lowered(context: Any, builder: ir.IRBuilder, signature: Any, values: list[ir.Value]) -> ir.Value:
        lanes, pairs = LanesType(_width(*signature.args)), zip(values, signature.args, strict=True)
        return emit(
            builder, *(context.cast(builder, v, k, lanes) if isinstance(k, types.Number) else v for v, k in pairs)
        )

    return lowered


def _call(builder: ir.IRBuilder, name: str, *values: ir.Value, result: ir.Type | None = None) -> ir.Value:
    vector = values[-1].type
    signature = ir.FunctionType(result or vector, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{vector.count}f32")
    return builder.call(function, values, fastmath=_FAST)


def _define(result: type, emit: Callable[..., ir.Value], *operators: Callable[..., Any]) -> None:
    def typer(a: types.Type, b: types.Type) -> types.Type | None:
        return result(_width(a, b)) if isinstance(a, LanesType) or isinstance(b, LanesType) else None

    for function in operators:
        type_callable(function)(lambda _: typer)
        for kinds in ((LanesType, LanesType), (LanesType, types.Number), (types.Number, LanesType)):
            lower_builtin(function, *kinds)(_lower(emit))


_define(LanesType, lambda code, a, b: code.fadd(a, b, flags=_FAST), operator.add, operator.iadd)
_define(LanesType, lambda code, a, b: code.fsub(a, b, flags=_FAST), operator.sub, operator.isub)
_define(LanesType, lambda code, a, b: code.fmul(a, b, flags=_FAST), operator.mul, operator.imul)
_define(LanesType, lambda code, a, b: code.fdiv(a, b, flags=_FAST), operator.truediv)
_define(LanesType, lambda code, a, b: _call(code, "pow", a, b), operator.pow)
_define(_MaskType, lambda code, a, b: code.fcmp_ordered("<", a, b, flags=_FAST), operator.lt)
_define(_MaskType, lambda code, a, b: code.fcmp_ordered(">", a, b, flags=_FAST), operator.gt)
for _function, _emit in ((operator.neg, ir.IRBuilder.fneg), (abs, lambda code, a: _call(code, "fabs", a))):
    type_callable(_function)(lambda _: lambda a: a if isinstance(a, LanesType) else None)
    lower_builtin(_function, LanesType)(_lower(_emit))


def _row(context: Any, builder: ir.IRBuilder, kind: types.Array, array: ir.Value) -> Any:
    if kind.dtype != types.float32 or kind.ndim != 1 or kind.layout != "C":
        raise TypeError("lanes need a contiguous float32 row")
    return context.make_array(kind)(context, builder, array)


def _loader(array: types.Array, result: LanesType, swap: int = 0) -> Any:
    """Lane i gets array[(start + i) ^ swap]."""

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: list[ir.Value]) -> ir.Value:
        start = builder.xor(values[1], values[1].type(swap & -result.width))
        address = builder.gep(_row(context, builder, array, values[0]).data, [start])
        loaded = builder.load(builder.bitcast(address, result.vector.as_pointer()), align=4)
        return _shuffle(builder, loaded, loaded, [(i ^ swap) % result.width for i in range(result.width)])

    return result(array, types.intp), emit


@intrinsic
def load(typing: Any, array: Any, start: Any) -> Any:
    """array[start : start + WIDTH]"""
    return _loader(array, _FULL)


@intrinsic
def load_half(typing: Any, array: Any, start: Any) -> Any:
    """array[start : start + HALF_WIDTH]"""
    return _loader(array, _HALF)


@intrinsic
def load_partners(typing: Any, array: Any, start: Any) -> Any:
    """As `load_half`, with each even entry and the odd one after it swapped."""
    return _loader(array, _HALF, swap=1)


@intrinsic
def store(typing: Any, array: Any, start: Any, value: Any) -> Any:
    """Write the lanes from array[start] on."""

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: list[ir.Value]) -> None:
        address = builder.gep(_row(context, builder, array, values[0]).data, [values[1]])
        builder.store(values[2], builder.bitcast(address, value.vector.as_pointer()), align=4)

    return types.void(array, types.intp, value), emit


@intrinsic
def interpolate(typing: Any, array: Any, positions: Any) -> Any:
    """The array, linearly interpolated at each position, which counts entries. Nothing outside it is ever read."""
    width, pair = positions.width, ir.IntType(64)

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: list[ir.Value]) -> ir.Value:
        row = _row(context, builder, array, values[0])
        rows = builder.fptosi(values[1], ir.VectorType(_INDEX, width))
        builder._insert(rows := ir.Instruction(builder.block, rows.type, "freeze", [rows]))  # an unused lane may be NaN
        last = builder.insert_element(rows, builder.sub(builder.trunc(row.nitems, _INDEX), _INDEX(2)), _INDEX(0))
        last = _shuffle(builder, last, last, [0] * width)
        rows = builder.select(builder.icmp_unsigned("<", rows, last), rows, last)
        pairs = ir.VectorType(pair, width)(None)
        for lane in map(_INDEX, range(width)):
            address = builder.gep(row.data, [builder.zext(builder.extract_element(rows, lane), pair)])
            pairs = builder.insert_element(
                pairs, builder.load(builder.bitcast(address, pair.as_pointer()), align=4), lane
            )
        both = builder.bitcast(pairs, LanesType(2 * width).vector)
        before, after = (_shuffle(builder, both, both, list(range(k, 2 * width, 2))) for k in range(2))
        fraction = builder.fsub(values[1], builder.sitofp(rows, positions.vector))
        return builder.fadd(before, builder.fmul(fraction, builder.fsub(after, before), flags=_FAST), flags=_FAST)

    return positions(array, positions), emit


@intrinsic
def following(typing: Any, a: Any, after: Any) -> Any:
    """Each lane's successor, where the lanes of `after` follow those of `a`."""
    return a(a, after), _lower(lambda code, a, b: _shuffle(code, a, b, list(range(1, a.type.count + 1))))


@intrinsic
def counting(typing: Any, start: Any) -> Any:
    """start, start + 1, ..."""
    return _FULL(start), _lower(lambda code, a: code.fadd(a, _FULL.vector([float(i) for i in range(WIDTH)])))


@intrinsic
def each(typing: Any, number: Any) -> Any:
    """The number in every lane."""
    return _FULL(number), _lower(lambda _, a: a)


@intrinsic
def sqrt(typing: Any, a: Any) -> Any:
    return a(a), _lower(lambda code, a: _call(code, "sqrt", a))


@intrinsic
def rough_inverse_sqrt(typing: Any, a: Any) -> Any:
    """1 / sqrt(a) to one part in 16,000 or better."""

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: list[ir.Value]) -> ir.Value:
        if a.width != 16 or "+avx512f" not in context.codegen().magic_tuple()[2]:
            return builder.fdiv(a.vector([1.0] * a.width), _call(builder, "sqrt", *values), flags=_FAST)
        arguments = [values[0], values[0], ir.IntType(16)(-1)]
        kind = ir.FunctionType(a.vector, [argument.type for argument in arguments])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, _RSQRT14), arguments)

    return a(a), emit


@intrinsic
def exp(typing: Any, a: Any) -> Any:
    return a(a), _lower(lambda code, a: _call(code, "exp", a))


@intrinsic
def minimum(typing: Any, a: Any, b: Any) -> Any:
    return LanesType(_width(a, b))(a, b), _lower(lambda code, a, b: _call(code, "minnum", a, b))


@intrinsic
def maximum(typing: Any, a: Any, b: Any) -> Any:
    return LanesType(_width(a, b))(a, b), _lower(lambda code, a, b: _call(code, "maxnum", a, b))


@intrinsic
def where(typing: Any, mask: Any, a: Any, b: Any) -> Any:
    return LanesType(mask.width)(mask, a, b), _lower(ir.IRBuilder.select)


@intrinsic
def total(typing: Any, a: Any) -> Any:
    """The sum over the lanes."""
    single = LanesType.element
    return types.float32(a), _lower(lambda code, a: _call(code, "vector.reduce.fadd", single(0), a, result=single))


@intrinsic
def totals(typing: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Four sums over the lanes, in little more than the time of one."""

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: list[ir.Value]) -> ir.Value:
        count = a.width
        pairs = [_shuffle(builder, values[i], values[i + 1], list(range(2 * count))) for i in (0, 2)]
        sums = _shuffle(builder, pairs[0], pairs[1], list(range(4 * count)))
        while count > 1:
            count //= 2
            halves = ([(2 * k + half) * count + i for k in range(4) for i in range(count)] for half in (0, 1))
            sums = builder.fadd(*(_shuffle(builder, sums, sums, order) for order in halves))
        return context.make_tuple(
            builder, signature.return_type, [builder.extract_element(sums, _INDEX(k)) for k in range(4)]
        )

    return types.UniTuple(types.float32, 4)(a, b, c, d), emit


@intrinsic
def largest(typing: Any, a: Any) -> Any:
    """The maximum over the lanes."""
    return types.float32(a), _lower(lambda code, a: _call(code, "vector.reduce.fmax", a, result=LanesType.element))


@intrinsic
def bits(typing: Any, mask: Any) -> Any:
    """A comparison's result as an integer, with the first lane in the lowest bit."""
    packed, whole = ir.IntType(mask.width), ir.IntType(64)
    return types.int64(mask), _lower(lambda code, mask: code.zext(code.bitcast(mask, packed), whole))
