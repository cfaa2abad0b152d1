"""The layout of a long table, which has a row for each item and feature."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ilpaper.tables import limits, missing, numerals
from ilpaper.tables.grid import Column, Grid, text
from ilpaper.tables.layout import Layout, feature_columns, without
from ilpaper.tables.options import Names, Options, find, listed, spelled
from ilpaper.tables.vectors import Coding


def arrange(grid: Grid, options: Options) -> Layout:
    """Give each feature a column of its own. The other options may then name the features."""
    named = listed(grid.columns, "long", options.long)
    grid.require_headings(named)
    if len(named) not in (2, 3) or len(set(named)) < len(named):
        raise ValueError(
            "long takes three different columns: the item, the feature and the value. Leave out "
            f"the value if every listed pair counts as 1. The columns are {grid.names}."
        )
    item, feature = named[:2]
    value = named[2] if len(named) == 3 else Column("", np.full(len(grid.rows), 1.0), grid.rows, "")
    items, owners = _spread(item, feature, value)
    features = list(owners)
    if options.repeats == "error":
        _refuse_repeats(items, owners)
    others = [column for column in grid.columns if column not in named]

    def chosen(option: str, names: Names) -> list[Column]:
        """Return the features that an option names. The value column stands for them all."""
        found = find([*features, *grid.columns], option, names)
        for column in found:
            if column in grid.columns and column is not value and option != "exclude":
                raise ValueError(
                    f"{option} names {column.name!r}, but with long it must name features, such "
                    f"as {features[0].name!r}."
                )
        return features if value in found else [column for column in found if column in features]

    literal = set(find([*features, *grid.columns], "categorical", options.categorical))
    for column, what in (item, "item"), (feature, "feature"):
        if column not in literal:
            missing.require_clear_names(column, what)
    categorical = set(features) if value in literal else literal & set(features)
    excluded = chosen("exclude", options.exclude)
    inputs = without(chosen("inputs", options.inputs), excluded, "inputs")
    outputs = without(chosen("outputs", options.outputs), excluded, "outputs")
    words = without(chosen("words", options.words), excluded, "words")
    spare = [column for column in features if column not in excluded]
    outputs = feature_columns(outputs, words, inputs, spare)

    pairs = len(items) * len(features)
    if absent := pairs - sum(len(np.unique(given)) for given in owners.values()):
        grid.notes.append(f"No row gives {absent:,} of the {pairs:,} pairs, so they count as 0.")
    columns = [item, *features, *others]
    return Layout(items, columns, item, inputs, outputs, set(words), categorical, literal, owners)


def refuse_lone_typo(layout: Layout, coded: dict[Column, Coding]) -> None:
    """Refuse text among numeric values where its feature has no other value to judge it by."""
    judged = [column for column in layout.used if column not in layout.words]
    counts = [pair for column in judged for pair in coded[column].known.counts.items()]
    votes = (n if numerals.is_number(cell) else -n for cell, n in counts if text(cell) != "0")
    if sum(votes) <= 0:  # a 0 has no vote, since it may be a sign
        return
    for column in judged:
        if len(coded[column].known.counts) > 1 or column in layout.categorical:
            continue
        if coded[column].kind in ("sign", "category"):
            raise ValueError(
                f"{coded[column].known.cite(0)} is not a plain, finite number, as most values are. "
                "Correct it, or delete the row to make it 0. If it is a category, add "
                f"{spelled(categorical=[column])}."
            )


def _spread(
    item: Column, feature: Column, value: Column
) -> tuple[list[str], dict[Column, NDArray[np.int_]]]:
    """Return the items, and each feature's column with its cells' items, in order of appearance."""
    missing.require_names(item, "item")
    missing.require_names(feature, "feature")
    item_of, items = pd.factorize(np.array(item.labels(), object))
    if len(items) < 2:
        raise ValueError(
            f"Column {item.name!r} names only one item, and at least two are needed. long takes "
            "the item's column first, then the feature's, then the value's."
        )
    rows_of: dict[str, list[int]] = {}
    for row, trait in enumerate(feature.labels()):
        rows_of.setdefault(trait, []).append(row)
    limits.require(len(rows_of), limits.ENCODED_COLUMNS, "features")
    return items.tolist(), {
        replace(value.taking(rows), name=trait, noun="feature"): item_of[rows]
        for trait, rows in rows_of.items()
    }


def _refuse_repeats(items: list[str], owners: dict[Column, NDArray[np.int_]]) -> None:
    for column, given in owners.items():
        item = np.bincount(given).argmax()
        first, *others = np.flatnonzero(given == item).tolist()
        if others:
            raise ValueError(
                f"Rows {column.rows[first]} and {column.rows[others[0]]} both give {column.name!r} "
                f"for {items[item]!r}. Delete one or, to combine repeated pairs, add --repeats sum "
                "or --repeats mean (in Python, repeats='sum')."
            )
