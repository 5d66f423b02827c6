"""train_loop. It is given a step that only records its calls."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from cbow_course.arrays import Ids, Mask, Matrix
from cbow_course.checks.common import weights
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Answer, Case, Exercise, Output, Wrong
from cbow_course.language import _
from cbow_course.reference import training as reference
from cbow_course.support.sections import section

MAX_STEPS = 2000


def loop_cases(rng: np.random.Generator) -> Iterator[Case]:
    for M, epochs, B, lr in [(4, 1, 2, 0.8), (4, 2, 2, 0.8), (5, 2, 2, 0.6), (3, 3, 5, 0.9), (11, 4, 3, 0.2)]:
        about = _("M = {M} examples, epochs = {epochs}, B = {B} and lr = {lr}").format(
            M=M, epochs=epochs, B=B, lr=lr
        )
        yield Case((M, epochs, B, lr, rng.integers(2**32)), about, {"B": B, "epochs": epochs})


def record(answer: Answer, M: int, epochs: int, B: int, lr: float, seed: int) -> tuple[list, list, Any]:
    """The rows and the learning rate of each step, and what the loop returned. Step s returns 100 - s."""
    rng = np.random.default_rng(seed)
    weights_given = weights(rng, M, 2)
    all_contexts, all_mask = rng.integers(0, M, (M, 3)), rng.random((M, 3)) < 0.6
    all_mask[:, 1] = True
    rows: list[list[int]] = []
    rates: list[float] = []

    def step(W: Matrix, W_out: Matrix, contexts: Ids, mask: Mask, targets: Ids, lr: float) -> float:
        if W is not weights_given[0] or W_out is not weights_given[1]:
            cause = _("Pass on the very arrays that you were given. The step changes them in place.")
            raise Wrong("other-weights-trained", _("step does not receive W and W_out themselves"), cause)
        # The target of row k is k, so the targets say which rows these are.
        if np.ndim(targets) != 1 or not (
            np.array_equal(contexts, all_contexts[targets]) and np.array_equal(mask, all_mask[targets])
        ):
            cause = _("Pick the same rows from all three arrays, and pass them in that order.")
            raise Wrong("rows-do-not-match", _("contexts, mask and targets do not belong together"), cause)
        if len(rows) == MAX_STEPS:
            raise Wrong(
                "endless-loop",
                _("it is still running after {steps} steps").format(steps=MAX_STEPS),
                _("Count the epochs."),
            )
        rows.append(np.asarray(targets).tolist())
        rates.append(lr)
        return 101.0 - len(rows)

    examples = all_contexts.copy(), all_mask.copy(), np.arange(M)
    result = answer(step, *weights_given, examples, epochs, B, lr, rng)
    if not rows:
        cause = _("Call the argument `step`, not batch_step by name. End with `return`, and use no `yield`.")
        raise Wrong("step-not-called", _("it never calls step"), cause)
    return rows, rates, result


def run_loop(answer: Answer, *plan: Any) -> Any:
    rows, rates, result = record(answer, *plan)
    return [len(batch) for batch in rows], rates, result


def probe_epochs(answer: Answer) -> None:
    rows = record(answer, 60, 2, 10, 0.5, 0)[0]
    first, second = np.reshape(rows, (2, 60))
    if not (len(set(first)) == len(set(second)) == 60):
        cause = _("Go through all the batches of one shuffle before you shuffle again.")
        raise Wrong("rows-repeated", _("an epoch does not use every example once"), cause)
    if np.array_equal(first, np.arange(60)):
        raise Wrong(
            "not-shuffled", _("the examples come in the order of the text"), _("Use shuffled_batches.")
        )
    if np.array_equal(first, second):
        cause = _("Shuffle again for each epoch, with the rng that you were given.")
        raise Wrong("same-order-each-epoch", _("every epoch has the same batches"), cause)


train_loop = Exercise(
    reference.train_loop,
    loop_cases,
    hints=[
        "Use two loops: the epochs outside, and `shuffled_batches` inside. `contexts[rows]` picks a batch.",
        "An epoch has M / B steps, rounded up. Compute S before the loops. "
        "The number of steps done so far, s, is the length of your list of losses.",
        "Compute each rate from the original `lr`, and never assign to `lr`. Return after both loops.",
    ],
    reread=section("08", "the-loop"),
    outputs=[Output("the size of each batch"), Output("the rate of each step"), Output("the list of losses")],
    run=run_loop,
    probe=probe_epochs,
)


@dataclass(frozen=True)
class Loop:
    """The right loop, as parts. K is the number of steps in an epoch, and `rates` gives the factors on lr."""

    rates: Callable[[int, int], Any] = lambda K, epochs: 1 - np.arange(K * epochs) / (K * epochs)
    epochs_run: int | None = None
    result: Callable[[list[float], int], Any] = lambda losses, K: losses
    full_batches_only: bool = False

    def __call__(self, step: Answer, W: Matrix, W_out: Matrix, examples: Any, *plan: Any) -> Any:
        epochs, B, lr, rng = plan
        M = len(examples[2])
        K = M // B if self.full_batches_only else -(-M // B)
        batches = [
            rows
            for _ in range(self.epochs_run or epochs)
            for rows in list(reference.shuffled_batches(M, B, rng))[:K]
        ]
        losses = [
            step(W, W_out, *(array[rows] for array in examples), lr * float(factor))
            for rows, factor in zip(batches, self.rates(K, epochs))
        ]
        return self.result(losses, K)


def falling(S: int) -> Any:
    return 1 - np.arange(S) / S


mistake = train_loop.mistake
# The two causes give the same calls, so one message names both.
mistake(
    "only-one-epoch",
    "only the first epoch is run",
    "The loop over the epochs is missing, or it holds the `return`, or the batches are made before it. "
    "A generator is used up after one pass, so each epoch needs a new one.",
)(Loop(epochs_run=1))
mistake(*usual("last-batch-dropped"))(Loop(full_batches_only=True))
mistake(
    "no-decay",
    "the learning rate never falls",
    "The rate of step s is lr * (1 - s / S).",
)(Loop(rates=lambda K, epochs: np.ones(K * epochs)))
for restarting in (
    lambda K, epochs: np.tile(falling(K), epochs),
    lambda K, epochs: np.tile(falling(K * epochs)[:K], epochs),
):
    mistake(
        "decay-restarts",
        "the learning rate jumps back up at each epoch",
        "s and S count the steps of the whole run, not of one epoch.",
    )(Loop(rates=restarting))
mistake(
    "decay-compounds",
    "the learning rate falls too fast",
    "Your rates seem to build on each other. Compute each from the original lr, and leave lr unchanged.",
)(Loop(rates=lambda K, epochs: np.cumprod(falling(K * epochs))))
mistake(
    "decay-once-an-epoch",
    "the learning rate changes only between epochs",
    "s counts steps, so the rate falls a little after every batch.",
)(Loop(rates=lambda K, epochs: np.repeat(falling(epochs), K)))
mistake(
    "steps-counted-from-one",
    "the first rate is already below lr, and the last is 0",
    "s is the number of steps done before this one, so it starts at 0.",
)(Loop(rates=lambda K, epochs: falling(K * epochs) - 1 / (K * epochs)))
mistake(
    "total-of-one-epoch",
    "the learning rate reaches 0 after one epoch, and then turns negative",
    "S is the number of steps in all the epochs together.",
)(Loop(rates=lambda K, epochs: 1 - np.arange(K * epochs) / K))
mistake(
    "losses-of-last-epoch",
    "only the losses of the last epoch are returned",
    "Make the list once, before both loops.",
)(Loop(result=lambda losses, K: losses[-K:]))
mistake(
    "one-loss-an-epoch",
    "only the last loss of each epoch is returned",
    "Add to the list inside the inner loop, after every step.",
)(Loop(result=lambda losses, K: losses[K - 1 :: K]))


def with_total(total: Callable[[int, int, int], float]) -> Answer:
    def loop(step: Answer, W: Matrix, W_out: Matrix, examples: Any, epochs: int, B: int, *rest: Any) -> Any:
        S = total(len(examples[2]), epochs, B)
        wrong = Loop(rates=lambda K, epochs: [1 - s / S for s in range(K * epochs)])
        return wrong(step, W, W_out, examples, epochs, B, *rest)

    return loop


for too_small in (
    lambda M, epochs, B: epochs * (M // B),
    lambda M, epochs, B: epochs * M // B,
    lambda M, epochs, B: epochs * M / B,
):
    mistake(
        "total-not-rounded-up",
        "S is too small when B does not divide M",
        "The last, smaller batch of each epoch is a step too. Round M / B up, then multiply by the epochs.",
    )(with_total(too_small))
mistake(
    "total-one-too-many",
    "S is too large when B divides M",
    "M // B + 1 counts a last, smaller batch even when no rows are left over. Round M / B up.",
)(with_total(lambda M, epochs, B: epochs * (M // B + 1)))


def first_three_rows(step: Answer, W: Matrix, W_out: Matrix, examples: Any, *plan: Any) -> Any:
    return Loop()(step, W, W_out, [array[:3] for array in examples], *plan)


for three_examples in first_three_rows, with_total(lambda M, epochs, B: epochs * -(-3 // B)):
    mistake(
        "length-of-tuple",
        "the number of examples M is taken to be 3",
        "`examples` is a tuple of three arrays, so len(examples) is always 3. M is the length of one array.",
    )(three_examples)
