"""Equation (1) for a padded batch."""

from collections.abc import Iterator

import numpy as np

from cbow_course.arrays import Ids, Mask, Matrix
from cbow_course.checks.common import CONCATENATED, numbers, words
from cbow_course.checks.steps.parts import real_count
from cbow_course.checks.training.padded import padded_batches
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.language import _
from cbow_course.reference import training as reference
from cbow_course.support.sections import section


def hidden_cases(rng: np.random.Generator) -> Iterator[Case]:
    for b in padded_batches():
        about = _("contexts {contexts}").format(contexts=b.spelled)
        yield Case((numbers(rng, b.V, b.N), b.contexts, b.mask), about, b.sizes, b.traits, words(b.V))


batch_hidden = Exercise(
    reference.batch_hidden,
    hidden_cases,
    hints=[
        "`W[contexts]` has shape (B, C_max, N). Make the vectors at the padding zero, add up along the "
        "positions, and divide each row by its own C.",
        "To multiply (B, C_max, N) by the mask, give the mask a third axis: `mask[:, :, None]`. "
        "Summing the mask along axis 1 counts the real words. `keepdims=True` keeps the shape (B, 1).",
    ],
    reread=section("08", "average-with-a-mask"),
    outputs=[Output("H")],
)


def real_sum(W: Matrix, contexts: Ids, mask: Mask) -> Matrix:
    return (W[contexts] * mask[:, :, None]).sum(axis=1)


# These faults of equation (1) are also those of batch_step and the torch models, which take them from here.


batch_hidden.mistake(
    "padding-counted-in-mean",
    "the padding is averaged as if it were real words",
    "A place where the mask is false must add nothing to the sum, and must not count towards C.",
)(lambda W, contexts, mask: W[contexts].mean(axis=1))

batch_hidden.mistake(
    "divided-by-padded-width",
    "the sum of the context vectors is divided by C_max",
    "Padding must not count in the division. Each example has its own C.",
)(lambda W, contexts, mask: real_sum(W, contexts, mask) / mask.shape[1])

batch_hidden.mistake(
    "padding-in-sum",
    "the vectors at the padding are added to the sum",
    "The padding holds real ids. Their vectors must become 0 before you add.",
)(lambda W, contexts, mask: W[contexts].sum(axis=1) / real_count(mask))

batch_hidden.mistake(
    "sum-for-mean",
    "the context vectors are added but not averaged",
    "Equation (1) divides each example's sum by its number of real words, C.",
)(lambda W, contexts, mask: real_sum(W, contexts, mask))

batch_hidden.mistake(
    "one-count-for-batch",
    "every row is divided by the number of real words in the whole batch",
    "Each example has its own C. Count along the positions only.",
)(lambda W, contexts, mask: real_sum(W, contexts, mask) / mask.sum())

batch_hidden.mistake(
    "counts-along-wrong-axis",
    "the columns of H are divided by the counts, not its rows",
    "Counts of shape (B,) line up with the last axis. To divide rows, they need the shape (B, 1).",
)(lambda W, contexts, mask: real_sum(W, contexts, mask) / mask.sum(axis=1))

batch_hidden.mistake(
    "padding-assumed-last",
    "the first C places are used, wherever the padding stands",
    "Padding can stand before or between real words. The mask says where they are, not only how many.",
)(lambda W, contexts, mask: reference.batch_hidden(W, contexts, np.sort(mask, axis=1)[:, ::-1]))

batch_hidden.mistake(*usual("id-zero-taken-for-padding"))(
    lambda W, contexts, mask: real_sum(W, contexts, contexts != 0) / real_count(contexts != 0)
)

batch_hidden.mistake(
    "padding-sent-to-word-zero",
    "the vector of word 0 is added for each place of padding",
    "The id 0 is a real word. It is the vectors at the padding that must be 0, not the ids.",
)(lambda W, contexts, mask: W[contexts * mask].sum(axis=1) / real_count(mask))


batch_hidden.mistake(
    "repeats-counted-once",
    "a word that fills two places of a context counts only once",
    "Equation (1) adds one vector for each position, also when the word is the same.",
)(lambda W, contexts, mask: np.array([W[np.unique(r[m])].mean(axis=0) for r, m in zip(contexts, mask)]))


batch_hidden.mistake(*CONCATENATED)(lambda W, contexts, mask: W[contexts].reshape(len(mask), -1))
batch_hidden.mistake(*CONCATENATED)(
    lambda W, contexts, mask: (W[contexts] * mask[:, :, None]).reshape(len(mask), -1)
)
