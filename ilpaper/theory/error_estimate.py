"""When the prediction of a single run should not be trusted.

A chain can magnify a small error a hundredfold, so no rule about one learner will do. A second
chain is predicted beside the first, with each learner's start disturbed by about as much as the
formula neglects. If the two part company, the neglected terms matter.
"""

from dataclasses import replace

import numpy as np

from ilpaper._arguments import Array
from ilpaper.data.modes import Modes
from ilpaper.data.weights import Weights
from ilpaper.theory.riccati import DeepLearner, ShallowLearner

# The parting that is allowed, as a share of the largest target. Errors above 5% should warn, and
# the margin is wide because the parting can understate the error severalfold.
_TOLERANCE = 0.005
_MOST_PROBES = 12  # times at which a pair of learners is compared


def broken_assumptions(m: Modes, layers: Weights) -> list[str]:
    """Return the assumptions that these weights break."""
    doubts = []
    if len(layers[0]) < len(m.lam) and np.ptp(m.delta) > 1e-6 * m.delta.max():
        doubts.append(f"The hidden layer has fewer units than the {len(m.lam)} modes.")
    size = max(np.linalg.norm(layer, 2) for layer in layers) ** len(layers)
    if size > 0.05 * m.target.max():
        doubts.append("The initial weights are not small beside the mapping to be learned.")
    elif len(layers) == 2 and size > 0.05 * m.target.min():  # one layer's strengths stay exact
        doubts.append("The initial weights are not small beside the weakest mode's target.")
    return doubts


class Shadow:
    """The disturbed chain, which follows the predicted one until the two part company."""

    def __init__(self, m: Modes, duration: float, real: float) -> None:
        self._modes, self._duration, self._real = m, duration, real
        self._taught: Array = np.diag(m.target)

    @staticmethod
    def room(size: int) -> int:
        """Return how many numbers a comparison holds at once, for this many modes."""
        return 10 * _MOST_PROBES * size**2

    def follow(
        self, generation: int, learner: DeepLearner | ShallowLearner, layers: Weights
    ) -> list[str]:
        """Compare the next predicted learner with its twin, and return any doubt that arises."""
        twin = type(learner).start(self._modes, self._taught, layers, learner.step)
        times = np.array([self._duration])
        if isinstance(twin, DeepLearner):  # a shallow learner neglects nothing
            times, twin = _telling_times(twin, self._duration), _disturbed(twin, layers)
        mappings = twin.at(times)
        self._taught = self._real * np.diag(self._modes.target) + (1 - self._real) * mappings[-1]
        parting = np.einsum("tii->ti", mappings - learner.at(times))
        if np.abs(parting).max() < _TOLERANCE * self._modes.target.max():
            return []
        return [
            f"From generation {generation} on, this chain is sensitive to what the formula "
            "neglects. The usual cause is modes of close λ and different δ; large weights or a "
            "large step add to it."
        ]


def _disturbed(learner: DeepLearner, layers: Weights) -> DeepLearner:
    """Return the learner with its start changed by about as much as each neglected term would.

    These are orders of magnitude, whose factors were checked on random datasets.
    """
    root, units = learner.root, learner.root.shape[1]
    lam, delta = learner.lam, np.diag(learner.variances)

    # The formula lets modes mix as if they shared one δ. Take away the mixing that is in doubt.
    contrast = (np.abs(delta[:, None] - delta) / (delta[:, None] + delta))[:, :units]
    unmixed = root * (1 - contrast)

    # It also shuts a mode out of the hidden units that a faster one has taken. If its δ is the
    # lower, it really goes on growing in them, at up to about half its rate.
    halfway = _halfway(learner)
    wait = np.maximum(halfway[:, None] - halfway, 0)
    overlap = (contrast**3 * root**2)[:units] / _starts(learner)[:, None]
    overlap *= delta[:units, None] < delta[:units]
    shared = np.zeros(len(lam))
    shared[:units] = np.sum(overlap * np.exp(-lam[:units, None] * wait), axis=1)

    # Weights that do not grow turn the learned modes a little, and so change the next start.
    idle = max(sum(np.sum(layer**2) for layer in layers) - 2 * np.sum(root**2), 0)
    turn = np.sqrt(idle / len(layers[0])) / np.sqrt(lam / delta)

    second_order = ((learner.step or 0) * lam) ** 2
    delay = np.minimum(2 * shared + turn / 4 + second_order / 4, 0.5)
    return replace(learner, root=unmixed * (1 - delay[:, None]))


def _starts(learner: DeepLearner) -> Array:
    """Return what each mode grows from, in hidden units that no faster mode has taken."""
    return np.maximum(np.diag(learner.root) ** 2, 1e-300)


def _halfway(learner: DeepLearner) -> Array:
    """Return when each mode that has a hidden unit is about halfway up."""
    starts = _starts(learner)
    lam, delta = learner.lam[: len(starts)], np.diag(learner.variances)[: len(starts)]
    return np.maximum(np.log(lam / delta) - np.log(starts), 0) / (2 * lam)


def _telling_times(learner: DeepLearner, duration: float) -> Array:
    """Return times at which modes are halfway up, where a delay shows most, and then the end."""
    halfway = _halfway(learner)
    halfway = np.sort(halfway[(halfway > 0) & (halfway < duration)])
    return np.append(halfway[:: 1 + len(halfway) // _MOST_PROBES], duration)
