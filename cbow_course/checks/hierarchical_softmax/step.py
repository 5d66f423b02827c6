"""tree_step: its cases and hints."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from cbow_course.arrays import Ids, Mask, Matrix
from cbow_course.checks.common import STRIDED, numbers, spell, strided, words
from cbow_course.checks.hierarchical_softmax.trees import SHORT_PATHS, is_mirrored, swapped_if, table
from cbow_course.checks.steps.in_place import run_step
from cbow_course.checks.training.padded import SEVERAL_EXAMPLES, Batch, batch, padded_batches
from cbow_course.checks.training.step import ZERO_START
from cbow_course.grading.exercise import Answer, Case, Exercise, Output, Trait
from cbow_course.language import _
from cbow_course.model.tree import path_table
from cbow_course.reference import hierarchical_softmax as reference
from cbow_course.support.sections import section

SEVERAL_PATHS = replace(
    SEVERAL_EXAMPLES,
    cause="Each example has its own h, C and path. A node on several paths gets all their steps.",
)


def step_case(rng: np.random.Generator, b: Batch, W: Matrix, W_out: Matrix, *traits: Trait) -> Case:
    paths, lr = table(b.V, rng).take(b.targets), float(rng.choice([0.3, 0.4, 0.7]))
    traits += tuple(SEVERAL_PATHS if trait is SEVERAL_EXAMPLES else trait for trait in b.traits)
    if not paths.on_path.all():
        traits += (SHORT_PATHS,)
    args = W, W_out, b.contexts, b.mask, *paths, lr
    about = _("contexts {contexts} and targets {targets}").format(
        contexts=b.spelled, targets=spell(b.targets)
    )
    return Case(args, about, {**b.sizes, "lr": lr}, traits, words(b.V))


def step_cases(rng: np.random.Generator) -> Iterator[Case]:
    for b in *padded_batches(), batch(2, 3, [[0], [1], [1]], [1, 0, 1]):
        yield step_case(rng, b, numbers(rng, b.V, b.N), numbers(rng, b.N, b.V - 1))

    b = batch(4, 3, [[1, 2], [3, 0]], [3, 0])
    W, W_out = numbers(rng, b.V, b.N), numbers(rng, b.N, b.V - 1)
    yield step_case(rng, b, strided(W), strided(W_out), STRIDED)
    yield step_case(rng, b, W, np.zeros_like(W_out), ZERO_START)
    # Scores near 7: beyond where word2vec.c cuts them off, and still safe for every way to write the loss.
    yield step_case(
        rng, b, np.column_stack([np.full(4, 2.0), W[:, 1:] / 8]), np.vstack([[3.5] * 3, W_out[1:]])
    )


def run(
    answer: Answer, W: Matrix, W_out: Matrix, contexts: Ids, mask: Mask, nodes: Ids, turns: Ids, *rest: Any
) -> Any:
    def observe(f: Answer, turn: int) -> Any:
        paths = path_table(["00", "01", "10", "11"]).take(np.array([3, 3]) * turn)
        ids, rows, columns = np.array([[0, 1], [2, 3]]), np.ones((4, 2)), np.ones((2, 3))
        return f(rows, columns, ids, ids >= 0, *paths, 0.001), 1000 * (columns[:, 0] - 1), 1000 * (rows - 1)

    with swapped_if(is_mirrored(answer, reference.tree_step, observe), turns):
        return run_step(reference.tree_step, answer, W, W_out, contexts, mask, nodes, turns, *rest)


tree_step = Exercise(
    reference.tree_step,
    step_cases,
    hints=[
        "Start from your `batch_step`. `H` and the update of `W` stay as they are. "
        "Only the scores, `D` and the loss are new.",
        "With `example_of`, `used` and `column` as in the lesson, `(H @ W_out[:, used])[example_of, column]` "
        "has one score for each real turn, and `turns[on_path]` has the turns in the same order.",
        "Make `D` as zeros, and write the errors into `D[example_of, column]`. Compute EH before `W_out` "
        "changes. For the loss, add up all the turns and divide by the number of *examples*.",
    ],
    reread=section("x2", "one-step-for-a-batch"),
    outputs=[Output("W", start=0, word_axis=0), Output("W_out", start=1), Output("the mean loss")],
    run=run,
    in_place=(0, 1),
    tolerance=1e-4,
)
