"""The two errors: e at the scores, and EH at the hidden layer."""

from collections.abc import Iterator

import numpy as np

from cbow_course.arrays import Vector
from cbow_course.checks.common import STRIDED, numbers, strided, words
from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.language import _
from cbow_course.reference import backward_in_numpy as reference
from cbow_course.reference.forward_in_numpy import softmax
from cbow_course.reference.start_here import one_hot
from cbow_course.support.sections import section

SMALL_ERRORS = (0.0004, -0.0009, 0.0005)  # a nearly perfect prediction still moves the weights


def probabilities(rng: np.random.Generator, V: int) -> Vector:
    """Whole hundredths, none of them 0, that sum to 1."""
    return (1 + rng.multinomial(100 - V, rng.dirichlet(np.full(V, 4.0)))) / 100


def errors(rng: np.random.Generator, V: int, target: int) -> Vector:
    return np.round(reference.prediction_error(probabilities(rng, V), target), 2)


def prediction_error_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(y: Vector, target: int) -> Case:
        names = words(len(y))
        traits = () if y.flags.contiguous else (STRIDED,)
        return Case(
            (y, target),
            _('target "{word}" (id {target})').format(word=names[target], target=target),
            {"V": len(y)},
            traits,
            names,
        )

    yield case(np.array([0.5, 0.2, 0.3]), 2)
    yield case(np.array([0.1, 0.7, 0.15, 0.05]), 1)  # the best guess is right, and there is still an error
    for V, target in [(5, 0), (8, 3), (13, 12)]:
        yield case(probabilities(rng, V), target)
    yield case(np.array([0.0, 1.0, 0.0]), 1)
    yield case(np.array([0.99987, 0.00013, 0.0]), 2)
    yield case(np.array([0.4, 0.2, 0.4]), 2)  # a tie, so the target cannot be found by its probability
    yield case(np.array([1.0]), 0)
    yield case(strided(probabilities(rng, 6)), 4)


prediction_error = Exercise(
    reference.prediction_error,
    prediction_error_cases,
    hints=[
        "Write out t for a small case, such as V = 3 and target 2. In how many entries does e differ from y?",
        "Only the target's entry differs. Start from a copy of `y`, so that `y` stays as it is.",
        "Make the copy with `y.copy()`, subtract 1 from the entry at `target`, and return the copy.",
    ],
    reread=section("04", "the-prediction-error"),
    outputs=[Output("e", word_axis=0)],
)

prediction_error.mistake(
    "error-reversed",
    "every sign is reversed",
    "The error is the prediction minus the truth, y - t. With t - y, (6) and (7) would make the loss rise.",
)(lambda y, target: -reference.prediction_error(y, target))

prediction_error.mistake(
    "id-subtracted",
    "the target's id is subtracted from every probability",
    "`target` is a position. The t in y - t is a vector with a 1 at that position and 0 elsewhere.",
)(lambda y, target: y - target)

prediction_error.mistake(
    "id-subtracted",
    "the target's entry is lowered by its id, not by 1",
    "The id only says where t has its 1. The value there is always 1.",
)(lambda y, target: y - target * one_hot(target, len(y)))

prediction_error.mistake(
    "one-subtracted-everywhere",
    "1 is subtracted for every word",
    "t is 1 only at the target. For every other word it is 0.",
)(lambda y, target: y - 1)

prediction_error.mistake(
    "target-not-subtracted",
    "the result is still y",
    "The target's entry must fall by 1. Check that t has its 1, and that you return the changed array.",
)(lambda y, target: y.copy())

prediction_error.mistake(
    "target-added",
    "the target's entry rose by 1",
    "t is subtracted. The target received too little probability, so its error is negative.",
)(lambda y, target: y + one_hot(target, len(y)))

prediction_error.mistake(
    "only-target-error",
    "only the target has an error",
    "A wrong word has an error too: all the probability that it received.",
)(lambda y, target: (y - 1) * one_hot(target, len(y)))

prediction_error.mistake(
    "target-error-reversed",
    "the target's error is positive",
    "Every entry is the prediction minus the truth. For the target, the truth is the larger one.",
)(lambda y, target: np.abs(reference.prediction_error(y, target)))

prediction_error.mistake(
    "target-error-overwritten",
    "the target's error is always -1",
    "The target's own probability is part of its error. = -1 replaces a number, and -= 1 lowers it.",
)(lambda y, target: np.where(one_hot(target, len(y)), -1, y))

prediction_error.mistake(
    "counts-from-one",
    "the 1 is subtracted one place too early",
    "Python counts positions from 0, and so do word ids.",
)(lambda y, target: reference.prediction_error(y, target - 1))

prediction_error.mistake(
    "best-guess-for-target",
    "the 1 is subtracted at the most likely word",
    "t marks the word that really stood in the text, also when the model prefers another one.",
)(lambda y, target: reference.prediction_error(y, int(y.argmax())))

prediction_error.mistake(
    "position-found-by-value",
    "1 is subtracted for every word that has the target's probability",
    "Two words can have the same probability. Only the id says which of them is the target.",
)(lambda y, target: y - (y == y[target]))

prediction_error.mistake(
    "softmax-twice",
    "the softmax is applied to y",
    "y already holds probabilities. Compare it with t as it is.",
)(lambda y, target: reference.prediction_error(softmax(y), target))


def hidden_error_cases(rng: np.random.Generator) -> Iterator[Case]:
    for V, N, target in [(3, 2, 1), (4, 4, 0), (8, 3, 7), (5, 1, 2), (3, 7, 2), (13, 5, 6)]:
        yield Case(
            (numbers(rng, N, V), errors(rng, V, target)),
            _("V = {V} and N = {N}").format(V=V, N=N),
            {"V": V, "N": N},
        )
    yield Case((9 * numbers(rng, 4, 6), errors(rng, 6, 3)), _("large weights"), {"V": 6, "N": 4})
    yield Case((9 * numbers(rng, 2, 3), np.array(SMALL_ERRORS)), _("small errors"), {"V": 3, "N": 2})
    views = numbers(rng, 5, 3).T, strided(errors(rng, 5, 1))
    yield Case(views, _("arrays that are views"), {"V": 5, "N": 3}, (STRIDED,))


hidden_error = Exercise(
    reference.hidden_error,
    hidden_error_cases,
    hints=[
        "Fix one i. Which numbers of `W_out` does the sum use: a row or a column?",
        "Entry i of EH is the dot product of row i of `W_out` with `e`.",
        "A matrix times a vector gives every row's dot product at once: (N, V) @ (V,) is (N,).",
    ],
    reread=section("04", "the-error-at-the-hidden-layer"),
    outputs=[Output("EH")],
    tolerance=1e-5,
)

hidden_error.mistake(
    "transposed",
    "W_out is used the wrong way round",
    "The sum runs over the words, and a word is a column of W_out. The other way fits only when V = N.",
)(lambda W_out, e: e @ W_out)

hidden_error.mistake(
    "element-wise-product",
    "the products are never added up",
    "* multiplies entry by entry and keeps both axes. EH also sums over the words, which leaves N numbers.",
)(lambda W_out, e: W_out * e)

hidden_error.mistake(
    "wrong-axis",
    "the sum runs over the N dimensions",
    "EH sums over the words j, which are the columns of W_out. One number remains for each row.",
)(lambda W_out, e: (W_out * e).sum(axis=0))

hidden_error.mistake(
    "summed-over-everything",
    "all the products are added into one number",
    "EH sums over the words j only. Each entry i keeps its own sum.",
)(lambda W_out, e: float((W_out * e).sum()))

hidden_error.mistake(
    "mean-for-sum",
    "EH is V times too small",
    "EH adds the errors that come back from all the words. It does not average them.",
)(lambda W_out, e: W_out @ e / len(e))

hidden_error.mistake(
    "only-target-sends-error",
    "only the target's output vector counts in EH",
    "h feeds every score, so every word sends its error back.",
)(lambda W_out, e: W_out[:, e.argmin()] * e.min())

hidden_error.mistake(
    "sum-overwritten",
    "only the last word counts in EH",
    "Every word adds its term to the total.",
)(lambda W_out, e: W_out[:, -1] * e[-1])

hidden_error.mistake(
    "error-not-used",
    "the output vectors are added without their errors",
    "In EH, each word's output vector is multiplied by that word's error before the sum.",
)(lambda W_out, e: W_out.sum(axis=1))
