"""The theory of one particular run, from its initial weights. The book derives it."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ilpaper import _arguments
from ilpaper._arguments import Array
from ilpaper.data.dataset import Dataset, require_dataset
from ilpaper.data.modes import Modes, input_axes, modes_in
from ilpaper.data.weights import Weights, WeightSource, typical_strength, weights_of
from ilpaper.run import Run, require_room, warn_if_nothing_escapes
from ilpaper.theory import finite_step
from ilpaper.theory.error_estimate import Shadow, broken_assumptions
from ilpaper.theory.recursion import batches, checked_schedule, warn_if_inexact, working_room
from ilpaper.theory.riccati import DeepLearner, ShallowLearner
from ilpaper.theory.shallow import Relaxation, RelaxationHistory


def predict_run(
    data: Dataset,
    weights: WeightSource,
    *,
    generations: int = 1,
    duration: float,
    times: ArrayLike | None = None,
    step: float | None = None,
    real: float = 0.0,
) -> Run:
    r"""Return the chain that theory predicts from these very weights, with nothing fitted.

    Equation 2 gives every mode one π0. Here the growing part of the initial weights,
    :math:`p = (V^\top W^{1\top} + U^\top W^2)/2`, takes its place, and :math:`M = U^\top W V` is

    .. math:: M(t) = \left[e^{-\Lambda t}(pp^\top)^{-1}e^{-\Lambda t}
        + 2\int_0^t e^{-\Lambda s} D\, e^{-\Lambda s}\,ds\right]^{-1},

    with :math:`\Lambda = \operatorname{diag}(\lambda)` and :math:`D = V^\top\Sigma^x V`. Each
    child takes its modes from its parent's final mapping, and a constant factor makes it end at
    that mapping where :math:`D` is not diagonal in them.

    For one layer the result is exact, on any inputs and from weights of any size:
    :math:`W = W_0 + (W^* - W_0)(I - e^{-\Sigma^x t})`, where :math:`W^*` is the teacher's mapping.

    The arguments are those of :func:`simulate`, with one or two layers. To follow a simulation,
    pass its ``step``, which acts as in :func:`predict`; by default the step vanishes.

    For two layers it assumes small weights, and neglects some coupling between modes of different
    δ. It warns if the weights are large beside any mode's target, if Σx and Σyx do not share V, or
    if modes of different δ have to compete for too few hidden units. It also warns if the chain
    would magnify what it neglects. That last test is an estimate and not a bound. It aims to let no
    error in ``strengths`` pass that exceeds 5% of the largest target, and so it also warns of some
    good predictions. The coupling shows first off the diagonal, so ``outputs`` are less accurate.

    Example:
        >>> data = il.compositional_dataset()
        >>> weights = il.random_weights(data)
        >>> chain = {"generations": 10, "duration": 10, "step": 0.008}
        >>> run = il.simulate(data, weights, **chain)
        >>> single = il.predict_run(data, weights, **chain)
        >>> print(abs(run.strengths - single.strengths).max() < 0.004)
        True
    """
    require_dataset(data)
    generations = _arguments.count("generations", generations)
    real = _arguments.share("real", real)
    times, duration, step = checked_schedule(times, duration, step)
    axes, variances = input_axes(data)
    m = modes_in(data, axes, variances)
    size, first = len(m.lam), weights_of(weights, 0, data)
    per_generation = len(times) * size + sum(layer.size for layer in first)
    if len(first) == 1:
        per_generation += first[0].size
        working = working_room(data, each=len(variances)) + 4 * first[0].size
    else:
        per_generation += 5 * size**2
        working = working_room(data, each=size**2) + Shadow.room(size)
    require_room(data, generations, times, per_generation=per_generation, working=working)
    starts = [first, *(weights_of(weights, later, data) for later in range(1, generations))]
    for depth in {_arguments.solved_depth(len(layers)) for layers in starts}:
        _require_stable(step, m, variances.max(), depth)

    strengths = np.empty((generations, len(times), size))
    outputs = np.empty((generations, *data.y.shape))
    if all(len(layers) == 1 for layers in starts):
        relaxations = list(_shallow_chain(data, starts, axes, variances, duration, step, real))
        for generation, relaxation in enumerate(relaxations):
            for when in batches(len(times), each=len(variances)):
                strengths[generation, when] = relaxation.strengths(times[when], m.u, m.v)
            outputs[generation] = data.x @ relaxation.at(np.array([duration]))[0].T
        before, after = relaxations[0].strengths(np.array([0, duration]), m.u, m.v)
        warn_if_nothing_escapes(m, before, after, duration=duration, pi0=0, depth=1)
        history = RelaxationHistory(times, relaxations)
        return Run(data, m, times, duration, None, strengths, outputs, history)

    warn_if_inexact(m, depth=2)
    learners: list[DeepLearner | ShallowLearner] = []
    doubts: dict[str, None] = {}
    taught, readings, shadow = np.diag(m.target), data.x @ m.v, Shadow(m, duration, real)
    for generation, layers in enumerate(starts):
        depth = len(layers)
        doubts |= dict.fromkeys(broken_assumptions(m, layers))
        learner = (DeepLearner if depth == 2 else ShallowLearner).start(m, taught, layers, step)
        if not doubts:
            doubts |= dict.fromkeys(shadow.follow(generation, learner, layers))
        for when in batches(len(times), each=size**2):
            strengths[generation, when] = np.einsum("tii->ti", learner.at(times[when]))
        initial, final = learner.at(np.array([0, duration]))
        outputs[generation] = readings @ final.T @ m.u.T
        taught = real * np.diag(m.target) + (1 - real) * final
        learners.append(learner)
        if generation == 0:
            pi0, ends = typical_strength(layers), (np.diag(initial), np.diag(final))
            warn_if_nothing_escapes(m, *ends, duration=duration, pi0=pi0, depth=depth)
    for doubt in doubts:
        warnings.warn(f"{doubt} The prediction may be far off; use simulate.", stacklevel=2)
    return Run(
        data, m, times, duration, None, strengths, outputs, LearnerHistory(m, times, learners)
    )


def _shallow_chain(
    data: Dataset,
    starts: list[Weights],
    axes: Array,
    variances: Array,
    duration: float,
    step: float | None,
    real: float,
) -> Iterator[Relaxation]:
    """Yield each shallow learner. The first one's teacher is the least-squares solution."""
    taught = solution = data.y.T @ (data.x @ axes) / (len(data.x) * variances)
    for (initial,) in starts:
        learner = Relaxation(initial.copy(), taught - initial @ axes, axes, variances, step)
        yield learner
        taught = real * solution + (1 - real) * learner.at(np.array([duration]))[0] @ axes


def _require_stable(step: float | None, m: Modes, variance: float, depth: int) -> None:
    """Refuse a step that is outside the formula's range, or unstable off the modes' diagonal.

    Random weights also disturb the entries that join one mode to another, and those that read an
    input outside the modes. The largest `variance` may belong to such an input.
    """
    if depth == 1:
        curvature = variance
    else:
        strongest = m.target.max()
        curvature = max(variance * strongest, np.max(m.delta * (strongest + m.target)))
    finite_step.require_covered(step, m, start=0, depth=depth)
    finite_step.require_below(step, 2 / curvature, "from random weights, descent is unstable")


@dataclass(frozen=True)
class LearnerHistory:
    """Each learner's closed form, evaluated when a mapping is asked for."""

    modes: Modes
    times: Array
    learners: list[DeepLearner | ShallowLearner]

    def mapping(self, generation: int, index: int | slice) -> Array:
        stack = self.learners[generation].at(np.atleast_1d(self.times[index]))
        return self.modes.u @ (stack if isinstance(index, slice) else stack[0]) @ self.modes.v.T
