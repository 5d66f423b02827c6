"""The learner's kernel. Its values are checked as plain Python, and only a right answer is compiled."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from cbow_course.arrays import Ids, Matrix
from cbow_course.checks.common import context_traits, numbers, spell, with_context, words
from cbow_course.checks.forward_in_numpy import hidden_layer
from cbow_course.checks.negative_sampling.samples import REPEATED_NEGATIVE
from cbow_course.checks.steps.in_place import add_step_on_copies, stepped
from cbow_course.checks.steps.inheriting import inherit
from cbow_course.checks.steps.parts import move
from cbow_course.checks.usual import usual
from cbow_course.grading import numba_errors
from cbow_course.grading.exercise import Answer, Case, Exercise, Output, Wrong
from cbow_course.grading.scope import functions_of, reach
from cbow_course.language import _
from cbow_course.reference import making_it_fast as reference
from cbow_course.reference.negative_sampling import sigmoid
from cbow_course.support.sections import section

# V, N, the context, and the target with its negatives
SHAPES = [
    (4, 3, [1, 2], [3, 0]),
    (6, 4, [1, 2], [3, 5, 0]),
    (5, 3, [2], [0, 2]),
    (5, 4, [1, 3, 1], [2, 0, 4]),
    (6, 3, [1, 2], [3, 4, 0, 4]),
    (3, 3, [0, 2, 1], [1, 2, 0]),
    (4, 1, [3, 0], [3, 1, 0]),
    (9, 11, [8, 1, 7, 1], [6, 3, 8, 3, 0, 3, 1]),
]
ROWS, IDS = "float32[:, ::1]", "int32[::1]"  # the types that the lesson trains with

# Compiling takes seconds, and `ready` and the check of loop_step grade the same code again.
_compiles: set[tuple[Any, ...]] = set()


def require_compiles(answer: Answer, signature: str) -> None:
    from cbow_course.training.compiling import compiled

    parts = [answer, *reach(answer).values()]
    key = signature, *(tuple(f.__code__ for f in functions_of(part)) or type(part) for part in parts)
    if key in _compiles:
        return
    try:
        compiled(answer).compile(signature)
    except Exception as error:  # Numba's errors have no common base
        symptom = _("its numbers are right, but Numba cannot compile it")
        raise Wrong("does-not-compile", symptom, numba_errors.cause(error)) from error
    _compiles.add(key)


def run_loops(answer: Answer, *args: Any) -> Any:
    try:
        return answer(*args)
    except Exception as error:
        if numba_errors.is_from_numba(error):  # the answer has @njit, so it is compiled before it runs
            raise Wrong(
                "does-not-compile", _("Numba cannot compile it"), numba_errors.cause(error)
            ) from error
        raise


def hidden_cases(rng: np.random.Generator) -> Iterator[Case]:
    for V, N, context, _outputs in SHAPES:
        yield with_context((numbers(rng, V, N), np.array(context)))


loop_hidden = Exercise(
    reference.loop_hidden,
    hidden_cases,
    hints=[
        "Start with N zeros, where N is `W.shape[1]`. Loop over the context, and inside that over i.",
        "Add `W[c, i]` to `h[i]`. When all the words are in, divide each entry by C, once.",
    ],
    reread=section("x6", "loops-that-numba-can-compile"),
    outputs=[Output("h")],
    run=run_loops,
    tolerance=1e-5,
    probe=lambda answer: require_compiles(answer, f"({ROWS}, {IDS})"),
    probe_is_slow=True,
)


inherit(loop_hidden, hidden_layer, lambda wrong: wrong, "sum-for-mean divided-inside-loop")

loop_hidden.mistake(
    "position-for-id",
    "it averages the first C rows of W",
    "The loop counts positions. The row that you need is the id that stands at that position.",
)(lambda W, context: W[: len(context)].mean(axis=0))


loop_hidden.mistake(
    "last-word-only", "only the last context word counts", "Each word must add to h, and not replace it."
)(lambda W, context: W[context[-1]] / len(context))


def step_cases(rng: np.random.Generator) -> Iterator[Case]:
    for V, N, context, outputs in SHAPES:
        lr = float(rng.choice([0.3, 0.4, 0.7]))
        yield Case(
            (numbers(rng, V, N), numbers(rng, V, N), np.array(context), np.array(outputs), lr),
            _("context {context} and outputs {outputs}").format(
                context=spell(context), outputs=spell(outputs)
            ),
            {"C": len(context), "lr": lr},
            context_traits(context) + (REPEATED_NEGATIVE,) * (len(set(outputs)) < len(outputs)),
            words(V),
        )


def run_in_place(answer: Answer, W: Matrix, out_rows: Matrix, *rest: Any) -> tuple[Matrix, Matrix]:
    stepped(reference.loop_step, lambda *args: run_loops(answer, *args), W, out_rows, *rest)
    return W, out_rows


loop_step = Exercise(
    reference.loop_step,
    step_cases,
    hints=[
        "Give each line of the table loops of its own, in that order. Keep the errors in an array of "
        "length 1 + K, and EH in one of length N.",
        "`for k, j in enumerate(outputs):` gives the position k, for `e[k]`, and the word j, for "
        "`out_rows[j, i]`. Set the score back to `0.0` for every word.",
        "Only `e[0]` has the label 1. Finish all the errors and all of EH before you change any row.",
    ],
    reread=section("x6", "the-whole-step-in-loops"),
    outputs=[Output("W", start=0, word_axis=0), Output("out_rows", start=1, word_axis=0)],
    run=run_in_place,
    in_place=(0, 1),
    tolerance=1e-5,
    probe=lambda answer: require_compiles(answer, f"({ROWS}, {ROWS}, {IDS}, {IDS}, float64)"),
    probe_is_slow=True,
)


def step(W: Matrix, out_rows: Matrix, context: Ids, outputs: Ids, lr: float, **parts: Any) -> None:
    t = parts.pop("labels", lambda outputs: np.arange(len(outputs)) == 0)(outputs)
    move(W, out_rows.T, context[None], np.ones((1, len(context)), bool), outputs[None], t, lr, **parts)


def row_by_row(W: Matrix, out_rows: Matrix, context: Ids, outputs: Ids, lr: float, first: str = "") -> None:
    """With `first`, the errors come from the old rows, and each row moves before it adds to EH."""
    H, old = W[context].mean(axis=0, keepdims=True), out_rows.copy()
    for k, j in enumerate(outputs):
        e = sigmoid(H @ (old if first else out_rows)[j]) - (k == 0)
        parts = {"hidden": lambda *args: H, "error": lambda Y, T, e=e: e[None], "first": first}
        step(W, out_rows, context, outputs[[k]], lr, **parts)


mistake = loop_step.mistake
mistake(
    "rows-moved-early",
    "a repeated negative is scored with a row that has moved already",
    "Finish all the errors and all of EH before the first row moves.",
)(row_by_row)
mistake("score-not-reset", "each score includes the scores before it", "Every word's sum must start at 0.")(
    partial(step, predict=lambda U: sigmoid(U.cumsum(axis=1)))
)
mistake("label-left-out", "the target is treated as a negative", "The first of the outputs has the label 1.")(
    partial(step, error=lambda Y, T: Y)
)
mistake(
    "label-by-id",
    "the label 1 goes to the word with id 0",
    "The target is at position 0 of outputs, and may have any id.",
)(partial(step, labels=lambda outputs: outputs == 0))
mistake(
    "sigmoid-sign", "it uses σ(−u) for σ(u)", "Check the sign inside exp: a large score must give about 1."
)(partial(step, predict=lambda U: sigmoid(-U)))
mistake(*usual("gradient-ascent"))(partial(step, error=lambda Y, T: T - Y))
mistake(*usual("updated-output-weights"))(partial(row_by_row, first="W_out"))
mistake(*usual("missing-mean-factor"))(partial(step, count=lambda mask: 1))
add_step_on_copies(loop_step)
