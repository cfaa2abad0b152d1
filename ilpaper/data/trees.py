"""Items at the leaves of a tree, with features that diffuse down its branches."""

import itertools
import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ilpaper import _arguments
from ilpaper._arguments import Array
from ilpaper._memory import fits_in_memory
from ilpaper.data.dataset import Dataset


def tree_dataset(
    *,
    branching: Sequence[int] = (2, 2, 2),
    flip: ArrayLike = 0.1,
    features: int | None = 1000,
    seed: int = 0,
) -> Dataset:
    """Return the leaves of a tree, with features made by branching diffusion.

    Each feature starts at the root with a random sign, and changes sign along each branch with
    probability ``flip``. Its size is ``1/√features``, so every item's features have unit length
    and the rate of learning does not depend on their number. Inputs are one-hot, and an item is
    named by its path from the root.

    Args:
        branching: How many children a node has, for each level from the root down.
        flip: The probability of a change of sign, above 0 and at most 0.5. A list gives each
            level its own.
        features: How many features to sample. ``None`` gives the ideal tree, which has one feature
            for each node, sized so that the items' similarities equal their expected values.
        seed: The seed of a generator private to this call.

    Example:
        >>> il.tree_dataset(branching=(2, 3), features=500).items
        ('1.1', '1.2', '1.3', '2.1', '2.2', '2.3')
    """
    children, flips = _checked_tree(branching, flip)
    generator = np.random.default_rng(_arguments.count("seed", seed, minimum=0))
    leaves = math.prod(children)
    columns = 2 * leaves if features is None else _arguments.count("features", features)
    fits_in_memory(
        3 * leaves * (leaves + columns),
        f"A tree with {len(children)} levels and these branches and features",
        "Use fewer levels, branches or features.",
    )
    paths = [
        [".".join(path) for path in itertools.product(*map(_numerals, children[:level]))]
        for level in range(1, len(children) + 1)
    ]
    if features is None:
        levels = [["root"], *paths]
        blocks = [
            np.sqrt(gain) * np.repeat(np.eye(len(nodes)), leaves // len(nodes), axis=0)
            for gain, nodes in zip(_gains(flips), levels, strict=True)
        ]
        y, names = np.hstack(blocks), [f"under {node}" for nodes in levels for node in nodes]
    else:
        y, names = generator.choice([-1.0, 1.0], (1, columns)) / np.sqrt(columns), None
        for count, chance in zip(children, flips, strict=True):
            y = np.repeat(y, count, axis=0)
            y[generator.random(y.shape) < chance] *= -1
    return Dataset(np.eye(leaves), y, items=paths[-1], inputs=paths[-1], features=names)


def tree_singular_values(*, branching: Sequence[int] = (2, 2, 2), flip: ArrayLike = 0.1) -> Array:
    r"""Return λ for each level of :func:`tree_dataset`, root first, in the limit of many features.

    .. math:: \lambda_l = \frac1P \sqrt{\sum_{k \ge l} (q_k - q_{k-1}) \frac{P}{M_k}}

    Level :math:`k` has :math:`M_k` nodes, and the last has :math:`P`. Two items whose paths part
    below level :math:`k` have the expected similarity :math:`q_k`, which is the product of
    :math:`(1 - 2\,\text{flip})^2` over the levels below it, and :math:`q_{-1} = 0`. The root has
    one mode, level :math:`l` has :math:`M_l - M_{l-1}`, and every mode has δ = 1/P.

    Example:
        >>> il.tree_singular_values(branching=(2, 2, 2), flip=0.1).round(3)
        array([0.234, 0.148, 0.113, 0.075])
    """
    children, flips = _checked_tree(branching, flip)
    shares = np.cumprod([1, *(1 / count for count in children)])  # 1/M, so the last is 1/P
    return np.sqrt(np.cumsum((_gains(flips) * shares)[::-1])[::-1]) * np.sqrt(shares[-1])


def _gains(flips: Array) -> Array:
    """Return the similarity q_k − q_(k−1) that two items gain by sharing a node at each level."""
    overlaps = np.append(np.cumprod((1 - 2 * flips[::-1]) ** 2)[::-1], 1)
    # Factored so that a tiny probability is not lost in a subtraction.
    return overlaps * np.append(1, 4 * flips * (1 - flips))


def _numerals(count: int) -> list[str]:
    return [str(i + 1) for i in range(count)]


def _checked_tree(branching: Sequence[int], flip: ArrayLike) -> tuple[list[int], Array]:
    if isinstance(branching, str) or not isinstance(branching, Iterable):
        raise TypeError(
            f"branching must list the number of children at each level, but is {branching!r}. "
            "Write branching=(2, 2, 2) for a binary tree of three levels."
        )
    children = [
        _arguments.count("Each number in branching", count, minimum=2) for count in branching
    ]
    if not children:
        raise ValueError("branching is empty, but a tree needs a level. Try branching=(2, 2, 2).")
    flips = _arguments.numbers("flip", flip, "positive")
    if flips.shape not in ((), (len(children),)):
        raise ValueError(
            f"flip has shape {flips.shape}. Give one probability, or one for each of the "
            f"{len(children)} levels."
        )
    if (flips > 0.5).any():
        raise ValueError(
            f"flip must be at most 0.5, where a child is already independent of its parent, but "
            f"holds {flips.max():g}."
        )
    return children, np.broadcast_to(flips, len(children))
