"""The plain training loop: automatic differentiation on the examples, with no reductions."""

import time
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from ilpaper import _arguments
from ilpaper._arguments import Array
from ilpaper.data.dataset import Dataset
from ilpaper.data.weights import weights_of
from ilpaper.simulation.compile_cache import is_repeatable, jit_afresh
from ilpaper.simulation.hooks import Examples, Hooks

_PIECE = 0.25  # seconds of compiled code, which cannot be interrupted


class State(NamedTuple):
    """A network in training. Its loss is followed only if no hook could excuse a rise."""

    params: Any
    memory: Any  # the optimiser's
    loss: Any  # before the latest update
    rise: Any  # the loss's largest rise in one update so far; NaN after an overflow


class Learner(NamedTuple):
    """A network after some updates on its lesson, with its outputs on the dataset's inputs."""

    generation: int
    lesson: Examples
    state: State
    updates: int
    outputs: Array


class Trainer:
    """The loop for one call's hooks, which it reads as they are at that call."""

    def __init__(self, hooks: Hooks, data: Dataset, *, step: float, seed: int) -> None:
        self.hooks, self._step, self._x = hooks, step, jax.device_put(data.x)
        if seed >= 2**63:  # which NumPy accepts, and JAX does not
            seed = int(np.random.default_rng(seed).integers(2**63))
        self._key = jax.random.key(seed) if hooks.batch is not None else None
        self._train = jit_afresh(self._updates)
        self._speak, self._score = jit_afresh(hooks.outputs), jit_afresh(self._loss)
        self._at_once: dict[int, int] = {}  # the updates in a piece, for each size of lesson

    def warn_if_hooks_vary(self, params: Any, data: Dataset) -> None:
        """Warn of a hook that draws from NumPy or counts its calls: training would freeze it."""
        calls = {
            "forward": (self.hooks.outputs, params, data.x),
            "loss": (self.hooks.error, data.y, data.y),
            "batch": (self.hooks.examples, self._key, (data.x, data.y)),
        }
        for name, call in calls.items():
            if getattr(self.hooks, name) is not None and not is_repeatable(*call):
                warnings.warn(
                    f"{name} changes from one call to the next, but JAX calls it once and repeats "
                    "that at every update. Draw random numbers in batch, from its key, as in "
                    "jax.random.permutation(key, len(x)).",
                    stacklevel=3,
                )

    def start(self, params: Any, data: Dataset) -> Learner:
        """Return a learner of `data` that has not yet trained."""
        memory = None if self.hooks.optimizer is None else self.hooks.optimizer.init(params)
        state = State(params, memory, loss=np.float64(np.inf), rise=np.float64(0))
        return self._piece(Learner(0, (data.x, data.y), state, 0, np.empty(0)), 0)

    def train(
        self, learner: Learner, until: int, advance: Callable[[int], object] | None = None
    ) -> Learner:
        """Return the learner after `until` updates in all.

        Only a clock can tell what the hooks cost, so each piece is sized by the time of the last.
        """
        examples = len(learner.lesson[0])
        while learner.updates < until:
            most = self._at_once.get(examples, 1)
            updates, began = min(until - learner.updates, most), time.perf_counter()
            learner = self._piece(learner, updates)
            if updates == most:
                seconds = time.perf_counter() - began
                self._at_once[examples] = max(1, int(updates * _PIECE / seconds))
            if advance:
                advance(updates)
        return learner

    def outputs(self, learner: Learner, x: Array) -> Array:
        """Return the learner's outputs on other inputs."""
        return np.asarray(self._speak(learner.state.params, x), dtype=float)

    def loss(self, learner: Learner) -> float:
        """Return the learner's loss on its whole lesson."""
        return float(self._score(learner.state.params, learner.lesson))

    def _piece(self, learner: Learner, updates: int) -> Learner:
        last = learner.updates + updates
        numbers = np.array([learner.generation, learner.updates, last])
        state, outputs = self._train(
            learner.state, learner.lesson, self._x, self._key, self._step, numbers
        )
        return learner._replace(state=state, updates=last, outputs=np.asarray(outputs, float))

    def _loss(self, params: Any, examples: Examples) -> jax.Array:
        x, y = examples
        return self.hooks.error(self.hooks.outputs(params, x), y)

    def _updates(
        self, state: State, lesson: Examples, x: Any, key: Any, step: float, numbers: Any
    ) -> tuple[State, jax.Array]:
        generation, first, last = numbers

        def update(i: jax.Array, state: State) -> State:
            examples = lesson
            if self.hooks.batch is not None:
                own_key = jax.random.fold_in(jax.random.fold_in(key, generation), i)
                examples = self.hooks.examples(own_key, lesson)

            def objective(params: Any) -> jax.Array:
                return self._loss(params, examples)

            loss, gradients = jax.value_and_grad(objective)(state.params)
            if self.hooks.is_plain:
                state = state._replace(loss=loss, rise=jnp.maximum(state.rise, loss - state.loss))
            if self.hooks.optimizer is None:
                changes, memory = jax.tree.map(lambda slope: -step * slope, gradients), None
            else:
                changes, memory = self.hooks.changes(
                    gradients, state.memory, state.params, value=loss, objective=objective
                )
            params = jax.tree.map(jnp.add, state.params, changes)
            return state._replace(params=params, memory=memory)

        state = jax.lax.fori_loop(first, last, update, state)
        return state, self.hooks.outputs(state.params, x)


def is_function(source: Any) -> bool:
    """Return whether weights are a function of the generation. A model may be callable too."""
    return callable(source) and jax.tree_util.all_leaves([source])


def params_of(source: Any, generation: int, data: Dataset, hooks: Hooks) -> Any:
    """Return the checked parameters that a generation starts from, in float64."""
    if is_function(source):
        source = source(generation)
    if hooks.forward is None:
        if not isinstance(source, tuple | list):
            raise TypeError(
                f"Without forward, weights must be a tuple of matrices, not {type(source).__name__}"
                ". For a single matrix, write (w,). For other parameters, pass forward too."
            )
        return weights_of(source, generation, data)
    params = jax.tree_util.tree_map_with_path(_checked_leaf, source, is_leaf=_is_written_matrix)
    if not jax.tree.leaves(params):
        raise TypeError(f"weights must hold at least one array, but is {source!r}.")
    return params


def _is_written_matrix(part: object) -> bool:
    """Return whether this is rows of numbers, such as [[0.5]], which JAX would take apart."""
    if not isinstance(part, list | tuple) or not part:
        return False
    is_rows = all(isinstance(row, list | tuple) and row for row in part)
    return is_rows and all(isinstance(entry, int | float) for row in part for entry in row)


def _checked_leaf(path: Any, leaf: Any) -> Array:
    name = f"weights{jax.tree_util.keystr(path)}"
    is_key = isinstance(leaf, jax.Array) and jnp.issubdtype(leaf.dtype, jax.dtypes.prng_key)
    if is_key or not (hasattr(leaf, "__array__") or _is_written_matrix(leaf)):
        raise TypeError(
            f"{name} is {leaf!r}, but every leaf of weights is trained, so it must be an array of "
            "numbers. Wrap a number in np.array to train it, and keep anything fixed in forward. "
            "For Equinox, pass the first half of eqx.partition(model, eqx.is_inexact_array), and "
            "call eqx.combine in forward."
        )
    return _arguments.numbers(name, leaf)
