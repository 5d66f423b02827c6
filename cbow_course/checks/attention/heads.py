"""The factor √d, the weights of many queries, and several heads."""

from collections.abc import Callable, Iterator

import numpy as np
import sympy

from cbow_course.arrays import Array, Matrix
from cbow_course.checks import symbolic
from cbow_course.checks.attention.weighting import NO_SHIFT, NO_SOFTMAX
from cbow_course.checks.common import BATCH_OF_ONE, EXTREME, INTEGERS, STRIDED, numbers, strided
from cbow_course.grading.exercise import Case, Exercise, Output, Trait
from cbow_course.reference import attention as reference
from cbow_course.reference.forward_in_numpy import softmax
from cbow_course.support.sections import section

BATCH = Trait(
    "fails-on-a-batch",
    "the arrays have a batch axis in front",
    "Count the axes from the end, with -1 and -2. `.T` reverses all axes, and `.mT` swaps only the last two.",
)
NOT_SCALED = (
    "square-root-factor-missing",
    "the relevances are not divided by √d",
    "Without that factor, long vectors give nearly all the weight to one key.",
)


def spread_cases(rng: np.random.Generator) -> Iterator[Case]:
    sigma = sympy.Symbol("sigma", positive=True)
    for d in (3, 5, 2, 1):
        q, k = sympy.symbols(f"q:{d}"), sympy.symbols(f"k:{d}")
        # The mean of the square: an entry's square has the mean sigma², and the entry itself the mean 0.
        square = sympy.expand(symbolic.score(q, k) ** 2)
        variance = square.xreplace({x**2: sigma**2 for x in q + k}).xreplace(dict.fromkeys(q + k, 0))
        yield from symbolic.formula_cases(rng, [d, sigma], sympy.sqrt(variance), 1, {"d": d})


dot_product_spread = Exercise(
    reference.dot_product_spread,
    spread_cases,
    hints=[
        r"Begin with one term, $q_i k_i$. Each of its two factors has the variance $\sigma^2$.",
        r"Add the variances of the $d$ terms. Then go back from a variance to a standard deviation.",
    ],
    reread=section("x8", "long-vectors"),
    symbols=(r"\operatorname{std}(\mathbf{q}^\top \mathbf{k})", "d", r"\sigma"),
)
dot_product_spread.mistake(
    "square-root-missing",
    "this is the variance",
    "The standard deviation is the square root of the variance.",
)(lambda d, sigma: d * sigma**4)
dot_product_spread.mistake(
    "deviations-added",
    "the result grows as d, not as its square root",
    "Independent terms partly cancel each other. Their variances add, and then comes a square root.",
)(lambda d, sigma: d * sigma**2)
dot_product_spread.mistake(
    "one-random-factor", "each term is given the variance σ²", "A term is a product of two random entries."
)(lambda d, sigma: d**0.5 * sigma)


def weights_cases(rng: np.random.Generator) -> Iterator[Case]:
    for M, C, d in [(2, 3, 5), (3, 3, 3), (1, 4, 2), (3, 1, 2), (4, 2, 1)]:
        yield Case((numbers(rng, M, d), numbers(rng, C, d)), sizes={"M": M, "C": C, "d": d})
    yield Case((np.array([[1, 2], [0, -1]]), np.array([[1, 0], [2, -1], [0, 3]])), traits=(INTEGERS,))
    yield Case((strided(numbers(rng, 2, 3)), strided(numbers(rng, 4, 3))), traits=(STRIDED,))
    yield Case((np.array([[800.0, 801], [-900, -902]]), np.array([[2.0, 0], [0, 2]])), traits=(EXTREME,))
    for B, M, C, d in [(2, 3, 4, 5), (3, 3, 3, 3), (4, 1, 3, 2), (1, 2, 3, 4)]:
        traits = (BATCH, BATCH_OF_ONE) if B == 1 else (BATCH,)
        yield Case((numbers(rng, B, M, d), numbers(rng, B, C, d)), sizes={"B": B, "d": d}, traits=traits)


attention_weights = Exercise(
    reference.attention_weights,
    weights_cases,
    hints=[
        "One matrix product gives all M × C dot products. Your `softmax` works on the last axis already.",
        "d is the length of the last axis, `Q.shape[-1]`. Divide before the softmax, not after it.",
    ],
    reread=section("x8", "all-queries-at-once"),
    outputs=(Output("A"),),
    tolerance=1e-4,  # room for float32 with relevances near 1000
)


def _scaled(Q: Array, K: Array) -> Array:
    return Q @ K.mT / Q.shape[-1] ** 0.5


attention_weights.mistake(*NOT_SCALED)(lambda Q, K: softmax(Q @ K.mT))
attention_weights.mistake(*NO_SOFTMAX)(_scaled)
attention_weights.mistake(*NO_SHIFT)(
    lambda Q, K: np.exp(_scaled(Q, K)) / np.exp(_scaled(Q, K)).sum(axis=-1, keepdims=True)
)
attention_weights.mistake(
    "square-root-missing", "the relevances are divided by d", "Their spread grows as √d, so divide by that."
)(lambda Q, K: softmax(Q @ K.mT / Q.shape[-1]))
for axis in (0, -2):
    attention_weights.mistake(
        "scaled-by-wrong-size",
        "the factor uses the number of keys",
        "d is the number of entries in one key: the length of the last axis.",
    )(lambda Q, K, axis=axis: softmax(Q @ K.mT / K.shape[axis] ** 0.5))
attention_weights.mistake(
    "scaled-after-softmax",
    "the weights are divided by √d after the softmax",
    "Then they no longer add up to 1. The factor belongs to the relevances.",
)(lambda Q, K: softmax(Q @ K.mT) / Q.shape[-1] ** 0.5)
attention_weights.mistake(
    "softmax-over-queries",
    "the columns add up to 1, not the rows",
    "Each query shares out its own weight among the keys. The keys are on the last axis.",
)(lambda Q, K: softmax(_scaled(K, Q)).mT)
attention_weights.mistake(
    "queries-and-keys-swapped",
    "there is a row for each key",
    "A has a row for each query, and a column for each key.",
)(lambda Q, K: softmax(_scaled(K, Q)))
attention_weights.mistake("batch-axis-transposed", "it fails for a batch", BATCH.cause)(
    lambda Q, K: softmax(Q @ K.T / Q.shape[-1] ** 0.5)
)


def head_cases(rng: np.random.Generator) -> Iterator[Case]:
    for M, C, N, heads in [
        (1, 3, 4, 2),
        (4, 5, 6, 3),
        (4, 4, 4, 2),
        (2, 3, 5, 1),
        (2, 4, 3, 3),
        (2, 1, 6, 2),
    ]:
        arguments = numbers(rng, M, N), numbers(rng, C, N), numbers(rng, C, N), heads
        yield Case(arguments, sizes={"heads": heads, "C": C, "N": N})
    Q, K, Z = (rng.integers(-3, 4, (rows, 4)) for rows in (2, 3, 3))
    yield Case((Q, K, Z, 2), traits=(INTEGERS,))
    yield Case((*(strided(numbers(rng, 3, 4)) for _ in "QKZ"), 2), traits=(STRIDED,))


multi_head = Exercise(
    reference.multi_head,
    head_cases,
    hints=[
        "For one head, the result is its weights times its block of `Z`. Call your `attention_weights`.",
        "`np.hsplit(Q, heads)` gives the list of blocks, and `np.hstack` joins a list side by side.",
    ],
    reread=section("x8", "several-heads"),
    tolerance=1e-5,
)


def _results(Q: Matrix, K: Matrix, Z: Matrix, heads: int, cut: Callable = np.hsplit) -> list[Matrix]:
    return [reference.attention_weights(q, k) @ z for q, k, z in zip(*(cut(x, heads) for x in (Q, K, Z)))]


multi_head.mistake(
    "one-head-only", "all columns share one set of weights", "Each block of columns needs weights of its own."
)(lambda Q, K, Z, heads: reference.multi_head(Q, K, Z, 1))
multi_head.mistake(
    "scaled-by-wrong-size",
    "the relevances are divided by √N",
    "A head's dot products have only d = N / heads terms, so the factor is √d.",
)(lambda Q, K, Z, heads: reference.multi_head(Q / heads**0.5, K, Z, heads))
multi_head.mistake(*NOT_SCALED)(
    lambda Q, K, Z, heads: reference.multi_head(Q * (Q.shape[1] / heads) ** 0.5, K, Z, heads)
)
for join in (np.sum, np.mean):
    multi_head.mistake(
        "heads-merged",
        "the heads' results are added or averaged",
        "That would mix again what the heads kept apart. Put the results side by side.",
    )(lambda Q, K, Z, heads, join=join: join(_results(Q, K, Z, heads), axis=0))
multi_head.mistake(
    "heads-stacked", "the heads' results stand below each other", "They go side by side, in the same M rows."
)(lambda Q, K, Z, heads: np.vstack(_results(Q, K, Z, heads)))
UNSWAPPED = (
    "reshaped-without-swap",
    "a head gets pieces of the wrong rows",
    "reshape only reads the numbers in order. Reshape to (rows, heads, d), and then swap the first two axes.",
)
for back in (np.hstack, np.vstack):
    multi_head.mistake(*UNSWAPPED)(
        lambda Q, K, Z, heads, back=back: back(
            _results(Q, K, Z, heads, lambda x, n: x.reshape(n, len(x), -1))
        ).reshape(len(Q), -1)
    )
multi_head.mistake(
    "columns-interleaved",
    "a head gets columns that are far apart",
    "Each head gets one block of d columns that stand side by side.",
)(lambda Q, K, Z, heads: np.hstack(_results(Q, K, Z, heads, lambda x, n: [x[:, i::n] for i in range(n)])))
