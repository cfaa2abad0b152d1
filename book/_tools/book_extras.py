"""This book's own Sphinx extension: chapters, the build record, launch buttons and scripts."""

import datetime
import os
import platform
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

import chapters
import plain_text
import problems
from sphinx.application import Sphinx
from sphinx.config import Config

PACKAGES = ("ilpaper", "numpy", "scipy", "jax", "sympy", "matplotlib", "pandas", "jupyter-book")
EXPLORER_SCRIPTS = (
    "vendor/d3.min.js",
    "vendor/plot.umd.min.js",
    *(f"explorers/{name}.js" for name in ("theory", "parts", "address", "controls")),
)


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
    config.myst_substitutions = {
        "build_record": "\n".join(table),
        "online": link_repository(config.html_theme_options),
        "problem_notebooks": " · ".join(
            f'<a href="../problems/{path.name}" download>{title}</a>'
            for title, path in problems.chapters().items()
        ),
    }


def link_repository(options: dict) -> str:
    """Set the theme's buttons for the repository's address, and return a paragraph about it."""
    address = (options.get("repository_url") or "").strip().rstrip("/").removesuffix(".git")
    # An address for cloning, such as git@host:owner/name, names the same page on the web.
    address = re.sub(r"^(?:ssh://)?git@([^:/]+)(?::\d+/|[:/])", r"https://\1/", address)
    on_github = re.fullmatch(r"https?://(?:www\.)?github\.com/([^/]+/[^/]+)", address)
    if not on_github:
        options["repository_url"] = ""  # the theme's buttons assume GitHub's layout
        return f"The book's source is at <{address}>." if address else ""
    address = f"https://github.com/{on_github[1]}"
    options["repository_url"] = address
    options["use_repository_button"] = True
    options["launch_buttons"] = {
        "binderhub_url": "https://mybinder.org",
        "colab_url": "https://colab.research.google.com",
        "notebook_interface": "jupyterlab",
    }
    return (
        "The rocket at the top of a chapter opens it on Binder or Colab. On Colab, first run "
        f'`%pip install "ilpaper[chapters] @ git+{address}"` in a new cell. That may upgrade '
        "NumPy, which Colab has already loaded, so choose *Runtime → Restart session* before you "
        "run the chapter."
    )


def add_explorers(app: Sphinx, page: str, template: str, context: dict, *_: object) -> None:
    """Load explorers/NAME.js, and what it needs, where a page has <div id="NAME-explorer">."""
    names = re.findall(r'<div id="(\w+)-explorer">', context.get("body", ""))
    if names:
        app.add_css_file("explorers/explorers.css")
        for script in *EXPLORER_SCRIPTS, *(f"explorers/{name}.js" for name in names):
            app.add_js_file(script, loading_method="defer")


def add_search(app: Sphinx, page: str, *_: object) -> None:
    if page == "search":
        for script in app.config.mathjax_path, "search.js":
            app.add_js_file(script, loading_method="defer")


def mend_body(app: Sphinx, page: str, template: str, context: dict, *_: object) -> None:
    if "body" not in context:
        return
    # Docutils fills the bibliography's list with a role that screen readers have dropped.
    body = context["body"].replace('role="doc-biblioentry"', 'role="listitem"')
    # A browser may start a line with the comma that follows a formula.
    formula = r'\(?<span class="math notranslate nohighlight">[^<]*</span>[.,;:?)]+'
    body = re.sub(formula, r'<span class="unbroken">\g<0></span>', body)
    # Outside the chapters a figure would be numbered "Fig. 2", and taken for the paper's.
    context["body"] = re.sub(r'<span class="caption-number">Fig\. \d+ </span>', "", body)


def add_problems(app: Sphinx, error: Exception | None) -> None:
    if not error:
        problems.write_all(Path(app.outdir, "problems"))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", configure, priority=100)
    app.connect("source-read", chapters.read)
    app.connect("doctree-read", plain_text.lift_answers)
    app.connect("doctree-read", plain_text.typeset_claims)
    app.connect("html-page-context", add_explorers)
    app.connect("html-page-context", add_search)
    app.connect("html-page-context", mend_body)
    app.connect("build-finished", add_problems)
    return {"parallel_read_safe": True}
