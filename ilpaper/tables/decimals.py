"""Decide a table's decimal mark, and read its numeric columns with it."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ilpaper._arguments import Array
from ilpaper.tables import numerals
from ilpaper.tables.grid import Column

_DOUBTFUL = re.compile(r"[+−-]?[1-9]\d{0,2}[.,]\d{3}")


def read(
    columns: Sequence[Column], decimal: str | None, *, semicolons: bool
) -> dict[Column, Array]:
    """Return the values of columns whose every cell is a number under some decimal mark."""
    mark, reason = (decimal, "as you asked") if decimal else _mark(columns, semicolons)
    found = {column: _values(column, mark, reason) for column in columns}
    if not decimal:
        _require_grouping(columns, mark)
    return found


def _values(column: Column, mark: str, reason: str) -> Array:
    values = numerals.plain(column.cells, mark)
    if values is not None:
        return values
    known = {
        cell: numerals.value(cell, mark) if isinstance(cell, str) else cell
        for cell in column.counts
    }
    if unread := {cell for cell, value in known.items() if value is None}:
        raise ValueError(
            f"{column.cite(column.first(unread))} is not a number if the decimal mark is "
            f"{mark!r}, {reason}. Use one mark throughout."
        )
    return np.array([known[cell] for cell in column.cells], float)


def _holding(columns: Sequence[Column], signs: str) -> Iterator[tuple[str, str]]:
    """Yield each text cell that holds one of `signs`, and where it is."""
    search = re.compile(f"[{signs}]").search
    for column in columns:
        if not search("".join(cell for cell in column.cells if isinstance(cell, str))):
            continue
        for row, cell in enumerate(column.cells):
            if isinstance(cell, str) and search(cell):
                yield cell, column.at(row)


def _mark(columns: Sequence[Column], semicolons: bool) -> tuple[str, str]:
    """Return the mark that the first unambiguous number uses, and the reason for it."""
    doubt = None
    for cell, where in _holding(columns, ".,"):
        marks = numerals.marks(cell)
        if len(marks) == 1:
            return marks[0], f"as {cell!r} in {where} shows"
        if doubt is None and ("," in cell or semicolons):
            doubt = _ambiguous(cell, where)
    if doubt:
        raise doubt
    return ".", ""


def _require_grouping(columns: Sequence[Column], mark: str) -> None:
    """Read 1,250 as over a thousand only in a table where some number clearly groups digits."""
    doubt = None
    for cell, where in _holding(columns, numerals.OTHER[mark]):
        if not _DOUBTFUL.fullmatch(cell):
            return
        doubt = doubt or _ambiguous(cell, where)
    if doubt:
        raise doubt


def _ambiguous(cell: str, where: str) -> ValueError:
    point, comma = (numerals.value(cell, mark) for mark in ".,")
    return ValueError(
        f"{cell!r} in {where} could be {point:g} or {comma:g}. Give the decimal mark: "
        "--decimal . for the first, or --decimal , for the second (in Python, decimal=)."
    )
