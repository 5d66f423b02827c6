"""`cosine` and `unit_rows`."""

from collections.abc import Iterator

import numpy as np
from numpy.linalg import norm

from cbow_course.arrays import Matrix
from cbow_course.checks.common import INTEGERS, STRIDED, numbers, strided, words
from cbow_course.grading.exercise import Case, Exercise, Output, Trait
from cbow_course.reference import exploring_vectors as reference
from cbow_course.support.sections import section

TOLERANCE = 1e-5  # allows a tiny number added to a length
ZERO_VECTOR = Trait(
    "fails-on-zero-vector",
    "a vector is all zeros",
    "Its length is 0, and 0 / 0 is NaN. Such a vector stays zero, and its cosine with any other is 0.",
)
SHORT = Trait(
    "fails-on-short-vectors",
    "a vector is short, but not zero",
    "Only a length of exactly 0 is special. Divide by every other length as it is, also by one below 1.",
)


def divide(top: Matrix | float, bottom: Matrix | float) -> Matrix:
    return np.asarray(top / np.where(bottom == 0, 1, bottom))


def cosine_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case((np.array([3.0, 4.0]), np.array([12.0, 5.0])))
    for N in (3, 5, 2):
        a, b = 3 * numbers(rng, N), numbers(rng, N)
        yield Case((a, b), sizes={"N": N})
        yield Case((-a, b), sizes={"N": N})
    yield Case((a, 2 * a))
    yield Case((np.array([1.0, 1.0]), np.array([2.0, -2.0])))
    yield Case((np.array([2.0, -2.0]), np.array([3.0, 1.0])))  # the entries add up to 0
    yield Case((np.array([3.0, 1.0]), np.array([2.0, -2.0])))
    yield Case((np.array([0.0, 2.0]), np.array([3.0, 4.0])))
    yield Case((np.array([3.0, 4.0]), np.array([2.0, 0.0])))
    yield Case((np.array([0.3, 0.1]), np.array([0.2, -0.1])), traits=(SHORT,))
    yield Case((np.array([2.0]), np.array([-3.0])))
    yield Case((np.array([1, -2, 2]), np.array([4, 0, 3])), traits=(INTEGERS,))
    yield Case((strided(numbers(rng, 4)), strided(numbers(rng, 4))), traits=(STRIDED,))
    yield Case((np.zeros(3), numbers(rng, 3)), traits=(ZERO_VECTOR,))
    yield Case((numbers(rng, 3), np.zeros(3)), traits=(ZERO_VECTOR,))
    yield Case((np.zeros(2), np.zeros(2)), traits=(ZERO_VECTOR,))


cosine = Exercise(
    reference.cosine,
    cosine_cases,
    hints=[
        "You need the dot product and the two lengths. Look at the lengths before you divide.",
        "`a @ b` is the dot product, and `np.linalg.norm(a)` is a length. If either length is 0, return 0.",
    ],
    reread=section("09", "the-cosine"),
    tolerance=TOLERANCE,
)

cosine.mistake(
    "dot-product-for-cosine",
    "the result is the dot product",
    "The dot product grows with the vectors' lengths. The cosine divides both lengths out.",
)(lambda a, b: float(a @ b))

cosine.mistake(
    "missing-brackets",
    "the result is multiplied by the second length, not divided by it",
    "Python reads x / p * q as (x / p) * q. The whole denominator needs brackets.",
)(lambda a, b: reference.cosine(a, b) * (b @ b))

cosine.mistake(
    "square-root-missing",
    "the dot product is divided by the squared lengths",
    "A length is the square root of the sum of the squares.",
)(lambda a, b: divide(a @ b, (a @ a) * (b @ b)))

cosine.mistake(
    "lengths-added",
    "the two lengths are added",
    "The denominator is the product of the two lengths.",
)(lambda a, b: divide(a @ b, float(norm(a) + norm(b))))

cosine.mistake(
    "distance-for-similarity",
    "the result is 1 minus the cosine",
    "That is the cosine distance, which SciPy computes. We want 1 for vectors that point the same way.",
)(lambda a, b: 1 - reference.cosine(a, b))

cosine.mistake(
    "signs-dropped",
    "the result is never negative",
    "Vectors more than 90° apart have a negative cosine.",
)(lambda a, b: abs(reference.cosine(a, b)))

cosine.mistake(
    "zero-entry-for-zero-vector",
    "the result is 0 as soon as one entry of a vector is 0",
    "Only a vector whose entries are all 0 has no direction. Test its length.",
)(lambda a, b: reference.cosine(a, b) if a.all() and b.all() else 0)

cosine.mistake(
    "zero-sum-for-zero-vector",
    "the result is 0 when the entries of a vector add up to 0",
    "Positive and negative entries can cancel. Test the vector's length.",
)(lambda a, b: reference.cosine(a, b) if a.sum() and b.sum() else 0)

cosine.mistake("zero-vector-nan", "a vector of zeros gives NaN", ZERO_VECTOR.cause)(
    lambda a, b: a @ b / (norm(a) * norm(b))
)


def unit_rows_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(vectors: Matrix, *traits: Trait) -> Case:
        V, N = vectors.shape
        return Case((vectors,), sizes={"V": V, "N": N}, traits=traits, words=words(V))

    yield case(np.array([[3.0, 4.0], [0.0, 2.0], [-0.5, 0.0]]))
    for V, N in [(3, 3), (2, 5), (1, 3), (4, 1)]:
        yield case(2 * numbers(rng, V, N))
    yield case(np.array([[1, -1, 0], [2, 1, 2]]), INTEGERS)
    yield case(strided(numbers(rng, 4, 3)), STRIDED)
    yield case(numbers(rng, 4, 3) * [[1], [0], [5], [0]], ZERO_VECTOR)


unit_rows = Exercise(
    reference.unit_rows,
    unit_rows_cases,
    hints=[
        "First find the V lengths, as a column of shape (V, 1). Then one division does all the rows.",
        "`np.linalg.norm` takes `axis` and `keepdims`. Replace each length of 0 by 1 before you divide: "
        "a row of zeros divided by 1 stays zero.",
    ],
    reread=section("09", "all-cosines-at-once"),
    outputs=(Output("the result", word_axis=0),),
    tolerance=TOLERANCE,
)

unit_rows.mistake(
    "one-length-for-matrix",
    "every row is divided by the same number",
    "With no axis, norm gives one length for the whole matrix. Each row needs its own.",
)(lambda vectors: vectors / norm(vectors))

unit_rows.mistake(
    "wrong-axis",
    "the columns have length 1, not the rows",
    "A word is a row. Its numbers run along axis 1.",
)(lambda vectors: reference.unit_rows(vectors.T).T)

unit_rows.mistake(
    "keepdims-missing",
    "the rows' lengths divide the columns",
    "Lengths of shape (V,) line up with the last axis. To divide each row they need the shape (V, 1).",
)(lambda vectors: divide(vectors, norm(vectors, axis=1)))

unit_rows.mistake(
    "square-root-missing",
    "each row is divided by its squared length",
    "A length is the square root of the sum of the squares.",
)(lambda vectors: divide(vectors, (vectors**2).sum(axis=1, keepdims=True)))

unit_rows.mistake(
    "sum-for-length",
    "each row is divided by its sum",
    "That suits probabilities. A unit vector is divided by its length.",
)(lambda vectors: divide(vectors, vectors.sum(axis=1, keepdims=True)))

unit_rows.mistake(SHORT.id, "rows shorter than 1 are left as they are", SHORT.cause)(
    lambda vectors: vectors / np.maximum(1, norm(vectors, axis=1, keepdims=True))
)

unit_rows.mistake("zero-vector-nan", "a row of zeros gives NaN", ZERO_VECTOR.cause)(
    lambda vectors: vectors / norm(vectors, axis=1, keepdims=True)
)
