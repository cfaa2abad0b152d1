"""The problem notebooks, the vector figures, and the routes through the book."""

import re

import handouts
import nbformat
import problems
import pytest
from support import ROOT

CHAPTERS = list(problems.chapters().values())


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_problem_notebook_has_every_exercise_and_no_answer(path):
    cells = nbformat.read(path, 4).cells
    solutions = [cell.source for cell in cells if "solution" in cell.metadata.get("tags", [])]
    notebook = problems.notebook_for(path)
    nbformat.validate(notebook)
    _, set_up, *rest = notebook.cells
    assert [cell.source for cell in rest[1::2]] == [""] * len(solutions) != []
    assert all(f"**{n}.**" in cell.source for n, cell in enumerate(rest[::2], 1))
    text = "\n".join(cell.source for cell in notebook.cells)
    assert not any(solution.splitlines()[0] in text for solution in solutions)
    assert not set_up.outputs and not re.search(r"\]\((?!http)[\w./]*[#.][\w#-]+\)|<span", text)


def test_an_exercise_brings_the_equation_that_it_names():
    cells = problems.notebook_for(ROOT / "notebooks/collapse.ipynb").cells
    assert r"\alpha_\text{keep} \approx" in cells[2].source and r"e^{2\lambda T}" in cells[2].source


def test_a_chapters_handouts_are_written_and_its_solutions_run(tmp_path):
    assert handouts.write_handouts(ROOT / "notebooks/datasets.ipynb", tmp_path) == []
    chapter = nbformat.read(ROOT / "notebooks/datasets.ipynb", 4)
    drawings = [cell for cell in chapter.cells if "drawing" in cell.metadata.get("tags", [])]
    figures = list(tmp_path.glob("datasets-*.pdf"))
    assert len(figures) == len(drawings) and (tmp_path / "datasets.ipynb").exists()
    assert all(b"/Font" in figure.read_bytes() for figure in figures)


def test_every_route_includes_what_its_chapters_assume():
    welcome = "\n".join(cell.source for cell in nbformat.read(ROOT / "book/welcome.ipynb", 4).cells)
    routes = re.findall(r":::\{admonition\}(.*?):::", welcome, re.DOTALL)
    assert len(routes) == 3
    for route in routes:
        read = re.findall(r"notebooks/(\w+)\.ipynb", route)
        for position, name in enumerate(read):
            opening = nbformat.read(ROOT / f"notebooks/{name}.ipynb", 4).cells[0].source
            assumed = re.findall(r"\((\w+)\.ipynb", opening.partition("*This chapter assumes*")[2])
            assert set(assumed) <= set(read[:position]), name
