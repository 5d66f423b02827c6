"""Find known mistakes in an answer that has more than one fault."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from cbow_course.grading.exercise import Exercise, Mistake
from cbow_course.grading.trial import Trial, try_case
from cbow_course.grading.values import agree, is_finite, is_numeric, plain, same_shape

Results = dict[tuple[int, int, int], Any]  # by case, output and entry


def known_parts(exercise: Exercise, trials: Sequence[Trial]) -> list[Mistake]:
    """Two mistakes that together give the results, or one that gives a good share of them exactly."""
    tolerance = exercise.tolerance
    trials = [
        *[t for t in trials if not t.right][:4],
        *[t for t in trials if t.right][:2],
    ]  # enough, and quick
    yours = _results(exercise, trials, [trial.outcome.parts for trial in trials])
    right = _results(exercise, trials, [trial.expected for trial in trials])
    wrong = {key for key in yours.keys() & right.keys() if not agree(yours[key], right[key], tolerance)}
    known = {}
    for mistake in exercise.mistakes if wrong else ():
        runs = [try_case(exercise, mistake.wrong, trial.case, trial.expected) for trial in trials]
        known[mistake] = _results(exercise, trials, [run.outcome.parts for run in runs])

    def together(a: Results, b: Results, product: bool) -> bool:
        for key in sorted(yours, key=lambda key: key not in wrong):
            x, y, z = a.get(key), b.get(key), right.get(key)
            if not (same_shape(x, z) and same_shape(y, z)):
                return False
            with np.errstate(all="ignore"):
                both = np.where(z == 0, x + y, x * y / z) if product else x + y - z  # type: ignore[operator]
            if not agree(yours[key], np.asarray(both), 2 * tolerance):
                return False
        return True

    showing = [mistake for mistake, results in known.items() if not _same(results, right, tolerance)]
    # Two mistakes can add up to a third. And any two would explain zeros, if one of them gave zeros.
    is_one = any(yours.keys() <= known[m].keys() and _same(known[m], yours, tolerance) for m in showing)
    has_numbers = any(np.any(yours[key]) for key in wrong if is_numeric(yours[key]))
    if len(trials) > 2 and len(wrong) > 2 and has_numbers and not is_one:
        for a, b in combinations(showing, 2):
            if a.id != b.id and (together(known[a], known[b], False) or together(known[a], known[b], True)):
                return [a, b]

    def evidence(results: Results) -> tuple[int, int]:
        """How many results it explains, then how few it spoils besides."""
        shared = results.keys() & yours.keys()
        spoilt = {key for key in shared if not agree(results[key], right.get(key), tolerance)}
        same = [key for key in spoilt if agree(yours[key], results[key], tolerance)]
        # It is not there if the answer is right where it would show. One whole number may agree by luck.
        is_there = spoilt <= wrong and sum(_is_telling(yours[key]) for key in same) >= 2
        return (len(same), -len(spoilt)) if is_there and 2 * len(same) >= len(spoilt) else (0, 0)

    scores = {mistake: evidence(results) for mistake, results in known.items()}
    best = [mistake for mistake, score in scores.items() if score == max(scores.values()) != (0, 0)]
    return best[:1] if len({mistake.id for mistake in best}) == 1 else []


def known_in_disguise(exercise: Exercise, trials: Sequence[Trial]) -> tuple[Mistake, float | None] | None:
    """A mistake that gives the results but for a constant factor, or (with None) but for a transpose."""
    if len(trials) < 3 or len(exercise.outputs) > 1:
        return None
    trials, tolerance = trials[:6], exercise.tolerance
    yours: list[Any] = [next(iter(trial.outcome.parts), None) for trial in trials]

    def fits(values: Sequence[Any]) -> list[float | None]:
        if not all(is_numeric(each) and is_finite(each) for each in [*yours, *values]):
            return []
        k = float(yours[0].sum() / values[0].sum()) if values[0].sum() else 0
        varies = sum(_is_telling(each) and not agree(each, yours[0], 0) for each in yours) > 1
        forms = {k: [np.asarray(k * each) for each in values], None: [each.T for each in values]}
        return [key for key, form in forms.items() if varies and agree(yours, form, tolerance)]

    if fits([trial.expected[0] for trial in trials]):
        return None
    for mistake in exercise.mistakes:
        runs = [try_case(exercise, mistake.wrong, trial.case, trial.expected) for trial in trials]
        for factor in fits([next(iter(run.outcome.parts), None) for run in runs]):
            if factor is not None or same_shape(yours[0].T, trials[0].expected[0]):
                return mistake, factor
    return None


def known_but_rounded(exercise: Exercise, trials: Sequence[Trial]) -> Mistake | None:
    """A mistake that gives several numbers of a hand calculation, to two decimals."""
    trial = trials[0]
    if trial.case.args or sum(np.size(part) for part in trial.outcome.parts if is_numeric(part)) < 2:
        return None
    for mistake in exercise.mistakes:
        parts = try_case(exercise, mistake.wrong, trial.case, trial.expected).outcome.parts
        if agree(trial.outcome.parts, [np.asarray(p.round(2)) for p in parts if is_numeric(p)], 1e-9):
            return mistake
    return None


def _same(a: Results, b: Results, tolerance: float) -> bool:
    return all(agree(a[key], b[key], tolerance) for key in a.keys() & b.keys())


def _is_telling(value: Any) -> bool:
    if not is_numeric(value):
        return bool(value) if isinstance(value, list | dict | str) else False
    return bool(np.any(value % 1) or (value.size > 2 and value.any()))


def _results(exercise: Exercise, trials: Sequence[Trial], parts: Sequence[list[Any]]) -> Results:
    """A step stands for new weights. With one case, each entry is a result of its own."""
    found: Results = {}
    for i, (trial, values) in enumerate(zip(trials, parts)):
        for j, (output, value) in enumerate(
            zip(exercise.outputs, values) if len(values) == len(trial.expected) else ()
        ):
            if output.start is not None and same_shape(value, trial.expected[j]):
                value = value - plain(trial.case.args[output.start])
            if len(trials) == 1 and is_numeric(value):
                found |= {(i, j, k): np.array(entry) for k, entry in enumerate(value.ravel())}
            elif is_finite(value):
                found[i, j, 0] = value
    return found
