"""Counting words, and counting cache lines."""

from collections.abc import Iterator

import numpy as np

from cbow_course.grading.exercise import Case, Exercise
from cbow_course.reference import making_it_fast as reference
from cbow_course.support.sections import section


def speed_cases(rng: np.random.Generator) -> Iterator[Case]:
    texts = [[4, 2, 7, -1], [3, 0, 3, -1, 0, 5, 1, -1], [1, -1, 2, 2, -1, 6, 0], [5, 1, 1], [0]]
    texts.append(rng.integers(-1, 9, 60).tolist())
    for ids, epochs, seconds in zip(texts, [5, 3, 2, 1, 4, 7], [2.0, 0.8, 7.0, 0.25, 3.0, 1.5]):
        yield Case((np.array(ids, np.int32), epochs, seconds), sizes={"epochs": epochs, "seconds": seconds})


words_per_second = Exercise(
    reference.words_per_second,
    speed_cases,
    hints=[
        "First count the entries of `ids` that are words. The id 0 is a word too.",
        "`ids >= 0` is true at every word, and its sum counts them. Every epoch reads them all again.",
    ],
    reread=section("x6", "one-way-to-count"),
)

words_per_second.mistake("line-ends-counted", "the line ends count as words", "The id -1 is no word.")(
    lambda ids, epochs, seconds: len(ids) * epochs / seconds
)

words_per_second.mistake("word-zero-left-out", "the word with id 0 is not counted", "Ids start at 0.")(
    lambda ids, epochs, seconds: np.count_nonzero(ids > 0) * epochs / seconds
)

words_per_second.mistake(
    "epochs-left-out",
    "only one epoch is counted",
    "The time is for all the epochs, so the words must be too.",
)(lambda ids, epochs, seconds: np.count_nonzero(ids >= 0) / seconds)

words_per_second.mistake(
    "different-words-counted",
    "a repeated word counts only once",
    "Every token counts: each is read.",
)(lambda ids, epochs, seconds: len(np.unique(ids[ids >= 0])) * epochs / seconds)

words_per_second.mistake(
    "seconds-per-word",
    "it gives the seconds for one word",
    "A speed has the time below the fraction bar.",
)(lambda ids, epochs, seconds: seconds / (np.count_nonzero(ids >= 0) * epochs))


def line_cases(rng: np.random.Generator) -> Iterator[Case]:
    fixed = [(40, 24, 6), (60, 4, 2), (0, 4, 16), (0, 4, 17), (64, 4, 1), (8, 200, 3), (0, 4, 3), (48, 64, 5)]
    drawn = [(4 * a, 4 * b, c) for a, b, c in rng.integers([0, 1, 1], [5000, 24, 120], (12, 3)).tolist()]
    for start, stride, count in [*fixed, (6400, 4, 160), (6396, 4, 2), *drawn]:
        yield Case((start, stride, count))


lines_touched = Exercise(
    reference.lines_touched,
    line_cases,
    hints=[
        "Number i is at the address `start + i * stride`, where i starts at 0. Which line holds it?",
        "`address // 64` is the number of its line. A `set` keeps each line only once.",
    ],
    reread=section("x6", "memory-comes-in-lines"),
)

lines_touched.mistake(
    "start-ignored",
    "it takes no account of `start`",
    "Numbers that start late in a line reach the next sooner.",
)(lambda start, stride, count: len({i * stride // 64 for i in range(count)}))

lines_touched.mistake(
    "skipped-lines-counted",
    "it counts every line from the first to the last",
    "With a stride above 64, some lines between them hold none of the numbers.",
)(lambda start, stride, count: (start + (count - 1) * stride) // 64 - start // 64 + 1)

lines_touched.mistake(
    "line-counted-again",
    "it gives the count of the numbers",
    "Several numbers in one line need only that line.",
)(lambda start, stride, count: count)

lines_touched.mistake(
    "bytes-over-line",
    "it divides the length in bytes by 64",
    "That misses where the numbers start, and the lines that they skip. Find the line of each number.",
)(lambda start, stride, count: -(-count * stride // 64))

lines_touched.mistake(
    "place-for-line",
    "it counts the different places inside a line",
    "The remainder of a division by 64 is the place inside a line. The whole part says which line.",
)(lambda start, stride, count: len({(start + i * stride) % 64 for i in range(count)}))
