"""Equation (1) for a padded batch, and the ways to get it wrong. `torch_loss` and `CBOW` share them."""

from collections.abc import Callable

import torch
from torch import Tensor

from cbow_course.checks.steps.inheriting import inherit
from cbow_course.checks.training.hidden import batch_hidden
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Answer, Exercise, Section
from cbow_course.support.sections import section

Average = Callable[[Tensor, Tensor, Tensor], Tensor]  # (W, contexts, mask) -> H

REREAD: Section = section("10", "the-loss-of-a-batch")


def total(W: Tensor, contexts: Tensor, mask: Tensor) -> Tensor:
    return (W[contexts] * mask[:, :, None]).sum(dim=1)


def average(W: Tensor, contexts: Tensor, mask: Tensor) -> Tensor:
    return total(W, contexts, mask) / mask.sum(dim=1, keepdim=True)


def first_places(W: Tensor, contexts: Tensor, mask: Tensor) -> Tensor:
    return average(W, contexts, torch.arange(mask.shape[1]) < mask.sum(dim=1, keepdim=True))


def distinct_words(W: Tensor, contexts: Tensor, mask: Tensor) -> Tensor:
    return torch.stack([W[row[keep].unique()].mean(dim=0) for row, keep in zip(contexts, mask)])


def add_wrong_averages(exercise: Exercise, build: Callable[[Average], Answer]) -> None:
    """`build` makes a faulty answer from a faulty average. Most of lesson 08's run on tensors too."""
    inherit(
        exercise,
        batch_hidden,
        build,
        "padding-counted-in-mean divided-by-padded-width padding-in-sum sum-for-mean one-count-for-batch "
        "keepdims-missing padding-found-by-id ids-masked",
    )
    inherit(exercise, batch_hidden, lambda wrong: build(first_places), "padding-assumed-last")
    inherit(exercise, batch_hidden, lambda wrong: build(distinct_words), "repeats-counted-once")
    exercise.mistake(
        "mask-reversed",
        "the padding is kept, and the real words are set to 0",
        "The mask is True at the real words. masked_fill and where need to know which side to fill.",
        REREAD,
    )(build(lambda W, contexts, mask: total(W, contexts, ~mask) / mask.sum(dim=1, keepdim=True)))
    exercise.mistake(
        "padding-idx",
        "word 0 gets no gradient, so it would never learn",
        "padding_idx=0 freezes row 0, but id 0 is a real word. The mask already takes care of padding.",
        REREAD,
    )(build(lambda W, contexts, mask: average(torch.cat([W[:1].detach(), W[1:]]), contexts, mask)))
    exercise.mistake(*usual("relu-added"))(build(lambda *args: average(*args).relu()))
    exercise.mistake(*usual("tanh-added"))(build(lambda *args: average(*args).tanh()))
