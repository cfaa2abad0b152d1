"""A chapter's exercises as a notebook of problems. Making it runs nothing."""

import re
from pathlib import Path

import nbformat
import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

ROOT = Path(__file__).resolve().parents[2]

_HEADING = "## Exercises"
_FOLDED = {"check", "drawing", "solution"}
_LINK = re.compile(r"\[([^\[\]]+)\]\((?!http)([\w./]*)(?:#([\w-]+))?\)")
_INTRODUCTION = """\
# {title}: problems

These go with the chapter of that name. They need the `ilpaper` package with its `chapters` extra.

Run the set-up first. It is the code that the chapter shows, so it defines the names that the
exercises use. It may take a minute."""


def chapters() -> dict[str, Path]:
    """Return each chapter that has exercises under its title, in the book's order."""
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text())
    paths = (ROOT / f"{entry['file']}.ipynb" for part in toc["parts"] for entry in part["chapters"])
    notebooks = {path: nbformat.read(path, 4) for path in paths if path.exists()}
    return {
        _title(notebook): path
        for path, notebook in notebooks.items()
        if any(cell.source.startswith(_HEADING) for cell in notebook.cells)
    }


def notebook_for(path: Path, *, solved: bool = False) -> NotebookNode:
    """Return one set-up cell, and each exercise with a cell that is empty unless `solved`."""
    chapter = nbformat.read(path, 4)
    first = next(i for i, cell in enumerate(chapter.cells) if cell.source.startswith(_HEADING))
    shown = [
        cell.source
        for cell in chapter.cells[:first]
        if cell.cell_type == "code" and not _FOLDED & set(cell.metadata.get("tags", []))
    ]
    cells = [
        new_markdown_cell(_INTRODUCTION.format(title=_title(chapter))),
        new_code_cell("\n\n\n".join([*shown, 'print("The set-up is done.")'])),
    ]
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
        nbformat.write(notebook_for(path), folder / path.name)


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
