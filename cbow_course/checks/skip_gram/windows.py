"""Pairs, and the dynamic window."""

from collections.abc import Callable, Iterator

import numpy as np

from cbow_course.checks.common import REPEATS
from cbow_course.checks.text_to_examples.windows import ID_ZERO, TOO_SHORT
from cbow_course.grading.exercise import Case, Exercise, Output, Trait
from cbow_course.language import _
from cbow_course.reference import skip_gram as reference
from cbow_course.support.sections import section

Pairs = list[tuple[int, int]]
MIXED = Trait(
    "fails-with-mixed-radii",
    "the radii differ",
    "Each window has the radius at its centre's position, for both of its sides.",
)


def pair_cases(rng: np.random.Generator) -> Iterator[Case]:
    for ids, radii in [
        ([6, 4, 5], [1, 1, 1]),
        ([6, 4, 5], [2, 1, 1]),
        ([6, 4, 5, 3, 1], [2, 2, 2, 2, 2]),
        ([6, 4, 5, 3, 1], [1, 3, 1, 2, 3]),
        ([4, 2, 1], [5, 5, 5]),
        ([1, 7, 1], [2, 2, 2]),
        ([3, 3], [1, 1]),
        ([0, 7], [1, 1]),
        ([7], [2]),
        ([], []),
        (rng.integers(0, 8, 11).tolist(), rng.integers(1, 5, 11).tolist()),
    ]:
        present = {
            REPEATS: len(set(ids)) < len(ids),
            TOO_SHORT: len(ids) < 2,
            MIXED: len(set(radii)) > 1,
            ID_ZERO: 0 in ids,
        }
        yield Case(
            (ids, radii),
            _("ids {ids} and radii {radii}").format(ids=ids, radii=radii),
            traits=tuple(filter(present.get, present)),
        )


skip_gram_pairs = Exercise(
    reference.skip_gram_pairs,
    pair_cases,
    hints=[
        "Start from your `context_windows`. At each position, find the neighbours as you found the context.",
        "The radius is now `radii[i]`. An inner loop over the neighbours adds one pair for each.",
        "The left neighbours start at `max(0, i - radii[i])`. Append `(ids[i], neighbour)`, centre first.",
    ],
    reread=section("x3", "from-windows-to-pairs"),
    outputs=(Output("the list of pairs"),),
)


def wrong_window(id: str, symptom: str, cause: str, inside: Callable[..., bool]) -> None:
    """Register an answer that pairs positions i and j whenever inside(ids, radii, i, j)."""

    @skip_gram_pairs.mistake(id, symptom, cause)
    def _(ids: list[int], radii: list[int]) -> Pairs:
        places = range(len(ids))
        return [(ids[i], ids[j]) for i in places for j in places if inside(ids, radii, i, j)]


wrong_window(
    "centre-in-own-window",
    "each centre is paired with itself",
    "A window's neighbours are at the other positions. Leave out the centre's own position.",
    lambda ids, radii, i, j: abs(i - j) <= radii[i],
)
wrong_window(
    "centre-removed-by-value",
    "a neighbour is lost when it is the same word as the centre",
    "Leave out the centre's position, not its word. The same word may stand again nearby.",
    lambda ids, radii, i, j: ids[i] != ids[j] and abs(i - j) <= radii[i],
)
wrong_window(
    "right-side-short",
    "the right side of each window is one word short",
    "A slice or a range stops before its end, so the end must be one past the last neighbour.",
    lambda ids, radii, i, j: i != j and i - radii[i] <= j < i + radii[i],
)
wrong_window(
    "right-side-only",
    "only the neighbours on the right are used",
    "A window reaches to both sides of its centre.",
    lambda ids, radii, i, j: i < j <= i + radii[i],
)
wrong_window(
    "negative-slice-start",
    "near the start of the sentence, the left neighbours are lost",
    "A negative start counts from the end of the list. The left side must not start below 0.",
    lambda ids, radii, i, j: j in range(len(ids))[i - radii[i] : i] or i < j <= i + radii[i],
)
wrong_window(
    "radius-of-neighbour",
    "the neighbour's radius decides whether there is a pair",
    MIXED.cause,
    lambda ids, radii, i, j: 0 < abs(i - j) <= radii[j],
)
for choose in (max, lambda radii: radii[0]):
    wrong_window(
        "one-radius-for-all",
        "every window has the same radius",
        MIXED.cause,
        lambda ids, radii, i, j, choose=choose: 0 < abs(i - j) <= choose(radii),
    )

skip_gram_pairs.mistake(
    "pairs-in-cbow-direction",
    "each pair is (neighbour, centre)",
    "The given word comes first. In skip-gram that is the centre.",
)(lambda ids, radii: [(neighbour, centre) for centre, neighbour in reference.skip_gram_pairs(ids, radii)])

skip_gram_pairs.mistake(
    "repeats-counted-once",
    "a pair that occurs twice is listed once",
    "Keep every pair. How often a pair occurs is just what the model learns.",
)(lambda ids, radii: list(dict.fromkeys(reference.skip_gram_pairs(ids, radii))))


@skip_gram_pairs.mistake(
    "windows-for-pairs",
    "each centre comes with a list of neighbours",
    "A pair holds two ids. A window with C neighbours gives C pairs.",
)
def windows_for_pairs(ids: list[int], radii: list[int]) -> list[tuple[int, list[int]]]:
    windows = [(ids[i], ids[max(0, i - r) : i] + ids[i + 1 : i + 1 + r]) for i, r in enumerate(radii)]
    return [window for window in windows if window[1]]


@skip_gram_pairs.mistake(
    "negative-index-wraps",
    "the first words get neighbours from the end of the sentence",
    "A negative index counts from the end of the list. Skip the positions below 0.",
)
def negative_index_wraps(ids: list[int], radii: list[int]) -> Pairs:
    places = [(i, j) for i, r in enumerate(radii) for j in range(i - r, i + r + 1) if j != i]
    return [(ids[i], ids[j]) for i, j in places if -len(ids) <= j < len(ids)]


def chance_cases(rng: np.random.Generator) -> Iterator[Case]:
    for d, R in [(2, 5), (1, 5), (5, 5), (1, 1), (3, 4), (int(rng.integers(2, 9)), 11)]:
        reaching = [radius >= d for radius in range(1, R + 1)]
        yield Case((d, R), _("d = {d} and R = {R}").format(d=d, R=R), {"R": R}, expected=np.mean(reaching))


chance_in_window = Exercise(
    reference.chance_in_window,
    chance_cases,
    hints=[
        "Take R = 5 and d = 2. Which of the radii 1, 2, 3, 4, 5 reach a word at distance 2?",
        "The radii from d to R reach it, both ends included. Count them, and divide by the number of radii.",
    ],
    reread=section("x3", "the-dynamic-window"),
    symbols=(r"p(\text{in the window})", "d", "R"),
)
chance_in_window.mistake(
    "off-by-one", "one radius too few is counted", "A radius of exactly d reaches the word too."
)(lambda d, R: (R - d) / R)
chance_in_window.mistake(
    "exact-radius-only", "only one radius is counted", "Every radius above d reaches the word too."
)(lambda d, R: 1 / R)
chance_in_window.mistake(
    "far-words-favoured",
    "far words get the higher chance",
    "Count the radii that are at least d, not at most d.",
)(lambda d, R: d / R)
chance_in_window.mistake(
    "radius-zero-counted", "the count is divided by R + 1", "The radius is never 0. It has R possible values."
)(lambda d, R: (R - d + 1) / (R + 1))
chance_in_window.mistake(
    "one-over-distance",
    "the chance falls as 1/d",
    "Count the radii that reach the word. All are equally likely.",
)(lambda d, R: 1 / d)
