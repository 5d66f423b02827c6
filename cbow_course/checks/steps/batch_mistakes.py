"""The mistakes that a step for a batch can have, whatever its output layer is."""

from functools import partial
from typing import Any

import numpy as np

from cbow_course.arrays import Matrix
from cbow_course.checks.steps.parts import add_everywhere, add_once, add_real, padded_width
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Answer, Exercise
from cbow_course.support.sections import section

SEVERAL = section("08", "one-word-several-examples")
SUMMED = section("08", "the-loss-of-a-batch")
REPEATS_LOST = (
    "repeats-lost",
    "a context word that fills several places does not receive all its steps",
    "Equation (7) applies once for each position. `W[ids] -= ...` writes a repeated row only once.",
    SEVERAL,
)
TOO_SMALL = "The step follows the sum of the examples' gradients. Only the loss that you return is a mean."


def one_by_one(step: Answer, W: Matrix, W_out: Matrix, *batch_and_lr: Any) -> Any:
    *batch, lr = batch_and_lr
    return np.mean([step(W, W_out, *(part[[b]] for part in batch), lr) for b in range(len(batch[0]))])


def add_batch_mistakes(exercise: Exercise, step: Answer, ids: dict[str, str]) -> None:
    """`ids` has the exercise's own id for a mistake, where that differs."""

    def mistake(id: str, *texts: Any) -> Answer:
        return exercise.mistake(ids.get(id, id), *texts)

    mistake(*REPEATS_LOST)(partial(step, add_inputs=partial(add_real, add=add_once)))
    mistake(
        "padding-rows-updated",
        "the words in the padding of the contexts move",
        "They had no part in h, so they have no gradient. Update only the places where the mask is true.",
        SEVERAL,
    )(partial(step, add_inputs=add_everywhere))
    mistake(*usual("missing-mean-factor"))(partial(step, count=lambda mask: 1))
    mistake(
        "update-divided-by-padded-width",
        "EH is divided by C_max",
        "The 1/C of equation (7) is the 1/C of equation (1): it counts the real words of each example.",
        SEVERAL,
    )(partial(step, count=padded_width))
    mistake("mean-for-summed-gradients", "the step in W and W_out is B times too small", TOO_SMALL)(
        partial(step, input_rate=lambda lr, B: lr / B, output_rate=lambda lr, B: lr / B)
    )
    mistake(*usual("hidden-error-from-updated-weights"))(partial(step, first="W_out"))
    mistake(*usual("examples-one-after-another"))(partial(one_by_one, step))
