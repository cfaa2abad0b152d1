"""Numbers as people write them, with a decimal point or a decimal comma."""

import math
import re
from collections.abc import Iterable

import numpy as np

from ilpaper._arguments import Array

OTHER = {".": ",", ",": "."}

_PLAIN = {m: re.compile(rf"[+-]?(\d+[{m}]?\d*|[{m}]\d+)([eE][+-]?\d+)?") for m in OTHER}
_GROUPED = {
    m: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{other} '’])\d{{3}}(\1\d{{3}})*([{m}]\d+)?")
    for m, other in OTHER.items()
}
# An amount with a unit, a percentage, a date, a time or an accountant's negative.
_AMOUNT = r"[-+−(<>~$€£¥ ]*\d[\d.,:/ -]*([)%$€£¥°]| [^\W\d]{1,3})?"
_DURATION = r"-?\d+ days?(,? \+?[\d:.]+)?"
_TIMESTAMP = r"\d{4}-\d\d-\d\d[T ][\d:.]+(Z|[+-][\d:]+)?"
_QUANTITY = re.compile(f"{_AMOUNT}|{_DURATION}|{_TIMESTAMP}")


def value(cell: str, mark: str) -> float | None:
    """Return the finite number that `cell` is if the decimal mark is `mark`, or None."""
    cell = cell.replace("−", "-")
    if not _PLAIN[mark].fullmatch(cell):
        grouped = _GROUPED[mark].fullmatch(cell)
        if not grouped:
            return None
        cell = cell.replace(grouped[1], "")
    number = float(cell.replace(",", "."))
    return number if math.isfinite(number) else None


def plain(cells: Iterable[str | float], mark: str) -> Array | None:
    """Return a column's values at speed if all are finite and simply written, or else None."""
    cells = list(cells)
    joined = "".join(cell for cell in cells if isinstance(cell, str))
    if "_" in joined or OTHER[mark] in joined:
        return None
    if "," in joined:
        cells = [cell.replace(",", ".") if isinstance(cell, str) else cell for cell in cells]
    try:
        values = np.array(list(map(float, cells)))
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None


def is_number(cell: str | float) -> bool:
    """Whether a cell is a number under either decimal mark."""
    if isinstance(cell, float):
        return math.isfinite(cell)
    return value(cell, ".") is not None or value(cell, ",") is not None


def is_quantity(cell: str | float) -> bool:
    """Whether a cell is a number, or a number dressed as something that is no category."""
    return isinstance(cell, float) or is_number(cell) or bool(_QUANTITY.fullmatch(cell))


def marks(cell: str) -> list[str]:
    """Return the decimal marks under which a cell is a number."""
    return [mark for mark in OTHER if value(cell, mark) is not None]
