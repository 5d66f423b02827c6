"""Recognise a known mistake by its behaviour."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cbow_course.grading.exercise import Exercise, Mistake
from cbow_course.grading.trial import Trial, try_case
from cbow_course.grading.values import agree, is_finite


def known_mistake(exercise: Exercise, trials: Sequence[Trial]) -> Mistake | None:
    """The mistake that behaves like the answer on every case, or the only one that explains its numbers."""
    # An answer can have a second fault, such as an overflow, that leaves some cases with no numbers.
    numbers = sorted(filter(_has_numbers, trials), key=lambda trial: trial.passed)
    rest = [trial for trial in trials if not _has_numbers(trial)]
    explaining: dict[str, Mistake] = {}
    for mistake in exercise.mistakes:
        alike = _shared_failures(exercise, mistake, numbers)
        if alike is None:
            continue
        more = _shared_failures(exercise, mistake, rest)
        if more is not None and alike + more > 0:
            return mistake
        if alike > 1:
            explaining.setdefault(mistake.id, mistake)
    return next(iter(explaining.values())) if len(explaining) == 1 else None


def nearly_known(exercise: Exercise, trials: Sequence[Trial]) -> Mistake | None:
    """A mistake that gives the wrong results of four cases in five. The others may differ only in ties."""
    failed = [trial for trial in trials if not trial.right]
    for mistake in exercise.mistakes if failed[4:] else ():
        if sum(bool(_shared_failures(exercise, mistake, [each])) for each in failed) >= 0.8 * len(failed):
            return mistake
    return None


def may_be_chance(exercise: Exercise, trials: Sequence[Trial]) -> bool:
    """A hand calculation has one case and room for rounding, so another fault can come near a known one."""
    if trials[0].case.args or trials[0].outcome.error:
        return False
    size = max(1, *(np.abs(part).max() for part in trials[0].expected))  # rounding does not grow with it
    return not known_mistake(replace(exercise, tolerance=exercise.tolerance / 2 / size), trials)


def _shared_failures(exercise: Exercise, mistake: Mistake, trials: Sequence[Trial]) -> int | None:
    """On how many cases the mistake gives the answer's wrong result. None if they differ on any case."""
    count = 0
    for yours in trials:
        known = try_case(exercise, mistake.wrong, yours.case, yours.expected)
        if bool(yours.outcome.error) != bool(known.outcome.error):
            return None
        if yours.outcome.error:  # no evidence either way: quite different faults raise the same exception
            continue
        same_values = agree(yours.outcome.parts, known.outcome.parts, exercise.tolerance)
        if not same_values or not set(known.outcome.changed) <= set(yours.outcome.changed):
            return None
        count += not known.passed
    return count


def _has_numbers(trial: Trial) -> bool:
    return not trial.outcome.error and all(map(is_finite, trial.outcome.parts))
