"""From the loss back to the scores and the output vectors: equation (6)."""

from collections.abc import Iterator

import numpy as np
import sympy

from cbow_course.checks import symbolic
from cbow_course.checks.backpropagation.worked import CLIMBED, LEARNING_RATE, LR, RUN, THREE_DECIMALS, W_OUT
from cbow_course.checks.usual import usual
from cbow_course.formula import exp, log
from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.reference import backpropagation as reference
from cbow_course.support.sections import section


def log_sum_cases(rng: np.random.Generator) -> list[Case]:
    u = sympy.symbols("u_:3", real=True)
    return symbolic.formula_cases(rng, u, sympy.log(sum(map(sympy.exp, u))).diff(u[1]))


log_sum_slope = Exercise(
    reference.log_sum_slope,
    log_sum_cases,
    hints=[
        r"There is one path: $u_1 \to Z \to \log Z$. Find the slope on each arrow, and multiply.",
        r"The slope of $\log Z$ is $1/Z$. For $\partial Z / \partial u_1$: which terms of $Z$ hold $u_1$?",
    ],
    reread=section("04", "the-prediction-error"),
    symbols=(r"\frac{\partial \log Z}{\partial u_1}", "u_0", "u_1", "u_2"),
)

log_sum_slope.mistake(
    "inner-slope-missing",
    "this is only the slope from Z to log Z",
    "The chain rule multiplies it by the slope from u_1 to Z.",
)(lambda *u: 1 / exp(u).sum())

log_sum_slope.mistake(
    "outer-slope-missing",
    "this is only the slope from u_1 to Z",
    "The chain rule multiplies it by the slope from Z to log Z.",
)(lambda *u: exp(u[1]))

log_sum_slope.mistake(
    "slope-always-one",
    "the result is always 1",
    "Two slips give 1. The log does not cancel the exps of a sum, so log Z is not u_0 + u_1 + u_2. "
    "And the slope of Z is not Z: only one of its terms holds u_1.",
)(lambda *u: 1.0)

log_sum_slope.mistake(
    "wrong-index",
    "this is the slope for u_0",
    "The exercise asks for u_1, the second of the three scores.",
)(lambda *u: exp(u[0]) / exp(u).sum())

log_sum_slope.mistake(
    "log-not-differentiated",
    "the result is divided by log Z",
    "The slope of log Z is 1/Z, with no log left.",
)(lambda *u: exp(u[1]) / log(exp(u).sum()))


def score_cases(rng: np.random.Generator) -> Iterator[Case]:
    u = sympy.symbols("u_:3", real=True)
    for j in (0, 1):
        arguments = [symbolic.probability(u, j), int(j == 0)]
        yield from symbolic.formula_cases(rng, arguments, symbolic.loss(u, 0).diff(u[j]), count=3)


score_slope = Exercise(
    reference.score_slope,
    score_cases,
    hints=[
        r"$E = -u_O + \log Z$. You know the slope of $\log Z$. What is the slope of $-u_O$ when $u_j$ moves?",
        r"It is $-1$ if $j$ is the target, and 0 if not. Write those two cases as one, using $t_j$.",
    ],
    reread=section("04", "the-prediction-error"),
    symbols=(r"\frac{\partial E}{\partial u_j}", "y_j", "t_j"),
)

score_slope.mistake(
    "error-reversed",
    "the sign is reversed",
    "Raising the target's score lowers E, so its slope is negative. The step gets its minus later.",
)(lambda y_j, t_j: t_j - y_j)

score_slope.mistake(
    "target-not-subtracted",
    "this is the slope of log Z alone",
    "E also has the term −u_O, which changes when j is the target.",
)(lambda y_j, t_j: y_j)

score_slope.mistake(
    "one-subtracted-everywhere",
    "1 is subtracted for every word",
    "The term −u_O holds only the target's score. For any other word it is a constant.",
)(lambda y_j, t_j: y_j - 1)

score_slope.mistake(
    "only-target-moves",
    "the slope is 0 for the other words",
    "Every score is inside Z, so every score has a slope.",
)(lambda y_j, t_j: t_j * (y_j - 1))

score_slope.mistake(
    "minus-before-log",
    "the slope of log Z is subtracted",
    "That follows from the misprinted loss. In (5) there is a plus before the log.",
    section("03", "catch-a-wrong-sign"),
)(lambda y_j, t_j: -y_j - t_j)

score_slope.mistake("target-score-added", "t_j is added", "The term is −u_O. Its slope keeps that minus.")(
    lambda y_j, t_j: y_j + t_j
)

score_slope.mistake(
    "slope-for-probability",
    "this is the slope of E for the probability y_j",
    "The exercise asks what happens when the score u_j moves. Start from −u_O + log Z.",
)(lambda y_j, t_j: -t_j / y_j)


def output_weight_cases(rng: np.random.Generator) -> Iterator[Case]:
    h, W_out = sympy.symbols("h_:2", real=True), sympy.symarray("w", (2, 3), real=True)
    u = [symbolic.score(column, h) for column in W_out.T]
    E = symbolic.loss(u, 0)
    for i, j in [(0, 1), (1, 0)]:
        arguments = [symbolic.probability(u, j) - int(j == 0), h[i], W_out[i, j]]
        yield from symbolic.formula_cases(rng, arguments, E.diff(W_out[i, j]), count=3)


output_weight_slope = Exercise(
    reference.output_weight_slope,
    output_weight_cases,
    hints=[
        r"The path is $w'_{ij} \to u_j \to E$. You already have a name for the slope on the second arrow.",
        r"In $u_j$, only the term $w'_{ij} h_i$ holds this weight. What is its slope, with $h_i$ constant?",
    ],
    reread=section("04", "moving-the-output-vectors"),
    symbols=(r"\frac{\partial E}{\partial w'_{ij}}", "e_j", "h_i", "w'_{ij}"),
)
OTHER_FACTOR = "The slope of a product, for one of its factors, is the other factor."


output_weight_slope.mistake("wrong-factor", "the error is multiplied by the weight", OTHER_FACTOR)(
    lambda e_j, h_i, w_ij: e_j * w_ij
)

output_weight_slope.mistake("weight-kept", "the weight is still in the result", OTHER_FACTOR)(
    lambda e_j, h_i, w_ij: e_j * h_i * w_ij
)

output_weight_slope.mistake(
    "outer-slope-missing",
    "this is only the slope from the weight to u_j",
    "The path goes on from u_j to E, and the chain rule multiplies the two slopes.",
)(lambda e_j, h_i, w_ij: h_i)

output_weight_slope.mistake(
    "slopes-added",
    "the two slopes are added",
    "Slopes along one path are multiplied.",
    section("04", "the-chain-rule"),
)(lambda e_j, h_i, w_ij: e_j + h_i)

output_weight_slope.mistake(*usual("step-for-slope"))(lambda e_j, h_i, w_ij: -e_j * h_i)


WEIGHT, SLOPE = W_OUT[0, CLIMBED], RUN.e[CLIMBED] * RUN.h[0]


def both_ways(step: float) -> tuple[float, float]:
    return WEIGHT - step, WEIGHT + step


step_both_ways = Exercise(
    reference.step_both_ways,
    lambda rng: [Case((), expected=both_ways(LR * SLOPE))],
    hints=[
        "First find the slope, $e_j h_i$. Both numbers are negative.",
        "Against the gradient: the weight minus 0.5 times the slope. Along it: the same, with a plus.",
    ],
    reread=section("04", "along-the-gradient-or-against-it"),
    outputs=(Output("the weight after the step against"), Output("the weight after the step along")),
    tolerance=THREE_DECIMALS,
)

step_both_ways.mistake(
    "gradient-ascent",
    "the two directions are swapped",
    "Check two signs. Both factors of the slope are negative, and a step against the gradient subtracts it.",
)(lambda: both_ways(-LR * SLOPE))

step_both_ways.mistake("missing-learning-rate", "both steps are twice too long", LEARNING_RATE)(
    lambda: both_ways(SLOPE)
)

step_both_ways.mistake(
    "inner-slope-missing",
    "the steps use the error alone",
    "The slope of this weight has a second factor.",
)(lambda: both_ways(LR * RUN.e[CLIMBED]))

step_both_ways.mistake(*usual("step-returned"))(lambda: (-LR * SLOPE, LR * SLOPE))
