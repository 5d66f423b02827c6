"""Known mistakes in tree_step."""

from functools import partial
from typing import Any

import numpy as np

from cbow_course.arrays import Array, Ids, Mask, Matrix
from cbow_course.checks.common import LOST_REPEAT
from cbow_course.checks.hierarchical_softmax.step import tree_step
from cbow_course.checks.hierarchical_softmax.trees import COPIED_G, SIGNS_DIFFER
from cbow_course.checks.steps.batch_mistakes import add_batch_mistakes
from cbow_course.checks.steps.in_place import add_step_on_copies
from cbow_course.checks.steps.parts import add_once, move
from cbow_course.checks.usual import usual


def real_losses(losses: Array, on_path: Mask) -> Any:
    return losses[on_path].sum() / len(losses)


def step(W: Matrix, W_out: Matrix, contexts: Ids, mask: Mask, *paths_and_lr: Any, **parts: Any) -> Any:
    nodes, turns, on_path, lr = paths_and_lr
    loss, add = parts.pop("loss", real_losses), parts.pop("add_on_path", None)
    if add:  # the padding is skipped, where `move` would write a step of 0
        parts["add_outputs"] = lambda rows, ids, steps: add(rows, ids[on_path], steps[on_path])
    U, _ = move(W, W_out, contexts, mask, nodes, turns, lr, **{"real": on_path, **parts})
    return loss(np.logaddexp(0, np.where(turns, -U, U)), on_path)


def padding_in_loss(losses: Array, on_path: Mask) -> Any:
    return losses.sum() / len(losses)


mistake = tree_step.mistake
mistake(*SIGNS_DIFFER)(partial(step, error=lambda p, t: p - (1 - t)))
mistake(*COPIED_G)(partial(step, error=lambda p, t: 1 - t - p))
mistake(*usual("ascent"))(partial(step, error=lambda p, t: t - p))
mistake(
    "inner-sign-missing",
    "the error has the wrong sign for one of the two turns",
    "The probability of the turn taken, minus 1, is the slope for only one of the branches.",
    SIGNS_DIFFER[3],
)(partial(step, error=lambda p, t: np.where(t, p, 1 - p) - 1))
for wrong in partial(step, add_on_path=add_once), partial(step, add_outputs=add_once):
    mistake(
        "shared-node-moved-once",
        "a node that occurs several times in the batch keeps only one of its steps",
        "Every path starts at the root. " + LOST_REPEAT,
    )(wrong)
for loss in real_losses, padding_in_loss:
    mistake(
        "padding-counted",
        "the padding of the paths moves the weights",
        "Where on_path is False there is no turn, so there is no error and no loss.",
    )(partial(step, real=True, loss=loss))
mistake(
    "padding-in-loss",
    "the loss counts the padding of the paths",
    "The loss needs on_path too, and after the log: a score of 0 still costs log 2.",
)(partial(step, loss=padding_in_loss))
mistake(
    "loss-per-turn",
    "the loss is a mean over the turns, not over the examples",
    "The loss of an example is the sum over its path. Only then take the mean, over the examples.",
)(partial(step, loss=lambda losses, on_path: losses[on_path].mean()))
mistake(*usual("loss-summed"))(partial(step, loss=lambda losses, on_path: losses[on_path].sum()))
add_step_on_copies(tree_step)
add_batch_mistakes(
    tree_step,
    step,
    {
        "hidden-error-from-updated-weights": "updated-weights-in-eh",
        "padding-rows-updated": "padding-updated",
        "examples-one-after-another": "examples-one-by-one",
    },
)
