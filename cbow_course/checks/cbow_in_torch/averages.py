"""Equation (1) for a padded batch, and the ways to get it wrong. `torch_loss` and `CBOW` share them."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

from cbow_course.checks.common import CONCATENATED
from cbow_course.checks.training.hidden import batch_hidden
from cbow_course.grading.exercise import Section
from cbow_course.support.sections import section

Average = Callable[[Tensor, Tensor, Tensor], Tensor]  # (W, contexts, mask) -> H

REREAD: Section = section("10", "the-loss-of-a-batch")
WRONG_AVERAGES: list[tuple[str, str, str, Average]] = []


def total(W: Tensor, contexts: Tensor, mask: Tensor) -> Tensor:
    return (W[contexts] * mask[:, :, None]).sum(dim=1)


def average(W: Tensor, contexts: Tensor, mask: Tensor) -> Tensor:
    return total(W, contexts, mask) / mask.sum(dim=1, keepdim=True)


def mistake(id: str, symptom: str, cause: str) -> Callable[[Average], None]:
    return lambda wrong: WRONG_AVERAGES.append((id, symptom, cause, wrong))


# Most faults of lesson 08's batch_hidden run on tensors too. Three have another id here.
OWN_IDS = {
    "counts-along-wrong-axis": "keepdims-missing",
    "id-zero-taken-for-padding": "padding-found-by-id",
    "padding-sent-to-word-zero": "ids-masked",
}
for known in batch_hidden.mistakes:
    if known.id not in ("padding-assumed-last", "repeats-counted-once", CONCATENATED[0]):
        mistake(OWN_IDS.get(known.id, known.id), known.symptom, known.cause)(known.wrong)

mistake(
    "mask-reversed",
    "the padding is kept, and the real words are set to 0",
    "The mask is True at the real words. masked_fill and where need to know which side to fill.",
)(lambda W, contexts, mask: total(W, contexts, ~mask) / mask.sum(dim=1, keepdim=True))


@mistake(
    "padding-assumed-last",
    "the first C positions are taken as the real words",
    "Padding may stand anywhere in a row. Only the mask says which positions are real.",
)
def padding_assumed_last(W: Tensor, contexts: Tensor, mask: Tensor) -> Tensor:
    return average(W, contexts, torch.arange(mask.shape[1]) < mask.sum(dim=1, keepdim=True))


@mistake(
    "padding-idx",
    "word 0 gets no gradient, so it would never learn",
    "padding_idx=0 freezes row 0, but id 0 is a real word. The mask already takes care of padding.",
)
def padding_idx(W: Tensor, contexts: Tensor, mask: Tensor) -> Tensor:
    vectors = F.embedding(contexts, W, padding_idx=0) * mask[:, :, None]
    return vectors.sum(dim=1) / mask.sum(dim=1, keepdim=True)


@mistake(
    "repeats-counted-once",
    "a word that occurs twice in a context counts only once",
    "Equation (1) adds one vector for each position, also when its word has been seen before.",
)
def repeats_counted_once(W: Tensor, contexts: Tensor, mask: Tensor) -> Tensor:
    return torch.stack([W[row[keep].unique()].mean(dim=0) for row, keep in zip(contexts, mask)])


mistake(
    "relu-added",
    "the negative numbers of h become 0",
    "Many networks have a ReLU after the hidden layer. CBOW has none: h is the plain average.",
)(lambda W, contexts, mask: average(W, contexts, mask).relu())

mistake(
    "tanh-added",
    "h is squeezed by a tanh",
    "Many networks have an activation function at the hidden layer. CBOW has none: h is the plain average.",
)(lambda W, contexts, mask: average(W, contexts, mask).tanh())
