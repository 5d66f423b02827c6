"""From the scores back to the hidden layer: EH."""

import numpy as np
import sympy

from cbow_course.arrays import Matrix, Vector
from cbow_course.checks import symbolic
from cbow_course.checks.backpropagation.worked import CLIMBED, RUN, TARGET_ERROR, THREE_DECIMALS, TREE, W_OUT
from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.reference import backpropagation as reference
from cbow_course.support.sections import section

EVERY_SCORE = "An entry of h is in every score. Each word gives one path, and all the paths are added."


def hidden_cases(rng: np.random.Generator) -> list[Case]:
    h, W_out = sympy.symbols("h_:2", real=True), sympy.symarray("w", (2, 3), real=True)
    u = [symbolic.score(column, h) for column in W_out.T]
    e = [symbolic.probability(u, j) - int(j == 2) for j in range(3)]
    return symbolic.formula_cases(rng, [*e, *W_out.flat], symbolic.loss(u, 2).diff(h[1]))


hidden_slope = Exercise(
    reference.hidden_slope,
    hidden_cases,
    hints=[
        r"There are three paths, $h_1 \to u_j \to E$. Multiply along each path, then add.",
        r"The path through $u_0$ gives $e_0 \cdot \partial u_0 / \partial h_1 = e_0\, w'_{10}$. "
        "Write the other two in the same way.",
    ],
    reread=section("04", "the-error-at-the-hidden-layer"),
    symbols=(
        r"\frac{\partial E}{\partial h_1}",
        *(f"e_{j}" for j in range(3)),
        *(f"w'_{{{i}{j}}}" for i in range(2) for j in range(3)),
    ),
)


def products(arguments: tuple[float, ...]) -> Matrix:
    """e_j times w'_ij, at [i, j]."""
    e: Vector = np.array(arguments[:3])
    return e * np.reshape(arguments[3:], (2, 3))


hidden_slope.mistake(
    "wrong-index",
    "this is the slope for h_0",
    "Use the weights that multiply h_1. Their first index is 1.",
)(lambda *arguments: products(arguments)[0].sum())

hidden_slope.mistake("one-path-only", "only the path through u_1 is counted", EVERY_SCORE)(
    lambda *arguments: products(arguments)[1, 1]
)

hidden_slope.mistake(
    "column-for-row",
    "the sum runs down column 1 of W′",
    "The sum has one term for each word j, so it runs along a row.",
)(lambda *arguments: arguments[0] * arguments[4] + arguments[1] * arguments[7])

hidden_slope.mistake(
    "all-rows-added",
    "all six weights are used",
    "While h_1 moves, h_0 stands still. The terms with h_0 are constants, with slope 0.",
)(lambda *arguments: products(arguments).sum())

hidden_slope.mistake("mean-for-sum", "the three paths are averaged", EVERY_SCORE)(
    lambda *arguments: products(arguments)[1].mean()
)

hidden_slope.mistake(
    "outer-slope-missing",
    "the weights are added without the errors",
    "Each path goes on from u_j to E, and the chain rule multiplies by the slope on that arrow.",
)(lambda *arguments: sum(arguments[6:]))


GUESS, TERMS = RUN.E * RUN.h[0], RUN.e * W_OUT[0]

hidden_error_or_guess = Exercise(
    reference.hidden_error_or_guess,
    lambda rng: [Case((), expected=(RUN.EH[0], GUESS))],
    hints=[
        r"$\mathrm{EH}_0$ has eight terms. Work out $e_j\, w'_{0j}$ for *climbed* and for *tree*.",
        "Add both products to the given sum of the other six. The guess is one product, $E \\cdot h_0$.",
    ],
    reread=section("04", "what-eh-is-not"),
    outputs=(Output("EH_0"), Output("the guess")),
    tolerance=THREE_DECIMALS,
)

hidden_error_or_guess.mistake("one-path-only", "EH_0 has only the target's term", EVERY_SCORE)(
    lambda: (TERMS[CLIMBED], GUESS)
)

hidden_error_or_guess.mistake("paths-missing", "EH_0 leaves out the other six words", EVERY_SCORE)(
    lambda: (TERMS[CLIMBED] + TERMS[TREE], GUESS)
)

hidden_error_or_guess.mistake("target-sign-lost", "the term for climbed has the wrong sign", TARGET_ERROR)(
    lambda: (RUN.EH[0] - 2 * TERMS[CLIMBED], GUESS)
)
