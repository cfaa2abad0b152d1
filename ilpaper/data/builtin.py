"""The paper's space of datasets (Section 3.3), and a small table of living things."""

import itertools

import numpy as np

from ilpaper import _arguments
from ilpaper._memory import fits_in_memory
from ilpaper.data.dataset import Dataset


def compositional_dataset(
    *, n_x: int = 3, n_y: int = 2, k_x: int = 3, k_y: int = 1, r: float = 2
) -> Dataset:
    """Return a dataset from the paper's space (Section 3.3, after Jarvis et al., 2023).

    There is one example for each of the ``2**n_x`` patterns of ±1. Its input is the pattern (Ω)
    followed by ``k_x`` copies of a one-hot identity scaled by ``r`` (Γ). Its output is the first
    ``n_y`` bits (Ω) followed by ``k_y`` such copies (Γ). The defaults give Figure 2's dataset.

    Example:
        >>> il.compositional_dataset(n_x=3, n_y=2, k_x=3, k_y=1, r=2)
        Dataset(8 examples, 27 inputs, 10 outputs)
    """
    n_x, n_y = _arguments.count("n_x", n_x), _arguments.count("n_y", n_y)
    k_x, k_y = _arguments.count("k_x", k_x), _arguments.count("k_y", k_y)
    r = _arguments.number("r", r)
    if n_y > n_x:
        raise ValueError(
            f"n_y={n_y} exceeds n_x={n_x}, but the output copies n_y of the input's n_x bits. "
            f"Choose n_y of at most {n_x}."
        )
    examples = 2 ** min(n_x, 64)  # 64 is refused below; a larger power is slow even to write down
    fits_in_memory(
        3 * examples * (n_x + n_y + (k_x + k_y) * examples),
        f"A dataset with n_x={n_x}, k_x={k_x} and k_y={k_y}",
        "Lower n_x: each step down needs a quarter as much.",
    )
    bits = np.array(list(itertools.product((-1.0, 1.0), repeat=n_x)))
    identity = r * np.eye(examples)
    items = ["".join("+" if bit > 0 else "-" for bit in pattern) for pattern in bits]

    def labels(bit: str, n: int, tag: str, k: int) -> list[str]:
        copies = [f" #{copy + 1}" for copy in range(k)] if k > 1 else [""]
        tags = [f"{tag} {item}{copy}" for copy in copies for item in items]
        return [f"{bit} {i + 1}" for i in range(n)] + tags

    return Dataset(
        np.hstack([bits] + [identity] * k_x),
        np.hstack([bits[:, :n_y]] + [identity] * k_y),
        items=items,
        inputs=labels("bit", n_x, "tag", k_x),
        features=labels("word", n_y, "name", k_y),
        omega=(n_x, n_y),
    )


def living_things() -> Dataset:
    """Return five living things and their yes/no properties, with one-hot inputs.

    The table is an illustration that was model-labelled for this book. It is not a measurement.

    Example:
        >>> il.living_things().items
        ('sparrow', 'salmon', 'worm', 'oak', 'rose')
    """
    items = ("sparrow", "salmon", "worm", "oak", "rose")
    owners = {
        items: ["grows", "needs water", "has cells"],
        ("sparrow", "salmon", "worm"): ["moves", "eats", "has nerves"],
        ("sparrow", "salmon"): ["has bones"],
        ("sparrow",): ["flies", "sings", "has feathers"],
        ("salmon",): ["swims", "has gills", "has fins"],
        ("oak", "rose"): ["has roots", "has leaves", "has seeds"],
        ("oak",): ["is tall", "has acorns"],
        ("rose",): ["has petals", "has prickles"],
    }
    columns = {
        feature: [item in group for item in items]
        for group, features in owners.items()
        for feature in features
    }
    y = np.transpose(list(columns.values()))
    return Dataset(np.eye(len(items)), y, items=items, inputs=items, features=columns)
