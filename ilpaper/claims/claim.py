"""A claim, the check that judges it, and the chapter that shows its evidence."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from types import SimpleNamespace
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

Flag: TypeAlias = bool | np.bool_
Settings: TypeAlias = SimpleNamespace
Evidence: TypeAlias = Literal["symbolic", "numerical"]


class Verdict(StrEnum):
    HOLDS = "holds"
    CONDITIONAL = "holds under a condition"
    SLIP = "slip of the pen"
    CORRECTED = "needs correcting"
    UNRESOLVED = "unresolved"  # the check showed too little, or contradicted itself


@dataclass(frozen=True)
class Finding:
    """What a check found. Each flag must come from a computation that could go either way.

    A flag is true only for what was shown. A proof that fails shows nothing, so no flag may be the
    negation of a proof. To mark a claim down takes a counterexample, and an amendment that passes.
    """

    as_stated: Flag  # the claim was shown as its source words it, under the source's assumptions
    detail: str  # in plain text: what was checked, any amendment, and the numbers found
    counterexample: Flag = False  # a case that those words cover breaks them
    with_condition: Flag = False  # it was shown once the condition in `detail` was granted
    as_intended: Flag = False  # it was shown as the source itself writes it elsewhere
    corrected: Flag = False  # the correction in `detail` was shown
    numbers: Mapping[str, ArrayLike] = field(default_factory=dict)  # those that `detail` quotes

    @property
    def verdict(self) -> Verdict:
        if self.as_stated and not self.counterexample:
            return Verdict.HOLDS
        if self.counterexample and not self.as_stated:
            if self.with_condition:
                return Verdict.CONDITIONAL
            if self.as_intended:
                return Verdict.SLIP
            if self.corrected:
                return Verdict.CORRECTED
        return Verdict.UNRESOLVED


Check: TypeAlias = Callable[[Settings], Finding]


@dataclass(frozen=True)
class Claim:
    """One row of the claims table."""

    where: str  # one or more places in the source; the first decides the row's position
    statement: str  # in our words, as plain text
    on_record: Verdict
    evidence: Evidence
    cell: str  # "page#label", where `(label)=` stands above the evidence in that page of the book
    check: Callable[[], Finding]
    headline: bool = False  # one of the few rows that the claims page opens with


class Chapter:
    """A notebook of the book: the settings that its text describes, and the claims it supports.

    A claim's check runs at these settings, and so does the notebook as it is committed.
    """

    def __init__(self, page: str, **settings: object) -> None:
        self.page = page
        self.settings = Settings(**settings)
        self.claims: dict[str, Claim] = {}

    def claim(
        self,
        where: str,
        statement: str,
        on_record: Verdict,
        evidence: Evidence,
        label: str,
        *,
        headline: bool = False,
    ) -> Callable[[Check], Check]:
        """Return a decorator that records a claim under the name of its check."""

        def add(check: Check) -> Check:
            cell, at_settings = f"{self.page}#{label}", partial(check, self.settings)
            self.claims[check.__name__] = Claim(
                where, statement, on_record, evidence, cell, at_settings, headline
            )
            return check

        return add
