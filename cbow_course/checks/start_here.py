"""Lesson 00."""

from collections.abc import Iterator

import numpy as np

from cbow_course.grading.exercise import Case, Exercise
from cbow_course.reference import start_here as reference
from cbow_course.support.sections import section


def one_hot_cases(rng: np.random.Generator) -> Iterator[Case]:
    for index, V in [(2, 6), (0, 3), (4, 5), (0, 1), (1, 4), (rng.integers(2, 10), 12), (299, 301)]:
        yield Case((index, V), sizes={"V": V})


one_hot = Exercise(
    reference.one_hot,
    one_hot_cases,
    hints=[
        "Work in two steps: make a vector that is 0 everywhere, then change one entry.",
        "`np.zeros(5)` makes five zeros, and `x[2] = 7` changes one entry of `x`. End with `return`.",
    ],
    reread=section("00", "your-first-exercise"),
)

one_hot.mistake(
    "counts-from-one",
    "the 1 is one place too early",
    "Python counts positions from 0, and so do word ids.",
)(lambda index, V: reference.one_hot(index - 1, V))

one_hot.mistake(
    "ones-and-zeros-swapped",
    "the ones and zeros are swapped",
    "A one-hot vector has a single 1. Every other entry is 0.",
)(lambda index, V: 1 - reference.one_hot(index, V))

one_hot.mistake(
    "id-stored",
    "the vector holds the id, not a 1",
    "The position of the 1 says which word it is. The value there is always 1.",
)(lambda index, V: index * reference.one_hot(index, V))

one_hot.mistake(
    "no-entry-set",
    "every entry is 0",
    "The entry at `index` must become 1. Note that = changes an entry, and == only compares.",
)(lambda index, V: np.zeros(V))
