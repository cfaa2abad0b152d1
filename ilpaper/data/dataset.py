"""A table of examples: the inputs, the target outputs, and their names."""

import difflib
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ilpaper import _arguments
from ilpaper._arguments import Array
from ilpaper._memory import fits_in_memory


class Dataset:
    """Inputs and target outputs, with one row for each example.

    The paper puts examples in columns, so its X is ``x.T``. The arrays are copied and read-only.

    Args:
        x: Examples × inputs, as an array or a data frame.
        y: Examples × outputs, likewise. A vector is a single output.
        items: A name for each example. By default, the data frames' index.
        inputs: A name for each column of ``x``. By default, the data frame's.
        features: A name for each column of ``y``. By default, the data frame's.
        omega: How many leading columns of ``x`` and of ``y`` are compositional (Ω). The rest are
            then non-compositional (Γ). Only :func:`block_norms` and the plots need it.

    Attributes:
        x: Examples × inputs.
        y: Examples × outputs.
        items: The examples' names.
        inputs: The inputs' names.
        features: The outputs' names.
        blocks: The column slices ``"x_omega"``, ``"x_gamma"``, ``"y_omega"`` and ``"y_gamma"``.
            Empty unless ``omega`` was given.

    Example:
        >>> data = il.Dataset([[1, 0], [0, 1]], [[1, 1], [1, 0]], items=["robin", "rose"])
        >>> data.subset(["rose"]).y
        array([[1., 0.]])
    """

    # The relative errors of x and of y, if they came in float32. Older pickles have none.
    _rounding = 0.0, 0.0

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        items: Iterable[object] | None = None,
        inputs: Iterable[object] | None = None,
        features: Iterable[object] | None = None,
        omega: tuple[int, int] | None = None,
    ) -> None:
        self.x, self.y = _table("x", x), _table("y", y)
        if len(self.x) != len(self.y):
            raise ValueError(
                f"x has {len(self.x)} rows and y has {len(self.y)}, but each needs one row for "
                "every example. If examples are in columns, as in the paper, pass the transposes."
            )
        index = shared_index(x=x, y=y)
        self.items = _names("items", items, index, "item", len(self.x))
        self.inputs = _names("inputs", inputs, _columns(x), "x", self.x.shape[1])
        self.features = _names("features", features, _columns(y), "y", self.y.shape[1])
        for name, table, columns in ("x", self.x, self.inputs), ("y", self.y, self.features):
            if not np.isfinite(table).all():
                row, column = np.argwhere(~np.isfinite(table))[0]
                raise ValueError(
                    f"{name} holds {table[row, column]} in row {row} ({self.items[row]!r}), column "
                    f"{column} ({columns[column]!r}). Fill in the value or drop the row."
                )
            largest = max(table.max(), -table.min())
            if largest and not 1e-70 < largest < 1e70:
                raise ValueError(
                    f"The largest entry of {name} has size {largest:g}, so the products that "
                    "learning forms would leave the range of floating point. Rescale it towards 1."
                )
        self._rounding = _rounding(x, self.x), _rounding(y, self.y)
        self._omega = omega
        self.blocks = {} if omega is None else _blocks(omega, self.x.shape[1], self.y.shape[1])

    @property
    def sigma_x(self) -> Array:
        """The input correlations Σx (inputs × inputs), a mean over examples."""
        return self._correlations(self.x)

    @property
    def sigma_yx(self) -> Array:
        """The input-output correlations Σyx (outputs × inputs), a mean over examples."""
        return self._correlations(self.y)

    def _correlations(self, table: Array) -> Array:
        fits_in_memory(
            2 * table.shape[1] * self.x.shape[1],
            f"The correlations of {self}",
            "Use il.modes, which does without them.",
        )
        return table.T @ self.x / len(self.x)

    def subset(self, rows: slice | ArrayLike) -> "Dataset":
        """Return the examples chosen by positions, names, a slice or a boolean mask."""
        positions = np.arange(len(self.x))
        if isinstance(rows, slice):
            chosen = positions[rows]
        else:
            wanted = np.atleast_1d(np.asarray(rows))
            if wanted.dtype.kind in "UO" or not wanted.size:
                found = [i for name in wanted for i in positions_named("item", self.items, name)]
                wanted = np.array(found, int)
            try:
                chosen = positions[wanted]
            except IndexError as error:
                raise ValueError(
                    f"rows must be names, positions below {len(positions)}, or a mask of that "
                    f"length: {error}."
                ) from None
        if chosen.ndim != 1 or not chosen.size:
            raise ValueError("rows must be a flat list that chooses at least one example.")
        part = Dataset(
            self.x[chosen],
            self.y[chosen],
            items=[self.items[i] for i in chosen],
            inputs=self.inputs,
            features=self.features,
            omega=self._omega,
        )
        part._rounding = self._rounding
        return part

    def __repr__(self) -> str:
        examples, inputs = self.x.shape
        return f"Dataset({examples} examples, {inputs} inputs, {self.y.shape[1]} outputs)"


def positions_named(kind: str, names: Sequence[str], name: object) -> list[int]:
    """Return every position of `name` in `names`, or refuse it and list the nearest names."""
    found = [i for i, candidate in enumerate(names) if candidate == str(name)]
    if not found:
        spelling = {candidate.casefold(): candidate for candidate in names}
        near = difflib.get_close_matches(str(name).casefold(), spelling, cutoff=0)
        raise ValueError(
            f"No {kind} is named {str(name)!r}. "
            f"The nearest names are {[spelling[match] for match in near]}."
        )
    return found


def require_dataset(data: object) -> None:
    """Refuse anything but a Dataset."""
    _arguments.instance("data", data, Dataset, "il.Dataset(x, y)")


def _table(name: str, value: ArrayLike) -> Array:
    table = _arguments.floats(name, value)
    if name == "y" and table.ndim == 1:
        table = table[:, None]
    if table.ndim != 2 or not table.size:
        raise ValueError(
            f"{name} must be a table with a row for each example and at least one column, "
            f"but has shape {table.shape}."
        )
    return _arguments.frozen(np.array(table, order="C"))


def _rounding(given: ArrayLike, table: Array) -> float:
    """Return the entries' relative error. Whole numbers, such as one-hot codes, have none."""
    rounding = _arguments.rounding(given)
    return rounding if rounding and (table % 1).any() else 0.0


def _columns(table: object) -> Sequence[object] | None:
    if hasattr(table, "columns"):
        return list(table.columns)
    name = getattr(table, "name", None)
    return None if name is None else [name]


def shared_index(**tables: object) -> Sequence[object] | None:
    """Return the index of two named tables of one length, refusing two indexes that disagree."""
    first, second = tables
    # A list has an `index` too, but it is a method.
    found = [getattr(table, "index", None) for table in tables.values()]
    indexes = [list(index) for index in found if isinstance(index, Iterable)]
    for row, labels in enumerate(zip(*indexes, strict=True)):
        if labels[0] != labels[-1] and str(labels[0]) != str(labels[-1]):
            raise ValueError(
                f"The indexes of {first} and {second} disagree: row {row} is {labels[0]!r} in "
                f"{first} and {labels[1]!r} in {second}. Put them in one order, for example with "
                f"{second}.loc[{first}.index]."
            )
    return indexes[0] if indexes else None


def _names(
    argument: str,
    given: Iterable[object] | None,
    found: Iterable[object] | None,
    prefix: str,
    length: int,
) -> tuple[str, ...]:
    source = found if given is None else given
    if source is None:
        return tuple(f"{prefix}{i}" for i in range(length))
    if isinstance(source, str) or not isinstance(source, Iterable):
        raise TypeError(f"{argument} must be a list of {length} names, but is {source!r}.")
    names = tuple(map(str, source))
    if len(names) != length:
        raise ValueError(f"{argument} has {len(names)} names, but the table needs {length}.")
    return names


def _blocks(omega: tuple[int, int], inputs: int, outputs: int) -> dict[str, slice]:
    if np.shape(omega) != (2,):
        raise TypeError(f"omega must be a pair (columns of x, columns of y), but is {omega!r}.")
    blocks = {}
    for side, value, total in ("x", omega[0], inputs), ("y", omega[1], outputs):
        n = _arguments.count(f"omega's count for {side}", value, minimum=0)
        if n > total:
            raise ValueError(f"omega marks {n} columns of {side}, which has only {total}.")
        blocks[f"{side}_omega"], blocks[f"{side}_gamma"] = slice(0, n), slice(n, total)
    return blocks
