"""A chapter's exercises as a notebook of problems. Making it runs nothing."""

import re
from pathlib import Path

import nbformat
import slicing
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from repository import ROOT, Repository, pages

_HEADING = "## Exercises"
_FOLDED = {"check", "drawing", "solution"}
_LINK = re.compile(r"\[([^\[\]]+)\]\((?!http)([\w./]*)(?:#([\w-]+))?\)")
_INTRODUCTION = """\
# {title}: problems

These go with the chapter {chapter}, which explains every symbol. They need the
`ilpaper` package. {install}

## Set-up

Run these cells first. They are the parts of the chapter's code that the exercises use."""


def chapters() -> dict[str, Path]:
    """Return each chapter that has exercises under its title, in the book's order."""
    paths = (ROOT / f"{page}.ipynb" for page in pages())
    notebooks = {path: nbformat.read(path, 4) for path in paths if path.exists()}
    return {
        _title(notebook): path
        for path, notebook in notebooks.items()
        if any(cell.source.startswith(_HEADING) for cell in notebook.cells)
    }


def notebook_for(path: Path, *, solved: bool = False) -> NotebookNode:
    """Return the set-up, and each exercise with a cell that is empty unless `solved`."""
    chapter = nbformat.read(path, 4)
    first = next(i for i, cell in enumerate(chapter.cells) if cell.source.startswith(_HEADING))
    repository = Repository.configured()
    # The notebook will be saved anywhere, so a relative link would lead nowhere.
    title, link = _title(chapter), repository.link_to(path)
    introduction = _INTRODUCTION.format(
        title=title,
        chapter=f"[{title}]({link})" if link else f"“{title}”",
        install=repository.install_instructions,
    )
    set_up = _set_up(chapter.cells[:first], exercises=chapter.cells[first:])
    cells = [new_markdown_cell(introduction), *map(new_code_cell, set_up)]
    for cell in chapter.cells[first:]:
        if cell.cell_type == "markdown":
            cells.append(new_markdown_cell(_standing_alone(cell.source, path)))
        else:
            cells.append(new_code_cell(cell.source if solved else ""))
    return new_notebook(cells=cells, metadata=chapter.metadata)


def write_all(folder: Path) -> None:
    """Write every chapter's problems into a folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in chapters().values():
        write_one(path, folder)


def write_one(path: Path, folder: Path) -> None:
    """Write a chapter's problems into a folder, under the chapter's own file name."""
    nbformat.write(notebook_for(path), folder / path.name)


def _set_up(body: list[NotebookNode], exercises: list[NotebookNode]) -> list[str]:
    """Return the chapter's visible cells, cut down to what the exercises name or solve with."""
    shown = [
        cell.source
        for cell in body
        if cell.cell_type == "code" and not _FOLDED & set(cell.metadata.get("tags", []))
    ]
    solutions = [cell.source for cell in exercises if cell.cell_type == "code"]
    questions = "\n".join(cell.source for cell in exercises if cell.cell_type == "markdown")
    quoted = " ".join(re.findall(r"`([^`]+)`", questions))
    names = re.findall(r"(?<![\w.])[A-Za-z_]\w*(?![\w=])", quoted)  # but no attribute or keyword
    return slicing.needed(shown, solutions, set(names))


def _title(notebook: NotebookNode) -> str:
    return re.search(r"^# (.*)", notebook.cells[0].source, re.MULTILINE)[1]


def _standing_alone(exercise: str, path: Path) -> str:
    """Turn links into text, since the book is not at hand, and quote the equations they name."""
    equations = []
    for text, file, label in _LINK.findall(exercise):
        if label.startswith("eq-"):
            cells = nbformat.read(path.parent / file if file else path, 4).cells
            prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
            formula = re.search(rf"\$\$([^$]*)\$\$ \({label}\)", prose)[1]
            equations.append(f"For reference, {text}:\n\n$${formula}$$")
    plain = re.sub(r"</?span[^>]*>", "", _LINK.sub(r"\1", exercise))
    return "\n\n".join([plain, *equations])
