"""The functions of a caller's that JAX traces, with their defaults and a check of each result."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import Parameter, signature
from typing import Any, TypeAlias

import jax
import jax.numpy as jnp
import numpy as np

from ilpaper import _arguments

Hook: TypeAlias = Callable[..., Any]
Examples: TypeAlias = tuple[Any, Any]


@dataclass(frozen=True)
class Hooks:
    """One call's network, loss, batches and optimiser. `width` is the number of outputs."""

    forward: Hook | None
    loss: Hook | None
    batch: Hook | None
    optimizer: Any
    width: int

    def __post_init__(self) -> None:
        methods = hasattr(self.optimizer, "init") and hasattr(self.optimizer, "update")
        if self.optimizer is not None and not methods:
            raise TypeError("optimizer must have init and update, as optax.adam(1e-3) has.")

    @property
    def is_linear_regression(self) -> bool:
        """Whether the network and the loss are the paper's, so that the modes are its goal."""
        return self.forward is None and self.loss is None

    @property
    def is_plain(self) -> bool:
        """Whether training is that of `simulate`."""
        return self.is_linear_regression and self.batch is None and self.optimizer is None

    def outputs(self, params: Any, x: Any) -> Any:
        """Return the network's outputs."""
        if self.forward is None:
            for layer in params:
                x = x @ layer.T
            return x
        outputs = _traced("forward(params, x)", self.forward, params, x)
        wanted = len(x), self.width
        if getattr(outputs, "shape", None) != wanted:
            raise ValueError(f"forward must return shape {wanted}, but gave {_shapes(outputs)}.")
        if not jnp.issubdtype(outputs.dtype, jnp.floating):
            raise TypeError(
                f"forward must return floats, but gave {outputs.dtype}, which has no gradient. "
                "Return scores or probabilities, and make hard labels in teach."
            )
        return outputs

    def error(self, outputs: Any, y: Any) -> Any:
        """Return the loss of these outputs."""
        if self.loss is None:
            return jnp.sum((y - outputs) ** 2) / (2 * len(y))
        value = _traced("loss(outputs, y)", self.loss, outputs, y)
        if getattr(value, "shape", None) != ():
            raise ValueError(
                f"loss must return one number for the batch, but gave {_shapes(value)}. "
                "Compute it from the outputs, and take the mean over the examples."
            )
        if not jnp.issubdtype(value.dtype, jnp.floating):
            raise TypeError(f"loss must return a float, but gave {value.dtype}: no gradient.")
        return value

    def examples(self, key: Any, lesson: Examples) -> Examples:
        """Return one update's examples. Refuse any that the loss would broadcast, or none."""
        if self.batch is None:
            return lesson
        batch = _traced("batch(key, x, y)", self.batch, key, *lesson)
        inputs, outputs = (table.shape[1] for table in lesson)
        wanted = f"batch must return a pair (x, y) of shapes (n, {inputs}) and (n, {outputs})"
        is_pair = isinstance(batch, tuple | list) and len(batch) == 2
        if not is_pair or any(part is None for part in batch):
            raise TypeError(f"{wanted}, but gave {_shapes(batch)}.")
        x, y = map(jnp.asarray, batch)
        n = len(x) if x.ndim else 0
        if n == 0 or (x.shape, y.shape) != ((n, inputs), (n, outputs)):
            raise ValueError(
                f"{wanted}, with n at least 1, but gave {x.shape} and {y.shape}. Take the same "
                "rows of both. For the single example i, return x[i][None], y[i][None]."
            )
        return x, y

    def changes(
        self, gradients: Any, memory: Any, params: Any, *, value: Any, objective: Hook
    ) -> tuple[Any, Any]:
        """Return the optimiser's changes and its new memory. Some also need the loss."""
        update, extras = self.optimizer.update, {}
        if any(
            given.kind is Parameter.VAR_KEYWORD for given in signature(update).parameters.values()
        ):
            extras = {"value": value, "grad": gradients, "obj_fn": objective}
            # A line search hands value_fn each extra that it does not know, and refuses the rest.
            extras["value_fn"] = lambda params, obj_fn=None: objective(params)
        changes, new = _traced("optimizer.update", update, gradients, memory, params, **extras)
        return changes, jax.tree.map(_in_precision_of, memory, new)


def _traced(call: str, hook: Hook, *arguments: Any, **named: Any) -> Any:
    """Call a hook on JAX's placeholders, and name it in any error."""
    try:
        return _arguments.called(call, hook, *arguments, **named)
    except (jax.errors.JAXTypeError, jax.errors.JAXIndexError) as error:
        raise TypeError(
            f"{call} is compiled by JAX, so it gets placeholders and not numbers. Use jax.numpy "
            "in place of numpy, and jnp.where in place of an if or a mask. The error above shows "
            "the line."
        ) from error


def _in_precision_of(old: Any, new: Any) -> Any:
    """Keep a float's type, as a compiled loop must. Some optimisers start theirs in float32."""
    if jnp.issubdtype(jnp.result_type(old), jnp.floating):
        return jnp.asarray(new, jnp.result_type(old))
    return new


def _shapes(result: object) -> str:
    """Describe what a hook returned, with each array replaced by its shape."""
    return str(jax.tree.map(np.shape, result))
