"""Words as vectors: how often each pair of adjacent letters occurs in a word.

Words that share a part share its pairs, wherever in the word the part comes. A mark at each end
tells a first or last letter from the same letter elsewhere. Nothing is centred.
"""

import itertools
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from ilpaper._arguments import Array

END = "#"
_SHOWN_AS = {" ": "_", "_": r"\_", END: rf"\{END}"}  # so that no letter passes for another


def letter_pairs(word: str) -> list[str]:
    """Return a word's pairs in order: "bo" has "#b", "bo" and "o#"."""
    marked = [END, *(_SHOWN_AS.get(letter, letter) for letter in letters_of(word)), END]
    return [first + second for first, second in itertools.pairwise(marked)]


def pairs_in(words: Iterable[str]) -> list[str]:
    """Return every pair that occurs in these words, in alphabetical order."""
    return sorted({pair for word in set(words) for pair in letter_pairs(word)})


def pair_counts(words: Sequence[str], pairs: Sequence[str]) -> Array:
    """Return words × pairs: how often each word has each pair. `pairs` is from `pairs_in`."""
    position = {pair: i for i, pair in enumerate(pairs)}
    counts = np.zeros((len(words), len(pairs)))
    for row, word in enumerate(words):
        for pair in letter_pairs(word):
            counts[row, position[pair]] += 1
    return counts


def letters_of(word: str) -> list[str]:
    """Split a word into letters, each with its accents."""
    letters: list[str] = []
    for character in unicodedata.normalize("NFC", word):
        if letters and unicodedata.combining(character):
            letters[-1] += character
        else:
            letters.append(character)
    return letters
