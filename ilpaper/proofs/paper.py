"""The paper's symbols and formulas as SymPy objects, transcribed as printed.

``t``
    Time, non-negative.
``lam``, ``delta``, ``pi0``, ``rho``, ``tau``
    Positive numbers.
``n_x``, ``n_y``, ``k_x``, ``k_y``, ``r``
    Positive integers.
``equation_1``
    A mode's strength in a deep network.
``equation_3``
    A mode's strength in a shallow network, with λ/δ for the parent's strength.
``escaping_time``, ``hitting_time``
    The two times of Appendix B.
``singular_values``
    λ1, λ2 and λ3 of Section 3.3.
``input_variances``
    δ1, δ2 and δ3, which the paper uses but does not print.
``block_norms``
    Equations 6 to 9, in the symbols ``pi_1``, ``pi_2`` and ``pi_3``, under the keys of
    :func:`ilpaper.block_norms`.
"""

import sympy as sp

t = sp.Symbol("t", nonnegative=True)
lam, delta, pi0, rho, tau = sp.symbols("lambda delta pi_0 rho tau", positive=True)
n_x, n_y, k_x, k_y, r = sp.symbols("n_x n_y k_x k_y r", positive=True, integer=True)
pi_1, pi_2, pi_3 = sp.symbols("pi_1 pi_2 pi_3", real=True)

equation_1 = (lam / delta) / (1 - (1 - lam / (delta * pi0)) * sp.exp(-2 * lam * t / tau))
equation_3 = lam / delta * (1 - sp.exp(-delta * t / tau)) + pi0 * sp.exp(-delta * t / tau)

escaping_time = (
    tau / (2 * lam) * sp.log((lam * rho - delta * pi0 * rho) / (lam * pi0 - delta * pi0 * rho))
)
hitting_time = (tau / (2 * lam)) * sp.log(
    (lam**2 - delta * lam * pi0 - delta * lam * rho + delta**2 * pi0 * rho) / (delta**2 * pi0 * rho)
)

_p = 2**n_x
_a, _b = k_x * r**2 + _p, k_y * r**2 + _p

singular_values = (
    sp.sqrt(_a * _b / _p**2),
    sp.sqrt(_a * k_y * r**2 / _p**2),
    sp.sqrt(k_x * k_y * r**4 / _p**2),
)

input_variances = (_a / _p, _a / _p, k_x * r**2 / _p)

block_norms = {
    "omega_to_omega": sp.sqrt(_p**2 * n_y * pi_1**2 / (_a * _b)),
    "gamma_to_omega": sp.sqrt(_p * n_y * k_x * r**2 * pi_1**2 / (_a * _b)),
    "omega_to_gamma": sp.sqrt(
        _p * k_y * n_y * r**2 * pi_1**2 / (_a * _b) + _p * (n_x - n_y) / _a * pi_2**2
    ),
    "gamma_to_gamma": sp.sqrt(
        k_x * k_y * n_y * r**4 * pi_1**2 / (_a * _b)
        + (n_x - n_y) * k_x * r**2 / _a * pi_2**2
        + (_p - n_x) * pi_3**2
    ),
}
