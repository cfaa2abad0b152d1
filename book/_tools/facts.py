"""Find the facts that failed. A notebook goes on after one, but the book must have none."""

from collections.abc import Iterable


def failed(outputs: Iterable[dict]) -> list[str]:
    """Return each line of these outputs that starts with ✗."""
    printed = "".join(output["text"] for output in outputs if output.get("name") == "stdout")
    return [line for line in printed.splitlines() if line.startswith("✗")]


def failed_in(notebook: dict) -> list[str]:
    """Return each such line of a notebook."""
    return [line for cell in notebook["cells"] for line in failed(cell.get("outputs", []))]
