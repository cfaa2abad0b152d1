"""A proof as a list of steps, each of which SymPy either establishes or does not."""

from collections.abc import Mapping
from dataclasses import dataclass

import sympy as sp

from ilpaper.proofs.typeset import factored, latex


@dataclass(frozen=True)
class Step:
    """A sentence and its displayed formula. `established` is None where nothing is claimed."""

    text: str
    latex: str
    established: bool | None = None


@dataclass(frozen=True, repr=False)
class Proof:
    """The outcome of a symbolic check. A notebook shows its steps as typeset mathematics.

    Attributes:
        claim: What was to be proved.
    """

    claim: str
    _steps: tuple[Step, ...]

    @property
    def holds(self) -> bool:
        """Whether SymPy established every step. ``False`` means only that it found no proof."""
        checks = [step.established for step in self._steps if step.established is not None]
        return bool(checks) and all(checks)

    def __bool__(self) -> bool:
        return self.holds

    def __repr__(self) -> str:
        return " ".join(self._outcome())

    def _repr_markdown_(self) -> str:
        parts = []
        for step in self._steps:
            stuck = " **SymPy could not show this.**" if step.established is False else ""
            parts.append(f"{step.text}{stuck}\n\n$$\n{step.latex}\n$$")
        verdict, claim = self._outcome()
        return "\n\n".join([*parts, f"**{verdict}** {claim}"])

    def _outcome(self) -> tuple[str, str]:
        if self.holds:
            return "Proved:", self.claim
        return "No proof found", f"of “{self.claim.rstrip('.')}”. It may be true or false."


def shown(text: str, name: str, value: sp.Expr) -> Step:
    """Return a step that displays `name` = `value` and claims nothing."""
    return Step(text, f"{name} = {latex(value)}")


def vanishes(text: str, name: str, value: sp.Expr) -> Step:
    """Return a step that stands if `value` reduces to exactly zero."""
    remainder = _reduced(value)
    return Step(text, f"{name} = {latex(factored(remainder))}", remainder == 0)


def agrees(text: str, name: str, value: sp.Expr, other: sp.Expr) -> Step:
    """Return a step that displays `name` = `value`, and stands if `other` is equal to it."""
    formula = f"{name} = {latex(value)}"
    if _reduced(value - other) == 0:
        return Step(text, formula, True)
    return Step(text, rf"{formula} \overset{{?}}{{=}} {latex(other)}", False)


def positive(
    text: str, name: str, value: sp.Expr, *, given: Mapping[sp.Symbol, sp.Expr] | None = None
) -> Step:
    """Return a step that stands if the symbols' assumptions alone make `value` positive.

    `given` adds inequalities, by writing each larger symbol as the smaller plus a positive gap.
    The step still displays `value` in its own symbols.
    """
    signed = sp.factor(value.subs(given or {}, simultaneous=True))
    established = bool(signed.is_positive)
    sign = "> 0" if established else r"\overset{?}{>} 0"
    return Step(text, f"{name} = {latex(factored(value))} {sign}", established)


def _reduced(value: sp.Expr) -> sp.Expr:
    """Return `value` in lowest terms, calling the slow `simplify` only where it could help."""
    lowest = sp.factor(value)
    return lowest if lowest.is_rational_function() else sp.factor(sp.simplify(value))


def expression(candidate: object, default: sp.Expr | None = None) -> sp.Expr:
    """Return a caller's formula, or the paper's if there is none."""
    if candidate is None and default is not None:
        return default
    if not isinstance(candidate, sp.Expr):
        raise TypeError(
            f"Expected a SymPy expression in the symbols of ilpaper.proofs.paper: {candidate!r}"
        )
    return candidate
