"""How an answer depends on its arguments: one that it never reads, or a kind of input on which it fails."""

import dis
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from types import FunctionType
from typing import Any

import numpy as np

from cbow_course.grading.difference import Finding
from cbow_course.grading.evidence import parameters
from cbow_course.grading.exercise import Answer, Exercise
from cbow_course.grading.observations import shown
from cbow_course.grading.scope import functions_of
from cbow_course.grading.trial import Trial, try_case
from cbow_course.grading.values import is_numeric, plain
from cbow_course.grading.wording import listed
from cbow_course.language import N_, _


def ignored_arguments(exercise: Exercise, answer: Answer, trials: Sequence[Trial]) -> Finding | None:
    functions, names = functions_of(answer), parameters(exercise.reference)
    if isinstance(answer, type) or len(functions) != 1 or functions[0].__code__.co_argcount != len(names):
        return None
    unread = set(_unread(functions[0])) - set(_unread(functions_of(exercise.reference)[0]))
    ignored = [
        f"`{names[i]}`" for i in sorted(unread) if any(_matters(exercise, t, i, names) for t in trials)
    ]
    if isinstance(shown(trials).outcome.error, NameError) or not ignored or len(ignored) == len(names) > 1:
        return None
    if len(ignored) > 1:
        symptom, cause = _("it never uses its arguments {names}"), _("The right result changes with them.")
    else:
        symptom, cause = _("it never uses its argument {names}"), _("The right result changes with it.")
    return Finding("ignored-argument", symptom.format(names=listed(ignored)), cause)


def _unread(function: FunctionType) -> Iterator[int]:
    code, read = function.__code__, set(function.__code__.co_cellvars)
    for instruction in dis.get_instructions(code):
        if "LOAD_FAST" in instruction.opname:  # some instructions load two variables
            read |= set(instruction.argval) if isinstance(instruction.argval, tuple) else {instruction.argval}
    return (i for i, name in enumerate(code.co_varnames[: code.co_argcount]) if name not in read)


def _matters(exercise: Exercise, trial: Trial, i: int, names: Sequence[str]) -> bool:
    """Whether the reference gives another result when only this argument changes."""
    args = trial.case.args
    if len(args) != len(names):  # the exercise makes the arguments itself
        return True
    other = _other(args[i])
    if other is None:
        return True  # a function, a model or a generator, which the reference uses
    case = replace(trial.case, args=(*args[:i], other, *args[i + 1 :]))
    return not try_case(exercise, exercise.reference, case, trial.expected).right


def _other(value: Any) -> Any:
    if isinstance(value, int | float):
        return 2 * value + 33
    if isinstance(value, np.ndarray):
        return np.ones_like(value) if value.dtype.kind in "bi" else value + 0.5
    return None


PROPERTIES: dict[str, Callable[[Any], Any]] = {
    N_("it fails only when `{name}` is empty"): lambda a: a.size == 0,
    N_("it fails only when `{name}` is a matrix"): lambda a: a.ndim == 2,
    N_("it fails only when `{name}` is 0"): lambda a: a.ndim == 0 and a == 0,
    N_("it fails only when `{name}` is 1"): lambda a: a.ndim == 0 and a == 1,
    N_("it fails only when `{name}` is negative"): lambda a: a.ndim == 0 and a < 0,
    N_("it fails only when `{name}` has a single entry"): lambda a: a.shape == (1,),
    N_("it fails only when `{name}` holds a 0"): lambda a: a.ndim > 0 and (a == 0).any(),
    N_("it fails only when `{name}` is not square"): lambda a: a.ndim == 2 and a.shape[0] != a.shape[1],
}


def hard_input(exercise: Exercise, trials: Sequence[Trial]) -> Finding | None:
    """The one property of an argument that all failing cases have, and no others."""
    names, failing = parameters(exercise.reference), [not trial.right for trial in trials]
    if min(sum(failing), len(trials) - sum(failing)) < 2 or len(names) != len(trials[0].case.args):
        return None
    found = [
        _(symptom).format(name=name)
        for i, name in enumerate(names)
        for symptom, holds in PROPERTIES.items()
        if failing == [is_numeric(a := plain(trial.case.args[i])) and bool(holds(a)) for trial in trials]
    ]
    return Finding("fails-on-some-input", found[0]) if len(found) == 1 else None
