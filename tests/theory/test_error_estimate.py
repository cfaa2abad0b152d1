"""A predicted run is right or warns. For the shares over more datasets, run this file:

PYTHONPATH=tests python tests/theory/test_error_estimate.py 1000
"""

import sys
import warnings

import numpy as np
import pytest
from support import planted

import ilpaper as il
from ilpaper.theory.error_estimate import _disturbed
from ilpaper.theory.riccati import DeepLearner


def log_uniform(rng, low, high, size=None):
    return np.exp(rng.uniform(np.log(low), np.log(high), size))


def trial(seed, sizes):
    """Return the error as a share of the largest target, and whether the prediction warned.

    The λ are close, the δ are up to a hundredfold apart, and training stops near the time at which
    one of the modes arrives. That makes for far more cliffs than most datasets have.
    """
    rng = np.random.default_rng(seed)
    size, spread = rng.choice(sizes), rng.choice([1.2, 4, 10])
    lam, delta = log_uniform(rng, 0.5, 2, size), log_uniform(rng, 1 / spread, spread, size)
    data, target = planted(lam, delta, seed), lam / delta
    std, fresh = rng.choice([2e-4, 2e-4, 3e-3]), rng.random() < 0.3
    duration = rng.uniform(0.8, 1.3) * il.hitting_time(lam, delta, 25 * std**2, target / 200)[0]
    step = min(0.025 / lam.max(), 0.4 / (delta.max() * target.max()))

    def weights(generation):
        return il.random_weights(data, std=std, seed=10 * seed + generation * fresh)

    settings = {"generations": 10, "duration": duration, "step": step}
    run = il.simulate(data, weights, record="strengths", **settings)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        single = il.predict_run(data, weights, **settings)
    return np.abs(single.strengths - run.strengths).max() / target.max(), bool(caught)


def trials(seeds, sizes):
    errors, warned = zip(*(trial(seed, sizes) for seed in seeds), strict=True)
    return np.array(errors), np.array(warned)


def test_over_random_datasets_a_run_is_right_or_warns_and_most_do_not_warn():
    errors, warned = trials(range(40), sizes=[4])
    assert (errors > 0.05).any(), "No dataset here is hard enough to test the warning."
    assert errors[~warned].max() < 0.05
    assert warned.mean() < 0.5


def test_it_warns_of_close_lam_and_far_delta_at_the_callers_line():
    data = il.Dataset(np.diag([1, 4]), np.diag([2, 0.45]))
    with pytest.warns(UserWarning, match="close λ and different δ") as caught:
        il.predict_run(data, il.random_weights(data), generations=10, duration=10, times=[0])
    assert [warning.filename for warning in caught] == [__file__]


def test_weights_are_measured_against_the_weakest_target():
    data = il.Dataset(np.eye(4), np.diag([100, 1, 0.8, 0.6]))
    with pytest.warns(UserWarning, match="not small beside the weakest mode's target"):
        il.predict_run(data, il.random_weights(data, std=0.1), duration=8)


def test_it_warns_of_a_step_whose_second_order_the_chain_magnifies(data):
    with pytest.warns(UserWarning, match="a large step"):
        il.predict_run(data, il.aligned_weights(data), generations=10, duration=10, step=0.25)


@pytest.mark.parametrize(
    ("mixing", "idle", "step", "delays"),
    [
        (0.5, 0, None, [0, 2 * 0.6**3 * 0.5**2]),  # the contrast of δ = 4 and 1 is 0.6
        (0, 0.02, None, [0.1 / 0.5**0.5 / 4, 0.1 / 4]),  # two units share the idle weights
        (0, 0, 0.1, [0.2**2 / 4, 0.1**2 / 4]),
    ],
    ids=["a shared unit", "weights that do not grow", "the step"],
)
def test_each_neglected_term_delays_the_start_as_worked_by_hand(mixing, idle, step, delays):
    root, axes = np.array([[1, 0], [mixing, 1]]), np.eye(2)
    learner = DeepLearner(axes, np.array([2.0, 1.0]), axes, np.diag([4.0, 1.0]), root, step)
    apart = np.sqrt(idle / 4) * axes
    disturbed = _disturbed(learner, (root.T + apart, root - apart))
    np.testing.assert_allclose(1 - np.diag(disturbed.root), delays, atol=1e-7)


if __name__ == "__main__":
    errors, warned = trials(range(1000, 1000 + int(sys.argv[1])), sizes=[2, 3, 4, 6, 8])
    wrong = errors > 0.05
    print(f"right and quiet: {np.mean(~wrong & ~warned):.1%}")
    print(f"right, but warned: {np.mean(~wrong & warned):.1%}")
    print(f"wrong, and warned: {np.mean(wrong & warned):.1%}")
    print(f"wrong and quiet: {np.mean(wrong & ~warned):.1%}")
    print(f"largest quiet error: {errors[~warned].max():.1%} of the largest target")
