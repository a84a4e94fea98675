"""Constant sparse matrices that kernels can apply."""

import numpy as np

from railwear.kernels.compiled import kernel
from railwear.kernels.lanes import PADDING, WIDTH, each, load, store
from railwear.kernels.layout import aligned_zeros, record

QUAD = record(values=("f8", 4), columns=("u2", 4), rows=("u2", 4), ends_rows="?")
"""An entry from each of four rows, which are summed together so that none waits for its own last term."""
TILE = record(values=("f4", (4, PADDING)), columns=("u4", 4), first_row="u4", ends_rows="?")
_NEGLIGIBLE = 1e-16  # and would only make slow subnormal products


def entries(matrix: np.ndarray) -> np.ndarray:
    """The non-zero entries, as QUADs. Rows of like length go together, and every row has at least one entry."""
    kept = np.abs(matrix) > 1e-12 * np.abs(matrix).max(axis=1, initial=0, keepdims=True)
    lengths, columns = kept.sum(axis=1), np.argsort(~kept, axis=1, kind="stable")
    values = np.take_along_axis(matrix * kept, columns, axis=1)
    by_length = np.argsort(-lengths, kind="stable")
    groups = np.append(by_length, by_length[-1:].repeat(-by_length.size % 4)).reshape(-1, 4)
    counts = np.maximum(lengths[groups[:, 0]], 1)
    rows, ends = groups.repeat(counts, axis=0), np.cumsum(counts)
    place = (np.arange(len(rows)) - (ends - counts).repeat(counts))[:, None]
    quads = np.zeros(len(rows), QUAD)
    quads["values"], quads["columns"], quads["rows"] = values[rows, place], columns[rows, place], rows
    quads["ends_rows"][ends - 1] = True
    return quads


@kernel
def multiply(matrix: np.ndarray, vector: np.ndarray, product: np.ndarray) -> None:
    """Write matrix @ vector at the start of `product`."""
    a = b = c = d = 0.0
    for k in range(matrix.size):
        quad = matrix[k]
        a += quad.values[0] * vector[quad.columns[0]]
        b += quad.values[1] * vector[quad.columns[1]]
        c += quad.values[2] * vector[quad.columns[2]]
        d += quad.values[3] * vector[quad.columns[3]]
        if quad.ends_rows:
            product[quad.rows[0]], product[quad.rows[1]], product[quad.rows[2]], product[quad.rows[3]] = a, b, c, d
            a = b = c = d = 0.0


def tiles(matrix: np.ndarray) -> np.ndarray:
    """A matrix with dense blocks, as tiles of PADDING rows by four of the columns that are not empty there."""
    parts = []
    for first in range(0, len(matrix), PADDING):
        rows = matrix[first : first + PADDING]
        counts = np.abs(rows) > _NEGLIGIBLE
        columns = np.flatnonzero(counts.any(axis=0))
        part = np.zeros(max(-(-columns.size // 4), 1), TILE)
        places = np.divmod(np.arange(columns.size), 4)
        part["values"][places], part["columns"][places] = (rows * counts)[:, columns].T, columns
        part["first_row"], part["ends_rows"][-1] = first, True
        parts.append(part)
    tiled = aligned_zeros(sum(map(len, parts)), TILE)
    tiled[:] = np.concatenate(parts)
    return tiled


@kernel
def add_product(matrix: np.ndarray, vector: np.ndarray, product: np.ndarray) -> None:
    """Add matrix @ vector to `product`, in float32, for a tiled matrix."""
    for lane in range(0, PADDING, WIDTH):
        sums = each(0)
        for k in range(matrix.size):
            tile = matrix[k]
            terms = load(tile.values[0], lane) * vector[tile.columns[0]]
            for c in range(1, 4):
                terms += load(tile.values[c], lane) * vector[tile.columns[c]]
            sums += terms
            if tile.ends_rows:
                store(product, tile.first_row + lane, load(product, tile.first_row + lane) + sums)
                sums = each(0)
