"""Where in a sheet of cells the header and the items are."""

import numpy as np
from numpy.typing import NDArray

from ilpaper.tables import numerals
from ilpaper.tables.grid import Cells, Grid, text

_VALUES = "yes", "no", "true", "false", "+", "-"  # no column is called these


def locate(
    cells: Cells, notes: list[str], *, semicolons: bool = False, widths: list[int] | None = None
) -> Grid:
    """Find the table in a sheet of tidy cells. In a text file, `widths` counts each row's cells."""
    filled = cells != ""
    header = _header_row(filled)
    if header and filled[header - 1].sum() > 1 and _like_data(list(map(text, cells[header]))):
        header -= 1  # this is the first item, under a header that lacks many names
    for row in np.flatnonzero(filled[:header].any(axis=1)):
        title = " ".join(map(text, cells[row, filled[row]]))
        notes.append(f"Skipped row {row + 1}, above the header: {title[:60]!r}.")
    body = header + 1 + np.flatnonzero(filled[header + 1 :].any(axis=1))
    columns = np.flatnonzero(filled[header:].any(axis=0))

    if widths and columns[-1] >= widths[header]:
        row = np.argmax(filled[header:, columns[-1]]) + header
        raise ValueError(
            f"Row {row + 1}, column {columns[-1] + 1} holds {text(cells[row, columns[-1]])!r}, "
            f"beyond the header in row {header + 1}. Give the header a name for every column, "
            "from the first, in place of any line of counts such as word vectors have. Or, if the "
            "row has slipped, put quotation marks round any cell that contains the separator."
        )
    names = list(map(text, cells[header, columns]))
    table = cells[np.ix_(body, columns)]
    rows = [str(row + 1) for row in body]
    _require_names(names, table, rows, header, notes)
    return Grid(names, table, rows, notes, semicolons, offset=int(columns[0]))


def _header_row(filled: NDArray[np.bool_]) -> int:
    """Return the first row that is as wide as the table, unless the one above is nearly so."""
    counts = filled.sum(axis=1)
    if not counts.any():
        raise ValueError("The table is empty. Export or save it again.")
    if counts.max() < 2:
        raise ValueError(
            "The table has only one column. It needs at least two, separated by commas, "
            "semicolons, tabs or spaces."
        )
    # Measured by their last cells, rows are wide even in a table that leaves its zeros blank.
    trailing_blanks = np.argmax(filled[:, ::-1], axis=1)
    ends = np.where(counts > 0, filled.shape[1] - trailing_blanks, 0)
    usual_end, usual_count = _middle(ends[counts > 1]), _middle(counts[counts > 1])
    wide = (ends >= usual_end) & (counts >= usual_count - 1)
    row = int(np.argmax(wide))
    if row and counts[row - 1] > max(1, usual_count / 2):
        return row - 1  # a header that lacks some names, which matters only if they are used
    return row


def _middle(values: NDArray[np.int_]) -> int:
    return np.sort(values)[len(values) // 2]


def _require_names(
    names: list[str], table: Cells, rows: list[str], header: int, notes: list[str]
) -> None:
    """Refuse a header that is really the first item, or that comes again lower down."""
    # A column called 1 may well hold a 1, so only names in words are evidence.
    worded = np.array([bool(name) and not numerals.is_number(name) for name in names])
    echoes = (table == np.array(names, object)) & worded
    repeats = echoes[:, worded].all(axis=1)
    if worded.sum() > 1 and repeats.any():
        raise ValueError(
            f"Row {rows[np.argmax(repeats)]} repeats the header in row {header + 1}. Delete it, "
            "or, if both are items, add a header."
        )
    echoed = set(np.flatnonzero(echoes.any(axis=0)).tolist())
    if len(echoed | _like_data(names)) > (len(names) - 1) / 2:
        raise ValueError(
            f"Row {header + 1} should name the columns, but looks like data: "
            f"{', '.join(names[:5])}. Add a header, whose names have a letter in them and are "
            "not values of their own columns."
        )
    if echoed:
        notes.append(
            f"Took row {header + 1} as the header, though {names[min(echoed)]!r} is also a value "
            "in its column. If that row is an item, add a header."
        )


def _like_data(row: list[str]) -> set[int]:
    """Return where, after its first cell, a row looks like data. A series of years does not."""
    values = [numerals.value(cell, ".") for cell in row[1:]]
    numbers = [value for value in values if value is not None]
    steps = set(np.diff(numbers))
    evenly_rising = len(steps) == 1 and len(numbers) > 2 and min(steps) > 0
    if steps == {1} or evenly_rising:
        return set()
    return {
        position
        for position, cell in enumerate(row[1:], 1)
        if numerals.is_number(cell) or cell.lower() in _VALUES
    }
