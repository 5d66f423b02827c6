"""The checks of `hidden_layer` and `scores`."""

from collections.abc import Iterator

import numpy as np

from cbow_course.arrays import Array, Ids, Matrix, Vector
from cbow_course.checks.common import (
    STRIDED,
    numbers,
    strided,
    with_context,
    words,
)
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.language import _
from cbow_course.reference import forward_in_numpy as reference
from cbow_course.support.sections import section


def hidden_cases(rng: np.random.Generator) -> Iterator[Case]:
    for V, N, context in [
        (4, 3, [1, 3]),
        (5, 3, [2]),
        (8, 2, [1, 7, 1]),
        (3, 3, [2, 0, 1]),
        (4, 4, [3, 0]),
        (5, 1, [4, 0, 2]),
        (6, 4, [5, 5]),
        (13, 4, rng.permutation(13)[:6].tolist()),
        (5, 3, rng.integers(0, 5, 11).tolist()),
    ]:
        yield with_context((numbers(rng, V, N), np.array(context)))
    yield with_context((strided(10 * numbers(rng, 7, 5)), strided(np.array([6, 0, 3]))), STRIDED)


hidden_layer = Exercise(
    reference.hidden_layer,
    hidden_cases,
    hints=[
        "There are two steps: pick the context's rows of `W`, then average those rows.",
        "Indexing `W` with the array `context` gives shape (C, N). You need shape (N,). "
        "Which axis must disappear?",
        "`.mean(axis=...)` works like `.sum(axis=...)`, and divides by the length of that axis for you.",
    ],
    reread=section("06", "the-hidden-layer"),
    outputs=(Output("h"),),
    tolerance=1e-5,  # room for float32
)
AVERAGE, SCORE = section("02", "average-the-context"), section("02", "score-every-word")
AXIS, ROWS = section("06", "choose-an-axis"), section("06", "pick-rows-with-an-index-array")


def sigmoid(x: Array) -> Array:
    return 1 / (1 + np.exp(-x))


hidden_layer.mistake(*usual("sum-for-mean"))(lambda W, context: W[context].sum(axis=0))


once = hidden_layer.mistake(
    "repeats-counted-once",
    "a repeated context word counts only once",
    "Equation (1) adds one vector for each position, also when the word is the same.",
    ROWS,
)
once(lambda W, context: W[np.unique(context)].mean(axis=0))
once(lambda W, context: W[np.unique(context)].sum(axis=0) / len(context))


hidden_layer.mistake(*usual("divided-by-distinct-words"))(
    lambda W, context: W[context].sum(axis=0) / len(set(context))
)


hidden_layer.mistake(
    "mean-over-wrong-axis",
    "you get one number for each context word, not one for each dimension",
    "The axis that you name disappears. It must be the one that runs over the C context words.",
    AXIS,
)(lambda W, context: W[context].mean(axis=1))


hidden_layer.mistake(
    "mean-of-all-entries",
    "the result is a single number",
    "With no axis, NumPy averages all C × N numbers together. h needs one average for each of the N columns.",
    AXIS,
)(lambda W, context: W[context].mean())


rows = hidden_layer.mistake(
    "rows-not-combined",
    "the result still has one row for each context word",
    "These are the right rows. Equation (1) combines them into one vector of N numbers.",
    AXIS,
)
rows(lambda W, context: W[context])
rows(lambda W, context: W[context] / len(context))

bent = hidden_layer.mistake(*usual("activation-added"))
bent(lambda W, context: np.maximum(0, W[context].mean(axis=0)))
bent(lambda W, context: np.tanh(W[context].mean(axis=0)))
bent(lambda W, context: sigmoid(W[context].mean(axis=0)))

hidden_layer.mistake(
    "divided-by-vocabulary-size",
    "the sum is divided by V, not by C",
    "Only the C context words are in the average. V is the number of rows of the whole of W.",
    AVERAGE,
)(lambda W, context: W[context].sum(axis=0) / W.shape[0])

hidden_layer.mistake(
    "divided-by-dimensions",
    "the sum is divided by N, not by C",
    "N is the length of one vector. An average divides by the number of vectors.",
    AVERAGE,
)(lambda W, context: W[context].sum(axis=0) / W.shape[1])

hidden_layer.mistake(
    "averaged-twice",
    "the sum is divided by C twice",
    "A mean already divides by C. So does a division inside a loop, on every pass.",
    AXIS,
)(lambda W, context: W[context].mean(axis=0) / len(context))

hidden_layer.mistake(
    "divided-inside-loop",
    "h is divided by C after every word",
    "The early words are then divided several times. Divide once, after the loop over the context.",
    AVERAGE,
)(lambda W, context: float(len(context)) ** -np.arange(len(context), 0, -1) @ W[context])

hidden_layer.mistake(
    "axis-squeezed",
    "it fails when C or N is 1",
    "squeeze() drops every axis of length 1, also one that you still need.",
    AXIS,
)(lambda W, context: W[context].squeeze().mean(axis=0))

hidden_layer.mistake(
    "context-size-fixed",
    "the sum is always divided by 2",
    "Two context words are only our example. C is the length of `context`.",
    AVERAGE,
)(lambda W, context: W[context].sum(axis=0) / 2)


@hidden_layer.mistake(
    "changed-argument",
    "the sum is built inside a row of W",
    "One row of W is not a copy, so += on it changes W itself. Start the sum from a new array.",
)
def changed_argument(W: Matrix, context: Ids) -> Vector:
    total = W[context[0]]
    for word in context[1:]:
        total += W[word]
    return total / len(context)


single = hidden_layer.mistake(
    "one-context-word-used",
    "only one of the context words is used",
    "All C vectors go into the sum. In a loop, add to the total each time, and return after the loop.",
)
single(lambda W, context: W[context[0]])
single(lambda W, context: W[context[-1]])
single(lambda W, context: W[context[0]] / len(context))
single(lambda W, context: W[context[-1]] / len(context))

ignored = hidden_layer.mistake(
    "context-ids-ignored",
    "the rows do not depend on which words are in the context",
    "The ids stored in `context` are the row numbers of W. Use those ids, not their positions.",
    ROWS,
)
ignored(lambda W, context: W.mean(axis=0))
ignored(lambda W, context: W[np.arange(len(context))].mean(axis=0))

hidden_layer.mistake(
    "columns-for-rows",
    "columns of W are averaged, not rows",
    "W has shape (V, N), and a word's input vector is a row. It is W_out that holds words in columns.",
    ROWS,
)(lambda W, context: W[:, context].mean(axis=1))


def scores_cases(rng: np.random.Generator) -> Iterator[Case]:
    for V, N in [(3, 2), (3, 3), (4, 1), (1, 3), (2, 5), (13, 4)]:
        args = numbers(rng, N, V), numbers(rng, N)
        yield Case(args, _("V = {V} and N = {N}").format(V=V, N=N), {"V": V, "N": N}, words=words(V))
    args = strided(10 * numbers(rng, 5, 7)), strided(10 * numbers(rng, 5))
    yield Case(args, _("V = 7 and N = 5"), {"V": 7, "N": 5}, (STRIDED,), words(7))
    huge = np.array([[30.0, -40.0, 0.5], [20.0, -10.0, 1.0]]), np.array([25.0, 15.0])  # not to be clipped
    yield Case(huge, _("large weights"), {"V": 3, "N": 2}, words=words(3))


scores = Exercise(
    reference.scores,
    scores_cases,
    hints=[
        "One matrix product gives all V dot products. Write down the shapes of `W_out` and `h` first.",
        "In `a @ b`, the last axis of `a` meets the first axis of `b`, and both disappear. "
        "Here the two axes of length N must meet.",
    ],
    reread=section("06", "the-scores"),
    outputs=(Output("u", word_axis=0),),
    tolerance=1e-4,  # room for float32 sums of large products
)

products = scores.mistake(
    "element-wise-product",
    "the entries are multiplied, but the products are never added",
    "The operator * multiplies entry by entry. A dot product also adds up the N products of each word.",
)
products(lambda W_out, h: W_out * h)
products(lambda W_out, h: W_out.T * h)
products(lambda W_out, h: W_out * h[:, None])

flipped = scores.mistake(
    "rows-for-columns",
    "h is multiplied with the rows of W_out, not with its columns",
    "Word j's output vector is column j. When N equals V, NumPy accepts both ways, and only one is right.",
)
flipped(lambda W_out, h: W_out @ h)

scores.mistake(
    "reshape-for-transpose",
    "the entries of W_out are mixed up",
    "Reshaping refills the array in reading order. It does not turn columns into rows, as transposing does.",
)(lambda W_out, h: W_out.reshape(W_out.shape[::-1]) @ h)

axis = scores.mistake(
    "sum-over-wrong-axis",
    "the products are added across different words",
    "Each word keeps a score of its own. The sum in a dot product runs over the N dimensions only.",
    AXIS,
)
axis(lambda W_out, h: (W_out.T * h).sum(axis=0))
axis(lambda W_out, h: (W_out.T * h).sum())

scores.mistake(
    "mean-for-sum",
    "each score is divided by N",
    "A dot product adds its N products. It does not average them.",
    SCORE,
)(lambda W_out, h: h @ W_out / len(h))

early = scores.mistake(
    "softmax-already-applied",
    "the scores have already gone through exp or the softmax",
    "Equation (2) stops at the dot products, which may be negative. "
    "Probabilities come only with equation (3).",
    SCORE,
)
early(lambda W_out, h: reference.softmax(h @ W_out))
early(lambda W_out, h: np.exp(h @ W_out))

squashed = scores.mistake(
    "activation-added",
    "the scores have gone through a function such as ReLU, tanh or the sigmoid",
    "Equation (2) is a plain dot product. A score can be any number.",
    SCORE,
)
squashed(lambda W_out, h: np.maximum(0, h @ W_out))
squashed(lambda W_out, h: np.tanh(h @ W_out))
squashed(lambda W_out, h: sigmoid(h @ W_out))

scores.mistake(
    "cosine-for-dot-product",
    "the scores are divided by the lengths of the vectors",
    "That gives the cosine. Equation (2) is the plain dot product, so length matters.",
    SCORE,
)(lambda W_out, h: h @ W_out / np.linalg.norm(h) / np.linalg.norm(W_out, axis=0))

scores.mistake(
    "shifted-too-early",
    "the largest score is subtracted from every score",
    "That shift belongs inside the softmax. Equation (2) gives the dot products as they are.",
)(lambda W_out, h: h @ W_out - (h @ W_out).max())

scores.mistake(
    "fractions-cut-off",
    "the scores are cut to whole numbers",
    "An integer array cannot hold fractions. Collect the scores in an array of floats.",
)(lambda W_out, h: np.trunc(h @ W_out))
