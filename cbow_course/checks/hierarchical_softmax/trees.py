"""Trees for the cases, and a way to accept both branch conventions."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from cbow_course.arrays import Ids
from cbow_course.grading.exercise import Answer, Trait
from cbow_course.grading.values import agree, plain
from cbow_course.model.tree import EXAMPLE_CODES, Paths, path_table
from cbow_course.support.sections import section

CODES = {
    2: ("0", "1"),
    3: ("10", "0", "11"),
    4: ("01", "10", "00", "11"),
    5: ("110", "0", "1110", "10", "1111"),
    8: EXAMPLE_CODES,
    9: ("010", "11", "0110", "000", "100", "01110", "001", "101", "01111"),
}
SHORT_PATHS = Trait(
    "fails-with-short-paths",
    "the paths differ in length",
    "Only on_path says which places are real. The padding can hold any node and any turn.",
)
SIGNS_DIFFER = (
    "branch-signs-differ",
    "the loss and the gradient disagree about the branches",
    "One of them gives the probability σ(u) to turn 1, and the other gives it to turn 0. "
    "Either choice works, but both must make the same one.",
    section("x2", "the-slope-at-one-node"),
)
COPIED_G = (
    "branch-signs-differ",
    "the error belongs to the other branch convention, and is negated too",
    "word2vec.c uses 1 - t - σ(u). It gives σ(u) to turn 0, and it is the slope of the log probability, "
    "not of the loss. Derive the error from the loss that you return.",
    SIGNS_DIFFER[3],
)


def table(V: int, rng: np.random.Generator) -> Paths:
    """The paths of a tree with V words. The padding holds nodes and turns that look real."""
    nodes, turns, on_path = path_table(CODES[V])
    padding = np.count_nonzero(~on_path)
    nodes[~on_path], turns[~on_path] = rng.integers(V - 1, size=padding), np.arange(padding) % 2
    return Paths(nodes, turns, on_path)


def is_mirrored(answer: Answer, reference: Answer, observe: Callable[[Answer, int], Any]) -> bool:
    """Whether an answer gives σ(u) to turn 0. `observe` gives a turn's cost, then its other results.

    The first result that is right in either convention decides, so that a wrong one cannot spoil it.
    Failing that: with a positive score, the turn that has σ(u) costs less.
    """
    try:
        yours, ours = ([*zip(*(observe(f, turn) for turn in (0, 1)))] for f in (answer, reference))
        yours[0] = tuple(map(np.abs, yours[0]))  # a cost that lacks its minus still shows the convention
        for pair, right in zip(yours, ours):
            if (swapped := agree(plain(pair[::-1]), plain(right), 1e-3)) or agree(
                plain(pair), plain(right), 1e-3
            ):
                return swapped
        return bool(abs(np.sum(yours[0][0])) < abs(np.sum(yours[0][1])))
    except Exception:  # the real case shows the learner what is wrong
        return False


@contextmanager
def swapped_if(mirrored: bool, turns: Ids) -> Iterator[None]:
    """Swap 0 and 1 for a while. In place, so that an answer that changes `turns` is still noticed."""
    if mirrored:
        turns[...] = 1 - turns
    try:
        yield
    finally:
        if mirrored:
            turns[...] = 1 - turns
