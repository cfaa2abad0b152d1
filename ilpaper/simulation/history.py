"""What a simulated run keeps so that it can answer `run.mapping` and `run.weights`."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ilpaper._arguments import Array
from ilpaper.data.weights import Weights
from ilpaper.simulation.reduction import Reduction


def keeps_weights(record: str) -> bool:
    """Return whether a caller's `record` argument asks for a history."""
    if record not in ("weights", "strengths"):
        raise ValueError(f'record must be "weights" or "strengths", but is {record!r}.')
    return record == "weights"


@dataclass(frozen=True)
class LayerHistory:
    """Each linear learner's reduced layers, stacked over the recorded times."""

    learners: list[tuple[Reduction, Weights]] = field(default_factory=list)

    def mapping(self, generation: int, index: int | slice) -> Array:
        reduction, layers = self.learners[generation]
        return reduction.mapping(tuple(layer[index] for layer in layers))

    def weights(self, generation: int, index: int) -> Weights:
        reduction, layers = self.learners[generation]
        return reduction.weights(tuple(layer[index] for layer in layers))


class Snapshot(NamedTuple):
    """A network of any kind, at one time."""

    layers: Weights
    outputs: Array


@dataclass(frozen=True)
class FitHistory:
    """Each learner's snapshots. Its mapping is the best linear fit to its outputs on `x`."""

    x: Array
    learners: list[list[Snapshot]] = field(default_factory=list)

    def mapping(self, generation: int, index: int | slice) -> Array:
        outputs = np.array([snapshot.outputs for snapshot in self.learners[generation]])
        return (np.linalg.pinv(self.x) @ outputs[index]).mT

    def weights(self, generation: int, index: int) -> Weights:
        return tuple(layer.copy() for layer in self.learners[generation][index].layers)
