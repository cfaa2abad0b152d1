import jax
import jax.numpy as jnp
import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import noise

import ilpaper as il
from ilpaper.simulation.kernels import descent, evaluate
from ilpaper.simulation.reduction import Lesson


@pytest.mark.parametrize("hidden", [(), (4,), (4, 2), (3, 5, 2)])
def test_the_descent_direction_is_minus_the_gradient_of_the_papers_loss(hidden):
    data = noise(7, 5, 3)
    variances, axes = np.linalg.eigh(data.sigma_x)
    x, y = (data.x @ axes).T, data.y.T
    weights = il.random_weights(data, hidden=hidden, std=0.7)

    def papers_loss(layers):
        return jnp.sum((y - jnp.linalg.multi_dot([*layers[::-1], x])) ** 2) / 2

    with jax.enable_x64(True):
        expected, gradients = jax.device_get(jax.value_and_grad(papers_loss)(weights))
        state = evaluate(weights, Lesson(variances, y @ x.T / 7))
        loss, directions = jax.device_get((state.loss, descent(weights, state.error)))
    assert 7 * loss + np.sum(y**2) / 2 == pytest.approx(expected, rel=1e-12)
    for ours, gradient in zip(directions, gradients, strict=True):
        assert_allclose(7 * ours, -gradient, rtol=1e-10)
