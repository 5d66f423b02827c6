"""`cbow_from_scratch`: the whole course in one function, so any mistake of the course may come back."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from cbow_course.arrays import Matrix
from cbow_course.checks.common import EXTREME, LOST_REPEAT, REPEATS, spell, weights, words
from cbow_course.grading.exercise import Case, Exercise, Output, Section, Trait
from cbow_course.language import _
from cbow_course.reference import numpy_vs_gpu as reference
from cbow_course.support.sections import section

Sentences = list[list[int]]
Example = tuple[list[int], int]

CHALLENGE: Section = section("11", "the-closing-challenge")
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
    reread=CHALLENGE,
    outputs=(Output("W", start=1, word_axis=0), Output("W_out", start=2, word_axis=1)),
    tolerance=1e-4,
)


def faulty_examples(fault: str, sentences: Sentences, radius: int) -> Iterator[Example]:
    if fault == "windows-cross-sentences":
        sentences = [sum(sentences, [])]
    for ids in sentences:
        for i, target in enumerate(ids):
            left = ids[i - radius if fault == "negative-start-wraps" else max(0, i - radius) : i]
            right = ids[i + 1 : i + radius + (fault != "right-side-short")]
            context = left + [target] * (fault == "target-in-context") + right
            if fault == "target-removed-by-value":
                context = [k for k in context if k != target]
            if context:
                yield context, target


def faulty_rate(fault: str, lr: float, s: int, per_epoch: int, epochs: int) -> float:
    S = per_epoch * epochs
    rates = {
        "no-decay": lr,
        "decay-restarts": lr * (1 - s % per_epoch / per_epoch),
        "decay-once-an-epoch": lr * (1 - s // per_epoch / epochs),
        "decay-compounds": lr * float(np.prod(1 - np.arange(s + 1) / S)),
        "steps-counted-from-one": lr * (1 - (s + 1) / S),
        "gradient-ascent": -lr * (1 - s / S),
    }
    return rates.get(fault, lr * (1 - s / S))


def faulty_step(fault: str, W: Matrix, W_out: Matrix, batch: list[Example], lr: float) -> None:
    if fault == "mean-for-summed-gradients":
        lr /= len(batch)
    old, old_out = (W, W_out) if fault == "examples-one-after-another" else (W.copy(), W_out.copy())
    errors = []
    for context, target in batch:
        h = old[context].sum(axis=0) / (1 if fault == "sum-for-mean" else len(context))
        u = h @ old_out
        e = np.exp(u) / np.exp(u).sum() if fault == "no-shift" else np.exp(u - np.logaddexp.reduce(u))
        e[target] -= 1
        errors.append((context, e))
        if fault != "hidden-error-from-updated-weights":
            move_inputs(fault, W, context, lr * old_out @ e)
        W_out -= lr * np.outer(h, e)
    if fault == "hidden-error-from-updated-weights":
        for context, e in errors:
            move_inputs(fault, W, context, lr * W_out @ e)


def move_inputs(fault: str, W: Matrix, context: list[int], move: Matrix) -> None:
    C = 1 if fault in ("missing-mean-factor", "sum-for-mean") else len(context)
    for k in set(context) if fault == "repeats-lost" else context:
        W[k] -= move / C


def faulty(
    fault: str, sentences: Sentences, W: Matrix, W_out: Matrix, radius: int, B: int, lr: float, epochs: int
) -> tuple[Matrix, Matrix]:
    """The solution, with the one fault that has this id."""
    W, W_out = W.copy(), W_out.copy()
    examples = list(faulty_examples(fault, sentences, radius))
    batches = [examples[start : start + B] for start in range(0, len(examples), B)]
    if fault == "last-batch-dropped":
        batches = [batch for batch in batches if len(batch) == B]
    for s, batch in enumerate(batches * (1 if fault == "only-one-epoch" else epochs)):
        faulty_step(fault, W, W_out, batch, faulty_rate(fault, lr, s, len(batches), epochs))
    return W, W_out


def mistake(id: str, symptom: str, cause: str, reread: Section = CHALLENGE) -> None:
    cbow_from_scratch.mistake(id, symptom, cause, reread)(partial(faulty, id))


mistake(
    "windows-cross-sentences",
    "a context reaches into the next sentence",
    "Cut the windows from each sentence alone. Only the batches run across sentences.",
)
mistake(
    "negative-start-wraps",
    "words near the start of a sentence lose their left context",
    "A slice that starts below 0 counts from the end of the list.",
)
mistake(
    "right-side-short",
    "each context has one word too few on the right",
    "A slice stops before its end index.",
)
mistake(
    "target-in-context",
    "the target is part of its own context",
    "The model would see the answer. Leave out the target's position.",
)
mistake(
    "target-removed-by-value",
    "other occurrences of the target word are missing from its context",
    "Leave the target out by its position. The same word at another position is context.",
)
mistake(
    "sum-for-mean",
    "the context vectors are added but not averaged",
    "Equation (1) divides the sum by C.",
    section("02", "average-the-context"),
)
mistake(
    "no-shift",
    "exp overflows on large scores",
    "Subtract each example's largest score before exp, as in lesson 06.",
    section("06", "shift-the-scores"),
)
mistake(
    "missing-mean-factor",
    "the input vectors move C times too far",
    "Each position gave only 1/C of h, so in equation (7) it gets only 1/C of EH.",
    section("04", "moving-the-input-vectors"),
)
mistake(
    "repeats-lost",
    "a repeated context word moves only once",
    "Equation (7) applies once per position. " + LOST_REPEAT,
    section("04", "one-word-two-positions"),
)
mistake(
    "hidden-error-from-updated-weights",
    "EH is computed after W_out has moved",
    "All gradients of a step come from the weights before the step.",
    section("04", "one-step-of-sgd"),
)
mistake(
    "gradient-ascent",
    "the weights move the wrong way",
    "The gradient, with e = y - t, points uphill. The step goes against it.",
    section("04", "one-step-of-sgd"),
)
mistake(
    "examples-one-after-another",
    "the weights change after every example",
    "All examples of a batch see the same weights. Add up their gradients, then take one step.",
)
mistake(
    "mean-for-summed-gradients",
    "the gradients of a batch are averaged",
    "This course adds them up. In torch, cross_entropy takes the mean unless you ask for the sum.",
)
mistake(
    "last-batch-dropped",
    "a last batch of fewer than B examples is not used",
    "Every example is used once in each epoch, so the last batch may be smaller.",
)
mistake(
    "only-one-epoch",
    "only the first epoch is run",
    "Look for a return inside the loop, or for a generator of batches that the first epoch used up.",
)
mistake("no-decay", "the learning rate stays the same", "The rate of step s is lr * (1 - s / S).")
mistake(
    "decay-restarts",
    "the learning rate goes back to lr in each epoch",
    "s keeps counting from one epoch to the next, and S is the number of steps in all epochs together.",
)
mistake(
    "decay-once-an-epoch",
    "the learning rate falls only between epochs",
    "s counts steps, not epochs. Every batch has its own rate.",
)
mistake(
    "decay-compounds",
    "the learning rate falls too fast",
    "Each rate is computed from the first one. Writing the result back into lr shrinks it again and again.",
)
mistake(
    "steps-counted-from-one",
    "every step uses the rate of the next one",
    "The first step is s = 0, and it has the full rate.",
)
