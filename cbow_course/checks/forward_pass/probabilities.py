"""Lesson 02: equation (3), and what follows from it."""

import numpy as np
import sympy

from cbow_course.checks import symbolic
from cbow_course.checks.by_hand import ROUNDING, TOO_FEW_DECIMALS, only_case
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.language import N_
from cbow_course.reference import forward_pass as reference
from cbow_course.reference.forward_in_numpy import softmax
from cbow_course.support.sections import section

PROBABILITIES = section("02", "from-scores-to-probabilities")


def probability_cases(rng: np.random.Generator) -> list[Case]:
    u = sympy.symbols("u:3")
    return symbolic.formula_cases(rng, u, [symbolic.probability(u, j) for j in range(3)], sizes={"V": 3})


probability_formula = Exercise(
    reference.probability_formula,
    probability_cases,
    hints=[
        "First apply `exp` to each score. Then turn the three results into shares of their total.",
        "All three fractions have the same total below the line. Give it a name, and use it three times.",
    ],
    reread=PROBABILITIES,
    symbols=[r"\mathbf{y}", "u_0", "u_1", "u_2"],
)

probability_formula.mistake(*usual("exp-missing"))(lambda *u: np.array(u) / sum(u))

probability_formula.mistake(
    "not-normalised",
    "the three numbers do not add up to 1",
    "exp makes them positive. They must still be divided by their total.",
)(lambda *u: np.exp(u))

probability_formula.mistake(
    "exp-of-sum",
    "the total is exp of the sum of the scores",
    "exp(a + b) is exp(a) times exp(b), not their sum. Apply exp to each score, and then add.",
)(lambda *u: np.exp(u) / np.exp(sum(u)))

probability_formula.mistake(
    "missing-exp-in-total",
    "the total adds the scores without exp",
    "The numbers above the line are after exp. They add up to 1 only if the total adds the same numbers.",
)(lambda *u: np.exp(u) / sum(u))

probability_formula.mistake(
    "own-term-missing",
    "each total leaves out the word itself",
    "The total is over all the words. It is the same for all three probabilities.",
)(lambda *u: np.exp(u) / (np.exp(u).sum() - np.exp(u)))

probability_formula.mistake(
    "missing-brackets",
    "only the first term of the total is below the line",
    "Python divides before it adds. Put brackets around the whole total.",
)(lambda *u: np.exp(u) / np.exp(u[0]) + np.exp(u[1:]).sum())

probability_formula.mistake(*usual("sigmoid-for-softmax"))(lambda *u: np.exp(u) / (1 + np.exp(u)))

probability_formula.mistake(
    "scores-negated",
    "the highest score gets the lowest probability",
    "There is no minus sign inside exp. A higher score must give a higher probability.",
)(lambda *u: softmax(-np.array(u)))


def ratio_cases(rng: np.random.Generator) -> list[Case]:
    u = sympy.symbols("u:4")  # the answer never sees the last two scores: they must cancel
    return symbolic.formula_cases(rng, u[:2], symbolic.probability(u, 0) / symbolic.probability(u, 1))


probability_ratio = Exercise(
    reference.probability_ratio,
    ratio_cases,
    hints=[
        "Call the total $Z$. Write $y_j$ and $y_m$ as fractions with $Z$ below the line.",
        "Divide one fraction by the other. What happens to $Z$?",
    ],
    reread=section("02", "compare-two-words"),
    symbols=["y_j / y_m", "u_j", "u_m"],
)

probability_ratio.mistake(
    "exp-missing",
    "this is the ratio of the scores",
    "A probability is proportional to exp of its score, not to the score.",
)(lambda u_j, u_m: u_j / u_m)

probability_ratio.mistake(
    "log-of-ratio",
    "this is the difference of the scores",
    "That is the logarithm of the ratio. The ratio itself is always positive.",
)(lambda u_j, u_m: u_j - u_m)

probability_ratio.mistake(
    "fraction-upside-down",
    "this is y_m / y_j",
    "Word j is above the line. When it has the higher score, the ratio is above 1.",
)(lambda u_j, u_m: np.exp(u_m - u_j))

probability_ratio.mistake(
    "exp-of-quotient",
    "the scores are divided inside exp",
    "When you divide two powers of the same number, their exponents are subtracted.",
)(lambda u_j, u_m: np.exp(u_j / u_m))

probability_ratio.mistake(
    "difference-of-exps",
    "one exp is subtracted from the other",
    "exp(a - b) is not exp(a) - exp(b). A minus inside exp is a division outside it.",
)(lambda u_j, u_m: np.exp(u_j) - np.exp(u_m))

probability_ratio.mistake(
    "probability-for-ratio",
    "this is y_j in a vocabulary of two words",
    "The exercise asks for y_j divided by y_m. Write both with equation (3), and see what cancels.",
)(lambda u_j, u_m: softmax(np.array([u_j, u_m]))[0])


# The scores of climbed, purred and grew: from "cat" alone, and from "tree" alone.
ALONE = np.array([[2.0, 4.0, -5.0], [2.0, -4.0, 3.0]])
ONE_PASS = softmax(ALONE.mean(axis=0))[0]
SEPARATE = softmax(ALONE)[:, 0]

one_pass_or_two = Exercise(
    reference.one_pass_or_two,
    only_case((ONE_PASS, SEPARATE.mean()), N_("context [cat, tree]")),
    hints=[
        "For one pass, first average the two rows of the table. You get three scores. Apply (3) to them.",
        "For two passes, apply (3) to each row. Take the probability of *climbed* from each, and average.",
        "You may call your own function: `probability_formula(2, 4, -5)[0]` is *climbed* from *cat* alone.",
    ],
    reread=section("02", "catch-the-error-one-pass-not-c-passes"),
    outputs=[Output("the result of one pass"), Output("the mean of two passes")],
    tolerance=ROUNDING,
)

one_pass_or_two.mistake(
    "sum-for-mean",
    "the single pass adds the two rows of scores",
    "Equation (1) takes a mean, so the scores of the single pass are the mean of the two rows.",
)(lambda: (softmax(ALONE.sum(axis=0))[0], SEPARATE.mean()))

one_pass_or_two.mistake(
    "all-words-returned",
    "the result of one pass holds the probabilities of all three words",
    'Only "climbed" is asked for. It is the first entry of the list.',
)(lambda: (softmax(ALONE.mean(axis=0)), SEPARATE.mean()))

one_pass_or_two.mistake(
    "probabilities-added",
    "the probabilities of the two passes are added but not averaged",
    "The second number is their mean. Divide the whole sum by 2.",
)(lambda: (ONE_PASS, SEPARATE.sum()))

one_pass_or_two.mistake(
    "one-pass-for-each-word",
    "both numbers are the mean of two passes",
    "In a single pass the mean comes before equation (3): average the scores, not the probabilities.",
)(lambda: (SEPARATE.mean(), SEPARATE.mean()))

one_pass_or_two.mistake(
    "scores-averaged-twice",
    "both numbers are the result of one pass",
    "For the second number, apply equation (3) to each row first. Only then take the mean.",
)(lambda: (ONE_PASS, ONE_PASS))

one_pass_or_two.mistake(
    "passes-not-combined",
    'these are the probabilities from "cat" alone and from "tree" alone',
    "Their mean is the second number. The first number comes from the mean of the scores.",
)(lambda: (SEPARATE[0], SEPARATE[1]))

one_pass_or_two.mistake(*TOO_FEW_DECIMALS)(lambda: (ONE_PASS.round(2), SEPARATE.mean().round(2)))
