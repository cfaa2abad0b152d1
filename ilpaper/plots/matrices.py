"""Matrices as heat maps."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from numpy.typing import ArrayLike

from ilpaper import _arguments
from ilpaper.plots import style


def matrix(
    values: ArrayLike,
    *,
    ax: Axes | None = None,
    rows: Sequence[object] = (),
    columns: Sequence[object] = (),
    title: str = "",
    limit: float | None = None,
    split: tuple[int | None, int | None] = (None, None),
) -> AxesImage:
    """Draw a matrix with positive entries red, negative ones blue and zero white.

    Args:
        values: The matrix.
        ax: Where to draw. By default, a new figure.
        rows: A label for each row, shown as plain text.
        columns: A label for each column.
        title: The panel's title.
        limit: The size that gets the deepest colour. By default, the largest entry's.
        split: Rule a line after this many rows and after this many columns.
    """
    table = _arguments.numbers("values", values)
    if table.ndim != 2 or not table.size:
        raise ValueError(f"values must be a matrix, but has shape {table.shape}.")
    for name, labels, size in ("rows", rows, len(table)), ("columns", columns, table.shape[1]):
        if len(labels) not in (0, size):
            raise ValueError(f"{name} has {len(labels)} labels, but the matrix has {size} {name}.")
    if limit is not None:
        limit = _arguments.number("limit", limit, "non-negative")
    ax = style.axes_or_new(ax)
    limit = limit or float(np.abs(table).max()) or 1.0
    image = ax.imshow(
        table, cmap="RdBu_r", vmin=-limit, vmax=limit, aspect="auto", interpolation="nearest"
    )
    upright = max((len(str(label)) for label in columns), default=0) <= 2
    ax.set_xticks(range(len(columns)), map(style.plain, columns), rotation=0 if upright else 90)
    ax.set_yticks(range(len(rows)), map(style.plain, rows))
    ax.tick_params(length=0, labelsize=8)
    ax.spines[:].set(visible=True, color="#999999")
    ax.set_title(title, fontsize=10)
    for rule, after in zip((ax.axhline, ax.axvline), split, strict=True):
        if after is not None:
            rule(after - 0.5, color=style.INK, linewidth=1.1)
    return image
