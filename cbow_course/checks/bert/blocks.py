"""The two halves of a block, and the block."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from cbow_course.arrays import Matrix
from cbow_course.checks.bert.small import TOLERANCE, attention_part, forward_part, row_traits, whole_layer
from cbow_course.checks.common import numbers
from cbow_course.grading.exercise import Case, Exercise
from cbow_course.reference import bert as reference
from cbow_course.reference.bert import dense, gelu, layer_norm
from cbow_course.support.sections import section

SIZES = [(3, 4, 2), (4, 4, 1), (5, 6, 3), (1, 6, 2)]  # C, N, heads
ADDED_TOO_EARLY = (
    "residual-too-early",
    "X is added to the result",
    "`bert_block` will do that. This function returns only the change.",
)


def forward_cases(rng: np.random.Generator) -> Iterator[Case]:
    for C, N, F in [(2, 3, 4), (3, 3, 3), (1, 2, 5)]:
        yield Case((2 * numbers(rng, C, N), forward_part(rng, N, F)), sizes={"C": C}, traits=row_traits(C))


feed_forward = Exercise(
    reference.feed_forward,
    forward_cases,
    hints=[
        "Read the formula from the inside out. There are three calls, each of a function of yours.",
        '`dense(X, *layer["up"])` is the first. The star passes the pair as `A` and `b`.',
    ],
    reread=section("x9", "the-feed-forward-layer"),
    tolerance=TOLERANCE,
)
feed_forward.mistake(
    "activation-missing",
    "the GELU is left out",
    "With no bend between them, two dense layers are only one.",
)(lambda X, layer: dense(dense(X, *layer["up"]), *layer["down"]))
feed_forward.mistake("activation-misplaced", "GELU comes after both dense layers", "It stands between them.")(
    lambda X, layer: gelu(dense(dense(X, *layer["up"]), *layer["down"]))
)
feed_forward.mistake(
    "activation-added", "GELU also follows the second dense layer", "There is only one, between the two."
)(lambda X, layer: gelu(reference.feed_forward(X, layer)))
feed_forward.mistake(
    "layers-swapped", 'the layer "down" comes first', 'Read the formula from the inside out: "up" acts on X.'
)(lambda X, layer: reference.feed_forward(X, {"up": layer["down"], "down": layer["up"]}))
feed_forward.mistake(*ADDED_TOO_EARLY)(lambda X, layer: X + reference.feed_forward(X, layer))


def attention_cases(rng: np.random.Generator) -> Iterator[Case]:
    for C, N, heads in SIZES:
        arguments = numbers(rng, C, N), attention_part(rng, N, heads)
        yield Case(arguments, sizes={"C": C, "heads": heads}, traits=row_traits(C))


self_attention = Exercise(
    reference.self_attention,
    attention_cases,
    hints=[
        "Q, K and Z all come from the same X, each through its own dense layer.",
        'Give them to `multi_head`, with `layer["heads"]`. Its result goes through a fourth dense layer.',
    ],
    reread=section("x9", "self-attention"),
    tolerance=TOLERANCE,
)
self_attention.mistake(
    "mix-missing", "the heads' results are not mixed", 'They go through one more dense layer, "mix".'
)(lambda X, layer: reference.self_attention(X, layer | {"mix": (np.eye(X.shape[1]), 0)}))
self_attention.mistake(
    "queries-and-keys-swapped", "the queries and the keys have changed places", "`multi_head` takes Q, K, Z."
)(lambda X, layer: reference.self_attention(X, layer | {"query": layer["key"], "key": layer["query"]}))
self_attention.mistake("one-head-only", "there is only one head", 'The number of heads is `layer["heads"]`.')(
    lambda X, layer: reference.self_attention(X, layer | {"heads": 1})
)
self_attention.mistake(
    "values-not-made", "X itself is used as the values", 'The values come from the dense layer "value".'
)(lambda X, layer: reference.self_attention(X, layer | {"value": (np.eye(X.shape[1]), 0)}))
for needed, used in permutations(("query", "key", "value"), 2):
    self_attention.mistake(
        "one-dense-layer-twice",
        "two of Q, K and Z come from the same dense layer",
        'Each has its own: "query", "key" and "value". Check the three names.',
    )(lambda X, layer, a=needed, b=used: reference.self_attention(X, layer | {a: layer[b]}))
self_attention.mistake(*ADDED_TOO_EARLY)(lambda X, layer: X + reference.self_attention(X, layer))


def block_cases(rng: np.random.Generator) -> Iterator[Case]:
    for C, N, heads in SIZES:
        yield Case((numbers(rng, C, N), whole_layer(rng, N, heads)), sizes={"C": C}, traits=row_traits(C))


bert_block = Exercise(
    reference.bert_block,
    block_cases,
    hints=[
        "Write one line for each of the two formulas. In each line: compute the change, add it, normalise.",
        "The second line uses only the first line's result. X does not occur in it.",
    ],
    reread=section("x9", "a-block"),
    tolerance=TOLERANCE,
)


def _block(X: Matrix, layer: dict, first: int = 1, second: int = 1, old: int = 0) -> Matrix:
    """The numbers say how often each input is added."""
    Y = layer_norm(first * X + reference.self_attention(X, layer), *layer["norm_1"])
    return layer_norm(second * Y + old * X + reference.feed_forward(Y, layer), *layer["norm_2"])


for first, second in [(0, 0), (0, 1), (1, 0)]:
    bert_block.mistake(
        "residual-missing",
        "a part's result replaces its input",
        "Each of the two parts gives only a change. Add it to that part's input, and then normalise.",
    )(lambda X, layer, first=first, second=second: _block(X, layer, first, second))
bert_block.mistake(
    "residual-from-block-input",
    "the second sum uses the block's input X",
    "The feed-forward layer's change is added to Y, the result of the first formula.",
)(lambda X, layer: _block(X, layer, second=0, old=1))
bert_block.mistake(
    "one-norm-twice", "both lines use the same gain and bias", 'The second line has its own, "norm_2".'
)(lambda X, layer: _block(X, layer | {"norm_2": layer["norm_1"]}))


@bert_block.mistake(
    "normalised-first",
    "each part's input is normalised, not the sum",
    "GPT-2 does it in that order. BERT's weights were trained with the normalisation after the sum.",
)
def normalised_first(X: Matrix, layer: dict) -> Matrix:
    Y = X + reference.self_attention(layer_norm(X, *layer["norm_1"]), layer)
    return Y + reference.feed_forward(layer_norm(Y, *layer["norm_2"]), layer)


@bert_block.mistake(
    "parts-side-by-side",
    "the feed-forward layer reads the block's input X",
    "It reads Y, which holds what attention has gathered.",
)
def parts_side_by_side(X: Matrix, layer: dict) -> Matrix:
    Y = layer_norm(X + reference.self_attention(X, layer), *layer["norm_1"])
    return layer_norm(Y + reference.feed_forward(X, layer), *layer["norm_2"])
