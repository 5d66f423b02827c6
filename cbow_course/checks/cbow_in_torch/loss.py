"""`torch_loss`: its value and both of its gradients."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from cbow_course.arrays import Array
from cbow_course.checks.cbow_in_torch.averages import REREAD, Average, add_wrong_averages, average
from cbow_course.checks.cbow_in_torch.batches import TOLERANCE, batches, extreme_batch
from cbow_course.checks.cbow_in_torch.devices import require_any_device
from cbow_course.checks.cbow_in_torch.graph import autograd_on, gradients, require_tensor
from cbow_course.checks.forward_in_numpy.losses import BINARY
from cbow_course.checks.usual import usual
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


def probe(answer: Answer, cases: Callable[[np.random.Generator], Iterator[Case]] = cases) -> None:
    for case in cases(np.random.default_rng(0)):
        require_any_device(answer, as_tensors(*case.args))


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


SUMMED = partial(F.cross_entropy, reduction="sum")


def built_from(loss: Answer = SUMMED, hidden: Average = average) -> Answer:
    return lambda W, W_out, contexts, mask, targets: loss(hidden(W, contexts, mask) @ W_out, targets)


add_wrong_averages(torch_loss, lambda hidden: built_from(hidden=hidden))

torch_loss.mistake(*usual("softmax-twice"))(
    built_from(lambda U, targets: F.cross_entropy(U.softmax(dim=1), targets, reduction="sum"))
)

torch_loss.mistake(
    "mean-for-sum",
    "the result is the mean of the losses, not their sum",
    "Our steps follow the sum over the batch. cross_entropy takes the mean unless you ask for the sum.",
    reread=section("10", "cross-entropy-in-one-call"),
)(built_from(lambda U, targets: F.cross_entropy(U, targets)))

torch_loss.mistake(
    "log-of-softmax",
    "the loss is not finite for a very unlikely target",
    "The probability rounds to 0 before the log is taken. Go from the scores to the loss in one stable call.",
    reread=section("10", "cross-entropy-in-one-call"),
)(built_from(lambda U, targets: -U.softmax(dim=1).gather(1, targets[:, None]).log().sum()))

torch_loss.mistake(*usual("minus-missing"))(
    built_from(lambda U, targets: -F.cross_entropy(U, targets, reduction="sum"))
)

torch_loss.mistake(
    "minus-before-log",
    "the log of the sum is subtracted",
    "In equation (5) the target's score has a minus, and the log has a plus.",
    reread=section("03", "the-loss-in-terms-of-the-vectors"),
)(built_from(lambda U, targets: -U.gather(1, targets[:, None]).sum() - U.logsumexp(dim=1).sum()))

torch_loss.mistake(*usual("scores-as-log-probabilities"))(
    built_from(lambda U, targets: F.nll_loss(U, targets, reduction="sum"))
)

torch_loss.mistake(
    "log-missing",
    "the loss is minus the target's probability, with no log",
    "Equation (4) takes the log of the probability. nll_loss does not take it for you.",
    reread=section("03", "from-probability-to-loss"),
)(built_from(lambda U, targets: F.nll_loss(U.softmax(dim=1), targets, reduction="sum")))

torch_loss.mistake(*usual("softmax-over-wrong-axis"))(
    built_from(lambda U, targets: F.nll_loss(U.log_softmax(dim=0), targets, reduction="sum"))
)

torch_loss.mistake(
    "every-target-for-every-example",
    "each example is scored on the targets of all the examples",
    "Indexing with [:, targets] takes B columns from every row. Each row needs only its own target's column.",
)(built_from(lambda U, targets: -U.log_softmax(dim=1)[:, targets].sum()))

torch_loss.mistake(
    "target-zero-ignored",
    "examples whose target is word 0 add nothing to the loss",
    "Id 0 is a real word, and a target is never padding. Leave ignore_index out.",
)(built_from(lambda U, targets: F.cross_entropy(U, targets, reduction="sum", ignore_index=0)))

torch_loss.mistake(
    "softmax-twice-and-mean",
    "softmax is applied twice, and the losses are averaged",
    "cross_entropy needs the raw scores, not probabilities. It takes the mean unless you ask for the sum.",
    reread=section("10", "cross-entropy-in-one-call"),
)(built_from(lambda U, targets: F.cross_entropy(U.softmax(dim=1), targets)))


def binary_loss(U: Tensor, targets: Tensor, loss: Answer, reduction: str) -> Tensor:
    predicted = U.softmax(dim=1) if loss is F.binary_cross_entropy else U
    return loss(predicted, torch.eye(U.shape[1])[targets], reduction=reduction)


for loss in F.binary_cross_entropy_with_logits, F.binary_cross_entropy:
    for reduction in "sum", "mean":
        torch_loss.mistake(*BINARY)(built_from(partial(binary_loss, loss=loss, reduction=reduction)))
