"""The way back through the softmax of attention."""

from collections.abc import Iterator

import numpy as np

from cbow_course.checks.attention.heads import BATCH
from cbow_course.checks.common import BATCH_OF_ONE, INTEGERS, ONE_CONTEXT_WORD, numbers
from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.reference import attention as reference
from cbow_course.reference.forward_in_numpy import softmax
from cbow_course.support.sections import section


def error_cases(rng: np.random.Generator) -> Iterator[Case]:
    for C in (3, 5, 1):
        traits = (ONE_CONTEXT_WORD,) * (C == 1)
        yield Case((softmax(numbers(rng, C)), numbers(rng, C)), sizes={"C": C}, traits=traits)
    yield Case((softmax(numbers(rng, 3)), np.array([2, -1, 4])), traits=(INTEGERS,))
    for B, C in [(2, 3), (4, 4), (1, 3)]:
        traits = (BATCH, BATCH_OF_ONE) if B == 1 else (BATCH,)
        yield Case((softmax(numbers(rng, B, C)), numbers(rng, B, C)), sizes={"B": B, "C": C}, traits=traits)


relevance_error = Exercise(
    reference.relevance_error,
    error_cases,
    hints=[
        r"Put the two slopes into the sum. Every term has a part $-g_k a_k a_c$. One term has $g_c a_c$ too.",
        r"Take $a_c$ out as a factor. What remains is $g_c$ minus one number that is the same for every $c$.",
        "For a batch, that number is a sum over the last axis, with `keepdims=True`.",
    ],
    reread=section("x8", "the-way-back"),
    outputs=(Output("dE/ds"),),
    tolerance=1e-5,
)
relevance_error.mistake(
    "own-terms-only",
    "only the path through the word's own weight is counted",
    "s_c is in the denominator of every weight, so there is a path through each of them.",
)(lambda a, g: g * a * (1 - a))
relevance_error.mistake(
    "denominator-ignored",
    "the softmax's denominator is treated as a constant",
    "When one weight rises, the others fall. That gives the terms with a minus.",
)(lambda a, g: a * g)
relevance_error.mistake(
    "unweighted-mean", "the plain mean of g is subtracted", "Each g_k comes with its own weight a_k."
)(lambda a, g: a * (g - g.mean(axis=-1, keepdims=True)))
relevance_error.mistake(
    "summed-over-batch",
    "the sum runs over the whole batch",
    "Each example has its own sum, over the last axis.",
)(lambda a, g: a * (g - (a * g).sum()))
relevance_error.mistake(
    "keepdims-missing",
    "the examples' sums do not line up with their rows",
    "A sum of shape (B,) is spread along the wrong axis. Keep it as (B, 1).",
)(lambda a, g: a * (g - (a * g).sum(axis=-1)))
