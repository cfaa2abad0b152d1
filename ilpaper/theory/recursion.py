"""The recursion over generations: Equation 2, and Equation 3 for a shallow chain."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ilpaper import _arguments
from ilpaper._arguments import Array
from ilpaper._memory import fits_in_memory
from ilpaper.data.dataset import Dataset
from ilpaper.data.modes import Modes, modes
from ilpaper.run import (
    Run,
    recording_epochs,
    recording_times,
    require_room,
    warn_if_nothing_escapes,
)
from ilpaper.theory import finite_step

_LEARNER = {1: finite_step.shallow, 2: finite_step.deep}
_SLACK = 0.05  # admits the times of a simulation that rounded its duration up to a whole epoch
_BATCH = 10**5  # numbers evaluated at once, which bounds the temporary arrays
_TEMPORARIES = 20  # arrays that evaluating a closed form holds at once, at most


def predict(
    data: Dataset,
    *,
    pi0: float,
    generations: int = 1,
    duration: float,
    depth: int = 2,
    times: ArrayLike | None = None,
    step: float | None = None,
    real: float = 0.0,
) -> Run:
    r"""Return the chain of learners that the closed forms predict (Equations 2 and 3).

    Each learner starts every mode at ``pi0``, and learns towards its parent's final strength:
    :math:`\lambda^{G} = \delta\,\pi^{G-1}(T)`. Nothing is taken from a simulation. It warns if
    Σx and Σyx do not share V, and if ``duration`` is too short for any mode to escape.

    Args:
        data: The dataset that generation 0 learns.
        pi0: Every mode's initial strength; see :func:`initial_strength`.
        generations: How many learners there are, numbered from 0.
        duration: The time T for which each one trains, in units of τ.
        depth: 2 for a network with one hidden layer, 1 for a shallow one.
        times: When to record, in rising order. By default, 101 times from 0 to ``duration``.
        step: The length of an epoch, as in :func:`simulate`, to which the times and the duration
            are then rounded. By default it vanishes, as the paper assumes. A shallow learner's
            finite step is exact, and needs ``step`` × δ < 2. A deep learner's leaves an error of
            the order of (``step`` × λ)², and needs ``step`` × λ < ½. The result's ``step`` is
            ``None`` either way.
        real: The share of real data, from 0 to 1. Each child's targets are ``real * data.y``
            plus ``1 - real`` times its parent's outputs. See :func:`critical_share`.

    Example:
        >>> data = il.compositional_dataset()
        >>> theory = il.predict(data, pi0=1e-6, generations=10, duration=9.5)
        >>> theory.strengths[-1, -1, theory.modes.first].round(3)
        array([0.775, 0.446, 0.   ])
        >>> chain = {"generations": 10, "duration": 9.6, "step": 0.008}
        >>> run = il.simulate(data, il.aligned_weights(data, 1e-6), **chain)
        >>> print(abs(il.predict(data, pi0=1e-6, **chain).strengths - run.strengths).max() < 1e-4)
        True
    """
    depth = _arguments.solved_depth(depth)
    pi0 = _arguments.number("pi0", _arguments.start(pi0, depth), "any")
    generations = _arguments.count("generations", generations)
    real = _arguments.share("real", real)
    times, duration, step = checked_schedule(times, duration, step)
    m = modes(data)
    finite_step.require_covered(step, m, start=pi0, depth=depth)
    per_generation = (len(times) + 2) * len(m.lam)  # its curves, its λ and its final strengths
    working = working_room(data, each=len(m.lam))
    require_room(data, generations, times, per_generation=per_generation, working=working)
    warn_if_inexact(m, depth)

    lam, delta = m.lam[m.first], m.delta[m.first]
    finals = np.empty((generations, len(lam)))
    chain = final_strengths(lam, delta, pi0, duration, generations, depth, step, real)
    for generation, final in enumerate(chain):
        finals[generation] = final
    taught = np.roll(finals, 1, axis=0)
    taught *= (1 - real) * delta
    taught += real * lam
    taught[0] = lam

    strengths = np.empty((generations, len(times), len(m.lam)))
    for when in batches(len(times), each=len(m.lam)):
        for who in batches(generations, each=strengths[0, when].size):
            curves = _LEARNER[depth](times[when, None], taught[who, None], delta, pi0, step)
            strengths[who, when] = curves[..., m.group]

    outputs, readings = np.empty((generations, *data.y.shape)), data.x @ m.v
    for who in batches(generations, each=data.y.size):
        outputs[who] = readings * finals[who][:, None, m.group] @ m.u.T
    warn_if_nothing_escapes(m, pi0, finals[0, m.group], duration=duration, pi0=pi0, depth=depth)
    return Run(data, m, times, duration, None, strengths, outputs, DiagonalHistory(m, strengths))


def predict_sweep(
    data: Dataset,
    pi0: ArrayLike,
    *,
    durations: ArrayLike,
    generations: int = 1,
    depth: int = 2,
    step: float | None = None,
    real: float = 0.0,
) -> Array:
    """Return the final strengths that :func:`predict` gives for every ``pi0`` and duration.

    This is the theory's counterpart of :func:`sweep`, and its result has the same layout:
    initial strengths × durations × generations × modes. Both ``step`` and ``real`` act as in
    :func:`predict`.

    Example:
        >>> data = il.compositional_dataset()
        >>> finals = il.predict_sweep(data, [1e-6], durations=[6.5, 9.5, 14], generations=10)
        >>> (finals[0, :, -1] > 0.005).sum(axis=-1)  # modes that survive
        array([2, 3, 8])
    """
    depth = _arguments.solved_depth(depth)
    generations = _arguments.count("generations", generations)
    real = _arguments.share("real", real)
    starts = _arguments.flat("pi0", _arguments.start(pi0, depth))
    lengths = _arguments.flat("durations", _arguments.numbers("durations", durations, "positive"))
    m = modes(data)
    if step is not None:
        step = _arguments.number("step", step)
        lengths = finite_step.whole_epochs(lengths, step)
        finite_step.require_covered(step, m, start=starts.max(), depth=depth)
    shape = len(starts), len(lengths), generations, len(m.lam)
    entries = float(len(starts)) * len(lengths) * (generations + _TEMPORARIES) * len(m.lam)
    fits_in_memory(entries, "This sweep", "Split it into smaller ones.")
    warn_if_inexact(m, depth)
    finals = np.empty(shape)
    grid = starts[:, None, None], lengths[:, None]
    chain = final_strengths(m.lam[m.first], m.delta[m.first], *grid, generations, depth, step, real)
    for generation, final in enumerate(chain):
        finals[:, :, generation] = final[..., m.group]
    return finals


def final_strengths(
    lam: Array,
    delta: Array,
    pi0: Array | float,
    duration: Array | float,
    generations: int,
    depth: int,
    step: float | None = None,
    real: float = 0.0,
) -> Iterator[Array]:
    """Yield the strengths at which each generation stops. This loop is Equation 2."""
    taught = lam
    for _ in range(generations):
        final = _LEARNER[depth](duration, taught, delta, pi0, step)
        yield final
        taught = real * lam + (1 - real) * delta * final


def checked_schedule(
    times: ArrayLike | None, duration: float, step: float | None
) -> tuple[Array, float, float | None]:
    """Check a caller's times, duration and step. With a step, round them as a simulation does."""
    duration = _arguments.number("duration", duration)
    if step is None:
        return recording_times(times, duration, overshoot=_SLACK * duration), duration, None
    step = _arguments.number("step", step)
    trained = float(finite_step.whole_epochs(duration, step))
    return recording_epochs(times, duration, step) * step, trained, step


def batches(count: int, *, each: int) -> Iterator[slice]:
    """Split `count` items of `each` numbers into slices of about _BATCH numbers, or one item."""
    size = max(1, _BATCH // each)
    for first in range(0, count, size):
        yield slice(first, first + size)


def working_room(data: Dataset, *, each: int) -> int:
    """Return how many numbers are in use while one of those batches, or its outputs, is made."""
    return _TEMPORARIES * max(_BATCH, each) + 3 * data.y.size


def warn_if_inexact(m: Modes, depth: int) -> None:
    """Warn the caller's caller if the closed forms' assumption fails for these modes."""
    if not m.exact:
        way_out = "Whiten the inputs, or use simulate."
        if depth == 1:
            way_out = 'For a shallow network, predict_run is exact: see "Your own data".'
        warnings.warn(
            f"Σx and Σyx do not share V (misalignment {m.misalignment:.2g}), so the modes "
            f"interact and the closed forms are only an approximation. {way_out}",
            stacklevel=3,
        )


@dataclass(frozen=True)
class DiagonalHistory:
    """Mappings that are diagonal in the modes (Equation 5)."""

    modes: Modes
    strengths: Array

    def mapping(self, generation: int, index: int | slice) -> Array:
        return self.modes.u * self.strengths[generation, index, None] @ self.modes.v.T
