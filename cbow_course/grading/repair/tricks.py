"""An edit can pass by a trick. Then it shows where a fault is, but not what it is."""

import ast
from dataclasses import replace

from cbow_course.grading.repair.code import Edit
from cbow_course.grading.repair.pieces import text
from cbow_course.grading.repair.proof import Repair, passes
from cbow_course.grading.repair.runner import Runner
from cbow_course.grading.values import agree, is_finite, is_numeric
from cbow_course.language import _


def modest(runner: Runner, repair: Repair) -> Repair:
    """The repair as a card may tell it."""
    told = []
    for edit in [each for each in repair.edits if not _is_idle(runner, repair, each)] or repair.edits:
        # A product in a comparison, as in `a * b == 0`, only stands for a second test.
        is_test = isinstance(edit.slot[0], ast.Compare) and edit.id in ("missing-factor", "missing-term")
        if is_test or _only_cancels(runner, repair, edit):
            fault = _("{what} has the wrong value").format(what=text(edit.slot[0] if is_test else edit.at))
            edit = replace(edit, fault=fault, among_others="")
        told.append(edit)
    return replace(repair, edits=tuple(told))


def _only_cancels(runner: Runner, repair: Repair, edit: Edit) -> bool:
    """As `1 - (1 - s)` does: one of the expression's own parts would do as well."""
    if edit.id not in ("wrong-operator", "brackets") or edit.twins or not repair.is_whole:
        return False
    others = [each for each in repair.edits if each is not edit]
    parts = [each for each in ast.walk(edit.at) if isinstance(each, ast.expr) and each is not edit.at]
    return any(passes(runner, [*others, replace(edit, new=part)]) for part in parts[:12])


def _is_idle(runner: Runner, repair: Repair, edit: Edit) -> bool:
    """A call that changes no result, such as `tolist`, must go only to let another edit run."""
    if edit.id != "extra-step" or not repair.edits[1:] or not (copy := runner.copy([edit])):
        return False
    old = runner.shown.outcome
    is_telling = all(is_numeric(part) and part.any() and is_finite(part) for part in old.parts)
    if old.error or runner.shown.right or not is_telling:
        return False
    trials = enumerate(runner.trials)
    return all(agree(runner.run(copy, i)[0].outcome.parts, trial.outcome.parts, 0) for i, trial in trials)
