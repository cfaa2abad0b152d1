"""The options that name columns: finding the columns, and spelling an option out in advice."""

import difflib
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from ilpaper.tables.grid import Column, text, tidy_cell

Names: TypeAlias = str | Sequence[str] | None


@dataclass(frozen=True)
class Options:
    """The arguments of `read_table` that say how to use the columns, as they were given."""

    inputs: Names
    outputs: Names
    words: Names
    long: Names
    exclude: Names
    categorical: Names
    repeats: str
    unknown: str


def find(columns: Sequence[Column], option: str, wanted: Names) -> list[Column]:
    """Return the columns that an option names, once each."""
    return list(dict.fromkeys(listed(columns, option, wanted)))


def listed(columns: Sequence[Column], option: str, wanted: Names) -> list[Column]:
    """Return the columns that an option names. An entry may list several, by commas or spaces."""
    if wanted is None:
        return []
    several = isinstance(wanted, Iterable) and not isinstance(wanted, str)
    entries = [str(entry) for entry in wanted] if several else [str(wanted)]
    found = []
    for entry in entries:
        for name in [entry] if _matches(columns, entry) else filter(str.strip, entry.split(",")):
            is_list = not _matches(columns, name) and all(
                _matches(columns, n) for n in name.split()
            )
            for part in name.split() if is_list else [name]:
                found += _named(columns, option, part)
    if not found and option in ("inputs", "outputs", "long"):
        problem = "names no column" if entries else "is an empty list"
        raise ValueError(f"{option} {problem}. Name a column, or leave {option} out.")
    return found


def spelled(**options: Sequence[Column]) -> str:
    """Return options that can be pasted, both for the command line and for Python."""
    flags, arguments = [], []
    for option, columns in options.items():
        names = [column.name for column in columns]
        if any(name.startswith("-") for name in names):  # it would pass for a flag
            flags += [f"--{option}={name}" for name in names]
        else:
            flags += [f"--{option}", *names]
        arguments.append(f"{option}={names}")
    return f"{shlex.join(flags)} (in Python, {', '.join(arguments)})"


def _named(columns: Sequence[Column], option: str, name: str) -> list[Column]:
    matches = _matches(columns, name)
    if len({column.name for column in matches}) != 1:
        near = difflib.get_close_matches(name, [column.name for column in columns], n=5, cutoff=0)
        raise ValueError(
            f"{option} names {name!r}, but no column has that name. The nearest: {near}."
        )
    return matches


def _matches(columns: Sequence[Column], wanted: str) -> list[Column]:
    """Return the columns with just this name, or else all that differ only in case."""
    name = text(tidy_cell(wanted))
    exact = [column for column in columns if column.name == name]
    return exact or [column for column in columns if column.name.casefold() == name.casefold()]
