"""Lesson 02: C is not the radius."""

from cbow_course.checks.by_hand import only_case
from cbow_course.grading.exercise import Exercise
from cbow_course.language import N_
from cbow_course.reference import forward_pass as reference
from cbow_course.support.sections import section

LENGTH = 5  # the dog saw a cat


def counts(left: int, right: int) -> list[int]:
    """C at each position, for a window that reaches this far to each side."""
    return [min(left, target) + min(right, LENGTH - 1 - target) for target in range(LENGTH)]


context_sizes = Exercise(
    reference.context_sizes,
    only_case(counts(2, 2), N_('"the dog saw a cat" and radius 2')),
    hints=[
        "Cover one word with a finger. Count up to two words on its left, and up to two on its right.",
        "*the* has no word on its left and two within reach on its right, so the list starts with 2.",
    ],
    reread=section("02", "the-window"),
)

context_sizes.mistake(
    "radius-for-context-size",
    "every count is the radius",
    "The radius says how far the window reaches to one side. C counts the words on both sides.",
)(lambda: [2] * LENGTH)

context_sizes.mistake(
    "edges-ignored",
    "every target has a full window",
    "The window stops at the ends of the sentence. The first word has nothing on its left.",
)(lambda: [4] * LENGTH)

context_sizes.mistake(
    "target-in-context",
    "every count is 1 too high",
    "The target is hidden. It is not one of its own context words.",
)(lambda: [C + 1 for C in counts(2, 2)])

context_sizes.mistake(
    "radius-as-width",
    "these are the counts for radius 1",
    "Radius 2 means two words on each side, not two words in all.",
)(lambda: counts(1, 1))

context_sizes.mistake(
    "left-side-only",
    "only the words before the target are counted",
    "CBOW looks at both sides of the target.",
)(lambda: counts(2, 0))

context_sizes.mistake(
    "right-side-only",
    "only the words after the target are counted",
    "CBOW looks at both sides of the target.",
)(lambda: counts(0, 2))
