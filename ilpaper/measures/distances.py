"""The distance between every pair of items, whether they are words, tokens or vectors."""

import unicodedata
from collections.abc import Callable, Hashable, Sequence
from itertools import chain, combinations
from numbers import Integral
from typing import Any, Literal, TypeAlias

import numpy as np

from ilpaper import _arguments
from ilpaper._arguments import Array

Distance: TypeAlias = Literal["hamming", "edit", "euclidean", "cosine"] | Callable[[Any, Any], Any]

_TIED = 1e-10  # distances this close, relative to the largest, differ only by rounding


class Items:
    """A caller's meanings or messages. `kind` is "meaning" or "message"."""

    def __init__(self, kind: str, value: Any) -> None:
        self._kind, self._name, self._value = kind, f"{kind}s", value
        _arguments.require_dense(self._name, value)
        if isinstance(value, Sequence) and not isinstance(value, str):
            self._rows = list(value)
        else:
            array = np.asanyarray(value)
            self._rows = list(array) if array.ndim else []
        if len(self._rows) < 3:
            raise ValueError(
                f"{self._name} needs a list or table with a row for each of at least three items, "
                f"but this {type(value).__name__} has {len(self._rows)}."
            )
        self._require_complete()

    def __len__(self) -> int:
        return len(self._rows)

    def holds(self, kind: type) -> list[bool]:
        """Return whether each entry of each row is of this kind."""
        return [isinstance(entry, kind) for entry in chain.from_iterable(map(_parts, self._rows))]

    def distances(self, distance: Distance) -> Array:
        """Return the distance of each pair, in the order of `itertools.combinations`."""
        if callable(distance):
            return self._called(distance)
        named = {
            "hamming": self._hamming,
            "edit": self._edit,
            "euclidean": self._euclidean,
            "cosine": self._cosine,
        }
        if not isinstance(distance, str) or distance not in named:
            raise ValueError(
                f"{self._kind}_distance must be one of {list(named)} or a function of two rows, "
                f"but is {distance!r}."
            )
        return named[distance]()

    def are_integers(self) -> bool:
        """Return whether every entry has an integer type, as a token's id has."""
        return all(self.holds(Integral)) and not all(self.holds(bool))

    def _require_complete(self) -> None:
        for position, row in enumerate(self._rows):
            if _arguments.has_masked(row) or any(map(_is_missing, _parts(row))):
                raise ValueError(
                    f"{self._name} has a missing value at position {position}. Leave that item "
                    'out, or, if it is the text "NA", read the file with keep_default_na=False. '
                    "If it is padding, give each row as a list without it."
                )

    def _hamming(self) -> Array:
        from scipy.spatial.distance import pdist

        codes = self._codes()
        if len({len(row) for row in codes}) > 1:
            raise ValueError(
                f"{self._name} have different lengths, so their parts cannot be matched. Split "
                'each into the same attributes, as in ("red", "square"), or pass '
                f'{self._kind}_distance="edit".'
            )
        if not codes[0]:
            raise ValueError(f"{self._name} are all empty.")
        return pdist(codes, "hamming")

    def _edit(self) -> Array:
        from rapidfuzz.distance import Levenshtein
        from rapidfuzz.process import cdist

        codes = self._codes()
        lengths = np.array([len(row) for row in codes])
        first, second = np.triu_indices(len(codes), 1)
        edits = cdist(codes, codes, scorer=Levenshtein.distance)[first, second]
        return 2 * edits / np.maximum(lengths[first] + lengths[second], 1)

    def _euclidean(self) -> Array:
        return self._between(self._vectors())

    def _cosine(self) -> Array:
        vectors = self._vectors()
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        if not lengths.all():
            raise ValueError(
                f"{self._name} has a row of zeros at position {np.argmin(lengths)}, which has no "
                f'direction. Leave that item out, or pass {self._kind}_distance="euclidean".'
            )
        # The distance between unit vectors ranks pairs as 1 − cos does, and loses no digits.
        return self._between(vectors / lengths)

    def _called(self, distance: Callable[[Any, Any], Any]) -> Array:
        name = f"What {self._kind}_distance returns"
        results = [distance(a, b) for a, b in combinations(self._rows, 2)]
        distances = _arguments.numbers(name, results)
        if distances.ndim > 1:
            raise TypeError(f"{name} must be one number, but has shape {distances.shape[1:]}.")
        rounding = _TIED + 4 * _arguments.rounding(results)
        return _tied(distances - min(distances.min(), 0), rounding * np.abs(distances).max())

    def _codes(self) -> list[list[int]]:
        """Return each item's characters or tokens as numbers, so that only equality matters."""
        rows = self._rows
        if self._kind == "message" and all(len(_parts(row)) == 1 for row in rows):
            rows = [_parts(row)[0] for row in rows]  # a table of one column holds whole words
        if len({isinstance(row, str) for row in rows}) > 1:
            raise TypeError(
                f"{self._name} must be all strings, or all rows of tokens or numbers, but are a "
                "mixture. Write them all in one way."
            )
        numbers: dict[Hashable, int] = {}
        codes = []
        for row in rows:
            tokens = _composed(row) if isinstance(row, str) else map(_composed, _parts(row))
            try:
                codes.append([numbers.setdefault(token, len(numbers)) for token in tokens])
            except TypeError:
                raise TypeError(
                    f"Each row of {self._name} must be a flat list of tokens, but one is {row!r}. "
                    "If tokens are one-hot vectors, take their argmax."
                ) from None
        return codes

    def _vectors(self) -> Array:
        """Return a row of coordinates for each item, scaled so that no square overflows."""
        if any(self.holds(str)) or len({len(_parts(row)) for row in self._rows}) > 1:
            raise ValueError(
                f"{self._name} hold text or have different lengths, so they are not vectors. "
                f'Pass {self._kind}_distance="edit" to compare them as sequences of tokens.'
            )
        vectors = _arguments.numbers(self._name, self._value)
        if vectors.ndim > 2 or not vectors.size:
            raise ValueError(
                f"{self._name} needs a flat row of numbers for each item, but has shape "
                f"{vectors.shape}."
            )
        return vectors.reshape(len(vectors), -1) / (np.abs(vectors).max() or 1)

    def _between(self, vectors: Array) -> Array:
        from scipy.spatial.distance import pdist

        distances = pdist(vectors)
        precision = max(_arguments.rounding(self._value), np.finfo(float).eps)
        noise = _TIED * distances.max() + 4 * precision * np.linalg.norm(vectors, axis=1).max()
        return _tied(distances, noise)


def _parts(row: Any) -> Sequence[Any]:
    """Return a row's entries as Python values. A string or a number is a row of one entry."""
    if hasattr(row, "tolist"):
        row = row.tolist()
    return row if isinstance(row, Sequence) and not isinstance(row, str) else [row]


def _is_missing(entry: object) -> bool:
    if isinstance(entry, str | int):  # the usual tokens, which need not wait for pandas to load
        return False
    import pandas as pd

    return pd.isna(entry) is True


def _composed(token: Any) -> Any:
    """Give an accented letter one spelling."""
    if hasattr(token, "tolist"):
        token = token.tolist()
    return unicodedata.normalize("NFC", token) if isinstance(token, str) else token


def _tied(distances: Array, noise: float) -> Array:
    """Return non-negative distances, with those that rounding has split made equal again."""
    if distances.max() <= noise:
        return np.zeros_like(distances)
    order = np.argsort(distances)
    rising = distances[order]
    starts = np.maximum.accumulate(np.where(np.diff(rising, prepend=0) > noise, rising, 0))
    # A dense run of small gaps is no single tie, so a long run is cut into short pieces.
    tied = np.empty_like(distances)
    tied[order] = starts + (rising - starts) // (2 * noise) * (2 * noise)
    return tied
