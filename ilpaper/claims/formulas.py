"""The claims whose evidence is in the chapter of symbolic proofs."""

from functools import partial

import sympy as sp

from ilpaper import proofs
from ilpaper.claims.claim import Chapter, Finding, Settings, Verdict
from ilpaper.claims.evidence import is_positive, is_zero
from ilpaper.proofs import paper
from ilpaper.proofs.paper import delta, lam, pi0, rho, t, tau

PROOFS = Chapter("notebooks/proofs", pi0_value=1e-6, rho_value=0.005)
CHAPTERS = (PROOFS,)

_holds = partial(PROOFS.claim, on_record=Verdict.HOLDS, evidence="symbolic")
_conditional = partial(PROOFS.claim, on_record=Verdict.CONDITIONAL, evidence="symbolic")

_a, _b, _w = sp.symbols("a b w", positive=True)
_IN_W = paper.equation_1.subs(sp.exp(-2 * lam * t / tau), 1 / _w)


def _exact(at: Settings) -> dict[sp.Symbol, sp.Rational]:
    return {pi0: sp.Rational(str(at.pi0_value)), rho: sp.Rational(str(at.rho_value))}


@_holds("Eq. 1", "This is a mode's trajectory in a deep network.", label="sec-proof-deep")
def equation_1(at: Settings) -> Finding:
    return Finding(proofs.deep_solution().holds, "It solves the mode equation exactly.")


@_holds("§2", "A mode begins at π0 and rises to λ/δ.", label="sec-proof-deep")
def ends(at: Settings) -> Finding:
    start, end = _IN_W.subs(_w, 1), _IN_W.subs(1 / _w, 0)
    rises = is_positive(_IN_W.diff(_w).subs(lam, delta * (pi0 + _a)))
    right_ends = is_zero(start - pi0) and is_zero(end - lam / delta)
    return Finding(right_ends and rises, "For any π0 below the target.")


@_holds("Eq. 3", "This is a mode's trajectory in a shallow network.", label="sec-proof-shallow")
def equation_3(at: Settings) -> Finding:
    return Finding(proofs.shallow_solution().holds, "It solves the mode equation exactly.")


@_holds("App. B", "The formula for the escaping time.", label="sec-proof-escaping")
def escaping(at: Settings) -> Finding:
    proved = proofs.escaping_time().holds and is_zero(paper.escaping_time.subs(rho, pi0))
    return Finding(proved, "It is the one solution of π(t) = ρ, and is zero when ρ = π0.")


@_holds("App. B", "The formula for the hitting time.", label="sec-proof-hitting")
def hitting(at: Settings) -> Finding:
    return Finding(proofs.hitting_time().holds, "It is the one solution of λ/δ − π(t) = ρ.")


@_conditional(
    "App. B",
    "The escaping time's logarithm is positive whenever ρ exceeds π0.",
    label="sec-proof-escaping",
)
def escaping_is_positive(at: Settings) -> Finding:
    argument = sp.exp(2 * lam * paper.escaping_time / tau)
    excess = (argument - 1).subs(rho, pi0 + _a)
    weak = argument.subs(lam, delta * (pi0 + rho) / 2).subs(_exact(at)).cancel()
    return Finding(
        is_positive(excess),
        "If also λ/δ > ρ. A weaker mode never escapes: with its target midway between π0 and ρ, "
        f"the logarithm's argument is −{-weak}.",
        counterexample=at.rho_value > at.pi0_value and bool(weak < 0),
        with_condition=is_positive(excess.subs(lam, delta * (pi0 + _a + _b))),
        numbers={"argument": float(weak)},
    )


@_holds("App. B", "The hitting time is positive when λ/δ > π0 + ρ.", label="sec-proof-hitting")
def hitting_is_positive(at: Settings) -> Finding:
    excess = sp.exp(2 * lam * paper.hitting_time / tau) - 1
    same_sign = is_positive(excess / (lam / delta - pi0 - rho))
    return Finding(same_sign, "The logarithm's argument, less 1, has the sign of λ/δ − π0 − ρ.")


@_holds("§3.1", "Stopping early enough removes every mode.", label="sec-proof-stop")
def trivial_stop(at: Settings) -> Finding:
    fastest = lam + sp.Symbol("lead", nonnegative=True)
    stop = (tau / (2 * fastest) * sp.log(rho / pi0)).subs(rho, pi0 * sp.exp(_a))
    below_exponential = is_positive((pi0 * _w - _IN_W).subs(_w, 1 + _b))
    room = sp.factor(_a - 2 * lam * stop / tau)  # log(ρ / π0 w) at the stop
    return Finding(
        is_positive(stop) and below_exponential and bool(room.is_nonnegative),
        "At the time τ log(ρ/π0) / 2λ, with the largest λ, every mode is still below ρ.",
    )


@_holds("§3.3", "The formulas for λ1, λ2 and λ3.", label="sec-proof-spectrum")
def singular_values(at: Settings) -> Finding:
    return Finding(proofs.spectrum().holds, "Proved for all parameters, with the input variances.")


@_holds("Obs. 3.2, App. C", "λ1 > λ2 > λ3 for all parameters.", label="sec-proof-order")
def observation(at: Settings) -> Finding:
    return Finding(proofs.ordering().holds, "Both differences of squares are positive.")


@_conditional(
    "§3.3",
    "In every dataset of the space, the groups begin to be learned in order.",
    label="sec-proof-begin",
)
def learned_in_order(at: Settings) -> Finding:
    # Below ρ, log π grows at a rate between 2(λ − δρ) and 2λ. Compare a group whose λ leads by a,
    # at its slowest, with the next group at its fastest.
    growth = 2 * lam * _w * _IN_W.diff(_w) / _IN_W
    premises = is_zero(sp.cancel(growth - 2 * (lam - delta * _IN_W))) and proofs.ordering().holds
    advantage = 2 * (lam + _a - delta * rho) - 2 * lam

    start, margin = _exact(at).values()
    n_x = int(sp.ceiling(sp.log(1 / margin**2, 2)))
    dataset = {paper.n_x: n_x, paper.k_x: 1, paper.k_y: 1, paper.r: 1}
    pairs = zip(paper.singular_values, paper.input_variances, strict=True)
    _, second, third = ((value / variance).subs(dataset) for value, variance in pairs)
    return Finding(
        premises and is_positive(advantage),
        "If π0 < ρ, and δρ is below each gap between the λ. No one ρ serves every dataset: with "
        f"n_x = {n_x} and k_x = k_y = r = 1, π2's target of {float(second):.4f} is below "
        f"ρ = {at.rho_value}, so π3 escapes and π2 never does.",
        counterexample=bool(start < margin and second < margin < third),
        with_condition=premises and is_positive(advantage.subs(_a, delta * rho + _b)),
        numbers={"n_x": n_x, "target": float(second)},
    )


@_holds("Eq. 6, Eq. 7, Eq. 8, Eq. 9", "The norms of the four blocks.", label="sec-proof-norms")
def block_norms(at: Settings) -> Finding:
    proved = proofs.block_norms().holds and proofs.exact_matrices().holds
    return Finding(proved, "Proved for all parameters, and confirmed on one dataset's matrices.")


@_holds("Fig. 2", "The mapping never relies on the bits alone.", label="sec-proof-norms")
def never_pure(at: Settings) -> Finding:
    squared = {name: norm**2 for name, norm in paper.block_norms.items()}
    from_bits = squared["omega_to_omega"] + squared["omega_to_gamma"]
    from_tags = squared["gamma_to_omega"] + squared["gamma_to_gamma"]
    ratio = from_tags.subs(paper.pi_3, 0) / from_bits
    return Finding(
        is_positive(ratio) and proofs.block_norms().holds,
        "Even without π3, the weight on the tags is a fixed positive multiple of that on the bits.",
    )
