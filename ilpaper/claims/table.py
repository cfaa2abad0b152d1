"""Run every claim's check, and set out the verdicts in the order of the sources."""

import html
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from ilpaper.claims.book import CHAPTERS
from ilpaper.claims.claim import Claim, Finding, Verdict

_SLIDES = "The slides on semantic development"
_TOPICS = {
    "The abstract and Figure 1": ["Abstract", "Fig. 1"],
    "The dynamics": ["§2", "Eq. 1", "Eq. 2"],
    "Generations and depth": ["§3.1", "Thm 3.1", "§3.2", "Eq. 3"],
    "The space of datasets": ["§3.3", "Obs. 3.2"],
    "Appendix A: one learner": ["App. A", "Eq. 4", "Eq. 5"],
    "Appendices B and C: the proofs": ["App. B", "App. C"],
    "Appendix D: the simulations": ["App. D", "Fig. 2", "Eq. 6"],
}
_PLACES = {place: topic for topic, places in _TOPICS.items() for place in places}

_HEADER = "| Verdict | Claim, and what we found |", "|---|---|"

# A sign and a colour each, so that neither has to be told apart alone.
_BADGES = {
    Verdict.HOLDS: ("✓", "holds"),
    Verdict.CONDITIONAL: ("◐", "conditional"),
    Verdict.SLIP: ("✎", "slip"),
    Verdict.CORRECTED: ("✗", "corrected"),
}


class Row(NamedTuple):
    """A claim, and what its check found just now."""

    topic: str
    claim: Claim
    finding: Finding

    @property
    def as_recorded(self) -> bool:
        return self.finding.verdict == self.claim.on_record


def check_all() -> list[Row]:
    """Run the check of every claim, and return the rows of the claims table.

    A row's ``as_recorded`` says whether its verdict is the one on record. A check that raises is
    our fault, so it leaves its claim unresolved.
    """
    claims = [claim for chapter in CHAPTERS.values() for claim in chapter.claims.values()]
    rows = []
    for claim in sorted(claims, key=_position):
        try:
            finding = claim.check()
        except Exception as error:
            finding = Finding(False, f"The check itself failed: {error!r}")
        rows.append(Row(_PLACES.get(_place(claim), _SLIDES), claim, finding))
    return rows


def markdown(rows: list[Row]) -> str:
    """Return these rows as a Markdown table, refusing any whose verdict is not on record."""
    _require_as_recorded(rows)
    lines = [*_HEADER]
    for topic, group in groupby(rows, key=lambda row: row.topic):
        lines += [f"| | **{topic}** |", *map(_line, group)]
    return "\n".join(lines)


def summary(rows: list[Row]) -> str:
    """Return, as Markdown, how many claims get each verdict, and the few rows that matter most."""
    _require_as_recorded(rows)
    found = Counter((row.topic == _SLIDES, row.finding.verdict) for row in rows)
    counts = ["| Verdict | Claims in the paper | In the slides |", "|---|--:|--:|"]
    for verdict in _BADGES:
        counts.append(f"| {_badge(verdict)} | {found[False, verdict]} | {found[True, verdict]} |")
    headlines = [_line(row) for row in rows if row.claim.headline]
    return "\n".join([*counts, "", "These rows matter most.", "", *_HEADER, *headlines])


def _require_as_recorded(rows: list[Row]) -> None:
    surprises = [row for row in rows if not row.as_recorded]
    if surprises:
        raise AssertionError(f"These verdicts differ from the record: {surprises}")


def _line(row: Row) -> str:
    claim, finding = row.claim, row.finding
    link = f"[{claim.evidence.capitalize()} evidence](../{claim.cell.replace('#', '.ipynb#')})"
    text = f"**{claim.where}.** {claim.statement}<br>*{finding.detail}* {link}"
    escaped = text.replace("|", r"\|")
    return f"| {_badge(finding.verdict)} | {escaped} |"


def _badge(verdict: Verdict) -> str:
    sign, style = _BADGES[verdict]
    return f'<span class="verdict {style}">{sign} {html.escape(verdict)}</span>'


def _place(claim: Claim) -> str:
    return claim.where.partition(", ")[0]


def _position(claim: Claim) -> int:
    """Return where the claim stands in the paper. The slides come after it."""
    places = list(_PLACES)
    if _place(claim) in places:
        return places.index(_place(claim))
    if not claim.where.startswith("Slides"):
        raise ValueError(f"{claim.where!r} is not a place in the sources. Choose from {places}.")
    return len(places)
