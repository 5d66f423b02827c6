"""Lay out a failing call, or an exception, for the learner to read."""

import dis
import inspect
import linecache
import re
import traceback
from collections.abc import Sequence
from types import FrameType
from typing import Any

from cbow_course.grading import numba_errors
from cbow_course.grading.exercise import Exercise, call
from cbow_course.grading.trial import Trial
from cbow_course.grading.values import close, column_width, plain, same_shape, show
from cbow_course.grading.verdict import Mismatch, Stack
from cbow_course.grading.wording import columns, fill, padded
from cbow_course.language import _


def parameters(function: Any) -> list[str]:
    return list(inspect.signature(function).parameters)


def failing_call(exercise: Exercise, trial: Trial, part: int | None, namespace: dict[str, Any]) -> str:
    """The arguments, then the learner's line that raised, or one output beside its expected value."""
    case, outcome = trial.case, trial.outcome
    names = parameters(exercise.reference)
    # An exercise with its own `run` may take other arguments than the answer does.
    rows = list(zip(names, map(show, map(plain, case.args)))) if len(names) == len(case.args) else []
    lines = [_row(*row) for row in rows]
    if outcome.error:
        lines += ["", *learners_line(outcome.error, namespace)]
    elif part is not None:
        yours, expected = outcome.parts[part], trial.expected[part]
        digits = 4 if show(yours) != show(expected) else 9
        lines += (
            ["", _("{output}:").format(output=exercise.outputs[part].label)]
            if len(exercise.outputs) > 1 or exercise.run is not call  # it may not be what the answer returns
            else [""]
        )
        # With no arguments, the expected value is the whole solution.
        width = max(column_width(yours, digits), column_width(expected, digits)) if case.args else 0
        shown = (show(yours, digits, width), show(expected, digits, width))
        lines += _beside(*shown) if case.args else [_row(_("yours"), shown[0])]
    if outcome.printed:
        lines += ["", _row(_("printed"), outcome.printed.rstrip())]
    if case.about:
        lines.insert(0, fill(_("With {about}:") if any(lines) else _("With {about}"), about=case.about))
    return "\n".join(lines).strip("\n")


def _beside(yours: str, expected: str) -> list[str]:
    """Two matrices side by side if they fit. Anything else is easier to compare one above the other."""
    left, right = [_("yours"), *yours.splitlines()], [_("expected"), *expected.splitlines()]
    width = max(map(columns, left)) + 4
    if len(left) != len(right) or len(left) < 3 or width + max(map(columns, right)) > 90:
        return [_row(_("yours"), yours), _row(_("expected"), expected)]
    return [padded(a, width) + b for a, b in zip(left, right)]


def _row(label: str, text: str) -> str:
    return padded(label, 9) + " " + text.replace("\n", "\n" + " " * (max(columns(label), 9) + 1))


def mismatch(exercise: Exercise, trial: Trial, part: int) -> Mismatch | None:
    output, yours, expected = exercise.outputs[part], trial.outcome.parts[part], trial.expected[part]
    if not (trial.case.args and same_shape(yours, expected) and yours.ndim == 2):
        return None
    if not 0 < min(yours.shape) <= max(yours.shape) <= 16:
        return None
    labels = [tuple(map(str, range(length))) for length in yours.shape]
    if output.word_axis is not None and len(trial.case.words) == yours.shape[output.word_axis]:
        labels[output.word_axis] = tuple(trial.case.words)
    wrong = ~close(yours, expected, exercise.tolerance)
    if output.start is None:
        return Mismatch(output.label, yours, expected, wrong, *labels)
    start = plain(trial.case.args[output.start])
    return Mismatch(
        fill(_("the step in {name}, new − old"), name=output.label),
        yours - start,
        expected - start,
        wrong,
        *labels,
    )


def describe(error: BaseException) -> str:
    """ "ValueError: its first lines"."""
    return " ".join(traceback.format_exception_only(error)[-1].split())[:300]


def learners_line(error: BaseException, namespace: dict[str, Any] | None = None) -> list[str]:
    """The last line of the learner's own code that ran, and the shapes of the arrays in it."""
    first = error.__cause__ or error
    if numba_errors.is_from_numba(first) and (lines := numba_errors.learners_line(first)):
        return lines
    if not (frames := _learners_frames(error, namespace)):
        return []
    frame, number = frames[-1]
    line = linecache.getline(frame.f_code.co_filename, number).strip()
    lines = [_place(frame.f_code.co_name, number), *([f"    {line}"] if line else [])]
    return [*lines, *_shapes(frame, line)]


def learners_stack(error: BaseException) -> Stack:
    """Where each of the learner's functions stood when it was stopped."""
    frames = [(frame.f_code, number) for frame, number in reversed(_learners_frames(error, None))]
    return stack([(code.co_name, n, linecache.getline(code.co_filename, n)) for code, n in frames])


def stack(places: Sequence[tuple[str, int, str]]) -> Stack:
    """Each (function, line number, line), from the innermost call outwards. A recursion is shown once."""
    shown: dict[str, str] = {}
    for function, number, line in places:
        shown.setdefault(function, f"{_place(function, number)}\n    {line.strip()}")
    return Stack(tuple(shown), "\n".join(shown.values()))


def _place(function: str, number: int) -> str:
    return _("In {function}, line {number}:").format(function=function, number=number)


def _learners_frames(error: BaseException, namespace: dict[str, Any] | None) -> list[tuple[FrameType, int]]:
    return [
        (frame, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace or frame.f_code.co_filename.startswith("<cell ")
    ]


def local_names(error: BaseException) -> list[str]:
    """The variables of the function that raised."""
    frame = list(traceback.walk_tb(error.__traceback__))[-1][0]
    return [name for name in frame.f_locals if name.isidentifier()]


def _shapes(frame: FrameType, line: str) -> list[str]:
    used = set(re.findall(r"\w+", line))
    return [
        fill(_("{name} has shape {shape}"), name=name, shape=tuple(value.shape))
        for name, value in frame.f_locals.items()
        if (name in used or not line) and isinstance(getattr(value, "shape", None), tuple) and value.shape
    ]


def stub_reached(error: BaseException | None) -> str | None:
    """The function whose `raise NotImplementedError` ran. Libraries raise it too, for other reasons."""
    if not isinstance(error, NotImplementedError) or error.__traceback__ is None:
        return None
    last = error.__traceback__
    while last.tb_next:
        last = last.tb_next
    code = last.tb_frame.f_code
    raised = dis.opname[code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    return code.co_name if raised and "site-packages" not in code.co_filename else None
