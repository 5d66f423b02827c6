"""`nearest`."""

from collections.abc import Iterator

import numpy as np
from numpy.linalg import norm

from cbow_course.arrays import Ids, Matrix, Vector
from cbow_course.checks.common import INTEGERS, STRIDED, numbers, strided
from cbow_course.checks.exploring_vectors.angles import SHORT, ZERO_VECTOR
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Answer, Case, Exercise, Output, Trait, Wrong
from cbow_course.language import _
from cbow_course.reference import exploring_vectors as reference
from cbow_course.support.sections import section

MARGIN = 1e-3  # random cosines are at least this far apart, so rounding cannot change their order
TWIN = Trait(
    "first-result-dropped",
    "another word points in exactly the same direction",
    "Both words then have cosine 1, so the word itself may not sort first. Leave it out by its id.",
)
OPPOSITE = Trait(
    "fails-on-opposite-word",
    "another word points in exactly the opposite direction",
    "That word has cosine -1, and it still counts. The word itself needs a value below -1 to sort last.",
)
UNIT_DISTANCE = (
    "unit-distance-for-cosine",
    "a row of zeros ranks too high",
    "Between unit vectors, distance gives the same order as the cosine. But a row of zeros is no unit "
    "vector. Rank by the cosine, which is 0 for that row.",
)


def varied(rng: np.random.Generator, V: int, N: int) -> Matrix:
    """Rows of very different lengths, so that cosine, dot product and distance disagree."""
    return np.round(numbers(rng, V, N) * rng.choice([0.5, 1, 3, 8], (V, 1)), 2)


def cosines(vectors: Matrix, index: int) -> Vector:
    units = reference.unit_rows(vectors)
    return units @ units[index]


def cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(vectors: Matrix, index: int, k: int, *traits: Trait) -> Case:
        return Case((vectors, index, k), traits=traits)

    def without_ties(V: int, N: int, index: int, trait: Trait | None = None) -> Matrix:
        while True:
            vectors = varied(rng, V, N)
            if trait is INTEGERS:
                vectors = np.round(20 * vectors).astype(np.int64)
            if trait is ZERO_VECTOR:
                vectors[index - 1] = 0
            if np.diff(np.sort([-1, *cosines(vectors, index)])).min() > MARGIN:
                return vectors

    compass = np.array([[9.0, 9.0], [1.0, 0.0], [-3.0, 1.0], [6.0, 1.0], [0.2, -1.0], [-1.0, -2.0]])
    yield case(compass, 1, 2)
    yield case(compass, 1, 5)
    for V, N, index, k in [
        (2, 3, 0, 1),
        (5, 3, 4, 1),
        (6, 6, 2, 5),
        (9, 4, 0, 3),
        (13, 5, 7, 12),
        (40, 8, 9, 6),
    ]:
        yield case(without_ties(V, N, index), index, k)
    yield case(without_ties(7, 3, 3, INTEGERS), 3, 6, INTEGERS)
    yield case(strided(without_ties(7, 4, 5)), 5, 4, STRIDED)
    for k in (2, 7):
        yield case(without_ties(8, 3, 2, ZERO_VECTOR), 2, k, ZERO_VECTOR)
    yield case(np.array([[1.0, 0.0], [-1.0, 2.0], [0.0, 0.0], [1.0, 3.0]]), 0, 3, ZERO_VECTOR)
    twins = np.array([[1.0, 2.0], [2.0, 0.0], [-1.0, 1.0], [4.0, 0.0]])
    yield case(twins, 1, 2, TWIN)
    yield case(twins, 3, 2, TWIN)
    opposites = np.array([[2.0, 0.0], [1.0, 2.0], [-4.0, 0.0]])
    yield case(opposites, 0, 2, OPPOSITE)
    yield case(opposites, 2, 2, OPPOSITE)
    yield case(np.array([[2.0, 0.0], [3.0, 4.0], [0.1, 0.02], [0.3, -0.2]]), 0, 3, SHORT)


def probe_many_words(answer: Answer) -> None:
    """NumPy's argpartition may sort a small array completely, so only a large one shows the difference."""
    rng = np.random.default_rng(0)
    x = np.append(1, rng.permutation(np.linspace(0.2, 0.5, 999)))
    vectors = np.column_stack([x, np.sqrt(1 - x**2)]) * rng.uniform(1, 5, (1000, 1))
    if list(answer(vectors.copy(), 0, 700)) != list(reference.nearest(vectors, 0, 700)):
        raise Wrong(
            "fails-with-many-words",
            _("the ids are wrong with 1,000 words whose cosines are close together, and k = 700"),
            _("Sort the k best by their exact cosines. Do not round them. np.argpartition does not sort."),
        )


nearest = Exercise(
    reference.nearest,
    cases,
    hints=[
        "One matrix-vector product on the unit vectors gives all V cosines. Then sort the ids by them.",
        "`np.argsort(x)` gives the ids from the smallest value to the largest, so sort `-x`. "
        "Before you sort, give the word itself a value below every cosine, such as `-np.inf`.",
    ],
    reread=section("09", "nearest-neighbours"),
    outputs=(Output("the list of ids"),),
    probe=probe_many_words,
)


def best(values: Vector, index: int, k: int) -> Ids:
    order = np.argsort(-values, kind="stable")
    return order[order != index][:k]


nearest.mistake(
    "dot-product-for-cosine",
    "the words are ranked by dot product, so long vectors win",
    "Each row must be divided by its own length. Dividing them all by one number changes no ranking.",
)(lambda vectors, index, k: best(vectors @ vectors[index], index, k))

nearest.mistake(
    "distance-for-cosine",
    "the words are ranked by distance",
    "The distance between two vectors depends on their lengths. The cosine depends only on their directions.",
)(lambda vectors, index, k: best(-norm(vectors - vectors[index], axis=1), index, k))

nearest.mistake(
    "query-returned",
    "the word is returned as its own neighbour",
    "Every word has cosine 1 with itself. Leave `index` out, and still return k ids.",
)(lambda vectors, index, k: best(cosines(vectors, index), -1, k))


@nearest.mistake(
    "query-set-to-zero",
    "the word itself comes before the words with a negative cosine",
    "Cosines go down to -1, so a value of 0 does not put the word last.",
)
def query_set_to_zero(vectors: Matrix, index: int, k: int) -> Ids:
    values = cosines(vectors, index)
    values[index] = 0
    return best(values, -1, k)


nearest.mistake(
    "ascending",
    "these are the words with the lowest cosines",
    "Sorting puts the smallest value first. The nearest word has the largest cosine.",
)(lambda vectors, index, k: best(-cosines(vectors, index), index, k))

nearest.mistake(
    "ascending-with-query",
    "the word itself comes first, then the words with the lowest cosines",
    "Sorting puts the smallest value first. The nearest word has the largest cosine.",
)(lambda vectors, index, k: np.append(index, best(-cosines(vectors, index), index, k - 1)))

nearest.mistake(
    "nearest-last",
    "the right words come in the reverse order",
    "Sort the k words by their cosines, with the largest first.",
)(lambda vectors, index, k: reference.nearest(vectors, index, k)[::-1])

nearest.mistake(
    "one-too-few",
    "there are only k - 1 ids",
    "The word itself is not one of the k. Check when you leave it out, and where your selection ends.",
)(lambda vectors, index, k: reference.nearest(vectors, index, k - 1))

nearest.mistake(
    "ids-shifted",
    "every id above `index` is 1 too small",
    "Deleting or skipping the word's row moves the later rows up, so their positions are no longer their "
    "ids.",
)(lambda vectors, index, k: best(np.delete(cosines(vectors, index), index), -1, k))

nearest.mistake(
    "cosines-for-ids",
    "the result holds cosines, not ids",
    "sort gives the values in order. argsort gives their positions, which are the ids.",
)(lambda vectors, index, k: cosines(vectors, index)[reference.nearest(vectors, index, k)])

nearest.mistake(*usual("signs-dropped"))(
    lambda vectors, index, k: best(abs(cosines(vectors, index)), index, k)
)


@nearest.mistake(
    "wrong-axis",
    "the columns are scaled to length 1, not the rows",
    "A word is a row. Its numbers run along axis 1.",
    reread=section("09", "all-cosines-at-once"),
)
def wrong_axis(vectors: Matrix, index: int, k: int) -> Ids:
    units = reference.unit_rows(vectors.T).T
    return best(units @ units[index], index, k)


nearest.mistake(
    "best-neighbour-dropped",
    "the nearest word is missing",
    "The word itself is already left out, so the first id of the sorted list is a real neighbour. Keep it.",
)(lambda vectors, index, k: np.append(reference.nearest(vectors, index, len(vectors) - 1), index)[1 : k + 1])


@nearest.mistake(*UNIT_DISTANCE)
def by_distance(vectors: Matrix, index: int, k: int) -> Ids:
    units = reference.unit_rows(vectors)
    return best(-norm(units - units[index], axis=1), index, k)
