"""The claims whose evidence is in the chapters on runs from random weights."""

from functools import cache

import numpy as np

from ilpaper._arguments import Array
from ilpaper.claims.claim import Chapter, Finding, Settings, Verdict
from ilpaper.data.builtin import compositional_dataset
from ilpaper.data.weights import Weights, aligned_weights, initial_strength, random_weights
from ilpaper.run import Run
from ilpaper.simulation.chain import simulate
from ilpaper.theory.recursion import predict

_AUTHORS = {"duration": 10, "generations": 10, "pi0": 1e-6, "n_x": 3, "width": 50, "step": 0.008}
FIGURE2 = Chapter("notebooks/figure2", **_AUTHORS, rho=0.005, seed=1, seeds=20)
SINGLE_RUN = Chapter(
    "notebooks/single_run", **_AUTHORS, rho=0.005, seed=1, seeds=20, chains=200, datasets=30
)
CHAPTERS = (FIGURE2, SINGLE_RUN)

# The rows share their runs, so these helpers read the chapter's settings for themselves.
_AT = FIGURE2.settings
_DATA = compositional_dataset(n_x=_AT.n_x)
_STD = np.sqrt(2 * _AT.pi0 / _AT.width)


def _chain(weights: Weights, duration: float, step: float) -> tuple[Run, Run]:
    """Return the paper's prediction, and the simulation."""
    run = simulate(_DATA, weights, generations=_AT.generations, duration=duration, step=step)
    theory = predict(
        _DATA,
        pi0=initial_strength(weights),
        generations=_AT.generations,
        duration=run.duration,
        depth=len(weights),
        times=run.times,
    )
    return theory, run


@cache
def _random_chains() -> list[tuple[Run, Run]]:
    seeds = range(_AT.seeds)
    starts = [random_weights(_DATA, hidden=(_AT.width,), std=_STD, seed=seed) for seed in seeds]
    return [_chain(weights, _AT.duration, _AT.step) for weights in starts]


@cache
def _aligned_gaps() -> Array:
    """Return the gap from aligned weights at the authors' step, a quarter and a sixteenth of it."""
    weights = aligned_weights(_DATA, _AT.pi0)
    return np.array([_gap(*_chain(weights, _AT.duration, _AT.step / k)) for k in (1, 4, 16)])


def _gap(theory: Run, run: Run) -> float:
    return np.abs(theory.strengths - run.strengths).max()


def _gap_closes() -> bool:
    """Return whether each quartering of the step leaves a quarter of the gap."""
    return np.allclose(_aligned_gaps()[:-1] / _aligned_gaps()[1:], 4, rtol=0.05)


@FIGURE2.claim(
    "Abstract",
    "The dynamics of learning over generations are derived exactly.",
    Verdict.HOLDS,
    "numerical",
    "sec-gap-closes",
    headline=True,
)
def exact_dynamics(at: Settings) -> Finding:
    gaps = _aligned_gaps()
    return Finding(
        _gap_closes(),
        "The paper assumes aligned weights (§2) and a small learning rate (App. A). From aligned "
        f"weights the largest gap in a mode's strength is {gaps[0]:.4f} at a step of {at.step}. It "
        f"falls to {gaps[1]:.4f} and {gaps[2]:.4f} as the step is quartered twice.",
        numbers={"gaps": gaps},
    )


@FIGURE2.claim(
    "§3.3, App. D",
    "In the simulations, theory and gradient descent agree exactly (in Appendix D, closely).",
    Verdict.CONDITIONAL,
    "numerical",
    "sec-gap",
    headline=True,
)
def agreement(at: Settings) -> Finding:
    gaps = np.array([_gap(*pair) for pair in _random_chains()])
    return Finding(
        gaps.max() < at.rho,
        "From aligned weights, as the step vanishes. The authors' code starts from random ones. "
        f"There the largest gap in a mode's strength is {gaps.min():.2f} to {gaps.max():.2f} over "
        f"{at.seeds} seeds, because π3 falls in other generations than predicted.",
        counterexample=gaps.min() > 10 * at.rho,
        with_condition=_gap_closes(),
        numbers={"least": gaps.min(), "most": gaps.max()},
    )


@FIGURE2.claim(
    "App. D, Fig. 2",
    "In Figure 2, ten deep generations remove π3 and leave π1 and π2 unchanged.",
    Verdict.HOLDS,
    "numerical",
    "sec-gap",
)
def deep_outcome(at: Settings) -> Finding:
    as_drawn = 0
    for _, run in _random_chains():
        wanted = np.where(run.modes.group < 2, run.modes.target, 0)
        as_drawn += np.abs(run.strengths[-1, -1] - wanted).max() < at.rho
    return Finding(
        as_drawn > at.seeds / 2,
        f"The figure shows one run, and it is typical: {as_drawn} of {at.seeds} seeds end within ρ "
        "of that outcome.",
        numbers={"as_drawn": as_drawn},
    )


@FIGURE2.claim(
    "App. D, Fig. 2",
    "In Figure 2, ten shallow generations weaken every mode and remove none.",
    Verdict.HOLDS,
    "numerical",
    "sec-panels",
)
def shallow_outcome(at: Settings) -> Finding:
    weights = random_weights(_DATA, hidden=(), std=_STD, seed=at.seed)
    _, run = _chain(weights, 0.16 * at.duration, at.step)
    finals, target = run.strengths[-1, -1], run.modes.target
    shares = finals / target
    return Finding(
        np.all((at.rho < finals) & (finals < target - at.rho)),
        f"The modes keep from {shares.min():.0%} to {shares.max():.0%} of their targets.",
        numbers={"least": shares.min(), "most": shares.max()},
    )
