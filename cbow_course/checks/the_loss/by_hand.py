"""The loss of cat -> climbed, by equation (4) and by two misprints of (5)."""

from collections.abc import Iterator

import numpy as np
import sympy

from cbow_course import example
from cbow_course.checks import symbolic
from cbow_course.checks.the_loss.causes import BASE_E, NO_MINUS
from cbow_course.formula import exp, log
from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.reference import the_loss as reference
from cbow_course.support.sections import section
from cbow_course.walkthrough import one_pass

THREE_DECIMALS = 1e-3
W, W_OUT = example.weights()
RUN = one_pass(W, W_OUT, ["cat"], "climbed")
CLIMBED = example.WORDS.index("climbed")
Y_O, U_O, Z = RUN.y[CLIMBED], RUN.u[CLIMBED], exp(RUN.u).sum()
# The same two quantities, with input vectors in place of output vectors.
INPUT_U_O, INPUT_Z = W[CLIMBED] @ RUN.h, exp(W @ RUN.h).sum()


def climbed_cases(rng: np.random.Generator) -> Iterator[Case]:
    equal_scores = [sympy.Integer(0)] * len(example.WORDS)
    yield Case((), expected=(RUN.E, float(symbolic.loss(equal_scores, CLIMBED))))


loss_of_climbed = Exercise(
    reference.loss_of_climbed,
    climbed_cases,
    hints=[
        "Equation (4) needs one number from the table: the probability of the target.",
        "Eight equal probabilities that add up to 1 are $1/8$ each. Write `return -log(...), -log(...)`.",
    ],
    reread=section("03", "from-probability-to-loss"),
    outputs=(Output("the loss of our model"), Output("the loss with equal probabilities")),
    tolerance=THREE_DECIMALS,
)

loss_of_climbed.mistake("missing-minus", "both losses are negative", NO_MINUS)(lambda: (log(Y_O), log(1 / 8)))

loss_of_climbed.mistake("wrong-log-base", "the logs are to base 10", BASE_E)(
    lambda: (-np.log10(Y_O), np.log10(8))
)

loss_of_climbed.mistake("wrong-log-base", "the logs are to base 2", BASE_E)(
    lambda: (-np.log2(Y_O), np.log2(8))
)

loss_of_climbed.mistake(
    "best-guess-for-target",
    "the first loss uses the probability of dog, the model's favourite word",
    "The loss asks how much probability went to the word that really came: the target.",
)(lambda: (-log(RUN.y.max()), log(8)))

loss_of_climbed.mistake(
    "context-for-target",
    "the first loss uses the probability of cat",
    "cat is the context, which the model is given. The loss uses the target, which it must guess.",
)(lambda: (-log(RUN.y[example.WORDS.index("cat")]), log(8)))


wrong_sign_loss = Exercise(
    reference.wrong_sign_loss,
    lambda rng: [Case((), expected=-U_O - log(Z))],
    hints=[
        "Version A needs two of the printed numbers: the target's score and the sum $Z$.",
        r"Work out $-u_O - \log Z$. The score is negative, so $-u_O$ is positive.",
    ],
    reread=section("03", "catch-a-wrong-sign"),
    tolerance=THREE_DECIMALS,
)

wrong_sign_loss.mistake(
    "true-loss-given",
    "this is the true loss, from (5)",
    "Follow version A as printed, with its minus.",
)(lambda: RUN.E)

wrong_sign_loss.mistake(
    "score-sign-lost",
    "the first term has the wrong sign",
    "The target's score is negative, and version A puts a minus before it.",
)(lambda: U_O - log(Z))

wrong_sign_loss.mistake(
    "missing-log",
    "the sum has lost its log",
    "The printed Z is the sum, before the log.",
)(lambda: -U_O - Z)

wrong_sign_loss.mistake("wrong-log-base", "the log is to base 10", BASE_E)(lambda: -U_O - np.log10(Z))


wrong_vectors_loss = Exercise(
    reference.wrong_vectors_loss,
    lambda rng: [Case((), expected=-INPUT_U_O + log(INPUT_Z))],
    hints=[
        "The first term is a dot product: multiply the two printed vectors entry by entry, then add.",
        "Put a minus before that dot product, and add the log of the printed sum.",
    ],
    reread=section("03", "catch-the-wrong-vectors"),
    tolerance=THREE_DECIMALS,
)
BOTH_TERMS = "Version B has input vectors in both terms. Use only the numbers printed for this exercise."


wrong_vectors_loss.mistake("true-loss-given", "this is the true loss, from (5)", BOTH_TERMS)(lambda: RUN.E)

wrong_vectors_loss.mistake("only-first-term-changed", "the sum still uses output vectors", BOTH_TERMS)(
    lambda: -INPUT_U_O + log(Z)
)

wrong_vectors_loss.mistake("only-sum-changed", "the first term still uses an output vector", BOTH_TERMS)(
    lambda: -U_O + log(INPUT_Z)
)

wrong_vectors_loss.mistake(
    "target-score-added",
    "the dot product is added",
    "Version B, like (5), starts with a minus.",
)(lambda: INPUT_U_O + log(INPUT_Z))

wrong_vectors_loss.mistake(
    "minus-before-log",
    "there is a minus before the log",
    "That was version A. Version B has a plus there.",
)(lambda: -INPUT_U_O - log(INPUT_Z))
