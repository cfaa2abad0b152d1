"""The claims whose evidence is in the chapters on generations, depth and lifetimes."""

import numpy as np
import sympy as sp

from ilpaper import proofs
from ilpaper._arguments import Array
from ilpaper.claims.claim import Chapter, Finding, Settings, Verdict
from ilpaper.claims.evidence import is_positive, is_zero
from ilpaper.data.builtin import compositional_dataset
from ilpaper.data.modes import modes
from ilpaper.data.weights import Weights, random_weights
from ilpaper.proofs import paper
from ilpaper.proofs.paper import delta, lam, pi0, t, tau
from ilpaper.simulation.chain import simulate
from ilpaper.simulation.sweeps import sweep
from ilpaper.theory.learner import hitting_time
from ilpaper.theory.survival import lifetime, training_window

_SHARED = {"generations": 10, "pi0": 1e-6, "rho": 0.005, "step": 0.008, "seeds": 20}
GENERATIONS = Chapter("notebooks/generations", duration=9.5, **_SHARED, totals=(18, 24, 30))
DEPTH = Chapter("notebooks/depth", **_SHARED, loose_rho=0.05, seen=6)
LIFETIMES = Chapter(
    "notebooks/lifetimes", duration=10, **_SHARED, widths=(50, 500, 5000), large_pi0=0.1
)
CHAPTERS = (GENERATIONS, DEPTH, LIFETIMES)

_DATA = compositional_dataset()
_MODES = modes(_DATA)


@GENERATIONS.claim(
    "Thm 3.1, Abstract",
    "Several generations are necessary for guaranteed removal of only the desired modes.",
    Verdict.HOLDS,
    "symbolic",
    "sec-theorem",
    headline=True,
)
def theorem(at: Settings) -> Finding:
    return Finding(
        proofs.one_learner().holds and proofs.enough_generations().holds,
        "At any π0, some datasets defeat one learner, and none defeats every chain. The guarantee "
        "is the point: on a given dataset, one learner succeeds if π0 is small enough.",
    )


@GENERATIONS.claim(
    "Abstract",
    "A chain can outperform one network with optimal early stopping.",
    Verdict.HOLDS,
    "numerical",
    "sec-frontier",
)
def beats_early_stopping(at: Settings) -> Finding:
    starts = _random_starts(at)
    ample = hitting_time(_MODES.lam, _MODES.delta, at.pi0, at.rho).max()
    epochs = np.arange(0, ample, at.step)
    alone = {"duration": ample, "step": at.step, "times": epochs}
    curves = [simulate(_DATA, start, **alone, record="strengths").strengths for start in starts]
    stopped = _error(np.array(curves), keep=2).min()
    finals = sweep(_DATA, starts, durations=[at.duration], generations=at.generations, step=at.step)
    chained = _error(finals[:, 0, -1], keep=2).max()
    return Finding(
        chained < at.rho < stopped,
        f"From the same weights, over {at.seeds} seeds, the best stop leaves an error of at least "
        f"{stopped:.3f}, and {at.generations} generations at most {chained:.4f}. The chapter finds "
        "no such lead at equal total training, if the weights may be smaller.",
        numbers={"stopped": stopped, "chained": chained},
    )


@GENERATIONS.claim(
    "App. B",
    "For small enough π0 and ρ, the mode with the smaller λ converges later.",
    Verdict.HOLDS,
    "symbolic",
    "sec-appendix-b",
)
def hitting_order(at: Settings) -> Finding:
    detail = "As π0 → 0, a hitting time grows like log(1/π0) / 2λ, whatever δ is."
    return Finding(proofs.one_learner().holds, detail)


@GENERATIONS.claim(
    "App. B, §3.1",
    "As G → ∞, the slower mode is removed while the faster is maintained.",
    Verdict.CONDITIONAL,
    "symbolic",
    "sec-appendix-b",
)
def limit_of_generations(at: Settings) -> Finding:
    kept_for = _lifetimes(at)[1]
    return Finding(
        False,
        f"If the duration grows with G. At a fixed duration of {at.duration}, Equation 2 loses π2 "
        f"as well, in generation {kept_for:.0f}.",
        counterexample=np.isfinite(kept_for),
        with_condition=proofs.enough_generations().holds,
        numbers={"kept_for": kept_for},
    )


@DEPTH.claim(
    "§3.2, Abstract",
    "Iterated learning needs depth to be an effective way of refining a language.",
    Verdict.HOLDS,
    "symbolic",
    "sec-equal-delta",
    headline=True,
)
def depth_required(at: Settings) -> Finding:
    same_delta = is_zero(paper.input_variances[0] - paper.input_variances[1])
    return Finding(
        same_delta and proofs.shallow_chain().holds and proofs.enough_generations().holds,
        "For the paper's chains, which stop early and hand on raw outputs. A shallow one keeps "
        "the same share of modes of equal δ, such as π1 and π2; a deep one separates any two λ.",
    )


@DEPTH.claim(
    "§3.2, Fig. 2",
    "A shallow chain cannot remove a mode without also losing some of the others.",
    Verdict.HOLDS,
    "symbolic",
    "sec-equal-delta",
)
def shallow_costs(at: Settings) -> Finding:
    room = sp.Symbol("room", positive=True)
    loss = (lam / delta - paper.equation_3).subs(lam, delta * (pi0 + room))
    return Finding(
        proofs.shallow_solution().holds and is_positive(loss),
        "Every generation loses some of every mode. Where δ differs, a very long chain can make "
        "that loss small.",
    )


@LIFETIMES.claim(
    "§2",
    "δ sets where a mode ends, but not its rate of learning.",
    Verdict.HOLDS,
    "symbolic",
    "sec-delta-matters",
)
def rate_ignores_delta(at: Settings) -> Finding:
    odds = sp.factor(paper.equation_1 / (lam / delta - paper.equation_1))
    return Finding(
        is_zero(odds.diff(t) / odds - 2 * lam / tau),
        "The ratio of what is learned to what is left grows at the rate 2λ/τ. δ sets how far a "
        "mode must climb, as Appendix B notes, and that can reorder close modes.",
    )


@LIFETIMES.claim(
    "§3.1",
    "An eroded mode ends with a singular value of 0.",
    Verdict.HOLDS,
    "symbolic",
    "sec-fixed-point",
)
def ends_at_zero(at: Settings) -> Finding:
    return Finding(
        proofs.chains.wide_fixed_point().holds,
        "From the paper's random weights, up to a noise that vanishes as the layer widens. "
        "Equation 2 itself, like aligned weights, comes to rest at π0.",
    )


@LIFETIMES.claim(
    "Fig. 1",
    "The easier parts of a language are maintained over generations, and the harder are lost.",
    Verdict.HOLDS,
    "numerical",
    "sec-lifetime",
)
def maintained(at: Settings) -> Finding:
    lives = _lifetimes(at)
    return Finding(
        lives[2] < at.generations < lives[:2].min() / 10,
        f"For a long time, though not for ever: by Equation 2 at the authors' settings, π2 lasts "
        f"{lives[1]:.0f} generations and π3 lasts {lives[2]:.0f}.",
        numbers={"lives": lives},
    )


@LIFETIMES.claim(
    "Fig. 1",
    "Iterated learning can refine the language until it depends on π1 alone.",
    Verdict.HOLDS,
    "numerical",
    "sec-isolate",
)
def isolates_first(at: Settings) -> Finding:
    window = training_window(_DATA, keep=1, generations=at.generations, pi0=at.pi0, rho=at.rho)
    if window is None:
        return Finding(False, "Equation 2 gives no duration to try.")
    spread = np.linspace(*window, 5)[1:-1]
    starts = _random_starts(at)
    finals = sweep(_DATA, starts, durations=spread, generations=at.generations, step=at.step)
    worst = _error(finals[:, :, -1], keep=1).max()
    return Finding(
        worst < at.rho,
        f"At durations from {window[0]:.1f} to {window[1]:.1f}, shorter than Figure 2's. At three "
        f"of them, the worst of {at.seeds} seeds errs by {worst:.4f}.",
        numbers={"window": window, "worst": worst},
    )


def _random_starts(at: Settings, width: int = 50) -> list[Weights]:
    std = np.sqrt(2 * at.pi0 / width)
    return [random_weights(_DATA, hidden=(width,), std=std, seed=seed) for seed in range(at.seeds)]


def _error(strengths: Array, keep: int) -> Array:
    """Return the worst mode's distance from keeping just the first `keep` groups."""
    return np.abs(strengths - np.where(_MODES.group < keep, _MODES.target, 0)).max(axis=-1)


def _lifetimes(at: Settings) -> Array:
    return lifetime(_MODES.lam, _MODES.delta, at.pi0, at.rho, duration=at.duration)[_MODES.first]
