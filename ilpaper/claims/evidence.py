"""The SymPy that several checks share."""

import sympy as sp


def is_zero(value: sp.Expr) -> bool:
    """Return whether SymPy can reduce an expression to zero."""
    return sp.simplify(value) == 0


def is_positive(value: sp.Expr) -> bool:
    """Return whether the symbols' assumptions make an expression positive."""
    return bool(sp.factor(value).is_positive)
