"""Extra x7."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from cbow_course.arrays import Array, Ids, Matrix
from cbow_course.checks.common import EXTREME, REPEATS, numbers, words
from cbow_course.checks.steps.in_place import explain_no_move, stepped
from cbow_course.checks.steps.parts import add_once
from cbow_course.grading.evidence import parameters
from cbow_course.grading.exercise import Answer, Case, Exercise, Output
from cbow_course.language import _
from cbow_course.reference import seventeen_million_words as reference
from cbow_course.reference.negative_sampling import sigmoid
from cbow_course.support.sections import section

WEIGHTS = [0.3, 0.6, 1.7]
SHAPES = [(2, 3, 5, 4), (3, 2, 4, 5), (3, 3, 3, 3), (2, 1, 3, 4), (3, 2, 1, 4), (2, 4, 3, 1)]  # P, B, S, N
NO_WEIGHT = (
    "negative-weight-left-out",
    "the negatives count in full",
    "Each of the S negatives has the given weight, so that together they count as K.",
)
REPEATS_LOST = (
    "repeats-lost",
    "a word that fills several places does not receive all its steps",
    "`a[ids] += ...` writes a repeated id only once. `np.add.at` counts every repeat.",
)


def window_cases(rng: np.random.Generator) -> Iterator[Case]:
    for P, radius in [(5, 2), (3, 1), (2, 1), (7, 3), (4, 6), (9, 2)]:
        yield Case((P, radius), _("P = {P} and radius = {radius}").format(P=P, radius=radius))


window_matrix = Exercise(
    reference.window_matrix,
    window_cases,
    hints=[
        "First make a (P, P) table that is true where position j is in the context of position p. "
        "Then divide each row by its sum.",
        "With `p = np.arange(P)`, `np.abs(p[:, None] - p)` holds all the distances. "
        "A context has the distances from 1 to the radius.",
    ],
    reread=section("x7", "all-windows-in-one-product"),
    outputs=[Output("A")],
)


def band(P: int, nearest: int, radius: int) -> Matrix:
    distance = np.abs(np.arange(P)[:, None] - np.arange(P))
    return 1.0 * ((nearest <= distance) & (distance <= radius))


window_matrix.mistake(
    "target-in-context",
    "each position is part of its own context",
    "The model would see the word that it must guess. The diagonal must be 0.",
)(lambda P, radius: band(P, 0, radius) / band(P, 0, radius).sum(axis=1, keepdims=True))

window_matrix.mistake(
    "divided-by-padded-width",
    "every row is divided by twice the radius",
    "Near an end of the piece, a context has fewer words. Each row has its own C.",
)(lambda P, radius: band(P, 1, radius) / (2 * radius))

window_matrix.mistake(
    "counts-along-wrong-axis",
    "the columns add up to 1, not the rows",
    "Row p is the mean of one context. To divide rows, the counts need the shape (P, 1).",
)(lambda P, radius: reference.window_matrix(P, radius).T)


def stack_cases(rng: np.random.Generator) -> Iterator[Case]:
    for P, B, S, N in SHAPES:
        weight = float(rng.choice(WEIGHTS))
        vectors = numbers(rng, P, B, N), numbers(rng, P, B, N), numbers(rng, P, S, N)
        yield Case((*vectors, weight), sizes={"P": P, "B": B, "S": S, "N": N, "weight": weight})


def loss_cases(rng: np.random.Generator) -> Iterator[Case]:
    for case in stack_cases(rng):
        H, R, Z, weight = case.args
        yield Case((H[0], R[0], Z[0], weight), sizes={k: v for k, v in case.sizes.items() if k != "P"})
    H, Z = np.array([[32.0, 1], [-32, 1]]), np.array([[32.0, 2], [1, 1], [-2, 3]])
    yield Case((H, -H, Z, 0.5), traits=(EXTREME,))


shared_loss = Exercise(
    reference.shared_loss,
    loss_cases,
    hints=[
        "You need B scores for the targets, each from one row of H and the same row of R. "
        "And you need B × S scores for the negatives, from every pair of rows of H and Z.",
        "`(H * R).sum(axis=1)` and `H @ Z.T` are the scores. `np.logaddexp(0, x)` is a safe log(1 + exp(x)).",
    ],
    reread=section("x7", "share-the-negatives"),
    outputs=[Output("L")],
    tolerance=1e-5,
)

shared_loss.mistake(*NO_WEIGHT)(lambda H, R, Z, weight: reference.shared_loss(H, R, Z, 1))

shared_loss.mistake(
    "every-target-for-every-example",
    "each example scores the targets of all the examples",
    "Only the negatives are shared. Row b of H meets only row b of R, so this is no matrix product.",
)(lambda H, R, Z, weight: np.logaddexp(0, -H @ R.T).sum() + weight * np.logaddexp(0, H @ Z.T).sum())


shared_gradients = Exercise(
    reference.shared_gradients,
    stack_cases,
    hints=[
        "Compute the errors first: e has the shape (P, B, 1), and D has (P, B, S). "
        "A score is a dot product, so its gradient for one vector is the other vector.",
        "A target's row gets its e times its own h. EH has two parts: one from the target's row of R, and "
        "one from all the rows of Z.",
        "The negatives' part of EH sums over s, so it is `D @ Z`. The gradient for Z sums over b, "
        "so D needs `.mT`, as H needed `.T` in lesson 08.",
    ],
    reread=section("x7", "gradients-for-a-stack-of-groups"),
    outputs=[Output("EH"), Output("the gradient for R"), Output("the gradient for Z")],
    tolerance=1e-5,
)

shared_gradients.mistake(*NO_WEIGHT)(lambda H, R, Z, weight: reference.shared_gradients(H, R, Z, 1))


@shared_gradients.mistake(
    "negatives-left-out-of-EH",
    "EH has only the target's part",
    "h takes part in every score, so the errors of the negatives come back to it too.",
)
def negatives_left_out_of_eh(H: Array, R: Array, Z: Array, weight: float) -> tuple[Array, Array, Array]:
    _, for_R, for_Z = reference.shared_gradients(H, R, Z, weight)
    return (sigmoid((H * R).sum(axis=2, keepdims=True)) - 1) * R, for_R, for_Z


def adding_cases(rng: np.random.Generator) -> Iterator[Case]:
    for V, N, ids in [
        (5, 3, [[4, 2]]),
        (7, 4, [[1, 5, 1], [0, 6, 1]]),
        (2, 2, [[1, 0], [1, 1]]),
        (3, 1, [[2]]),
    ]:
        traits = (REPEATS,) if len(np.unique(ids)) < np.size(ids) else ()
        args = numbers(rng, V, N), np.array(ids), numbers(rng, *np.shape(ids), N)
        yield Case(args, _("ids {ids}").format(ids=ids), {"V": V, "N": N}, traits, words(V))


def run_adding(answer: Answer, matrix: Matrix, *rest: Any) -> Matrix:
    old = matrix.copy()
    answer(matrix, *rest)
    if np.array_equal(matrix, old):
        explain_no_move(answer, parameters(reference.add_flat), [old, *rest], [0], "rows", "not-in-place")
    return matrix


add_flat = Exercise(
    reference.add_flat,
    adding_cases,
    hints=[
        "Make an array of places with the same shape as `rows`: for each id, the N places of its row.",
        "`ids[:, :, None] * N` is where each row starts, and adding `np.arange(N)` gives its places. "
        "Call `.ravel()` on all three arguments of `np.add.at`.",
    ],
    reread=section("x7", "add-the-steps-quickly"),
    outputs=[Output("matrix", start=0, word_axis=0)],
    run=run_adding,
    in_place=(0,),
)

add_flat.mistake(*REPEATS_LOST)(add_once)


def step_cases(rng: np.random.Generator) -> Iterator[Case]:
    plain = 13, 5, np.array([[1, 4], [2, 0], [7, 3]]), np.array([[5], [8], [6]]), ()
    drawn = [
        (7, N, rng.integers(7, size=(P + 1, B)), rng.integers(7, size=(P + 1, S)), (REPEATS,))
        for P, B, S, N in [*SHAPES, (2, 3, 3, 3)]
    ]
    for V, N, pieces, negatives, traits in [plain, *drawn]:
        (P, B), weight, lr = pieces.shape, float(rng.choice(WEIGHTS)), float(rng.choice([0.4, 0.7]))
        A = reference.window_matrix(P, 1 + (P > 3))
        args = numbers(rng, V, N), numbers(rng, V, N), pieces, negatives, A, weight, lr
        sizes = {"V": V, "N": N, "P": P, "B": B, "weight": weight, "lr": lr}
        yield Case(args, _("pieces {pieces}").format(pieces=pieces.tolist()), sizes, traits, words(V))


def run_step(answer: Answer, W: Matrix, out_rows: Matrix, *rest: Any) -> tuple[Matrix, Matrix]:
    stepped(reference.pieces_step, answer, W, out_rows, *rest)
    return W, out_rows


pieces_step = Exercise(
    reference.pieces_step,
    step_cases,
    hints=[
        "Go down the list, and print each shape. The ids in `pieces` pick rows twice: "
        "from `W` as context words, and from `out_rows` as targets.",
        "`H = np.tensordot(A, W[pieces], axes=1)`. Your `shared_gradients` then gives three gradients, "
        "and each ends in one call of `add_flat`, times `-lr`.",
        "The token at position j gave A[p, j] of its vector to row p of H, so it gets that share of row p "
        "of EH. The sum runs over the first index of A, so use `A.T` in a second `np.tensordot`.",
    ],
    reread=section("x7", "the-whole-step"),
    outputs=[Output("W", start=0, word_axis=0), Output("out_rows", start=1, word_axis=0)],
    run=run_step,
    in_place=(0, 1),
    tolerance=1e-5,
)


def step(
    W: Matrix,
    out_rows: Matrix,
    pieces: Ids,
    negatives: Ids,
    A: Matrix,
    weight: float,
    lr: float,
    back: Answer = np.transpose,
    add: Answer = np.add.at,
) -> None:
    H = np.tensordot(A, W[pieces], axes=1)
    EH, for_R, for_Z = reference.shared_gradients(H, out_rows[pieces], out_rows[negatives], weight)
    add(out_rows, pieces, -lr * for_R)
    add(out_rows, negatives, -lr * for_Z)
    add(W, pieces, -lr * np.tensordot(back(A), EH, axes=1))


pieces_step.mistake(*REPEATS_LOST)(partial(step, add=add_once))

pieces_step.mistake(
    "missing-transpose",
    "EH is sent back through A, where its transpose belongs",
    "The 1/C of equation (7) belongs to the example that made the error. Near an end of a piece, "
    "neighbours have different C, so A is not symmetric.",
)(partial(step, back=lambda A: A))

pieces_step.mistake(
    "target-row-updated",
    "each EH moves the input vector of its own target",
    "The target had no part in its h. EH must go back to the context words, through the window matrix.",
)(partial(step, back=lambda A: np.eye(len(A))))
