"""Write a command's files completely or not at all."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path


@contextlib.contextmanager
def staged(folder: Path, names: Sequence[str]) -> Iterator[list[Path]]:
    """Yield scratch paths, and move them into `folder` only once all have been written."""
    for name in names:
        if (folder / name).is_dir():
            raise ValueError(f"{folder / name} is a folder. Move it, or write somewhere else.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(dir=folder, prefix=".ilpaper-")
    except OSError as error:
        raise ValueError(
            f"Cannot write into {folder} ({error.strerror}). Choose a folder you can write to."
        ) from None
    with scratch:
        try:
            yield [Path(scratch.name, name) for name in names]
            for name in names:
                Path(scratch.name, name).replace(folder / name)
        except Exception as error:
            cause = _interruption(error)
            if cause is None:
                raise
            if isinstance(cause, KeyboardInterrupt):
                raise cause from None
            raise ValueError(
                f"Cannot write {', '.join(names)} into {folder} ({cause.strerror or cause}). Make "
                "room there, or write somewhere else."
            ) from None


def _interruption(error: BaseException | None) -> OSError | KeyboardInterrupt | None:
    """Return what stopped the writing. Matplotlib may fail again while it closes a PDF."""
    while error is not None:
        if isinstance(error, OSError | KeyboardInterrupt):
            return error
        error = error.__context__
    return None
