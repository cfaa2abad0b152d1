"""The training times that keep some modes and erase the others."""

import numpy as np

from ilpaper import _arguments
from ilpaper._arguments import Array
from ilpaper._progress import progress
from ilpaper.data.dataset import Dataset
from ilpaper.data.modes import Modes
from ilpaper.theory.fates import RHO, Rule
from ilpaper.theory.one_mode import travel_time
from ilpaper.theory.problem import Problem
from ilpaper.theory.recursion import final_strengths, require_formula
from ilpaper.theory.window_search import Ends, Search


def training_window(
    data: Dataset,
    *,
    keep: int,
    generations: int = 10,
    pi0: float = 1e-6,
    rho: float | None = None,
    depth: int = 2,
) -> tuple[float, float] | None:
    """Return the shortest and longest durations that keep the fast modes and erase the rest.

    The result is ``None`` if no duration does. The longest is ``inf`` if there is nothing to erase.
    The window is for aligned weights and a small step. Random weights spread π0 and narrow it.

    A duration works if the last learner has :ref:`kept <sec-fates>` every mode of the first
    ``keep`` groups, and erased all the others. A mode's share is its strength over its target or,
    where modes interact, :ref:`its counterpart <sec-survival>` in the outputs. Its margin is
    ``rho`` over its target, or a tenth if that is less. It is kept if its share is within its
    margin of 1, and erased if its share is below its margin. A very weak mode starts above its
    margin. It counts as erased if its share moves less than a tenth of the way from there to 1.

    On exact data the ends follow from Equation 2. On other data they are found to 0.02%, by solving
    the chain at some twenty durations. A share need not rise steadily with the duration there, so
    the middle is checked too, and if it fails there is no window.

    Args:
        data: The dataset that generation 0 learns.
        keep: How many groups to keep: 2 keeps π1 and π2.
        generations: How many learners there are. With 1, this is early stopping.
        pi0: Every mode's initial strength. It must be below ``rho``.
        rho: The margin, as a strength. By default it is 0.005 on exact data. On other data even a
            kept mode leaks, so by default every mode has the widest margin, a tenth.
        depth: The number of layers, as in :func:`predict`. Three or more need exact data.

    Example:
        >>> data = il.compositional_dataset()
        >>> print("{:.2f} to {:.2f}".format(*il.training_window(data, keep=2, generations=10)))
        8.90 to 10.33
        >>> print(il.training_window(data, keep=2, generations=1))
        None
    """
    depth = _arguments.count("depth", depth)
    generations = _arguments.count("generations", generations)
    pi0 = _arguments.number("pi0", _arguments.start(pi0, depth), "any")
    problem = Problem.of(data)
    m = problem.modes
    keep = checked_keep(m, keep)
    require_formula(m, depth)
    if rho is not None:
        rho = _arguments.number("rho", rho)
    elif m.exact:
        rho = RHO
    rule = Rule.of(problem, pi0, rho)
    if m.exact:
        ends = exact_ends(m, rule, keep, generations, pi0, depth)
    else:
        with progress(None, "learners") as advance:
            chain = Search(
                problem, rule, generations=generations, pi0=pi0, depth=depth, advance=advance
            )
            ends = chain.ends(int(np.sum(m.group < keep)), only_if_window=True)
    return (ends.shortest, ends.longest) if ends.is_window else None


def checked_keep(m: Modes, keep: object) -> int:
    """Return a caller's number of groups to keep."""
    whole, groups = _arguments.count("keep", keep, minimum=0), len(m.first)
    if whole > groups:
        raise ValueError(
            f"keep={whole}, but this dataset has only {groups} groups of modes. keep counts "
            f"groups, not modes: choose from 0 to {groups}."
        )
    return whole


def exact_ends(m: Modes, rule: Rule, keep: int, generations: int, pi0: float, depth: int) -> Ends:
    """Return the ends of the window by Equation 2."""
    rule, target, delta = rule[m.first], m.target[m.first], m.delta[m.first]
    if rule.margin.min() < 1e-12 * generations:
        raise ValueError(
            f"rho is too close to the rounding error of {generations} generations. "
            f"Choose at least {1.1e-12 * generations * target.max():.2g}."
        )
    # The last strength nears its target as the duration grows, so each group sets one bound.
    is_kept = np.arange(len(target)) < keep
    share = np.where(is_kept, rule.keeping_level, rule.erasing_level)
    bounds = np.where(is_kept, 0, np.inf)
    crosses = (rule.heading * (share - rule.start) > 0) & (share != 1)
    bounds[crosses] = _duration_to_reach(
        (share * target)[crosses], target[crosses], delta[crosses], pi0, generations, depth
    )
    shortest, longest = bounds[:keep].max(initial=0), bounds[keep:].min(initial=np.inf)
    return Ends(float(shortest), float(longest), bool(shortest < longest))


def _duration_to_reach(
    level: Array, target: Array, delta: Array, pi0: float, generations: int, depth: int
) -> Array:
    """Return the duration at which the last learner ends at `level`, between π0 and its target."""
    if depth == 1:
        return _time_to_cover((level - pi0) / (target - pi0), generations) / delta

    from scipy.optimize.elementwise import find_root

    def excess(duration: Array, level: Array, target: Array, delta: Array) -> Array:
        for final in final_strengths(delta * target, delta, pi0, duration, generations, depth):
            last = final
        return np.log(last / level)

    # A chain needs longer than one learner does. Double that until the chain has passed the level.
    start = np.asarray(pi0)
    ample = 2 * travel_time(target, delta, start, abs(level - pi0), abs(target - level), depth)
    while (short := excess(ample, level, target, delta) * np.sign(target - level) < 0).any():
        ample[short] *= 2
    return find_root(excess, (0, ample), args=(level, target, delta), tolerances={"xrtol": 1e-12}).x


def _time_to_cover(share: Array, generations: int) -> Array:
    """Return the t at which (1 − exp(−t)) to the power `generations` is `share`."""
    return -np.log(-np.expm1(np.log(share) / generations))
