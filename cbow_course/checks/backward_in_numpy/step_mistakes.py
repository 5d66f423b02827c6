"""Known mistakes of the whole step. Learners also write it inline, so it inherits those of its parts."""

from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from cbow_course.arrays import Ids, Matrix, Vector
from cbow_course.checks import forward_in_numpy as forward_checks
from cbow_course.checks.backward_in_numpy import errors, input_update, output_update
from cbow_course.checks.backward_in_numpy.step import sgd_step
from cbow_course.checks.steps.inheriting import inherit
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Answer, Exercise
from cbow_course.reference import backward_in_numpy as backward
from cbow_course.reference import forward_in_numpy as forward
from cbow_course.support.sections import section

Step = tuple[Matrix, Matrix, float]


def step(W: Matrix, W_out: Matrix, context: Ids, target: int, lr: float, **swapped: Answer) -> Step:
    """The step, with some of its parts swapped for others."""
    h = swapped.get("hidden_layer", forward.hidden_layer)(W, context)
    u = swapped.get("scores", forward.scores)(W_out, h)
    y = swapped.get("softmax", forward.softmax)(u)
    e = swapped.get("prediction_error", backward.prediction_error)(y, target)
    EH = swapped.get("hidden_error", backward.hidden_error)(W_out, e)
    return (
        swapped.get("update_input", backward.update_input)(W, context, EH, lr),
        swapped.get("update_output", backward.update_output)(W_out, h, e, lr),
        swapped.get("loss", forward.loss)(u, target),
    )


@sgd_step.mistake(*usual("hidden-error-from-updated-weights"))
def hidden_error_from_updated_weights(W: Matrix, W_out: Matrix, context: Ids, target: int, lr: float) -> Step:
    new_W_out = backward.sgd_step(W, W_out, context, target, lr)[1]
    return step(W, W_out, context, target, lr, hidden_error=lambda _, e: new_W_out @ e)


@sgd_step.mistake(
    "hidden-layer-from-updated-weights",
    "W_out moves by an h that comes from the new W",
    "Equation (6) uses the h of the forward pass. Do not compute it again after W changes.",
)
def hidden_layer_from_updated_weights(W: Matrix, W_out: Matrix, context: Ids, target: int, lr: float) -> Step:
    new_h = forward.hidden_layer(backward.sgd_step(W, W_out, context, target, lr)[0], context)

    def late(W_out: Matrix, h: Vector, e: Vector, lr: float) -> Matrix:
        return backward.update_output(W_out, new_h, e, lr)

    return step(W, W_out, context, target, lr, update_output=late)


@sgd_step.mistake(*usual("loss-after-step"))
def loss_after_step(W: Matrix, W_out: Matrix, context: Ids, target: int, lr: float) -> Step:
    W, W_out, _ = backward.sgd_step(W, W_out, context, target, lr)
    return W, W_out, backward.sgd_step(W, W_out, context, target, lr)[2]


sgd_step.mistake(
    "results-out-of-order",
    "the two matrices come back in the wrong order",
    "The order is: the new W, the new W_out, and E.",
    section("07", "the-whole-step"),
)(lambda *args: itemgetter(1, 0, 2)(backward.sgd_step(*args)))


sgd_step.mistake(
    "weights-not-updated",
    "neither matrix moved",
    "The update functions return new matrices and leave the old ones alone. Keep and return their results.",
    section("07", "the-whole-step"),
)(lambda W, W_out, context, target, lr: backward.sgd_step(W, W_out, context, target, 0))

sgd_step.mistake(*usual("gradient-ascent"))(
    lambda W, W_out, context, target, lr: backward.sgd_step(W, W_out, context, target, -lr)
)

sgd_step.mistake(*usual("missing-learning-rate"))(
    lambda W, W_out, context, target, lr: backward.sgd_step(W, W_out, context, target, 1)
)

sgd_step.mistake(
    "learning-rate-fixed",
    "both matrices move as if lr were 0.5",
    "0.5 is only the learning rate of our example. Use the argument `lr`.",
)(lambda W, W_out, context, target, lr: backward.sgd_step(W, W_out, context, target, 0.5))


@sgd_step.mistake(
    "one-pass-per-context-word",
    "each context word trains the network on its own",
    "The context is averaged into one h. There is one forward pass and one backward pass, whatever C is.",
)
def one_pass_per_context_word(W: Matrix, W_out: Matrix, context: Ids, target: int, lr: float) -> Step:
    E = backward.sgd_step(W, W_out, context, target, lr)[2]
    for word in context:
        W, W_out, _ = backward.sgd_step(W, W_out, np.array([word]), target, lr)
    return W, W_out, E


sgd_step.mistake(
    "softmax-skipped",
    "the prediction error is made from the scores",
    "e compares probabilities with t. The scores must go through the softmax first.",
    section("04", "the-prediction-error"),
)(partial(step, softmax=np.copy))

sgd_step.mistake(
    "hidden-error-from-probabilities",
    "EH is made from y, not from the error",
    "Both (6) and (7) start from e = y - t.",
    section("04", "the-error-at-the-hidden-layer"),
)(
    lambda W, W_out, ids, target, lr: step(
        W, W_out, ids, target, lr, hidden_error=lambda M, e: M @ e + M[:, target]
    )
)

sgd_step.mistake(
    "softmax-twice",
    "E is wrong because the softmax is applied twice",
    "`loss` takes the scores u, not the probabilities y: equation (5) already contains the softmax.",
    section("06", "the-loss"),
)(partial(step, loss=lambda u, target: forward.loss(forward.softmax(u), target)))

sgd_step.mistake(
    "loss-from-error",
    "E is not a number",
    "The log is taken of the target's error, which is negative. If you made e by changing y, then y is gone.",
    section("07", "the-prediction-error"),
)(partial(step, loss=lambda u, target: -np.log(forward.softmax(u)[target] - 1)))

sgd_step.mistake(
    "sum-for-mean",
    "the context vectors are added but not averaged",
    "Your two passes fit each other, but both lack 1/C: it stands in equation (1) and in equation (7).",
    section("02", "average-the-context"),
)(
    partial(
        step,
        hidden_layer=lambda W, context: W[context].sum(axis=0),
        update_input=lambda W, context, EH, lr: backward.update_input(W, context, EH, lr * len(context)),
    )
)

sgd_step.mistake(
    "repeats-counted-once",
    "a repeated context word counts only once, in h and in the update",
    "Equations (1) and (7) have one term for each position. A set, or a vector of 0s and 1s, loses some.",
    input_update.TWO_POSITIONS,
)(lambda W, W_out, context, target, lr: backward.sgd_step(W, W_out, np.unique(context), target, lr))


def from_part(part: Exercise, where: str, only: str = "", skip: str = "") -> None:
    def build(wrong: Any) -> Answer:
        return partial(step, **{part.name: wrong})

    inherit(sgd_step, part, build, only, skip, f"in {where}, {{}}")


from_part(input_update.update_input, "equation (7)")
from_part(output_update.update_output, "equation (6)")
from_part(errors.hidden_error, "the error at the hidden layer", skip="element-wise-product")  # (7) raises
# A reversed error is the same as ascent, and no case here has two equal probabilities.
from_part(errors.prediction_error, "the prediction error", skip="error-reversed position-found-by-value")

# Left out of the forward pass: mistakes that need a batch, those that make the next part raise an error,
# and those that need extreme scores, which the probe names.
from_part(
    forward_checks.hidden_layer,
    "equation (1)",
    "sum-for-mean repeats-counted-once divided-by-distinct-words mean-over-wrong-axis activation-added "
    "divided-by-vocabulary-size divided-by-dimensions averaged-twice one-context-word-used "
    "context-ids-ignored",
)
from_part(
    forward_checks.scores,
    "equation (2)",
    "rows-for-columns reshape-for-transpose mean-for-sum softmax-already-applied activation-added",
)
from_part(
    forward_checks.softmax,
    "equation (3)",
    "shift-in-one-place not-normalised exp-missing sigmoid-for-softmax scores-negated",
)
from_part(
    forward_checks.loss,
    "the loss",
    "minus-before-log missing-minus target-score-added shift-in-one-place wrong-log-base missing-log "
    "divided-by-vocabulary-size scores-as-probabilities target-not-picked target-left-out-of-sum "
    "id-for-score binary-cross-entropy",
)
