"""A language as a network meets it: meanings as inputs, and words as a letter for each position."""

import unicodedata
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ilpaper import _arguments
from ilpaper._arguments import Array
from ilpaper._memory import fits_in_memory
from ilpaper.data.dataset import shared_index
from ilpaper.data.words import letters_of

_BLANK = ""  # pads a short word, and is silent


@dataclass(frozen=True)
class Spelling:
    """Words as outputs: each position has one output for every symbol, of which one is on."""

    symbols: tuple[str, ...]  # the letters, followed by the blank if any word needs padding
    length: int

    @classmethod
    def of(cls, words: Sequence[str]) -> "Spelling":
        """Return the smallest spelling that can write these words."""
        split = [letters_of(word) for word in words]
        symbols = sorted({letter for word in split for letter in word})
        lengths = {len(word) for word in split}
        if len(lengths) > 1:
            symbols.append(_BLANK)
        return cls(tuple(symbols), max(lengths))

    @property
    def size(self) -> int:
        """The number of outputs."""
        return self.length * len(self.symbols)

    def vectors(self, words: Sequence[str]) -> Array:
        """Return words × outputs."""
        column = {symbol: i for i, symbol in enumerate(self.symbols)}
        outputs = np.zeros((len(words), self.length, len(self.symbols)))
        for row, word in enumerate(words):
            letters = letters_of(word)
            for position, symbol in enumerate(letters + [_BLANK] * (self.length - len(letters))):
                outputs[row, position, column[symbol]] = 1
        return outputs.reshape(len(words), self.size)

    def words(self, outputs: Array) -> list[str]:
        """Round each row of `outputs` to a word, by the largest output in each position."""
        scores = outputs.reshape(len(outputs), self.length, len(self.symbols)).copy()
        if self.symbols[-1] == _BLANK:
            scores[:, 0, -1] = -np.inf  # no word is empty
        chosen = np.array(self.symbols, dtype=object)[scores.argmax(axis=-1)]
        return ["".join(letters) for letters in chosen.tolist()]


def checked_language(meanings: Any, words: Any) -> tuple[Array, list[str]]:
    """Return a caller's meanings as inputs, and their words with one spelling for each accent.

    An item's input is a one-hot code for each attribute, and then a tag of its own.
    """
    rows, said = _entries("meanings", meanings), _entries("words", words)
    if len(rows) != len(said):
        raise ValueError(
            f"There are {len(rows)} meanings and {len(said)} words; give one of each per item."
        )
    shared_index(meanings=meanings, words=words)
    table = [_attributes(position, row) for position, row in enumerate(rows)]
    for position, row in enumerate(table):
        if len(row) != len(table[0]):
            raise ValueError(
                f"meanings[{position}] has {len(row)} attributes, but the first has "
                f"{len(table[0])}. Give every meaning the same attributes."
            )
    fits_in_memory(
        2 * (len(table[0]) + 1) * len(table) ** 2, f"Tagging {len(table):,} items", "Use a sample."
    )
    attributes = [_one_hot(values) for values in zip(*table, strict=True)]
    inputs = np.hstack([*attributes, np.eye(len(table))])
    return inputs, [_word(position, word) for position, word in enumerate(said)]


def _entries(name: str, value: Any) -> list[Any]:
    """Return the rows of a list, an array, a series or a data frame, as Python values."""
    _arguments.require_dense(name, value)
    entries = value if isinstance(value, Sequence) else np.asanyarray(value).tolist()
    if not isinstance(entries, Sequence) or isinstance(entries, str | bytes):
        raise TypeError(
            f"{name} must be a list or table with an entry for each item, not a "
            f"{type(value).__name__}."
        )
    if not entries:
        raise ValueError(f"{name} is empty; give it an entry for each item.")
    return list(entries)


def _attributes(position: int, row: Any) -> list[Hashable]:
    import pandas as pd

    if hasattr(row, "tolist"):
        row = row.tolist()
    if not isinstance(row, list | tuple) or not all(pd.api.types.is_scalar(value) for value in row):
        raise TypeError(
            f'meanings[{position}] must be a flat row of attributes, such as ("red", "square"), '
            f"but is {row!r}. For a single attribute, write (value,)."
        )
    if any(pd.isna(value) for value in row):
        raise ValueError(
            f"meanings[{position}] has a missing value. Leave that item out, or give the absence "
            'a name, such as "none".'
        )
    return [unicodedata.normalize("NFC", v) if isinstance(v, str) else v for v in row]


def _one_hot(values: Sequence[Hashable]) -> Array:
    """Return items × values, with the values in order of first appearance."""
    column = {value: i for i, value in enumerate(dict.fromkeys(values))}
    return np.eye(len(column))[[column[value] for value in values]]


def _word(position: int, word: Any) -> str:
    if not isinstance(word, str):
        raise TypeError(
            f"words[{position}] must be a string, but is {word!r}. Give one column of words, with "
            "any tokens written as letters, and leave out an item that has no word."
        )
    word = unicodedata.normalize("NFC", word)
    if not word or unicodedata.combining(word[0]):
        raise ValueError(
            f"words[{position}] is {word!r}, but must start with a letter. Leave out an item that "
            "has no word."
        )
    return word
