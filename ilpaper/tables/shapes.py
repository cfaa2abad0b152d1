"""Advice for a table that does not have one named row for each item, from the shape it has."""

from itertools import takewhile

from ilpaper.tables import kinds
from ilpaper.tables.grid import Column
from ilpaper.tables.options import spelled

_MOST_ATTRIBUTES = 4  # with more columns than this, some are surely not the meaning


def refuse_cldf(columns: list[Column]) -> None:
    """Refuse a CLDF table, whose rows have identifiers that would pass for the items' names."""
    by_name = {column.name: column for column in columns}
    value = by_name.get("Form") or by_name.get("Value")
    if value is None or not {"Language_ID", "Parameter_ID"} <= by_name.keys():
        return
    options = {"long": [by_name["Language_ID"], by_name["Parameter_ID"], value]}
    if value.name == "Form":
        options["words"] = [value]
    elif {"Code_ID", "Frequency"} <= by_name.keys():  # a language may have several values
        options["long"][1:] = by_name["Code_ID"], by_name["Frequency"]
    elif "Code_ID" in by_name and any(by_name["Code_ID"].cells):
        options["categorical"] = [value]
    raise ValueError(
        "This is a CLDF table, with a row for each language and parameter. Add "
        f"{spelled(**options)}."
    )


def ways_to_read(columns: list[Column], free: list[Column]) -> str:
    """Say how to read a table whose first `free` text column, with no other use, has repeats."""
    columns = [column for column in columns if column.name]
    texts = [column for column in columns if column is not free[0] and kinds.is_text(column)]
    ways = []
    if long := _long_columns(columns, free[0], texts):
        ways.append(f"If each row gives one feature of an item, add {spelled(long=long)}.")
    if words := list(filter(kinds.nearly_unique, texts)):
        ways.append(f"If the rows are meanings and their words, {_as_language(columns, words)}.")
    if not ways:
        repeating = list(takewhile(lambda column: len(column.counts) < len(column.cells), free))
        ways.append(
            "If each row gives one feature of an item, add --long ITEM FEATURE VALUE. If the rows "
            "are meanings and their words, name the columns in --inputs and --words. If they are "
            f"different items, add {spelled(exclude=repeating)}."
        )
    if distinct := [column for column in texts if len(column.counts) == len(column.cells)]:
        ways.append(f"If {distinct[0].name!r} names the items, make it the first column.")
    ways.append("To merge the rows of each name, add --repeats sum or --repeats mean.")
    return " ".join(ways)


def _long_columns(columns: list[Column], names: Column, texts: list[Column]) -> list[Column]:
    """Return the item, feature and value columns if the table looks long, or else none."""
    if names not in columns:
        return []
    candidates = [(names, feature) for feature in texts[:1]]
    position = columns.index(names)
    if position:
        candidates.append((columns[position - 1], names))  # the items may be numbered
    for item, feature in candidates:
        rows = len(item.cells)
        both_recur = len(item.counts) < rows and len(feature.counts) < rows
        if not both_recur or not _tell_rows_apart([item, feature]):
            continue
        rest = columns[columns.index(feature) + 1 :]
        if not rest:
            return [item, feature]
        values = [column for column in rest if not kinds.is_text(column)] or rest
        if not kinds.nearly_unique(values[0]):
            return [item, feature, values[0]]
    return []


def _as_language(columns: list[Column], words: list[Column]) -> str:
    """Advise reading the table as meanings and words, naming the meaning's columns if it can."""
    # A column that never varies, or that counts the rows, is no part of the meaning.
    meaning = [
        column
        for column in columns
        if column not in words and 1 < len(column.counts) < len(column.cells)
    ]
    if 0 < len(meaning) <= _MOST_ATTRIBUTES and _tell_rows_apart(meaning):
        return f"add {spelled(inputs=meaning, words=words[:1])}"
    return f"name the meaning's columns in --inputs and add {spelled(words=words[:1])}"


def _tell_rows_apart(columns: list[Column]) -> bool:
    rows = list(zip(*(column.cells for column in columns), strict=True))
    return len(set(rows)) == len(rows)
