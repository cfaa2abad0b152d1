"""Tell a learner that diverged or oscillates from one that learned."""

import math

import numpy as np

from ilpaper._arguments import Array
from ilpaper.data.weights import Weights, product
from ilpaper.simulation.reduction import Lesson

OVERFLOW = 1e150  # outputs beyond this cannot be squared
_BARELY_DAMPED = -0.99  # an error multiplied by this in each epoch flips sign, and hardly shrinks


def require_descent(
    rise: float, layers: Weights, lesson: Lesson, *, step: float, epochs: int, generation: int
) -> None:
    """Refuse plain gradient descent from `layers` that did not descend, and name a safe step."""
    variances, sigma_yx = lesson
    with np.errstate(over="ignore", invalid="ignore"):
        size = np.sum(sigma_yx**2 / variances) + np.sum(product(layers) ** 2 * variances)
    if not size < 1e200:
        raise ValueError("The initial weights are so large that the loss overflows. Rescale them.")
    if not rise <= 1e-10 * size:
        symptom = "the loss rose"
    elif len(layers) == 1 and _undamped_loss(layers[0], lesson, step, epochs) > 1e-4 * size:
        symptom = "the error changed sign at every epoch, without dying away,"
    else:
        return
    raise ValueError(
        f"Gradient descent diverges or oscillates at step={step:g}: {symptom} in generation "
        f"{generation}. A stable step for these data and weights is "
        f"step={_stable_step(layers, lesson, step, epochs):g}."
    )


def _undamped_loss(layer: Array, lesson: Lesson, step: float, epochs: int) -> float:
    """Return the loss that a shallow network keeps in directions at the limit of stability.

    There it jumps between two points of equal loss, so no rise gives it away. A deep network's two
    points have unequal losses.
    """
    factors = 1 - step * lesson.variances
    undamped = factors < _BARELY_DAMPED
    if not undamped.any():
        return 0.0
    variances = lesson.variances[undamped]
    errors = lesson.sigma_yx[:, undamped] - layer[:, undamped] * variances
    shrinkage = np.minimum(np.abs(factors[undamped]), 1) ** epochs
    return float(np.sum((errors * shrinkage) ** 2 / variances))


def curvature(layers: Weights, lesson: Lesson, duration: float = np.inf) -> float:
    """Return a bound on the loss's curvature. Descent is stable at steps below 2 / curvature.

    It lets each layer keep its initial size, and also gain an equal share of the least-squares
    solution, leaving out the quiet inputs that layers of that size cannot learn in the `duration`.
    """
    variances, sigma_yx = lesson
    depth = len(layers)
    if depth == 1:
        return float(variances.max())
    initial, pace = max(np.linalg.norm(layer, 2) ** 2 for layer in layers), np.inf
    for _ in range(10 if duration < np.inf else 1):  # each round tightens the bound of the last
        learned = np.minimum(variances * pace * duration, 1) * sigma_yx / variances
        pace = depth * (initial + np.linalg.norm(learned, 2) ** (2 / depth)) ** (depth - 1)
    return float(variances.max() * pace)


def _stable_step(layers: Weights, lesson: Lesson, step: float, epochs: int) -> float:
    stable = min(1 / curvature(layers, lesson, step * epochs), step / 2)
    unit = 10.0 ** math.floor(math.log10(stable))
    return math.floor(stable / unit) * unit
