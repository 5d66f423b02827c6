"""The three steps that lead from (6) and (7) to their batched form."""

from collections.abc import Iterator

import numpy as np

from cbow_course.checks.common import BATCH_OF_ONE, numbers
from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.reference import training as reference
from cbow_course.support.sections import section

# (B, N, V). The square cases let a wrong product through to the comparison of values.
SIZES = [(2, 3, 4), (1, 2, 3), (2, 2, 2), (3, 3, 3), (4, 2, 3), (3, 1, 2), (5, 4, 7)]


def output_cases(rng: np.random.Generator) -> Iterator[Case]:
    for B, N, V in SIZES:
        H, D = numbers(rng, B, N), numbers(rng, B, V)
        one_by_one = sum(np.outer(h, e) for h, e in zip(H, D))
        yield Case((H, D), "", {"B": B, "N": N, "V": V}, (BATCH_OF_ONE,) * (B == 1), expected=one_by_one)


batch_output_gradient = Exercise(
    reference.batch_output_gradient,
    output_cases,
    hints=[
        "A matrix product sums over the index that its two factors share. Which index is summed here?",
        "That index must be the last of the left factor and the first of the right one: "
        "(N, B) times (B, V). `.T` swaps the two axes of a matrix.",
    ],
    reread=section("08", "the-gradient-for-the-output-vectors"),
    outputs=[Output("the gradient")],
)

batch_output_gradient.mistake(
    "mean-for-summed-gradients",
    "the gradients of the examples are averaged",
    "L is the sum of the losses, so its gradient is the sum of their gradients. There is no division by B.",
)(lambda H, D: H.T @ D / len(H))

batch_output_gradient.mistake(
    "outer-product-transposed",
    "the gradient is transposed",
    "It must have the shape of W_out: the index i of H gives the row, and the index j of D the column.",
)(lambda H, D: D.T @ H)

batch_output_gradient.mistake(
    "transpose-missing",
    "the product does not sum over the examples",
    "A product sums over the columns of its left factor. The examples are the rows of H.",
)(lambda H, D: H @ D)

batch_output_gradient.mistake(
    "examples-mixed",
    "the h of each example is multiplied by the errors of all the examples",
    "Multiply within each example first, and add afterwards. A product of sums is not a sum of products.",
)(lambda H, D: np.outer(H.sum(axis=0), D.sum(axis=0)))

batch_output_gradient.mistake(
    "reshape-for-transpose",
    "H is reshaped, not transposed",
    "reshape keeps the numbers in reading order. Only a transpose turns each row into a column.",
)(lambda H, D: H.reshape(H.shape[::-1]) @ D)


def hidden_error_cases(rng: np.random.Generator) -> Iterator[Case]:
    for B, N, V in SIZES:
        W_out, D = numbers(rng, N, V), numbers(rng, B, V)
        one_by_one = np.array([W_out @ e for e in D])
        yield Case((W_out, D), "", {"B": B, "N": N, "V": V}, (BATCH_OF_ONE,) * (B == 1), expected=one_by_one)


batch_hidden_error = Exercise(
    reference.batch_hidden_error,
    hidden_error_cases,
    hints=[
        "The sum runs over the words j. The index b must come first in the result, and i second.",
        "The shapes must be (B, V) times (V, N). One of the two arguments needs a transpose.",
    ],
    reread=section("08", "the-gradient-for-the-input-vectors"),
    outputs=[Output("EH")],
)

batch_hidden_error.mistake(
    "examples-in-columns",
    "each example's EH is a column, not a row",
    "Every matrix of a batch has one row for each example, so the result has shape (B, N).",
)(lambda W_out, D: W_out @ D.T)

batch_hidden_error.mistake(
    "transpose-missing",
    "the product does not sum over the words",
    "A product sums over the rows of its right factor. The words are the columns of W_out.",
)(lambda W_out, D: D @ W_out)

batch_hidden_error.mistake(
    "single-example-formula",
    "the formula for one example is applied to the whole matrix",
    "For one example, e stood to the right of W_out as a column. In D, each e is a row.",
)(lambda W_out, D: W_out @ D)

batch_hidden_error.mistake(
    "examples-summed",
    "the errors of all the examples are added into one vector",
    "Each example has its own context words, so each needs its own EH.",
)(lambda W_out, D: W_out @ D.sum(axis=0))


def shared_word_cases(rng: np.random.Generator) -> Iterator[Case]:
    # Each h is linear in W, so its derivative is the h of a W that is 1 for "cat" and 0 elsewhere.
    is_cat = np.array([[1.0], [0.0], [0.0]])
    shares = np.array([is_cat[context].mean() for context in ([0, 1, 0], [2, 0])])
    for EH in numbers(rng, 5, 2):
        yield Case(tuple(EH.tolist()), expected=EH @ shares)


shared_word_gradient = Exercise(
    reference.shared_word_gradient,
    shared_word_cases,
    hints=[
        'Each position that holds "cat" gives one term: EH / C, with the values of its own example.',
        "There are three such positions: two in a context with C = 3, and one in a context with C = 2.",
    ],
    reread=section("08", "one-word-several-examples"),
    symbols=[r"\frac{\partial L}{\partial w_{\mathrm{cat},i}}", r"\mathrm{EH}_{1i}", r"\mathrm{EH}_{2i}"],
)


def wrong_shares(first: float, second: float, id: str, symptom: str, cause: str) -> None:
    shared_word_gradient.mistake(id, symptom, cause)(lambda EH_1, EH_2: first * EH_1 + second * EH_2)


wrong_shares(
    1 / 3,
    1 / 2,
    "repeats-lost",
    '"cat" counts only once in the first context',
    "It fills two positions there, and each position gives one term.",
)
wrong_shares(
    2,
    1,
    "missing-mean-factor",
    "the factor 1/C is missing",
    "h is an average, so each position receives only the share 1/C of its example's EH.",
)
wrong_shares(
    1,
    1,
    "hidden-errors-only",
    "the two errors are added as they are",
    'That would be right if each h were the vector of "cat". What share of each h is "cat"?',
)
wrong_shares(
    2 / 3,
    1 / 3,
    "divided-by-padded-width",
    "both examples are divided by 3",
    "Padding does not count. Each example has its own C.",
)
wrong_shares(
    2 / 5,
    1 / 5,
    "one-count-for-batch",
    "both examples are divided by 5, the number of words in the batch",
    "Each h is the average of one context, so each example has its own C.",
)
wrong_shares(
    1 / 3,
    1 / 4,
    "mean-for-summed-gradients",
    "the two examples are averaged",
    "L is the sum of the two losses, so there is no division by B.",
)
wrong_shares(
    -2 / 3,
    -1 / 2,
    "step-for-gradient",
    "the sign is reversed",
    "The exercise asks for the derivative. The minus belongs to the step, which goes against it.",
)
