"""Curves from runs. Each function draws predictions as lines and simulations as markers."""

from collections.abc import Sequence, Sized
from typing import NamedTuple, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ilpaper._arguments import Array
from ilpaper.measures import blocks
from ilpaper.plots import style
from ilpaper.run import Run, handed_on, position, require_run

Shade: TypeAlias = str | style.Color

_MOST_LABELS = 8
_TIED_MARKERS = 14  # on each curve of Figure 2


class _Block(NamedTuple):
    label: str
    color: str
    marker: int  # the group whose shape of marker it borrows


_BLOCKS = {
    "omega_to_omega": _Block(r"$\Omega{\to}\Omega$", "#000000", 3),
    "gamma_to_omega": _Block(r"$\Gamma{\to}\Omega$", "#A67C00", 0),
    "omega_to_gamma": _Block(r"$\Omega{\to}\Gamma$", "#777777", 1),
    "gamma_to_gamma": _Block(r"$\Gamma{\to}\Gamma$", "#882255", 2),
}


def strengths(
    *runs: Run,
    ax: Axes | None = None,
    generations: Sequence[int] | None = None,
    epochs: bool = False,
) -> Axes:
    """Draw each group's mean strength against time, with later generations paler.

    Args:
        runs: Predictions and simulations of one dataset.
        ax: Where to draw. By default, a new figure.
        generations: Which generations to draw. By default, all.
        epochs: Measure time in the simulation's epochs, not in units of τ.
    """
    chosen = _chosen(runs, generations)
    ax, unit = _time_axes(runs, ax, epochs)
    for run, shown in zip(runs, chosen, strict=True):
        for group, curves in enumerate(_group_means(run)):
            _draw(ax, run, curves[shown], unit, group, style.color(group))
    _label_strengths(ax, runs[0], chosen[0][0])
    return ax


def block_norms(
    *runs: Run,
    ax: Axes | None = None,
    generations: Sequence[int] | None = None,
    epochs: bool = False,
) -> Axes:
    """Draw the four block norms against time. The arguments are those of :func:`strengths`."""
    chosen = _chosen(runs, generations)
    norms = [blocks.block_norms(run) for run in runs]
    ax, unit = _time_axes(runs, ax, epochs)
    for run, shown, by_block in zip(runs, chosen, norms, strict=True):
        for name, block in _BLOCKS.items():
            _draw(ax, run, by_block[name][shown], unit, block.marker, block.color)
    _label_blocks(ax, norms[0], chosen[0][0])
    return ax


def final_strengths(*runs: Run, ax: Axes | None = None) -> Axes:
    """Draw the strength that each mode is handed on with, against the generation.

    That is the strength when training stops, whether or not the run was recorded then.
    """
    _require_runs(runs)
    ax = style.axes_or_new(ax)
    finals = [handed_on(run) for run in runs]
    for run, final in zip(runs, finals, strict=True):
        for mode, group in enumerate(run.modes.group):
            look = style.markers(group, markersize=5)
            if run.step is None:
                look = {"color": style.color(group), "zorder": 3}
            ax.plot(final[:, mode], **look)
    ax.set(xlabel="generation", ylabel="final strength")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    m = runs[0].modes
    _label_groups(ax, [finals[0][-1, m.group == group].mean() for group in m.group[m.first]])
    return ax


def figure2(
    deep: tuple[Run, Run], shallow: tuple[Run, Run], *, escaping: float, hitting: float
) -> Figure:
    """Draw the four panels of the paper's Figure 2, with each marker tied to its own line.

    Args:
        deep: The deep chain's prediction and simulation.
        shallow: The shallow chain's.
        escaping: The first mode's escaping time in the deep chain, in units of τ.
        hitting: Its hitting time.
    """
    _require_pair("deep", deep)
    _require_pair("shallow", shallow)
    # The space between the columns keeps panel (a)'s labels clear of panel (b)'s axis.
    spacing = {"wspace": 0.1, "hspace": 0.05}
    figure, (top, bottom) = style.panels(2, 2, height=7.4, gridspec_kw=spacing)
    ax = top[0]
    ax.set_ylim(*(deep[0].modes.target.max() * np.array([-0.04, 1.13])))
    _draw_row(top, deep, titles=("(a) deep", "(b) deep"))
    _draw_row(bottom, shallow, titles=("(c) shallow", "(d) shallow"))
    for time, name in (escaping, r"$\hat t_1$ "), (hitting, r"$t_1^*$ "):
        x = time / _epoch(deep)
        ax.axvline(x, color=style.INK, linestyle=":", linewidth=1, zorder=0)
        ax.text(x, 0.99, name, transform=ax.get_xaxis_transform(), ha="right", va="top")
    _number_generations(ax, deep[0])
    last = len(deep[0].strengths) - 1
    key = {
        "theory": Line2D([], [], color=style.INK),
        "gradient descent, tied to its line": Line2D([], [], **style.markers()),
        "generation 0": Line2D([], [], color=style.INK, linewidth=5),
        f"generation {last}": Line2D([], [], color=style.faded(style.INK, 1), linewidth=5),
    }
    figure.legend(
        key.values(), key, loc="outside upper center", ncols=4, frameon=False, columnspacing=1.2
    )
    return figure


def _draw_row(axes: Sequence[Axes], pair: tuple[Run, Run], titles: tuple[str, str]) -> None:
    """Draw one network's two panels of Figure 2."""
    (left, right), (theory, run) = axes, pair
    for ax in axes:
        _time_axes(pair, ax, epochs=True)
    for group, curves in enumerate(zip(_group_means(theory), _group_means(run), strict=True)):
        _draw_tied(left, pair, curves, group, style.color(group))
    _label_strengths(left, theory, 0)
    left.set_title(f"{titles[0]}: mode strengths", loc="left", fontsize=11)

    predicted, measured = blocks.block_norms(theory), blocks.block_norms(run)
    for name, block in _BLOCKS.items():
        _draw_tied(right, pair, (predicted[name], measured[name]), block.marker, block.color)
    _label_blocks(right, predicted, 0)
    right.set_title(f"{titles[1]}: block norms", loc="left", fontsize=11)


def _draw_tied(
    ax: Axes, pair: tuple[Run, Run], curves: tuple[Array, Array], look: int, shade: Shade
) -> None:
    """Draw lines, and markers with a stalk from each to the line of its own generation."""
    (theory, run), (predicted, measured), unit = pair, curves, _epoch(pair)
    _draw(ax, theory, predicted, unit, look, shade)
    on_line = np.array([np.interp(run.times, theory.times, line) for line in predicted])
    astray = np.abs(measured - on_line) > 0.02 * np.abs(measured).max()
    # If generations end off their lines, mark each at its own times, to keep the stalks apart.
    stagger = astray[:, -1].any()
    every = max(1, len(run.times) // _TIED_MARKERS)
    for generation in reversed(range(len(on_line))):
        last = len(run.times) - 1 - (generation if stagger else 0)
        shown = np.arange(last % every, len(run.times), every)
        tied = shown[astray[generation, shown]]
        x, y, feet = run.times / unit, measured[generation], on_line[generation]
        tint = _tint(shade, generation, len(on_line))
        if tied.size:
            ax.vlines(x[tied], y[tied], feet[tied], colors=[tint], linewidth=0.7, zorder=1)
            ax.scatter(x[tied], feet[tied], s=5, color=tint, linewidth=0, zorder=4)
        ax.plot(x[shown], y[shown], zorder=2, **style.markers(look, color=tint, markersize=3.2))


def _number_generations(ax: Axes, theory: Run) -> None:
    """Name the generations of the slowest group's curves, wherever the margin has room."""
    groups = _group_means(theory)
    taken = [curves[0, -1] for curves in groups]
    for generation, end in enumerate(groups[-1][:, -1]):
        if np.abs(np.subtract(taken, end)).min() > 0.06 * max(taken):
            taken.append(end)
            where = ax.get_yaxis_transform()
            ax.text(1.015, end, f"G = {generation}", transform=where, va="center", fontsize=8)


def _require_runs(runs: Sequence[Run]) -> None:
    if not runs:
        raise TypeError("Give at least one run to draw.")
    for run in runs:
        require_run(run, "Each positional argument")


def _require_pair(name: str, pair: tuple[Run, Run]) -> None:
    if not isinstance(pair, Sequence) or len(pair) != 2:
        raise TypeError(f"{name} must be a pair of runs: (prediction, simulation).")
    _require_runs(pair)
    theory, run = pair
    if len(theory.strengths) != len(run.strengths):
        raise ValueError(f"{name} holds {theory} and {run}. Give both the same generations.")


def _chosen(runs: Sequence[Run], generations: Sequence[int] | None) -> list[list[int]]:
    """Return the generations to draw of each run."""
    _require_runs(runs)
    if generations is None:
        return [list(range(len(run.strengths))) for run in runs]
    if not isinstance(generations, Sized) or not len(generations):
        raise TypeError(
            f"generations must list those to draw, such as [0, 2], but is {generations!r}. "
            "Leave it out to draw them all."
        )
    name = "An entry of generations"
    return [[position(name, entry, len(run.strengths)) for entry in generations] for run in runs]


def _epoch(runs: Sequence[Run]) -> float:
    steps = {run.step for run in runs if run.step is not None}
    if len(steps) != 1:
        raise ValueError("An axis in epochs needs a simulation, and all of them at one step.")
    return steps.pop()


def _time_axes(runs: Sequence[Run], ax: Axes | None, epochs: bool) -> tuple[Axes, float]:
    unit = _epoch(runs) if epochs else 1.0
    ax = style.axes_or_new(ax)
    ax.set_xlabel("epoch" if epochs else "time (τ)")
    ax.set_xmargin(0.01)
    return ax, unit


def _group_means(run: Run) -> list[Array]:
    group = run.modes.group
    return [run.strengths[..., group == g].mean(axis=-1) for g in range(group[-1] + 1)]


def _label_strengths(ax: Axes, run: Run, generation: int) -> None:
    ax.set_ylabel("mode strength π")
    _label_groups(ax, [curves[generation, -1] for curves in _group_means(run)])


def _label_blocks(ax: Axes, norms: dict[str, Array], generation: int) -> None:
    ax.set_ylabel("block norm")
    ends = [(norms[name][generation, -1], b.label, b.color) for name, b in _BLOCKS.items()]
    style.label_ends(ax, ends)


def _label_groups(ax: Axes, ends: Sequence[float]) -> None:
    labels = [(y, style.group_name(g), style.color(g)) for g, y in enumerate(ends)]
    style.label_ends(ax, labels[:_MOST_LABELS])


def _tint(shade: Shade, rank: int, count: int) -> style.Color:
    return style.faded(shade, rank / max(1, count - 1))


def _draw(ax: Axes, run: Run, curves: Array, unit: float, look: int, shade: Shade) -> None:
    """Draw the rows of `curves`, which is generations × times, earliest on top."""
    count = len(curves)
    for rank in reversed(range(count)):
        x, y, tint = run.times / unit, curves[rank], _tint(shade, rank, count)
        if run.step is None:
            ax.plot(x, y, color=tint, zorder=3, linewidth=0.8 if rank else 1.5)
        else:
            every = max(1, len(x) // (25 if count < 4 else 12))
            shown = slice((len(x) - 1) % every, None, every)
            size = 2.6 if rank and count > 3 else 3.6
            ax.plot(
                x[shown], y[shown], zorder=2, **style.markers(look, color=tint, markersize=size)
            )
