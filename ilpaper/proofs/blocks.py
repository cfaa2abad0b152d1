"""The modes of every dataset in the space, from its block structure."""

from collections.abc import Mapping, Sequence
from itertools import product

import sympy as sp

from ilpaper.data.builtin import compositional_dataset
from ilpaper.proofs import paper
from ilpaper.proofs.paper import k_x, k_y, n_x, n_y, r
from ilpaper.proofs.proof import Proof, Step, agrees, expression, shown, vanishes

_P = sp.Symbol("P", positive=True)
_BIT_VALUES = (-1, 1)
_KINDS = ("a bit with a word", "a bit with no word", "orthogonal to every bit")
_COUNTS = (n_y, n_x - n_y, 2**n_x - n_x)
_STRENGTHS = (paper.pi_1, paper.pi_2, paper.pi_3)
# Row and column of each block in a 2 × 2 matrix, output first.
_ENTRIES = {
    "omega_to_omega": (0, 0),
    "gamma_to_omega": (0, 1),
    "omega_to_gamma": (1, 0),
    "gamma_to_gamma": (1, 1),
}


def _bit_products() -> tuple[sp.Expr, sp.Expr]:
    """Return a bit's inner product with itself and with another bit, over all P objects.

    Every combination of bits is one object, so each value of a bit is equally common, and so is
    each pair of values of two bits.
    """
    squares = [a * a for a in _BIT_VALUES]
    products = [a * b for a, b in product(_BIT_VALUES, repeat=2)]
    return _P * sum(squares) / len(squares), _P * sum(products) / len(products)


def _energies(bits: sp.Expr, copies: sp.Expr, group: int, groups_held: int) -> sp.Matrix:
    """Return the squared lengths, in Ω and in Γ, of X or Y times a group's Walsh vector.

    The matrix has `bits` rows of bits, which are those of the first `groups_held` groups, and then
    `copies` copies of r times the identity.
    """
    same, different = _bit_products()
    if group == 2:  # orthogonal to every bit, by definition
        in_omega = sp.Integer(0)
    elif group < groups_held:  # one of the rows, divided by its length
        in_omega = (same**2 + (bits - 1) * different**2) / same
    else:
        in_omega = bits * different**2 / same
    return sp.Matrix([in_omega, copies * r**2])


def _walsh_energies(group: int) -> tuple[sp.Matrix, sp.Matrix]:
    """Return the energies, in Ω and in Γ, of Xq and Yq for a unit Walsh vector q of a group."""
    return _energies(n_x, k_x, group, groups_held=2), _energies(n_y, k_y, group, groups_held=1)


def _orthogonality() -> list[Step]:
    """Return the steps which show that the Walsh vectors give an SVD."""
    same, different = _bit_products()
    # Of a matrix's n rows of bits, m are q's bit or the other vector's. Then come k identities.
    n, m, k = sp.symbols("n m k")
    overlap = (m * same * different + (n - m) * different**2 + k * r**2 * different) / same
    return [
        shown(
            r"A bit $b_i$ is a vector of $\pm 1$ over the $P = 2^{n_x}$ objects, so",
            r"b_i \cdot b_i",
            same,
        ),
        vanishes(
            "Two different bits take each pair of signs equally often, so they are orthogonal:",
            r"b_i \cdot b_j = \frac{P}{4} \sum_{\sigma, \sigma' = \pm 1} \sigma\sigma'",
            different,
        ),
        vanishes(
            "The bits and their products are the Walsh (parity) vectors. Scaled to unit length, "
            "they are an orthonormal basis. For two different ones, $q$ and $q'$, each term below "
            "has a factor of zero, and likewise for $Y$:",
            r"Xq \cdot Xq' = \sum_i (b_i \cdot q)(b_i \cdot q') + k_x r^2\, q \cdot q'",
            overlap,
        ),
        Step(
            "So these sums are an eigendecomposition and an SVD, which share the vectors $Xq$:",
            r"\Sigma^x = \frac1P \sum_q Xq\,(Xq)^\top, \qquad "
            r"\Sigma^{yx} = \frac1P \sum_q Yq\,(Xq)^\top",
        ),
    ]


def spectrum(
    singular_values: Sequence[sp.Expr] | None = None, variances: Sequence[sp.Expr] | None = None
) -> Proof:
    """Derive λ and δ for symbolic parameters, and check the three given values of each."""
    lams = _three(singular_values, paper.singular_values)
    deltas = _three(variances, paper.input_variances)
    steps = _orthogonality()
    for group, kind in enumerate(_KINDS):
        energy_in, energy_out = (sum(parts) for parts in _walsh_energies(group))
        lam, delta = (values[group].subs(2**n_x, _P) for values in (lams, deltas))
        steps += [
            agrees(
                f"For a Walsh vector that is {kind}, adding up the squares of $Xq$ gives",
                rf"\delta_{group + 1} = \frac{{\lVert Xq \rVert^2}}{{P}}",
                energy_in / _P,
                delta,
            ),
            agrees(
                "and with those of $Yq$,",
                rf"\lambda_{group + 1} = \frac{{\lVert Xq \rVert \, \lVert Yq \rVert}}{{P}}",
                sp.sqrt(energy_in * energy_out) / _P,
                sp.factor(lam, deep=True),
            ),
        ]
    return Proof("the three values of λ and of δ, and that Σx and Σyx share V.", tuple(steps))


def block_norms(candidates: Mapping[str, sp.Expr] | None = None) -> Proof:
    """Derive the four block norms for symbolic parameters, and check Equations 6 to 9.

    Args:
        candidates: Formulas to check instead, under the keys of ``paper.block_norms``.
    """
    candidates = paper.block_norms if candidates is None else candidates
    if not candidates or set(candidates) - set(_ENTRIES):
        raise ValueError(f"The candidates' keys must be among {list(_ENTRIES)}.")
    steps = []
    for name, formula in candidates.items():
        row, column = _ENTRIES[name]
        derived = sp.Integer(0)
        for group, (count, strength) in enumerate(zip(_COUNTS, _STRENGTHS, strict=True)):
            x, y = _walsh_energies(group)
            derived += count * strength**2 * (x[column] / sum(x)) * (y[row] / sum(y))
        source, sink = name.title().split("_To_")
        steps.append(
            agrees(
                rf"From $\{source}$ to $\{sink}$, summing over the modes gives",
                rf"\lVert W_{{\{source}\to\{sink}}}\rVert^2",
                derived.subs(2**n_x, _P),
                expression(formula).subs(2**n_x, _P) ** 2,
            )
        )
    return Proof("the block norms, for all parameters.", tuple(steps))


def exact_matrices(*, n_x: int = 3, n_y: int = 2, k_x: int = 3, k_y: int = 1, r: int = 2) -> Proof:
    """Confirm λ, δ, the multiplicities and Equations 6 to 9 on one dataset's rational matrices.

    This uses the whole matrices, with no appeal to their block structure, and no rounding.
    """
    settings = {"n_x": n_x, "n_y": n_y, "k_x": k_x, "k_y": k_y, "r": r}
    data = compositional_dataset(n_x=n_x, n_y=n_y, k_x=k_x, k_y=k_y, r=r)
    if data.x.size > 10_000:
        raise ValueError(f"Exact arithmetic on {data} would take minutes. Lower n_x or k_x.")
    at = {getattr(paper, name): sp.Rational(value) for name, value in settings.items()}
    x, y = (sp.Matrix(table).applyfunc(sp.Rational).T for table in (data.x, data.y))
    sigma_x, sigma_yx = x * x.T / x.cols, y * x.T / x.cols
    gram, z = sigma_yx * sigma_yx.T, sp.Symbol("z")
    squares = [value.subs(at) ** 2 for value in paper.singular_values]
    counts = [count.subs(at) for count in _COUNTS]
    claimed = z ** (y.rows - x.cols) * sp.prod(
        (z - s) ** c for s, c in zip(squares, counts, strict=True)
    )
    parts = []  # each group's part of Σyx, cut out by a polynomial that vanishes on the others
    for square in squares:
        part = sigma_yx
        for other in set(squares) - {square}:
            part = (gram * part - other * part) / (square - other)
        parts.append(part)
    errors = [
        part * sigma_x - variance.subs(at) * part
        for part, variance in zip(parts, paper.input_variances, strict=True)
    ]
    mapping = sum(
        (pi / sp.sqrt(s) * part for pi, s, part in zip(_STRENGTHS, squares, parts, strict=True)),
        sp.zeros(*sigma_yx.shape),
    )
    differences = []
    for name, (row, column) in _ENTRIES.items():
        sides = ("omega", "gamma")
        block = mapping[data.blocks[f"y_{sides[row]}"], data.blocks[f"x_{sides[column]}"]]
        norm = sp.Add(*(sp.expand(entry**2) for entry in block))
        differences.append(sp.expand(norm - paper.block_norms[name].subs(at) ** 2))
    steps = (
        agrees(
            r"The characteristic polynomial has each $\lambda^2$ as a root, once for each mode.",
            r"\det(z - \Sigma^{yx}\Sigma^{yx\top})",
            claimed,
            gram.charpoly(z).as_expr(),
        ),
        vanishes(
            r"Each group's part $\Sigma_g$ of $\Sigma^{yx}$ reads one eigenspace of $\Sigma^x$.",
            r"\textstyle\sum_g \lVert \Sigma_g\Sigma^x - \delta_g\Sigma_g \rVert^2",
            sp.Add(*(entry**2 for error in errors for entry in error)),
        ),
        vanishes(
            r"The blocks of $\sum_g \pi_g \Sigma_g / \lambda_g$ have the printed norms.",
            r"\textstyle\sum (\text{norm}^2 - \text{printed}^2)^2",
            sp.Add(*(difference**2 for difference in differences)),
        ),
    )
    named = ", ".join(f"{name} = {value}" for name, value in settings.items())
    return Proof(f"the formulas hold on the exact matrices with ${named}$.", steps)


def _three(given: Sequence[sp.Expr] | None, default: Sequence[sp.Expr]) -> list[sp.Expr]:
    values = default if given is None else given
    if len(values) != 3:
        raise ValueError(f"Give one value for each of the three groups, not {len(values)}.")
    return [expression(value) for value in values]
