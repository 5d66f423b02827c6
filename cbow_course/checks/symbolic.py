"""Equations (1) to (4) in SymPy. Derivation exercises are compared with what SymPy makes of them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import sympy
from sympy import Expr

from cbow_course.grading.exercise import Answer, Case


def hidden(input_vectors: Sequence[Sequence[Expr]]) -> list[Expr]:
    """Equation (1), from the input vector at each context position."""
    return [sympy.Add(*entries) / len(input_vectors) for entries in zip(*input_vectors)]


def score(output_vector: Sequence[Expr], h: Sequence[Expr]) -> Expr:
    """Equation (2)."""
    return sympy.Add(*(w * h_i for w, h_i in zip(output_vector, h)))


def probability(u: Sequence[Expr], j: int) -> Expr:
    """Equation (3)."""
    return sympy.exp(u[j]) / sympy.Add(*map(sympy.exp, u))


def loss(u: Sequence[Expr], target: int) -> Expr:
    """Equation (4)."""
    return -sympy.log(probability(u, target))


def of_arrays(wrong: Answer) -> Answer:
    """For a formula whose first three arguments are one vector, and the others a second."""
    return lambda *arguments: wrong(np.array(arguments[:3]), np.array(arguments[3:]))


def formula_cases(
    rng: np.random.Generator,
    arguments: Sequence[Any],
    result: Any,
    count: int = 5,
    sizes: Mapping[str, Any] | None = None,
) -> list[Case]:
    """Evaluate a formula's arguments and its true result (an expression, or a list) at random points.

    The arguments may depend on each other, as y_j depends on the scores. A symbol made with
    `positive=True` gets a value between 0.1 and 1, any other a value of either sign.
    """
    sizes = sizes or {}
    everything = sympy.Tuple(*arguments, *sizes.values(), *sympy.flatten([result]))
    free = sorted(everything.free_symbols, key=str)
    evaluate = sympy.lambdify(free, [list(arguments), result, list(sizes.values())], "math")

    def draw() -> Case:
        point = [
            rng.uniform(0.1, 1) if symbol.is_positive else rng.uniform(0.2, 1.5) * rng.choice([-1, 1])
            for symbol in free
        ]
        args, expected, values = evaluate(*(round(float(x), 2) for x in point))
        return Case(tuple(args), sizes=dict(zip(sizes, values)), expected=np.array(expected, float))

    def smallest_gap(case: Case) -> float:  # a value near 0, 1 or another value would hide a fault
        drawn = [abs(x) for x, each in zip(case.args, arguments) if sympy.sympify(each).free_symbols]
        return np.diff(sorted([0, 1, *drawn])).min()

    return [max((draw() for _ in range(12)), key=smallest_gap) for _ in range(count)]
