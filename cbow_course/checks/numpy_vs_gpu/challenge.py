"""`cbow_from_scratch`: the whole course in one function, so any mistake of the course may come back."""

from collections.abc import Iterator
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from cbow_course.arrays import Matrix
from cbow_course.checks.common import EXTREME, REPEATS, spell, weights, words
from cbow_course.checks.steps.batch_mistakes import one_by_one
from cbow_course.checks.steps.inheriting import inherit
from cbow_course.checks.text_to_examples.windows import both, left, pairs, right
from cbow_course.checks.training.hidden import real_sum
from cbow_course.checks.training.loop import Loop, train_loop
from cbow_course.checks.training.step_mistakes import add_once_in_each_example, normalised, step
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Case, Exercise, Output, Trait
from cbow_course.language import _
from cbow_course.reference import numpy_vs_gpu as reference
from cbow_course.support.sections import section

Sentences = list[list[int]]

SEVERAL_STEPS = Trait(
    "fails-after-first-step",
    "the run has more than one step",
    "One step is right, so look at the loop: the order of the batches, the rate, and gradients that are "
    "left over from the step before.",
)
LONE_WORD = Trait(
    "fails-with-one-word-sentence",
    "a sentence has a single word",
    "That word has no context, so it gives no example and takes no place in a batch.",
)


def cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(V: int, N: int, sentences: Sentences, radius: int, B: int, epochs: int) -> Case:
        M = sum(len(ids) for ids in sentences if len(ids) > 1)
        traits = {
            SEVERAL_STEPS: epochs > 1 or M > B,
            REPEATS: any(len(set(ids)) < len(ids) for ids in sentences),
            LONE_WORD: any(len(ids) == 1 for ids in sentences),
        }
        return Case(
            (sentences, *weights(rng, V, N), radius, B, 0.3, epochs),
            about=_("{sentences}, radius {radius}, B = {B} and epochs = {epochs}").format(
                sentences=", ".join(map(spell, sentences)), radius=radius, B=B, epochs=epochs
            ),
            sizes={"B": B, "lr": 0.3, "V": V},
            traits=tuple(trait for trait, present in traits.items() if present),
            words=words(V),
        )

    # One step first, so that the first failure separates the equations from the loop.
    yield case(5, 3, [[1, 4]], 1, 2, 1)
    yield case(5, 2, [[4, 2, 1]], 1, 3, 1)
    yield case(6, 3, [[4, 5, 0, 1, 3]], 2, 5, 1)
    yield case(4, 4, [[1, 3, 1, 1]], 2, 4, 1)
    yield case(5, 3, [[4, 2], [1, 3, 0]], 3, 7, 1)
    yield case(5, 3, [[1, 4]], 1, 1, 1)
    yield case(6, 2, [[4, 5, 0], [1, 3]], 1, 2, 3)
    yield case(5, 4, [[2, 0, 1], [3], [4, 1]], 2, 3, 2)
    yield case(9, 4, [rng.integers(9, size=length).tolist() for length in (7, 2, 5)], 3, 4, 2)

    # Scores near +1024, and one near -1024. Eighths keep them exact in float32 too.
    W, W_out = (np.round(8 * matrix) / 8 for matrix in weights(rng, 5, 3))
    W[:, 0], W_out[0] = 32, [-32, 32, 32, 32, 32]
    about = _("{sentence}, one step, and huge scores").format(sentence=spell([1, 4]))
    yield Case(([[1, 4]], W, W_out, 1, 2, 0.3, 1), about, {"B": 2, "lr": 0.3, "V": 5}, (EXTREME,), words(5))


cbow_from_scratch = Exercise(
    reference.cbow_from_scratch,
    cases,
    hints=[
        "Plan three parts: a list of (context, target) pairs, the gradients of one batch, and the loop.",
        "Plain loops are enough. For each batch, start with two gradient matrices of zeros, add each "
        "example's part of (6) and (7), and only then change the weights.",
        "The seven equations are in lesson 00. Take care at the start of a sentence, with a word that "
        "occurs twice in a context, and with s, which keeps counting in the next epoch.",
    ],
    reread=section("11", "the-closing-challenge"),
    outputs=(Output("W", start=1, word_axis=0), Output("W_out", start=2, word_axis=1)),
    tolerance=1e-4,
)


def train(sentences: Sentences, W: Matrix, W_out: Matrix, *plan: Any, **parts: Any) -> tuple[Matrix, Matrix]:
    """The solution, from lesson 05's `context`, lesson 08's `loop` and `step`, and that step's parts."""
    (radius, B, lr, epochs), W, W_out = plan, W.copy(), W_out.copy()
    context, loop, one_step = parts.pop("context", both), parts.pop("loop", Loop()), parts.pop("step", step)
    examples = [each for ids in sentences for each in pairs(context, False, ids, radius)]
    rows = np.array([ids + [-1] * (2 * radius + 1 - len(ids)) for ids, _target in examples])
    arrays = rows, rows >= 0, np.array([target for _ids, target in examples])
    in_order = SimpleNamespace(permutation=np.arange)  # in place of a generator that shuffles
    loop(partial(one_step, **parts), W, W_out, arrays, epochs, B, lr, in_order)
    return W, W_out


def mistake(id: str, **parts: Any) -> None:
    cbow_from_scratch.mistake(*usual(id))(partial(train, **parts))


cbow_from_scratch.mistake(
    "windows-cross-sentences",
    "a context reaches into the next sentence",
    "Cut the windows from each sentence alone. Only the batches run across sentences.",
)(lambda sentences, *rest: train([sum(sentences, [])], *rest))
cbow_from_scratch.mistake(
    "mean-for-summed-gradients",
    "the gradients of a batch are averaged",
    "This course adds them up. In torch, cross_entropy takes the mean unless you ask for the sum.",
)(partial(train, input_rate=lambda lr, B: lr / B, output_rate=lambda lr, B: lr / B))
mistake("negative-start-wraps", context=lambda ids, i, r: ids[i - r : i] + right(ids, i, r))
mistake("right-side-short", context=lambda ids, i, r: left(ids, i, r) + right(ids, i, r - 1))
mistake("target-in-context", context=lambda ids, i, r: ids[max(0, i - r) : i + r + 1])
mistake("target-removed-by-value", context=lambda ids, i, r: [k for k in both(ids, i, r) if k != ids[i]])
mistake("sum-for-mean", hidden=real_sum, count=lambda mask: 1)
mistake("no-shift", predict=lambda U: normalised(np.exp(U)))
mistake("missing-mean-factor", count=lambda mask: 1)
mistake("repeats-lost", add_inputs=add_once_in_each_example)
mistake("hidden-error-from-updated-weights", first="W_out")
mistake("gradient-ascent", error=lambda Y, T: T - Y)
mistake("examples-one-after-another", step=partial(one_by_one, step))
inherit(
    cbow_from_scratch,
    train_loop,
    lambda wrong: partial(train, loop=wrong),
    "last-batch-dropped only-one-epoch no-decay decay-restarts decay-once-an-epoch decay-compounds "
    "steps-counted-from-one",
)
