"""Build the dataset from a table's columns, and record the role that each one took."""

from typing import TypedDict

import numpy as np

from ilpaper.data.dataset import Dataset
from ilpaper.tables import limits, long, lookalikes, missing, vectors, wide
from ilpaper.tables.grid import Column, Grid
from ilpaper.tables.layout import Layout
from ilpaper.tables.options import Options
from ilpaper.tables.vectors import Coding


class Encoding(TypedDict):
    """How one column of the table was used."""

    column: str
    role: str  # "items", "input", "output" or "unused"
    kind: str | None  # "number", "yes/no", "sign", "category" or "words", for inputs and outputs
    categories: list[str]


class Table(Dataset):
    """A dataset that remembers how it was read. Pickles name it by this module."""

    encodings: tuple[Encoding, ...] = ()
    notes: tuple[str, ...] = ()


def assemble(grid: Grid, options: Options, decimal: str | None) -> Table:
    """Return the dataset that these options make of the grid."""
    is_long = options.long is not None
    layout = long.arrange(grid, options) if is_long else wide.arrange(grid, options)
    items = layout.items
    if not layout.inputs:
        way_out = "Use fewer items, or describe them by columns with --inputs."
        limits.require(len(items), limits.ONE_HOT_ITEMS, "one-hot items", way_out)
    missing.require_values(layout, grid.notes)
    coded = vectors.codings(layout, decimal, semicolons=grid.semicolons)
    if is_long:
        long.refuse_lone_typo(layout)
    else:
        lookalikes.refuse_summary_row(grid, coded)

    y, features = vectors.side(layout.outputs, coded, len(items), "features")
    if layout.inputs:
        x, inputs = vectors.side(layout.inputs, coded, len(items), "inputs")
    else:
        x, inputs = np.eye(len(items)), items
    table = Table(x, y, items=items, inputs=inputs, features=features)
    table.encodings = _encodings(layout, coded)
    table.notes = (*grid.notes, *lookalikes.notes(layout, coded, x))
    return table


def _encodings(layout: Layout, coded: dict[Column, Coding]) -> tuple[Encoding, ...]:
    roles = {layout.naming: "items"}
    roles.update(dict.fromkeys(layout.inputs, "input"))
    roles.update(dict.fromkeys(layout.outputs, "output"))
    encodings = []
    for column in layout.columns:
        coding = coded.get(column)
        encoding = Encoding(
            column=column.name,
            role=roles.get(column, "unused"),
            kind=coding.kind if coding else None,
            categories=coding.parts if coding and coding.kind == "category" else [],
        )
        encodings.append(encoding)
    return tuple(encodings)
