"""A claim of the sources, and the check that judges it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

Flag: TypeAlias = bool | np.bool_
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


Check: TypeAlias = Callable[[], Finding]


@dataclass(frozen=True)
class Claim:
    """One row of the claims table."""

    where: str  # one or more places in the source
    statement: str  # in our words, as plain text
    on_record: Verdict
    evidence: Evidence
    cell: str  # "page#label", where `(label)=` stands above the evidence in that page of the book
    check: Check
    headline: bool = False  # one of the few rows that the claims page opens with


def _claim(
    evidence: Evidence, where: str, on_record: Verdict, cell: str, *, headline: bool = False
) -> Callable[[Check], Claim]:
    """Return a decorator that turns a check into a claim, whose statement is its docstring."""

    def from_check(check: Check) -> Claim:
        statement = " ".join((check.__doc__ or "").split())
        return Claim(where, statement, on_record, evidence, cell, check, headline)

    return from_check


symbolic = partial(_claim, "symbolic")
numerical = partial(_claim, "numerical")
