"""Nudge each number or array in the arguments, and see which outputs follow."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from cbow_course.grading.difference import Finding
from cbow_course.grading.evidence import parameters
from cbow_course.grading.repair.runner import Runner
from cbow_course.grading.repair.watching import harmless
from cbow_course.grading.trial import Trial, try_bare
from cbow_course.grading.values import agree, is_finite, is_numeric
from cbow_course.grading.wording import fill, listed
from cbow_course.language import _


@harmless()
def unmoved(runner: Runner) -> Finding | None:
    """An output that never changes with something that the right one depends on."""
    exercise, names = runner.exercise, parameters(runner.exercise.reference)
    trials = [*filter(_has_numbers, runner.trials)]
    should, does = set[tuple[int, str]](), set[tuple[int, str]]()
    for trial in [*trials[:2], *trials[2:][-2:]] if len(names) == len(runner.shown.case.args) else ():
        for i, name in enumerate(names):
            for path, value in list(_nudged(trial.case.args[i], name))[:32]:
                case = replace(trial.case, args=(*trial.case.args[:i], value, *trial.case.args[i + 1 :]))
                right = try_bare(exercise, exercise.reference, case, []).outcome.parts
                yours = runner.follow(replace(trial, case=case), by_line=False)[0].outcome.parts
                for j, expected in enumerate(trial.expected):
                    if right[j:] and not agree(right[j], expected, 1e-4):
                        should.add((j, path))
                    if not (yours[j:] and agree(yours[j], trial.outcome.parts[j], 0)):
                        does.add((j, path))
    for j, output in enumerate(exercise.outputs):
        found = {path for part, path in should - does if part == j}
        paths = sorted(f"`{path}`" for path in found - {f"{whole}[1:]" for whole in found})
        if 0 < len(paths) <= 2:  # with more, the output is simply not computed
            symptom = _("{name} should change with {paths}, but does not")
            return Finding("ignored-argument", fill(symptom, name=output.label, paths=listed(paths)))
    return None


def _has_numbers(trial: Trial) -> bool:
    parts = trial.outcome.parts
    are_floats = all(is_numeric(part) and part.dtype.kind == "f" and is_finite(part) for part in parts)
    return are_floats and len(parts) == len(trial.expected)


def _nudged(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    """Copies with one part changed, and the code that names that part."""
    if isinstance(value, float):
        yield path, 1.3 * value + 0.1
    elif isinstance(value, np.ndarray) and value.dtype.kind == "f":
        nudged = value + np.cos(np.arange(value.size), dtype=value.dtype).reshape(value.shape)
        yield path, nudged
        if value.ndim and len(value) > 1:  # as when only the first item is handled
            yield f"{path}[1:]", np.concatenate([value[:1], nudged[1:]])
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from ((at, value | {key: new}) for at, new in _nudged(item, f"{path}[{key!r}]"))
    elif isinstance(value, tuple | list):
        for i, item in enumerate(value):
            for at, new in _nudged(item, f"{path}[{i}]"):
                yield at, [*value[:i], new, *value[i + 1 :]]
