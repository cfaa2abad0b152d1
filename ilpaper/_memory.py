"""Refuse work that would not fit in the memory that this process may use."""

import contextlib
import functools
import os
from collections.abc import Iterator
from pathlib import Path


def fits_in_memory(entries: float, what: str, way_out: str) -> None:
    """Refuse, before allocating, work whose float64 entries would fill over half of memory."""
    allowed = _available() / 2
    if 8 * entries > allowed:
        needed = f"about {8 * entries / 1e9:,.1f} GB" if entries < 1e14 else "over a million GB"
        raise ValueError(
            f"{what} would need {needed} of memory, and the limit is half of what this process "
            f"may use, {allowed / 1e9:.1f} GB. {way_out}"
        )


@functools.cache
def _available(root: Path = Path("/")) -> int:
    """Return the bytes that this process may use, or 16 GB if the system will not say."""
    total = 16 * 10**9
    with contextlib.suppress(AttributeError, OSError, ValueError):
        total = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    for file in _limit_files(root):
        with contextlib.suppress(OSError, ValueError):  # it is absent, or says "max"
            total = min(total, int(file.read_text()))
    return total


def _limit_files(root: Path) -> Iterator[Path]:
    """Yield each file in which a Linux control group might limit this process's memory.

    Containers and SLURM set their limits there, on the process's own group or on one above it.
    """
    try:
        memberships = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for membership in memberships:
        _, controllers, path = membership.split(":", 2)
        group = Path(path.lstrip("/"))
        for folder in group, *group.parents:
            if not controllers:  # version 2
                yield root / "sys/fs/cgroup" / folder / "memory.max"
            elif "memory" in controllers.split(","):
                yield root / "sys/fs/cgroup/memory" / folder / "memory.limit_in_bytes"
