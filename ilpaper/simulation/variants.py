"""A chain of learners with the theory's assumptions relaxed by the caller's own functions."""

import warnings
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ilpaper import _arguments
from ilpaper._arguments import Array
from ilpaper.data.dataset import Dataset
from ilpaper.data.modes import input_axes, modes
from ilpaper.data.weights import Weights, WeightSource, typical_strength, weights_of
from ilpaper.run import Run, require_room, strength_reader, warn_if_nothing_escapes
from ilpaper.simulation import load_jax
from ilpaper.simulation.history import FitHistory, Snapshot, keeps_weights
from ilpaper.simulation.progress import progress
from ilpaper.simulation.reduction import Lesson
from ilpaper.simulation.schedule import Schedule, epochs_at_once, pieces
from ilpaper.simulation.stability import OVERFLOW, require_bounded, require_descent, swings

if TYPE_CHECKING:
    from ilpaper.simulation.autodiff import State, Trainer


def simulate_variant(
    data: Dataset,
    weights: WeightSource,
    *,
    generations: int = 1,
    duration: float,
    step: float = 0.008,
    times: ArrayLike | None = None,
    forward: Callable[..., Any] | None = None,
    optimizer: Any = None,
    batch: Callable[..., Any] | None = None,
    teach: Callable[..., Any] | None = None,
    seed: int = 0,
    record: Literal["weights", "strengths"] = "strengths",
) -> Run:
    """Train a chain with your own network, optimiser, batches or way of teaching.

    With none of these it is :func:`simulate`, only slower. The loss is half the squared error,
    averaged over the examples of an update, and each update takes ``step`` of the time. The
    strengths are those of the best linear fit to the network's outputs on ``data.x``.

    Without ``forward``, ``optimizer`` or ``batch``, it refuses the steps that :func:`simulate`
    refuses. With one of them the loss may rise. It is then an error for a learner to end with
    outputs a thousand times its targets, and a warning for one that trains on full batches to end
    swinging to and fro. It always warns if no mode escapes.

    Each call reads those three afresh, so they may use a variable that a loop changes, and only a
    changed computation is compiled again. Within a call they are fixed. Do not wrap them in
    ``jax.jit``, which would keep the values that it saw first.

    Args:
        data: The dataset that generation 0 learns.
        weights: As in :func:`simulate`, as are ``generations``, ``duration``, ``step`` and
            ``times``.
        forward: ``forward(layers, x)`` returns the outputs, in JAX. By default, it is linear.
        optimizer: An Optax optimiser, which sets its own learning rate. By default, gradient
            descent at the rate ``step``.
        batch: ``batch(key, x, y)`` returns the ``(x, y)`` of one update, in JAX. Both are tables,
            even for one example. By default, all.
        teach: ``teach(rng, x, y)`` takes a NumPy generator and a parent's outputs, and returns
            the ``(x, y)`` that its child learns from. By default, all of them, unchanged.
        seed: The seed of ``key`` and ``rng``.
        record: ``"weights"`` also keeps the layers for ``run.weights``, and the best linear fit
            for ``run.mapping``. With one-hot inputs, that fit is the network's outputs.

    Example:
        >>> def bottleneck(rng, x, y):
        ...     seen = rng.permutation(len(x))[:6]
        ...     return x[seen], y[seen]
        >>> data = il.compositional_dataset()
        >>> weights = il.random_weights(data)
        >>> il.simulate_variant(data, weights, generations=3, duration=10, teach=bottleneck)
        Run(simulated: 3 generations, 101 times, 8 modes)
    """
    generations = _arguments.count("generations", generations)
    schedule = Schedule.of(times, duration, step)
    rng = np.random.default_rng(_arguments.count("seed", seed, minimum=0))
    for name, hook in ("forward", forward), ("batch", batch), ("teach", teach):
        if hook is not None and not callable(hook):
            raise TypeError(f"{name} must be a function, but is {hook!r}.")
    if optimizer is not None and not (hasattr(optimizer, "init") and hasattr(optimizer, "update")):
        raise TypeError("optimizer must have init and update, as optax.adam(1e-3) has.")
    m = modes(data)
    history = FitHistory(data.x) if keeps_weights(record) else None
    initial = weights_of(weights, 0, data)
    per_stop = len(m.lam)
    if history:
        per_stop += sum(layer.size for layer in initial) + data.y.size
    require_room(data, generations, schedule.times, per_generation=len(schedule.stops) * per_stop)
    load_jax()
    import jax

    from ilpaper.simulation.autodiff import Trainer

    trainer = Trainer(forward=forward, optimizer=optimizer, batch=batch, step=schedule.step)
    strengths_of = strength_reader(data, m)
    strengths = np.empty((generations, len(schedule.stops), len(m.lam)))
    outputs = np.empty((generations, *data.y.shape))
    lesson, layers, swinging = data, initial, []
    with (
        jax.enable_x64(True),
        jax.transfer_guard("allow"),
        progress(generations * schedule.epochs) as advance,
    ):
        root = jax.random.key(seed)
        trainer.warn_if_hooks_vary(initial, data, root)
        for generation in range(generations):
            if generation:
                layers = weights_of(weights, generation, data)
            state, key = trainer.start(layers), jax.random.fold_in(root, generation)
            untrained = trainer.outputs(state, data.x)
            if generation == 0:
                before = strengths_of(untrained)
            size = epochs_at_once(layers, examples=len(data.x))
            snapshots = []
            for i, (start, stop) in enumerate(pairwise([0, *schedule.stops.tolist()])):
                for first, last in pieces(start, stop, size, advance):
                    state = trainer.train(state, lesson, key, first, last)
                y = trainer.outputs(state, data.x)
                if not np.abs(y).max() < OVERFLOW:
                    break  # the checks below refuse it
                strengths[generation, i] = strengths_of(y)
                if history:
                    snapshots.append(Snapshot(jax.device_get(state.layers), y))

            scale = max(np.abs(table).max() for table in (data.y, lesson.y, untrained))
            if trainer.is_plain:
                # An update measures the loss that it starts from, so the last loss takes one more.
                rise = trainer.train(state, lesson, key, stop, stop + 1).rise
                _require_plain_descent(float(rise), layers, lesson, schedule, generation)
            else:
                require_bounded(y, scale, step=schedule.step, generation=generation)
                if trainer.is_full_batch:
                    next_two = _next_outputs(trainer, state, lesson, key, stop, x=data.x)
                    if swings(y, *next_two, scale=scale):
                        swinging.append(generation)
            if history:
                history.learners.append(snapshots[:-1])
            outputs[generation] = y
            lesson = _lesson(data, y, teach, rng)
    if swinging:
        warnings.warn(
            f"Training oscillates in generation {swinging[0]}: each update undoes the one before, "
            "so what is handed on depends on which came last. Lower the step (try "
            f"step={schedule.step / 10:g}) or the optimiser's learning rate.",
            stacklevel=2,
        )
    warn_if_nothing_escapes(
        m,
        before,
        strengths[0, -1],
        duration=schedule.duration,
        pi0=typical_strength(initial),
        depth=len(initial),
        plain=trainer.is_plain,
    )
    return schedule.run(data, m, strengths[:, :-1], outputs, history)


def _require_plain_descent(
    rise: float, layers: Weights, lesson: Dataset, schedule: Schedule, generation: int
) -> None:
    """Apply the check of `simulate`, which works in the eigenvectors of the lesson's Σx."""
    axes, variances = input_axes(lesson)
    rounding = 1e-14 * np.sum(lesson.y**2) / len(lesson.y)  # this loss includes the unlearnable
    require_descent(
        rise - rounding,
        (layers[0] @ axes, *layers[1:]),
        Lesson(variances, lesson.sigma_yx @ axes),
        step=schedule.step,
        epochs=schedule.epochs,
        generation=generation,
    )


def _next_outputs(
    trainer: "Trainer", state: "State", lesson: Dataset, key: Any, done: int, *, x: Array
) -> tuple[Array, Array]:
    """Return the outputs that one more update would give, and then two."""
    after_one = trainer.train(state, lesson, key, done, done + 1)
    after_two = trainer.train(after_one, lesson, key, done + 1, done + 2)
    return trainer.outputs(after_one, x), trainer.outputs(after_two, x)


def _lesson(
    data: Dataset, y: ArrayLike, teach: Callable[..., Any] | None, rng: np.random.Generator
) -> Dataset:
    taught = teach(rng, data.x.copy(), np.array(y)) if teach else (data.x, y)
    if not isinstance(taught, tuple) or len(taught) != 2:
        raise TypeError("teach must return a pair (x, y), each with a row for each example.")
    try:
        lesson = Dataset(*taught)
    except ValueError as error:
        raise ValueError(f"A child cannot learn from what it was taught: {error}") from None
    if (lesson.x.shape[1], lesson.y.shape[1]) != (data.x.shape[1], data.y.shape[1]):
        raise ValueError(f"teach returned {lesson}, whose columns do not match those of {data}.")
    return lesson
