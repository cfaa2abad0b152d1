"""Whether each mode is kept or erased, judged in a way that does not turn on a column's units.

An input in large units makes its mode's target λ/δ small, perhaps smaller than ρ. The mode would
then be "below ρ" and "within ρ of its target" at once. So each mode has a margin of its own.
"""

import dataclasses
import math

import numpy as np
from numpy.typing import NDArray

from ilpaper._arguments import Array
from ilpaper.cli.predict.schema import Fate, Settings
from ilpaper.data.modes import Modes
from ilpaper.theory.learner import escaping_time, hitting_time
from ilpaper.theory.survival import lifetime, window_ends

_WIDEST = 0.1  # the largest share of its target that a mode's margin may be


def margins(m: Modes, rho: float) -> Array:
    """Return each mode's margin: ρ, or a tenth of its target if that is less."""
    return np.minimum(rho, _WIDEST * m.target)


def cramped(m: Modes, pi0: float, rho: float) -> NDArray[np.bool_]:
    """Return which modes start above their margins, and so can never fall below them."""
    return margins(m, rho) <= pi0


def erased(m: Modes, settings: Settings, strengths: Array) -> NDArray[np.bool_]:
    """Return which of the leading modes' strengths are gone. The last axis is over modes."""
    leading = slice(strengths.shape[-1])
    below_margin = strengths < margins(m, settings.rho)[leading]
    # An erased mode falls back to π0, which is the only sign of it in a cramped one.
    journey = np.abs(m.target[leading] - settings.pi0)
    barely_moved = np.abs(strengths - settings.pi0) < _WIDEST * journey
    return np.where(cramped(m, settings.pi0, settings.rho)[leading], barely_moved, below_margin)


def judge(m: Modes, settings: Settings, strengths: Array) -> list[Fate]:
    """Return the fates of the leading modes, given their last strengths."""
    leading = slice(len(strengths))
    near_target = np.abs(m.target[leading] - strengths) <= margins(m, settings.rho)[leading]
    unless_erased = np.where(near_target, "kept", "partial")
    return np.where(erased(m, settings, strengths), "erased", unless_erased).tolist()


def escaping_times(m: Modes, settings: Settings) -> Array:
    """Return when the first learner's modes rise through their margins."""
    return escaping_time(m.lam, m.delta, settings.pi0, _floors(m, settings))


def hitting_times(m: Modes, settings: Settings) -> Array:
    """Return when the first learner's modes come within their margins of their targets."""
    return hitting_time(m.lam, m.delta, settings.pi0, margins(m, settings.rho))


def lifetimes(m: Modes, settings: Settings, finals: Array) -> Array:
    """Return how many generations hand each mode on. A cramped mode's are counted in `finals`."""
    lives = lifetime(m.lam, m.delta, settings.pi0, _floors(m, settings), duration=settings.duration)
    counted = np.sum(~erased(m, settings, finals), axis=0)
    return np.where(cramped(m, settings.pi0, settings.rho), counted, lives)


def window(m: Modes, keep: int, generations: int, pi0: float, rho: float) -> tuple[float, float]:
    """Return the least duration that keeps the first groups, and the most that erases the rest."""
    ends = window_ends(m, keep, generations, pi0, rho, 2)  # which also checks the arguments
    margin = margins(m, rho)
    if (margin == rho).all():
        return ends

    def ends_for(chosen: NDArray[np.bool_], level: float) -> tuple[float, float]:
        """Return the ends that are set by those of the chosen modes that have this margin."""
        chosen = chosen & (margin == level)
        kept_groups = len(np.unique(m.group[chosen & (m.group < keep)]))
        return window_ends(_only(m, chosen), kept_groups, generations, pi0, level, 2)

    judged = ~cramped(m, pi0, rho)
    to_keep, to_erase = judged & (m.group < keep), judged & (m.group >= keep)
    shortest = max((ends_for(to_keep, level)[0] for level in set(margin[to_keep])), default=0.0)

    # A mode that has not escaped is erased anyway, so only the first few to escape can matter.
    escapes = escaping_time(m.lam, m.delta, pi0, margin)
    longest = math.inf
    while (waiting := to_erase & (escapes < longest)).any():
        level = margin[waiting][np.argmin(escapes[waiting])]
        longest = min(longest, ends_for(to_erase, level)[1])
        to_erase = to_erase & (margin != level)
    return shortest, longest


def _floors(m: Modes, settings: Settings) -> Array:
    """Return the margins, with ρ for the cramped modes, since the theory needs one above π0."""
    no_room = cramped(m, settings.pi0, settings.rho)
    return np.where(no_room, settings.rho, margins(m, settings.rho))


def _only(m: Modes, chosen: NDArray[np.bool_]) -> Modes:
    _, group = np.unique(m.group[chosen], return_inverse=True)
    return dataclasses.replace(
        m, lam=m.lam[chosen], delta=m.delta[chosen], group=group, u=m.u[:, chosen], v=m.v[:, chosen]
    )
