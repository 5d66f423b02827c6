"""Lesson 02: equation (2)."""

import numpy as np
import sympy

from cbow_course.checks import symbolic
from cbow_course.checks.symbolic import of_arrays
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Case, Exercise
from cbow_course.reference import forward_pass as reference
from cbow_course.support.sections import section


def score_cases(rng: np.random.Generator) -> list[Case]:
    column, h = sympy.symbols("w:3"), sympy.symbols("h:3")
    return symbolic.formula_cases(rng, [*column, *h], symbolic.score(column, h), sizes={"N": 3})


score_formula = Exercise(
    reference.score_formula,
    score_cases,
    hints=[
        "The three `w` are the output vector of word $j$. You need its dot product with $\\mathbf{h}$.",
        "The weight in row $i$ belongs to $h_i$. Multiply the three pairs, then add.",
    ],
    reread=section("02", "score-every-word"),
    symbols=["u_j", "w'_{0j}", "w'_{1j}", "w'_{2j}", "h_0", "h_1", "h_2"],
)

score_formula.mistake(
    "element-wise-product",
    "the three products are not added",
    "A score is a single number. A dot product ends with a sum.",
)(of_arrays(lambda column, h: column * h))

score_formula.mistake(
    "mean-for-sum",
    "the sum is divided by 3",
    "Only equation (1) takes a mean. A dot product adds its terms and does not divide.",
)(of_arrays(lambda column, h: float(column @ h) / 3))

score_formula.mistake(
    "product-of-sums",
    "each vector is added up first, and the sums are multiplied",
    "That pairs every weight with every entry of h. A dot product pairs only entries in the same place.",
)(of_arrays(lambda column, h: column.sum() * h.sum()))

score_formula.mistake(*usual("added-for-multiplied"))(lambda *arguments: sum(arguments))

score_formula.mistake(
    "last-term-missing",
    "h_2 is left out",
    "N is 3, so the dot product has three terms.",
)(of_arrays(lambda column, h: float(column[:2] @ h[:2])))

score_formula.mistake(
    "exp-already-applied",
    "exp is applied to the score",
    "A score may be negative. exp belongs to the next step, equation (3).",
)(of_arrays(lambda column, h: np.exp(column @ h)))
