"""sigmoid: its cases, hints and known mistakes."""

from collections.abc import Iterator

import numpy as np

from cbow_course.checks.common import EXTREME, INTEGERS, numbers, strided
from cbow_course.checks.negative_sampling.headings import SIGMOID
from cbow_course.grading.exercise import Case, Exercise, Trait
from cbow_course.reference import negative_sampling as reference

ONE_NUMBER = Trait(
    "fails-on-one-number",
    "u is a single number",
    "A single number has no length and no entries to pick. NumPy's arithmetic works on it all the same.",
)
SEVERAL_AXES = Trait(
    "fails-with-several-axes",
    "u has more than one axis",
    "Every entry is treated alone, so the formula needs no loop and no axis.",
)


def cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case((np.array([-2.0, 0.0, 0.5]),))
    yield Case((3 * numbers(rng, 5),))
    yield Case((1.5,), traits=(ONE_NUMBER,))
    yield Case((np.float64(-0.7),), traits=(ONE_NUMBER,))
    yield Case((strided(3 * numbers(rng, 2, 3)),), traits=(SEVERAL_AXES,))
    yield Case((np.array([-3, 0, 2]),), traits=(INTEGERS,))
    yield Case((np.array([-11.0, -7.0, 7.0, 11.0]),))
    yield Case((np.array([-1000.0, 0.3, 1000.0]),), traits=(EXTREME,))


sigmoid = Exercise(
    reference.sigmoid,
    cases,
    hints=[
        "Write the formula as it stands. You need no loop and no sum: every entry is treated alone.",
        "`np.exp` works on one number and on a whole array. Put brackets around the whole denominator.",
    ],
    reread=SIGMOID,
)

sigmoid.mistake(
    "sigmoid-mirrored",
    "the result falls when the score rises",
    "This is the probability of no. Look at the sign inside the exp.",
)(lambda u: 1 / (1 + np.exp(u)))

sigmoid.mistake(
    "brackets-missing",
    "the result is above 1",
    "The sigmoid is 1 divided by the whole sum. Look for a missing division, or for missing brackets.",
)(lambda u: 1 + np.exp(-u))

sigmoid.mistake(
    "minus-in-denominator",
    "the exp is subtracted from 1",
    "The denominator must be a sum, so that it is never below 1.",
)(lambda u: 1 / (1 - np.exp(-u)))

sigmoid.mistake(
    "infinity-over-infinity",
    "a very large score gives NaN",
    "Your formula is right on paper. But exp overflows above and below the line, and inf / inf is NaN. "
    "Use the form with no exp above the line.",
)(lambda u: np.exp(u) / (1 + np.exp(u)))


sigmoid.mistake(
    "softmax-for-sigmoid",
    "the results add up to 1, as in a softmax",
    "Each score answers its own yes-or-no question. It is not compared with the other scores.",
)(lambda u: np.exp(u - np.logaddexp.reduce(u, axis=None)))


sigmoid.mistake(
    "scores-shifted",
    "the largest score always gives 0.5",
    "A shift by the maximum leaves a softmax unchanged, but not a sigmoid. Use the scores as they are.",
)(lambda u: 1 / (1 + np.exp(np.max(u) - u)))
