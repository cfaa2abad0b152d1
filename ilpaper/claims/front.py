"""The book's front pages, and the claims whose evidence the claims page itself shows."""

import numpy as np
from scipy.linalg import subspace_angles

from ilpaper import proofs
from ilpaper.claims.claim import Chapter, Finding, Settings, Verdict
from ilpaper.claims.evidence import is_zero
from ilpaper.data.builtin import compositional_dataset
from ilpaper.data.dataset import Dataset
from ilpaper.data.modes import modes
from ilpaper.data.weights import aligned_weights
from ilpaper.proofs import paper
from ilpaper.simulation.chain import simulate
from ilpaper.theory.learner import escaping_time, hitting_time

WELCOME = Chapter("book/welcome", duration=10, generations=10, pi0=1e-6, seed=1)
EXPLORE = Chapter("book/explore", duration=10, generations=10, pi0=1e-6)
CLAIMS = Chapter("book/claims", duration=10, generations=10, pi0=1e-6, rho=0.005, seeds=20)
CHAPTERS = (WELCOME, EXPLORE, CLAIMS)


@CLAIMS.claim(
    "Eq. 4",
    "Σx is the sum of δ u vᵀ, and Σyx is the sum of λ u vᵀ.",
    Verdict.SLIP,
    "numerical",
    "sec-slip-equation-4",
)
def equation_4(at: Settings) -> Finding:
    data = compositional_dataset()
    m = modes(data)
    printed, intended = m.u * m.delta @ m.v.T, m.v * m.delta @ m.v.T
    return Finding(
        False,
        f"The first sum should be of δ v vᵀ, like the V D Vᵀ beside it. As printed it has "
        f"{len(printed)} rows, where Σx has {len(intended)}.",
        counterexample=printed.shape != data.sigma_x.shape,
        as_intended=np.allclose(intended, data.sigma_x)
        and np.allclose(m.u * m.lam @ m.v.T, data.sigma_yx),
        numbers={"rows": (len(printed), len(intended))},
    )


@CLAIMS.claim(
    "§3.1",
    "A mode has converged once π − λ/δ < ρ.",
    Verdict.SLIP,
    "symbolic",
    "sec-slip-hitting",
)
def hitting_condition(at: Settings) -> Finding:
    at_start = (paper.equation_1 - paper.lam / paper.delta).subs(paper.t, 0)
    # A mode whose target is 3ρ above its start has not converged at time 0.
    unlearned = at_start.subs(paper.lam, paper.delta * (paper.pi0 + 3 * paper.rho))
    return Finding(
        False,
        "The difference should be λ/δ − π, as in Appendix B. As printed, it is met at time 0.",
        counterexample=is_zero(unlearned + 3 * paper.rho),
        as_intended=proofs.hitting_time().holds,
    )


@CLAIMS.claim(
    "§2",
    "Once learning occurs along the dataset's modes, every generation keeps its singular vectors.",
    Verdict.HOLDS,
    "numerical",
    "sec-slip-vectors",
)
def vectors_maintained(at: Settings) -> Finding:
    data = compositional_dataset()
    m = modes(data)
    weights = aligned_weights(data, at.pi0)
    run = simulate(data, weights, generations=at.generations, duration=at.duration)
    last = modes(Dataset(data.x, run.outputs[-1]))
    kept = np.count_nonzero(m.group < 2)
    pairs = (m.u, last.u), (m.v, last.v)
    turn = max(np.degrees(subspace_angles(a[:, :kept], b[:, :kept]).max()) for a, b in pairs)
    return Finding(
        turn < 1e-6,
        f"From aligned weights, which Section 2 assumes, the kept modes turn by {turn:.3f}° in "
        f"{at.generations} generations.",
        numbers={"turn": turn},
    )


@CLAIMS.claim(
    "App. B",
    "A mode can be removed once its hitting time exceeds the kept mode's.",
    Verdict.SLIP,
    "numerical",
    "sec-slip-appendix-b",
)
def hitting_for_escaping(at: Settings) -> Finding:
    data = compositional_dataset()
    m = modes(data)
    _, kept, removable = m.first
    hits = hitting_time(m.lam, m.delta, at.pi0, at.rho)
    escapes = escaping_time(m.lam, m.delta, at.pi0, at.rho)
    weights = aligned_weights(data, at.pi0)
    left = simulate(data, weights, duration=hits[kept]).strengths[0, -1, removable]
    return Finding(
        False,
        "Its escaping time is meant, as the formulas there and Section 3.1 have it. π3 hits at "
        f"{hits[removable]:.2f}, after π2 at {hits[kept]:.2f}, but by then it has reached "
        f"{left:.2f}.",
        counterexample=hits[removable] > hits[kept] and left > at.rho,
        # By its definition, a mode is below ρ at exactly the times before it escapes.
        as_intended=proofs.escaping_time().holds and escapes[removable] < hits[kept],
        numbers={"hits": hits[[kept, removable]], "left": left},
    )
