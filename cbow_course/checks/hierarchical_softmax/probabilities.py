"""The probability of a path: by hand, then for every word."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from cbow_course.arrays import Array, Ids, Mask, Matrix, Vector
from cbow_course.checks.by_hand import ROUNDING, only_case
from cbow_course.checks.common import numbers, words
from cbow_course.checks.hierarchical_softmax.trees import CODES, SHORT_PATHS, is_mirrored, swapped_if, table
from cbow_course.grading.exercise import Answer, Case, Exercise, Output
from cbow_course.language import N_, _
from cbow_course.model.tree import EXAMPLE_CODES, EXAMPLE_RIGHT, path_table
from cbow_course.reference import hierarchical_softmax as reference
from cbow_course.reference.forward_in_numpy import softmax
from cbow_course.reference.negative_sampling import sigmoid
from cbow_course.support.sections import section

_nodes, _turns, _on_path = (part[3] for part in path_table(EXAMPLE_CODES))
RIGHT = np.array(EXAMPLE_RIGHT)[_nodes[_on_path]]  # on the way to "climbed"
TAKEN = np.where(_turns[_on_path], RIGHT, 1 - RIGHT)

ADDED = (
    "turns-added",
    "the probabilities of the turns are added",
    "The walk must make the first turn, and the second, and all the others. Such probabilities multiply.",
)
ALWAYS_RIGHT = (
    "turns-ignored",
    "every turn gets the probability of the same branch",
    "A node has one number, which belongs to one of its branches. The other branch gets the rest of 1.",
)
LAST_ONLY = (
    "last-turn-only",
    "only the last turn is counted",
    "The walk must first reach the last node. Every turn from the root down gives one factor.",
)

walk_to_climbed = Exercise(
    reference.walk_to_climbed,
    only_case(TAKEN.prod(), N_("the tree in the figure")),
    hints=[
        "Follow the branches from the root to *climbed*. At each node, do you go left or right?",
        "There are four factors. Three are in the figure. The left turn gets 1 minus its node's number.",
    ],
    reread=section("x2", "a-walk-down-a-tree"),
    outputs=[Output("the probability")],
    tolerance=ROUNDING,
)
walk_to_climbed.mistake(*ADDED)(lambda: TAKEN.sum())
walk_to_climbed.mistake(*ALWAYS_RIGHT)(lambda: RIGHT.prod())
walk_to_climbed.mistake(*LAST_ONLY)(lambda: TAKEN[-1])
walk_to_climbed.mistake(
    "left-and-right-swapped",
    "left and right are swapped",
    "In this figure, the number in a node is the probability of going right.",
)(lambda: (1 - TAKEN).prod())
walk_to_climbed.mistake(
    "last-turn-missing",
    "the walk stops one turn early",
    'That is the probability of "chasing" and "climbed" together. One more turn chooses between them.',
)(lambda: TAKEN[:-1].prod())


def leaf_cases(rng: np.random.Generator) -> Iterator[Case]:
    for V, N, scale in (2, 3, 1), (4, 2, 1), (3, 4, 1), (4, 3, 1), (5, 1, 2), (5, 4, 1), (8, 3, 1), (9, 5, 4):
        paths = table(V, rng)
        args = scale * numbers(rng, N, V - 1), numbers(rng, N), *paths
        traits = () if paths.on_path.all() else (SHORT_PATHS,)
        about = _("the codes {codes}").format(codes=", ".join(CODES[V]))
        yield Case(args, about, {"V": V, "N": N}, traits, words(V))


def run_leaves(answer: Answer, W_out: Matrix, h: Vector, nodes: Ids, turns: Ids, on_path: Mask) -> Any:
    def observe(f: Answer, turn: int) -> Any:
        y = f(np.ones((2, 3)), np.ones(2), *path_table(["00", "01", "10", "11"]))
        return [1 / float(y[3 * turn])]

    with swapped_if(is_mirrored(answer, reference.leaf_probabilities, observe), turns):
        return answer(W_out, h, nodes, turns, on_path)


leaf_probabilities = Exercise(
    reference.leaf_probabilities,
    leaf_cases,
    hints=[
        "`h @ W_out` holds the score of every inner node. Index it with `nodes` to put them along the paths.",
        "`np.where(condition, a, b)` takes `a` where the condition holds, and `b` elsewhere. "
        "Use it once to choose between the two branches, and once more for the padding.",
        "A factor of 1 changes no product, so put 1 at the padding. Then multiply each row, with `prod`.",
    ],
    reread=section("x2", "every-word-at-once"),
    outputs=[Output("y", word_axis=0)],
    run=run_leaves,
    tolerance=1e-5,
)


def branches(U: Array, turns: Ids) -> Array:
    return sigmoid(np.where(turns, U, -U))


def product(factors: Array, on_path: Mask) -> Vector:
    return np.where(on_path, factors, 1).prod(axis=1)


def wrong_leaves(id: str, symptom: str, cause: str, combine: Callable[[Array, Ids, Mask], Vector]) -> None:
    """`combine` gets the scores along each path, the turns and the mask."""

    @leaf_probabilities.mistake(id, symptom, cause)
    def _(W_out: Matrix, h: Vector, nodes: Ids, turns: Ids, on_path: Mask) -> Vector:
        return combine((h @ W_out)[nodes], turns, on_path)


wrong_leaves(*ADDED, lambda U, t, on: (branches(U, t) * on).sum(axis=1))
wrong_leaves(*ALWAYS_RIGHT, lambda U, t, on: product(sigmoid(U), on))
wrong_leaves(*LAST_ONLY, lambda U, t, on: branches(U, t)[np.arange(len(U)), on.sum(axis=1) - 1])
wrong_leaves(
    "padding-counted",
    "the padding is counted as turns",
    "A short path ends before its row does. Where on_path is False, the factor must change nothing.",
    lambda U, t, on: branches(U, t).prod(axis=1),
)
wrong_leaves(
    "padding-zeroes-product",
    "every word with a short path gets probability 0",
    "The padding counts as 0. That suits a sum, but one 0 makes a whole product 0.",
    lambda U, t, on: (branches(U, t) * on).prod(axis=1),
)
wrong_leaves(
    "padding-score-zero",
    "each place of padding halves the probability",
    "A score of 0 gives σ(0) = 0.5, not 1. Each place of padding must give the factor 1.",
    lambda U, t, on: branches(U * on, t).prod(axis=1),
)
wrong_leaves(
    "turn-used-as-sign",
    "one branch always has probability 0.5",
    "The turns are 0 and 1, not -1 and 1. A score times 0 is 0, and σ(0) = 0.5.",
    lambda U, t, on: product(sigmoid(U * t), on),
)
wrong_leaves(
    "scores-summed-first",
    "the scores of a path are added before the sigmoid",
    "Each node makes its own choice, so each needs its own sigmoid. The results are then multiplied.",
    lambda U, t, on: sigmoid((np.where(t, U, -U) * on).sum(axis=1)),
)
wrong_leaves(
    "softmax-on-top",
    "a softmax is applied to the path probabilities",
    "The products already add up to 1. Nothing needs to be normalised.",
    lambda U, t, on: softmax(product(branches(U, t), on)),
)
wrong_leaves(
    "log-probabilities",
    "it returns the logs of the probabilities",
    "Adding logs is a good way to multiply. One more step turns the sum back into a probability.",
    lambda U, t, on: np.log(product(branches(U, t), on)),
)
