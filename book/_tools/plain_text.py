"""Typeset what had to be written as plain text: the solutions' comments, and the claims."""

import re

from docutils import nodes
from sphinx.application import Sphinx

_OPENING_COMMENT = re.compile(r"(?:# .*\n)+")
_SCRIPT = re.compile(r"(?<=[πλδ])\d\b|(?<=\b\w)_[a-z]\b|\^\w")  # as in π0, k_x and o^i


def _with_scripts(text: str) -> list[nodes.Node]:
    """Return the text with real subscripts and superscripts."""
    first, *rest = _SCRIPT.split(text)
    parts: list[nodes.Node] = [nodes.Text(first)]
    for script, after in zip(_SCRIPT.findall(text), rest, strict=True):
        kind = nodes.superscript if script.startswith("^") else nodes.subscript
        parts += [kind(text=script[-1]), nodes.Text(after)]
    return parts


def lift_answers(app: Sphinx, page: nodes.document) -> None:
    """Set the comment that opens each solution as a paragraph, so that it fits any screen."""
    for cell in list(page.findall(nodes.container)):
        if "tag_solution" not in cell["classes"]:
            continue
        block = cell.next_node(nodes.literal_block)
        if comment := _OPENING_COMMENT.match(block.rawsource):
            answer = " ".join(line.removeprefix("# ") for line in comment[0].splitlines())
            code = block.rawsource[comment.end() :].lstrip()
            prose = nodes.paragraph("", "", *_with_scripts(answer), classes=["answer"])
            block.replace_self([prose, nodes.literal_block(code, code, **block.attributes)])


def typeset_claims(app: Sphinx, page: nodes.document) -> None:
    """Give subscripts to the claims tables, whose text is also printed in a terminal."""
    if app.env.docname == "book/claims":
        for table in page.findall(nodes.table):
            for text in list(table.findall(nodes.Text)):
                text.parent.replace(text, _with_scripts(str(text)))
