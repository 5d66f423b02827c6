"""A weighted mean, one query's attention, and positions."""

from collections.abc import Iterator

import numpy as np

from cbow_course.checks.common import (
    EXTREME,
    INTEGERS,
    ONE_CONTEXT_WORD,
    STRIDED,
    context_traits,
    numbers,
    spell,
    strided,
)
from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.language import _
from cbow_course.reference import attention as reference
from cbow_course.reference.forward_in_numpy import softmax
from cbow_course.support.sections import section

NO_SOFTMAX = (
    "softmax-missing",
    "the relevances themselves are used as the weights",
    "Weights must be positive and add up to 1. The softmax makes them so.",
)
DIVIDED_AGAIN = (
    "divided-twice",
    "the weighted sum is also divided by C",
    "The weights add up to 1 already. They take the place of the 1/C in equation (1).",
)
NO_SHIFT = (
    "no-shift",
    "the result is not finite for huge relevances",
    "exp overflows above about 709. Your `softmax` is safe from this, so call it.",
)


def mean_cases(rng: np.random.Generator) -> Iterator[Case]:
    for C, N in [(3, 2), (4, 4), (5, 3), (2, 1)]:
        yield Case((numbers(rng, C, N), numbers(rng, C)), sizes={"C": C, "N": N})
    yield Case((numbers(rng, 1, 3), numbers(rng, 1)), traits=(ONE_CONTEXT_WORD,))
    yield Case((np.array([[1, 4], [2, -3], [5, 0]]), np.array([2, -1, 0])), traits=(INTEGERS,))
    yield Case((strided(numbers(rng, 3, 2)), strided(numbers(rng, 3))), traits=(STRIDED,))
    yield Case((numbers(rng, 3, 2), np.array([1000.0, 1002, 999])), traits=(EXTREME,))


weighted_mean = Exercise(
    reference.weighted_mean,
    mean_cases,
    hints=[
        "There are two steps: from the relevances to the weights, and from the weights to $\\mathbf{h}$.",
        "A vector of shape (C,) times a matrix of shape (C, N), with `@`, is a weighted sum of the rows.",
    ],
    reread=section("x8", "a-weighted-mean"),
    outputs=(Output("h"),),
    tolerance=1e-5,
)
weighted_mean.mistake(*NO_SOFTMAX)(lambda X, s: s @ X)
weighted_mean.mistake(*DIVIDED_AGAIN)(lambda X, s: softmax(s) @ X / len(X))
weighted_mean.mistake(*NO_SHIFT)(lambda X, s: np.exp(s) / np.exp(s).sum() @ X)
weighted_mean.mistake(
    "exp-missing",
    "the relevances are divided by their sum, with no exp",
    "A relevance may be negative, and the sum may be 0. The softmax takes exp first.",
)(lambda X, s: s / s.sum() @ X)
weighted_mean.mistake(
    "rows-not-added",
    "the rows are weighted, but not added up",
    "h is one vector: the sum of the weighted rows.",
)(lambda X, s: softmax(s)[:, None] * X)


def attend_cases(rng: np.random.Generator) -> Iterator[Case]:
    for C, d, N in [(3, 2, 4), (3, 3, 3), (5, 4, 2), (2, 1, 3), (1, 2, 3)]:
        arguments = numbers(rng, d), numbers(rng, C, d), numbers(rng, C, N)
        yield Case(arguments, sizes={"C": C, "d": d, "N": N}, traits=(ONE_CONTEXT_WORD,) * (C == 1))
    K, Z = np.array([[1, 0], [2, -1], [0, 3]]), np.array([[1, 4], [2, -3], [5, 0]])
    yield Case((np.array([2, 1]), K, Z), traits=(INTEGERS,))
    yield Case((np.array([500.0, 501]), np.array([[2.0, 0], [0, 2], [1, 1]]), Z / 2), traits=(EXTREME,))


attend = Exercise(
    reference.attend,
    attend_cases,
    hints=[
        "You need one relevance for each row of $K$. Which product of `K` and `q` has the shape (C,)?",
        "Give those relevances to your `weighted_mean`. The rows to average are the values, not the keys.",
    ],
    reread=section("x8", "queries-keys-and-values"),
    outputs=(Output("h"),),
    tolerance=1e-5,
)
attend.mistake(*NO_SOFTMAX)(lambda q, K, Z: K @ q @ Z)
attend.mistake(*DIVIDED_AGAIN)(lambda q, K, Z: reference.attend(q, K, Z) / len(K))
attend.mistake(*NO_SHIFT)(lambda q, K, Z: np.exp(K @ q) / np.exp(K @ q).sum() @ Z)
attend.mistake(
    "keys-for-values", "the keys are averaged", "The keys only decide the weights. The values are averaged."
)(lambda q, K, Z: reference.attend(q, K, K))
attend.mistake(
    "values-for-keys", "the query is compared with the values", "A relevance is the query times a key."
)(lambda q, K, Z: reference.attend(q, Z, Z))
attend.mistake(
    "scaled-too-early",
    "the relevances are divided by √d",
    "That factor comes later in the lesson. Here a relevance is the plain dot product.",
)(lambda q, K, Z: reference.attend(q / len(q) ** 0.5, K, Z))


def position_cases(rng: np.random.Generator) -> Iterator[Case]:
    for V, longest, N, ids in [
        (5, 6, 2, [4, 1, 3]),
        (3, 3, 3, [2, 0, 1]),
        (8, 5, 3, [1, 7, 1, 0]),
        (4, 2, 3, [3]),
    ]:
        arguments = numbers(rng, V, N), numbers(rng, longest, N), np.array(ids)
        yield Case(
            arguments,
            _("the words {words}").format(words=spell(ids)),
            {"C": len(ids), "N": N},
            context_traits(ids),
        )
    yield Case((np.array([[1, 4], [2, -3]]), numbers(rng, 3, 2), np.array([1, 0])), traits=(INTEGERS,))


add_positions = Exercise(
    reference.add_positions,
    position_cases,
    hints=[
        "`W[ids]` has the shape (C, N). Which rows of `P` belong to a sentence of C words?",
        "The positions are 0 to C − 1, whatever the words are. A slice gives those rows.",
    ],
    reread=section("x8", "positions"),
    outputs=(Output("X"),),
)
add_positions.mistake(
    "position-by-word-id",
    "the rows of P are chosen by the words' ids",
    "W has a row for each word. P has a row for each place in the sentence: 0, 1, 2 and so on.",
)(lambda W, P, ids: W[ids] + P[ids])
add_positions.mistake(
    "all-positions-added",
    "all of P is added",
    "P may have more rows than the sentence has words. Use the first C.",
)(lambda W, P, ids: W[ids] + P)
add_positions.mistake(
    "positions-concatenated",
    "the position vectors are joined to the word vectors",
    "They are added, entry by entry, so each row keeps its N numbers.",
)(lambda W, P, ids: np.hstack([W[ids], P[: len(ids)]]))
add_positions.mistake("counts-from-one", "the positions start at 1", "The first word gets row 0 of P.")(
    lambda W, P, ids: W[ids] + P[1 : len(ids) + 1]
)
