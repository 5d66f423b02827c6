"""What can be seen in a wrong answer's results, with no look at its code."""

from collections.abc import Sequence

import numpy as np

from cbow_course.grading import evidence
from cbow_course.grading.difference import Finding, form_of, pattern_of, place_of, trait_of
from cbow_course.grading.exercise import Exercise
from cbow_course.grading.structures import structure_fault
from cbow_course.grading.trial import Trial
from cbow_course.grading.values import agree, is_finite, plain, same_shape
from cbow_course.grading.wording import fill, listed, sentences
from cbow_course.language import _

# These say only where the result differs, so any cause takes their place.
VAGUE = (
    None,
    "some-entries-wrong",
    "some-words-wrong",
    "some-results-wrong",
    "wrong-shape",
    "wrong-items",
    "wrong-values",
    "items-missing",
    "items-extra",
)


def shown(trials: Sequence[Trial]) -> Trial:
    """The case on the card."""
    return next((t for t in trials if not t.right), None) or next(t for t in trials if not t.passed)


def wrong_parts(exercise: Exercise, trial: Trial) -> list[int]:
    if len(trial.outcome.parts) != len(trial.expected):
        return []
    pairs = zip(trial.outcome.parts, trial.expected)
    return [i for i, (yours, expected) in enumerate(pairs) if not agree(yours, expected, exercise.tolerance)]


def observations(exercise: Exercise, trials: Sequence[Trial]) -> list[Finding]:
    """What can be seen in the difference, the most telling first."""
    trait, trial = trait_of(trials), shown(trials)
    wrong = wrong_parts(exercise, trial)
    if trial.outcome.error:
        return [trait] if trait else []
    items = structure_fault(exercise, trial)
    if form := form_of(exercise, trial):
        others = (form_of(exercise, each) for each in trials if not each.right and not each.outcome.error)
        if form.id in ("extra-axis", "lost-axis") and any(
            each and each.id == "wrong-shape" for each in others
        ):
            form = Finding("wrong-shape", form.symptom)  # a size of 1 in this case made it look harmless
        form = items if items and form.id in ("wrong-shape", "wrong-type") else form
        return [trait, form] if trait else [form]
    part = wrong[0]
    name = exercise.outputs[part].label
    if not is_finite(trial.outcome.parts[part]):
        symptom = fill(_("{name} holds infinity on the input below"), name=name)
        if np.isnan(trial.outcome.parts[part]).any():
            symptom = fill(_("{name} holds NaN (not a number) on the input below"), name=name)
        cause = _("Look for a division by 0, a log of 0 or of a negative number, or an exp that overflows.")
        broken = Finding("not-finite", symptom, "" if trait else cause, is_guess=True)
        return [trait, broken] if trait else [broken]
    pattern = pattern_of(exercise, trials, part)
    if trait and pattern and pattern.id in ("wrong-order", "imprecise", "wrong-scale"):
        pattern = None  # these say less than the trait does
    findings = [pattern or trait, _some_outputs(exercise, trials)]
    if not pattern:
        findings.append(items or place_of(exercise, trial, part))
    if len(wrong) > 1 and not (pattern or trait):  # the first part alone would mislead
        names = listed(exercise.outputs[i].label for i in wrong)
        shared = Finding(
            None,
            fill(_("{names} are wrong"), names=names),
            _("If they are computed from the same values, look at those first."),
        )
        findings[1] = findings[1] or shared
    return [finding for finding in findings if finding] or [
        Finding(None, fill(_("{name} has the wrong value"), name=name))
    ]


def _some_outputs(exercise: Exercise, trials: Sequence[Trial]) -> Finding | None:
    if any(len(trial.outcome.parts) != len(exercise.outputs) for trial in trials):
        return None
    wrong = {part for trial in trials for part in wrong_parts(exercise, trial)}
    bad = [output.label for i, output in enumerate(exercise.outputs) if i in wrong]
    good = [output.label for i, output in enumerate(exercise.outputs) if i not in wrong]
    if not good:
        return None
    symptom = (
        fill(_("only {names} is wrong"), names=listed(bad))
        if len(bad) == 1
        else fill(_("only {names} are wrong"), names=listed(bad))
    )
    advice = {exercise.outputs[i].alone for i in wrong}
    cause = sentences(
        fill(_("You have {names} right."), names=listed(good)), _(advice.pop()) if len(advice) == 1 else ""
    )
    return Finding("some-results-wrong", symptom, cause)


def left_untouched(exercise: Exercise, trials: Sequence[Trial]) -> Finding | None:
    """An array in which every wrong entry still has its first value: 0, or that before the step."""

    def fits(trial: Trial, part: int) -> bool:
        yours, expected, start = trial.outcome.parts[part], trial.expected[part], exercise.outputs[part].start
        first = 0 if start is None else plain(trial.case.args[start])
        if not (same_shape(yours, expected) and yours.ndim and (yours != first).any()):
            return False
        return agree(yours, np.where(yours == first, first, expected), exercise.tolerance)

    for part in wrong_parts(exercise, shown(trials)):
        if all(fits(trial, part) for trial in trials if trial.outcome.parts[part:]):
            output = exercise.outputs[part]
            symptom = _("some entries of {name} are left at 0, and all the others are right")
            if output.start is not None:
                symptom = _("some entries of {name} never move, and all the others are right")
            return Finding("entries-left-out", fill(symptom, name=output.label))
    return None


def changed_argument(exercise: Exercise, trials: Sequence[Trial]) -> Finding | None:
    positions = sorted({i for trial in trials for i in trial.outcome.changed})
    if not positions:
        return None
    names = dict(enumerate(evidence.parameters(exercise.reference)))
    return Finding(
        "changed-argument",
        fill(_("it changes its argument {names}"), names=listed(names.get(i, i + 1) for i in positions)),
        _(
            "The caller still needs the old values. `b = a` makes no copy, so `b -= ...` and `b[i] = "
            "...` change a too."
        ),
    )
