"""The claims whose evidence is in the chapters that go beyond the paper."""

from typing import Any

import numpy as np

from ilpaper.claims.claim import Chapter, Finding, Settings, Verdict
from ilpaper.data.builtin import compositional_dataset
from ilpaper.data.modes import modes
from ilpaper.data.weights import aligned_weights, random_weights
from ilpaper.simulation.chain import simulate
from ilpaper.simulation.variants import simulate_variant
from ilpaper.theory.learner import hitting_time

PHASES = Chapter(
    "notebooks/phases", generations=10, pi0=1e-6, width=50, rho=0.005, step=0.04, seeds=8
)
LIMITS = Chapter(
    "notebooks/limits",
    duration=9.6,
    generations=10,
    pi0=1e-6,
    width=50,
    step=0.032,
    seeds=20,
    margin=0.05,
)
GENERALISATION = Chapter(
    "notebooks/generalisation",
    n_x=5,
    step=0.1,
    generations=10,
    pi0=1e-6,
    width=20,
    rho=0.005,
    seeds=20,
)
OWN_DATA = Chapter("notebooks/own_data", keep=5, generations=10, pi0=1e-6, rho=0.005, duration=9.5)
CHAPTERS = (PHASES, LIMITS, GENERALISATION, OWN_DATA)


@LIMITS.claim(
    "App. A",
    "With a small learning rate, stochastic and full-batch descent are the same.",
    Verdict.HOLDS,
    "numerical",
    "sec-minibatches",
)
def minibatches(at: Settings) -> Finding:
    from jax import random

    data = compositional_dataset()
    weights = aligned_weights(data, at.pi0)

    def one_example(key: Any, x: Any, y: Any) -> tuple[Any, Any]:
        row = random.randint(key, (1,), 0, len(x))
        return x[row], y[row]

    lesson: dict[str, Any] = {"duration": at.duration, "times": np.linspace(0, at.duration, 16)}
    learners: dict[str, Any] = {"generations": at.seeds, "teach": lambda *_: (data.x, data.y)}
    rates = at.step / np.array([2, 8, 32])
    gaps = np.empty(len(rates))
    for i, rate in enumerate(rates):
        full = simulate(data, weights, step=len(data.x) * rate, **lesson)
        single = simulate_variant(data, weights, step=rate, batch=one_example, **learners, **lesson)
        gaps[i] = np.abs(single.strengths - full.strengths).max(axis=(1, 2)).mean()
    return Finding(
        (gaps[1:] < 0.7 * gaps[:-1]).all(),
        f"In the limit. On single random examples, {at.seeds} learners depart from full batches by "
        f"a mean of {gaps[0]:.3f} at ε = {rates[0]:g}, and {gaps[-1]:.3f} at ε = {rates[-1]:g}.",
        numbers={"departures": gaps},
    )


@GENERALISATION.claim(
    "§3.3, Abstract",
    "A chain can extract compositional, low-rank structure, which the paper calls systematic.",
    Verdict.HOLDS,
    "numerical",
    "sec-surviving-module",
)
def systematic(at: Settings) -> Finding:
    data = compositional_dataset()
    m = modes(data)
    duration = hitting_time(m.lam, m.delta, at.pi0, at.rho)[m.first[:2]].mean()  # keeps π1 alone
    chain = {"generations": at.generations, "duration": duration, "times": [duration]}
    std = np.sqrt(2 * at.pi0 / at.width)
    starts = [random_weights(data, hidden=(at.width,), std=std, seed=s) for s in range(at.seeds)]
    mappings = np.array([simulate(data, start, **chain).mapping(-1) for start in starts])

    languages, words = data.x @ mappings.mT, data.y[:, :2]
    ranks = np.linalg.matrix_rank(mappings, tol=at.rho)
    beyond_words = np.abs(languages - words @ np.linalg.pinv(words) @ languages).max()
    word_error = np.abs(languages[..., :2] - words).max()
    from_tags = np.mean(data.x[:, 3:] @ mappings[:, :2, 3:].mT / words)
    return Finding(
        (ranks == 2).all() and max(beyond_words, word_error) < 2 * at.rho,
        f"In all {at.seeds} random chains the rank falls to {ranks.max()}. To within "
        f"{2 * at.rho:g}, the words are kept and every output is a sum of parts. The tags still "
        f"supply {from_tags:.0%} of each word.",
        numbers={"rank": ranks.max(), "from_tags": from_tags},
    )
