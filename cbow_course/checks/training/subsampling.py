"""keep_probability."""

from collections.abc import Iterator

import numpy as np

from cbow_course.arrays import Ids, Vector
from cbow_course.checks.common import words
from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.reference import training as reference
from cbow_course.support.sections import section


def keep_cases(rng: np.random.Generator) -> Iterator[Case]:
    for counts, t in [
        ([64, 32, 4], 0.16),
        ([30, 50], 0.1),
        ([7], 0.25),
        ([1, 900, 9, 90], 0.01),
        ([5, 3, 5], 0.9),
        (rng.integers(1, 500, 8), 0.05),
        ([3_000_000_000, 1, 250_000, 40_000_000, 900], 1e-5),
    ]:
        array = np.array(counts, dtype=np.int64)
        yield Case((array, t), sizes={"V": len(array)}, words=words(len(array)))


keep_probability = Exercise(
    reference.keep_probability,
    keep_cases,
    hints=[
        "First turn the counts into shares f, which add up to 1. Then apply the formula to the whole array.",
        "`np.minimum(a, b)` compares entry by entry. `np.min` and Python's `min` do not.",
    ],
    reread=section("08", "drop-frequent-words"),
    outputs=[Output("the result", word_axis=0)],
)


def ratio(counts: Ids, t: float) -> Vector:
    return t / (counts / counts.sum())


DISCARD = (
    "discard-for-keep",
    "this is the probability of dropping a word, not of keeping it",
    "The paper prints the probability of dropping. Here a rare word must get 1, and a frequent word little.",
)

keep_probability.mistake(*DISCARD)(lambda counts, t: 1 - reference.keep_probability(counts, t))

keep_probability.mistake(*DISCARD)(lambda counts, t: 1 - np.sqrt(ratio(counts, t)))

keep_probability.mistake(
    "not-clipped",
    "rare words get a probability above 1",
    "When f is below t, the square root is above 1. Such a word is simply always kept.",
)(lambda counts, t: np.sqrt(ratio(counts, t)))

keep_probability.mistake(
    "counts-for-shares",
    "the counts are used in place of the shares f",
    "f is a word's count divided by the number of all tokens, so it does not grow with the corpus.",
)(lambda counts, t: np.minimum(1, np.sqrt(t / counts)))

keep_probability.mistake(
    "divided-by-vocabulary-size",
    "the counts are divided by the number of different words",
    "f is a share of the tokens, so divide by the total of the counts.",
)(lambda counts, t: np.minimum(1, np.sqrt(t * len(counts) / counts)))


C_FORMULA = (
    "word2vec-c-formula",
    "this is √(t/f) + t/f, the formula of the program word2vec.c",
    "That is a different convention, and it works too. This exercise asks for the paper's, with one term.",
)

keep_probability.mistake(*C_FORMULA)(
    lambda counts, t: np.minimum(1, np.sqrt(ratio(counts, t)) + ratio(counts, t))
)

keep_probability.mistake(*C_FORMULA)(lambda counts, t: np.sqrt(ratio(counts, t)) + ratio(counts, t))

keep_probability.mistake(
    "square-root-missing",
    "the square root is missing",
    "Without it, all frequent words would be left equally frequent.",
)(lambda counts, t: np.minimum(1, ratio(counts, t)))

keep_probability.mistake(
    "ratio-upside-down",
    "frequent words are kept, and rare words are dropped",
    "The fraction is upside down. The result must fall as f grows.",
)(lambda counts, t: np.minimum(1, np.sqrt(1 / ratio(counts, t))))

keep_probability.mistake(
    "maximum-for-minimum",
    "no result is below 1",
    "1 is the upper limit of a probability, so take the smaller of the two numbers.",
)(lambda counts, t: np.maximum(1, np.sqrt(ratio(counts, t))))

keep_probability.mistake(
    "missing-brackets",
    "t is divided by the total of the counts, not multiplied by it",
    "Python reads t / p / q as (t / p) / q. Compute the shares f first, then divide t by them.",
)(lambda counts, t: np.minimum(1, np.sqrt(t / counts / counts.sum())))

keep_probability.mistake(
    "root-of-t-alone",
    "the square root covers only t",
    "It must cover the whole fraction t / f.",
)(lambda counts, t: np.minimum(1, ratio(counts, t) / np.sqrt(t)))

keep_probability.mistake(
    "halved-for-root",
    "t / f is halved, and its square root is not taken",
    "Python reads x ** 1 / 2 as (x ** 1) / 2. Use np.sqrt.",
)(lambda counts, t: np.minimum(1, ratio(counts, t) / 2))

keep_probability.mistake(
    "divided-by-largest-count",
    "the counts are divided by the largest count",
    "The shares f must add up to 1, so divide by the total of the counts.",
)(lambda counts, t: np.minimum(1, np.sqrt(t * counts.max() / counts)))


keep_probability.mistake(
    "keep-probabilities-normalised",
    "the results are scaled to add up to 1",
    "Each token is kept or dropped on its own. These are V separate probabilities, with no fixed total.",
)(lambda counts, t: (keep := reference.keep_probability(counts, t)) / keep.sum())


keep_probability.mistake(
    "fails-on-integers",
    "every probability below 1 becomes 0",
    "The counts are integers, and so is an array made like them. Writing a fraction into it cuts it off.",
)(lambda counts, t: np.floor(reference.keep_probability(counts, t)))


for fixed in (1e-3, 1e-4, 1e-5):
    keep_probability.mistake(
        "threshold-fixed",
        f"the threshold is always {fixed:g}",
        "Use the argument t, not a number of your own or SETTINGS.t.",
    )(lambda counts, t, fixed=fixed: reference.keep_probability(counts, fixed))
