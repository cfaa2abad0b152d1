"""Cut the book into sections and passages, for the search in _static/search."""

import json
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path

import search_items
from docutils import nodes
from search_items import Item, text_of
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish

SCRIPTS = (
    "vendor/minisearch.js",
    "language_data.js",  # Sphinx's stemmer and stop words
    *(f"search/{name}.js" for name in ("sections", "words", "query", "items", "rank", "results")),
)

_FOLDED = {"tag_check", "tag_solution"}
_PASSAGES = nodes.paragraph, nodes.row, nodes.caption, nodes.term, nodes.literal_block


@dataclass
class Passage:
    """A paragraph, a row of a table or a block of code. A formula stands between \\( and \\)."""

    anchor: str
    text: str
    kind: str  # "prose" is quoted by the sentence, "code" by the line, and "whole" whole


@dataclass
class Section:
    page: str
    chapter: str
    heading: str
    anchor: str
    kind: str  # "opening", "section", "function" or "term"
    passages: list[Passage] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)  # searches that should find it first
    items: list[Item] = field(default_factory=list)


_sections: dict[str, list[Section]] = {}  # under each page's name


class _Cutter:
    """Walks one page, and gives each passage an anchor."""

    def __init__(self, page: str, chapter: str, numbers: dict[str, str]) -> None:
        self.page, self.chapter, self.numbers = page, chapter, numbers
        self.sections: list[Section] = []
        self._anchors: set[str] = set()

    def walk(self, node: nodes.Node, section: Section | None) -> None:
        if not isinstance(node, nodes.Element) or _is_hidden(node):
            return
        if isinstance(node, addnodes.index) and section:
            section.terms += [term for _, term, _, main, _ in node["entries"] if main]
        elif _is_passage(node) and section:
            self._add(node, section)
            if self.page == "book/notation" and isinstance(node.parent, nodes.tbody):
                section.items += search_items.symbols_in(node)
        else:
            if section and (item := search_items.numbered(node, self.numbers)):
                section.items.append(item)
            inner = self._begun_by(node)
            for child in node.children:
                self.walk(child, inner or section)

    def _begun_by(self, node: nodes.Element) -> Section | None:
        """Begin a section, if the node is one, or a function's entry, or a glossary's."""
        # A theorem's body is a section too, but has no title.
        if isinstance(node, nodes.section) and isinstance(node[0], nodes.title):
            kind = "section" if self.sections else "opening"
            heading, anchor = text_of(node[0]), node["ids"][0]
        elif isinstance(node, addnodes.desc) and node[0]["ids"]:
            kind, heading, anchor = "function", node[0]["ids"][0], node[0]["ids"][0]
        elif isinstance(node, nodes.definition_list_item) and node[0]["ids"]:
            kind, heading, anchor = "term", text_of(node[0]), node[0]["ids"][0]
        else:
            return None
        self.sections.append(Section(self.page, self.chapter, heading, anchor, kind))
        return self.sections[-1]

    def _add(self, node: nodes.Element, section: Section) -> None:
        kind = _kind_of(node)
        text = node.astext() if kind == "code" else text_of(node)
        if not text or text == section.heading:
            return
        # Named after its words, so that an address stays good while the passage does.
        anchor = f"p-{zlib.crc32(text.encode()):08x}"
        if anchor in self._anchors:
            anchor += f"-{len(self._anchors)}"
        self._anchors.add(anchor)
        node["ids"].append(anchor)
        section.passages.append(Passage(anchor, text, kind))


def _is_passage(node: nodes.Element) -> bool:
    is_theorem_title = isinstance(node, nodes.title) and "realtype" in node.parent
    return isinstance(node, _PASSAGES) or is_theorem_title


def _kind_of(passage: nodes.Element) -> str:
    if isinstance(passage, nodes.literal_block):
        return "code"
    return "whole" if isinstance(passage.parent, nodes.citation) else "prose"


def _is_hidden(node: nodes.Element) -> bool:
    """Return whether a result could not open with this node in view, or would quote only output."""
    classes = set(node["classes"])
    is_drawing_code = "cell_input" in classes and "tag_drawing" in _classes_above(node)
    return bool(classes & {*_FOLDED, "output", "toctree-wrapper"}) or is_drawing_code


def _classes_above(node: nodes.Element) -> list[str]:
    return [*node["classes"], *_classes_above(node.parent)] if node.parent else []


def collect(app: Sphinx, document: nodes.document, page: str) -> None:
    cutter = _Cutter(page, app.env.titles[page].astext(), search_items.numbers_on(app, page))
    cutter.walk(document, None)
    _sections[page] = cutter.sections


def turn_off_sphinx_search(app: Sphinx) -> None:
    """Write no index of Sphinx's own, but keep its stemmer and stop words in language_data.js."""
    app.builder.search = False
    app.config.html_context |= {
        "search_language_stemming_code": SearchEnglish.js_stemmer_code,
        "search_language_stop_words": json.dumps(sorted(SearchEnglish.stopwords)),
    }


def add_scripts(app: Sphinx, page: str, *_: object) -> None:
    """Load the index on the search page, and on no other."""
    if page == "search":
        for script in app.config.mathjax_path, *SCRIPTS:
            app.add_js_file(script, loading_method="defer")


def write(app: Sphinx, error: Exception | None) -> None:
    """Write the sections as a script, since a page opened from disk may not fetch a file."""
    if not error:
        every = [asdict(section) for page in sorted(_sections) for section in _sections[page]]
        script = f"const SECTIONS = {json.dumps(every, separators=(',', ':'))};\n"
        Path(app.outdir, "_static/search/sections.js").write_text(script, encoding="utf-8")
