"""`analogy`. Its result is a single id, so it takes many cases to tell one rule from another."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from cbow_course.arrays import Matrix, Vector
from cbow_course.checks.common import INTEGERS, REPEATS
from cbow_course.checks.exploring_vectors.angles import SHORT, ZERO_VECTOR
from cbow_course.checks.exploring_vectors.neighbours import MARGIN, UNIT_DISTANCE, varied
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Answer, Case, Exercise, Output, Trait
from cbow_course.reference import exploring_vectors as reference
from cbow_course.reference.exploring_vectors import unit_rows
from cbow_course.support.sections import section


def closeness(vectors: Matrix, a: int, b: int, c: int) -> Vector:
    units = unit_rows(vectors)
    return units @ (units[b] - units[a] + units[c])


def draw(
    rng: np.random.Generator, V: int, N: int, wanted: Callable[..., bool], trait: Trait | None = None
) -> Case:
    """A case with one clear winner, for which `wanted(closeness, a, b, c)` holds."""
    while True:
        vectors = varied(rng, V, N)
        a, b, c, other = rng.permutation(V)[:4].tolist()
        if trait is ZERO_VECTOR:
            vectors[other] = 0
        if trait is INTEGERS:
            vectors = np.round(20 * vectors).astype(np.int64)
        if trait is SHORT:
            vectors = np.round(vectors / 10, 3)
        if trait is REPEATS:
            a = b
        values = closeness(vectors, a, b, c)
        second, first = np.sort([-0.9, *np.delete(values, [a, b, c])])[-2:]
        if first - second > MARGIN and first > -0.9 and wanted(values, a, b, c):
            return Case((vectors, a, b, c), traits=(trait,) if trait else ())


def cases(rng: np.random.Generator) -> Iterator[Case]:
    def runner_up(values: Vector, *given: int) -> float:
        return np.delete(values, given).max()

    yield draw(rng, 6, 2, lambda values, a, b, c: values.argmax() == c)
    yield draw(rng, 6, 2, lambda values, a, b, c: values.argmax() == b)
    yield draw(rng, 5, 2, lambda values, a, b, c: values[a] > runner_up(values, a, b, c))
    yield draw(rng, 4, 3, lambda values, *given: runner_up(values, *given) < 0)
    yield draw(rng, 5, 2, lambda values, a, b, c: values[a] > runner_up(values, b, a, c) > values[b])
    # The query is almost 3 long, so the only candidate has a dot product below -2.
    yield Case((np.array([[-2.0, 0.2], [3.0, 1.0], [4.0, -1.0], [-5.0, 2.0]]), 0, 1, 2))
    for V, N in [(6, 6), *[(9, 3)] * 6, *[(30, 4)] * 12, *[(60, 3)] * 8]:
        yield draw(rng, V, N, lambda *_: True)
    for trait in (REPEATS, INTEGERS, INTEGERS, SHORT, SHORT, SHORT):
        yield draw(rng, 9, 3, lambda *_: True, trait)
    yield draw(rng, 7, 3, lambda values, *given: runner_up(values, *given) > 0, ZERO_VECTOR)
    yield draw(rng, 5, 3, lambda values, *given: 0 < runner_up(values, *given) < 0.4, ZERO_VECTOR)
    yield draw(rng, 5, 3, lambda values, *given: runner_up(values, *given) == 0, ZERO_VECTOR)


analogy = Exercise(
    reference.analogy,
    cases,
    hints=[
        "Make the rows unit vectors. Build the query from three of them. The rest is like `nearest`.",
        "The product of the unit vectors with the query ranks the words. Set its entries `a`, `b` and `c` to "
        "`-np.inf`, and use `np.argmax`.",
    ],
    reread=section("09", "analogies"),
    outputs=(Output("the id"),),
)


def best(values: Vector, *left_out: int) -> int:
    values[list(left_out)] = -np.inf
    return int(values.argmax())


def ranked_by(values: Answer) -> Answer:
    """`values` gets the vectors, their unit vectors, and those of the three given words."""
    return lambda vectors, *ids: best(values(vectors, units := unit_rows(vectors), *units[[*ids]]), *ids)


analogy.mistake(
    "query-words-allowed",
    "the answer is one of the three given words",
    "The query is made from those words, so it often stays nearest to one of them. Leave all three out.",
)(lambda vectors, a, b, c: best(closeness(vectors, a, b, c)))

analogy.mistake(
    "only-c-left-out", "it can wrongly return word a or word b", "Leave out all three given words."
)(lambda vectors, a, b, c: best(closeness(vectors, a, b, c), c))

analogy.mistake(
    "a-not-left-out",
    "it can wrongly return word a",
    "Word a is subtracted, but it can still win. Leave it out too.",
)(lambda vectors, a, b, c: best(closeness(vectors, a, b, c), b, c))

analogy.mistake("b-not-left-out", "it can wrongly return word b", "Leave out all three given words.")(
    lambda vectors, a, b, c: best(closeness(vectors, a, b, c), a, c)
)


def given_set_to(value: float, vectors: Matrix, *given: int) -> int:
    values = closeness(vectors, *given)
    values[list(given)] = value
    return best(values)


analogy.mistake(
    "query-set-too-high",
    "a given word wins when all the others point away from the query",
    "The query can be 3 long, so a dot product with it can be as low as -3. Only -inf is always last.",
)(partial(given_set_to, -1))

analogy.mistake(
    "query-set-to-nan",
    "the answer is always the smallest of the ids a, b and c",
    "argmax takes the first NaN or +inf as the largest value. To put a word last, give it -inf.",
)(lambda vectors, a, b, c: min(a, b, c))

analogy.mistake(
    "query-set-to-zero",
    "a given word wins when all the others have a negative cosine",
    "Cosines can be negative, so a value of 0 does not put a word last.",
)(partial(given_set_to, 0))

analogy.mistake(
    "offset-reversed",
    "the query is a - b + c",
    "The arrow from a to b is its end minus its start. That arrow is added to c.",
)(lambda vectors, a, b, c: reference.analogy(vectors, b, a, c))

analogy.mistake(
    "wrong-word-subtracted",
    "the query is a + b - c",
    "Start at word c, and add the arrow from a to b.",
)(lambda vectors, a, b, c: reference.analogy(vectors, c, b, a))


analogy.mistake("two-words-subtracted", "the query is b - a - c", "Only word a is subtracted.")(
    ranked_by(lambda vectors, units, a, b, c: units @ (b - a - c))
)


analogy.mistake(
    "query-from-raw-vectors",
    "the query is built before the vectors are scaled",
    "The longest of the three then decides its direction. Make them unit vectors first.",
)(lambda vectors, a, b, c: best(unit_rows(vectors) @ (vectors[b] - vectors[a] + vectors[c]), a, b, c))


analogy.mistake(
    "candidates-not-scaled",
    "long vectors win",
    "The words that you compare with the query must be unit vectors too.",
)(ranked_by(lambda vectors, units, a, b, c: vectors @ (b - a + c)))


NOT_SCALED = (
    "dot-product-for-cosine",
    "no vector is scaled to length 1, so long vectors win",
    "Use unit vectors, both to build the query and to compare the words with it.",
)


# An integer array cannot hold -inf, so the second form raises on integer vectors. The first does not.
analogy.mistake(*NOT_SCALED)(
    lambda vectors, a, b, c: best((vectors @ (vectors[b] - vectors[a] + vectors[c])).astype(float), a, b, c)
)

analogy.mistake(*NOT_SCALED)(
    lambda vectors, a, b, c: best(vectors @ (vectors[b] - vectors[a] + vectors[c]), a, b, c)
)

analogy.mistake(
    "ascending",
    "the answer is the word farthest from the query",
    "The nearest word has the largest cosine.",
)(lambda vectors, a, b, c: best(-closeness(vectors, a, b, c), a, b, c))

analogy.mistake(
    "ids-shifted",
    "the id is too small by the number of given words before it",
    "Deleting or skipping rows moves the later rows up, so their positions are no longer their ids.",
)(lambda vectors, a, b, c: best(np.delete(closeness(vectors, a, b, c), [a, b, c])))

analogy.mistake(*usual("signs-dropped"))(
    lambda vectors, a, b, c: best(abs(closeness(vectors, a, b, c)), a, b, c)
)

analogy.mistake(
    "cosines-for-ids",
    "the result is the best value, not the id of its word",
    "max gives the largest value. argmax gives its position, which is the id.",
)(lambda vectors, a, b, c: closeness(vectors, a, b, c)[reference.analogy(vectors, a, b, c)])


analogy.mistake("offset-alone", "the query is only b - a", "That is the arrow. Add it to word c.")(
    ranked_by(lambda vectors, units, a, b, c: units @ (b - a))
)


analogy.mistake(*UNIT_DISTANCE)(
    ranked_by(lambda vectors, units, a, b, c: -np.linalg.norm(units - (b - a + c), axis=1))
)
