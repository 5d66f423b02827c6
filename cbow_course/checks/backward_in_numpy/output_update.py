"""Equation (6): moving the output vectors."""

from collections.abc import Iterator

import numpy as np

from cbow_course.arrays import Matrix, Vector
from cbow_course.checks.backward_in_numpy.errors import SMALL_ERRORS, errors
from cbow_course.checks.common import STRIDED, numbers, strided, words
from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.language import _
from cbow_course.reference import backward_in_numpy as reference
from cbow_course.support.sections import section


def update_output_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(W_out: Matrix, h: Vector, target: int, lr: float) -> Case:
        N, V = W_out.shape
        about = _('target "{target}" and lr = {lr}').format(target=words(V)[target], lr=lr)
        traits = () if W_out.flags.contiguous else (STRIDED,)
        return Case(
            (W_out, h, errors(rng, V, target), lr), about, {"V": V, "N": N, "lr": lr}, traits, words(V)
        )

    for V, N, target, lr in [(3, 2, 1, 0.1), (4, 4, 0, 0.3), (8, 3, 7, 0.7), (5, 1, 2, 0.4), (3, 7, 2, 1.5)]:
        yield case(numbers(rng, N, V), numbers(rng, N), target, lr)
    yield case(numbers(rng, 5, 13), 20 * numbers(rng, 5), 6, 0.6)  # a long step, which must not be clipped
    yield case(strided(numbers(rng, 3, 5)), strided(numbers(rng, 3)), 4, 0.03)
    args = numbers(rng, 2, 3), 20 * numbers(rng, 2), np.array(SMALL_ERRORS), 0.8
    yield Case(args, _("small errors and lr = 0.8"), {"V": 3, "N": 2, "lr": 0.8}, words=words(3))


update_output = Exercise(
    reference.update_output,
    update_output_cases,
    hints=[
        "First build the gradient: a matrix in the shape of `W_out`, with h[i] * e[j] in row i and column j.",
        "`np.outer(a, b)` has a row for each entry of `a`. `W_out` has N rows. Which vector has N entries?",
        "Subtract `lr` times the gradient from `W_out`. Use `-`, which makes a new array, and not `-=`.",
    ],
    reread=section("07", "equation-6-the-output-vectors"),
    outputs=[Output("the new W_out", start=0, word_axis=1)],
    tolerance=1e-5,
)

update_output.mistake(
    "gradient-ascent",
    "the output vectors move the wrong way",
    "The gradient points to where the loss rises. Equation (6) steps against it.",
)(lambda W_out, h, e, lr: reference.update_output(W_out, h, e, -lr))

update_output.mistake(
    "missing-learning-rate",
    "the output vectors move as if lr were 1",
    "Equation (6) multiplies the gradient by the learning rate.",
)(lambda W_out, h, e, lr: reference.update_output(W_out, h, e, 1))

update_output.mistake(
    "only-target-moves",
    "only the target's output vector moved",
    "Equation (6) holds for every word j. A wrong word has an error too, so its column moves as well.",
)(lambda W_out, h, e, lr: reference.update_output(W_out, h, np.minimum(e, 0), lr))

update_output.mistake(
    "outer-product-transposed",
    "the outer product is the wrong way round",
    "W_out has a row for each entry of h and a column for each word. The other order fits only when V = N.",
)(lambda W_out, h, e, lr: W_out - lr * np.outer(e, h))

update_output.mistake(
    "outer-product-reshaped",
    "the steps reach the wrong weights",
    "reshape keeps the numbers in their order and cuts new rows. It does not swap rows with columns.",
)(lambda W_out, h, e, lr: W_out - lr * np.outer(e, h).reshape(W_out.shape))

update_output.mistake(
    "element-wise-product",
    "h and e are multiplied entry by entry",
    "Equation (6) pairs every entry of h with every entry of e. Here * pairs only equal positions.",
)(lambda W_out, h, e, lr: W_out - lr * h * e)

update_output.mistake(
    "dot-for-outer-product",
    "h and e meet in a dot product, which gives no matrix",
    "On two vectors, @ and np.dot give one number, and .T changes nothing. (6) needs N by V products.",
)(lambda W_out, h, e, lr: W_out - lr * (h @ e))

update_output.mistake(
    "hidden-layer-not-used",
    "the step of W_out does not depend on h",
    "A weight reaches its score multiplied by an entry of h. So that entry is a factor in equation (6).",
)(lambda W_out, h, e, lr: W_out - lr * e)

update_output.mistake(
    "step-returned",
    "the result is the step of W_out, without the old weights",
    "That is only the change. The new weights also hold the old ones.",
)(lambda W_out, h, e, lr: -lr * np.outer(h, e))

update_output.mistake(
    "gradient-returned",
    "the result is the gradient, not the new W_out",
    "Equation (6) goes on to use the gradient for a step away from the old weights.",
)(lambda W_out, h, e, lr: np.outer(h, e))

update_output.mistake(
    "output-vectors-not-updated",
    "W_out did not move",
    "Return the weights as they are after the step. A subtraction makes a new array and keeps the old one.",
)(lambda W_out, h, e, lr: W_out.copy())

update_output.mistake(
    "step-returned",
    "the result is lr times the gradient, without the old weights",
    "The new weights are the old weights minus this.",
)(lambda W_out, h, e, lr: lr * np.outer(h, e))

update_output.mistake(
    "weights-times-learning-rate",
    "the old weights of W_out are multiplied by lr too",
    "In equation (6), the learning rate multiplies only the gradient.",
)(lambda W_out, h, e, lr: lr * (W_out - np.outer(h, e)))
