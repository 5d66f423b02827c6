"""`torch_loss`: its value and both of its gradients."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from cbow_course.arrays import Array
from cbow_course.checks.cbow_in_torch.averages import REREAD, WRONG_AVERAGES, Average, average
from cbow_course.checks.cbow_in_torch.batches import TOLERANCE, batches, extreme_batch
from cbow_course.checks.cbow_in_torch.devices import require_any_device
from cbow_course.checks.cbow_in_torch.graph import autograd_on, gradients, require_tensor
from cbow_course.checks.forward_in_numpy.losses import BINARY
from cbow_course.grading.exercise import Answer, Case, Exercise, Output, Wrong
from cbow_course.language import _
from cbow_course.reference import cbow_in_torch as reference
from cbow_course.support.sections import section

CUT = "So a part of the graph is cut. Look for detach(), .data, .item(), no_grad or torch.tensor(...)."
LOSS_AND_GRADIENTS = (
    Output("the loss"),
    Output("the gradient for W", word_axis=0, alone=CUT),
    Output("the gradient for W_out", word_axis=1, alone=CUT),
)


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for b in [*batches(rng), extreme_batch(rng)]:
        yield b.case(b.W, b.W_out, b.contexts, b.mask, b.targets)


def as_tensors(*arrays: Array) -> list[Tensor]:
    """The tensors share the arrays' memory, so the grader sees a changed argument."""
    W, W_out, *batch = map(torch.from_numpy, arrays)
    return [W.requires_grad_(), W_out.requires_grad_(), *batch]


def run(answer: Answer, *arrays: Array) -> Any:
    W, W_out, *batch = as_tensors(*arrays)
    with autograd_on():
        E = answer(W, W_out, *batch)
        if E is None:
            return None
        require_tensor(E)
        if E.ndim:
            raise Wrong(
                "loss-not-summed",
                _("the result has the shape {shape}, but it must be a single number, of shape ()").format(
                    shape=tuple(E.shape)
                ),
                _("Add up the losses of the B examples. backward() starts from one number.")
                if E.ndim == 1
                else _(
                    "It stops before the end: each row must still become one loss, and the losses one sum."
                ),
            )
        return E.item(), *gradients(E, {"W": W, "W_out": W_out})


def probe(answer: Answer) -> None:
    for case in cases(np.random.default_rng(0)):
        tensors = as_tensors(*case.args)
        require_any_device(answer, tensors)


torch_loss = Exercise(
    reference.torch_loss,
    cases,
    hints=[
        "Three steps, as in lesson 08: the hidden layers `H`, shape (B, N); the scores, shape (B, V); "
        "the loss. Write no gradient.",
        "`W[contexts]` has the shape (B, C_max, N). Multiply it by `mask[:, :, None]` to make the padding 0. "
        "Add over the positions, then divide each row by its number of real words.",
        "The counts are `mask.sum(dim=1, keepdim=True)`. Give the raw scores and the targets to "
        '`F.cross_entropy`, with `reduction="sum"`, and return its tensor as it is.',
    ],
    reread=REREAD,
    outputs=LOSS_AND_GRADIENTS,
    run=run,
    tolerance=TOLERANCE,
    probe=probe,
)


def with_average(hidden: Average) -> Answer:
    def wrong(W: Tensor, W_out: Tensor, contexts: Tensor, mask: Tensor, targets: Tensor) -> Tensor:
        return F.cross_entropy(hidden(W, contexts, mask) @ W_out, targets, reduction="sum")

    return wrong


def from_scores(loss: Answer) -> Answer:
    def wrong(W: Tensor, W_out: Tensor, contexts: Tensor, mask: Tensor, targets: Tensor) -> Tensor:
        return loss(average(W, contexts, mask) @ W_out, targets)

    return wrong


for id, symptom, cause, hidden in WRONG_AVERAGES:
    torch_loss.mistake(id, symptom, cause)(with_average(hidden))

torch_loss.mistake(
    "softmax-twice",
    "softmax is applied twice",
    "cross_entropy does equations (3) and (4) together. It needs the raw scores, not probabilities.",
    reread=section("10", "cross-entropy-in-one-call"),
)(from_scores(lambda U, targets: F.cross_entropy(U.softmax(dim=1), targets, reduction="sum")))

torch_loss.mistake(
    "mean-for-sum",
    "the result is the mean of the losses, not their sum",
    "Our steps follow the sum over the batch. cross_entropy takes the mean unless you ask for the sum.",
    reread=section("10", "cross-entropy-in-one-call"),
)(from_scores(lambda U, targets: F.cross_entropy(U, targets)))

torch_loss.mistake(
    "log-of-softmax",
    "the loss is not finite for a very unlikely target",
    "The probability rounds to 0 before the log is taken. Go from the scores to the loss in one stable call.",
    reread=section("10", "cross-entropy-in-one-call"),
)(from_scores(lambda U, targets: -U.softmax(dim=1).gather(1, targets[:, None]).log().sum()))

torch_loss.mistake(
    "minus-missing",
    "the loss has the wrong sign",
    "The log of a probability is negative. Equation (4) puts a minus in front of it.",
    reread=section("03", "from-probability-to-loss"),
)(from_scores(lambda U, targets: -F.cross_entropy(U, targets, reduction="sum")))

torch_loss.mistake(
    "minus-before-log",
    "the log of the sum is subtracted",
    "In equation (5) the target's score has a minus, and the log has a plus.",
    reread=section("03", "the-loss-in-terms-of-the-vectors"),
)(from_scores(lambda U, targets: -U.gather(1, targets[:, None]).sum() - U.logsumexp(dim=1).sum()))

torch_loss.mistake(
    "scores-as-log-probabilities",
    "the loss is only minus the target's score",
    "The log of the sum in equation (5) is missing. nll_loss expects log-probabilities, not raw scores.",
    reread=section("10", "cross-entropy-in-one-call"),
)(from_scores(lambda U, targets: F.nll_loss(U, targets, reduction="sum")))

torch_loss.mistake(
    "log-missing",
    "the loss is minus the target's probability, with no log",
    "Equation (4) takes the log of the probability. nll_loss does not take it for you.",
    reread=section("03", "from-probability-to-loss"),
)(from_scores(lambda U, targets: F.nll_loss(U.softmax(dim=1), targets, reduction="sum")))

torch_loss.mistake(
    "softmax-over-wrong-axis",
    "softmax runs over the examples, not over the words",
    "The scores have the shape (B, V). The probabilities in each row must add up to 1.",
    reread=section("02", "from-scores-to-probabilities"),
)(from_scores(lambda U, targets: F.nll_loss(U.log_softmax(dim=0), targets, reduction="sum")))

torch_loss.mistake(
    "every-target-for-every-example",
    "each example is scored on the targets of all the examples",
    "Indexing with [:, targets] takes B columns from every row. Each row needs only its own target's column.",
)(from_scores(lambda U, targets: -U.log_softmax(dim=1)[:, targets].sum()))

torch_loss.mistake(
    "target-zero-ignored",
    "examples whose target is word 0 add nothing to the loss",
    "Id 0 is a real word, and a target is never padding. Leave ignore_index out.",
)(from_scores(lambda U, targets: F.cross_entropy(U, targets, reduction="sum", ignore_index=0)))

torch_loss.mistake(
    "softmax-twice-and-mean",
    "softmax is applied twice, and the losses are averaged",
    "cross_entropy needs the raw scores, not probabilities. It takes the mean unless you ask for the sum.",
    reread=section("10", "cross-entropy-in-one-call"),
)(from_scores(lambda U, targets: F.cross_entropy(U.softmax(dim=1), targets)))


binary = torch_loss.mistake(*BINARY)
for reduction in "sum", "mean":
    binary(
        from_scores(
            lambda U, t, r=reduction: F.binary_cross_entropy_with_logits(
                U, torch.eye(U.shape[1])[t], reduction=r
            )
        )
    )
    binary(
        from_scores(
            lambda U, t, r=reduction: F.binary_cross_entropy(
                U.softmax(dim=1), torch.eye(U.shape[1])[t], reduction=r
            )
        )
    )
