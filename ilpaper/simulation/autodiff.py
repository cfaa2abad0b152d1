"""The plain training loop: automatic differentiation on the examples, with no reductions."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import jax
import jax.numpy as jnp
import numpy as np

from ilpaper._arguments import Array
from ilpaper.data.dataset import Dataset
from ilpaper.data.weights import Weights
from ilpaper.simulation.compile_cache import is_repeatable, jit_afresh
from ilpaper.simulation.kernels import Layers

Examples: TypeAlias = tuple[jax.Array, jax.Array]


class State(NamedTuple):
    """A network in training. Its loss is followed only if no hook could excuse a rise."""

    layers: Any
    memory: Any  # the optimiser's
    loss: Any  # before the latest update
    rise: Any  # the loss's largest rise in one update so far; NaN after an overflow


class Trainer:
    """The loop for one call's hooks, which it reads as they are at that call."""

    def __init__(
        self,
        *,
        forward: Callable[..., jax.Array] | None,
        optimizer: Any,
        batch: Callable[..., Examples] | None,
        step: float,
    ) -> None:
        self.is_plain = forward is None and optimizer is None and batch is None
        self.is_full_batch = batch is None
        self._forward = _linear if forward is None else forward
        self._optimizer, self._batch, self._step = optimizer, batch, step
        self._speak, self._train = jit_afresh(self._outputs), jit_afresh(self._updates)

    def warn_if_hooks_vary(self, layers: Weights, data: Dataset, key: jax.Array) -> None:
        """Warn of a hook that draws from NumPy or counts its calls: training would freeze it."""
        traced: dict[str, tuple[Any, ...]] = {}
        if self._forward is not _linear:
            traced["forward"] = self._forward, layers, data.x
        if self._batch is not None:
            traced["batch"] = self._examples, key, (data.x, data.y)
        for name, call in traced.items():
            if not is_repeatable(*call):
                warnings.warn(
                    f"{name} changes from one call to the next, but JAX calls it once and repeats "
                    "that at every update. Draw random numbers in batch, from its key, as in "
                    "jax.random.permutation(key, len(x)).",
                    stacklevel=3,
                )

    def start(self, layers: Weights) -> State:
        """Return the state of a network that has not yet trained."""
        memory = None if self._optimizer is None else self._optimizer.init(layers)
        return State(layers, memory, loss=np.float64(np.inf), rise=np.float64(0))

    def outputs(self, state: State, x: Array) -> Array:
        """Return the network's outputs."""
        return np.asarray(self._speak(state.layers, x), dtype=float)

    def train(self, state: State, lesson: Dataset, key: jax.Array, first: int, last: int) -> State:
        """Take the updates numbered from `first` up to `last`."""
        state = self._train(state, (lesson.x, lesson.y), key, self._step, first, last)
        return jax.block_until_ready(state)

    def _outputs(self, layers: Layers, x: jax.Array) -> jax.Array:
        outputs = self._forward(layers, x)
        wanted = len(x), len(layers[-1])
        if getattr(outputs, "shape", None) != wanted:
            raise ValueError(f"forward must return shape {wanted}, but gave {_shapes(outputs)}.")
        return outputs

    def _examples(self, key: jax.Array, lesson: Examples) -> Examples:
        return lesson if self._batch is None else _checked_batch(self._batch(key, *lesson), lesson)

    def _loss(self, layers: Layers, x: jax.Array, y: jax.Array) -> jax.Array:
        return jnp.sum((y - self._outputs(layers, x)) ** 2) / (2 * len(x))

    def _updates(
        self, state: State, lesson: Examples, key: jax.Array, step: float, first: int, last: int
    ) -> State:
        def update(i: jax.Array, state: State) -> State:
            examples = self._examples(jax.random.fold_in(key, i), lesson)
            loss, gradients = jax.value_and_grad(self._loss)(state.layers, *examples)
            if self.is_plain:
                state = state._replace(loss=loss, rise=jnp.maximum(state.rise, loss - state.loss))
            if self._optimizer is None:
                changes, memory = tuple(-step * gradient for gradient in gradients), None
            else:
                changes, memory = self._optimizer.update(gradients, state.memory, state.layers)
            layers = tuple(w + change for w, change in zip(state.layers, changes, strict=True))
            return state._replace(layers=layers, memory=memory)

        return jax.lax.fori_loop(first, last, update, state)


def _linear(layers: Layers, x: jax.Array) -> jax.Array:
    for layer in layers:
        x = x @ layer.T
    return x


def _checked_batch(batch: Any, lesson: Examples) -> Examples:
    """Refuse a batch that the loss would broadcast, or average over no examples."""
    inputs, outputs = (table.shape[1] for table in lesson)
    wanted = f"batch must return a pair (x, y) of shapes (n, {inputs}) and (n, {outputs})"
    if (
        not isinstance(batch, tuple | list)
        or len(batch) != 2
        or any(part is None for part in batch)
    ):
        raise TypeError(f"{wanted}, but gave {_shapes(batch)}.")
    x, y = map(jnp.asarray, batch)
    n = len(x) if x.ndim else 0
    if n == 0 or (x.shape, y.shape) != ((n, inputs), (n, outputs)):
        raise ValueError(
            f"{wanted}, with n at least 1, but gave {x.shape} and {y.shape}. Take the same rows of "
            "both. For the single example i, return x[i][None], y[i][None]."
        )
    return x, y


def _shapes(result: object) -> str:
    """Describe what a hook returned, with each array replaced by its shape."""
    return str(jax.tree.map(np.shape, result))
