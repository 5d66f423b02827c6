"""The loss of a window, and its slope for a score."""

from collections.abc import Iterator

import numpy as np
import sympy

from cbow_course.arrays import Vector
from cbow_course.checks import forward_in_numpy as forward_checks
from cbow_course.checks import symbolic
from cbow_course.checks.common import EXTREME, INTEGERS, context_traits, numbers, spell
from cbow_course.checks.steps.inheriting import inherit
from cbow_course.grading.exercise import Case, Exercise, Output, Trait
from cbow_course.language import _
from cbow_course.reference import skip_gram as reference
from cbow_course.reference.forward_in_numpy import loss
from cbow_course.support.sections import section

SUM_NOT_MEAN = "The loss of a window is the sum of its C terms. Nothing is divided by C."
EVERY_POSITION = "A word that fills two positions of the window gives two terms."


def loss_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(u: Vector, neighbours: list[int], *traits: Trait) -> Case:
        about = _("scores {scores} and neighbours {neighbours}").format(
            scores=u.tolist(), neighbours=spell(neighbours)
        )
        sizes = {"C": len(neighbours), "V": len(u)}
        return Case((u, np.array(neighbours)), about, sizes, context_traits(neighbours) + traits)

    yield case(numbers(rng, 4), [1, 3])
    yield case(numbers(rng, 8), [1, 7, 1])
    yield case(numbers(rng, 5), [0])
    yield case(numbers(rng, 4), [3, 0, 0, 2])
    yield case(np.array([2, -1, 0]), [2, 0], INTEGERS)
    yield case(np.array([1000.0, 1002, 999]), [2, 1], EXTREME)
    yield case(np.array([-1000.0, -1002, -999]), [0, 1], EXTREME)
    yield case(np.array([0.0, -1000, 1]), [1, 2], EXTREME)


skip_gram_loss = Exercise(
    reference.skip_gram_loss,
    loss_cases,
    hints=[
        "Each neighbour is the target of one term, and all terms use the same scores.",
        "Your `loss(u, target)` gives one term, and is safe for huge scores. Call it for each neighbour.",
    ],
    reread=section("x3", "the-loss-of-a-window"),
    outputs=(Output("E"),),
    tolerance=1e-4,  # room for float32 with scores near 1000
)

skip_gram_loss.mistake("mean-for-sum", "the terms are averaged", SUM_NOT_MEAN)(
    lambda u, neighbours: reference.skip_gram_loss(u, neighbours) / len(neighbours)
)

skip_gram_loss.mistake("repeats-counted-once", "a repeated neighbour counts only once", EVERY_POSITION)(
    lambda u, neighbours: reference.skip_gram_loss(u, np.unique(neighbours))
)

skip_gram_loss.mistake(
    "log-sum-counted-once",
    "the log of the sum is added only once",
    "Each of the C probabilities has the softmax's denominator, so its log occurs C times.",
)(lambda u, neighbours: np.logaddexp.reduce(u) - u[neighbours].sum())

skip_gram_loss.mistake(
    "probabilities-added",
    "the probabilities are added before the log",
    "The model must guess all the neighbours, so their probabilities multiply. It is the logs that add.",
)(lambda u, neighbours: np.logaddexp.reduce(u) - np.logaddexp.reduce(u[neighbours]))


for place in (0, -1):
    skip_gram_loss.mistake(
        "one-neighbour-only",
        "only one neighbour counts",
        "Each neighbour gives one term, and the terms are added.",
    )(lambda u, neighbours, place=place: loss(u, neighbours[place]))

inherit(
    skip_gram_loss,
    forward_checks.loss,
    lambda wrong: lambda u, neighbours: sum(wrong(u, target) for target in neighbours),
    "no-minus log-of-softmax no-shift epsilon-in-log",
)


def slope_cases(rng: np.random.Generator) -> Iterator[Case]:
    u = sympy.symbols("u_:3", real=True)
    for neighbours in ([0, 1, 0, 2, 0], [0, 1, 2], [1, 2], [0], [0, 0, 1, 1]):
        E = sympy.Add(*(symbolic.loss(u, neighbour) for neighbour in neighbours))
        arguments = [symbolic.probability(u, 0), neighbours.count(0), len(neighbours)]
        yield from symbolic.formula_cases(rng, arguments, E.diff(u[0]), 1, {"C": len(neighbours)})


window_score_slope = Exercise(
    reference.window_score_slope,
    slope_cases,
    hints=[
        r"Write out the $C$ slopes for the neighbours *cat*, *tree*, *cat*, with $j$ = *cat*. Then add them.",
        r"Every term gives a $y_j$. How many terms have $t_j = 1$?",
    ],
    reread=section("x3", "the-error-of-a-window"),
    symbols=(r"\frac{\partial E}{\partial u_j}", "y_j", "n_j", "C"),
)
Y_IN_EVERY_TERM = "Each of the C terms has the slope y_j − t_j, so each brings its own y_j."
window_score_slope.mistake("y-counted-once", "y_j is counted only once", Y_IN_EVERY_TERM)(
    lambda y_j, n_j, C: y_j - n_j
)
window_score_slope.mistake(
    "own-terms-only",
    "only the terms whose target is word j are counted",
    "u_j is in the denominator of every probability, so all C terms depend on it.",
)(lambda y_j, n_j, C: n_j * (y_j - 1))
window_score_slope.mistake(
    "count-times-C", "n_j is multiplied by C", "The t_j of all C terms add up to n_j already."
)(lambda y_j, n_j, C: C * (y_j - n_j))
window_score_slope.mistake("mean-for-sum", "the slopes are averaged", SUM_NOT_MEAN)(
    lambda y_j, n_j, C: y_j - n_j / C
)
window_score_slope.mistake(
    "error-reversed", "the slope has the wrong sign", "One term's slope is y_j − t_j, the prediction first."
)(lambda y_j, n_j, C: n_j - C * y_j)
