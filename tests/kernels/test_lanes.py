import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from railwear.kernels import lanes
from railwear.kernels.lanes import WIDTH, load, store
from railwear.kernels.layout import aligned_zeros, column, columns, record

rows = arrays(np.float32, WIDTH + 3, elements=st.integers(-800, 800).map(lambda i: i / 8))


@numba.njit
def operate(first, second, out):
    a, b = load(first, 3), load(second, 0)
    store(out[0], 0, (a + 1) * -b - 2 / (1 + a**2))
    store(out[1], 0, lanes.sqrt(lanes.maximum(a, 0)) + lanes.minimum(a, b))
    store(out[2], 0, lanes.where(a < b, abs(a), lanes.each(7)))
    store(out[3], 0, lanes.interpolate(second, (WIDTH - 0.75) - lanes.counting(0)))
    store(out[4], 0, lanes.following(b, a))
    return lanes.totals(a, b, a + b, 2 * a), lanes.total(a), lanes.largest(a), lanes.bits(a > b)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(rows, rows)
def test_lanes_compute_as_numpy_does(first, second):
    out = np.full((5, WIDTH + 1), -1, np.float32)
    totals, total, largest, bits = operate(first, second, out)
    a, b = first[3:], second[:WIDTH]
    expected = [
        (a + 1) * -b - 2 / (1 + a * a),
        np.sqrt(np.maximum(a, 0)) + np.minimum(a, b),
        np.where(a < b, abs(a), 7),
        np.interp(np.arange(WIDTH)[::-1] + 0.25, np.arange(second.size), second),
        np.append(b[1:], a[0]),
    ]
    assert out[:, :WIDTH] == pytest.approx(np.array(expected), rel=1e-5, abs=1e-5)
    assert (out[:, WIDTH] == -1).all()
    assert totals == (a.sum(), b.sum(), (a + b).sum(), 2 * a.sum())
    assert (total, largest, bits) == (a.sum(), a.max(), (a > b) @ 2 ** np.arange(WIDTH))


def test_other_arrays_are_refused():
    with pytest.raises(TypeError, match="contiguous float32"):
        numba.njit(lambda values: lanes.total(load(values, 0)))(np.zeros(WIDTH))


@numba.njit
def through_views(records):
    for start in range(0, 8, WIDTH):
        view = columns(records[0], start)
        view.out = lanes.load_partners(records[0].given, start) + view.given
    column(records[0], 3).out += 100


def test_views_read_and_write_the_columns_of_a_record():
    records = aligned_zeros(1, record(given=("f4", 8), out=("f4", 8), beyond=("f4", 8)))
    records["given"] = np.arange(8)
    through_views(records)
    assert records["out"][0].tolist() == [1, 1, 5, 105, 9, 9, 13, 13]
    assert not records["beyond"].any()


def test_the_rough_inverse_root_keeps_its_bound():
    values = np.geomspace(1e-20, 1e20, 100 * WIDTH, dtype=np.float32)
    roots = np.zeros_like(values)
    invert = numba.njit(lambda given, out, i: store(out, i, lanes.rough_inverse_sqrt(load(given, i))))
    for start in range(0, values.size, WIDTH):
        invert(values, roots, start)
    assert roots == pytest.approx(values**-0.5, rel=1 / 16_000)
