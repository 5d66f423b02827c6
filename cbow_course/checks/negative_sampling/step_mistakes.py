"""Known mistakes in the two steps. Most can be made for one example and for a batch alike."""

from functools import partial
from typing import Any

import numpy as np

from cbow_course.arrays import Array, Ids, Mask, Matrix
from cbow_course.checks.common import LOST_REPEAT
from cbow_course.checks.negative_sampling.headings import LOSS, SLOPES, STABLE, VECTORS
from cbow_course.checks.negative_sampling.steps import negative_sampling_batch_step, negative_sampling_step
from cbow_course.checks.steps.batch_mistakes import (
    add_batch_mistakes,
)
from cbow_course.checks.steps.in_place import ON_A_COPY, add_step_on_copies
from cbow_course.checks.steps.parts import add_once, add_real, move
from cbow_course.checks.training.hidden import real_sum
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Section
from cbow_course.reference.forward_in_numpy import softmax
from cbow_course.reference.negative_sampling import sigmoid
from cbow_course.support.sections import section

__all__ = ["negative_sampling_batch_step", "negative_sampling_step"]


def labels(U: Array) -> Array:
    return np.eye(U.shape[1])[0]


def terms(U: Matrix) -> Matrix:
    """The loss of each question."""
    return np.logaddexp(0, (1 - 2 * labels(U)) * U)


def step(W: Matrix, W_out: Matrix, contexts: Ids, mask: Mask, *words_and_lr: Any, **parts: Any) -> Any:
    *words, lr = words_and_lr
    loss, scored = parts.pop("loss", lambda U: terms(U).sum(axis=1).mean()), np.column_stack(words)
    return loss(move(W, W_out, contexts, mask, scored, labels(scored), lr, **parts)[0])


def single(
    W: Matrix, W_out: Matrix, context: Ids, target: int, negatives: Ids, lr: float, **parts: Any
) -> Any:
    W, W_out, mask = W.copy(), W_out.copy(), np.ones((1, len(context)), dtype=bool)
    return W, W_out, step(W, W_out, context[None], mask, [target], negatives[None], lr, **parts)


def in_both(id: str, symptom: str, cause: str, reread: Section | None, **parts: Any) -> None:
    in_single(id, symptom, cause, reread)(partial(single, **parts))
    in_batch(id, symptom, cause, reread)(partial(step, **parts))


def add_once_in_each_example(A: Matrix, ids: Ids, rows: Array) -> None:
    for some_ids, some_rows in zip(ids, rows):
        A[some_ids] += some_rows


in_single, in_batch = negative_sampling_step.mistake, negative_sampling_batch_step.mistake
REPEATED_NEGATIVE = (
    "repeated-negative-lost",
    "a word that is scored more than once moves only once",
    "Each draw gives its column a step. " + LOST_REPEAT,
    VECTORS,
)
in_both(*REPEATED_NEGATIVE, add_outputs=add_once)
in_batch(*REPEATED_NEGATIVE)(partial(step, add_outputs=add_once_in_each_example))
in_single(*usual("repeats-lost"))(partial(single, add_inputs=partial(add_real, add=add_once)))
in_both(
    "repeats-lost-in-both",
    "repeated negatives and repeated context words move only once",
    LOST_REPEAT + " Every repeat needs its own step.",
    VECTORS,
    add_inputs=partial(add_real, add=add_once),
    add_outputs=add_once,
)
in_both(
    "missing-mean-factor",
    "the context words move C times too far",
    "h is still a mean, so each position gets EH / C. word2vec.c leaves that factor out, but we keep it.",
    section("04", "moving-the-input-vectors"),
    count=lambda mask: 1,
)
in_both(*usual("sum-for-mean"), hidden=real_sum)
in_single(*usual("updated-weights-in-EH"))(partial(single, first="W_out"))
in_both(*usual("gradient-ascent"), error=lambda Y, T: T - Y)
in_both(
    "label-not-subtracted",
    "the target is pushed away, like a negative",
    "The target's label is 1, so its error is its sigmoid minus 1.",
    SLOPES,
    error=lambda Y, T: Y,
)
in_both(
    "negatives-labelled-yes",
    "the negatives are pulled closer, like the target",
    "A negative's label is 0. Subtract 1 only from the target's sigmoid.",
    SLOPES,
    error=lambda Y, T: Y - 1,
)
in_both(
    "wrong-factor-cancelled",
    "a negative's error is computed as sigmoid(-u), where sigmoid(u) belongs",
    "The loss uses the probability of no. The error is the probability of yes, minus the label.",
    SLOPES,
    error=lambda Y, T: np.where(T, Y, 1 - Y) - T,
)
in_both(
    "softmax-for-sigmoid",
    "the errors come from a softmax over the scored words",
    "Each word answers its own yes-or-no question, so each score gets its own sigmoid.",
    SLOPES,
    predict=softmax,
)
in_both(
    "negatives-missing-from-EH",
    "EH holds only the target's term",
    "h takes part in every score, so the negatives send their errors back too.",
    VECTORS,
    sent_back=lambda D: D * labels(D),
)
in_both(
    "last-term-in-EH",
    "EH holds only the last negative's term",
    "EH is a sum over all the scored words. In a loop, add to it, and do not replace it.",
    VECTORS,
    sent_back=lambda D: D * labels(D)[::-1],
)
in_both(
    "positions-for-ids",
    "the first columns of W_out move, whichever words are scored",
    "A position among the scored words is not a word's id. The column to move is the id at that position.",
    VECTORS,
    add_outputs=lambda rows, ids, steps: np.add.at(rows, np.indices(ids.shape)[1], steps),
)
in_both(
    "sigmoid-overflows",
    "the weights become NaN for a very large score",
    "exp(u) / (1 + exp(u)) is then inf / inf. Use a form of the sigmoid that stays finite.",
    STABLE,
    predict=lambda U: np.exp(U) / (1 + np.exp(U)),
)
in_both(
    "input-vectors-for-output",
    "the target and the negatives are scored with their input vectors",
    "A score is an output vector times h. Output vectors are the columns of W_out, not the rows of W.",
    VECTORS,
    vectors=lambda W, W_out: W,
)
in_both(*usual("lr-forgotten"), input_rate=lambda lr, B: 1, output_rate=lambda lr, B: 1)
in_both(*usual("log-of-sigmoid"), loss=lambda U: -np.log(sigmoid((2 * labels(U) - 1) * U)).sum(axis=1).mean())
in_both(
    *usual("scores-summed-first"),
    loss=lambda U: terms(np.column_stack([U[:, 0], U[:, 1:].sum(axis=1)])).sum(axis=1).mean(),
)
in_both(*usual("labels-swapped"), loss=lambda U: terms(-U).sum(axis=1).mean())
in_both(
    "questions-averaged",
    "the loss is divided by 1 + K",
    "An example's E is the sum of its 1 + K terms, not their mean.",
    LOSS,
    loss=lambda U: terms(U).mean(),
)
in_both(*usual("negatives-averaged"), loss=lambda U: terms(U)[:, 0].mean() + terms(U)[:, 1:].mean())
in_batch(*usual("loss-summed"))(partial(step, loss=lambda U: terms(U).sum()))
in_single(
    "repeated-negative-dropped",
    "a negative that was drawn twice counts only once, also in the loss",
    "Keep the negatives as they were drawn. Every draw is a question of its own.",
    VECTORS,
)(
    lambda W, W_out, context, target, negatives, lr: single(
        W, W_out, context, target, np.unique(negatives), lr
    )
)
in_batch("step-added-to-a-copy", "the step in W_out is missing, or goes to a copy", ON_A_COPY)(
    lambda W, W_out, *rest: step(W, W_out.copy(), *rest)
)
add_step_on_copies(negative_sampling_batch_step)
add_batch_mistakes(
    negative_sampling_batch_step,
    step,
    {
        "hidden-error-from-updated-weights": "updated-weights-in-EH",
        "mean-for-summed-gradients": "mean-for-sum",
        "examples-one-after-another": "examples-one-by-one",
    },
)
