"""The loss of negative sampling, and its slopes."""

import numpy as np
import sympy
from sympy import Expr

from cbow_course.checks.negative_sampling.headings import LOSS, SLOPES
from cbow_course.checks.symbolic import formula_cases
from cbow_course.checks.usual import usual
from cbow_course.formula import log
from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.reference import negative_sampling as reference

U = sympy.symbols("u_:3", real=True)  # the target's score, then those of two negatives
YES: list[Expr] = [1 / (1 + sympy.exp(-u)) for u in U]
E = -sympy.log(YES[0] * (1 - YES[1]) * (1 - YES[2]))


def yes(u: float) -> float:
    return float(1 / (1 + np.exp(-u)))


def loss_cases(rng: np.random.Generator) -> list[Case]:
    return formula_cases(rng, U, E)


sampled_loss = Exercise(
    reference.sampled_loss,
    loss_cases,
    hints=[
        r"The right answers are yes, no and no. Write the probability of each with $\sigma$, and multiply.",
        r"Minus the log of a product is a sum of three terms. The target's is $-\log \sigma(u_O)$. "
        r"A negative's has $\sigma(-u)$, the probability of no.",
        r"To remove $\sigma$, use $-\log(1/x) = \log x$.",
    ],
    reread=LOSS,
    symbols=("E", "u_O", "u_1", "u_2"),
)

sampled_loss.mistake(*usual("minus-missing"))(lambda o, a, b: log(yes(o) * yes(-a) * yes(-b)))

sampled_loss.mistake(*usual("negatives-labelled-yes"))(lambda o, a, b: -log(yes(o) * yes(a) * yes(b)))

sampled_loss.mistake(*usual("labels-swapped"))(lambda o, a, b: -log(yes(-o) * yes(a) * yes(b)))

sampled_loss.mistake(
    "target-labelled-no",
    "the target is scored as if its right answer were no",
    "The target's loss must fall when its score grows. Look at the sign of u_O.",
)(lambda o, a, b: -log(yes(-o) * yes(-a) * yes(-b)))

sampled_loss.mistake(*usual("scores-summed-first"))(lambda o, a, b: -log(yes(o) * yes(-a - b)))

sampled_loss.mistake(
    "negatives-subtracted",
    "the negatives' terms are subtracted",
    "Every term is minus the log of a probability. The minus in front reaches all three.",
)(lambda o, a, b: -log(yes(o)) + log(yes(-a) * yes(-b)))

sampled_loss.mistake(
    "minus-outside-sigmoid",
    "each negative adds the log of the probability of yes",
    "The probability of no is sigmoid(-u). That minus cannot move out of the sigmoid and the log.",
)(lambda o, a, b: -log(yes(o)) + log(yes(a) * yes(b)))

sampled_loss.mistake(
    "probabilities-added",
    "the three probabilities are added inside the log",
    "The probability that all three answers are right is their product.",
)(lambda o, a, b: -log(yes(o) + yes(-a) + yes(-b)))

sampled_loss.mistake(*usual("negatives-averaged"))(lambda o, a, b: -log(yes(o)) - log(yes(-a) * yes(-b)) / 2)

sampled_loss.mistake(
    "log-missing", "this is the probability of the three right answers", "The loss is minus the log of it."
)(lambda o, a, b: yes(o) * yes(-a) * yes(-b))


def slope_cases(rng: np.random.Generator) -> list[Case]:
    return formula_cases(rng, YES[:2], [E.diff(U[0]), E.diff(U[1])])


sampled_slopes = Exercise(
    reference.sampled_slopes,
    slope_cases,
    hints=[
        r"Each score is in one term only. Follow the path $u \to s \to E$, and multiply the two slopes.",
        r"The slope of $-\log s$ is $-1/s$. For $-\log(1 - s)$, the inner $1 - s$ brings one more minus. "
        r"Multiply each by $s(1 - s)$, and cancel.",
    ],
    reread=SLOPES,
    outputs=(Output("the target's slope"), Output("the negative's slope")),
    symbols=(
        r"\left(\frac{\partial E}{\partial u_O},\; \frac{\partial E}{\partial u_n}\right)",
        "s_O",
        "s_n",
    ),
)

sampled_slopes.mistake(
    "slopes-of-log-probability",
    "both slopes have the wrong sign",
    "These are the slopes of the log of the probability. E is minus that log.",
)(lambda o, n: (1 - o, -n))

sampled_slopes.mistake(
    "inner-minus-missing",
    "the negative's slope has the wrong sign",
    "The slope of 1 - s is -1, and E has a minus too. A higher score for a negative must raise E.",
)(lambda o, n: (o - 1, -n))

sampled_slopes.mistake(
    "target-slope-flipped",
    "the target's slope has the wrong sign",
    "Keep the minus in front of the log. A higher score for the target must lower E.",
)(lambda o, n: (1 - o, n))

sampled_slopes.mistake(
    "inner-slope-missing",
    "these are only the slopes from s to E",
    "The chain rule multiplies each by the slope from u to s, which is the slope of the sigmoid.",
)(lambda o, n: (-1 / o, 1 / (1 - n)))

sampled_slopes.mistake(
    "outer-slope-missing",
    "the slope of the log is missing",
    "The chain rule multiplies the slope of the sigmoid by the slope from s to E.",
)(lambda o, n: (-o * (1 - o), n * (1 - n)))

sampled_slopes.mistake(
    "negatives-labelled-yes",
    "the negative has the slope of a target",
    "A negative's term is -log(1 - s), not -log(s).",
)(lambda o, n: (o - 1, n - 1))

sampled_slopes.mistake(
    "wrong-factor-cancelled",
    "it gives the probability of no as the negative's slope",
    "Its term is -log(1 - s), so the factor that cancels is 1 - s.",
)(lambda o, n: (o - 1, 1 - n))
