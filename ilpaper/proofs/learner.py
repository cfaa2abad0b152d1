"""One learner: Equations 1 and 3, and the two times of Appendix B."""

from functools import cache

import sympy as sp

from ilpaper.proofs import paper
from ilpaper.proofs.paper import delta, lam, pi0, rho, t, tau
from ilpaper.proofs.proof import Proof, agrees, expression, positive, shown, vanishes
from ilpaper.proofs.typeset import factored, latex

_pi = sp.Symbol("pi")
_a, _b, _c, _w = sp.symbols("a b c w", positive=True)


def deep_solution(candidate: sp.Expr | None = None) -> Proof:
    """Check that Equation 1 solves τ π′ = 2π(λ − δπ) with π(0) = π0.

    Example:
        >>> il.proofs.deep_solution().holds
        True
    """
    formula = expression(candidate, paper.equation_1)
    return _solves(formula, 2 * _pi * (lam - delta * _pi), r"2\pi(\lambda - \delta\pi)", "deep")


def shallow_solution(candidate: sp.Expr | None = None) -> Proof:
    """Check that Equation 3 solves τ π′ = λ − δπ with π(0) = π0."""
    formula = expression(candidate, paper.equation_3)
    return _solves(formula, lam - delta * _pi, r"(\lambda - \delta\pi)", "shallow")


def escaping_time(candidate: sp.Expr | None = None) -> Proof:
    """Check that the printed escaping time is the one time at which π(t) = ρ."""
    return _crossing(
        "escaping",
        expression(candidate, paper.escaping_time),
        level=rho,
        domain=r"$\pi_0 < \rho < \lambda/\delta$",
        gaps={rho: pi0 + _a, lam: delta * (pi0 + _a + _b)},
    )


def hitting_time(candidate: sp.Expr | None = None) -> Proof:
    """Check that the printed hitting time is the one time at which λ/δ − π(t) = ρ."""
    return _crossing(
        "hitting",
        expression(candidate, paper.hitting_time),
        level=lam / delta - rho,
        domain=r"$\pi_0 + \rho < \lambda/\delta$",
        gaps={lam: delta * (pi0 + rho + _a)},
    )


@cache
def _solves(formula: sp.Expr, rate: sp.Expr, rate_latex: str, network: str) -> Proof:
    left, right = tau * sp.diff(formula, t), rate.subs(_pi, formula)
    steps = (
        shown("The candidate is", r"\pi(t)", formula),
        shown("Differentiate it.", r"\tau\dot\pi", factored(left)),
        shown("Put it into the equation's right-hand side.", rate_latex, factored(right)),
        vanishes("The two sides must agree.", rf"\tau\dot\pi - {rate_latex}", left - right),
        vanishes("It must start in the right place.", r"\pi(0) - \pi_0", formula.subs(t, 0) - pi0),
    )
    return Proof(f"the candidate solves the {network} network's mode equation.", steps)


def _crossing(
    name: str, candidate: sp.Expr, level: sp.Expr, domain: str, gaps: dict[sp.Symbol, sp.Expr]
) -> Proof:
    """Put a time into Equation 1, to find `level`. `gaps` spells `domain` in positive symbols."""
    in_w = paper.equation_1.subs(sp.exp(-2 * lam * t / tau), 1 / _w)
    w = factored(sp.exp(sp.expand_mul(2 * lam * candidate / tau, deep=False)))
    # Factoring each logarithm's argument lets SymPy see its sign.
    in_domain = candidate.subs(gaps, simultaneous=True).replace(
        sp.log, lambda argument: sp.log(sp.factor(argument))
    )
    steps = (
        shown(f"Assume that {domain}. The candidate is", "t", candidate),
        shown("Equation 1 depends on time only through", r"w = e^{2\lambda t/\tau}", w),
        agrees(
            f"Put this $w$ into Equation 1. The strength must be ${latex(factored(level))}$.",
            r"\pi(t)",
            factored(in_w.subs(_w, w)),
            level,
        ),
        vanishes("The time must be a real number,", r"\operatorname{Im} t", sp.im(in_domain)),
        positive("and must come after the start.", "w - 1", w - 1, given=gaps),
        positive(
            "No other time will do, because the strength only ever rises.",
            r"\frac{d\pi}{dw}",
            in_w.diff(_w),
            given={**gaps, _w: 1 + _c},
        ),
    )
    return Proof(f"the candidate is the {name} time.", steps)
