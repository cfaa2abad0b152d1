"""Run the analysis on simulated experiments whose answer is known, and count its verdicts.

An experiment has 12 chains of 10 generations, as the published one has. The book's figures come
from this command, which takes about ten minutes of one core:

    python -m analysis.validate --out ilpaper/claims/chains_validation.json
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from analysis.learners import Learner, simulate_chain, simulate_crossed
from analysis.output import write_json
from analysis.retention import chain_modes
from analysis.slopes import across_chains, chain_slopes, slope_tests

CHAINS, GENERATIONS = 12, 10
CROSSED_LEARNERS = 24
LEARNERS = {
    "guesser": Learner("guess"),
    "neighbour": Learner("neighbour"),
    "builder": Learner("build"),
    "neighbour with typos": Learner("neighbour", typos=True),
    "builder with typos": Learner("build", typos=True),
    "builder, 10% by λ": Learner("build", by_strength=0.1),
    "builder, 20% by λ": Learner("build", by_strength=0.2),
    "builder, 50% by λ": Learner("build", by_strength=0.5),
    "builder, 10% confused": Learner("build", confused=0.1),
    "builder, 20% confused": Learner("build", confused=0.2),
    "builder, 30% confused": Learner("build", confused=0.3),
}


def experiment(learner: Learner, seed: int) -> dict[str, dict[str, Any]]:
    """Return the test of each slope in one simulated experiment."""
    generator = np.random.default_rng(seed)
    chains = [simulate_chain(learner, GENERATIONS, generator) for _ in range(CHAINS)]
    return slope_tests([chain_slopes(chain_modes(chain)) for chain in chains])


def crossed_experiment(learner: Learner, seed: int) -> dict[str, dict[str, Any]]:
    """Return the test of the bare slope, over separate learners of crossed languages."""
    generator = np.random.default_rng(seed)
    lessons = [simulate_crossed(learner, generator) for _ in range(CROSSED_LEARNERS)]
    slopes = [chain_slopes(chain_modes(lesson))["slope"] for lesson in lessons]
    return {"crossed": across_chains(slopes)}


def verdicts(experiments: Sequence[dict[str, dict[str, Any]]]) -> dict[str, dict[str, float]]:
    """Return each slope's mean and highest value, and how often it is found above or below 0."""
    counted = {}
    for name in experiments[0]:
        tests = [tests[name] for tests in experiments]
        counted[name] = {
            "mean": float(np.mean([test["mean"] for test in tests])),
            "highest": max(test["mean"] for test in tests),
            "above": float(np.mean([test["low"] > 0 for test in tests])),
            "below": float(np.mean([test["high"] < 0 for test in tests])),
        }
    return counted


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        "python -m analysis.validate",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--out", type=Path, required=True, help="the JSON file to write")
    parser.add_argument("--seeds", type=int, default=100, help="experiments for each learner")
    options = parser.parse_args(arguments)
    if options.seeds < 1:
        parser.error("--seeds must be at least 1.")

    learners = {}
    for name, learner in LEARNERS.items():
        seeds = tqdm(range(options.seeds), desc=name, disable=None)
        learners[name] = verdicts(
            [experiment(learner, seed) | crossed_experiment(learner, seed) for seed in seeds]
        )
    design = {"seeds": options.seeds, "chains": CHAINS, "generations": GENERATIONS}
    design["crossed_learners"] = CROSSED_LEARNERS
    try:
        write_json(design | {"learners": learners}, options.out)
    except ValueError as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
