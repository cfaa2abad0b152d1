import pickle
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_digits
from support import backpropagate, noise

import ilpaper as il

sizes = st.integers(1, 6)


@pytest.mark.filterwarnings("ignore:No mode escapes")
@settings(max_examples=20)
@given(sizes, sizes, sizes, st.sampled_from([(), (1,), (4,), (30,), (5, 3)]), st.booleans())
def test_a_chain_equals_plain_gradient_descent(examples, inputs, outputs, hidden, fresh):
    data = noise(examples, inputs, outputs)

    def start(generation):
        return il.random_weights(data, hidden=hidden, std=0.2, seed=generation * fresh)

    weights = start if fresh else start(0)
    run = il.simulate(data, weights, generations=3, duration=1, step=0.01, times=[0, 0.4])
    y, m = data.y, run.modes
    for generation in range(3):
        early = backpropagate(data.x, y, start(generation), 40, 0.01)
        mapping = np.linalg.multi_dot([*early[::-1], np.eye(inputs)])
        for ours, plain in zip(run.weights(generation, 1), early, strict=True):
            assert_allclose(ours, plain, atol=1e-9)
        assert_allclose(run.mapping(generation, 1), mapping, atol=1e-9)
        assert_allclose(run.strengths[generation, 1], np.diag(m.u.T @ mapping @ m.v), atol=1e-9)
        y = np.linalg.multi_dot([*backpropagate(data.x, y, early, 60, 0.01)[::-1], data.x.T]).T
        assert_allclose(run.outputs[generation], y, atol=1e-9)


def test_a_large_network_equals_plain_gradient_descent():
    data = noise(45, 50, 40)  # past the size at which the products go to a library
    weights = il.random_weights(data, hidden=(60,), std=0.1)
    run = il.simulate(data, weights, duration=1, step=0.02)
    w1, w2 = backpropagate(data.x, data.y, weights, 50, 0.02)
    assert_allclose(run.strengths[0, -1], np.diag(run.modes.u.T @ w2 @ w1 @ run.modes.v), atol=1e-9)


def test_times_are_rounded_to_whole_epochs(data):
    run = il.simulate(data, il.aligned_weights(data), duration=9.96, step=0.1, times=[0.04, 0.26])
    assert_allclose([*run.times, run.duration], [0, 0.3, 10])


def test_recording_less_changes_no_result(data):
    weights = il.random_weights(data)
    full = il.simulate(data, weights, generations=2, duration=10)
    lean = il.simulate(data, weights, generations=2, duration=10, times=[10], record="strengths")
    assert_allclose(lean.strengths[:, 0], full.strengths[:, -1], rtol=1e-12)
    assert_allclose(lean.outputs, full.outputs, atol=1e-12)
    with pytest.raises(ValueError, match='record="weights"'):
        lean.mapping(0, 0)


def test_a_run_survives_pickling(data):
    run = il.simulate(data, il.random_weights(data), duration=10)
    assert_array_equal(pickle.loads(pickle.dumps(run)).mapping(0, 50), run.mapping(0, 50))


@pytest.mark.parametrize(
    ("hidden", "std", "step"),
    [
        ((), 0.1, 0.9),
        ((), 2e-4, 0.8),  # exactly 2/δ, so the loss never rises
        ((), 2e-4, 0.7999),
        ((50,), 2e-4, 0.55),  # oscillates for ever without overflowing
        ((50,), 2e-4, 5),
        ((50,), 3, 0.008),
        ((9, 9), 0.1, 1),
    ],
)
def test_a_step_that_diverges_is_refused_and_the_named_step_works(data, hidden, std, step):
    weights = il.random_weights(data, hidden=hidden, std=std)
    with pytest.raises(ValueError, match="diverges") as caught:
        il.simulate(data, weights, duration=40, step=step)
    stable = float(re.search(r"step=(\S+)\.$", str(caught.value))[1])
    run = il.simulate(data, weights, duration=40, step=stable)
    assert_allclose(run.outputs[0], data.y, atol=0.01)


def test_the_named_step_is_not_needlessly_small_on_ill_conditioned_inputs():
    images, labels = load_digits(return_X_y=True)
    digits = il.Dataset(images[:600] / 16, np.eye(10)[labels[:600]])
    weights = il.random_weights(digits, hidden=(64,), std=1e-3)
    with pytest.raises(ValueError, match="diverges") as caught:
        il.simulate(digits, weights, duration=100, step=0.5)
    stable = float(re.search(r"step=(\S+)\.$", str(caught.value))[1])
    il.simulate(digits, weights, duration=100, step=stable, times=[100])
    with pytest.raises(ValueError, match="diverges"):
        il.simulate(digits, weights, duration=100, step=10 * stable)


def test_a_shallow_network_may_overshoot_if_it_settles(data):
    run = il.simulate(data, il.random_weights(data, hidden=()), duration=8000, step=0.799)
    assert_allclose(run.outputs[0], data.y, atol=1e-6)


def test_a_step_just_below_the_stability_limit_is_accepted(data):
    run = il.simulate(data, il.aligned_weights(data), duration=200, step=0.5)  # the limit is 1/λ1
    assert_allclose(run.outputs[0], data.y, atol=1e-6)


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"weights": (np.ones((10, 26)),)}, ValueError, "does not fit"),
        ({"weights": (np.ones((10, 5)), np.ones((5, 27)))}, ValueError, "first layer first"),
        ({"weights": (np.full((10, 27), np.nan),)}, ValueError, r"weights\[0\] must be finite"),
        ({"weights": (np.full((10, 27), 1e200),)}, ValueError, "so large"),
        ({"weights": lambda generation: None}, TypeError, "tuple of one or more matrices"),
        ({"step": 0}, ValueError, "step must be positive"),
        ({"step": 30}, ValueError, "0.333 epochs"),
        ({"step": 1e-12}, ValueError, r"1e\+13 epochs"),
        ({"times": [11]}, ValueError, "stops at duration=10"),
        ({"generations": 10**10}, ValueError, "of memory"),
        ({"record": "all"}, ValueError, "record must be"),
    ],
)
def test_bad_settings_are_named(data, change, error, message):
    with pytest.raises(error, match=message):
        il.simulate(data, **{"weights": il.random_weights(data), "duration": 10} | change)
