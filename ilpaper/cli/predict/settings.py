"""Choose whichever of a chain's settings the user left open, and say how."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from ilpaper import _arguments
from ilpaper._arguments import Array
from ilpaper.cli.predict import fates
from ilpaper.cli.predict.schema import Settings, Window
from ilpaper.data.modes import Modes

MOST_GENERATIONS = 1000
_PI0, _RHO = 1e-6, 0.005  # the book's, which suit strengths near 1
_SHARE = 0.8  # of the learnable output, which the groups kept by default should carry
_MOST_KEPT = 8  # by default
_HEADROOM = 1000  # by default, a kept group's target is at least this many times π0


@dataclass(frozen=True)
class Request:
    """What the user asked for. A setting that is None is to be derived from the table."""

    generations: int
    keep: int | None
    duration: float | None
    pi0: float | None
    rho: float | None
    whiten: bool
    simulate: bool


def choose(m: Modes, request: Request, *, words: bool) -> tuple[Settings, Window, list[str]]:
    """Return the settings, their training window, and a sentence for each that was derived."""
    generations = _arguments.count("generations", request.generations)
    if generations > MOST_GENERATIONS:
        raise ValueError(
            f"generations is {generations:,}, and the limit is {MOST_GENERATIONS:,}. The "
            "lifetimes in the report already look further ahead than that."
        )
    reasons: list[str] = []
    pi0, rho = _start_and_margin(m, request, reasons)

    def start(groups: int) -> float:
        """Return the π0 for keeping this many groups."""
        if request.pi0 is not None:
            return pi0
        highest = m.target[m.group < groups].min(initial=math.inf) / _HEADROOM
        return pi0 if pi0 <= highest else _power_of_ten_below(highest)

    @cache
    def ends(groups: int) -> tuple[float, float]:
        return fates.window(m, groups, generations, start(groups), rho)

    keep = request.keep
    if keep is None:
        carried = np.cumsum(np.bincount(m.group, m.lam * m.target))
        covered = carried / carried[-1]
        keep = _groups_to_keep(covered, ends, words=words)
        reasons.append(
            f"--keep {keep} was chosen from the table: it covers {covered[keep - 1]:.0%} of what "
            "can be learned."
        )
    shortest, longest = ends(keep)
    if start(keep) < pi0:
        reasons.append(f"π0 was lowered to {start(keep):g}, to suit the weakest kept group.")
    duration = request.duration
    if duration is None:
        duration, why = _duration(shortest, longest)
        reasons.append(f"--duration {duration:.12g} was derived from the table: {why}.")
    duration = _arguments.number("duration", duration)
    settings = Settings(generations, duration, keep, start(keep), rho, request.whiten)
    return settings, Window(shortest < longest, finite(shortest), finite(longest)), reasons


def finite(value: float) -> float | None:
    """Return a number as strict JSON can hold it."""
    return float(value) if math.isfinite(value) else None


def _start_and_margin(m: Modes, request: Request, reasons: list[str]) -> tuple[float, float]:
    """Return π0 and ρ. Their defaults follow the table's units."""
    largest = m.target.max()
    unit = 1.0 if 0.1 <= largest <= 1e4 else _power_of_ten_below(largest)
    if unit != 1 and None in (request.pi0, request.rho):
        reasons.append(f"The defaults of π0 and ρ were multiplied by {unit:g} to suit the units.")
    pi0 = _PI0 * unit if request.pi0 is None else _arguments.number("pi0", request.pi0)
    rho = _RHO * unit if request.rho is None else _arguments.number("rho", request.rho)
    if largest <= rho + pi0:
        raise ValueError(
            f"The strongest mode's target is {largest:.3g}, which leaves no room above "
            f"pi0={pi0:g} and rho={rho:g}. Lower them."
        )
    return pi0, rho


def _power_of_ten_below(value: float) -> float:
    return 10.0 ** math.floor(math.log10(value))


def _groups_to_keep(
    covered: Array, ends: Callable[[int], tuple[float, float]], *, words: bool
) -> int:
    """Return the cut nearest to the one that covers `_SHARE`, preferring one with a window."""
    aim = int(np.argmax(covered >= _SHARE - 1e-9)) + 1
    most = min(_MOST_KEPT, max(1, len(covered) - 1))  # leave something to erase
    if words and len(covered) == 2:
        most = 2  # a language that is wholly regular may have just one group beyond its mean
    fewest = min(2, most)  # in most tables the first group is only the average item
    cuts = sorted(range(fewest, most + 1), key=lambda cut: (abs(cut - aim), cut))
    for cut in cuts:
        shortest, longest = ends(cut)
        if shortest < longest:
            return cut
    return cuts[0]


def _duration(shortest: float, longest: float) -> tuple[float, str]:
    """Return a round training time, inside the window if there is one, and how it was found."""
    if shortest == 0 and longest == math.inf:
        raise ValueError("No training time keeps or erases anything here. Change --keep or --rho.")
    if not shortest < longest < math.inf:
        return float(f"{1.01 * shortest:.3g}"), "it is just long enough for the kept groups"
    why = "it is the middle of the training window"
    middle = (shortest + longest) / 2
    for digits in range(3, 13):
        rounded = float(f"{middle:.{digits}g}")
        if abs(rounded - middle) < (longest - shortest) / 4:
            return rounded, why
    return middle, why
