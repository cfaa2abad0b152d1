"""What kind of values a column holds, or which cell prevents it from being any one kind."""

import unicodedata
from collections.abc import Iterable

from ilpaper.tables import numerals
from ilpaper.tables.grid import Cell, Column, text

_ANSWERS = {"yes": 1, "no": 0, "true": 1, "false": 0}
_INITIALS = {"y": 1, "n": 0}, {"t": 1, "f": 0}
_SIGNS = {"+": 1, "-": -1, "−": -1, "0": 0}
_FEWEST_UNIQUE, _UNIQUE_SHARE = 5, 0.7


class Fault(ValueError):
    """What is wrong with one column, and whether reading it as categories would be a way out."""

    def __init__(
        self, sentence: str, *, may_be_categories: bool, first_gap: int | None = None
    ) -> None:
        super().__init__(sentence)
        self.may_be_categories, self.first_gap = may_be_categories, first_gap


def kind(column: Column) -> str:
    """Return "number", "yes/no", "sign" or "category" for a column that has no gaps."""
    if column.plain:
        return "number"
    words = {cell for cell in column.counts if not numerals.is_number(cell)}
    if not words:
        return "number"
    if found := codes(column.counts):
        return "sign" if found is _SIGNS else "yes/no"
    if len(words) < len(column.counts) or all(map(numerals.is_quantity, words)):
        raise _mixture(column, words)
    _refuse_stray_answer(column)
    refuse_near_spellings(column)
    return "category"


def codes(values: Iterable[Cell]) -> dict[str, int]:
    """Return the numbers for yes and no, or for signs, if they cover all these values."""
    seen = {text(cell).lower() for cell in values}
    for candidate in _ANSWERS, *_INITIALS, _SIGNS:
        if seen <= candidate.keys():
            return candidate
    return {}


def is_text(column: Column) -> bool:
    """Whether most of a column is words. One typo does not make a numeric column into names."""
    if column.plain:
        return False
    counts = {cell: count for cell, count in column.counts.items() if cell != ""}
    if codes(counts):
        return False
    words = sum(
        count
        for cell, count in counts.items()
        if not numerals.is_quantity(cell) and text(cell).lower() not in _ANSWERS
    )
    return words > sum(counts.values()) / 2


def nearly_unique(column: Column) -> bool:
    """Whether a column is text that seldom repeats, as names, words and remarks are."""
    if not is_text(column):
        return False
    distinct, rows = len(column.counts), len(column.cells)
    return distinct == rows > 2 or distinct >= max(_FEWEST_UNIQUE, _UNIQUE_SHARE * rows)


def refuse_near_spellings(column: Column) -> None:
    """Refuse two values that differ only in case or by a final full stop."""
    commonest: dict[str, Cell] = {}
    for cell, _ in column.counts.most_common():
        key = unicodedata.normalize("NFKC", text(cell)).casefold().rstrip(".")
        usual = commonest.setdefault(key, cell)
        if text(usual) != text(cell):
            cited = column.cite(column.first({cell}))
            raise Fault(f"{cited} is nearly {text(usual)!r}.", may_be_categories=True)


def _mixture(column: Column, words: set[Cell]) -> Fault:
    """Blame the cell that is out of place in a column of both numbers and text."""
    numbers = column.counts.keys() - words
    signs = {cell for cell in column.counts if text(cell) in _SIGNS}
    if signs & words and (numbers <= signs or _most(column, signs & words)):
        odd, problem = column.counts.keys() - signs, "not a sign: +, - or 0"
    elif numbers and _most(column, words) and is_text(column):
        odd, problem = numbers, "a number in a column of text"
    else:
        odd, problem = words, "not a plain, finite number"
    measured = any(mark in text(cell) for cell in numbers for mark in ".,")
    return Fault(f"{column.cite(column.first(odd))} is {problem}.", may_be_categories=not measured)


def _refuse_stray_answer(column: Column) -> None:
    """Refuse a value that occurs just once in a column that is mostly yes and no."""
    answers = {cell for cell in column.counts if text(cell).lower() in _ANSWERS}
    strays = {cell for cell in column.counts.keys() - answers if column.counts[cell] == 1}
    if strays and _most(column, answers):
        cited = column.cite(column.first(strays))
        raise Fault(f"{cited} is neither yes nor no.", may_be_categories=True)


def _most(column: Column, values: set[Cell]) -> bool:
    """Whether these values fill over half of the column."""
    return sum(column.counts[cell] for cell in values) > len(column.cells) / 2
