"""Partial derivatives and the chain rule."""

from dataclasses import replace

import numpy as np
import sympy

from cbow_course.checks.symbolic import formula_cases
from cbow_course.formula import exp, log
from cbow_course.grading.exercise import Answer, Case, Exercise, Output
from cbow_course.reference import backpropagation as reference
from cbow_course.support.sections import section


def partial_cases(rng: np.random.Generator) -> list[Case]:
    a, b = sympy.symbols("a b", real=True)
    f = a**2 * b + sympy.exp(b)
    cases = formula_cases(rng, [a, b], [f.diff(a), f.diff(b)])
    return [replace(case, expected=tuple(case.expected)) for case in cases]


partial_slopes = Exercise(
    reference.partial_slopes,
    partial_cases,
    hints=[
        r"For $\partial f / \partial a$, imagine that $b$ is 5. What is the derivative of $5a^2 + \exp(5)$?",
        r"For $\partial f / \partial b$, imagine that $a$ is 3. What is the derivative of $9b + \exp(b)$? "
        "Then put the letters back.",
    ],
    reread=section("04", "partial-derivatives"),
    outputs=(Output("∂f/∂a"), Output("∂f/∂b")),
    symbols=(r"\nabla f", "a", "b"),
)

partial_slopes.mistake(
    "constant-term-kept",
    "∂f/∂a still has the term exp(b)",
    "While a moves, b stands still. So exp(b) is a constant, and its slope is 0.",
)(lambda a, b: (2 * a * b + exp(b), a**2 + exp(b)))

partial_slopes.mistake(
    "constant-factor-dropped",
    "∂f/∂a has lost the factor b",
    "A constant that is added disappears. A constant that multiplies stays.",
)(lambda a, b: (2 * a, a**2 + exp(b)))

partial_slopes.mistake(
    "term-dropped",
    "∂f/∂b has no term from exp(b)",
    "Both terms of f hold b, so both have a slope.",
)(lambda a, b: (2 * a * b, a**2))


def two_path_cases(rng: np.random.Generator) -> list[Case]:
    x = sympy.Symbol("x", real=True)
    return formula_cases(rng, [x], (3 * x * sympy.log(x**2 + 1)).diff(x))


two_path_slope = Exercise(
    reference.two_path_slope,
    two_path_cases,
    hints=[
        r"Find the slope on each of the four arrows. For $\partial f / \partial p$, hold $q$ still.",
        r"The path through $p$ gives $\log(q) \cdot 3$. For the other, $\partial f / \partial q = p / q$. "
        "Multiply that by $dq/dx$, and add the two paths.",
    ],
    reread=section("04", "the-chain-rule"),
    symbols=(r"\frac{df}{dx}", "x"),
)
ALL_PATHS = (
    "x reaches f through p and also through q. Each path gives one product, and the products are added."
)


def of_arrows(wrong: Answer) -> Answer:
    """`wrong` gets ∂f/∂p, dp/dx, ∂f/∂q and dq/dx."""
    return lambda x: wrong(log(x**2 + 1), 3, 3 * x / (x**2 + 1), 2 * x)


two_path_slope.mistake("second-path-missing", "only the path through p is counted", ALL_PATHS)(
    of_arrows(lambda f_p, p_x, f_q, q_x: f_p * p_x)
)


two_path_slope.mistake("first-path-missing", "only the path through q is counted", ALL_PATHS)(
    of_arrows(lambda f_p, p_x, f_q, q_x: f_q * q_x)
)


two_path_slope.mistake("paths-multiplied", "the two paths are multiplied", ALL_PATHS)(
    of_arrows(lambda *arrows: np.prod(arrows))
)


two_path_slope.mistake(
    "inner-slope-missing",
    "the path through q stops at q",
    "A path has one slope for each arrow. The slope from x to q is missing.",
)(of_arrows(lambda f_p, p_x, f_q, q_x: f_p * p_x + f_q))


two_path_slope.mistake(
    "constant-factor-dropped",
    "∂f/∂q has lost the factor p",
    "While q moves, p is a constant that multiplies log q. Such a constant stays.",
)(lambda x: 3 * log(x**2 + 1) + 2 * x / (x**2 + 1))
