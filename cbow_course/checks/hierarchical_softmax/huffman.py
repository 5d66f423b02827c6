"""huffman_codes. Any tree passes if its total number of turns is the smallest possible."""

import heapq
import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from cbow_course.arrays import Ids
from cbow_course.grading.exercise import Answer, Case, Exercise, Output, Trait, Wrong
from cbow_course.grading.wording import fill, sentences
from cbow_course.language import N_, _
from cbow_course.model.tree import as_text, node_numbers
from cbow_course.reference import hierarchical_softmax as reference
from cbow_course.support.sections import section

TIES = Trait(
    "heap-ties",
    "two counts are equal",
    "Equal counts still belong to different groups. A dict or a search that goes by the count mixes them up.",
)
CHOICE = Trait(
    "not-the-best-tree",
    "there are more than two words",
    "Check that each round joins the two smallest groups, that the new group has the sum of their counts, "
    "and that item k of your list belongs to word k, wherever its leaf is.",
)
TIE_ERROR = (
    "heap-ties",
    "the heap cannot choose between two equal counts",
    "When two tuples start with the same count, Python compares their next items, and yours cannot be "
    "compared. Put something there that can, such as a number that no other entry has.",
)
REVERSED = (
    "path-reversed",
    "the codes are written backwards, from the leaf to the root",
    "The tree is built from the bottom up, so the turn that you find last is the first turn of the walk.",
)
FORMAT = N_(
    'Return a list with one code for each word. A code is a string such as "101", or a list of 0s and 1s.'
)


def huffman_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case((np.array([3, 5]),))
    # In these, no two groups ever have the same count.
    for counts in [5, 1, 2], [2, 9, 4, 1], [5, 7, 4, 6], [10, 41, 12, 3, 11, 90, 4], [151, 70, 61, 60, 50]:
        yield Case((np.array(counts),), traits=(CHOICE,))
    yield Case((np.array([300, 170, 101, 64, 47, 33, 20, 12, 9, 2]),), traits=(CHOICE,))
    yield Case((rng.choice(1_000_000, 14, replace=False) + 1,), traits=(CHOICE,))
    yield Case((rng.permutation(2 ** np.arange(36)),), traits=(CHOICE,))  # deep, and beyond 32 bits
    for counts in [1, 1, 2], [4, 4, 4, 4, 4], [2, 3, 1, 1, 2, 1, 1, 1], [6, 1, 12, 1, 2, 2, 24]:
        yield Case((np.array(counts),), traits=(CHOICE, TIES))


def clash(codes: Sequence[str]) -> tuple[str, str] | None:
    """Two codes of which the first is the start of the second."""
    return next(((a, b) for a, b in pairwise(sorted(codes)) if b.startswith(a)), None)


def read_codes(result: Any, V: int) -> list[str]:
    if not isinstance(result, list | tuple | np.ndarray):
        raise Wrong(
            "wrong-type",
            _("it returns a value of type {type}, not a list").format(type=type(result).__name__),
            _(FORMAT),
        )
    try:
        codes = [as_text(code) for code in result]
    except (TypeError, ValueError):
        raise Wrong("not-codes", _("an item of the result is not a code of 0s and 1s"), _(FORMAT)) from None
    if len(codes) != V:
        raise Wrong(
            "wrong-number-of-codes",
            _("it returns {count} codes for {V} words").format(count=len(codes), V=V),
            _(FORMAT),
        )
    return codes


def total_turns(answer: Answer, counts: Ids) -> int | None:
    """The one number that all best trees share. Raises Wrong if the codes are not a tree."""
    before = counts.tolist()
    try:
        result = answer(counts)
    except TypeError as error:
        # If the same call works once the ties are gone, they were the cause.
        if "not supported between" in str(error) and works_without_ties(answer):
            raise Wrong(TIE_ERROR[0], _(TIE_ERROR[1]), _(TIE_ERROR[2])) from error
        raise
    if result is None:
        return None
    codes = read_codes(result, len(before))
    shown = _("Your codes: {codes}.").format(
        codes=", ".join(map(repr, codes[:10])) + ", ..." * (len(codes) > 10)
    )
    if pair := clash(codes):
        if not clash([code[::-1] for code in codes]):
            raise Wrong(REVERSED[0], _(REVERSED[1]), sentences(_(REVERSED[2]), shown))
        if len(set(before)) < len(before) and works_without_ties(answer):
            raise Wrong(
                TIES.id,
                fill(_("it fails only when {when}"), when=_(TIES.when)),
                sentences(_(TIES.cause), shown),
            )
        raise Wrong(
            "not-a-tree",
            _("the code {short!r} is also the start of another word's code, {long!r}").format(
                short=pair[0], long=pair[1]
            ),
            sentences(
                _(
                    "A word is a leaf, so no other path goes through it. Each join gives one more "
                    "turn to every word of both groups, and the joins go on until one group holds all words."
                ),
                shown,
            ),
        )
    if len(node_numbers(codes)) != len(codes) - 1:
        raise Wrong(
            "unused-branch",
            _("an inner node has only one branch"),
            sentences(
                _("Probability would be lost on the missing branch. A turn must always be a real choice."),
                shown,
            ),
        )
    return sum(count * len(code) for count, code in zip(before, codes))


def works_without_ties(answer: Answer) -> bool:
    try:
        return not clash(read_codes(answer(np.array([2, 9, 4, 1, 20])), 5))
    except Exception:
        return False


huffman_codes = Exercise(
    reference.huffman_codes,
    huffman_cases,
    hints=[
        "You need no tree. Keep a group as `(count, list of its words)`, and start every code as `''`.",
        "A join puts a new node above all the words of both groups. "
        "So each word gets one more turn, at the *front* of its code.",
        "Repeat V − 1 times: pop two groups. Give the words of one a 0, and those of the other a 1. "
        "Push one group, with the sum of the counts and the words of both.",
    ],
    reread=section("x2", "build-the-tree"),
    outputs=[Output("the total number of turns (each count times the length of its code)")],
    run=total_turns,
    tolerance=0,
)
Group = tuple[int, list[int]]


def build(
    counts: Any,
    pop: Callable[[list[Group]], Group] = heapq.heappop,
    push: Callable[[list[Group], Group], None] = heapq.heappush,
    join: Callable[..., Any] = operator.add,
    prepare: Callable[[list[Group]], None] = list.sort,
) -> list[str]:
    """The right method, with parts that can be replaced."""
    codes, groups = [""] * len(counts), [(count, [word]) for word, count in enumerate(counts)]
    prepare(groups)
    while len(groups) > 1:
        (a, left), (b, right) = pop(groups), pop(groups)
        for turn, group in ("0", left), ("1", right):
            for word in group:
                codes[word] = turn + codes[word]
        push(groups, (join(a, b), left + right))
    return codes


def nested_pairs(counts: Ids) -> list[str]:
    heap: list[tuple[int, Any]] = sorted((count, word) for word, count in enumerate(counts))
    while len(heap) > 1:
        (a, left), (b, right) = heapq.heappop(heap), heapq.heappop(heap)
        heapq.heappush(heap, (a + b, (left, right)))  # on a tie, this pair meets a word id
    return build(counts)


mistake = huffman_codes.mistake
mistake(*TIE_ERROR)(nested_pairs)
mistake(*REVERSED)(lambda counts: [code[::-1] for code in build(counts)])
mistake(
    "largest-joined-first",
    "the most frequent words get the longest codes",
    "Every join makes the codes of both groups longer. So join the two smallest counts, not the two largest.",
)(lambda counts: build(-counts))
mistake(
    "joined-group-not-sorted",
    "a joined group goes to the end of the line, whatever its count",
    "The new group may be one of the two smallest in the very next round. It must compete by its count.",
)(lambda counts: build(counts, lambda groups: groups.pop(0), list.append))
# With the half, the new group loses a tie.
for join in min, max, lambda a, b: max(a, b) + 0.5:
    mistake(
        "counts-not-added",
        "the same group is joined again and again, so the tree is a chain",
        "Once a group has grown, two others may be smaller than it. Put it back with the sum of its counts.",
    )(lambda counts, join=join: build(counts, join=join))
mistake(
    "heap-not-prepared",
    "the first groups are taken in the order of the words",
    "heappop finds the smallest item only if the list is a heap. Make it one before the first round.",
)(lambda counts: build(counts, prepare=lambda groups: None))
for order in 1, -1:
    mistake(
        "codes-in-sorted-order",
        "the codes are in the order of the counts, not of the words",
        "The code at position k must belong to word k. Keep each word's id beside its count when you sort.",
    )(lambda counts, order=order: build(np.sort(counts)[::order]))
mistake(
    "unused-branch",
    "an inner node has only one branch",
    "No turn leads to the root, so the root adds nothing to a code.",
)(lambda counts: ["0" + code for code in build(counts)])
