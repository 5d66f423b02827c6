"""The check of `softmax`."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from cbow_course.arrays import Array
from cbow_course.checks.common import BATCH_OF_ONE, EXTREME, INTEGERS, STRIDED, numbers, strided
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Answer, Case, Exercise, Output, Trait
from cbow_course.language import _
from cbow_course.reference import forward_in_numpy as reference
from cbow_course.support.sections import section

BATCH = Trait(
    "fails-on-batches",
    "u is a batch, with one row of scores for each example",
    "Each row needs its own maximum and its own sum, both taken over the last axis.",
)
ONE_EXAMPLE = Trait(
    "fails-on-one-example",
    "u has a single axis",
    "Such an array has no axis 1. The last axis is called -1, however many axes there are.",
)


def softmax_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(u: Array, *traits: Trait) -> Case:
        about = (
            _("scores {scores}").format(scores=u.tolist())
            if u.size <= 9
            else _("scores of shape {shape}").format(shape=u.shape)
        )
        sizes = dict(zip("VB", u.shape[::-1]))
        return Case((u,), about, sizes, (*traits, BATCH if u.ndim == 2 else ONE_EXAMPLE))

    yield case(np.array([0.5, -1.0, 2.0]))
    yield case(np.array([2, 0, -1, 2]), INTEGERS)
    yield case(np.zeros(4))
    yield case(np.array([-3.5]))
    yield case(strided(np.round(8 * numbers(rng, 7), 2)), STRIDED)
    yield case(np.array([1000.0, 1001.0, 1002.5]), EXTREME)
    yield case(np.array([-1000.0, -1001.5, -1003.0]), EXTREME)
    yield case(np.array([-90000.0, 30000.0, 30001.0, 0.0]), EXTREME)
    yield case(np.array([[1.0, 2.5], [0.5, -1.0]]))
    yield case(numbers(rng, 2, 3))
    yield case(numbers(rng, 1, 4), BATCH_OF_ONE)
    yield case(numbers(rng, 3, 1))
    yield case(np.array([[1, 0, 3], [-2, 2, 2]]), INTEGERS)
    yield case(np.array([[1000.0, 1001.0, 998.0], [-1000.0, -1002.0, -999.5]]), EXTREME)
    yield case(strided(5 * numbers(rng, 5, 40)), STRIDED)


softmax = Exercise(
    reference.softmax,
    softmax_cases,
    hints=[
        "There are three steps: subtract the largest score, take `np.exp`, divide by the sum. "
        "Get them right for one example first.",
        "In a batch, each row has its own maximum and its own sum. `axis=-1` works for both shapes.",
        "`max` and `sum` both take `keepdims=True`, and both need it. Make new arrays: `u -= ...` would "
        "change the caller's scores.",
    ],
    reread=section("06", "the-softmax"),
    outputs=(Output("y"),),
)
OVERFLOW, BATCHES = section("06", "when-exp-overflows"), section("06", "many-examples-at-once")
DEFINITION = section("02", "from-scores-to-probabilities")

Reduction = Callable[[Array], Any]
ROW_MAX: Reduction = partial(np.max, axis=-1, keepdims=True)
ROW_SUM: Reduction = partial(np.sum, axis=-1, keepdims=True)


def built_from(shift: Reduction, total: Reduction) -> Answer:
    """A softmax that subtracts `shift(u)` and divides by `total(powers)`."""

    def answer(u: Array) -> Array:
        powers = np.exp(u - shift(u))
        return powers / total(powers)

    return answer


unshifted = softmax.mistake(
    "no-shift",
    "exp is applied to the raw scores",
    "exp overflows above about 709 and becomes 0 below about -745, which leads to inf / inf or 0 / 0. "
    "Shift the scores first, so that the largest is 0.",
    OVERFLOW,
)
unshifted(built_from(lambda u: 0, ROW_SUM))

softmax.mistake(
    "no-shift",
    "exp is applied to the raw scores, and one sum is used for a whole batch",
    "exp overflows above about 709, so shift the scores first. Then give each row of a batch its own sum.",
    OVERFLOW,
)(built_from(lambda u: 0, np.sum))

other = softmax.mistake(*usual("shift-not-the-maximum"))
other(built_from(partial(np.mean, axis=-1, keepdims=True), ROW_SUM))
other(built_from(partial(np.min, axis=-1, keepdims=True), ROW_SUM))
other(built_from(lambda u: -ROW_MAX(u), ROW_SUM))

clipped = softmax.mistake(
    "scores-clipped",
    "different large scores get the same probability",
    "Clipping avoids overflow, but it changes the differences between scores. A shift keeps them.",
    OVERFLOW,
)
clipped(lambda u: reference.softmax(np.clip(u, -500, 500)))

softmax.mistake(*usual("one-maximum-for-batch"))(built_from(np.max, ROW_SUM))

whole = softmax.mistake(*usual("one-sum-for-batch"))
whole(built_from(np.max, np.sum))
whole(built_from(ROW_MAX, np.sum))

columns = softmax.mistake(
    "softmax-over-wrong-axis",
    "in a batch, the maximum or the sum is taken down the columns",
    "Axis 0 of a batch runs over the examples. The words of one example lie along the last axis.",
    BATCHES,
)
columns(built_from(partial(np.max, axis=0), partial(np.sum, axis=0)))
columns(built_from(np.max, partial(np.sum, axis=0)))
columns(built_from(ROW_MAX, partial(np.sum, axis=0)))
columns(built_from(partial(np.max, axis=0), ROW_SUM))

dropped = softmax.mistake(
    "keepdims-missing",
    "in a batch, each row's maximum or sum is applied to a column",
    "A result of shape (B,) is broadcast as a row. It needs shape (B, 1), so keep the axis that you reduce, "
    "for the maximum and for the sum.",
    BATCHES,
)
dropped(built_from(partial(np.max, axis=-1), partial(np.sum, axis=-1)))
dropped(built_from(ROW_MAX, partial(np.sum, axis=-1)))
dropped(built_from(partial(np.max, axis=-1), ROW_SUM))
dropped(built_from(np.max, partial(np.sum, axis=-1)))

half = softmax.mistake(
    "shift-in-one-place",
    "the top and the bottom of the fraction use different scores",
    "The shift cancels only when the same shifted scores are used above and below the line.",
    OVERFLOW,
)
half(lambda u: np.exp(u - ROW_MAX(u)) / ROW_SUM(np.exp(u)))
half(lambda u: np.exp(u) / ROW_SUM(np.exp(u - ROW_MAX(u))))

raw = softmax.mistake(
    "not-normalised",
    "the results do not add up to 1",
    "Equation (3) divides each exponential by the sum of all the exponentials of its example.",
    DEFINITION,
)
raw(built_from(ROW_MAX, lambda powers: 1))
raw(np.exp)
raw(lambda u: np.exp(u - ROW_MAX(u)) / ROW_SUM(u - ROW_MAX(u)))
raw(built_from(ROW_MAX, partial(np.mean, axis=-1, keepdims=True)))

softmax.mistake(*usual("exp-missing"))(lambda u: u / ROW_SUM(u))

softmax.mistake(*usual("sigmoid-for-softmax"))(lambda u: 1 / (1 + np.exp(-u)))

backwards = softmax.mistake(
    "scores-negated",
    "the lowest score gets the highest probability",
    "The exponent has the wrong sign. Subtract the maximum from the scores, not the scores from the maximum.",
    OVERFLOW,
)
backwards(lambda u: built_from(lambda x: 0, ROW_SUM)(ROW_MAX(u) - u))
backwards(lambda u: reference.softmax(-u))

softmax.mistake(
    "log-probabilities",
    "the results are the logs of the probabilities",
    "Equation (3) has no log. That comes with the loss.",
    DEFINITION,
)(lambda u: u - ROW_MAX(u) - np.log(ROW_SUM(np.exp(u - ROW_MAX(u)))))
