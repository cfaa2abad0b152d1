"""The space of datasets: Observation 3.2."""

from collections.abc import Sequence
from itertools import pairwise

import sympy as sp

from ilpaper.proofs import paper
from ilpaper.proofs.proof import Proof, Step, expression, positive

_P = sp.Symbol("P", positive=True)


def ordering(values: Sequence[sp.Expr] | None = None, *, symbol: str = r"\lambda") -> Proof:
    """Check that λ1 > λ2 > λ3 for all dataset parameters (Observation 3.2).

    Args:
        values: Other expressions to prove positive and strictly falling.
        symbol: The LaTeX name under which the steps show them.
    """
    given = paper.singular_values if values is None else values
    if len(given) < 2:
        raise ValueError(f"An ordering needs at least two values, but got {len(given)}.")
    terms = [expression(value).subs(2**paper.n_x, _P) for value in given]
    names = [f"{symbol}_{i + 1}" for i in range(len(terms))]
    steps: list[Step] = []
    for name, term in zip(names, terms, strict=True):
        text = "So must this." if steps else "Write $P = 2^{n_x}$. This value must be positive."
        steps.append(positive(text, name, term))
    for (upper, a), (lower, b) in pairwise(zip(names, terms, strict=True)):
        text = f"So ${upper} > {lower}$ if the difference of their squares is positive."
        steps.append(positive(text, f"{upper}^2 - {lower}^2", a**2 - b**2))
    return Proof(f"${' > '.join(names)}$ for all parameters.", tuple(steps))
