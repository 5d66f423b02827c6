"""Pieces that the cases of several lessons share."""

from collections.abc import Collection, Iterable

import numpy as np

from cbow_course.arrays import Array, Ids, Matrix
from cbow_course.example import WORDS
from cbow_course.grading.exercise import Case, Output, Trait
from cbow_course.language import _

LOST_REPEAT = (
    "A repeat gets lost when you assign through an index array, loop over distinct ids, "
    "or let one step overwrite another."
)
REPEATS = Trait(
    "fails-with-repeats",
    "a word occurs more than once",
    "Every position counts, also when its word has been seen before.",
)
ONE_CONTEXT_WORD = Trait(
    "fails-with-one-context-word",
    "the context has a single word",
    "Look for a step that drops an axis of length 1, or that expects a second word.",
)
BATCH_OF_ONE = Trait(
    "fails-with-batch-of-one",
    "the batch has a single example",
    "Look for a step that drops an axis of length 1, such as squeeze().",
)
EXTREME = Trait(
    "fails-on-extreme-scores",
    "the scores are very large or very far apart",
    "exp overflows above about 709 and becomes 0 below about -745, even where the true result is ordinary. "
    "Clipping, or adding a small number, only hides that.",
)
INTEGERS = Trait(
    "fails-on-integers",
    "the numbers arrive as integers",
    "An integer array cannot hold fractions: writing into one cuts them off, or raises an error.",
)
STRIDED = Trait(
    "fails-on-strided-arrays",
    "an array is a view, such as a transpose or a slice",
    "On such an array, ravel() and reshape() can give a copy, and writing to that changes nothing.",
)
CONCATENATED = (
    "context-concatenated",
    "the context vectors are joined end to end, not averaged",
    "Some models do that to keep the word order. CBOW takes the average, so h has N numbers for any C.",
)


def context_traits(context: Collection[int]) -> tuple[Trait, ...]:
    if len(context) == 1:
        return (ONE_CONTEXT_WORD,)
    return (REPEATS,) if len(set(context)) < len(context) else ()


def step_outputs(W: str, W_out: str, loss: str) -> list[Output]:
    """The three results of a training step, under these names."""
    inputs = "Look at EH: it adds up error times old output vector. Then look at which rows (7) moves."
    outputs = "Look at equation (6): which columns it moves, and whether it adds up all their steps."
    return [
        Output(W, start=0, word_axis=0, alone=inputs),
        Output(W_out, start=1, word_axis=1, alone=outputs),
        Output(
            loss, alone="So the fault is in the lines that compute the loss. Compare them with the formula."
        ),
    ]


MORE_WORDS = (*WORDS, "up", "walked", "was", "wet", "young")


def words(V: int) -> tuple[str, ...]:
    """Names for a vocabulary of up to 13 words. The first eight are the worked example's."""
    return MORE_WORDS[:V]


def spell(ids: Iterable[int]) -> str:
    """Ids as a learner reads them: "[cat, tree, cat]"."""
    return "[" + ", ".join(MORE_WORDS[i] for i in ids) + "]"


def with_context(args: tuple[Array, Ids], *traits: Trait) -> Case:
    """A case of equation (1), whose arguments are W and the context."""
    (V, N), context = args[0].shape, args[1]
    about = _("context {context}").format(context=spell(context))
    return Case(args, about, {"C": len(context), "V": V, "N": N}, context_traits(context) + traits)


def numbers(rng: np.random.Generator, *shape: int) -> Array:
    """Random numbers of both signs and never near 0, with two decimals so that sums are easy to redo."""
    return np.round(rng.uniform(0.1, 1.0, shape) * rng.choice([-1, 1], shape), 2)


def weights(rng: np.random.Generator, V: int, N: int) -> tuple[Matrix, Matrix]:
    return numbers(rng, V, N), numbers(rng, N, V)


def strided(array: Array) -> Array:
    """The same values in an array that is not contiguous."""
    return np.repeat(array, 2, axis=-1)[..., ::2]
