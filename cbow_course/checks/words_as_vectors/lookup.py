"""Lesson 01: W as a look-up table."""

import numpy as np
import sympy

from cbow_course.checks.by_hand import CAT, CLIMBED, ROUNDING, TOO_FEW_DECIMALS, W, W_out, only_case
from cbow_course.checks.symbolic import formula_cases, of_arrays
from cbow_course.grading.exercise import Case, Exercise
from cbow_course.language import N_
from cbow_course.reference import words_as_vectors as reference
from cbow_course.support.sections import section

LOOKUP = section("01", "a-matrix-as-a-look-up-table")


def lookup_cases(rng: np.random.Generator) -> list[Case]:
    x = sympy.Matrix(sympy.symbols("x:3"))
    matrix = sympy.Matrix(3, 2, sympy.symbols("w:3:2"))
    return formula_cases(rng, [*x, *matrix], list(matrix.T * x), sizes={"V": 3})


lookup_formula = Exercise(
    reference.lookup_formula,
    lookup_cases,
    hints=[
        "Write $W^\\top$ on paper first. It has 2 rows. Its first row is the first column of $W$.",
        "$h_0$ is the dot product of the first row of $W^\\top$ with $\\mathbf{x}$. It has three terms.",
        "$h_0$ starts with `w_00 * x_0 + w_10 * x_1`. The first digit of each `w` matches its `x`.",
    ],
    reread=LOOKUP,
    symbols=[r"\mathbf{h}", "x_0", "x_1", "x_2", *(f"w_{{{k}{i}}}" for k in range(3) for i in range(2))],
)

lookup_formula.mistake(
    "missing-transpose",
    "each entry uses a row of W",
    "A row of the transpose is a column of W. So each entry of h has three terms, one for each word.",
)(of_arrays(lambda x, w: w.reshape(3, 2)[:2] @ x[:2]))

lookup_formula.mistake(
    "reshape-for-transpose",
    "the six weights are used in reading order, three at a time",
    "To transpose is to turn columns into rows. The weights of h_0 all come from column 0 of W.",
)(of_arrays(lambda x, w: w.reshape(2, 3) @ x))

lookup_formula.mistake(
    "last-term-missing",
    "word 2 is left out",
    "x has three entries, so each dot product has three terms.",
)(of_arrays(lambda x, w: x[:2] @ w.reshape(3, 2)[:2]))

lookup_formula.mistake(
    "input-ignored",
    "the columns of W are added up, and x is not used",
    "Each weight is multiplied by the entry of x for its word. That is how x chooses a row.",
)(of_arrays(lambda x, w: w.reshape(3, 2).sum(axis=0)))

lookup_formula.mistake(
    "one-row-only",
    "the result is one row of W, as it stands",
    "That is right only for a one-hot x. The formula must work for any three numbers in x.",
)(of_arrays(lambda x, w: w.reshape(3, 2)[1]))

lookup_formula.mistake(
    "results-swapped",
    "h_0 and h_1 have changed places",
    "The second digit of a weight's name is its column. Column 0 gives h_0, which comes first.",
)(of_arrays(lambda x, w: (x @ w.reshape(3, 2))[::-1]))


cat_hidden = Exercise(
    reference.cat_hidden,
    only_case(W[CAT], N_("context [cat]")),
    hints=[
        "The one-hot vector of *cat* has a single 1. What did a single 1 do in the last exercise?",
        "There is nothing to calculate. Find *cat* in the picture of $W$, and copy its three numbers.",
    ],
    reread=section("01", "step-1-look-up-the-context-word"),
    tolerance=ROUNDING,
)

cat_hidden.mistake(
    "counts-from-one",
    'this is the row of "a"',
    'Ids start at 0, so "cat", with id 1, is the second row of W.',
)(lambda: W[CAT - 1])

cat_hidden.mistake(
    "wrong-word",
    'this is the row of "chasing"',
    '"cat" has id 1, and ids start at 0. Go by the word that is written beside the row.',
)(lambda: W[CAT + 1])

cat_hidden.mistake(
    "target-for-context",
    'this is the row of "climbed", the target',
    "The model may not see the word that it must guess. h comes from the context word.",
)(lambda: W[CLIMBED])

cat_hidden.mistake(
    "output-for-input-vectors",
    'this is the column of "cat" in W\'',
    "A word in the context uses its input vector, which is in W. W' is for the words that get a score.",
)(lambda: W_out[:, CAT])

cat_hidden.mistake(
    "missing-transpose",
    "these numbers come from a column of W",
    "A column holds one number from each word. The vector of one word is a row.",
)(lambda: W[:3, CAT])

cat_hidden.mistake(
    "signs-dropped",
    "the minus signs are missing",
    "The blue cells of the picture are negative numbers. Copy each number with its sign.",
)(lambda: np.abs(W[CAT]))

cat_hidden.mistake(*TOO_FEW_DECIMALS)(lambda: W[CAT].round(2))
