"""batch_step: its cases and hints."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from cbow_course.arrays import Matrix
from cbow_course.checks.common import (
    EXTREME,
    STRIDED,
    spell,
    step_outputs,
    strided,
    weights,
    words,
)
from cbow_course.checks.steps.in_place import run_step
from cbow_course.checks.training.padded import Batch, batch, padded_batches
from cbow_course.grading.exercise import Case, Exercise, Trait
from cbow_course.language import _
from cbow_course.reference import training as reference
from cbow_course.support.sections import section

ZERO_START = Trait(
    "fails-with-zero-weights",
    "W_out is all zeros",
    "Training starts like this. Every score is then 0, and so is EH.",
)


def step_case(b: Batch, W: Matrix, W_out: Matrix, lr: float, *traits: Trait) -> Case:
    about = _("contexts {contexts} and targets {targets}").format(
        contexts=b.spelled, targets=spell(b.targets)
    )
    args = W, W_out, b.contexts, b.mask, b.targets, lr
    return Case(args, about, {**b.sizes, "lr": lr}, (*b.traits, *traits), words(b.V))


def step_cases(rng: np.random.Generator) -> Iterator[Case]:
    for b in padded_batches():
        yield step_case(b, *weights(rng, b.V, b.N), float(rng.choice([0.3, 0.4, 0.7])))

    b = batch(5, 3, [[1, 2], [4, 0]], [3, 1])
    W, W_out = weights(rng, b.V, b.N)
    yield step_case(b, strided(W), strided(W_out), 0.3, STRIDED)
    yield step_case(b, W, np.zeros_like(W_out), 0.3, ZERO_START)

    # One example scores near +1024 and the other near -1024. Eighths keep the scores exact in float32 too.
    W, W_out = (np.round(8 * matrix) / 8 for matrix in weights(rng, b.V, b.N))
    W[:, 0], W_out[0] = [-32, 32, 32, 1, -32], 32
    yield step_case(b, W, W_out, 0.3, EXTREME)

    # Both extremes inside each row, so only the maximum is a safe shift. The targets stay among the likely.
    apart = np.vstack([[-32, 32, -32, 32, -32], W_out[1:]])
    yield step_case(batch(5, 3, [[1, 2], [4, 0]], [3, 2]), W, apart, 0.3, EXTREME)


batch_step = Exercise(
    reference.batch_step,
    step_cases,
    hints=[
        "Write the table one line at a time, and compute both gradients before you change a weight. "
        "`W_out -= ...` changes the caller's array. `W_out = W_out - ...` does not.",
        "With `rows = np.arange(len(targets))`, `Y[rows, targets]` picks each example's target entry. "
        "Use it for the loss, and to subtract T without building it.",
        "`b, c = np.nonzero(mask)` lists the real positions. Their words are `contexts[b, c]`. "
        "Divide each row of EH by its C, pick the rows `[b]`, multiply by `-lr`, and use `np.add.at`.",
    ],
    reread=section("08", "one-step-for-a-batch"),
    outputs=step_outputs("W", "W_out", "the mean loss"),
    run=partial(run_step, reference.batch_step),
    in_place=(0, 1),
    tolerance=1e-5,
)
