"""The numerical gradient."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from cbow_course.arrays import Array
from cbow_course.checks.common import STRIDED, numbers, strided
from cbow_course.grading.exercise import Answer, Case, Exercise, Output, Trait, Wrong
from cbow_course.language import _
from cbow_course.reference import backward_in_numpy as reference
from cbow_course.support.sections import section

Function = Callable[[Array], float]

FORMULA = section("07", "a-gradient-without-calculus")
SMALL_EPS = Trait(
    "fails-with-small-eps",
    "eps is very small",
    "The two values of f then differ only in their last digits. Rounding, or float32, throws those away.",
)


def sum_of_cubes(x: Array) -> float:
    return np.sum(x**3)


def mixing(a: Array) -> Function:
    """A function whose every slope depends on every entry, so that an entry left out of place shows."""

    def f(x: Array) -> float:
        if np.shape(x) != a.shape:
            raise ValueError(
                _("f takes an array in the shape of x, {right}, but was given {given}.").format(
                    right=a.shape, given=np.shape(x)
                )
            )
        return np.sum(a * x) ** 2 + np.sum(x**3)

    return f


def numerical_gradient_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(x: Array, eps: float, *traits: Trait) -> Case:
        about = _("an f that mixes all the entries of x, and eps = {eps}").format(eps=eps)
        return Case((mixing(numbers(rng, *x.shape)), x, eps), about, {"eps": eps}, traits)

    # Most steps are long on purpose: with a tiny eps, the wrong formulas come very close to the right one.
    yield Case((sum_of_cubes, np.array([4.0, -5.0]), 0.1), _("f(x) = sum(x**3) and eps = 0.1"), {"eps": 0.1})
    yield case(np.array([0.5, 0.0, -3.0]), 0.2)
    yield case(numbers(rng, 2, 3), 0.1)
    yield case(numbers(rng, 3, 3), 0.05)
    for shape in [(1,), (1, 3), (4, 1)]:
        yield case(numbers(rng, *shape), 0.3)
    yield case(numbers(rng, 4, 2), 1e-5, SMALL_EPS)
    for view in [
        numbers(rng, 2, 3).T,
        numbers(rng, 2, 2).T,
        strided(numbers(rng, 4)),
        strided(numbers(rng, 2, 3)),
    ]:
        yield case(view, 0.1, STRIDED)


def call_and_compare_x(answer: Answer, f: Function, x: Array, eps: float) -> Any:
    """An answer may move the entries of x itself, if it puts them back up to rounding."""
    before = x.copy()
    gradient = answer(f, x, eps)
    if x.shape != before.shape or not np.allclose(x, before, rtol=0, atol=1e-12):
        raise Wrong(
            "x-not-restored",
            _("x is different after the call"),
            _("Each entry of x must go back to its old value before the next one moves."),
        )
    return gradient


numerical_gradient = Exercise(
    reference.numerical_gradient,
    numerical_gradient_cases,
    hints=[
        "Make an array of zeros in the shape of `x`. Fill it in a loop over `np.ndindex`.",
        "Inside the loop, make two fresh copies of `x`. Raise the entry at `index` in one, and lower it in "
        "the other. Then nothing needs to be put back.",
        "Call `f` on both copies, subtract, and divide by `(2 * eps)`. The brackets matter.",
    ],
    reread=section("07", "one-entry-at-a-time"),
    outputs=[Output("the gradient")],
    run=call_and_compare_x,
    in_place=[1],
    tolerance=1e-4,  # float32 then fails only where it matters, with a small eps
)


def differences(f: Function, x: Array, high: float, low: float, left_at: float = 0) -> Array:
    """f with each entry moved by `high`, minus f with it moved by `low`. It then stays moved by `left_at`."""
    x, result = x.copy(), np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        old = x[index]
        x[index] = old + high
        result[index] = f(x)
        x[index] = old + low
        result[index] -= f(x)
        x[index] = old + left_at
    return result


one_sided = numerical_gradient.mistake(
    "one-sided-difference",
    "each slope is measured on one side only",
    "A central difference compares a point above x with a point below x. It never uses f at x itself.",
    FORMULA,
)
one_sided(lambda f, x, eps: differences(f, x, eps, 0) / eps)
one_sided(lambda f, x, eps: differences(f, x, 0, -eps) / eps)

numerical_gradient.mistake(
    "one-sided-difference",
    "the slopes are about half of what they should be",
    "The second point is x itself. After a step up by eps, a step down by eps only brings the entry back.",
)(lambda f, x, eps: differences(f, x, eps, 0) / (2 * eps))

numerical_gradient.mistake(
    "divided-by-eps",
    "every slope is twice what it should be",
    "The two points lie on opposite sides of x, so the distance between them is twice eps.",
    FORMULA,
)(lambda f, x, eps: differences(f, x, eps, -eps) / eps)

numerical_gradient.mistake(
    "missing-brackets",
    "the differences are multiplied by eps, not divided",
    "Python works from left to right: a / 2 * b divides by 2 and then multiplies by b.",
    FORMULA,
)(lambda f, x, eps: differences(f, x, eps, -eps) / 2 * eps)

numerical_gradient.mistake(
    "half-step",
    "the two points are only half of eps away from x",
    "That is a central difference too, but with another convention. Here each point is a whole eps from x.",
    FORMULA,
)(lambda f, x, eps: differences(f, x, eps / 2, -eps / 2) / eps)

numerical_gradient.mistake(
    "eps-ignored",
    "the step is tiny, whatever eps is",
    "Use the eps that is passed in. The lesson goes on to compare different values of it.",
)(lambda f, x, eps: reference.numerical_gradient(f, x, 1e-5))

left_moved = numerical_gradient.mistake(
    "x-not-restored",
    "the slopes after the first are measured at the wrong point",
    "Each entry stays moved after its turn. It must go back to its old value before the next one moves.",
)
left_moved(lambda f, x, eps: differences(f, x, eps, -eps, left_at=-eps) / (2 * eps))
left_moved(lambda f, x, eps: differences(f, x, eps, -eps, left_at=eps) / (2 * eps))


@numerical_gradient.mistake(
    "x-not-restored",
    "each slope has the earlier slopes added to it",
    "The earlier entries are still moved when the next one has its turn. Start each turn from x itself.",
)
def x_not_restored(f: Function, x: Array, eps: float) -> Array:
    step, gradient = np.zeros(x.shape), np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        step[index] = eps
        gradient[index] = (f(x + step) - f(x - step)) / (2 * eps)
    return gradient


numerical_gradient.mistake(
    "same-point-twice",
    "every slope is 0",
    "Either f sees the same numbers in both calls, or the slopes are never stored. Two names for one array "
    "change together, and a change to a copy does not reach the original.",
)(lambda f, x, eps: np.zeros(x.shape))


@numerical_gradient.mistake(
    "whole-row-moved",
    "vectors work, but in a matrix a whole row moves at once",
    "One index into a matrix picks a row. A single entry needs a row and a column.",
)
def whole_row_moved(f: Function, x: Array, eps: float) -> Array:
    gradient = np.zeros(x.shape)
    for row in range(len(x)):
        step = np.zeros(x.shape)
        step[row] = eps
        gradient[row] = (f(x + step) - f(x - step)) / (2 * eps)
    return gradient


numerical_gradient.mistake(
    "all-entries-moved",
    "all the entries move at once, which gives a single slope",
    "Adding eps to an array adds it to every entry. A partial derivative moves one entry and holds the rest.",
)(lambda f, x, eps: (f(x + eps) - f(x - eps)) / (2 * eps))

numerical_gradient.mistake(
    "all-entries-moved",
    "every entry gets the same slope",
    "Adding eps to an array adds it to every entry. A partial derivative moves one entry and holds the rest.",
)(lambda f, x, eps: np.full(x.shape, (f(x + eps) - f(x - eps)) / (2 * eps)))
