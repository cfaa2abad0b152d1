"""Measure the simulator against its baselines, and print Markdown. Run it with `make bench`."""

import itertools
import os
import platform
import resource
import statistics
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import jax
import numpy as np
from baselines import jitted_chain, jitted_chain_with_state, numpy_loop, research_script, word_loop
from flax import linen as nn
from sklearn.datasets import load_digits, load_wine

import ilpaper as il

DATA = il.compositional_dataset()
MODES = il.modes(DATA)
STEP, EPOCHS, GENERATIONS = 0.008, 1250, 10
NUMPY = "NumPy loop"


def measure(repeats: int = 5, **jobs: Callable[[], object]) -> tuple[dict, dict]:
    """Return each job's median time and its result. The jobs take turns, after one warm-up."""
    results = {name: job() for name, job in jobs.items()}
    times = {name: [] for name in jobs}
    for _ in range(repeats):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(values) for name, values in times.items()}, results


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def rounded(value: float) -> str:
    """Return a number to two figures, or a large one as a whole number."""
    return f"{value:#.2g}" if value < 9.95 else f"{value:.0f}"


def seconds(value: float) -> str:
    return f"{rounded(value)} s"


def compared(work: str, ours: float, baseline: str, theirs: float) -> None:
    row(work, seconds(ours), baseline, f"{rounded(theirs / ours)}×")


def chain(weights: tuple[np.ndarray, ...]) -> il.Run:
    every_epoch = STEP * np.arange(1, EPOCHS + 1)
    return il.simulate(DATA, weights, generations=GENERATIONS, duration=10, times=every_epoch)


def seeds(count: int) -> list[tuple[np.ndarray, ...]]:
    return [il.random_weights(DATA, seed=seed) for seed in range(count)]


def compile_times() -> None:
    (weights,) = seeds(1)
    jobs = {
        "`simulate`": lambda: chain(weights),
        "`sweep`": lambda: il.sweep(DATA, [weights], durations=[10]),
        "the research script": lambda: research_script(DATA, weights, 1, 1, STEP),
    }
    jax.numpy.zeros(1).block_until_ready()  # starts the backend, which is not compilation
    jax.clear_caches()
    for name, job in jobs.items():
        start = time.perf_counter()
        job()
        cold = time.perf_counter() - start
        warm = measure(1, warm=job)[0]["warm"]
        row(f"Compiling {name}, once for each shape of network", seconds(cold - warm), "")


def one_chain() -> None:
    (weights,) = seeds(1)
    settings = weights, GENERATIONS, EPOCHS, STEP
    took, got = measure(
        7,
        ours=lambda: chain(weights),
        norms=lambda: il.block_norms(chain(weights)),
        script=lambda: research_script(DATA, *settings),
        loop=lambda: numpy_loop(DATA, MODES, *settings, every_epoch=True),
    )
    np.testing.assert_allclose(got["ours"].strengths, got["loop"], rtol=0, atol=1e-9)
    norms = np.stack(list(got["norms"].values()), axis=-1)
    np.testing.assert_allclose(norms, got["script"]["norms"], rtol=0, atol=1e-9)
    compared("Figure 2's deep chain, recording every epoch", took["ours"], NUMPY, took["loop"])
    work = "The same, with the block norms of every epoch"
    compared(work, took["norms"], "Research script", took["script"])


def many_chains() -> None:
    weights, durations = seeds(16), np.linspace(4, 16, 16)
    took, got = measure(
        3,
        ours=lambda: il.sweep(DATA, weights, durations=durations, generations=GENERATIONS),
        loop=lambda: [
            numpy_loop(DATA, MODES, weights[0], GENERATIONS, epochs, STEP, every_epoch=False)
            for epochs in np.rint(durations / STEP).astype(int)
        ],
    )
    np.testing.assert_allclose(got["ours"][0], np.array(got["loop"])[:, :, 0], rtol=0, atol=1e-9)
    work = "`sweep` of 256 such chains, recording only the strengths handed on"
    compared(work, took["ours"], NUMPY, len(weights) * took["loop"])


def digits(count: int = 600) -> il.Dataset:
    images, labels = load_digits(return_X_y=True)
    return il.Dataset(images[:count] / 16, np.eye(10)[labels[:count]])


def few_chains() -> None:
    """Find the number of chains at which `sweep` does worst beside a loop over `simulate`."""
    images = digits()
    cases = {
        "Figure 2's data": (DATA, {}, {"step": STEP}, 10),
        "600 digits": (images, {"hidden": (64,), "std": 1e-2}, {"step": 0.05}, 15),
    }
    for name, (data, network, step, duration) in cases.items():
        times = {
            count: sweep_and_loop(data, network, duration, generations=3, count=count, **step)
            for count in (1, 2, 3, 5, 6, 8, 9)
        }
        worst = max(times, key=lambda count: times[count]["ours"] / times[count]["loop"])
        work = f"`sweep` of 1 to 9 chains on {name}, where {worst} is the worst case"
        compared(work, times[worst]["ours"], "A loop over `simulate`", times[worst]["loop"])


def sweep_and_loop(
    data: il.Dataset, network: dict, duration: float, count: int, **chain: float
) -> dict[str, float]:
    weights = [il.random_weights(data, seed=seed, **network) for seed in range(count)]
    end = {"duration": duration, "times": [duration], "record": "strengths"}
    took, got = measure(
        3,
        ours=lambda: il.sweep(data, weights, durations=[duration], **chain),
        loop=lambda: [il.simulate(data, start, **end, **chain).strengths for start in weights],
    )
    np.testing.assert_allclose(got["ours"][:, 0], np.array(got["loop"])[:, :, 0], atol=1e-9)
    return took


def own_network() -> None:
    warnings.filterwarnings("ignore", "run.strengths describes a linear fit")
    for precision, tolerance in ("float32", 1e-2), ("float64", 1e-9):
        with jax.enable_x64(precision == "float64"):
            for rows in relu_on_digits, batch_norm_on_digits, small_calls:
                rows(precision, tolerance)


def beside_jax(work: str, precision: str, took: dict, name: str = "ours") -> None:
    compared(work, took[name], f"JAX loop, {precision}", took["loop"])


def relu_on_digits(precision: str, tolerance: float) -> None:
    def relu(layers: tuple, x: jax.Array) -> jax.Array:
        return jax.nn.relu(x @ layers[0].T) @ layers[1].T

    data = digits()
    weights, loop = il.random_weights(data, hidden=(64,), std=0.1), jitted_chain(relu, 500, 0.1)
    settings = {"forward": relu, "generations": 4, "duration": 50, "step": 0.1}
    took, got = measure(
        7,
        ours=lambda: il.simulate_variant(data, weights, times=[50], **settings),
        default=lambda: il.simulate_variant(data, weights, **settings),
        loop=lambda: loop(data, weights, 4),
    )
    np.testing.assert_allclose(got["ours"].outputs, got["loop"], rtol=0, atol=tolerance)
    beside_jax("A ReLU network on 600 digits, recording only its end", precision, took)
    beside_jax("The same, recording the default 101 times", precision, took, "default")


class Normalised(nn.Module):
    @nn.compact
    def __call__(self, x: jax.Array, train: bool = False) -> jax.Array:
        hidden = nn.relu(nn.BatchNorm(use_running_average=not train)(nn.Dense(64)(x)))
        return nn.Dense(10)(nn.Dropout(0.2, deterministic=not train)(hidden))


def batch_norm_on_digits(precision: str, tolerance: float) -> None:
    def train(weights: dict, key: jax.Array, x: jax.Array) -> tuple:
        return model.apply(weights, x, True, rngs={"dropout": key}, mutable=["batch_stats"])

    data, model = digits(), Normalised()
    weights = jax.tree.map(lambda w: w.astype(precision), model.init(jax.random.key(0), data.x))
    loop = jitted_chain_with_state(model.apply, train, 500, 0.1)
    settings = {"generations": 4, "duration": 50, "step": 0.1, "times": [50]}
    took, got = measure(
        7,
        ours=lambda: il.simulate_variant(
            data, weights, forward=model.apply, train=train, **settings
        ),
        loop=lambda: loop(data, weights, 4),
    )
    np.testing.assert_allclose(got["ours"].outputs, got["loop"], rtol=0, atol=tolerance)
    beside_jax("In Flax, with batch norm and dropout, recording only its end", precision, took)


def tanh(layers: tuple, x: jax.Array) -> jax.Array:
    return jax.numpy.tanh(x @ layers[0].T) @ layers[1].T


def small_calls(precision: str, tolerance: float) -> None:
    starts, loop = seeds(20), jitted_chain(tanh, 300, 0.04)
    settings = {"forward": tanh, "generations": 10, "duration": 12, "step": 0.04, "times": [12]}
    took, got = measure(
        7,
        ours=lambda: [il.simulate_variant(DATA, start, **settings).outputs for start in starts],
        loop=lambda: [loop(DATA, start, 10) for start in starts],
    )
    np.testing.assert_allclose(got["ours"], got["loop"], rtol=0, atol=tolerance)
    beside_jax("Twenty short calls, with a tanh network on Figure 2's data", precision, took)


def chains_of_words() -> None:
    meanings = list(itertools.product(range(3), repeat=3))
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("aeikmnopu"), size=3)) for _ in meanings]
    settings = {"seen": 14, "generations": GENERATIONS, "chains": 50}
    took, got = measure(
        3,
        ours=lambda: il.transmit(meanings, words, **settings),
        loop=lambda: word_loop(meanings, words, **settings),
    )
    assert got["ours"] == got["loop"]
    compared("`transmit`, with 50 chains on 27 meanings", took["ours"], "Word loop", took["loop"])


def grid_of_predictions() -> None:
    pi0, durations = np.geomspace(1e-14, 1e-3, 200), np.linspace(3, 22, 200)
    (weights,) = seeds(1)
    took, _ = measure(
        grid=lambda: il.predict_sweep(DATA, pi0, durations=durations, generations=GENERATIONS),
        one=lambda: il.simulate(DATA, weights, generations=GENERATIONS, duration=10),
    )
    work = "Equation 2 for 40,000 chains, on a 200 × 200 grid"
    compared(work, took["grid"], "`simulate`, for one chain", took["one"])


def flow_beside_descent() -> None:
    wines, grape = load_wine(return_X_y=True)
    wine = il.Dataset(wines, np.eye(3)[grape])
    flow_row("The flow on 1,797 digits, for 6 generations of 60 τ", digits(1797), 6, 60, STEP)
    flow_row("The flow on unscaled wine data, for 3 generations of 3 τ", wine, 3, 3, 1e-6)


def window_search() -> None:
    took, _ = measure(3, window=partial(il.training_window, digits(1797), keep=4))
    row("`training_window` on 1,797 digits, whose modes interact", seconds(took["window"]), "")


def flow_row(work: str, data: il.Dataset, generations: int, duration: float, step: float) -> None:
    chain = {"generations": generations, "duration": duration, "step": step}
    took, got = measure(
        flow=lambda: il.predict(data, pi0=1e-6, **chain),
        descent=lambda: il.simulate(data, il.aligned_weights(data, 1e-6), **chain),
    )
    np.testing.assert_allclose(got["flow"].outputs, got["descent"].outputs, rtol=0, atol=1e-4)
    compared(work, took["flow"], f"`simulate`, at a step of {step:g}", took["descent"])


def flow_by_size() -> None:
    for inputs, outputs in (50, 10), (500, 10), (500, 100):
        rng = np.random.default_rng(0)
        mixing = np.eye(inputs) + rng.normal(size=(inputs, inputs)) / inputs**0.5
        x = rng.normal(size=(2000, inputs)) @ mixing
        y = x @ rng.normal(size=(inputs, outputs)) / inputs**0.5 + rng.normal(size=(2000, outputs))
        data = il.Dataset(x, y)
        half_risen = 9 / il.modes(data).lam[outputs // 2]
        job = partial(il.predict, data, pi0=1e-6, generations=GENERATIONS, duration=half_risen)
        took, _ = measure(3, flow=job)
        work = f"The flow on {inputs} correlated inputs and {outputs} outputs"
        row(work, seconds(took["flow"]), f"{peak_megabytes(job):.0f} MB")


def peak_megabytes(job: Callable[[], object]) -> float:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def mantel_test() -> None:
    meanings = list(itertools.product(range(3), repeat=3))
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("kapos"), size=6)) for _ in meanings]
    took, _ = measure(test=lambda: il.topographic_test(meanings, words, permutations=999))
    row("`topographic_test`, with 27 items and 999 permutations", seconds(took["test"]), "")


def scaling() -> None:
    weights = seeds(160)

    def single(duration: float = 40, generations: int = 5) -> il.Run:
        return il.simulate(
            DATA, weights[0], generations=generations, duration=duration, times=[duration]
        )

    def several(count: int) -> np.ndarray:
        return il.sweep(DATA, weights[:count], durations=[10], generations=GENERATIONS)

    wide = il.random_weights(DATA, hidden=(4096,), std=2e-4 * (50 / 4096) ** 0.5)
    pairs = {
        "Ten times the epochs": (single, lambda: single(duration=400)),
        "Ten times the generations": (single, lambda: single(generations=50)),
        "Ten times the chains in a `sweep`": (lambda: several(16), lambda: several(160)),
        "4,096 hidden units in place of 50": (lambda: chain(weights[0]), lambda: chain(wide)),
    }
    for change, (before, after) in pairs.items():
        took, _ = measure(before=before, after=after)
        memory = "{:.2f} MB, {:.2f} MB".format(*map(peak_megabytes, (before, after)))
        row(change, f"{took['after'] / took['before']:.1f}", memory)


def large_chain() -> tuple[float, float, float]:
    """Return our time, our peak memory and the NumPy loop's time, from a process of its own."""
    data = il.compositional_dataset(n_x=10)
    weights = il.random_weights(data)
    start = time.perf_counter()
    run = il.simulate(data, weights, generations=GENERATIONS, duration=10)
    ours = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak *= 1 if sys.platform == "darwin" else 1024

    took, got = measure(
        1,
        short=lambda: numpy_loop(data, run.modes, weights, 1, 25, STEP, every_epoch=False),
        long=lambda: numpy_loop(data, run.modes, weights, 1, 100, STEP, every_epoch=False),
    )
    np.testing.assert_allclose(run.strengths[0, 8], got["long"][0, 0], rtol=1e-6, atol=1e-15)
    return ours, peak, (took["long"] - took["short"]) / 75 * EPOCHS * GENERATIONS


def large() -> None:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        ours, peak, baseline = pool.submit(large_chain).result()
    work = f"A chain on 1,024 objects ($n_x = 10$), using {peak / 1e9:.1f} GB at its peak"
    compared(work, ours, NUMPY, baseline)


COMPARISON = "Work", "Our time", "Baseline", "Speed-up"
# Each table's columns, and the parts that fill it. `large` comes first, since Linux counts a
# parent's memory in its child's peak.
TABLES = {
    "linear": (COMPARISON, [large, one_chain, many_chains, few_chains, chains_of_words]),
    "own": (COMPARISON, [own_network]),
    "theory": (COMPARISON, [grid_of_predictions, flow_beside_descent]),
    "growth": (("Change", "Time is multiplied by", "Memory, before and after"), [scaling]),
    "costs": (
        ("Work", "Time", "Memory"),
        [flow_by_size, window_search, mantel_test, compile_times],
    ),
}

if __name__ == "__main__":
    print(
        f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, "
        f"JAX {jax.__version__} on {jax.default_backend()}, NumPy {np.__version__}"
    )
    for name in sys.argv[1:] or TABLES:
        columns, parts = TABLES[name]
        print()
        row(*columns)
        row(*["---"] * len(columns))
        for part in parts:
            part()
