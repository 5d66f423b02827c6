"""The check of `loss`."""

from collections.abc import Callable, Iterator

import numpy as np

from cbow_course.arrays import Vector
from cbow_course.checks.common import EXTREME, INTEGERS, STRIDED, numbers, strided
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Answer, Case, Exercise, Output, Trait
from cbow_course.language import _
from cbow_course.reference import forward_in_numpy as reference
from cbow_course.support.sections import section

UNLIKELY = Trait(
    "fails-on-unlikely-target",
    "the target's score is far below another",
    "Its probability is then too small for a float and becomes 0, which has no log. "
    "Equation (5) gives E from the scores, without that probability.",
)


def loss_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(u: Vector, target: int, *traits: Trait) -> Case:
        about = (
            _("scores {scores} and target {target}") if len(u) <= 9 else _("{V} scores and target {target}")
        )
        return Case(
            (u, target), about.format(scores=u.tolist(), V=len(u), target=target), {"V": len(u)}, traits
        )

    yield case(np.array([0.5, 1.7, 2.4]), 1)
    yield case(np.array([1.5, -0.5]), 0)
    yield case(np.zeros(4), 3)
    yield case(np.array([2, 0, -1, 2, 1]), 2, INTEGERS)
    yield case(np.array([-3.5]), 0)
    yield case(np.array([0.0, 8.0, -1.0]), 1)
    yield case(strided(np.round(3 * numbers(rng, 7), 2)), 6, STRIDED)
    yield case(2 * numbers(rng, 40), int(rng.integers(40)))
    yield case(np.array([0.0, -1000.0, 1.0]), 1, EXTREME, UNLIKELY)
    yield case(np.array([0.0, -725.0]), 1, EXTREME)  # exp(725) overflows, but exp(-725) is not yet 0
    yield case(np.array([1000.0, 1005.0, 1006.0]), 0, EXTREME)
    yield case(np.array([-1000.0, -1001.0, -1007.0]), 2, EXTREME)
    yield case(np.array([-90000.0, 30000.0, 0.0]), 2, EXTREME, UNLIKELY)


loss = Exercise(
    reference.loss,
    loss_cases,
    hints=[
        "Work from the scores, not from `softmax`: a probability that has become 0 cannot be repaired.",
        "E has two parts: minus the target's score, and the log-sum-exp of all the scores.",
        "For the log-sum-exp: subtract the largest score m, then exp, sum and log. Add m back at the end.",
    ],
    reread=section("06", "the-loss"),
    outputs=(Output("E"),),
    tolerance=1e-5,  # room for float32 sums of scores near 1000
)
DEFINITION = section("03", "from-probability-to-loss")
VECTORS = section("03", "the-loss-in-terms-of-the-vectors")
UNDERFLOW = section("06", "when-a-probability-becomes-zero")
LOG_SUM_EXP = section("06", "the-log-sum-exp-trick")


def shifted_sum(u: Vector) -> float:
    return np.exp(u - u.max()).sum()


def log_sum_exp(u: Vector) -> float:
    return u.max() + np.log(shifted_sum(u))


def plain_log_sum_exp(u: Vector) -> float:
    return np.log(np.exp(u).sum())


def through_probability(u: Vector, target: int) -> float:
    return -np.log(reference.softmax(u)[target])


def changed(register: Callable[[Answer], Answer], change: Callable[[float, Vector], float]) -> None:
    """Register `change(E, u)` on top of both ways in which learners compute E."""
    register(lambda u, target: change(reference.loss(u, target), u))
    register(lambda u, target: change(through_probability(u, target), u))


printed = loss.mistake(
    "minus-before-log",
    "the log of the sum is subtracted, not added",
    "Some tutorials print (5) that way. The sum is in the denominator of (3), and (4) has a minus, "
    "so the two minus signs make a plus.",
    VECTORS,
)
printed(lambda u, target: -u[target] - log_sum_exp(u))
printed(lambda u, target: -u[target] - plain_log_sum_exp(u))
printed(lambda u, target: -(u[target] - u.max()) - np.log(shifted_sum(u)))

no_minus = loss.mistake(
    "missing-minus",
    "the result is the log of the probability, which is never positive",
    "Equation (4) has a minus in front, so that a worse guess gives a larger loss.",
    DEFINITION,
)
changed(no_minus, lambda E, u: -E)

added = loss.mistake(
    "target-score-added",
    "the target's score is added, not subtracted",
    "A higher score for the target must lower the loss. See the first term of equation (5).",
    VECTORS,
)
added(lambda u, target: u[target] + log_sum_exp(u))
added(lambda u, target: u[target] - u.max() + np.log(shifted_sum(u)))

underflow = loss.mistake(
    "log-of-softmax",
    "the loss is infinite for a very unlikely target",
    "The probability is too small for a float and becomes 0 before the log is taken. "
    "Equation (5) gives E from the scores, without that probability.",
    UNDERFLOW,
)
underflow(through_probability)
underflow(lambda u, target: -np.log(np.exp(u[target]) / np.exp(u).sum()))
underflow(lambda u, target: -(np.eye(len(u))[target] * np.log(reference.softmax(u))).sum())

capped = loss.mistake(
    "epsilon-in-log",
    "the loss stops growing when the target is very unlikely",
    "A small constant inside the log hides the infinity, but the value is then wrong. "
    "Equation (5) needs no such constant.",
    UNDERFLOW,
)
for eps in (1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-12, 1e-15, 1e-16, np.finfo(float).eps, 1e-300):
    capped(lambda u, target, eps=eps: -np.log(reference.softmax(u)[target] + eps))

loss.mistake(
    "no-shift",
    "the scores reach exp without being shifted by their maximum",
    "The sum becomes inf for large scores, and 0 for very negative ones. Take the largest score out of the "
    "sum first: its value, not its position.",
    LOG_SUM_EXP,
)(lambda u, target: -u[target] + plain_log_sum_exp(u))

loss.mistake(
    "shift-not-the-maximum",
    "exp overflows when the target's score is far below another",
    "Shifting by the target's score is right on paper. Only the largest score keeps every exponent safe.",
    LOG_SUM_EXP,
)(lambda u, target: plain_log_sum_exp(u - u[target]))

unbalanced = loss.mistake(
    "shift-in-one-place",
    "the result is off by a multiple of the largest score",
    "Unlike in the softmax, a shift inside the log does not cancel by itself. Make up for it exactly once: "
    "add it back, or else shift the target's score too.",
    LOG_SUM_EXP,
)
unbalanced(lambda u, target: reference.loss(u, target) - u.max())
unbalanced(lambda u, target: reference.loss(u, target) + u.max())
unbalanced(lambda u, target: reference.loss(u, target) - 2 * u.max())

base = loss.mistake(
    "wrong-log-base",
    "the logarithm has base 2 or base 10",
    "In this course log is the natural logarithm, the inverse of exp.",
    DEFINITION,
)
changed(base, lambda E, u: E / np.log(2))
changed(base, lambda E, u: E / np.log(10))
base(lambda u, target: u.max() - u[target] + np.log2(shifted_sum(u)))
base(lambda u, target: u.max() - u[target] + np.log10(shifted_sum(u)))

averaged = loss.mistake(
    "divided-by-vocabulary-size",
    "the loss is divided by V",
    "E belongs to one example and its one target. It is not an average over the words.",
    DEFINITION,
)
changed(averaged, lambda E, u: E / len(u))

loss.mistake(
    "scores-as-probabilities",
    "the log is taken of the target's score",
    "The argument u holds scores, not probabilities. Equation (5) gives E in terms of scores.",
)(lambda u, target: -np.log(u[target]))

loss.mistake(
    "softmax-twice",
    "probabilities are used where equation (5) has scores",
    "Equation (5) already contains the softmax. Apply it to u itself.",
)(lambda u, target: reference.loss(reference.softmax(u), target))

no_log = loss.mistake(
    "missing-log",
    "the logarithm is missing",
    "E is minus the log of the target's probability. In equation (5), that log stands before the sum.",
    DEFINITION,
)
no_log(lambda u, target: reference.softmax(u)[target])
no_log(lambda u, target: -reference.softmax(u)[target])
no_log(lambda u, target: 1 - reference.softmax(u)[target])
no_log(lambda u, target: u.max() - u[target] + shifted_sum(u))

loss.mistake(
    "target-not-picked",
    "the result has one loss for every word",
    "E is a single number. Use `target` to pick the one score that equation (5) subtracts.",
)(lambda u, target: log_sum_exp(u) - u)

loss.mistake(
    "id-for-score",
    "the target's id is subtracted, not its score",
    "`target` is a position. The score is the entry of u at that position.",
)(lambda u, target: log_sum_exp(u) - target)

loss.mistake(
    "target-ignored",
    "the loss is that of the highest-scoring word, whatever the target is",
    "The largest score only serves as the shift. The score that equation (5) subtracts is the target's.",
)(lambda u, target: log_sum_exp(u) - u.max())

loss.mistake(
    "missing-term",
    "the result is only the log-sum-exp",
    "Equation (5) has a second term, with the target's score.",
    VECTORS,
)(lambda u, target: log_sum_exp(u))

loss.mistake(
    "summed-over-all-words",
    "the losses of all the words are added up",
    "Only the target's probability appears in equation (4).",
    DEFINITION,
)(lambda u, target: (log_sum_exp(u) - u).sum())

loss.mistake(*usual("target-left-out-of-sum"))(
    lambda u, target: np.logaddexp.reduce(np.delete(u, target).astype(float)) - u[target]
)

loss.mistake(
    "mean-inside-log",
    "the loss is too small by log V",
    "Equation (5) has the sum of the exponentials inside the log, not their mean.",
    VECTORS,
)(lambda u, target: reference.loss(u, target) - np.log(len(u)))

swapped = loss.mistake(
    "log-before-sum",
    "the log is taken of each term, and the sum comes after it",
    "Then log only undoes exp. In equation (5), the sum is inside the log.",
    VECTORS,
)
swapped(lambda u, target: u.max() + np.log(np.exp(u - u.max())).sum() - u[target])
swapped(lambda u, target: np.log(np.exp(u)).sum() - u[target])

loss.mistake(
    "maximum-starts-at-zero",
    "the shift is never below 0, so the sum becomes 0 when all scores are very negative",
    "The largest score can be negative. A search for it must start from a score, not from 0.",
    LOG_SUM_EXP,
)(lambda u, target: max(0, u.max()) + plain_log_sum_exp(u - max(0, u.max())) - u[target])

BINARY = (
    "binary-cross-entropy",
    "the loss is a binary cross-entropy, with a yes-or-no term for every word",
    "That suits a model whose answers are independent. Here the words share one softmax, "
    "and equation (4) has only the target's term.",
    DEFINITION,
)


def binary_cross_entropy(y: Vector, target: int) -> float:
    return -np.log(np.where(np.arange(len(y)) == target, y, 1 - y)).sum()


binary = loss.mistake(*BINARY)
for squash in reference.softmax, lambda u: 1 / (1 + np.exp(-u)):
    binary(lambda u, target, squash=squash: binary_cross_entropy(squash(u), target))
    binary(lambda u, target, squash=squash: binary_cross_entropy(squash(u), target) / len(u))
