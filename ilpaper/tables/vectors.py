"""The numbers that stand for a table's columns, and a name for each."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ilpaper._arguments import Array
from ilpaper.data.words import pair_counts, pairs_in
from ilpaper.tables import decimals, kinds, limits
from ilpaper.tables.grid import Column, text
from ilpaper.tables.layout import Layout


@dataclass
class Coding:
    """How one column becomes numbers."""

    kind: str
    parts: list[str] = field(default_factory=list)  # its categories, or its words' letter pairs
    numbers: Array | None = None  # its values, if it is a single column of them


def codings(layout: Layout, decimal: str | None, *, semicolons: bool) -> dict[Column, Coding]:
    """Return the coding of each used column."""
    found = {column: _coding(column, layout) for column in layout.used}
    numeric = [column for column, coding in found.items() if coding.kind == "number"]
    for column, values in decimals.read(numeric, decimal, semicolons=semicolons).items():
        found[column].numbers = values
    return found


def side(
    columns: Sequence[Column], coded: dict[Column, Coding], items: int, what: str
) -> tuple[Array, list[str]]:
    """Return items × encoded columns, and the names of the latter. `what` says which side."""
    alone = len(columns) == 1
    names = [name for column in columns for name in _names(column, coded[column], alone=alone)]
    way_out = "Leave out the columns with the most categories, with --exclude."
    limits.require(len(names), limits.ENCODED_COLUMNS, f"{what} once encoded", way_out)
    size = len(names) * items
    limits.require(size, limits.ENCODED_CELLS, f"cells of {what} once encoded", way_out)

    matrix = np.zeros((items, len(names)))
    start = 0
    for column in columns:
        block = _block(column, coded[column])
        rows = slice(None) if column.items is None else column.items  # an absent pair stays 0
        matrix[rows, start : start + block.shape[1]] = block
        start += block.shape[1]
    return matrix, names


def _coding(column: Column, layout: Layout) -> Coding:
    if column in layout.words:
        return Coding("words", pairs_in(column.labels()))
    kind = "category" if column in layout.categorical else kinds.kind(column)
    if kind == "category":
        return Coding(kind, sorted(set(column.labels())))
    if kind == "number":
        return Coding(kind)  # read later, since all columns share one decimal mark
    codes = kinds.codes(column.counts)
    return Coding(kind, numbers=np.array([codes[text(cell).lower()] for cell in column.cells]))


def _names(column: Column, coding: Coding, *, alone: bool) -> list[str]:
    if coding.kind == "category":
        return [f"{column.name}={category}" for category in coding.parts]
    if coding.kind == "words":
        return coding.parts if alone else [f"{column.name}:{pair}" for pair in coding.parts]
    return [column.name]


def _block(column: Column, coding: Coding) -> Array:
    """Return a row of numbers for each cell."""
    if coding.numbers is not None:
        return coding.numbers[:, None]
    labels = column.labels()
    if coding.kind == "words":
        return pair_counts(labels, coding.parts)
    position = {category: i for i, category in enumerate(coding.parts)}
    one_hot = np.zeros((len(labels), len(position)))
    one_hot[np.arange(len(labels)), [position[label] for label in labels]] = 1
    return one_hot
