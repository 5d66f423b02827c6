"""Lesson 01: from "cat" to "climbed" by hand."""

import numpy as np

from cbow_course.checks.by_hand import CAT, CLIMBED, ROUNDING, W, W_out, only_case
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Exercise, Output
from cbow_course.language import N_
from cbow_course.reference import words_as_vectors as reference
from cbow_course.support.sections import section

DOT_PRODUCT = section("01", "the-dot-product")
h = W[CAT]
u = h @ W_out
POSITIVE, TOTAL = np.exp(u[CLIMBED]), np.exp(u).sum()
OTHERS = TOTAL - POSITIVE

climbed_score = Exercise(
    reference.climbed_score,
    only_case(round(u[CLIMBED], 3), N_("context [cat]")),
    hints=[
        "You need two vectors: $\\mathbf{h}$ from step 1, and the **column** of *climbed* in $W'$.",
        "Multiply first with first, second with second, third with third. Add the three products.",
        "The first product is `0.375 * -0.491`. Watch the signs in the other two.",
    ],
    reread=section("01", "step-2-give-each-word-a-score"),
    tolerance=0.0015,  # room for -0.15, but not for the input vector with one sign lost, which gives -0.153
)

climbed_score.mistake(
    "input-for-output-vectors",
    'this uses the row of "climbed" in W',
    "The word that gets a score uses its output vector, which is a column of W'.",
)(lambda: W[CLIMBED] @ h)

climbed_score.mistake(
    "counts-from-one",
    'this is the score of "chasing"',
    'Ids start at 0, so "climbed", with id 3, is the fourth column of W\'.',
)(lambda: u[CLIMBED - 1])

climbed_score.mistake(
    "wrong-word",
    'this is the score of "cat"',
    '"cat" gives h. The column of W\' belongs to the word that gets the score.',
)(lambda: u[CAT])

climbed_score.mistake(
    "target-for-context",
    'this is the score of "cat" for the context word "climbed"',
    "The two words have changed roles. The context word uses W, and the word that gets the score uses W'.",
)(lambda: W[CLIMBED] @ W_out[:, CAT])

climbed_score.mistake(
    "product-sign",
    "the second product has the wrong sign",
    "A negative number times a negative number is positive.",
    DOT_PRODUCT,
)(lambda: (h * [1, -1, 1]) @ W_out[:, CLIMBED])

climbed_score.mistake(*usual("added-for-multiplied"))(lambda: (h + W_out[:, CLIMBED]).sum())


def three_steps(positive: float, others: float = OTHERS) -> tuple[float, float, float]:
    return positive, positive + others, positive / (positive + others)


climbed_probability = Exercise(
    reference.climbed_probability,
    only_case(three_steps(POSITIVE), N_("context [cat]")),
    hints=[
        "Start with `exp` of the score from step 2. The score is negative, so expect a number below 1.",
        "The total is over all eight words: the 6.872 of the other seven, and your first number.",
        "The probability is your first number divided by your second. Return all three: `return a, b, c`.",
    ],
    reread=section("01", "step-3-turn-scores-into-probabilities"),
    outputs=[Output("exp of the score"), Output("the total"), Output("the probability")],
    tolerance=ROUNDING,
)

climbed_probability.mistake(
    "own-term-missing",
    'the total leaves out "climbed"',
    "6.872 is the sum for the other seven words. The shares add up to 1 only if the total has all eight.",
)(lambda: (POSITIVE, OTHERS, POSITIVE / OTHERS))

climbed_probability.mistake(
    "exp-missing",
    "the score is used without exp",
    "A score can be negative, and a probability cannot. exp makes the score positive first.",
)(lambda: three_steps(u[CLIMBED]))

climbed_probability.mistake(
    "scores-negated",
    "the score has lost its minus sign",
    "Put the score into exp with its sign. exp of a negative number is between 0 and 1.",
)(lambda: three_steps(np.exp(-u[CLIMBED])))


climbed_probability.mistake(
    "fraction-upside-down",
    "the probability is above 1",
    "A share is the part divided by the total. You divided the total by the part.",
)(lambda: (POSITIVE, TOTAL, TOTAL / POSITIVE))


climbed_probability.mistake(
    "percent-for-probability",
    "the probability is given in percent",
    "A probability is a number between 0 and 1: write 25% as 0.25.",
)(lambda: (POSITIVE, TOTAL, 100 * POSITIVE / TOTAL))


climbed_probability.mistake(
    "score-for-exp",
    "the last step divides the score itself by the total",
    "The total adds up the numbers after exp. So the number above the line must be after exp too.",
)(lambda: (POSITIVE, TOTAL, u[CLIMBED] / TOTAL))


one_matrix_scores = Exercise(
    reference.one_matrix_scores,
    only_case((h @ h, W[CLIMBED] @ h), N_("context [cat]")),
    hints=[
        "$\\mathbf{h}$ is still the row of *cat*. Each word now gets its score from its row of $W$.",
        "Find two dot products of rows: *cat* with *cat*, and *climbed* with *cat*.",
    ],
    reread=section("01", "why-two-matrices"),
    outputs=[Output('the score of "cat"'), Output('the score of "climbed"')],
    tolerance=ROUNDING,
)

one_matrix_scores.mistake(
    "output-for-input-vectors",
    "these are the scores of the model with two matrices",
    "In this exercise there is no W'. Both vectors of each dot product are rows of W.",
)(lambda: (u[CAT], u[CLIMBED]))

one_matrix_scores.mistake(
    "score-reused",
    'the score of "climbed" is the one from step 2',
    'That score used W\', and this model has none. Use the row of "climbed" in W.',
)(lambda: (h @ h, u[CLIMBED]))


one_matrix_scores.mistake(
    "context-ignored",
    'the second score multiplies "climbed" with itself',
    'Every score is a dot product with h, and h is the row of the context word, "cat".',
)(lambda: (h @ h, W[CLIMBED] @ W[CLIMBED]))

one_matrix_scores.mistake(
    "product-sign",
    'the score of "cat" is negative, but it is a sum of squares',
    "In Python, -2**2 is -4, because ** comes before the minus. Put a negative number in brackets.",
    DOT_PRODUCT,
)(lambda: (h @ np.abs(h), W[CLIMBED] @ h))
