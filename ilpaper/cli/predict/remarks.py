"""The report's notes on whatever would make its numbers easy to misread."""

from collections.abc import Iterator

import numpy as np

from ilpaper._arguments import Array
from ilpaper.cli.predict import fates
from ilpaper.cli.predict.schema import Settings
from ilpaper.data.dataset import Dataset
from ilpaper.data.modes import Modes

_LOPSIDED = 0.9  # the share of the sum of squares beyond which one column drowns the others


def on_units(data: Dataset) -> Iterator[str]:
    """Point out a column whose units let it drown the others."""
    sides = (data.x, data.inputs, "inputs"), (data.y, data.features, "features")
    for values, names, what in sides:
        sizes = (values**2).sum(axis=0)
        if len(names) > 1 and sizes.max() > _LOPSIDED * sizes.sum() and np.abs(values).max() > 1:
            yield (
                f"Nothing is rescaled, and {names[sizes.argmax()]!r} holds "
                f"{sizes.max() / sizes.sum():.0%} of the {what}' sum of squares. If that is only "
                "its units, rescale it."
            )


def on_modes(m: Modes, settings: Settings, finals: Array) -> Iterator[str]:
    """Point out modes that are too weak for ρ or for π0, and a duration too short for any."""
    weak = np.flatnonzero(fates.margins(m, settings.rho) < settings.rho)
    if weak.size:
        which = f"Mode {weak[0] + 1} has"
        if weak.size > 1:
            which = f"{weak.size:,} modes, the first of them mode {weak[0] + 1}, each have"
        yield f"{which} a target below 10ρ, and so a margin of a tenth of that target."

    gone = fates.erased(m, settings, finals[0])
    in_play = (m.group < settings.keep) | ~gone
    cramped = np.flatnonzero(fates.cramped(m, settings.pi0, settings.rho) & in_play)
    if cramped.size:
        yield (
            f"Mode {cramped[0] + 1} has a target below 10π0, so the window leaves it out and its "
            f"lifetime is counted only within the chain. Try --pi0 "
            f"{m.target[cramped].min() / 1000:.0e}."
        )
    if gone.all():
        first = fates.escaping_times(m, settings).min()
        yield f"No mode escapes in this duration; the first would at {first:.3g}."
