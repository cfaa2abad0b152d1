"""Symbolic proofs in SymPy. None of them samples a number.

Each function checks the paper's formula by default, or a candidate of yours, written in the symbols
of :mod:`ilpaper.proofs.paper`. It returns a :class:`Proof`, which a notebook shows typeset.
"""

from ilpaper.proofs import paper
from ilpaper.proofs.blocks import block_norms, exact_matrices, spectrum
from ilpaper.proofs.chains import (
    enough_generations,
    fixed_point,
    one_learner,
    shallow_chain,
    shallow_separation,
    wide_fixed_point,
)
from ilpaper.proofs.learner import deep_solution, escaping_time, hitting_time, shallow_solution
from ilpaper.proofs.proof import Proof
from ilpaper.proofs.space import ordering

__all__ = [
    "Proof",
    "block_norms",
    "deep_solution",
    "enough_generations",
    "escaping_time",
    "exact_matrices",
    "fixed_point",
    "hitting_time",
    "one_learner",
    "ordering",
    "paper",
    "shallow_chain",
    "shallow_separation",
    "shallow_solution",
    "spectrum",
    "wide_fixed_point",
]
