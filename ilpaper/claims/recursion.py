"""The claims whose evidence is in the chapter on iterated learning."""

import numpy as np
import sympy as sp

from ilpaper import proofs
from ilpaper.claims.claim import Chapter, Finding, Settings, Verdict
from ilpaper.claims.evidence import is_positive, is_zero
from ilpaper.data.builtin import compositional_dataset
from ilpaper.data.weights import aligned_weights
from ilpaper.proofs import paper
from ilpaper.proofs.paper import delta, lam, pi0, t, tau
from ilpaper.simulation.chain import simulate
from ilpaper.theory.recursion import predict

ITERATED_LEARNING = Chapter(
    "notebooks/iterated_learning",
    duration=9.5,
    generations=10,
    pi0=1e-6,
    n_x=3,
    rho=0.005,
    step=0.001,
)
CHAPTERS = (ITERATED_LEARNING,)

_parent, _room, _elapsed = sp.symbols("parent room elapsed", positive=True)


@ITERATED_LEARNING.claim(
    "Eq. 2",
    "Equation 1, with the parent's strength as the target, gives every generation.",
    Verdict.HOLDS,
    "numerical",
    "sec-recursion",
    headline=True,
)
def equation_2(at: Settings) -> Finding:
    printed = _parent / (1 - (1 - _parent / pi0) * sp.exp(-2 * lam * t / tau))
    same = is_zero((printed - paper.equation_1).subs(lam, delta * _parent))
    data = compositional_dataset(n_x=at.n_x)
    chain = {"generations": at.generations, "duration": at.duration}
    run = simulate(data, aligned_weights(data, at.pi0), step=at.step, **chain)
    theory = predict(data, pi0=at.pi0, times=run.times, **chain)
    gap = np.abs(run.strengths - theory.strengths).max()
    return Finding(
        same and proofs.deep_solution().holds and gap < at.rho,
        f"Its two printed forms agree. From aligned weights at a step of {at.step}, no mode of a "
        f"real chain strays from it by more than {gap:.4f}.",
        numbers={"gap": gap},
    )


@ITERATED_LEARNING.claim(
    "§3.1",
    "Stopping early lowers a mode's λ, so the next learner is slower on it.",
    Verdict.HOLDS,
    "symbolic",
    "sec-cliff",
)
def erosion(at: Settings) -> Finding:
    shortfall = (lam / delta - paper.equation_1).subs(lam, delta * (pi0 + _room))
    early_growth = sp.limit(sp.simplify(paper.equation_1 / pi0), pi0, 0)
    faster_with_lam = early_growth.diff(lam).subs(t, _elapsed)
    return Finding(
        is_positive(shortfall) and is_positive(faster_with_lam),
        "A mode above π0 always falls short of its target, and its early growth rises with λ.",
    )
