"""torch_sampled_loss: its value, both of its gradients, and its device."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from cbow_course.checks.cbow_in_torch.averages import Average, add_wrong_averages, average
from cbow_course.checks.cbow_in_torch.batches import TOLERANCE
from cbow_course.checks.cbow_in_torch.loss import LOSS_AND_GRADIENTS, probe, run
from cbow_course.checks.negative_sampling.headings import TORCH
from cbow_course.checks.negative_sampling.samples import one_example, several_examples
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Answer, Case, Exercise
from cbow_course.reference import negative_sampling as reference

Loss = Callable[[Tensor, Tensor], Tensor]  # from the targets' scores (B,) and the negatives' (B, K)


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for s in [*one_example(rng), *several_examples(rng)]:
        W, W_out, b = s.W.astype(np.float32), s.W_out.astype(np.float32), s.batch
        yield s.case(W, W_out, b.contexts, b.mask, b.targets, s.negatives)


torch_sampled_loss = Exercise(
    reference.torch_sampled_loss,
    cases,
    hints=[
        "`H` is the masked mean, as in your `torch_loss`. Then pick the output vectors, score them, "
        "and add up the terms. Write no gradient.",
        "`W_out.T[targets]` has the shape (B, N), like `H`. `W_out.T[negatives]` has (B, K, N), so it needs "
        "`H[:, None, :]`. Multiply, and sum over the last axis.",
        "The target's term is minus `F.logsigmoid` of its score. For a negative, turn the sign of the "
        "score first. Sum each kind on its own, then add the two sums.",
    ],
    reread=TORCH,
    outputs=LOSS_AND_GRADIENTS,
    run=run,
    tolerance=TOLERANCE,
    probe=lambda answer: probe(answer, cases),
)


def summed(target: Tensor, negative: Tensor) -> Tensor:
    return -logsigmoid(target).sum() - logsigmoid(-negative).sum()


def built_from(loss: Loss = summed, hidden: Average = average) -> Answer:
    def wrong(W: Tensor, W_out: Tensor, contexts: Tensor, mask: Tensor, targets: Tensor, n: Tensor) -> Tensor:
        U = (W_out.T[torch.column_stack([targets, n])] * hidden(W, contexts, mask)[:, None]).sum(dim=2)
        return loss(U[:, 0], U[:, 1:])

    return wrong


add_wrong_averages(torch_sampled_loss, lambda hidden: built_from(hidden=hidden))

torch_sampled_loss.mistake(*usual("minus-missing"))(built_from(lambda o, n: -summed(o, n)))

torch_sampled_loss.mistake(*usual("negatives-labelled-yes"))(built_from(lambda o, n: summed(o, -n)))

torch_sampled_loss.mistake(*usual("labels-swapped"))(built_from(lambda o, n: summed(-o, -n)))

torch_sampled_loss.mistake(*usual("scores-summed-first"))(built_from(lambda o, n: summed(o, n.sum(dim=1))))

torch_sampled_loss.mistake(
    "mean-for-sum",
    "the result is the mean of the examples' losses, not their sum",
    "Our steps follow the sum over the batch.",
)(built_from(lambda o, n: summed(o, n) / len(o)))

torch_sampled_loss.mistake(
    "questions-averaged",
    "the result is the mean of all the terms, not their sum",
    "Add up every term of every example. torch's loss functions take the mean unless told otherwise.",
)(built_from(lambda o, n: summed(o, n) / (o.numel() + n.numel())))

torch_sampled_loss.mistake(
    "target-counted-per-negative",
    "the target's term is counted K times",
    "Adding a (B, 1) tensor to a (B, K) tensor stretches it to K columns. Sum each one before you add.",
)(built_from(lambda o, n: summed(o[:, None].expand_as(n), n)))

torch_sampled_loss.mistake(*usual("log-of-sigmoid"))(
    built_from(lambda o, n: -o.sigmoid().log().sum() - (-n).sigmoid().log().sum())
)
