"""Grade one live function or class."""

import dis
import inspect
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from types import FrameType
from typing import Any

from cbow_course.grading import evidence
from cbow_course.grading.diagnose import diagnose, where_to_look
from cbow_course.grading.exercise import Answer, Exercise, Wrong
from cbow_course.grading.scope import functions_of, namespace_of, reach
from cbow_course.grading.trial import cases_of, contained, on_each_call, try_case
from cbow_course.grading.verdict import Verdict, not_attempted
from cbow_course.language import _

PACKAGE = __name__.partition(".")[0]


@dataclass(frozen=True)
class Course:
    notebooks: Mapping[str, str]  # each exercise, in order, and the path of its notebook
    exercise: Callable[[str], Exercise]


@contextmanager
def _one_thread() -> Iterator[None]:
    """The cases are tiny, and on a busy computer torch's threads spend their time waiting for each other."""
    torch = sys.modules.get("torch")
    threads = torch.get_num_threads() if torch else 1
    if torch and threads > 1:
        torch.set_num_threads(1)
    try:
        yield
    finally:
        if torch and threads > 1:
            torch.set_num_threads(threads)


@_one_thread()
def judge(course: Course, name: str, answer: Answer, seed: int = 0) -> Verdict:
    """The verdict on an answer. If it fails because another answer that it calls does, point at that one."""
    exercise = course.exercise(name)
    verdict = _judge_alone(course, exercise, answer, seed)
    if verdict.passed or verdict.status == "todo" or verdict.mistake == "earlier-answer":
        return verdict
    faulty = [
        other
        for other, value in reach(answer).items()
        if other in course.notebooks
        and other != name
        and callable(value)
        and value is not answer
        and not _judge_alone(course, course.exercise(other), value, seed).passed
    ]
    if not faulty:
        return verdict
    first = next(other for other in course.notebooks if other in faulty)
    with _replaced(namespace_of(answer), {other: course.exercise(other).reference for other in faulty}):
        mended = _judge_alone(course, exercise, answer, seed)
    if mended.passed:
        blamed = earlier_answer(
            name, first, notes=[_("With a right {first}, {name} passes.").format(first=first, name=name)]
        )
        return replace(blamed, status=verdict.status)
    own = mended if mended.status == "wrong" else verdict
    return replace(
        own,
        notes=(
            *own.notes,
            _("It also calls {first}, which does not pass its own check.").format(first=first),
        ),
    )


def earlier_answer(name: str, other: str, symptom: str = "", notes: Sequence[str] = ()) -> Verdict:
    """The `symptom` has a place for {other}."""
    symptom = (symptom or _("it calls {other}, which is not right yet")).format(other=other)
    advice = _("Go back to {other}, make check({other}) pass, then check {name} again.").format(
        other=other, name=name
    )
    return Verdict(name, "error", symptom, "earlier-answer", (*notes, advice))


def calls_reference(name: str) -> Verdict:
    note = _("That is the course's own solution. Write the steps yourself.")
    return Verdict(name, "wrong", _("it uses the reference"), "calls-reference", (note,))


def _judge_alone(course: Course, exercise: Exercise, answer: Answer, seed: int) -> Verdict:
    name = exercise.name
    first, *rest = cases_of(exercise, seed)
    with _watching(exercise.reference) as calls:
        trials = [try_case(exercise, answer, *first)]
    if calls or exercise.reference in getattr(answer, "__mro__", ())[1:]:
        return calls_reference(name)
    trials += [try_case(exercise, answer, *pair) for pair in rest]
    if all(trial.passed for trial in trials):
        return _probe(exercise, answer) or Verdict(name, "passed", _("passed"))

    errors = [trial.outcome.error for trial in trials]
    for error in errors:
        missing = error.name if isinstance(error, NameError) else evidence.stub_reached(error)
        if missing and missing != name and missing in course.notebooks:
            symptom = _("it calls {other}, which is not written yet, or whose cell has not been run")
            return earlier_answer(name, missing, symptom)
    if all(map(evidence.stub_reached, errors)):
        if not inspect.isclass(answer) and _has_begun(answer):
            note = _(
                "Your lines run, then reach `raise NotImplementedError`. "
                "Finish the code, and take that line out."
            )
            return Verdict(name, "todo", _("it is not finished"), "unfinished", (note,))
        return not_attempted(
            name, _("Put your code in place of `raise NotImplementedError`, and run the cell.")
        )
    return diagnose(exercise, answer, trials, course.notebooks)


def _has_begun(answer: Answer) -> bool:
    """Whether it has variables of its own, as a stub has not."""
    steps = [step.opname for function in functions_of(answer) for step in dis.get_instructions(function)]
    return sum("STORE_FAST" in step for step in steps) > steps.count("IMPORT_NAME")


def _probe(exercise: Exercise, answer: Answer) -> Verdict | None:
    if exercise.probe:
        try:
            with contained():
                exercise.probe(answer)
        except Wrong as fault:
            notes = (fault.cause, where_to_look(exercise.name, exercise.reread))
            line = evidence.learners_line(fault.__cause__ or fault, namespace_of(answer))
            return Verdict(
                exercise.name,
                "wrong",
                fault.symptom,
                fault.id,
                notes,
                "\n".join(line),
                reread=exercise.reread,
            )
        except (Exception, SystemExit) as error:
            symptom = _("it raised {error}").format(error=evidence.describe(error))
            line = evidence.learners_line(error, namespace_of(answer))
            return Verdict(exercise.name, "error", symptom, evidence="\n".join(line))
    return None


@contextmanager
def _watching(reference: Answer) -> Iterator[list[FrameType]]:
    """Collect the calls of the reference that come from outside the course."""
    calls = []
    code = None if inspect.isclass(reference) else inspect.unwrap(reference).__code__

    def watch(frame: FrameType, event: str, arg: Any) -> None:
        if event == "call" and frame.f_code is code and (caller := frame.f_back):  # noqa: SIM102
            if not caller.f_globals.get("__name__", "").startswith((f"{PACKAGE}.", "torch.")):
                calls.append(caller)

    with on_each_call(watch):
        yield calls


@contextmanager
def _replaced(namespace: dict[str, Any], values: dict[str, Any]) -> Iterator[None]:
    old = {name: namespace[name] for name in values}
    namespace.update(values)
    try:
        yield
    finally:
        namespace.update(old)
