"""What the book cites by name, for the search: theorems, equations, figures and symbols."""

import re
from dataclasses import dataclass

from docutils import nodes
from sphinx.application import Sphinx

_FIRST_LETTER = re.compile(r"\\[A-Za-z]+|[A-Za-z]")


@dataclass
class Item:
    anchor: str
    text: str  # what a result quotes
    names: list[str]  # the searches that find it, from the most exact to the loosest
    kind: str = "whole"  # as for a passage


def text_of(node: nodes.Node) -> str:
    r"""Return a node's text on one line, with each formula between \( and \)."""
    return " ".join(_text(node).split())


def _text(node: nodes.Node) -> str:
    if isinstance(node, nodes.math):
        return rf"\({node.astext()}\)"
    if isinstance(node, nodes.math_block):
        return rf"\(\displaystyle {node.astext()}\)"
    if isinstance(node, nodes.raw):
        return ""
    if isinstance(node, nodes.Text):
        return node.astext()
    parts = map(_text, node.children)
    return " · ".join(filter(None, parts)) if isinstance(node, nodes.row) else "".join(parts)


def numbers_on(app: Sphinx, page: str) -> dict[str, str]:
    """Return the number of each theorem, equation and figure in a chapter, under its anchor."""
    return {
        anchor: ".".join(map(str, number))
        for numbers in app.env.toc_fignumbers.get(page, {}).values()
        for anchor, number in numbers.items()
        if len(number) > 1  # outside the chapters, no number is shown
    }


def numbered(node: nodes.Element, numbers: dict[str, str]) -> Item | None:
    """Return the item that a node is, if it has a number. A bare number is first an equation's."""
    if not node["ids"] or node["ids"][0] not in numbers:
        return None
    anchor = node["ids"][0]
    number = numbers[anchor]
    if isinstance(node, nodes.math_block):
        return Item(anchor, f"({number}) {text_of(node)}", [number, f"Equation {number}"])
    if isinstance(node, nodes.figure):
        caption = text_of(node.next_node(nodes.caption))
        return Item(anchor, f"Fig. {number}: {caption}", [f"Figure {number}", number], "prose")
    label = f"{node['realtype'].title()} {number}"
    title = text_of(node.next_node(nodes.title))
    return Item(anchor, f"{label} {title}", [label, title, f"{label} {title}", number])


def symbols_in(row: nodes.row) -> list[Item]:
    """Return each symbol of a row in the notation: in full, less its mode's index, and bare."""
    items = []
    for formula in row[0].findall(nodes.math):
        symbol = formula.astext()
        unindexed = re.sub(r"[_^]\\alpha|\(t\)", "", symbol)
        bare = _FIRST_LETTER.search(symbol.removeprefix(r"\hat"))[0]
        items.append(Item(row["ids"][-1], text_of(row), [symbol, unindexed, bare]))
    return items
