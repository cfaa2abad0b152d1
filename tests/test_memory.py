import tracemalloc

import numpy as np
import pytest

import ilpaper as il
from ilpaper import _memory

FORMULAS = [
    lambda a, b: il.deep_trajectory(a, b, 1, 1e-6),
    lambda a, b: il.shallow_trajectory(a, b, 1, 1e-6),
    lambda a, b: il.escaping_time(a, b, 1e-6, 0.005),
    lambda a, b: il.hitting_time(a, b, 1e-6, 0.005),
    lambda a, b: il.lifetime(a, b, 1e-6, 0.005, duration=1),
]


@pytest.mark.parametrize("formula", FORMULAS)
def test_a_grid_is_refused_unless_it_really_fits_in_half_of_memory(formula, monkeypatch):
    column, row = np.ones((300, 1)), np.ones(300)
    tracemalloc.start()
    formula(column, row)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    monkeypatch.setattr(_memory, "_available", lambda: 2 * peak - 1)
    with pytest.raises(ValueError, match=r"A grid of .*\(300, 1\).* of memory"):
        formula(column, row)


@pytest.mark.parametrize(
    "ask",
    [
        lambda run: run.data.sigma_x,
        lambda run: run.data.sigma_yx,
        lambda run: run.mapping(0, slice(None)),
        lambda run: run.to_frame(),
    ],
)
def test_what_is_worked_out_on_demand_is_guarded_too(data, ask, monkeypatch):
    run = il.predict(data, pi0=1e-6, duration=10)
    monkeypatch.setattr(_memory, "_available", lambda: 5000)
    with pytest.raises(ValueError, match="of memory"):
        ask(run)


def test_critical_share_stays_within_what_the_guard_counts():
    lam = np.linspace(0.5, 2, 100_000)
    il.critical_share(1, 1, 1e-6, duration=20)  # which imports SciPy
    tracemalloc.start()
    il.critical_share(lam, 1, 1e-6, duration=20)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 12 * lam.nbytes


def test_a_shallow_prediction_is_refused_unless_its_matrices_really_fit(monkeypatch):
    data = il.Dataset(np.eye(300)[:100], np.eye(100))
    weights, chain = il.random_weights(data, hidden=()), {"generations": 100, "duration": 50}
    tracemalloc.start()
    il.predict_run(data, weights, **chain)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    monkeypatch.setattr(_memory, "_available", lambda: 2 * peak - 1)
    with pytest.raises(ValueError, match=r"Recording 100 generations .* of memory"):
        il.predict_run(data, weights, **chain)


@pytest.mark.parametrize(
    ("membership", "limits"),
    [
        ("0::/", {"memory.max": 1000}),
        (
            "0::/slurm/job_7/step_0",
            {"slurm/job_7/memory.max": 1000, "slurm/job_7/step_0/memory.max": "max"},
        ),
        (
            "5:cpu,cpuacct:/other\n4:memory:/slurm/job_7\n0::/",
            {
                "memory/slurm/job_7/memory.limit_in_bytes": 1000,
                "memory/memory.limit_in_bytes": 2**63 - 4096,  # how version 1 spells no limit
                "memory/other/memory.limit_in_bytes": 10,
            },
        ),
        ("4:memory:/docker/seen/from/outside", {"memory/memory.limit_in_bytes": 1000}),
    ],
)
def test_the_limit_of_a_container_or_a_slurm_job_is_found(tmp_path, membership, limits):
    files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
    for name, text in (files | {"proc/self/cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert _memory._available(tmp_path) == 1000
