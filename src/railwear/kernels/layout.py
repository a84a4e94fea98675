"""How the kernels' records lie in memory, and views that read a record of rows as if it held single values.

`column(patches, w).area` is `patches.area[w]`, and `columns(patches, w).area` is the lanes from there on. Both can be
assigned to. One formula thus serves all wheels at once, and still reads as it would for one.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic, models, register_model

from railwear.kernels.lanes import HALF_WIDTH, PADDING, WIDTH, LanesType

_CACHE_LINE = 64


def record(**fields: object) -> np.dtype:
    """A structured type.

    One with float32 rows fills an odd number of cache lines: its vectors stay aligned, and the same field of many
    records does not crowd into a few sets of the cache.
    """
    packed = np.dtype(list(fields.items()), align=True)
    vectorised = any(packed[name].subdtype and packed[name].base == np.float32 for name in fields)
    size = (-(-packed.itemsize // _CACHE_LINE) | 1) * _CACHE_LINE if vectorised else packed.itemsize
    return np.dtype({"names": list(fields), "formats": list(fields.values()), "itemsize": size}, align=True)


def aligned_zeros(count: int, dtype: np.dtype | type) -> np.ndarray:
    """Zeros that start on a cache line."""
    size = count * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(dtype)


class _ViewType(types.Type):
    """Its value is the record's address, moved on to the column."""

    def __init__(self, rows: types.Record, as_lanes: bool) -> None:
        self.rows, self.as_lanes = rows, as_lanes
        super().__init__(f"View({rows}, {as_lanes})")

    @property
    def mangling_args(self) -> tuple[str, tuple[int]]:
        return "View", (self._code,)

    def field(self, name: str) -> types.Type:
        row = self.rows.typeof(name)
        if row.dtype.bitwidth != 32 or row.ndim != 1 or (self.as_lanes and row.dtype != types.float32):
            raise TypeError(f"{name} is not a row that a view can read")
        # The shortest rows hold a figure for each wheel, and are read half a vector at a time.
        return LanesType(WIDTH if row.nitems > PADDING else HALF_WIDTH) if self.as_lanes else row.dtype

    def address(self, context: Any, builder: ir.IRBuilder, view: ir.Value, name: str) -> ir.Value:
        pointer = context.get_value_type(self.field(name)).as_pointer()
        return builder.bitcast(builder.gep(view, [ir.IntType(64)(self.rows.offset(name))]), pointer)


_BYTES = ir.IntType(8).as_pointer()
register_model(_ViewType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _BYTES))


@infer_getattr
class _Fields(AttributeTemplate):
    key = _ViewType

    def generic_resolve(self, view: _ViewType, name: str) -> types.Type:
        return view.field(name)


@lower_getattr_generic(_ViewType)
def _read(context: Any, builder: ir.IRBuilder, kind: _ViewType, view: ir.Value, name: str) -> ir.Value:
    return builder.load(kind.address(context, builder, view, name), align=4)


@lower_setattr_generic(_ViewType)
def _write(context: Any, builder: ir.IRBuilder, signature: Any, values: list[ir.Value], name: str) -> None:
    (kind, given), (view, value) = signature.args, values
    value = context.cast(builder, value, given, kind.field(name))
    builder.store(value, kind.address(context, builder, view, name), align=4)


def _viewer(rows: types.Record, as_lanes: bool) -> Any:
    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: list[ir.Value]) -> ir.Value:
        return builder.gep(builder.bitcast(values[0], _BYTES), [builder.mul(values[1], values[1].type(4))])

    return _ViewType(rows, as_lanes)(rows, types.intp), emit


@intrinsic
def column(typing: Any, rows: Any, index: Any) -> Any:
    """The entry at `index` of each of the record's rows."""
    return _viewer(rows, as_lanes=False)


@intrinsic
def columns(typing: Any, rows: Any, start: Any) -> Any:
    """The lanes from `start` on of each of the record's rows."""
    return _viewer(rows, as_lanes=True)
