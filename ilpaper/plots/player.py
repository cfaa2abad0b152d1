"""An animation that needs no network and no kernel: inline SVG, a button and a slider."""

import html
import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from string import Template

import matplotlib
import numpy as np
from matplotlib.colors import to_hex
from numpy.typing import ArrayLike

from ilpaper import _arguments
from ilpaper._arguments import Array
from ilpaper.plots import style

_SIDE = 320  # of each panel, in SVG units
_MARGIN = 62  # the room kept for labels
_SHADES = 20  # on each side of zero
_LINE, _LETTER = 16, 8  # the room that a name takes, in height and for each letter
_GAP = 10  # between a dot and its name


@dataclass(frozen=True, repr=False)
class _Player:
    markup: str
    description: str

    def _repr_html_(self) -> str:
        return self.markup

    def __repr__(self) -> str:
        return f"Animation, which plays in a browser: {self.description}"


def animation(
    times: ArrayLike,
    points: ArrayLike,
    similarities: ArrayLike,
    *,
    labels: Sequence[object],
    description: str,
) -> _Player:
    """Return a player that shows items moving in a plane, beside their similarity matrix.

    Leave it as the last line of a notebook cell. It rests on the last frame until the reader
    presses Play or moves the slider, and it works in a built page with no kernel and no network.

    Args:
        times: The time of each frame, in units of τ.
        points: Times × items × 2. Each item's name follows it.
        similarities: Times × items × items, coloured as by :func:`matrix`.
        labels: A name for each item.
        description: What happens, for a reader who cannot see it.
    """
    clock, paths = _arguments.numbers("times", times), _arguments.numbers("points", points)
    matrices = _arguments.numbers("similarities", similarities)
    frames, items = clock.size, len(labels)
    wanted = (frames,), (frames, items, 2), (frames, items, items)
    if (clock.shape, paths.shape, matrices.shape) != wanted or not paths.size:
        raise ValueError(
            "times, points and similarities must be non-empty, with shapes {}, {} and {} to match "
            "the times and labels, but have {}, {} and {}.".format(
                *wanted, clock.shape, paths.shape, matrices.shape
            )
        )
    names = [html.escape(str(label)) for label in labels]
    pixels = _pixels(paths)
    widths = [_LETTER * len(str(label)) for label in labels]
    places = [_places(dots, widths) for dots in zip(*pixels, strict=True)]
    levels = np.rint(_SHADES * (1 + matrices / (np.abs(matrices).max() or 1))).astype(int)
    shades = matplotlib.colormaps["RdBu_r"](np.linspace(0, 1, 2 * _SHADES + 1))
    palette = [to_hex(shade) for shade in shades]
    data = {
        "times": [f"{time:.4g}" for time in clock],
        "points": pixels,
        "names": places,
        "cells": levels.reshape(frames, -1).tolist(),
        "palette": palette,
    }
    markup = Template(_asset("player.html")).substitute(
        frames=json.dumps(data, separators=(",", ":")),
        plane=_panel(f"Each item's path. {description}", _plane(pixels, places[-1], names)),
        grid=_panel("The similarity of each pair of items.", _grid(levels[-1], palette, names)),
        ink=style.INK,
        last=frames - 1,
        time=f"{clock[-1]:.4g}",
        script=_asset("player.js"),
    )
    return _Player(markup, description)


def _asset(name: str) -> str:
    return resources.files("ilpaper.plots").joinpath(name).read_text(encoding="utf-8")


def _pixels(paths: Array) -> list[list[list[int]]]:
    """Return items × times × 2 in whole SVG units, so that rounding error cannot show."""
    low, span = paths.min(axis=(0, 1)), np.ptp(paths, axis=(0, 1))
    across, up = np.moveaxis((paths - low) / np.where(span > 0, span, 1), -1, 0)
    x, y = 12 + across * (_SIDE - _MARGIN - 20), _SIDE - 12 - up * (_SIDE - 24)
    return np.rint(np.stack([x.T, y.T], axis=-1)).astype(int).tolist()


def _places(dots: Sequence[list[int]], widths: list[int]) -> list[list[int]]:
    """Return where each name starts in one frame: the nearest free place right of its dot."""
    taken = [(x - 5, x + 5, y) for x, y in dots]  # the left, right and level of each dot and name
    offsets = sorted(range(-8 * _LINE, 8 * _LINE + 1, 4), key=abs)
    places = []
    for (x, y), width in zip(dots, widths, strict=True):
        start = x + _GAP
        in_the_way = [
            level for left, right, level in taken if left < start + width and start < right
        ]
        levels = [y + offset for offset in offsets if _LINE / 2 <= y + offset <= _SIDE - _LINE / 2]
        free = (level for level in levels if all(abs(level - at) >= _LINE for at in in_the_way))
        level = next(free, y)  # a crowd may leave no room
        taken.append((start, start + width, level))
        places.append([start, level])
    return places


def _panel(label: str, content: str) -> str:
    return (
        f'<svg role="img" aria-label="{html.escape(label)}" viewBox="0 0 {_SIDE} {_SIDE}" '
        f'font-size="13" fill="{style.INK}" style="flex:1 1 240px;max-width:360px;min-width:0;'
        'max-height:max(39vh,240px)">'
        f"{content}</svg>"
    )


def _plane(pixels: list[list[list[int]]], places: list[list[int]], names: list[str]) -> str:
    trails, items = [], []
    for path, (left, level), name in zip(pixels, places, names, strict=True):
        trail, (x, y) = " ".join(f"{x},{y}" for x, y in path), path[-1]
        trails.append(f'<polyline points="{trail}" fill="none" stroke="#bbb" stroke-width="1.5"/>')
        items.append(
            f'<g><path d="M{x},{y}L{left},{level}" stroke="{style.INK}" stroke-width="0.6"/>'
            f'<circle r="4.5" transform="translate({x},{y})"/>'
            f'<text x="2" y="4" transform="translate({left},{level})">{name}</text></g>'
        )
    return "".join(trails + items)


def _grid(levels: Array, palette: list[str], names: list[str]) -> str:
    side = (_SIDE - _MARGIN) / len(names)
    parts = [
        f'<rect x="{_MARGIN + j * side:.1f}" y="{i * side:.1f}" width="{side:.1f}" '
        f'height="{side:.1f}" fill="{palette[int(level)]}" shape-rendering="crispEdges"/>'
        for (i, j), level in np.ndenumerate(levels)
    ]
    for i, name in enumerate(names):
        middle = (i + 0.5) * side + 4
        parts.append(
            f'<text x="{_MARGIN - 5}" y="{middle:.1f}" text-anchor="end">{name}</text>'
            f'<text transform="translate({_MARGIN + middle:.1f},{_SIDE - _MARGIN + 5}) '
            f'rotate(-90)" text-anchor="end">{name}</text>'
        )
    return "".join(parts)
