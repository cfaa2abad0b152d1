"""A chain of learners: its fixed point, Theorem 3.1, and what a shallow chain can separate.

Time is in units of τ. SymPy checks each identity, sign and limit. The reasoning that joins them,
such as an induction over the generations, is in the sentences.
"""

import sympy as sp

from ilpaper.proofs import paper
from ilpaper.proofs.paper import delta, lam, pi0, rho, t, tau
from ilpaper.proofs.proof import Proof, Step, agrees, expression, positive, shown, vanishes

_pi, _T, _s, _w, _x, _y, _g, _gap = sp.symbols("pi T s w x y g gap", positive=True)


def fixed_point(candidate: sp.Expr | None = None) -> Proof:
    """Check that π0 is the only fixed point of Equation 2, and attracts every strength."""
    point = expression(candidate, pi0)
    share = (_w - 1) / (_w - 1 + _pi / pi0)
    above_one = {_w: 1 + _gap}
    steps = (
        shown(r"Write $w = e^{2\delta\pi T}$, which exceeds 1, and", r"\kappa", share),
        vanishes(
            f"A generation multiplies the distance from ${sp.latex(point)}$ by $\\kappa$:",
            rf"(f(\pi) - {sp.latex(point)}) - \kappa\,(\pi - {sp.latex(point)})",
            (_handed_on(paper.equation_1) - point)
            - share.subs(_w, sp.exp(2 * delta * _pi * _T)) * (_pi - point),
        ),
        positive("So the strength never crosses that point,", r"\kappa", share, given=above_one),
        positive("and always comes closer.", r"1 - \kappa", 1 - share, given=above_one),
    )
    return Proof(f"every strength moves monotonically to ${sp.latex(point)}$.", steps)


def wide_fixed_point() -> Proof:
    """Check that a chain of wide random networks takes every positive strength towards 0.

    In the limit of a wide layer the modes are independent, and each starts at a·b = 0.
    """
    a, b, error = sp.symbols("a b e", real=True)
    p, n = (a + b) ** 2 / 4, (a - b) ** 2 / 4

    def rate(value: sp.Expr) -> sp.Expr:
        return value.diff(a) * error * b + value.diff(b) * error * a

    root = sp.Symbol("R", positive=True)
    h = (2 * pi0**2 * (_w + 1 / _w - 2) + pi0 * root * (_w - 1 / _w)) / root**2
    strength = _s * h / (1 + h)
    speed = 2 * delta * root * _w * strength.diff(_w)
    residual = speed**2 - 4 * (strength**2 + 4 * pi0**2) * (delta * (_s - strength)) ** 2
    later = {_w: 1 + _gap}
    steps = (
        vanishes(
            r"In each hidden unit $\dot a = eb$ and $\dot b = ea$, with $e = \lambda - \delta\pi$. "
            r"So $p = (a + b)^2/4$ grows exponentially,",
            r"\dot p - 2ep",
            rate(p) - 2 * error * p,
        ),
        vanishes(
            "and $n = (a - b)^2/4$ shrinks as fast.", r"\dot n + 2en", rate(n) + 2 * error * n
        ),
        vanishes(
            r"The same holds of their sums over the units, so $pn$ stays at $\pi_0^2$. The "
            r"strength is $p - n$, and its rate is $2e(p + n) = 2e\sqrt{\pi^2 + 4\pi_0^2}$:",
            r"\dot\pi - 2e(p + n)",
            rate(a * b) - 2 * error * (p + n),
        ),
        positive(
            r"With $R^2 = s^2 + 4\pi_0^2$ and $w = e^{2\delta Rt}$, try $\pi = sh/(1 + h)$. That "
            "lies between 0 and the target $s$, since",
            "h",
            h,
            given=later,
        ),
        vanishes("It starts at 0,", r"\pi(0)", strength.subs(_w, 1)),
        positive("it rises,", "dh/dw", h.diff(_w), given=later),
        vanishes(
            "and it solves the equation.",
            r"\dot\pi^2 - 4e^2(\pi^2 + 4\pi_0^2)",
            sp.factor(residual).subs(_s**2, root**2 - 4 * pi0**2),
        ),
    )
    return Proof("a wide random network hands on between none and all of a mode.", steps)


def one_learner(*, floor: sp.Expr | None = None) -> Proof:
    """Check that early stopping fails for close modes, and works for any as π0 → 0.

    Args:
        floor: The target above which failure is claimed. By default, 2ρ.
    """
    floor = expression(floor, 2 * rho)
    # Each time is a logarithm over 2λ. These are the logarithms' arguments.
    hits, escapes = (
        sp.factor(sp.exp(2 * lam * time / tau).subs(lam, delta * _s))
        for time in (paper.hitting_time, paper.escaping_time)
    )
    ratio = ((_s - rho) / rho) ** 2
    steps = [
        agrees(
            r"For a mode with the target $s$, $\pi_0$ cancels between the two times:",
            r"e^{2\lambda(t^* - \hat t)}",
            hits / escapes,
            ratio,
        ),
        positive(
            f"So if $s > {sp.latex(floor)}$, the mode escapes strictly before it hits:",
            r"e^{2\lambda(t^* - \hat t)} - 1",
            ratio - 1,
            given={_s: floor + _gap},
        ),
    ]
    for name, argument, constant in (
        ("t^*", hits, _s * (_s - rho) / rho),
        (r"\hat t", escapes, _s * rho / (_s - rho)),
    ):
        steps.append(
            agrees(
                rf"As $\pi_0 \to 0$, $2\lambda {name}$ is $\log(1/\pi_0)$ plus a constant:",
                rf"\lim \pi_0\, e^{{2\lambda {name}}}",
                sp.limit(pi0 * argument, pi0, 0),
                constant,
            )
        )
    return Proof("the algebra behind parts (b) and (c).", tuple(steps))


def enough_generations(*, advantage: sp.Expr | None = None) -> Proof:
    """Check the bounds which show that a long enough deep chain separates any two λ.

    The two counts of generations are solved from those bounds, and then compared.

    Args:
        advantage: How far the ratio of the kept λ to the removed λ exceeds 1. By default, any
            positive number.
    """
    advantage = expression(advantage, _g)
    q = sp.Symbol("q", positive=True)
    loss = _pi * q / (1 + q)
    envelope = (_x / pi0 - 1) * sp.exp(-2 * delta * _y * _T)
    lemmas = (
        shown(r"Write $q = Q(\pi, \pi)$, where", "Q(x, y)", envelope),
        vanishes(
            r"By Equation 2, a generation loses $\pi q/(1 + q)$:",
            r"\pi - f(\pi) - \frac{\pi q}{1 + q}",
            _pi - _handed_on(paper.equation_1) - loss.subs(q, envelope.subs({_x: _pi, _y: _pi})),
        ),
        positive(r"That is less than $\pi q$:", r"\pi q - (\pi - f(\pi))", _pi * q - loss),
        positive("$Q$ rises with $x$,", r"\partial Q/\partial x", envelope.diff(_x)),
        positive(
            r"and for $x > \pi_0$ it falls with $y$.",
            r"-\partial Q/\partial y",
            -envelope.diff(_y),
            given={_x: pi0 + _gap},
        ),
    )
    return Proof("the bounds behind part (d).", lemmas + _compare_counts(envelope, advantage))


def _compare_counts(envelope: sp.Expr, advantage: sp.Expr) -> tuple[Step, ...]:
    """Count the generations that the bounds on q allow and need, and compare their growth in T."""
    count, level, s_k, s_r, delta_k, lam_r, lower, upper = sp.symbols(
        "G ell s_k s_r delta_k lambda_r q_r q_k", positive=True
    )
    (allowed,) = sp.solve(s_k - count * s_k * upper - level, count)
    (needed,) = sp.solve(sp.log(s_r) - count * sp.log(1 + lower) - sp.log(rho), count)
    bounds = {
        upper: envelope.subs({_x: s_k, _y: level, delta: delta_k}),
        lower: envelope.subs({_x: rho, _y: s_r, delta: lam_r / s_r}),
    }
    lead = sp.simplify(sp.log((allowed * lower).subs(bounds)).diff(_T))

    # The weight θ places δℓ anywhere strictly between the two singular values.
    theta = sp.Symbol("theta", positive=True)
    lam_k = (1 + advantage) * lam_r
    between = (lam_r + theta * lam_k) / (1 + theta)
    return (
        shown(
            r"So between a level $\ell$ and its target, a kept mode has $q \le q_k = Q(s_k, \ell)$ "
            r"and loses less than $s_k q_k$. It stays above $\ell$ for",
            r"G_\text{allowed}",
            allowed,
        ),
        shown(
            r"Between $\rho$ and its target, a removed mode has $q \ge q_r = Q(\rho, s_r)$ and is "
            r"divided by at least $1 + q_r$. It is down to $\rho$ after",
            r"G_\text{needed}",
            needed,
        ),
        agrees(
            r"As $T$ grows, $q_r \to 0$, and the number needed grows like $1/q_r$:",
            r"\lim q_r\, G_\text{needed}",
            sp.limit(lower * needed, lower, 0),
            sp.log(s_r / rho),
        ),
        shown(
            "Beside that, the number allowed grows exponentially at the rate",
            r"\frac{d}{dT} \log(q_r\, G_\text{allowed})",
            lead,
        ),
        positive(
            rf"Let $\lambda_k = {sp.latex(lam_k)}$ and $\delta_k\ell = (\lambda_r + \theta"
            r"\lambda_k)/(1 + \theta)$. A large $\theta$ brings $\ell$ as near to $s_k$ as we "
            "like, and the rate must be positive:",
            r"\frac{d}{dT} \log(q_r\, G_\text{allowed})",
            lead.subs(level, between / delta_k),
        ),
    )


def shallow_chain(share: sp.Expr | None = None) -> Proof:
    """Check by induction the share of a mode that a shallow chain keeps, which has no λ in it.

    Args:
        share: What one generation keeps, in ``paper.delta`` and ``paper.t``. By default,
            1 − exp(−δt).
    """
    kept = expression(share, 1 - sp.exp(-delta * t)).subs(t, _T)
    power = sp.Symbol("kappa^G", positive=True)
    after = pi0 + (lam / delta - pi0) * power
    steps = (
        shown("The claim is that each generation keeps the share", r"\kappa", kept),
        shown("so that after $G$ learners the strength is", r"\pi", after),
        vanishes(
            "This is right before any learner,",
            r"\pi|_{G=0} - \lambda/\delta",
            after.subs(power, 1) - lam / delta,
        ),
        vanishes(
            "and Equation 3 takes it from $G$ to $G + 1$.",
            r"f(\pi|_G) - \pi|_{G+1}",
            _handed_on(paper.equation_3).subs(_pi, after) - after.subs(power, power * kept),
        ),
        vanishes(
            "The share does not depend on λ.", r"\partial\kappa/\partial\lambda", kept.diff(lam)
        ),
    )
    return Proof("a shallow chain keeps the same share of all modes of equal δ.", steps)


def shallow_separation(*, advantage: sp.Expr | None = None) -> Proof:
    """Check that a shallow chain can erode the mode of smaller δ any number of times faster.

    Args:
        advantage: How far the ratio of the kept δ to the removed δ exceeds 1. By default, any
            positive number.
    """
    advantage = expression(advantage, _g)
    share = _handed_on(paper.equation_3).diff(_pi).subs(_T, sp.log(_x) / delta)
    ratio = sp.log(share.subs(_x, _x ** (1 + advantage))) / sp.log(share)
    steps = (
        shown(
            r"With $x = e^{\delta_r T}$, the ratio of the two modes' rates of erosion is",
            r"\frac{\log\kappa_k}{\log\kappa_r}",
            ratio,
        ),
        vanishes(
            "It must vanish for long durations.",
            r"\lim_{x \to \infty} \frac{\log\kappa_k}{\log\kappa_r}",
            sp.limit(ratio, _x, sp.oo),
        ),
    )
    return Proof("a shallow chain separates modes of different δ.", steps)


def _handed_on(trajectory: sp.Expr) -> sp.Expr:
    """Return f(π): the strength at which a child stops when it is taught π for a time T."""
    return trajectory.subs({lam: delta * _pi, t: _T, tau: 1})
