"""initial_weights. Any way of drawing is right, so the check looks at properties, not at values."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from cbow_course.arrays import Matrix
from cbow_course.grading.exercise import Answer, Case, Exercise, Output, Wrong
from cbow_course.language import _
from cbow_course.reference import training as reference
from cbow_course.support.sections import section

LIMIT = 0.5


def initial_cases(rng: np.random.Generator) -> Iterator[Case]:
    # Thousands of entries, so that a right answer reaches both ends of the range on every seed.
    for V, N in [(200, 30), (80, 80), (25, 240)]:
        yield Case((V, N, np.random.default_rng(rng.integers(2**32))), sizes={"V": V, "N": N})


def run_initial(answer: Answer, V: int, N: int, rng: np.random.Generator) -> Any:
    result = answer(V, N, rng)
    if result is None:
        return None
    if not (isinstance(result, tuple | list) and len(result) == 2):
        raise Wrong("wrong-number-of-results", _("it does not return two arrays"), _("Return W and W_out."))
    W, W_out = map(np.asarray, result)
    if (W.shape, W_out.shape) != ((V, N), (N, V)):
        symptom = _("the shapes are {W} and {W_out}, not {right_W} and {right_W_out}").format(
            W=W.shape, W_out=W_out.shape, right_W=(V, N), right_W_out=(N, V)
        )
        raise Wrong("wrong-shape", symptom, _("W has one row for each word, and W_out has one column."))
    if W.any() and not W_out.any():
        _check_draw(W)
    return [round(np.count_nonzero(matrix) / matrix.size, 1) for matrix in (W, W_out)]


def probe_initial(answer: Answer) -> None:
    (W, W_out), *later = (answer(9, 4, np.random.default_rng(seed)) for seed in (0, 0, 1))
    again, other = (pair[0] for pair in later)
    types = np.asarray(W).dtype, np.asarray(W_out).dtype
    if types != (np.float32, np.float32):
        cause = _("NumPy makes float64 unless you ask. Note that `astype` returns a new array.")
        raise Wrong(
            "not-float32",
            _("the arrays are {first} and {second}, not both float32").format(
                first=types[0], second=types[1]
            ),
            cause,
        )
    if not np.array_equal(W, again) or np.array_equal(W, other):
        cause = _("Draw from the argument rng, not from np.random or a generator of your own.")
        raise Wrong("rng-not-used", _("the numbers do not come from rng"), cause)


def _check_draw(W: Matrix) -> None:
    if not (np.abs(W) == LIMIT).all() and ((W[0] == W).all() or (W[:, :1] == W).all()):
        cause = _("Every entry needs its own random number. Pass the whole shape when you draw.")
        raise Wrong("one-draw-repeated", _("the rows or the columns of W are all the same"), cause)
    if not np.allclose([W.min(), W.max()], [-LIMIT, LIMIT], rtol=0.02, atol=0) or np.abs(W).max() > LIMIT:
        symptom = _("the entries of W run from {low:.2g} to {high:.2g}").format(low=W.min(), high=W.max())
        raise Wrong(
            "wrong-range",
            symptom,
            _("They must be spread evenly from {low} to {high}.").format(low=-LIMIT, high=LIMIT),
        )
    shares = np.histogram(W, bins=4, range=(-LIMIT, LIMIT))[0] / W.size
    if np.abs(shares - 1 / 4).max() > 0.04:  # seven standard deviations
        cause = _("In a uniform draw, every part of the range is equally likely.")
        raise Wrong("not-uniform", _("the entries of W are not spread evenly"), cause)


initial_weights = Exercise(
    reference.initial_weights,
    initial_cases,
    hints=[
        "`rng.uniform(low, high, shape)` draws an array. `np.zeros` takes a shape too.",
        "Both give float64. `a.astype(np.float32)` returns a float32 copy. The two shapes are not the same.",
    ],
    reread=section("08", "where-to-start"),
    outputs=[Output("the share of W that is not 0"), Output("the share of W_out that is not 0")],
    run=run_initial,
    probe=probe_initial,
)

initial_weights.mistake(
    "both-start-at-zero",
    "both matrices are all zeros",
    "The gradient of each matrix has the other matrix as a factor, so neither could ever move.",
)(lambda V, N, rng: (np.zeros((V, N)), np.zeros((N, V))))

initial_weights.mistake(
    "zero-and-random-swapped",
    "W is all zeros, and W_out is not",
    "That can learn too, but the exercise asks for a random W and a zero W_out.",
)(lambda V, N, rng: (np.zeros((V, N)), rng.uniform(-LIMIT, LIMIT, (N, V))))

initial_weights.mistake(
    "output-not-zero",
    "W_out is not all zeros",
    "That can learn too, but the exercise asks for zeros, so that all words start equally likely.",
)(lambda V, N, rng: (rng.uniform(-LIMIT, LIMIT, (V, N)), rng.uniform(-LIMIT, LIMIT, (N, V))))
