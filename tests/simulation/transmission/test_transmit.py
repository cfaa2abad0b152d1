import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from support import backpropagate

import ilpaper as il
from ilpaper.data.language import Spelling, checked_language
from ilpaper.simulation import transmission
from ilpaper.simulation.transmission import learners as training

MEANINGS = list(itertools.product("rgb", (1, 2, 3)))
REGULAR = [stem + ending for stem in "ksn" for ending in "aio"]
RANDOM = ["kan", "io", "sks", "n", "oak", "ik", "nis", "aoa", "so"]


@pytest.fixture
def lessons(monkeypatch):
    """Collect the items and targets of every learner, in the order in which they are made."""
    found = []

    def learner(x, y, *others, **options):
        found.append((x[:, -len(MEANINGS) :].argmax(axis=1), y))
        return training.Learner(x, y, *others, **options)

    monkeypatch.setattr(transmission, "Learner", learner)
    return found


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize("depth", [1, 2])
def test_every_learner_says_what_the_minimum_norm_solution_does(lessons, depth, distinct):
    settings = {"seen": 5, "generations": 4, "chains": 3, "depth": depth, "distinct": distinct}
    said = il.transmit(MEANINGS, RANDOM, **settings)
    overlap = np.eye(9) + [[(a == c) + (b == d) for c, d in MEANINGS] for a, b in MEANINGS]
    symbols, compared = list("aiknos "), 0
    for (generation, chain), (heard, _) in zip(np.ndindex(4, 3), lessons, strict=True):
        parent = [RANDOM, *said[chain]][generation]
        targets = [[[c == s for s in symbols] for c in parent[i].ljust(3)] for i in heard]
        shares = overlap[:, heard] @ np.linalg.inv(overlap[np.ix_(heard, heard)])
        for word, scores in zip(
            said[chain][generation], np.tensordot(shares, targets, 1), strict=True
        ):
            best = [[symbols[i] for i in np.flatnonzero(s > s.max() - 1e-4)] for s in scores]
            allowed = {"".join(letters).replace(" ", "") for letters in itertools.product(*best)}
            assert word in allowed
            compared += len(allowed) == 1
    assert compared > 80


def learner_of(depth, heard=(0, 4, 5, 7)):
    x, words = checked_language(MEANINGS, RANDOM)
    spelling = Spelling(words)
    y = spelling.vectors(spelling.start)
    hidden = (5,) * (depth - 1)
    weights = il.random_weights(il.Dataset(x, y), hidden=hidden, std=1e-6)
    x, y = x[list(heard)], y[list(heard)]
    return x, y, weights, training.Learner(x, y, weights, room=5)


@pytest.mark.parametrize("depth", [1, 2])
def test_convergence_reaches_the_minimum_norm_mapping_and_not_just_the_words(depth):
    x, y, _, learner = learner_of(depth)
    training.train([learner], duration=None, generation=0, advance=lambda done: None)
    assert_allclose(x @ learner.mapping().T, y, rtol=0, atol=1e-7)
    assert_allclose(learner.mapping(), (np.linalg.pinv(x) @ y).T, rtol=0, atol=1e-5)


@pytest.mark.parametrize(("depth", "duration"), [(1, 1.5), (2, 16), (2, 60)])
def test_a_timed_learner_equals_plain_gradient_descent(depth, duration):
    x, y, weights, learner = learner_of(depth)
    step, epochs = learner.pace(duration)
    assert step * epochs == pytest.approx(duration)
    training.train([learner], duration=duration, generation=0, advance=lambda done: None)
    layers = backpropagate(x, y, weights, epochs, step)
    mapping = np.linalg.multi_dot([*layers[::-1], np.eye(x.shape[1])])
    assert_allclose(learner.mapping(), mapping, rtol=0, atol=1e-10)
    assert np.abs(mapping).max() > 0.05


def test_each_learner_draws_its_own_items_and_a_seed_repeats_them(lessons):
    said = il.transmit(MEANINGS, RANDOM, seen=5, generations=3, chains=10)
    assert np.shape(said) == (10, 3, 9) and type(said[0][0][0]) is str
    assert all(len(set(heard)) == 5 for heard, _ in lessons)
    assert len({frozenset(heard) for heard, _ in lessons}) > 20
    fewer = il.transmit(MEANINGS, RANDOM, seen=5, generations=2, chains=2)
    assert fewer == [chain[:2] for chain in said[:2]]
    assert fewer != il.transmit(MEANINGS, RANDOM, seen=5, generations=2, chains=2, seed=1)


def test_distinct_keeps_one_item_at_random_for_each_drawn_word(lessons):
    words = ["kan"] * 8 + ["io"]
    il.transmit(MEANINGS, words, chains=60, distinct=True, depth=1)
    assert all(sorted(words[i] for i in heard) == ["io", "kan"] for heard, _ in lessons)
    assert {min(heard) for heard, _ in lessons} == set(range(8))
    lessons.clear()
    il.transmit(MEANINGS, words, seen=5, chains=20, distinct=True, depth=1)
    assert {len(heard) for heard, _ in lessons} == {1, 2}  # it drops after drawing


def test_without_a_bottleneck_words_of_any_script_come_back():
    words = ["猫", "नमस्ते", "q\u0308a", "a b", "#_", "שלום", "👍🏽", "Ab", "猫"]
    assert il.transmit(MEANINGS, words, generations=2, depth=1) == [[words, words]]


def test_a_regular_language_survives_only_if_the_inputs_have_attributes():
    settings = {"seen": 8, "generations": 3, "chains": 8, "depth": 1}
    assert all(chain[-1] == REGULAR for chain in il.transmit(MEANINGS, REGULAR, **settings))
    assert all(chain[-1] != REGULAR for chain in il.transmit([()] * 9, REGULAR, **settings))


def test_a_tie_favours_no_letter():
    said = il.transmit([()] * 3, ["a", "b", "c"], seen=2, chains=80, depth=1)
    guessed = {"".join(chain[0]) for chain in said}  # any letter, for whichever item was missed
    assert guessed == {"abc", "bbc", "cbc", "aac", "acc", "aba", "abb"}


def test_frames_and_arrays_give_what_lists_do():
    frame = pd.DataFrame(MEANINGS).assign(word=RANDOM)
    settings = {"seen": 5, "chains": 3, "depth": 1}
    expected = il.transmit(MEANINGS, RANDOM, **settings)
    assert il.transmit(frame[[0, 1]], frame.word, **settings) == expected
    assert il.transmit(np.array(MEANINGS), np.array(RANDOM), **settings) == expected
    with pytest.raises(ValueError, match="indexes of meanings and words disagree"):
        il.transmit(frame[[0, 1]], frame.word[::-1])


def test_too_short_a_duration_warns():
    with pytest.warns(UserWarning, match="No mode escapes within duration=2"):
        il.transmit(MEANINGS, RANDOM, seen=5, duration=2)


def test_a_learner_that_diverges_or_never_converges_is_refused(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(training, "_BOLD", 20)
        with pytest.raises(ValueError, match="diverges"):
            il.transmit(MEANINGS, RANDOM, seen=5)
    monkeypatch.setattr(training, "_MOST_EPOCHS", 50)
    with pytest.raises(ValueError, match="has not converged"):
        il.transmit(MEANINGS, RANDOM, seen=5)


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"seen": 10}, ValueError, "Choose from 1 to 9"),
        ({"seen": 0}, ValueError, "seen must be an integer"),
        ({"seen": 0.5}, TypeError, "seen must be an integer"),
        ({"generations": 0}, ValueError, "generations must be"),
        ({"chains": 10**12}, ValueError, "of memory"),
        ({"depth": 3}, ValueError, r"1 \(shallow\) or 2"),
        ({"distinct": "no"}, TypeError, "True or False"),
        ({"duration": -1}, ValueError, "must be positive"),
        ({"duration": 1e12}, ValueError, "pass duration=None"),
        ({"seed": -1}, ValueError, "seed must be"),
        ({"words": RANDOM[1:]}, ValueError, "9 meanings and 8 words"),
        ({"words": "kanoiasks"}, TypeError, "an entry for each item"),
        ({"words": dict(enumerate(RANDOM))}, TypeError, "not a dict"),
        ({"words": [*RANDOM[1:], np.nan]}, TypeError, r"words\[8\] must be a string"),
        ({"words": ["", *RANDOM[1:]]}, ValueError, "must start with a letter"),
        ({"meanings": [], "words": []}, ValueError, "is empty"),
        ({"meanings": REGULAR}, TypeError, "row of attributes"),
        ({"meanings": [*MEANINGS[1:], ("r",)]}, ValueError, "has 1 attributes"),
        ({"meanings": [*MEANINGS[1:], ("r", None)]}, ValueError, "missing value"),
    ],
)
def test_impossible_requests_are_explained(change, error, message):
    with pytest.raises(error, match=message):
        il.transmit(**{"meanings": MEANINGS, "words": RANDOM} | change)
