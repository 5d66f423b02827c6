"""Choosing a rate, and error bars."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from cbow_course.arrays import Matrix, Vector
from cbow_course.checks.common import INTEGERS, numbers
from cbow_course.grading.exercise import Case, Exercise, Output, Trait
from cbow_course.language import _
from cbow_course.reference import the_missing_factor as reference
from cbow_course.support.sections import section

NAN = np.nan
DIVERGED = Trait(
    "fails-with-diverged-runs",
    "a result is NaN",
    "A comparison cannot detect NaN, and argmax takes a NaN for the maximum. Rule such rows out.",
)


def rate_cases(rng: np.random.Generator) -> Iterator[Case]:
    tables: list[list[list[float]]] = [
        [[40, 42], [47, 45], [30, 49]],  # the best single run is not in the best row
        [[44, 42], [45, 46], [38, 58], [20, 22]],
        [[50, 50, 20], [30, 45, 60], [41, 43, 42]],  # nor is the best median
        [[40, 42], [47, 45], [NAN, NAN]],
        [[NAN, 60], [41, 40], [45, 44]],
        [[-3, -2], [NAN, NAN], [-5, -4]],
        [[31], [35], [39]],
        [[35, 36, 30]],
    ]
    for table in tables:
        results = np.array(table) + np.round(0.3 * numbers(rng, *np.shape(table)), 1)
        rates = np.sort(rng.choice(np.arange(1, 19), len(table), replace=False)) / 20
        about = _("rates {rates} and results {results}").format(
            rates=rates.tolist(), results=results.round(1).tolist()
        )
        yield Case((rates, results), about, traits=(DIVERGED,) if np.isnan(results).any() else ())


best_rate = Exercise(
    reference.best_rate,
    rate_cases,
    hints=[
        "First get one number for each rate: the mean of its row. What is the mean of a row with a NaN?",
        "That mean is NaN, which marks just the rows to skip. `np.nanargmax` gives the position of the best "
        "other row. Return the rate at that position.",
    ],
    reread=section("x5", "give-each-rule-its-best-rate"),
    outputs=(Output("the rate"),),
)


def wrong_summary(id: str, symptom: str, cause: str, summary: Callable[[Matrix], Vector]) -> None:
    """Register an answer that picks the row with the highest `summary`."""
    best_rate.mistake(id, symptom, cause)(lambda rates, results: rates[np.nanargmax(summary(results))])


ALL_SEEDS = "Judge a rate by the mean of all its seeds."
for best in partial(np.max, axis=1), partial(np.nanmax, axis=1):
    wrong_summary(
        "best-single-run", "the best single run decides", f"One run can be lucky. {ALL_SEEDS}", best
    )
wrong_summary(
    "wrong-axis",
    "the means are taken down the columns",
    "Each rate needs the mean of its own row.",
    lambda r: r.mean(0),
)
wrong_summary("first-seed-only", "only the first seed counts", ALL_SEEDS, lambda r: r[:, 0])
wrong_summary("median-for-mean", "the median decides", ALL_SEEDS, lambda r: np.median(r, axis=1))
wrong_summary(
    "lowest-chosen",
    "the lowest mean wins",
    "These are scores, not losses: higher is better.",
    lambda r: -r.mean(1),
)
wrong_summary(
    "diverged-runs-ignored",
    "a rate wins although one of its runs diverged",
    "Leaving out the failed runs makes an unsafe rate look good. One NaN rules out its whole row.",
    lambda r: np.nanmean(r, axis=1),
)
wrong_summary(
    "nan-as-zero",
    "a diverged rate wins when the other results are negative",
    "Results may be below 0, so 0 cannot stand for the worst one. Rule the row out.",
    lambda r: np.nan_to_num(r.mean(1)),
)
best_rate.mistake("nan-wins", "a rate that diverged is chosen", DIVERGED.cause)(
    lambda rates, results: rates[np.argmax(results.mean(1))]
)
best_rate.mistake("index-for-rate", "this is the row's number", "Return the rate that belongs to that row.")(
    lambda rates, results: np.nanargmax(results.mean(1))
)
best_rate.mistake("score-for-rate", "this is the best mean", "Return the rate that reached it.")(
    lambda rates, results: np.nanmax(results.mean(1))
)


def value_cases(rng: np.random.Generator) -> Iterator[Case]:
    for values in [
        np.round(45 + 4 * numbers(rng, 3), 1),
        np.array([1.5, -2.5]),
        np.round(3 * numbers(rng, 10), 1),
        np.array([4, 7, 7, 1, 9]),
        np.full(4, 2.5),
    ]:
        traits = (INTEGERS,) if values.dtype.kind == "i" else ()
        yield Case(
            (values,), _("the values {values}").format(values=values.tolist()), {"n": len(values)}, traits
        )


mean_and_error = Exercise(
    reference.mean_and_error,
    value_cases,
    hints=[
        r"Find the mean, then $\sigma$ from the squared distances to it, then the standard error.",
        "`values.std()` divides by n. `values.std(ddof=1)` divides by n − 1. Then one step is left.",
    ],
    reread=section("x5", "error-bars"),
    outputs=(Output("the mean"), Output("the standard error")),
    tolerance=1e-5,
)


def pair_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, gap, k in [(3, 2, 4.3), (5, -3, 2.78), (2, 1, 12.71), (10, 0, 2.26), (4, 1, 1)]:
        luck = 45 + 6 * numbers(rng, n)  # shared by both runs of a seed
        a, b = np.round(luck + gap + np.linspace(-1, 1, n) ** 3, 1), np.round(luck + 0.4 * numbers(rng, n), 1)
        yield Case(
            (a, b, k),
            _("a = {a}, b = {b} and k = {k}").format(a=a.tolist(), b=b.tolist(), k=k),
            {"n": n, "k": k},
        )


paired_interval = Exercise(
    reference.paired_interval,
    pair_cases,
    hints=[
        "Subtract first, seed by seed. After that you have only one list of numbers.",
        "Give the differences to `mean_and_error`. Go k errors down from the mean, and k errors up.",
    ],
    reread=section("x5", "compare-seed-by-seed"),
    outputs=(Output("low"), Output("high")),
    tolerance=1e-4,
)


def around(mean: float, half_width: float) -> tuple[float, float]:
    return mean - half_width, mean + half_width


def wrong_error(id: str, symptom: str, cause: str, error: Callable[[Vector], Any]) -> None:
    """Register a wrong standard error, for both exercises that need one."""
    mean_and_error.mistake(id, symptom, cause)(lambda x: (x.mean(), error(x)))
    paired_interval.mistake(id, symptom, cause, mean_and_error.reread)(
        lambda a, b, k: around((a - b).mean(), k * error(a - b))
    )


wrong_error(
    "n-for-n-minus-1",
    "the squared distances are divided by n",
    "The formula divides them by n − 1. NumPy's std divides by n, unless you tell it otherwise.",
    lambda x: x.std() / len(x) ** 0.5,
)
for ddof in 1, 0:
    wrong_error(
        "deviation-for-error",
        "the standard deviation stands in for the standard error",
        "σ is the spread of single runs. The mean of n runs varies less.",
        partial(np.std, ddof=ddof),
    )
wrong_error(
    "root-of-n-missing",
    "σ is divided by n",
    "The error falls only with the square root of n.",
    lambda x: x.std(ddof=1) / len(x),
)
wrong_error(
    "variance-for-deviation",
    "σ² is used in place of σ",
    "Take the square root, so that the error has the same unit as the values.",
    lambda x: x.var(ddof=1) / len(x) ** 0.5,
)
wrong_error(
    "n-minus-1-twice",
    "σ is divided by the root of n − 1",
    "n − 1 belongs only inside σ. The standard error uses n itself.",
    lambda x: x.std(ddof=1) / (len(x) - 1) ** 0.5,
)


def error_of(values: Vector) -> float:
    return reference.mean_and_error(values)[1]


for combine in (np.hypot, np.add, np.subtract):
    paired_interval.mistake(
        "pairing-ignored",
        "the errors of a and b are found separately",
        "Two runs with one seed share their luck. Subtract seed by seed first, so that it cancels.",
    )(lambda a, b, k, combine=combine: around((a - b).mean(), k * combine(error_of(a), error_of(b))))
paired_interval.mistake("difference-reversed", "this is the interval for b − a", "Subtract b from a.")(
    lambda a, b, k: reference.paired_interval(b, a, k)
)
paired_interval.mistake(
    "absolute-differences", "the differences have lost their signs", "The sign says which rule won. Keep it."
)(lambda a, b, k: reference.paired_interval(abs(a - b), 0 * b, k))
paired_interval.mistake(
    "factor-missing", "the interval reaches one standard error to each side", "It must reach k of them."
)(lambda a, b, k: reference.paired_interval(a, b, 1))
for fixed in (1.96, 2, 2.78):
    paired_interval.mistake(
        "fixed-factor",
        "the factor is always the same",
        "Use the argument k: it depends on the number of seeds.",
    )(lambda a, b, k, fixed=fixed: reference.paired_interval(a, b, fixed))
