"""The check of `context_windows`."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from cbow_course.checks.common import REPEATS
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Case, Exercise, Output, Trait
from cbow_course.language import _
from cbow_course.reference import text_to_examples as reference
from cbow_course.support.sections import section

TOO_SHORT = Trait(
    "fails-on-short-sentences",
    "the sentence has one word or none",
    "Such a sentence has no context words, so it gives an empty list of examples.",
)
WIDE = Trait(
    "fails-with-wide-windows",
    "the radius is above 1",
    "A context has up to `radius` words from each side, in sentence order, and stops at the sentence's ends.",
)
ID_ZERO = Trait(
    "fails-on-id-zero",
    "the sentence has the id 0",
    "0 is an ordinary word id, but a test such as `if word` or `any(context)` takes it for false.",
)


def window_cases(rng: np.random.Generator) -> Iterator[Case]:
    for ids, radius in [
        ([6, 4, 5], 1),
        ([4, 1], 1),
        ([6, 4, 5, 3, 1], 2),
        ([4, 2, 1], 5),
        ([1, 7, 1], 1),
        ([6, 4, 6, 6, 1], 2),
        ([3, 3], 1),
        ([0, 7], 1),
        ([7], 1),
        ([], 1),
        ((rng.permutation(12)[:9] + 1).tolist(), 3),
        (rng.integers(0, 8, 11).tolist(), 4),
    ]:
        present = {
            REPEATS: len(set(ids)) < len(ids),
            TOO_SHORT: len(ids) < 2,
            WIDE: radius > 1,
            ID_ZERO: 0 in ids,
        }
        traits = tuple(trait for trait in present if present[trait])
        yield Case(
            (ids, radius),
            about=_("ids {ids} and radius {radius}").format(ids=ids, radius=radius),
            traits=traits,
        )


context_windows = Exercise(
    reference.context_windows,
    window_cases,
    hints=[
        "Loop over the positions of the sentence. At each one, find the left part and the right part "
        "of the context separately, then join them.",
        "For position 3 and radius 2, the left part is `ids[1:3]` and the right part is `ids[4:6]`. "
        "Write those four numbers in terms of the position and the radius.",
        "The left part must not start below 0: `max(0, ...)` sees to that. Add a pair only if its context "
        "has at least one id.",
    ],
    reread=section("05", "slide-a-window"),
    outputs=(Output("the list of examples"),),
)


ContextAt = Callable[[list[int], int, int], list[int]]


def wrong_contexts(id: str, symptom: str, cause: str, *choices: ContextAt) -> None:
    """Register answers that choose each context with `choice(ids, position, radius)`.

    A learner with this mistake may leave out empty contexts, or sentences of one word, or neither.
    """
    register = context_windows.mistake(id, symptom, cause)
    for choice in choices:
        register(partial(pairs, choice, False))
        register(partial(pairs, choice, True))
        register(lambda ids, r, choice=choice: pairs(choice, True, ids, r) if len(ids) > 1 else [])


def pairs(choice: ContextAt, keep_empty: bool, ids: list[int], radius: int) -> list[tuple[list[int], int]]:
    found = [(choice(ids, i, radius), target) for i, target in enumerate(ids)]
    return [(context, target) for context, target in found if context or keep_empty]


def left(ids: list[int], i: int, radius: int) -> list[int]:
    return ids[max(0, i - radius) : i]


def right(ids: list[int], i: int, radius: int) -> list[int]:
    return ids[i + 1 : i + 1 + radius]


def both(ids: list[int], i: int, radius: int) -> list[int]:
    return left(ids, i, radius) + right(ids, i, radius)


def without_first_copy(ids: list[int], i: int, radius: int) -> list[int]:
    window = ids[max(0, i - radius) : i + radius + 1]
    window.remove(ids[i])
    return window


wrong_contexts(*usual("right-side-short")[:3], lambda ids, i, r: left(ids, i, r) + right(ids, i, r - 1))
wrong_contexts(
    *usual("negative-start-wraps")[:3],
    lambda ids, i, r: ids[i - r : i] + right(ids, i, r),
    lambda ids, i, r: [ids[j] for j in range(i - r, i)] + right(ids, i, r),
    lambda ids, i, r: [ids[j] for j in range(max(i - r, -len(ids)), i)] + right(ids, i, r),
)
wrong_contexts(
    "first-word-left-out",
    "the first word of the sentence is in no context",
    "Position 0 is inside the sentence. Only the positions below 0 are outside it.",
    lambda ids, i, r: ids[max(1, i - r) : i] + right(ids, i, r),
)
wrong_contexts(
    "last-word-left-out",
    "the last word of the sentence is in no context",
    "A slice or a range stops before its end, so its end may be len(ids) itself.",
    lambda ids, i, r: left(ids, i, r) + right(ids[:-1], i, r),
)
wrong_contexts(
    *usual("target-in-context")[:3],
    lambda ids, i, r: ids[max(0, i - r) : i + r + 1],
    lambda ids, i, r: ids[max(0, i - r) : i + r],
)
wrong_contexts(
    *usual("target-removed-by-value")[:3],
    lambda ids, i, r: [word for word in both(ids, i, r) if word != ids[i]],
    without_first_copy,
)
wrong_contexts(
    "position-found-by-value",
    "a repeated word gets the context of its first occurrence",
    "A search for an id finds only its first position. Loop over the positions themselves.",
    lambda ids, i, r: both(ids, ids.index(ids[i]), r),
)
wrong_contexts(
    "radius-as-width",
    "the windows are half as wide as they should be",
    "The radius counts the words on each side. A full context has twice that many.",
    lambda ids, i, r: both(ids, i, r // 2),
    lambda ids, i, r: both(ids, i, max(1, r // 2)),
)
wrong_contexts(
    "one-side-only",
    "the context comes from only one side of the target",
    "CBOW reads the words before the target and the words after it.",
    left,
    right,
)
wrong_contexts(
    "positions-for-ids",
    "the contexts hold positions, not word ids",
    "A position says where a word stands in this sentence. The model needs the id that is stored there.",
    lambda ids, i, r: both(list(range(len(ids))), i, r),
)
wrong_contexts(
    "context-not-in-order",
    "the contexts are not in the order of the sentence",
    "The average in equation (1) ignores order, but this exercise asks for the ids from left to right.",
    lambda ids, i, r: right(ids, i, r) + left(ids, i, r),
    lambda ids, i, r: [ids[j] for d in range(1, r + 1) for j in (i - d, i + d) if 0 <= j < len(ids)],
)
wrong_contexts(
    "repeats-counted-once",
    "a word that occurs twice in a window appears once in the context",
    "A context has one id for each position, also when two positions hold the same word.",
    lambda ids, i, r: list(dict.fromkeys(both(ids, i, r))),
)

skipped = context_windows.mistake(
    "edge-words-skipped",
    "words at an end of the sentence are never targets",
    "Every word is a target. Near an end its context is just shorter.",
)
skipped(lambda ids, r: reference.context_windows(ids, r)[r:-r])
skipped(lambda ids, r: reference.context_windows(ids, r)[:-1])
skipped(lambda ids, r: reference.context_windows(ids, r)[1:])

context_windows.mistake(
    "positions-for-ids",
    "the targets are positions, not word ids",
    "A position says where a word stands in this sentence. The model needs the id that is stored there.",
)(lambda ids, r: [(context, i) for i, (context, _) in enumerate(reference.context_windows(ids, r))])

context_windows.mistake(
    "empty-context-kept",
    "a sentence of one word gives an example with an empty context",
    "Equation (1) would divide by C = 0. Leave such an example out.",
)(lambda ids, r: [(both(ids, i, r), target) for i, target in enumerate(ids)])

context_windows.mistake(
    "pair-swapped",
    "each pair has the target first",
    "An example is (context, target): first what the model sees, then what it must guess.",
)(lambda ids, r: [(target, context) for context, target in reference.context_windows(ids, r)])

early = context_windows.mistake(
    "returns-after-first-position",
    "only the first example is returned",
    "Every position is a target, and gives an example of its own.",
)
early(lambda ids, r: reference.context_windows(ids, r)[:1])
early(lambda ids, r: reference.context_windows(ids, r)[:1] if ids else None)
