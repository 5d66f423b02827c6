"""What BERT does to each row alone: a dense layer, layer normalisation and GELU."""

from collections.abc import Iterator

import numpy as np

from cbow_course.arrays import Matrix
from cbow_course.checks.bert.small import dense_pair, norm_pair, row_traits
from cbow_course.checks.common import INTEGERS, STRIDED, numbers, strided
from cbow_course.grading.exercise import Case, Exercise, Trait
from cbow_course.reference import bert as reference
from cbow_course.support.sections import section

WHOLE_NUMBERS = np.array([[1, 4, -2], [2, -3, 0]])
FLAT_ROW = Trait(
    "fails-on-a-flat-row",
    "the entries of a row are equal, or nearly so",
    "A row of equal entries has variance 0. Add exactly 1e-12 to the variance, under the square root.",
)


def dense_cases(rng: np.random.Generator) -> Iterator[Case]:
    for C, N, F in [(2, 3, 4), (3, 3, 3), (1, 4, 2), (3, 2, 1)]:
        yield Case((numbers(rng, C, N), *dense_pair(rng, N, F)), sizes={"C": C, "N": N}, traits=row_traits(C))
    yield Case((WHOLE_NUMBERS, WHOLE_NUMBERS.T, numbers(rng, 2)), traits=(INTEGERS,))


dense = Exercise(
    reference.dense,
    dense_cases,
    hints=[
        "Which product of (C, N) and (N, F) has the shape (C, F)?",
        "NumPy adds a vector of shape (F,) to every row by itself.",
    ],
    reread=section("x9", "a-dense-layer"),
    tolerance=1e-5,
)
dense.mistake(
    "bias-missing", "the bias is not added", "CBOW has no bias, but each of BERT's dense layers has."
)(lambda X, A, b: X @ A)
dense.mistake("extra-transpose", "A is transposed", "A has the shape (N, F), so it fits as it is.")(
    lambda X, A, b: X @ A.T + b
)
dense.mistake("bias-before-product", "the bias is added before the product", "Multiply first, and then add.")(
    lambda X, A, b: (X + b) @ A
)


def norm_cases(rng: np.random.Generator) -> Iterator[Case]:
    for C, N in [(2, 3), (4, 4), (3, 5), (1, 4)]:
        X = numbers(rng, C, N) + np.arange(N) * 2  # no row is flat by chance
        yield Case((X, *norm_pair(rng, N)), sizes={"C": C, "N": N}, traits=row_traits(C))
    yield Case((WHOLE_NUMBERS, *norm_pair(rng, 3)), traits=(INTEGERS,))
    yield Case((strided(numbers(rng, 2, 5)), *norm_pair(rng, 5)), traits=(STRIDED,))
    yield Case((np.array([[2.0, 2, 2, 2], [1e-6, -2e-6, 0, 3e-6]]), *norm_pair(rng, 4)), traits=(FLAT_ROW,))


layer_norm = Exercise(
    reference.layer_norm,
    norm_cases,
    hints=[
        "Each row has its own mean and its own variance, so both have the shape (C, 1).",
        "`X.mean` and `X.var` take `axis=-1` and `keepdims=True`.",
    ],
    reread=section("x9", "layer-normalisation"),
    tolerance=1e-5,
)


def _standard(X: Matrix, axis: int | None = -1, ddof: int = 0, epsilon: float = 1e-12) -> Matrix:
    return (X - X.mean(axis, keepdims=True)) / np.sqrt(X.var(axis, keepdims=True, ddof=ddof) + epsilon)


layer_norm.mistake(
    "normalised-by-column",
    "each column is normalised, not each row",
    "A token's vector is normalised by its own N numbers, whatever the other tokens are.",
)(lambda X, gain, bias: gain * _standard(X, 0) + bias)
layer_norm.mistake(
    "normalised-as-a-whole",
    "all rows share one mean and one variance",
    "Each row has its own. Name the axis.",
)(lambda X, gain, bias: gain * _standard(X, None) + bias)
layer_norm.mistake(
    "sample-variance", "the variance is divided by N − 1", "Here it is the plain mean of the N squares."
)(lambda X, gain, bias: gain * _standard(X, ddof=1) + bias)
layer_norm.mistake(
    "square-root-missing",
    "the rows are divided by their variance",
    "Divide by the square root of the variance.",
)(lambda X, gain, bias: gain * _standard(X) / np.sqrt(X.var(-1, keepdims=True) + 1e-12) + bias)
layer_norm.mistake(
    "gain-and-bias-missing",
    "gain and bias are not used",
    "They come last: multiply by one, then add the other.",
)(lambda X, gain, bias: _standard(X))
layer_norm.mistake(
    "bias-before-gain",
    "the bias is multiplied by the gain",
    "Multiply by the gain first, and then add the bias.",
)(lambda X, gain, bias: gain * (_standard(X) + bias))
layer_norm.mistake("epsilon-missing", "a row of equal numbers gives NaN", FLAT_ROW.cause)(
    lambda X, gain, bias: gain * _standard(X, epsilon=0) + bias
)
for epsilon in (1e-5, 1e-6, 1e-8):
    layer_norm.mistake(
        "other-epsilon", "the small constant is too large", "Other models use such a value. BERT's is 1e-12."
    )(lambda X, gain, bias, epsilon=epsilon: gain * _standard(X, epsilon=epsilon) + bias)
layer_norm.mistake("epsilon-outside-root", "the small constant is outside the square root", FLAT_ROW.cause)(
    lambda X, gain, bias: gain * (X - X.mean(-1, keepdims=True)) / (X.std(-1, keepdims=True) + 1e-12) + bias
)


def gelu_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case((np.array([-2.6, -0.7, 0.4, 2.3]),))
    yield Case((3 * numbers(rng, 2, 3),))
    yield Case((np.array([[-1000.0, 0, 1000]]),))
    yield Case((WHOLE_NUMBERS,), traits=(INTEGERS,))


gelu = Exercise(
    reference.gelu,
    gelu_cases,
    hints=[
        "The lesson's `erf` takes a whole array. `math.erf` takes only one number.",
        r"First compute $\Phi$, which lies between 0 and 1. Then multiply it by `X`, entry by entry.",
    ],
    reread=section("x9", "a-bend"),
    tolerance=1e-5,
)
gelu.mistake("relu-for-gelu", "negative numbers become exactly 0", "That is ReLU. GELU bends smoothly.")(
    lambda X: np.maximum(X, 0)
)
gelu.mistake("x-factor-missing", "this is Φ alone", "Φ is the share of x that passes, so multiply it by x.")(
    lambda X: (1 + reference.erf(X / 2**0.5)) / 2
)
gelu.mistake("root-two-missing", "x is not divided by √2 inside erf", "Φ(x) needs erf of x / √2.")(
    lambda X: X * (1 + reference.erf(X)) / 2
)
gelu.mistake(
    "tanh-approximation",
    "this is the approximation with tanh",
    "It is off by up to 0.0005, and twelve layers add that up. Use `erf`.",
)(lambda X: X * (1 + np.tanh((2 / np.pi) ** 0.5 * (X + 0.044715 * X**3))) / 2)
