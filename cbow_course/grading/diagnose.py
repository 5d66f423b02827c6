"""Turn failed trials into a verdict that says what happened, why, and where to look."""

import inspect
from collections.abc import Container, Sequence

from cbow_course.grading import evidence
from cbow_course.grading.causes import causes
from cbow_course.grading.difference import Finding
from cbow_course.grading.exercise import Answer, Exercise, Section, Wrong
from cbow_course.grading.observations import shown, wrong_parts
from cbow_course.grading.raised import explain
from cbow_course.grading.scope import namespace_of, reach
from cbow_course.grading.trial import Trial
from cbow_course.grading.values import is_numeric, plain
from cbow_course.grading.verdict import Status, Verdict
from cbow_course.grading.wording import as_sentence, fill, sentences
from cbow_course.language import N_, _, heading_in
from cbow_course.support.sections import lesson_name

USE_ARGUMENTS = N_("An answer takes its data from its arguments. In a hand calculation, type the numbers.")


def diagnose(
    exercise: Exercise, answer: Answer, trials: Sequence[Trial], exercises: Container[str]
) -> Verdict:
    trial = shown(trials)
    raised = trial.outcome.error is not None and not isinstance(trial.outcome.error, Wrong)
    if finding := _misread_arguments(exercise, answer, trials):
        findings = [finding, *([explain(trial.outcome.error)] if trial.outcome.error and raised else [])]
    else:
        findings = causes(exercise, answer, trials, exercises)

    first, *others = findings
    wrong = wrong_parts(exercise, trial)
    part = first.part if first.part in wrong else next(iter(wrong), None)
    notes = [first.cause, *(sentences(as_sentence(other.symptom), other.cause) for other in others)]
    status: Status = "error" if raised else "wrong"
    return Verdict(
        exercise.name,
        status,
        first.symptom,
        first.id,
        (*filter(None, notes), where_to_look(exercise.name, first.reread or exercise.reread)),
        evidence.failing_call(exercise, trial, part, namespace_of(answer)),
        None if part is None else evidence.mismatch(exercise, trial, part),
        next((each.latex for each in findings if each.latex), ""),
        first.reread or exercise.reread,
        trial.case.about,
    )


def where_to_look(name: str, section: Section) -> str:
    lesson, heading = section
    advice = _('Reread "{heading}" in {lesson}, or call hint({name}).')
    return fill(advice, heading=heading_in(lesson, heading), lesson=lesson_name(lesson), name=name)


def _misread_arguments(exercise: Exercise, answer: Answer, trials: Sequence[Trial]) -> Finding | None:
    """The answer takes other arguments than the exercise passes, or takes its data from somewhere else."""
    try:
        signature = inspect.signature(answer)
    except (TypeError, ValueError):
        return None
    wanted, yours = evidence.parameters(exercise.reference), list(signature.parameters)
    call = _("The check calls {name}({arguments}), with the arguments in this order.").format(
        name=exercise.name, arguments=", ".join(wanted)
    )
    try:
        signature.bind(*wanted)
    except TypeError:
        return Finding(
            "wrong-signature", _("it takes ({arguments})").format(arguments=", ".join(yours)), call
        )
    if yours != wanted and sorted(yours) == sorted(wanted):
        return Finding("arguments-reordered", _("its arguments are in another order"), call)
    if not wanted or answer.__module__ == exercise.cases.__module__:
        return None
    stand_ins = {*wanted, *(size for trial in trials for size in trial.case.sizes)}
    for name, value in reach(answer).items():
        if not callable(value) and is_numeric(data := plain(value)) and (data.ndim or name in stand_ins):
            return Finding(
                "notebook-global",
                _("it reads the notebook's variable {name}").format(name=name),
                _(USE_ARGUMENTS),
            )
    return None
