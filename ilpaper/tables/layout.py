"""What each column is for, once the options have been applied to a table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ilpaper.tables.grid import Column


@dataclass(frozen=True)
class Layout:
    """A table's items, and the use of its columns. In a long table, each feature is a column."""

    items: list[str]
    columns: list[Column]  # all of them, used or not
    naming: Column | None
    inputs: list[Column]  # none, if the items are one-hot
    outputs: list[Column]
    words: set[Column]
    categorical: set[Column]
    literal: set[Column]  # where NA and the like are values, and do not mark a gap
    owners: dict[Column, NDArray[np.int_]]  # the item that each cell of a used column belongs to

    @property
    def used(self) -> list[Column]:
        """The inputs and the outputs, from left to right."""
        chosen = {*self.inputs, *self.outputs}
        return [column for column in self.columns if column in chosen]


def without(chosen: Sequence[Column], excluded: Sequence[Column], option: str) -> list[Column]:
    """Return the columns of an option less the excluded ones, so long as some are left."""
    left = [column for column in chosen if column not in excluded]
    if chosen and not left:
        raise ValueError(f"exclude leaves out every column in {option}. Change one or the other.")
    return left


def feature_columns(
    outputs: list[Column], words: list[Column], inputs: list[Column], spare: list[Column]
) -> list[Column]:
    """Return the named outputs and the words that are not inputs, or else the spare columns."""
    features = outputs + [column for column in words if column not in (*inputs, *outputs)]
    if not features:
        features = [column for column in spare if column not in inputs]
    if not features:
        raise ValueError("No column is left to be a feature. Add one, or name some in --outputs.")
    return features
