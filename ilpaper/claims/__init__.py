"""The claims of the sources, each judged by a check, and the checks that a notebook makes."""

from ilpaper.claims.checks import Checks
from ilpaper.claims.table import check_all, markdown, summary

__all__ = ["Checks", "check_all", "markdown", "summary"]
