"""What iterated learning would keep and erase in a table: the facts behind ``ilpaper predict``."""

import warnings
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ilpaper._arguments import Array
from ilpaper.cli.predict import descent, fates, learnable, remarks
from ilpaper.cli.predict.descent import Descent
from ilpaper.cli.predict.schema import (
    Feature,
    Mode,
    Report,
    Settings,
    Simulation,
    TableSummary,
    Weight,
)
from ilpaper.cli.predict.settings import Request, choose, finite
from ilpaper.data.dataset import Dataset
from ilpaper.data.modes import Modes, modes
from ilpaper.data.whitening import whiten
from ilpaper.theory.recursion import final_strengths

if TYPE_CHECKING:
    from ilpaper.tables.roles import Table

_NAMED = 3  # items or features at each end of a mode


def build(table: "Table", request: Request) -> Report:
    """Return the report on a table."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        data = whiten(table) if request.whiten else table
    m = modes(data)
    words = any(column["kind"] == "words" for column in table.encodings)
    settings, window, reasons = choose(m, request, words=words)
    chain = final_strengths(
        m.lam, m.delta, settings.pi0, settings.duration, settings.generations, 2
    )
    finals = np.array(list(chain))  # generations × modes
    trained = descent.run(data, m, settings) if request.simulate else None

    notes = [*remarks.on_units(table), *reasons, *remarks.on_modes(m, settings, finals)]
    notes += [str(warning.message) for warning in caught]
    in_span, if_shuffled = learnable.shares(data)
    simulation = None
    if trained:
        gap = np.abs(trained.finals - finals[:, : trained.width]).max()
        simulation = Simulation(trained.step, trained.width, largest_gap=float(gap))
    return Report(
        table=TableSummary(
            items=len(data.items),
            inputs=len(data.inputs),
            features=len(data.features),
            columns=list(table.encodings),
            learnable=in_span,
            learnable_if_shuffled=if_shuffled,
        ),
        notes=notes,
        exact=m.exact,
        misalignment=0.0 if m.exact else m.misalignment,
        settings=settings,
        window=window,
        modes=_modes(data, m, settings, finals, trained),
        features=_features(data, m, finals, trained),
        simulation=simulation,
    )


def _modes(
    data: Dataset, m: Modes, settings: Settings, finals: Array, trained: Descent | None
) -> list[Mode]:
    """Describe every mode."""
    margins = fates.margins(m, settings.rho)
    escapes, hits = fates.escaping_times(m, settings), fates.hitting_times(m, settings)
    lives = fates.lifetimes(m, settings, finals)
    in_theory = fates.judge(m, settings, finals[-1])
    in_simulation = fates.judge(m, settings, trained.finals[-1]) if trained else []
    targets, readings = m.target, data.x @ m.v
    shares = m.lam * targets / np.sum(m.lam * targets)
    items, features = np.array(data.items), np.array(data.features)

    described = []
    for i, target in enumerate(targets):
        simulated, simulated_fate = None, None
        if trained and i < trained.width:
            simulated = trained.finals[:, i].tolist()
            simulated_fate = in_simulation[i]
        mode = Mode(
            group=int(m.group[i]) + 1,
            lam=float(m.lam[i]),
            delta=float(m.delta[i]),
            target=float(target),
            margin=float(margins[i]),
            share=float(shares[i]),
            escaping_time=finite(escapes[i]),
            hitting_time=finite(hits[i]),
            lifetime=finite(lives[i]),
            strengths=finals[:, i].tolist(),
            fate=in_theory[i],
            simulated_strengths=simulated,
            simulated_fate=simulated_fate,
            items=_strongest(readings[:, i], items),
            features=_strongest(m.u[:, i], features),
        )
        described.append(mode)
    return described


def _strongest(pattern: Array, names: NDArray[np.str_]) -> list[Weight]:
    """Return the few largest weights of each sign, largest first, with ties in order of name."""
    weights = (pattern / np.linalg.norm(pattern)).round(8)
    order = np.lexsort((names, -np.abs(weights)))
    strongest = []
    for sign in 1, -1:
        end: dict[str, float] = {}  # items that are named by their inputs can repeat
        for i in order[sign * weights[order] > 0]:
            end.setdefault(str(names[i]), float(weights[i]))
            if len(end) == _NAMED:
                break
        strongest += [Weight(name, weight) for name, weight in end.items()]
    return strongest


def _features(data: Dataset, m: Modes, finals: Array, trained: Descent | None) -> list[Feature]:
    """Say how much of each feature the last generation reproduces."""
    outputs = data.x @ m.v * finals[-1] @ m.u.T
    in_theory = _reproduced(data.y, outputs)
    simulated = _reproduced(data.y, trained.outputs) if trained else [None] * len(in_theory)
    return [Feature(*entry) for entry in zip(data.features, in_theory, simulated, strict=True)]


def _reproduced(y: Array, outputs: Array) -> list[float | None]:
    """Return the share of each feature's sum of squares that the outputs account for."""
    errors = ((y - outputs) ** 2).sum(axis=0)
    totals = (y**2).sum(axis=0)
    shares: list[float | None] = []
    for error, total in zip(errors, totals, strict=True):
        if total == 0:
            shares.append(None)
        else:
            shares.append(round(float(1 - error / total), 8) + 0.0)  # adding 0 turns −0 into 0
    return shares
