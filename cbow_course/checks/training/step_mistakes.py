"""Known mistakes in batch_step."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from cbow_course.arrays import Array, Ids, Mask, Matrix
from cbow_course.checks.common import CONCATENATED
from cbow_course.checks.forward_in_numpy.losses import BINARY, binary_cross_entropy
from cbow_course.checks.steps.batch_mistakes import (
    REPEATS_LOST,
    SEVERAL,
    SUMMED,
    TOO_SMALL,
    add_batch_mistakes,
)
from cbow_course.checks.steps.in_place import add_step_on_copies
from cbow_course.checks.steps.inheriting import inherit
from cbow_course.checks.steps.parts import add_everywhere, add_real, move, padded_width
from cbow_course.checks.training.hidden import batch_hidden
from cbow_course.checks.training.step import batch_step
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Answer
from cbow_course.reference.forward_in_numpy import softmax


def losses(Y: Matrix, targets: Ids) -> Array:
    return -np.log(Y[np.arange(len(Y)), targets])


def step(W: Matrix, W_out: Matrix, contexts: Ids, mask: Mask, targets: Ids, lr: float, **parts: Any) -> Any:
    loss = parts.pop("loss", lambda Y, targets: losses(Y, targets).mean())
    every_word, T = np.tile(np.arange(len(W)), (len(targets), 1)), np.eye(len(W))[targets]
    _, Y = move(W, W_out, contexts, mask, every_word, T, lr, **{"predict": softmax, **parts})
    return loss(Y, targets)


def add_once_with_padding(W: Matrix, contexts: Ids, mask: Mask, moves: Matrix) -> None:
    W[contexts] += moves[:, None] * mask[:, :, None]


def add_once_in_each_example(W: Matrix, contexts: Ids, mask: Mask, moves: Matrix) -> None:
    for row, real, row_move in zip(contexts, mask, moves):
        W[row[real]] += row_move


def add_once_in_each_column(W: Matrix, contexts: Ids, mask: Mask, moves: Matrix) -> None:
    for column, real in zip(contexts.T, mask.T):
        W[column[real]] += moves[real]


def normalised(powers: Matrix, axis: int | None = 1) -> Matrix:
    return powers / powers.sum(axis=axis, keepdims=True)


def loss_afterwards(W: Matrix, W_out: Matrix, contexts: Ids, mask: Mask, targets: Ids, lr: float) -> Any:
    step(W, W_out, contexts, mask, targets, lr)
    return step(W, W_out, contexts, mask, targets, 0)


mistake = batch_step.mistake


def from_hidden(only: str = "", skip: str = "", **parts: Any) -> None:
    inherit(batch_step, batch_hidden, lambda wrong: partial(step, hidden=wrong, **parts), only, skip)


def masked_by(real: Callable[[Ids, Mask], Mask]) -> Answer:
    return lambda W, W_out, contexts, mask, *rest: step(W, W_out, contexts, real(contexts, mask), *rest)


from_hidden(skip=CONCATENATED[0])
# A learner who misreads the mask in equation (1) often misreads it in equation (7) in the same way.
from_hidden("padding-counted-in-mean", count=padded_width, add_inputs=add_everywhere)
from_hidden("divided-by-padded-width", count=padded_width)
from_hidden("sum-for-mean", count=lambda mask: 1)
mistake(*usual("id-zero-taken-for-padding"))(masked_by(lambda ids, mask: ids != 0))
mistake(*usual("id-zero-taken-for-padding"))(masked_by(lambda ids, mask: mask & (ids != 0)))

add_batch_mistakes(batch_step, step, {})
add_step_on_copies(batch_step)
for add in add_once_with_padding, add_once_in_each_example, add_once_in_each_column:
    mistake(*REPEATS_LOST)(partial(step, add_inputs=add))
mistake(
    "positions-for-ids",
    "the first rows of W move, whichever words are in the contexts",
    "np.nonzero(mask) gives positions. The row to move is the id that `contexts` holds at that position.",
    SEVERAL,
)(
    partial(
        step, add_inputs=lambda W, contexts, mask, moves: add_real(W, np.indices(mask.shape)[1], mask, moves)
    )
)


def at_rate(what: str, rate: Callable[[float, int], float]) -> Answer:
    names = {"W": "input_rate", "W_out": "output_rate"}
    rates: dict[str, Any] = {names[matrix]: rate for matrix in what.split(" and ")}
    return partial(step, **rates)


for what in "W", "W_out":
    mistake("mean-for-summed-gradients", f"the step in {what} is B times too small", TOO_SMALL)(
        at_rate(what, lambda lr, B: lr / B)
    )
for what in "W and W_out", "W", "W_out":
    mistake(
        "gradient-ascent",
        f"the step in {what} goes the wrong way",
        "A step goes against the gradient. Check the sign of the update, and that D is Y − T. If you use "
        "np.add.at, it adds.",
    )(at_rate(what, lambda lr, B: -lr))
    mistake(
        "missing-learning-rate",
        f"the step in {what} does not use lr",
        "Both (6) and (7) multiply the gradient by the learning rate.",
    )(at_rate(what, lambda lr, B: 1))
mistake(
    "every-target-in-every-row",
    "every example is trained towards the targets of all the examples",
    "An index like [:, targets] picks whole columns. Row b needs only its own target.",
    SUMMED,
)(partial(step, error=lambda Y, T: Y - T.any(axis=0)))
mistake(
    "target-not-subtracted",
    "the gradients are made from Y, not from Y − T",
    "The error is the prediction minus the one-hot target.",
    SUMMED,
)(partial(step, error=lambda Y, T: Y))
mistake(*usual("summed-loss-returned"))(partial(step, loss=lambda Y, targets: losses(Y, targets).sum()))
mistake(
    "losses-not-averaged",
    "it returns one loss for each example",
    "Return one number: their mean.",
)(partial(step, loss=losses))
mistake(
    "loss-of-every-target",
    "the loss scores every example on the targets of all the examples",
    "An index like [:, targets] picks whole columns. Row b needs only its own target.",
    SUMMED,
)(partial(step, loss=lambda Y, targets: -np.log(Y[:, targets]).mean()))
mistake(
    "loss-from-error",
    "the loss is not a number",
    "It is the log of Y − T, which is negative at the target. `D = Y` makes no copy, so take the loss first.",
)(partial(step, loss=lambda Y, targets: losses(Y - 1, targets).mean()))
mistake(
    "mean-before-log",
    "the probabilities are averaged before the log",
    "Each example has its own loss. Take the logs first, and then their mean.",
)(partial(step, loss=lambda Y, targets: -np.log(Y[np.arange(len(Y)), targets].mean())))
mistake(*usual("loss-after-step"))(loss_afterwards)
mistake(*BINARY)(partial(step, loss=lambda Y, targets: np.mean(list(map(binary_cross_entropy, Y, targets)))))
mistake(*BINARY)(
    partial(step, loss=lambda Y, targets: np.mean(list(map(binary_cross_entropy, Y, targets))) / Y.shape[1])
)

mistake(*usual("no-shift"))(partial(step, predict=lambda U: normalised(np.exp(U))))
mistake(*usual("shift-not-maximum"))(
    partial(step, predict=lambda U: normalised(np.exp(U - U.min(axis=1, keepdims=True))))
)
mistake(
    "zero-times-log-zero",
    "the loss is NaN when some other word has probability 0",
    "log 0 is -inf, and 0 times -inf is NaN. Pick each target's probability, and take the log of that alone.",
    SUMMED,
)(partial(step, loss=lambda Y, targets: -(np.eye(Y.shape[1])[targets] * np.log(Y)).sum() / len(Y)))
mistake(*usual("one-maximum-for-batch"))(partial(step, predict=lambda U: normalised(np.exp(U - U.max()))))
mistake(*usual("softmax-over-wrong-axis"))(partial(step, predict=lambda U: softmax(U.T).T))
mistake(*usual("one-sum-for-batch"))(partial(step, predict=lambda U: normalised(np.exp(U - U.max()), None)))
