"""This book's own Sphinx extension: chapters, the build record, buttons, scripts and search."""

import datetime
import os
import platform
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

import chapters
import downloads
import plain_text
import problems
import search_index
from repository import Repository
from sphinx.application import Sphinx
from sphinx.config import Config

PACKAGES = ("ilpaper", "numpy", "scipy", "jax", "sympy", "matplotlib", "pandas", "jupyter-book")
EXPLORER_SCRIPTS = (
    "vendor/d3.min.js",
    "vendor/plot.umd.min.js",
    *(f"explorers/{name}.js" for name in ("theory", "parts", "address", "controls")),
)

# A browser may break 1e-06 at its hyphen, or 10 τ before its unit. The other choices pass over what
# is not plain text.
_BREAKABLE_NUMBER = re.compile(
    r"(?P<number>\b\d[\d.]*(?:e-\d+| (?:τ|s|MB|GB)\b)|<span data-quote=[^<]*</span> τ)"
    r"|<script\b.*?</script>|<[^>]*\bmath notranslate[^<]*|<[^>]*>",
    re.DOTALL,
)
# The site's front door. A refresh alone would drop an explorer's settings.
_REDIRECT = """<!doctype html>
<title>Welcome</title>
<script>location.replace("{page}" + location.search + location.hash)</script>
<noscript><meta http-equiv="refresh" content="0; url={page}"></noscript>
"""


def commit(folder: str) -> str:
    """Return the commit being built, and whether the files differ from it."""
    command = ["git", "describe", "--always", "--abbrev=12", "--dirty= (with local changes)"]
    try:
        return subprocess.check_output(command, cwd=folder, text=True, stderr=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError):
        return "unknown: not a git checkout"


def configure(app: Sphinx, config: Config) -> None:
    record = {
        "Commit": commit(str(app.srcdir)).strip(),
        "Date": datetime.date.today().isoformat(),
        "Outputs": "computed for this build" if os.environ.get("ILPAPER_RUNS") else "as stored",
        "Python": platform.python_version(),
        **{name: version(name) for name in PACKAGES},
    }
    table = ["| What | Version |", "|---|---|", *(f"| {k} | {v} |" for k, v in record.items())]
    repository = Repository.configured()
    config.myst_substitutions = {
        "build_record": "\n".join(table),
        "install": repository.install_instructions,
        "requirements": repository.requirements,
        "online": link_repository(repository, config.html_theme_options),
        "problem_notebooks": " · ".join(
            f'<a href="../problems/{path.name}" download>{title}</a>'
            for title, path in problems.chapters().items()
        ),
    }


def link_repository(repository: Repository, options: dict) -> str:
    """Set the theme's buttons for the repository's address, and return a paragraph about it."""
    if not repository.is_on_github:
        options["repository_url"] = ""  # the theme's buttons assume GitHub's layout
        return f"The book's source is at <{repository.address}>." if repository.address else ""
    options["repository_url"] = repository.address
    options["use_repository_button"] = True
    options["launch_buttons"] = {
        "binderhub_url": "https://mybinder.org",
        "colab_url": "https://colab.research.google.com",
        "notebook_interface": "jupyterlab",
    }
    return (
        "The rocket at the top of a chapter opens it on Binder or Colab. On Colab, first run "
        "[the install line](#install) in a new cell, with `%` before it. That may upgrade NumPy, "
        "which Colab has already loaded, so choose *Runtime → Restart session* before you run the "
        "chapter."
    )


def add_explorers(app: Sphinx, page: str, template: str, context: dict, *_: object) -> None:
    """Load explorers/NAME.js, and what it needs, where a page has <div id="NAME-explorer">."""
    names = re.findall(r'<div id="(\w+)-explorer">', context.get("body", ""))
    if names:
        app.add_css_file("explorers/explorers.css")
        for script in *EXPLORER_SCRIPTS, *(f"explorers/{name}.js" for name in names):
            app.add_js_file(script, loading_method="defer")


def _kept_whole(found: re.Match[str]) -> str:
    return f'<span class="unbroken">{found["number"]}</span>' if found["number"] else found[0]


def mend_body(app: Sphinx, page: str, template: str, context: dict, *_: object) -> None:
    if "body" not in context:
        return
    # Docutils fills the bibliography's list with a role that screen readers have dropped.
    body = context["body"].replace('role="doc-biblioentry"', 'role="listitem"')
    # A browser may start a line with the comma that follows a formula, or with the end of "nth".
    formula = r'\(?<span class="math notranslate nohighlight">[^<]*</span>(?:[.,;:?)]+|th\b)'
    body = re.sub(formula, r'<span class="unbroken">\g<0></span>', body)
    body = _BREAKABLE_NUMBER.sub(_kept_whole, body)
    # Outside the chapters a figure would be numbered "Fig. 2", and taken for the paper's.
    context["body"] = re.sub(r'<span class="caption-number">Fig\. \d+ </span>', "", body)


def add_redirect(app: Sphinx, error: Exception | None) -> None:
    if not error:
        page = _REDIRECT.format(page=f"{app.config.root_doc}.html")
        Path(app.outdir, "index.html").write_text(page, encoding="utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", configure, priority=100)
    app.connect("builder-inited", search_index.turn_off_sphinx_search)
    app.connect("source-read", chapters.read)
    app.connect("doctree-read", plain_text.lift_answers)
    app.connect("doctree-read", plain_text.typeset_claims)
    app.connect("doctree-resolved", search_index.collect, priority=900)
    app.connect("html-page-context", add_explorers)
    app.connect("html-page-context", search_index.add_scripts)
    app.connect("html-page-context", mend_body)
    app.connect("build-finished", search_index.write)
    app.connect("build-finished", downloads.write)
    app.connect("build-finished", add_redirect)
    return {"parallel_read_safe": True}
