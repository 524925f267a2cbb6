"""Products of a sparse matrix with a dense panel of ``WIDTH`` columns.

A row of the result stays in vector registers while rows of the panel are added to it, so each
non-zero value costs a few fused multiply-adds and no scattered write.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

WIDTH = 128
"""Eight AVX-512 registers of float32."""

CELLS = 1024
"""The rows of a panel that stays in a core's second-level cache."""

_CACHE_LINE = 64


def new_panel(rows: int) -> np.ndarray:
    """Zeros of ``rows`` × ``WIDTH``, aligned so that no vector load spans two cache lines."""
    size = rows * WIDTH * 4
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(np.float32).reshape(rows, WIDTH)


@intrinsic
def _add_rows(_: Any, total: Any, panel: Any, rows: Any, weights: Any) -> Any:
    """``total += weights @ panel[rows]``, for contiguous float32 arrays.

    Numba keeps an array in memory even when it would fit in registers. One wide LLVM vector does
    not have that fault, and LLVM splits it into whatever registers the processor has.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        total, panel, rows, weights = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args, arguments, strict=True)
        )
        vector = ir.VectorType(ir.FloatType(), WIDTH)
        first_lane = ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None)
        target = builder.bitcast(total.data, vector.as_pointer())
        source = builder.bitcast(panel.data, vector.as_pointer())
        running = cgutils.alloca_once_value(builder, builder.load(target, align=4))
        with cgutils.for_range(builder, rows.nitems) as loop:
            row = builder.load(builder.gep(rows.data, [loop.index]))
            weight = builder.load(builder.gep(weights.data, [loop.index]))
            lanes = builder.insert_element(ir.Constant(vector, None), weight, ir.IntType(32)(0))
            product = builder.fmul(
                builder.shuffle_vector(lanes, lanes, first_lane),
                builder.load(builder.gep(source, [row]), align=4),
                flags=["contract"],
            )
            builder.store(builder.fadd(builder.load(running), product, flags=["contract"]), running)
        builder.store(builder.load(running), target, align=4)

    return numba.void(total, panel, rows, weights), generate


@numba.njit(cache=True, nogil=True)
def add_product(
    totals: np.ndarray,
    pointers: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    panel: np.ndarray,
) -> None:
    """``totals += sparse @ panel``, for the first rows of a CSR matrix given as three arrays."""
    for row in range(len(totals)):
        start, stop = pointers[row], pointers[row + 1]
        _add_rows(totals[row], panel, rows[start:stop], weights[start:stop])  # type: ignore[call-arg]


@numba.njit(cache=True, nogil=True)
def fill_panel(
    panel: np.ndarray,
    background: np.ndarray,
    pointers: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
) -> None:
    """Set the panel to the columns of a CSC matrix, each plus its ``background`` value."""
    for row in range(len(panel)):
        for column in range(len(background)):
            panel[row, column] = background[column]
    for column in range(len(background)):
        for entry in range(pointers[column], pointers[column + 1]):
            panel[rows[entry], column] += values[entry]


@numba.njit(cache=True, nogil=True)
def by_column(
    pointers: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    places: np.ndarray,
    scale: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Turn CSR rows into CSC, with column j moved to ``places[j]`` (−1 drops it) and scaled."""
    starts = np.zeros(len(scale) + 1, np.int64)
    for entry in range(pointers[0], pointers[-1]):
        starts[places[columns[entry]] + 1] += 1
    starts[0] = 0
    for place in range(len(scale)):
        starts[place + 1] += starts[place]
    rows, scaled = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
    ends = starts.copy()
    for row in range(len(pointers) - 1):
        for entry in range(pointers[row], pointers[row + 1]):
            place = places[columns[entry]]
            if place >= 0:
                rows[ends[place]] = row
                scaled[ends[place]] = values[entry] * scale[place]
                ends[place] += 1
    return starts, rows, scaled


@numba.njit(cache=True, nogil=True)
def column_moments(panel: np.ndarray) -> np.ndarray:
    """Each column's sum and sum of squares, in float64."""
    moments = np.zeros((2, WIDTH))
    for row in range(len(panel)):
        for column in range(WIDTH):
            value = np.float64(panel[row, column])
            moments[0, column] += value
            moments[1, column] += value * value
    return moments


@numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def standardize_columns(panel: np.ndarray, mean: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Centre and scale the columns in place. Returns each row's sum and sum of squares."""
    moments = np.empty((2, len(panel)))
    for row in range(len(panel)):
        total = squares = np.float32(0)
        for column in range(WIDTH):
            value = (panel[row, column] - mean[column]) * scale[column]
            panel[row, column] = value
            total, squares = total + value, squares + value * value
        moments[0, row], moments[1, row] = total, squares
    return moments
