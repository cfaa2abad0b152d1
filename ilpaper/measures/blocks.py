"""Numbers computed from a run, whether it was simulated or predicted."""

import numpy as np

from ilpaper._arguments import Array
from ilpaper.run import Run, require_run

# Input block, then output block, in the order of Equations 6 to 9.
_BLOCKS = (("omega", "omega"), ("gamma", "omega"), ("omega", "gamma"), ("gamma", "gamma"))
_BATCH = 10**7  # entries of the mapping held at once


def block_norms(run: Run) -> dict[str, Array]:
    """Return the Frobenius norm of each of the mapping's four blocks (Equations 6 to 9).

    Each is a generations × times array, measured on the run's matrices. The keys name the input
    block first: ``"omega_to_omega"`` (Equation 6), ``"gamma_to_omega"`` (7), ``"omega_to_gamma"``
    (8) and ``"gamma_to_gamma"`` (9).

    Example:
        >>> theory = il.predict(il.compositional_dataset(), pi0=1e-6, duration=20)
        >>> print(il.block_norms(theory)["omega_to_omega"][0, -1].round(3))
        0.566
    """
    require_run(run)
    blocks = run.data.blocks
    if not blocks:
        raise ValueError(
            "This dataset does not say which columns are compositional. Use "
            "compositional_dataset, or pass omega=(inputs, outputs) to Dataset."
        )
    generations, times, _ = run.strengths.shape
    norms = np.empty((len(_BLOCKS), generations, times))
    batch = max(1, _BATCH // (run.data.x.shape[1] * run.data.y.shape[1]))
    for generation in range(generations):
        for start in range(0, times, batch):
            when = slice(start, start + batch)
            mapping = run.mapping(generation, when)
            for norm, (source, sink) in zip(norms, _BLOCKS, strict=True):
                block = mapping[:, blocks[f"y_{sink}"], blocks[f"x_{source}"]]
                norm[generation, when] = np.linalg.norm(block, axis=(1, 2))
    return {f"{a}_to_{b}": norm for (a, b), norm in zip(_BLOCKS, norms, strict=True)}
