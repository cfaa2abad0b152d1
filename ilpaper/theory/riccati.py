"""One learner's whole mapping M in closed form. "Predicting a single run" derives it."""

from dataclasses import dataclass

import numpy as np

from ilpaper._arguments import Array
from ilpaper.data.modes import Modes
from ilpaper.data.weights import Weights
from ilpaper.theory import finite_step

_LEAST_RATE = 1e-200  # stands in for a λ of zero, at which every formula here has a limit


@dataclass(frozen=True)
class DeepLearner:
    """A deep learner, in its own modes `u` and `v`, which are written in the first dataset's."""

    u: Array
    lam: Array
    v: Array
    variances: Array  # D
    root: Array  # lower triangular, with root rootᵀ = K = p pᵀ
    # Version 1 of the pickles has neither of these.
    step: float | None = None
    correction: Array | None = None  # G, with which M G ends at the least-squares solution

    @classmethod
    def start(cls, m: Modes, taught: Array, layers: Weights, step: float | None) -> "DeepLearner":
        u, lam, vt = np.linalg.svd(taught * m.delta)
        lam = np.maximum(lam, _LEAST_RATE)
        growing = (layers[0] @ m.v @ vt.T + layers[1].T @ m.u @ u) / 2
        variances = vt * m.delta @ vt.T
        # The Riccati solution ends at C(∞)⁻¹, which is Λ D⁻¹ only if D is diagonal. Left alone,
        # the difference would be taught to the next learner, and could grow down the chain.
        correction = _saturation(variances, lam, step, np.inf) * lam @ (vt / m.delta @ vt.T)
        return cls(u, lam, vt.T, variances, np.linalg.qr(growing).R.T, step, correction)

    def at(self, times: Array) -> Array:
        """Return M at each time."""
        t = times[:, None, None]
        mapping = self._flow(t)
        if self.step is not None:
            mapping = self._quickened(mapping, t, self.step)
        if self.correction is not None:
            mapping = mapping @ self.correction
        return self.u @ mapping @ self.v.T

    def _flow(self, t: Array) -> Array:
        """Return the Riccati solution, at the rates at which small weights really grow."""
        # With exp(Λt) root = R exp(Λ' t), where Λ' is the leading part of Λ, the formula becomes
        # M = R (exp(−2Λ't) + Rᵀ C R)⁻¹ Rᵀ. Since root is triangular and λ falls, every exponent
        # is negative. This form cannot overflow, and does not need K to be invertible.
        rates = finite_step.rate(self.lam, self.step)
        leading = rates[: self.root.shape[1]]
        scale = max(np.abs(self.root).max(), 1e-150)
        with np.errstate(over="ignore"):
            r = self.root / scale * np.exp(np.minimum(rates[:, None] - leading, 0) * t)
            decay = np.maximum((np.exp(-leading * t) / scale) ** 2, 1e-300)
        c = _saturation(self.variances, self.lam, self.step, t)
        inner = decay * np.eye(len(leading)) + r.mT @ c @ r
        return r @ np.linalg.solve(inner, r.mT)

    def _quickened(self, mapping: Array, t: Array, step: float) -> Array:
        """Return the flow's mapping with each direction settling as fast as finite steps do."""
        # With C = L Lᵀ, the eigenvalues of Lᵀ M L say what share of the way each direction has
        # come. Measuring against C(∞) instead would take an erased mode for a finished one.
        lower = np.linalg.cholesky(_saturation(self.variances, self.lam, step, np.maximum(t, step)))
        shares, directions = np.linalg.eigh(lower.mT @ mapping @ lower)
        shares = np.clip(shares, 1e-30, 1 - 1e-15)
        gains = finite_step.quickened(shares, step * (self.lam @ directions**2)) - shares
        directions = np.linalg.solve(lower.mT, directions)
        return mapping + directions * gains[:, None] @ directions.mT


def _saturation(variances: Array, lam: Array, step: float | None, t: Array | float) -> Array:
    """Return C(t). A step slows the rates, and D is scaled with them to keep the targets λ/δ."""
    lam = np.maximum(lam, _LEAST_RATE)
    rates = finite_step.rate(lam, step)
    slowed, pairs = np.sqrt(rates / lam), rates[:, None] + rates
    with np.errstate(over="ignore"):
        return 2 * variances * np.outer(slowed, slowed) * -np.expm1(-pairs * t) / pairs


@dataclass(frozen=True)
class ShallowLearner:
    """A shallow learner among deep ones, or in an old pickle. Each entry follows Equation 3."""

    taught: Array
    delta: Array
    initial: Array
    step: float | None = None  # version 1 of the pickles has none

    @classmethod
    def start(
        cls, m: Modes, taught: Array, layers: Weights, step: float | None
    ) -> "ShallowLearner":
        return cls(taught, m.delta, m.u.T @ layers[0] @ m.v, step)

    def at(self, times: Array) -> Array:
        """Return M at each time."""
        t, lam = times[:, None, None], self.taught * self.delta
        return finite_step.shallow(t, lam, self.delta, self.initial, self.step)
