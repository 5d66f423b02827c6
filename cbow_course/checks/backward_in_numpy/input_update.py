"""Equation (7): moving the input vectors."""

from collections.abc import Iterator

import numpy as np

from cbow_course.arrays import Ids, Matrix, Vector
from cbow_course.checks.common import LOST_REPEAT, STRIDED, context_traits, numbers, spell, strided, words
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.language import _
from cbow_course.reference import backward_in_numpy as reference
from cbow_course.support.sections import section

TWO_POSITIONS = section("04", "one-word-two-positions")


def update_input_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(W: Matrix, ids: list[int], EH: Vector, lr: float) -> Case:
        (V, N), context = W.shape, np.array(ids)
        traits = context_traits(context) + (() if W.flags.contiguous else (STRIDED,))
        sizes = {"C": len(ids), "V": V, "N": N, "lr": lr}
        return Case(
            (W, context, EH, lr),
            _("context {context} and lr = {lr}").format(context=spell(ids), lr=lr),
            sizes,
            traits,
            words(V),
        )

    for V, N, ids, lr in [
        (4, 3, [1, 3], 0.1),
        (8, 2, [1, 7, 1], 0.3),
        (5, 3, [2], 0.4),
        (4, 4, [3, 0, 2, 1], 0.7),
        (6, 1, [4, 0], 1.5),
        (3, 4, [2, 2, 0, 2, 1], 0.6),
        (7, 3, [5, 5], 0.03),
    ]:
        yield case(numbers(rng, V, N), ids, numbers(rng, N), lr)
    yield case(numbers(rng, 13, 5), [12, 4, 9], 20 * numbers(rng, 5), 0.8)  # a long step, not to be clipped
    yield case(strided(numbers(rng, 5, 2)), [4, 0, 3], strided(numbers(rng, 2)), 0.9)


update_input = Exercise(
    reference.update_input,
    update_input_cases,
    hints=[
        "Start from a copy of `W`. C is the length of `context`. Every position takes the same step.",
        "Loop over the ids in `context`, and move one row in each pass. A repeated id then moves twice.",
        "In each pass, subtract `lr * EH / C` from that word's row of the copy. Return after the loop.",
    ],
    reread=section("04", "moving-the-input-vectors"),
    outputs=[Output("the new W", start=0, word_axis=0)],
    tolerance=1e-5,
)


def moved(W: Matrix, rows: Ids | slice, step: Vector) -> Matrix:
    new_W = W.copy()
    new_W[rows] -= step
    return new_W


update_input.mistake(*usual("missing-mean-factor"))(
    lambda W, context, EH, lr: reference.update_input(W, context, EH, lr * len(context))
)


update_input.mistake(*usual("repeats-lost"))(
    lambda W, context, EH, lr: moved(W, context, lr * EH / len(context))
)


update_input.mistake(
    "missing-mean-factor",
    "the context words move too far, and a repeated word moved only once",
    "There are two faults. Equation (7) gives each position a share of 1/C of EH. And it applies once per "
    "position. " + LOST_REPEAT,
)(lambda W, context, EH, lr: moved(W, context, lr * EH))


update_input.mistake(
    "repeats-counted-once",
    "in the update of W, a repeated word counts as one position",
    "C is the number of positions, not of different words. A word takes one step for each of its positions.",
    TWO_POSITIONS,
)(lambda W, context, EH, lr: reference.update_input(W, np.unique(context), EH, lr))

update_input.mistake(
    "every-row-moves",
    "words outside the context moved too",
    "Only the context words are part of h. The loss does not depend on any other row of W.",
)(lambda W, context, EH, lr: W - lr * EH / len(context))

update_input.mistake(
    "gradient-ascent",
    "the input vectors move the wrong way",
    "EH points to where the loss rises. Equation (7) steps against it.",
)(lambda W, context, EH, lr: reference.update_input(W, context, EH, -lr))

update_input.mistake(
    "missing-learning-rate",
    "the input vectors move as if lr were 1",
    "Equation (7) multiplies the gradient by the learning rate.",
)(lambda W, context, EH, lr: reference.update_input(W, context, EH, 1))

update_input.mistake(
    "positions-for-ids",
    "the first C rows of W moved, whichever words are in the context",
    "A position in the context is not a word's id. The row to move is the id stored at that position.",
)(lambda W, context, EH, lr: reference.update_input(W, np.arange(len(context)), EH, lr))


update_input.mistake(
    "positions-for-ids",
    "the first rows of W moved, whichever words are in the context",
    "A slice takes rows by their place in W. The rows to move are the ids stored in `context`.",
)(lambda W, context, EH, lr: moved(W, slice(len(context)), lr * EH / len(context)))


update_input.mistake(
    "only-first-word-moves",
    "only the first context word moved",
    "Equation (7) applies at every position.",
)(lambda W, context, EH, lr: reference.update_input(W, context[:1], EH, lr / len(context)))

update_input.mistake(
    "only-last-word-moves",
    "only the last context word moved",
    "Equation (7) applies at every position.",
)(lambda W, context, EH, lr: reference.update_input(W, context[-1:], EH, lr / len(context)))

update_input.mistake(
    "mean-factor-twice",
    "the context words move C times too little",
    "Equation (7) divides by C only once.",
)(lambda W, context, EH, lr: reference.update_input(W, context, EH, lr / len(context)))

update_input.mistake(
    "input-vectors-not-updated",
    "W did not move",
    "The step must reach the matrix that you return. A change to a copy, such as `W[ids]`, does not.",
)(lambda W, context, EH, lr: W.copy())


def divided_by(size: int, W: Matrix, context: Ids, EH: Vector, lr: float) -> Matrix:
    """Equation (7) with `size` in the place of C."""
    return reference.update_input(W, context, EH, lr * len(context) / size)


update_input.mistake(
    "divided-by-dimensions",
    "the step of W is divided by N, not by C",
    "N is the length of one vector. The factor comes from the average over the C context positions.",
)(lambda W, context, EH, lr: divided_by(len(EH), W, context, EH, lr))

update_input.mistake(
    "divided-by-vocabulary-size",
    "the step of W is divided by V, not by C",
    "V is the number of rows of W. The factor comes from the average over the C context positions.",
)(lambda W, context, EH, lr: divided_by(len(W), W, context, EH, lr))

update_input.mistake(
    "divided-by-distinct-words",
    "the step of W is divided by the number of different words",
    "C counts positions. A word that occurs twice counts twice in C.",
    TWO_POSITIONS,
)(lambda W, context, EH, lr: divided_by(len(set(context)), W, context, EH, lr))


update_input.mistake(
    "repeats-counted-twice",
    "a word at two positions moves four times as far, not twice",
    "Either take one step for each position, or multiply one step by the word's count. Do not do both.",
    TWO_POSITIONS,
)(
    lambda W, context, EH, lr: (
        W - lr * np.outer(np.bincount(context, minlength=len(W)) ** 2, EH) / len(context)
    )
)


@update_input.mistake(
    "step-shrinks-in-loop",
    "each context word moves C times less than the one before it",
    "A division inside the loop is repeated on its own result. Find the step once, before the loop.",
)
def step_shrinks_in_loop(W: Matrix, context: Ids, EH: Vector, lr: float) -> Matrix:
    new_W = W.copy()
    for word in context:
        EH = EH / len(context)
        new_W[word] -= lr * EH
    return new_W
