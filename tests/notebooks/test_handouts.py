"""The problem notebooks, the vector figures, and the routes through the book."""

import re
import subprocess
import sys

import handouts
import nbformat
import problems
import pytest
import slicing
from repository import Repository
from support import ROOT

CHAPTERS = list(problems.chapters().values())


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_problem_notebook_has_every_exercise_and_no_answer(path):
    cells = nbformat.read(path, 4).cells
    solutions = [cell.source for cell in cells if "solution" in cell.metadata.get("tags", [])]
    notebook = problems.notebook_for(path)
    nbformat.validate(notebook)
    rest = notebook.cells[-2 * len(solutions) :]
    assert [cell.source for cell in rest[1::2]] == [""] * len(solutions) != []
    assert all(f"**{n}.**" in cell.source for n, cell in enumerate(rest[::2], 1))
    text = "\n".join(cell.source for cell in notebook.cells)
    assert not any(solution.splitlines()[0] in text for solution in solutions)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    assert not re.search(r"\]\((?!http)[\w./]*[#.][\w#-]+\)|<span", text)


def test_every_chapter_with_a_solution_has_a_problem_notebook():
    notebooks = ROOT.glob("notebooks/*.ipynb")
    solved = {path for path in notebooks if '"solution"' in path.read_text(encoding="utf-8")}
    assert solved == set(CHAPTERS)


def test_every_solution_finds_its_names_in_its_problem_notebook(tmp_path):
    for path in CHAPTERS:
        nbformat.write(problems.notebook_for(path, solved=True), tmp_path / path.name)
    undefined = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F821", tmp_path]
    found = subprocess.run(undefined, capture_output=True, text=True)
    assert found.returncode == 0, found.stdout


@pytest.mark.parametrize(
    ("address", "chapter"),
    [
        ("", "“{}”"),
        ("https://github.com/a/b", "[{}](https://github.com/a/b/blob/main/notebooks/depth.ipynb)"),
    ],
)
def test_a_problem_notebook_links_to_its_chapter_only_by_a_whole_address(
    monkeypatch, address, chapter
):
    monkeypatch.setattr(Repository, "configured", lambda: Repository(address))
    introduction = problems.notebook_for(ROOT / "notebooks/depth.ipynb").cells[0].source
    title = introduction.removeprefix("# ").partition(": problems")[0]
    assert f"the chapter {chapter.format(title)}, which" in introduction


def test_a_problem_notebook_has_an_install_line_and_only_the_code_in_use(tmp_path):
    problems.write_one(ROOT / "notebooks/noise.ipynb", tmp_path)
    introduction, *cells = nbformat.read(tmp_path / "noise.ipynb", 4).cells
    assert "pip install" in introduction.source
    code = [cell.source for cell in cells if cell.cell_type == "code" and cell.source]
    assert len(code) > 5 and any("def error_of" in cell for cell in code)
    assert not any("def descent" in cell or "def diluted" in cell for cell in code)


@pytest.mark.parametrize(
    ("cells", "later", "expected"),
    [
        (["a = 1\nb = 2", "c = 3"], "b", ["b = 2"]),
        (["a = 1", "a = 2"], "a", ["a = 2"]),
        (["a = 1", "a = a + 1", "a += 1"], "a", None),
        (["rows = []", "for i in 1, 2:\n    rows.append(i)"], "rows", None),
        (["def f():\n    return late", "late = 1"], "f()", None),
        (["seen = {}", "def note(k):\n    seen[k] = 1", "note(2)"], "seen", None),
        (["import jax\n\njax.config.update('x', 1)\nb = 1"], "b", None),
        (["import sympy", "a = 1\nsympy.sqrt(a)"], "1", ["import sympy"]),
        (
            ["x = 1", "# why\ny = [x for x in 'ab']  # so"],
            "y",
            ["# why\ny = [x for x in 'ab']  # so"],
        ),
    ],
)
def test_slicing_keeps_just_what_later_code_depends_on(cells, later, expected):
    assert slicing.needed(cells, [later], set()) == (expected or cells)


def test_an_exercise_brings_the_equation_that_it_names():
    cells = problems.notebook_for(ROOT / "notebooks/collapse.ipynb").cells
    first = next(cell.source for cell in cells if "**1.**" in cell.source)
    assert r"\alpha_\text{keep} \approx" in first and r"e^{2\lambda T}" in first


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
    assert len(routes) == 4
    for route in routes:
        read = re.findall(r"notebooks/(\w+)\.ipynb", route)
        for position, name in enumerate(read):
            opening = nbformat.read(ROOT / f"notebooks/{name}.ipynb", 4).cells[0].source
            assumed = re.findall(r"\((\w+)\.ipynb", opening.partition("*This chapter assumes*")[2])
            assert set(assumed) <= set(read[:position]), name
