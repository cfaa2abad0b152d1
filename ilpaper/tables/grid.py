"""Cells as they were saved, in named columns that can say where each cell is."""

import datetime
import numbers
import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ilpaper.tables import limits, numerals

Cell: TypeAlias = str | float  # a float only where the source itself stores a number
Cells: TypeAlias = NDArray[Any]

_INVISIBLE = re.compile("[\ufeff\u200b]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_LARGEST_EXACT = 2**53  # beyond it, two long identifiers could become one float


class Blank(str):
    """An empty cell that does not look empty in its workbook, and knows why."""

    cause: str  # completes "The cell ..."
    remedy: str

    def __new__(cls, cause: str, remedy: str) -> "Blank":
        blank = super().__new__(cls, "")
        blank.cause, blank.remedy = cause, remedy
        return blank


@dataclass(frozen=True, eq=False)
class Column:
    """Tidy cells under one name. An empty cell, or a nameless column's name, is ""."""

    name: str
    cells: Cells
    rows: Sequence[str]  # what a message calls each cell's row
    header: str  # and its column, which in a long table is not the feature's name
    noun: str = "column"  # what advice calls it, which in a long table is "feature"

    @cached_property
    def counts(self) -> Counter[Cell]:
        """How often each value occurs."""
        return Counter(self.cells)

    @cached_property
    def plain(self) -> bool:
        """Whether every cell is a simply written number, which spares the slower checks."""
        return any(numerals.plain(self.cells, mark) is not None for mark in ".,")

    def taking(self, rows: Sequence[int]) -> "Column":
        """Return the column with only these of its cells."""
        return replace(self, cells=self.cells[rows], rows=[self.rows[row] for row in rows])

    def at(self, row: int) -> str:
        """Say where a cell is."""
        return f"row {self.rows[row]}, column {self.header or 1!r}"

    def first(self, wanted: Container[Cell]) -> int:
        """Return the position of the first cell that is one of `wanted`."""
        return next(row for row, cell in enumerate(self.cells) if cell in wanted)

    def cite(self, row: int) -> str:
        """Quote a cell, and say where it is."""
        return f"{text(self.cells[row])!r} in {self.at(row)}"

    def labels(self) -> list[str]:
        """Return the cells as text that can be shown."""
        names = list(map(text, self.cells))
        for row, name in enumerate(names):
            if _CONTROL.search(name):
                raise ValueError(f"{name!r} in {self.at(row)} has a control character. Remove it.")
        return names


@dataclass
class Grid:
    """A table that has been found in a file or a data frame, with notes on what was assumed."""

    names: list[str]
    cells: Cells
    rows: list[str]  # what a message calls each row
    notes: list[str] = field(default_factory=list)
    semicolons: bool = False  # such files often come from places where 1.234 is over a thousand
    offset: int = 0  # the empty columns to the left of the table

    def __post_init__(self) -> None:
        if len(self.cells) < 2:
            found = "1 row" if len(self.cells) else "0 rows"
            raise ValueError(
                f"The table has {found} of data. It needs a header and then a row for each of at "
                "least two items."
            )
        limits.require(len(self.cells), limits.ROWS, "rows")

    def require_headings(self, used: Iterable[Column]) -> None:
        """Refuse columns that are used, and whose names are absent, shared or unprintable."""
        counts, wanted = Counter(self.names), set(used)
        bad = [
            f"column {number} ({column.name!r})" if column.name else f"column {number}"
            for number, column in enumerate(self.columns, self.offset + 1)
            if column in wanted
            if counts[column.name] > 1 or _CONTROL.search(column.name) or not column.name
            if column.name or column is not self.columns[0]  # as R and pandas leave the first
        ]
        if bad:
            raise ValueError(
                f"Each column that is used needs a printable name of its own, in one header row "
                f"with no merged cells. These lack one: {', '.join(bad[:20])}. Name them, or "
                "choose other columns with --outputs."
            )

    @cached_property
    def columns(self) -> list[Column]:
        """The columns, from left to right."""
        return [
            Column(name, cells, self.rows, header=name)
            for name, cells in zip(self.names, self.cells.T, strict=True)
        ]


def tidy(raw: Cells) -> Cells:
    """Return the cells without stray spaces, and with one spelling for each accent."""
    return np.fromiter(map(tidy_cell, raw.flat), object, raw.size).reshape(raw.shape)


def tidy_cell(cell: object) -> Cell:
    """Return whatever a file or a data frame holds as text or a float."""
    if isinstance(cell, str):
        if not cell.isascii():
            cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
        return " ".join(cell.split())
    if isinstance(cell, float):
        return float(cell) if cell == cell else ""  # only NaN differs from itself
    if isinstance(cell, bool | np.bool_):
        return str(cell)
    if isinstance(cell, datetime.timedelta | np.timedelta64):
        return "" if pd.isna(cell) else str(pd.Timedelta(cell))
    if isinstance(cell, int | np.integer):
        return float(cell) if abs(int(cell)) <= _LARGEST_EXACT else str(cell)
    if isinstance(cell, np.ndarray | list):  # tokens, written as pandas would save them
        return str([token.item() if isinstance(token, np.generic) else token for token in cell])
    if pd.isna(cell) is True:
        return ""
    if isinstance(cell, numbers.Real):
        return float(cell)
    return str(cell)


def text(cell: Cell) -> str:
    """Return a cell as its owner would write it."""
    return cell if isinstance(cell, str) else repr(cell).removesuffix(".0")
