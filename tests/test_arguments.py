import jax
import numpy as np
import pytest
from scipy import sparse

import ilpaper as il

MASKED = np.ma.masked_equal([[1.0, 2.0], [3.0, -99.0]], -99)


@pytest.mark.parametrize("x", [MASKED, list(MASKED), tuple(MASKED), [list(row) for row in MASKED]])
def test_a_mask_is_seen_however_it_is_nested(x):
    with pytest.raises(ValueError, match="x has masked entries"):
        il.Dataset(x, [1, 2])


def test_masked_rows_that_hide_nothing_are_accepted():
    assert il.Dataset(list(MASKED[:, :1]), [1, 2]).x.tolist() == [[1], [3]]


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.coo_matrix])
def test_a_sparse_input_is_refused_and_the_advice_works(kind):
    x = kind(np.eye(2))
    with pytest.raises(TypeError, match=r"Pass x\.toarray\(\)"):
        il.Dataset(x, [1, 2])
    assert il.Dataset(x.toarray(), [1, 2]).x.tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("transform", [jax.grad, jax.jit])
@pytest.mark.parametrize(
    "formula",
    [
        lambda lam: il.deep_trajectory(1, lam, 1, 1e-6),
        lambda lam: il.hitting_time([lam, 1], 1, 1e-6, 0.005),
    ],
)
def test_tracing_a_closed_form_names_the_way_out(transform, formula):
    with pytest.raises(TypeError, match=r"lam is being traced by JAX.*finite difference"):
        transform(formula)(1.0)
