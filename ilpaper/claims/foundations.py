"""The claims whose evidence is in the chapters on one network and on the space of datasets."""

import numpy as np
import sympy as sp

from ilpaper import proofs
from ilpaper.claims.claim import Chapter, Finding, Settings, Verdict
from ilpaper.data.builtin import compositional_dataset
from ilpaper.data.dataset import Dataset
from ilpaper.data.modes import modes
from ilpaper.data.weights import aligned_weights, random_weights
from ilpaper.proofs import paper
from ilpaper.run import Run
from ilpaper.simulation.chain import simulate

ONE_NETWORK = Chapter(
    "notebooks/one_network", duration=30, step=0.005, pi0=1e-6, std=2e-4, seeds=20
)
DATASETS = Chapter(
    "notebooks/datasets", n_x=3, n_y=2, k_x=3, k_y=1, r=2, duration=40, step=0.01, seeds=10
)
CHAPTERS = (ONE_NETWORK, DATASETS)

_THINGS = Dataset(np.eye(3), [[1, 1, 1, 1, 0, 0, 0], [1, 1, 1, 0, 1, 0, 0], [1, 0, 0, 0, 0, 1, 1]])


def _from_aligned(at: Settings, depth: int) -> Run:
    weights = aligned_weights(_THINGS, at.pi0, depth=depth)
    return simulate(_THINGS, weights, duration=at.duration, step=at.step)


def _from_random(at: Settings, data: Dataset, width: int, duration: float) -> list[Run]:
    starts = [random_weights(data, hidden=(width,), std=at.std, seed=i) for i in range(at.seeds)]
    return [simulate(data, weights, duration=duration, step=at.step) for weights in starts]


def _ending_with(runs: list[Run], kept: np.ndarray) -> int:
    """Return how many runs end with just the modes that `kept` marks, each at its target."""
    return sum(
        np.allclose(run.strengths[0, -1], run.modes.target * kept, atol=0.01) for run in runs
    )


@ONE_NETWORK.claim(
    "App. A",
    "The learning rules descend the loss, and at a small rate follow a flow with τ = 1/(Pε).",
    Verdict.HOLDS,
    "symbolic",
    "sec-gradient",
)
def learning_rules(at: Settings) -> Finding:
    shapes = {"x": (3, 2), "y": (2, 2), "a": (2, 3), "b": (2, 2)}
    x, y, w1, w2 = (sp.Matrix(sp.symarray(name, shape)) for name, shape in shapes.items())
    residual, error = y - w2 * w1 * x, (y * x.T - w2 * w1 * x * x.T) / x.cols
    loss = sp.Add(*(entry**2 for entry in residual)) / 2
    descent = -sp.Matrix.hstack(w1.applyfunc(loss.diff), w2.applyfunc(loss.diff))
    rules = sp.Matrix.hstack(w2.T * residual * x.T, residual * (w1 * x).T)
    flow = sp.Matrix.hstack(w2.T * error, error * w1.T)
    epsilon = sp.Symbol("epsilon")
    tau = 1 / (x.cols * epsilon)
    differences = sp.Matrix.hstack(rules - descent, epsilon * rules - flow / tau)
    return Finding(
        differences.expand().is_zero_matrix is True,
        "One epoch is exactly one Euler step of that flow. Checked with symbolic entries, for "
        "three inputs and two examples.",
    )


@ONE_NETWORK.claim(
    "Eq. 5, §2",
    "A network whose singular vectors align with the data's has the mapping U A(t) Vᵀ.",
    Verdict.HOLDS,
    "numerical",
    "sec-decouple",
)
def equation_5(at: Settings) -> Finding:
    m, aligned = modes(_THINGS), _from_aligned(at, depth=2)
    printed = (m.u * aligned.strengths[0, :, None]) @ m.v.T
    exact = np.abs(aligned.mapping(0, slice(None)) - printed).max() < 1e-9
    wide = _from_random(at, _THINGS, 50, at.duration)
    rotated = np.array([m.u.T @ run.mapping(0, slice(None)) @ m.v for run in wide])
    mixing = np.abs(rotated * (1 - np.eye(3))).max()
    detail = (
        "Section 2 states the alignment as an assumption, and under it the equation is exact. "
        "From small random weights, on three modes of distinct λ, the largest entry off A's "
        f"diagonal in {at.seeds} seeds is {mixing:.3f}."
    )
    return Finding(exact, detail, numbers={"mixing": mixing})


@ONE_NETWORK.claim(
    "App. A",
    "A network with too few hidden units learns only the top singular values of the mapping.",
    Verdict.CONDITIONAL,
    "numerical",
    "sec-narrow",
)
def narrow(at: Settings) -> Finding:
    top = [
        _ending_with(_from_random(at, _THINGS, width, 2 * at.duration), np.arange(3) < width)
        for width in (1, 2)
    ]
    lam, delta = np.array([1, 0.7, 0.3]), np.array([4, 0.7, 0.2])
    inputs = np.diag(np.sqrt(3 * delta))
    contest = _from_random(at, Dataset(inputs, inputs * lam / delta), 1, 2 * at.duration)
    wins = [_ending_with(contest, kept) for kept in np.eye(3)]
    best = np.argmax(lam**2 / delta)
    return Finding(
        at.seeds in (wins[np.argmax(lam)], wins[np.argmax(lam / delta)]),
        f"When the δ are equal, as in the work cited: {min(top)} of {at.seeds} seeds. Otherwise "
        f"the largest λ²/δ wins, which in {wins[best]} of {at.seeds} seeds was a mode with "
        "neither the largest λ nor the largest λ/δ.",
        counterexample=wins[best] == at.seeds
        and best not in (lam.argmax(), (lam / delta).argmax()),
        with_condition=min(top) == at.seeds,
        numbers={"top": top, "wins": wins},
    )


@ONE_NETWORK.claim(
    "§3.2",
    "A deep network can learn one mode while another stays near 0. A shallow one learns all at "
    "once.",
    Verdict.HOLDS,
    "numerical",
    "sec-deep-shallow",
)
def stages(at: Settings) -> Finding:
    last = {}
    for name, depth in ("deep", 2), ("shallow", 1):
        run = _from_aligned(at, depth)
        shares = run.strengths[0] / run.modes.target
        last[name] = shares[np.searchsorted(shares[:, 0], 0.99), -1]
    detail = (
        f"Of three modes with equal δ, when the first passes 99% the last is at {last['deep']:.1%} "
        f"in the deep network and {last['shallow']:.1%} in the shallow."
    )
    return Finding(last["deep"] < 0.01 and last["shallow"] > 0.9, detail, numbers=last)


@DATASETS.claim(
    "§3.3",
    "Every dataset in the space has three distinct singular values.",
    Verdict.CONDITIONAL,
    "numerical",
    "sec-three-values",
)
def three_values(at: Settings) -> Finding:
    counts = []
    for n_y in range(1, at.n_x + 1):
        data = compositional_dataset(n_x=at.n_x, n_y=n_y, k_x=at.k_x, k_y=at.k_y, r=at.r)
        counts.append(len(set(modes(data).lam)))
    return Finding(
        set(counts) == {3},
        f"If some bit has no word. When n_y = n_x, no mode has λ2 and {counts[-1]} nonzero values "
        f"are left, as the factor n_x − n_y in Equation 8 implies. Counted with {at.n_x} bits.",
        counterexample=counts[-1] == 2,
        with_condition=set(counts[:-1]) == {3},
        numbers={"counts": counts},
    )


@DATASETS.claim(
    "§3.3",
    "The compositional input and output structure is connected only to π1.",
    Verdict.HOLDS,
    "symbolic",
    "sec-connections",
)
def only_first(at: Settings) -> Finding:
    strengths = {paper.pi_1, paper.pi_2, paper.pi_3}
    joining = paper.block_norms["omega_to_omega"].free_symbols & strengths
    return Finding(
        proofs.block_norms().holds and joining == {paper.pi_1},
        "Only π1 joins the bits to the words (Equation 6). A bit with no word reaches the names "
        "through π2, as the paper's own Equation 8 shows.",
    )
