"""noise_distribution: its cases, hints and known mistakes."""

from collections.abc import Iterator

import numpy as np

from cbow_course.checks.common import strided, words
from cbow_course.checks.negative_sampling.headings import NOISE
from cbow_course.grading.exercise import Case, Exercise, Output, Trait
from cbow_course.reference import negative_sampling as reference

UNSEEN = Trait(
    "fails-with-zero-count",
    "a word has the count 0",
    "0 to a positive power is 0, so that word is never drawn. It keeps its place in q.",
)


def cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(counts: object, power: float, *traits: Trait) -> Case:
        array = strided(np.array(counts, dtype=np.int64))
        return Case((array, power), sizes={"V": len(array)}, traits=traits, words=words(len(array)))

    yield case([16, 1, 81], 0.5)  # not the usual power, which an answer may have typed in
    yield case(rng.integers(1, 500, 5), 0.75)
    yield case([3, 9, 3, 5], 1.0)
    yield case([7, 2, 40], 0.0)
    yield case([4, 0, 9, 1], 0.75, UNSEEN)
    yield case([6], 0.75)
    yield case([3, 4_000_000_000, 150_000, *rng.integers(1, 10**6, 6)], 0.75)


noise_distribution = Exercise(
    reference.noise_distribution,
    cases,
    hints=[
        "Two steps, in this order: raise every count to the power, then scale.",
        "`**` raises every entry of an array to a power. Divide the *new* numbers by their own sum.",
    ],
    reread=NOISE,
    outputs=(Output("q", word_axis=0),),
)

noise_distribution.mistake(
    "not-renormalised",
    "the shares are raised to the power, but no longer add up to 1",
    "The power of a sum is not the sum of the powers. The powers need their own sum.",
)(lambda counts, power: (counts / counts.sum()) ** power)

noise_distribution.mistake(
    "divided-by-raw-total",
    "the powers are divided by the sum of the counts",
    "To add up to 1, numbers must be divided by their own sum: here, the sum of the powers.",
)(lambda counts, power: counts**power / counts.sum())

noise_distribution.mistake(
    "not-normalised",
    "the powers are not scaled",
    "q is a list of probabilities, so it must add up to 1.",
)(lambda counts, power: counts**power)

noise_distribution.mistake(
    "power-ignored",
    "the result is each word's plain share",
    "Raise the counts to the power first.",
)(lambda counts, power: counts / counts.sum())

noise_distribution.mistake(
    "power-hard-coded",
    "the power is always 0.75",
    "Use the argument `power`. The caller may choose another.",
)(lambda counts, power: reference.noise_distribution(counts, 0.75))

noise_distribution.mistake(
    "times-for-power",
    "the counts are multiplied by the power",
    "A common factor cancels when you scale. In Python, * multiplies and ** raises to a power.",
)(lambda counts, power: counts * power / (counts * power).sum())

noise_distribution.mistake(
    "scaled-by-maximum",
    "the largest entry is 1",
    "It is the sum of the entries that must be 1.",
)(lambda counts, power: counts**power / (counts**power).max())

noise_distribution.mistake(
    "scaled-to-unit-length",
    "the squares of the entries add up to 1",
    "It is their plain sum that must be 1.",
)(lambda counts, power: counts**power / np.linalg.norm(counts**power))

noise_distribution.mistake(
    "fails-on-integers",
    "the powers are cut to whole numbers",
    "The counts are integers, and so is an array made like them. Writing a fraction into it cuts it off.",
)(lambda counts, power: np.floor(counts**power) / np.floor(counts**power).sum())

noise_distribution.mistake(
    "counts-smoothed",
    "1 is added to every count",
    "Use the counts as they are, also a count of 0.",
)(lambda counts, power: reference.noise_distribution(counts + 1, power))
