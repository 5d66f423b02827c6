"""From ids to vectors, and from vectors to scores."""

from collections.abc import Iterator

import numpy as np

from cbow_course.arrays import Ids, Matrix
from cbow_course.checks.bert.small import TOLERANCE, dense_pair, norm_pair, row_traits, whole_layer
from cbow_course.checks.common import context_traits, numbers, spell
from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.language import _
from cbow_course.reference import bert as reference
from cbow_course.reference.attention import add_positions
from cbow_course.reference.bert import bert_block, dense, gelu, layer_norm
from cbow_course.reference.forward_in_numpy import softmax
from cbow_course.support.sections import section


def vector_cases(rng: np.random.Generator) -> Iterator[Case]:
    for ids, N, depth in [([4, 1, 3], 4, 2), ([1, 7, 1, 0], 4, 3), ([2], 6, 1), ([5, 2], 6, 0)]:
        model = {"W": numbers(rng, 8, N), "P": numbers(rng, 5, N), "norm": norm_pair(rng, N)}
        layers = {"layers": [whole_layer(rng, N, 2) for _ in range(depth)]}
        about = _("the words {words} and a list of layers of length {depth}").format(
            words=spell(ids), depth=depth
        )
        yield Case((np.array(ids), model | layers), about, {"C": len(ids)}, context_traits(ids))


bert_vectors = Exercise(
    reference.bert_vectors,
    vector_cases,
    hints=[
        "Begin with your `add_positions` from x8, and normalise its result.",
        'Then loop over `model["layers"]`. Each block reads the result of the one before it.',
    ],
    reread=section("x9", "twelve-blocks"),
    outputs=(Output("H"),),
    tolerance=TOLERANCE,
)
bert_vectors.mistake(
    "positions-missing",
    "no position vectors are added",
    "Without them, BERT cannot tell the order of the words.",
)(lambda ids, model: reference.bert_vectors(ids, model | {"P": 0 * model["P"]}))
bert_vectors.mistake(
    "first-layer-only",
    "only the first block is used",
    "Each block must read the result of the one before it.",
)(lambda ids, model: reference.bert_vectors(ids, model | {"layers": model["layers"][:1]}))
bert_vectors.mistake(
    "last-layer-only", "only the last block counts", "Each block must read the result of the one before it."
)(lambda ids, model: reference.bert_vectors(ids, model | {"layers": model["layers"][-1:]}))


def _blocks_only(ids: Ids, model: dict) -> Matrix:
    X = add_positions(model["W"], model["P"], ids)
    for layer in model["layers"]:
        X = bert_block(X, layer)
    return X


BEFORE_THE_BLOCKS = 'The sum of word and position is normalised once, with "norm", before the first block.'
bert_vectors.mistake("norm-missing", "the first normalisation is missing", BEFORE_THE_BLOCKS)(_blocks_only)
bert_vectors.mistake("norm-misplaced", "the normalisation comes after the blocks", BEFORE_THE_BLOCKS)(
    lambda ids, model: layer_norm(_blocks_only(ids, model), *model["norm"])
)


def score_cases(rng: np.random.Generator) -> Iterator[Case]:
    for M, N, V in [(2, 4, 3), (4, 4, 4), (1, 5, 8)]:
        model = {"W": numbers(rng, V, N), "word_bias": numbers(rng, V)}
        pairs = {"last": dense_pair(rng, N, N), "last_norm": norm_pair(rng, N)}
        yield Case((2 * numbers(rng, M, N), model | pairs), sizes={"N": N, "V": V}, traits=row_traits(M))


masked_word_scores = Exercise(
    reference.masked_word_scores,
    score_cases,
    hints=[
        "Three calls prepare the vectors: `dense`, `gelu` and `layer_norm`, in that order.",
        r"The rest is equation (2) with a bias. $W$ has a *row* for each word, and $W'$ had a *column*.",
    ],
    reread=section("x9", "back-to-equation-2"),
    outputs=(Output("U"),),
    tolerance=TOLERANCE,
)
IN_ORDER = "The order is: the dense layer, GELU, the normalisation, and then the scores."


def _scores(H: Matrix, model: dict) -> Matrix:
    return H @ model["W"].T + model["word_bias"]


masked_word_scores.mistake(
    "bias-missing",
    "the words' biases are not added",
    'Each word has a number in "word_bias" that joins its score.',
)(lambda H, model: reference.masked_word_scores(H, model) - model["word_bias"])
masked_word_scores.mistake(
    "probabilities-for-scores", "these are probabilities", "Return the scores. The softmax comes afterwards."
)(lambda H, model: softmax(reference.masked_word_scores(H, model)))
masked_word_scores.mistake("vectors-not-prepared", "H is scored as it comes", IN_ORDER)(_scores)
masked_word_scores.mistake("activation-missing", "the GELU is left out", IN_ORDER)(
    lambda H, model: _scores(layer_norm(dense(H, *model["last"]), *model["last_norm"]), model)
)
masked_word_scores.mistake("norm-missing", "the normalisation is missing", IN_ORDER)(
    lambda H, model: _scores(gelu(dense(H, *model["last"])), model)
)
masked_word_scores.mistake("norm-misplaced", "the normalisation comes before GELU", IN_ORDER)(
    lambda H, model: _scores(gelu(layer_norm(dense(H, *model["last"]), *model["last_norm"])), model)
)
