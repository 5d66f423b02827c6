"""Run an answer on one case, and record what happened."""

import builtins
import copy
import io
import sys
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from functools import cache
from types import FrameType
from typing import Any

import numpy as np

from cbow_course.grading.exercise import Answer, Case, Exercise
from cbow_course.grading.values import agree, is_numeric, plain
from cbow_course.language import current

MAX_PRINTED = 600


@dataclass(frozen=True)
class Outcome:
    parts: list[Any]  # one for each output, if the answer returned the right number of them
    error: BaseException | None = None
    changed: tuple[int, ...] = ()  # positions of arguments that should have stayed as they were
    printed: str = ""


@dataclass(frozen=True)
class Trial:
    case: Case
    expected: list[Any]
    outcome: Outcome
    right: bool  # the values are right

    @property
    def passed(self) -> bool:
        return self.right and not self.outcome.changed


def cases_of(exercise: Exercise, seed: int) -> list[tuple[Case, list[Any]]]:
    """Each case with its expected parts."""
    return _cases_of(exercise, seed, current())


@cache
def _cases_of(exercise: Exercise, seed: int, language: str) -> list[tuple[Case, list[Any]]]:
    """A case describes itself in the learner's language."""
    pairs = []
    for case in exercise.cases(np.random.default_rng([seed, zlib.crc32(exercise.name.encode())])):
        expected = case.expected
        if expected is None:
            expected = exercise.run(exercise.reference, *_copied(case.args))
        pairs.append((case, _parts(exercise, expected)))
    return pairs


def try_case(exercise: Exercise, answer: Answer, case: Case, expected: list[Any]) -> Trial:
    with contained() as printed:
        trial = try_bare(exercise, answer, case, expected)
    return (
        replace(trial, outcome=replace(trial.outcome, printed=text))
        if (text := printed.getvalue())
        else trial
    )


def try_bare(
    exercise: Exercise,
    answer: Answer,
    case: Case,
    expected: list[Any],
    watch: AbstractContextManager[Any] | None = None,
) -> Trial:
    """For many runs inside one `contained`. The `watch` is on only while the answer runs."""
    args = _copied(case.args)
    try:
        with watch or nullcontext():
            result = exercise.run(answer, *args)
        changed = tuple(
            i
            for i, (before, after) in enumerate(zip(case.args, args))
            if i not in exercise.in_place and before is not after and _differs(before, after)
        )
        outcome = Outcome(_parts(exercise, result), None, changed)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        outcome = Outcome([], error)
    return Trial(case, expected, outcome, agree(outcome.parts, expected, exercise.tolerance))


@contextmanager
def contained() -> Iterator[io.StringIO]:
    """Keep an answer from printing, warning or waiting for the keyboard. Gives what it printed."""
    printed, keyboard = _Capped(), builtins.input
    builtins.input = _no_input
    try:
        with redirect_stdout(printed), redirect_stderr(_Capped()), warnings.catch_warnings(action="ignore"):  # noqa: SIM117
            with np.errstate(all="ignore"):
                yield printed
    finally:
        builtins.input = keyboard


@contextmanager
def on_each_call(watch: Callable[[FrameType, str, Any], None]) -> Iterator[None]:
    previous: Any = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield
    finally:
        if callable(previous) or not previous:
            sys.setprofile(previous)
        else:  # cProfile's, as under %prun
            previous.enable()


class _Capped(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: MAX_PRINTED - self.tell()])
        return len(text)


def _no_input(prompt: object = "") -> str:
    raise EOFError("input() waits for the keyboard, and nobody types during a check")


def _parts(exercise: Exercise, result: Any) -> list[Any]:
    count = len(exercise.outputs)
    several = isinstance(result, tuple | list) or (is_numeric(result) and result.shape == (count,))
    return [plain(part) for part in result] if several and count > 1 else [plain(result)]


def _differs(before: Any, after: Any) -> bool:
    if is_numeric(before) and before.shape == after.shape and before.tobytes() == after.tobytes():
        return False
    before, after = plain(before), plain(after)
    # Adding eps and taking it off again leaves rounding error, which is no change.
    return (is_numeric(before) or isinstance(before, list | dict)) and not agree(after, before, 1e-12)


def _copied(args: tuple[Any, ...]) -> tuple[Any, ...]:
    """A deep copy in which a strided array is still strided."""
    arrays = {
        id(arg): arg.copy("K") if arg.flags.forc else np.repeat(arg, 2, axis=-1)[..., ::2]
        for arg in args
        if isinstance(arg, np.ndarray)
    }
    return tuple(copy.deepcopy(arg, arrays) for arg in args)
