"""Batches with their negatives and weights, from the smallest to the most awkward."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cbow_course.arrays import Ids, Matrix
from cbow_course.checks.common import EXTREME, STRIDED, spell, strided, weights, words
from cbow_course.checks.training.padded import SEVERAL_EXAMPLES, Batch, batch
from cbow_course.grading.exercise import Case, Trait
from cbow_course.language import _

REPEATED_NEGATIVE = Trait(
    "fails-with-repeated-output-word",
    "one word is scored more than once, as a negative or as a target",
    "Every draw has its own term in the loss, in EH and in the step. All of them come from the old weights.",
)
ONE_NEGATIVE = Trait(
    "fails-with-one-negative",
    "there is a single negative",
    "Look for a step that drops an axis of length 1, such as squeeze().",
)
SEVERAL = replace(
    SEVERAL_EXAMPLES,
    cause="Each example has its own h, its own C and its own negatives. Check the axis of every sum.",
)
HUGE = replace(
    EXTREME,
    cause="The errors and the loss must be exact there too. Look for an exp that overflows, for clipping, "
    'or for a small number inside a log. See "A loss that cannot overflow".',
)


class Sample(NamedTuple):
    W: Matrix
    W_out: Matrix
    batch: Batch
    negatives: Ids
    traits: tuple[Trait, ...] = ()

    def case(self, *args: object, **sizes: float) -> Case:
        b, K = self.batch, self.negatives.shape[1]
        found = {
            ONE_NEGATIVE: K == 1,
            REPEATED_NEGATIVE: np.bincount(np.append(b.targets, self.negatives)).max() > 1,
        }
        traits = [SEVERAL if trait is SEVERAL_EXAMPLES else trait for trait in b.traits]
        traits += [*self.traits, *(trait for trait, present in found.items() if present)]
        about = _("contexts {contexts}, targets {targets} and negatives {negatives}").format(
            contexts=b.spelled, targets=spell(b.targets), negatives=", ".join(map(spell, self.negatives))
        )
        return Case(args, about, {**b.sizes, "K": K, **sizes}, tuple(traits), words(b.V))


def sample(rng: np.random.Generator, b: Batch, negatives: list[list[int]]) -> Sample:
    return Sample(*weights(rng, b.V, b.N), b, np.array(negatives))


def one_example(rng: np.random.Generator) -> Iterator[Sample]:
    yield sample(rng, batch(6, 4, [[1, 2]], [3]), [[5, 0, 4]])
    yield sample(rng, batch(5, 3, [[1, 4]], [3]), [[2]])
    yield sample(rng, batch(6, 4, [[1, 2]], [3]), [[4, 0, 4]])
    yield sample(rng, batch(5, 4, [[1, 3, 1]], [2]), [[0, 4]])
    yield sample(rng, batch(4, 3, [[2]], [0]), [[2, 3]])
    yield sample(rng, batch(4, 1, [[3, 0]], [3]), [[1, 0]])
    yield sample(rng, batch(3, 3, [[0, 1, 2]], [1]), [[2, 0]])  # square: a wrong axis raises no error
    yield sample(rng, batch(9, 5, [[8, 1, 7, 1]], [6]), [[3, 8, 3, 0, 3, 1, 8]])

    plain = sample(rng, batch(6, 3, [[1, 2]], [3]), [[5, 0]])
    yield plain._replace(W=strided(plain.W), W_out=strided(plain.W_out), traits=(STRIDED,))
    for sign in (1, -1):  # sure and right, then sure and wrong
        # Eighths keep the scores exact in float32 too.
        W, W_out = (np.round(8 * matrix) / 8 for matrix in weights(rng, 6, 3))
        W[:, 0], W_out[0] = 32, sign * np.array([-32, 1, 1, 32, 1, -32])
        yield plain._replace(W=W, W_out=W_out, traits=(HUGE,))


def several_examples(rng: np.random.Generator) -> Iterator[Sample]:
    yield sample(rng, batch(9, 4, [[1, 2], [4, 0]], [3, 1]), [[5, 0, 8], [2, 7, 6]])
    yield sample(rng, batch(7, 4, [[1, 2, 4], [3, ~0, ~0]], [3, 2]), [[0, 5], [6, 1]])
    yield sample(rng, batch(6, 4, [[1, 2], [4, 1], [1, 0]], [3, 3, 1]), [[1, 5], [5, 0], [3, 5]])
    yield sample(rng, batch(5, 3, [[~3, 2, 0], [1, ~2, 4]], [1, 0]), [[4], [2]])
    yield sample(rng, batch(4, 1, [[2], [0], [3]], [1, 1, 0]), [[0, 2], [3, 3], [1, 2]])
    square = batch(3, 3, [[0, 1, 1], [~2, 2, 0], [~0, ~1, 1]], [2, 0, 0])
    yield sample(rng, square, [[0, 1], [2, 2], [1, 2]])
    yield sample(rng, square, [[0, 1, 0], [2, 2, 1], [1, 2, 1]])
    rows = [[1, 7, 1, 4], [~6, ~6, 1, 0], [5, 1, ~8, 7], [~1, 2, ~1, ~1], [8, 8, 3, ~0], [0, 4, 4, 0]]
    large = batch(9, 5, rows, [3, 1, 3, 8, 0, 6])
    others = (large.targets[:, None] + rng.integers(1, 9, (6, 7))) % 9
    yield sample(rng, large, others.tolist())

    # As in training: every output vector is contiguous, so W_out itself is not.
    plain = sample(rng, batch(7, 3, [[1, 2], [4, 0]], [3, 1]), [[5, 0], [2, 6]])
    yield plain._replace(W_out=np.asfortranarray(plain.W_out), traits=(STRIDED,))
