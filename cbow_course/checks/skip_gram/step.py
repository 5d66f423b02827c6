"""The skip-gram step."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from cbow_course.arrays import Ids, Matrix
from cbow_course.checks.common import (
    EXTREME,
    LOST_REPEAT,
    STRIDED,
    context_traits,
    spell,
    strided,
    weights,
    words,
)
from cbow_course.checks.skip_gram.losses import SUM_NOT_MEAN, Y_IN_EVERY_TERM
from cbow_course.checks.steps.parts import move
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Case, Exercise, Output, Trait
from cbow_course.language import _
from cbow_course.reference import skip_gram as reference
from cbow_course.reference.backward_in_numpy import sgd_step
from cbow_course.reference.forward_in_numpy import softmax
from cbow_course.support.sections import section

Step = tuple[Matrix, Matrix, float]


def step_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(W: Matrix, W_out: Matrix, centre: int, ids: list[int], lr: float, *traits: Trait) -> Case:
        V, N = W.shape
        about = _('centre "{centre}", neighbours {neighbours} and lr = {lr}').format(
            centre=words(V)[centre], neighbours=spell(ids), lr=lr
        )
        sizes = {"C": len(ids), "V": V, "N": N, "lr": lr}
        return Case(
            (W, W_out, centre, np.array(ids), lr), about, sizes, context_traits(ids) + traits, words(V)
        )

    yield case(*weights(rng, 4, 3), 2, [1, 3], 0.3)
    yield case(*weights(rng, 8, 2), 3, [1, 7, 1], 0.7)
    yield case(*weights(rng, 5, 3), 0, [2], 0.4)
    yield case(*weights(rng, 4, 4), 1, [3, 0, 2, 1], 0.6)  # the centre's word is a neighbour too
    yield case(*weights(rng, 6, 1), 5, [4, 0], 1.5)
    yield case(*weights(rng, 3, 4), 2, [2, 2, 0, 2, 1], 0.03)
    W, W_out = weights(rng, 5, 2)
    yield case(strided(W), strided(W_out), 1, [4, 0, 3], 0.1, STRIDED)
    W, W_out = np.array([[1.0, 0], [0, 1], [1.5, -1]]), np.array([[800, 802, 799], [0.5, -1, 2]])
    yield case(W, W_out, 0, [2, 1], 0.001, EXTREME)


skip_gram_step = Exercise(
    reference.skip_gram_step,
    step_cases,
    hints=[
        "Follow the right column of the table from top to bottom. There is one forward pass.",
        "For e, start from C times y and subtract each word's count. Mind the repeats: "
        "`e[neighbours] -= 1` subtracts only once for each word.",
        "Compute EH from the old `W_out`. Copy `W`, and change only row `centre` of the copy. The new "
        "`W_out` needs `np.outer(h, e)`, with the old h.",
    ],
    reread=section("x3", "one-step"),
    outputs=[
        Output("the new W", start=0, word_axis=0),
        Output("the new W_out", start=1, word_axis=1),
        Output("E"),
    ],
    tolerance=1e-4,  # room for float32 with scores near 800
)


def step(W: Matrix, W_out: Matrix, centre: int, neighbours: Ids, lr: float, **parts: Any) -> Step:
    W, W_out, n = W.copy(), W_out.copy(), np.bincount(neighbours, minlength=len(W))
    rows = parts.pop("rows", lambda n: [centre])(n)
    parts = {"predict": softmax, "error": lambda y, n: n.sum() * y - n, **parts}
    parts["add_inputs"] = lambda W, contexts, mask, moves: np.add.at(W, rows, moves[0])
    U, _ = move(W, W_out, np.array([[centre]]), np.array([[True]]), np.arange(len(W))[None], n, lr, **parts)
    return W, W_out, reference.skip_gram_loss(U[0], neighbours)


def loss_afterwards(W: Matrix, W_out: Matrix, centre: int, neighbours: Ids, lr: float) -> Step:
    W, W_out, _ = step(W, W_out, centre, neighbours, lr)
    return step(W, W_out, centre, neighbours, 0)


def mean_loss(W: Matrix, W_out: Matrix, centre: int, neighbours: Ids, lr: float) -> Step:
    W, W_out, E = step(W, W_out, centre, neighbours, lr)
    return W, W_out, E / len(neighbours)


OLD_WEIGHTS = "All gradients of a step come from the old weights."
mistake = skip_gram_step.mistake
mistake("y-counted-once", "e holds y only once", Y_IN_EVERY_TERM)(partial(step, error=lambda y, n: y - n))
mistake(
    "repeats-counted-once",
    "a repeated neighbour counts only once in e",
    "n_j counts positions. " + LOST_REPEAT,
)(partial(step, error=lambda y, n: n.sum() * y - (n > 0)))
mistake("mean-for-sum", "both matrices move 1/C as far as they should", SUM_NOT_MEAN)(
    partial(step, error=lambda y, n: y - n / n.sum())
)
mistake(*usual("ascent"))(partial(step, error=lambda y, n: n - n.sum() * y))
mistake(
    "extra-mean-factor",
    "the centre's row moves 1/C as far as it should",
    "CBOW's 1/C came from the average in (1). Here h is one row of W, and nothing is averaged.",
)(lambda W, W_out, centre, ids, lr: step(W, W_out, centre, ids, lr, count=lambda mask: len(ids)))
mistake(
    "neighbours-moved",
    "the neighbours' rows of W move, and not the centre's",
    "Only a row that went into h has a gradient. The neighbours are targets here.",
)(partial(step, rows=lambda n: np.repeat(np.arange(len(n)), n)))
mistake("every-row-moves", "every row of W moved", "Only the centre's row went into h, so only it moves.")(
    partial(step, rows=lambda n: np.arange(len(n)))
)
mistake(*usual("EH-from-new-weights"))(partial(step, first="W_out"))
mistake(
    "h-from-new-weights",
    "W_out moves with the centre's new vector",
    f"{OLD_WEIGHTS} A row of an array is a view: h changes when that row does.",
)(partial(step, first="W"))
mistake(*usual("loss-after-step"))(loss_afterwards)
mistake("mean-loss", "E is divided by C", SUM_NOT_MEAN)(mean_loss)


@skip_gram_step.mistake(
    "one-step-for-each-pair",
    "the weights change after each neighbour",
    f"That is how word2vec.c trains, but it is C steps. Here we make one. {OLD_WEIGHTS}",
)
def one_step_for_each_pair(W: Matrix, W_out: Matrix, centre: int, neighbours: Ids, lr: float) -> Step:
    total = 0.0
    for neighbour in neighbours:
        W, W_out, E = sgd_step(W, W_out, np.array([centre]), neighbour, lr)
        total += E
    return W, W_out, total


skip_gram_step.mistake(
    "cbow-step",
    "this is CBOW's step: the neighbours guess the centre",
    "In skip-gram, h is the centre's input vector, and the neighbours are the targets.",
)(lambda W, W_out, centre, neighbours, lr: sgd_step(W, W_out, neighbours, centre, lr))
