"""Lesson 02: equation (1)."""

from collections.abc import Iterator

import numpy as np
import sympy

from cbow_course.checks import symbolic
from cbow_course.checks.by_hand import CAT, CLIMBED, ROUNDING, TOO_FEW_DECIMALS, TREE, W, W_out, only_case
from cbow_course.checks.common import CONCATENATED
from cbow_course.checks.symbolic import of_arrays
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Case, Exercise
from cbow_course.language import N_
from cbow_course.reference import forward_pass as reference
from cbow_course.support.sections import section

AVERAGE = section("02", "average-the-context")

cat_tree_hidden = Exercise(
    reference.cat_tree_hidden,
    only_case(W[[CAT, TREE]].mean(axis=0), N_("context [cat, tree]")),
    hints=[
        "Work on one column of the table at a time. Each column gives one entry of $\\mathbf{h}$.",
        "The first entry is `(-0.491 + -0.055) / 2`. Return a list of three such numbers.",
    ],
    reread=AVERAGE,
    tolerance=ROUNDING,
)

cat_tree_hidden.mistake(*usual("sum-for-mean"))(lambda: W[CAT] + W[TREE])

cat_tree_hidden.mistake(*CONCATENATED)(lambda: W[[CAT, TREE]].ravel())

cat_tree_hidden.mistake(
    "divided-by-dimensions",
    "the sum is divided by 3",
    "3 is N, the number of entries in a vector. The mean divides by C, the number of context words.",
)(lambda: (W[CAT] + W[TREE]) / 3)

cat_tree_hidden.mistake(
    "divided-by-vocabulary-size",
    "the sum is divided by 8",
    "8 is V, the size of the vocabulary. The mean divides by C, the number of context words.",
)(lambda: (W[CAT] + W[TREE]) / 8)

cat_tree_hidden.mistake(
    "missing-brackets",
    'only the vector of "tree" is divided by 2',
    "Python divides before it adds. Put brackets around each sum.",
)(lambda: W[CAT] + W[TREE] / 2)

cat_tree_hidden.mistake(
    "target-in-context",
    'the mean includes "climbed"',
    "The model may not see the word that it must guess. Average only the context words.",
)(lambda: W[[CAT, CLIMBED, TREE]].mean(axis=0))

cat_tree_hidden.mistake(
    "output-for-input-vectors",
    "this is the mean of two columns of W'",
    "Context words use their input vectors, the rows of W.",
)(lambda: W_out[:, [CAT, TREE]].mean(axis=1))

cat_tree_hidden.mistake(*TOO_FEW_DECIMALS)(lambda: W[[CAT, TREE]].mean(axis=0).round(2))


def count_cases(rng: np.random.Generator) -> Iterator[Case]:
    w = sympy.symbols("w:3")
    for counts in [(2, 3, 4), (1, 1, 0), (1, 2, 1), (0, 0, 1), (1, 1, 1), (3, 0, 2), (0, 6, 0)]:
        # Equation (1) itself: one vector for each position of the context.
        positions = [[w_k] for w_k, n in zip(w, counts) for _ in range(n)]
        [h_i] = symbolic.hidden(positions)
        yield from symbolic.formula_cases(rng, [*counts, *w], h_i, count=1, sizes={"C": len(positions)})


hidden_from_counts = Exercise(
    reference.hidden_from_counts,
    count_cases,
    hints=[
        "Try the context [word 0, word 2, word 0] on paper. Which three numbers are averaged?",
        "Word $k$ adds its $w_{ki}$ to the sum once for each time that it occurs.",
        "$C$ is not an argument, but you can find it: each context position is counted in exactly one `n`.",
    ],
    reread=AVERAGE,
    symbols=["h_i", "n_0", "n_1", "n_2", "w_{0i}", "w_{1i}", "w_{2i}"],
)


hidden_from_counts.mistake(*usual("sum-for-mean"))(of_arrays(lambda n, w: float(n @ w)))

hidden_from_counts.mistake(
    "divided-by-vocabulary-size",
    "the sum is always divided by 3",
    "3 is the size of this vocabulary. C is the number of context positions, and it depends on the counts.",
)(of_arrays(lambda n, w: n @ w / 3))

hidden_from_counts.mistake(
    "context-size-fixed",
    "the sum is always divided by 2",
    "C was 2 for [cat, tree]. Here it depends on the counts.",
)(of_arrays(lambda n, w: n @ w / 2))

hidden_from_counts.mistake(
    "repeats-counted-once",
    "a repeated word is counted once",
    "The mean is over positions. A word that occurs twice is added twice, and counts twice in C.",
)(of_arrays(lambda n, w: w[n > 0].mean()))

hidden_from_counts.mistake(*usual("divided-by-distinct-words"))(
    of_arrays(lambda n, w: n @ w / np.count_nonzero(n))
)

hidden_from_counts.mistake(
    "input-ignored",
    "the counts are not used",
    "A word that is not in the context adds nothing, and a word that occurs twice is added twice.",
)(of_arrays(lambda n, w: w.mean()))

hidden_from_counts.mistake(
    "counts-missing-in-sum",
    "each word is added once, whatever its count",
    "The sum above the line must hold each word as often as it occurs.",
)(of_arrays(lambda n, w: w.sum() / n.sum()))

hidden_from_counts.mistake(
    "missing-brackets",
    "only the last term is divided by C",
    "Python divides before it adds. Put brackets around the whole sum.",
)(of_arrays(lambda n, w: n[:2] @ w[:2] + n[2] * w[2] / n.sum()))


SQUARE = W[:3]

untransposed_hidden = Exercise(
    reference.untransposed_hidden,
    only_case(SQUARE @ [0, 1, 0], N_("the 3-by-3 W and x = [0, 1, 0]")),
    hints=[
        "Entry $r$ of a matrix times a vector is the dot product of row $r$ with the vector.",
        "The first entry is `-0.094 * 0 + -0.444 * 1 + 0.314 * 0`. Do the same with the other two rows.",
    ],
    reread=section("02", "catch-the-error-a-missing-transpose"),
    tolerance=ROUNDING,
)

untransposed_hidden.mistake(
    "error-corrected",
    'this is the true vector of "cat", which the formula with the transpose gives',
    "Here you follow the wrong formula, to see what it does. Multiply each row of W, as it stands, with x.",
)(lambda: SQUARE[CAT])

untransposed_hidden.mistake(
    "counts-from-one",
    "this is the result for x = [1, 0, 0]",
    "The 1 in x is in the middle, so it keeps the middle number of each row.",
)(lambda: SQUARE[:, 0])

untransposed_hidden.mistake(
    "input-ignored",
    "each row is added up, and x is not used",
    "Multiply each number of the row by its entry of x first. Two of the three products are 0.",
)(lambda: SQUARE.sum(axis=1))

untransposed_hidden.mistake(
    "divided-by-vocabulary-size",
    "the result is divided by 3",
    "The context is one word, so C is 1 and there is nothing to divide by.",
)(lambda: SQUARE[:, CAT] / 3)
