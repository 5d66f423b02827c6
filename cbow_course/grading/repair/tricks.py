"""An edit can pass by a trick. Then a simpler one tells the fault, or the card names only the place."""

import ast
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cbow_course.grading.repair.code import Edit, get, slots
from cbow_course.grading.repair.pieces import function_name, readings, text
from cbow_course.grading.repair.proof import Repair, helps_alone, is_whole_numbers
from cbow_course.grading.repair.runner import Runner
from cbow_course.grading.trial import Trial
from cbow_course.grading.values import agree, is_finite, is_numeric
from cbow_course.language import _

TRIES = 40  # other edits that are tried in place of each one
# With the right variable or sign, the factors of a chain rule do cancel. And a right test may be needless.
NEVER_PRUNED = ("wrong-variable", "wrong-sign", "wrong-comparison", "extra-term")


def modest(runner: Runner, repair: Repair, every: Sequence[Edit]) -> Repair:
    """The repair as a card may tell it."""
    if _may_be_one_fault(runner, repair):
        says = _("it passes after two changes, and one of them is in {what}"), _("the other is in {what}")
        ordered = sorted(repair.edits, key=lambda edit: runner.code.places[id(edit.at)].number)
        faults = {edit: each.format(what=text(edit.at)) for edit, each in zip(ordered, says)}
        places = (replace(edit, fault=fault, among_others="", earlier=()) for edit, fault in faults.items())
        return replace(repair, edits=tuple(places))
    needed = [each for each in repair.edits if not _is_idle(runner, repair, each)] or repair.edits
    told = {edit: _retold(runner, repair, edit, every) for edit in needed}
    if len(needed) < len(repair.edits):  # then the others do not show that the rest is right
        told = {edit: replace(e, fault=e.among_others or e.fault, advice="") for edit, e in told.items()}
    sure = tuple(told[each] for each in repair.sure if each in told)
    rival = (repair.rival or _double(runner, repair, every)) if repair.edits[0] in told.values() else None
    edits = (replace(new, is_shown=_is_shown(runner, repair, old)) for old, new in told.items())
    return replace(repair, edits=tuple(edits), sure=sure, rival=rival)


def _may_be_one_fault(runner: Runner, repair: Repair) -> bool:
    """Of two edits, neither helps alone. Together they may only go round it."""
    if len(repair.edits) != 2 or not repair.is_whole or repair.doubt:
        return False
    if runner.shown.outcome.error or not runner.shown.case.args:  # then nothing shows that an edit helps
        return False
    return not any(edit.twins or helps_alone(runner, edit) for edit in repair.edits)


def _is_shown(runner: Runner, repair: Repair, edit: Edit) -> bool:
    """The case on the card fails without it."""
    copy = runner.copy([each for each in repair.edits if each is not edit]) if repair.edits[1:] else None
    return not (copy and runner.run(copy, runner.first)[0].passed)


def _double(runner: Runner, repair: Repair, every: Sequence[Edit]) -> Edit | None:
    """Of a factor that is applied in two lines, either may be the one too many."""
    edit, line_of = repair.edits[0], runner.code.line_of
    if repair.edits[1:] or not repair.is_whole or not _dropped_factor(edit):
        return None
    alike = (
        e for e in every if _dropped_factor(e) == _dropped_factor(edit) and line_of(e.at) != line_of(edit.at)
    )
    return next((each for each in alike if _does_as_well(runner, repair, edit, each)), None)


def _dropped_factor(edit: Edit) -> str:
    if edit.id != "extra-factor" or edit.twins or not isinstance(edit.at, ast.BinOp):
        return ""
    return text(edit.at.right if edit.new is edit.at.left else edit.at.left)


def _retold(runner: Runner, repair: Repair, edit: Edit, every: Sequence[Edit]) -> Edit:
    if edit.id == "wrong-step" or edit.twins or not isinstance(edit.at, ast.expr | ast.Assign):
        return edit
    if _stands_for_another_test(runner, repair, edit):
        fault = _(
            "one of the two outcomes of the test {what} is handled wrongly, or the test itself is wrong"
        )
        return replace(edit, fault=fault.format(what=text(edit.slot[0])), among_others="")
    if _drops_a_right_step(runner, edit):
        fault = _("the lesson's way has the step {what} too, but a step after it is missing or wrong")
        return replace(edit, fault=fault.format(what=text(edit.at)), among_others="")
    for other in _plainer(runner, repair, edit, every)[:TRIES]:
        if _does_as_well(runner, repair, edit, other):
            return other
    if not edit.id.startswith("extra-") and (place := _switched_off(runner, repair, edit)):
        fault = _("either {what} is wrong, or it should not be used at all").format(what=text(place))
        return replace(edit, fault=fault, among_others="")
    if place := _only_the_place(runner, repair, edit):
        return replace(edit, fault=_("{what} has the wrong value").format(what=text(place)), among_others="")
    return edit


def _plainer(runner: Runner, repair: Repair, edit: Edit, every: Sequence[Edit]) -> list[Edit]:
    """Edits that would tell the fault better, the best first."""
    places = runner.code.places
    here = places[id(edit.at)][:2]
    cheaper = [e for e in every if e.cost < edit.cost and e.id != edit.id and places[id(e.at)][:2] == here]
    # A step may be right as it is, with its factor missing later.
    may_wait = repair.is_whole and edit.id == "missing-factor" and isinstance(edit.slot[0], ast.Assign)
    later = [e for e in every if may_wait and _scales_alike(e, edit) and places[id(e.at)][:2] > here]
    # The same kind of edit, in code that is not known to be right.
    elsewhere = [e for e in every if edit.in_right_code and not e.in_right_code and _kind(e) == _kind(edit)]
    return [*later[::-1], *sorted(cheaper, key=lambda each: each.cost), *elsewhere]


def _kind(edit: Edit) -> str:
    return "wrong-order" if edit.id == "operands-swapped" else edit.id


def _switched_off(runner: Runner, repair: Repair, edit: Edit) -> ast.AST | None:
    """A whole statement's value, if the edit only makes it 0 or 1, so that its later use has no effect."""
    values = (
        s for s in slots(runner.code.tree) if isinstance(s[0], ast.Assign | ast.Return) and s[1] == "value"
    )
    for slot in (each for each in values if edit.at in ast.walk(get(each)) and readings(get(each))):
        off = (replace(edit, slot=slot, new=ast.Constant(number), at=get(slot)) for number in (0, 1))
        if any(_does_as_well(runner, repair, edit, each) for each in off):
            return get(slot)
    return None


def _only_the_place(runner: Runner, repair: Repair, edit: Edit) -> ast.AST | None:
    """The code that is wrong, if the edit does not show how."""
    if edit.id == "wrong-operator" and not runner.trials[1:] and is_whole_numbers(runner.shown.expected):
        return edit.at  # quite another formula may give the same few whole numbers
    if edit.id == "missing-term" and _holds_ids(runner, edit.at):  # they are only names
        return edit.slot[0]
    prunings = _prunings(runner, edit)[:TRIES]
    return next((each.at for each in prunings if _does_as_well(runner, repair, edit, each)), None)


def _stands_for_another_test(runner: Runner, repair: Repair, edit: Edit) -> bool:
    """It adds something to a comparison, as in `a * b == 0`, or it only switches the comparison off."""
    test = edit.slot[0]
    if not isinstance(test, ast.Compare) or edit.id == "off-by-one":
        return False
    slot = next(each for each in slots(runner.code.tree) if get(each) is test)
    fixed = (replace(edit, slot=slot, new=ast.Constant(value), at=test) for value in (True, False))
    return edit.wraps or any(_does_as_well(runner, repair, edit, each) for each in fixed)


def _drops_a_right_step(runner: Runner, edit: Edit) -> bool:
    """The reference makes the same call, with the same result."""
    if not (edit.id == "extra-step" and edit.in_right_code and isinstance(edit.at, ast.Call)):
        return False
    calls = (node for node in ast.walk(runner.quantities.code.tree.body[-1]) if isinstance(node, ast.Call))
    return function_name(edit.at) in map(function_name, calls)


def _scales_alike(a: Edit, b: Edit) -> bool:
    return (
        a.id == b.id
        and not a.twins
        and (type(a.new.op), text(a.new.right)) == (type(b.new.op), text(b.new.right))
    )


def _holds_ids(runner: Runner, node: ast.AST) -> bool:
    value = runner.watch.variables.get(getattr(node, "id", ""))
    return isinstance(value, np.ndarray) and is_whole_numbers([value])


def _prunings(runner: Runner, edit: Edit) -> list[Edit]:
    """The code round an edit, cut down to one part. If that will do, the edit only cancels the rest."""
    if edit.id in NEVER_PRUNED or edit.new in ast.walk(edit.at):
        return []
    around = [
        s for s in slots(runner.code.tree) if isinstance(get(s), ast.expr) and edit.at in ast.walk(get(s))
    ]
    return [
        replace(edit, slot=slot, new=part, at=get(slot))
        for slot in reversed(around)
        for part in map(get, slots(get(slot)))
    ]


def _does_as_well(runner: Runner, repair: Repair, edit: Edit, other: Edit) -> bool:
    """In place of `edit`, it gives the same results on every case."""
    rest = [each for each in repair.edits if each is not edit]
    # It must leave the places of the other edits in the code, or it would stand for them too.
    if any(other.clashes(each) or each.at in {*ast.walk(other.at)} - _kept(other) for each in rest):
        return False
    copy, order = runner.copy([*rest, other]), [runner.first, *range(len(runner.trials))]
    return copy is not None and all(_are_alike(runner.run(copy, i)[0], repair.trials[i]) for i in order)


def _kept(edit: Edit) -> set[ast.AST]:
    return {
        node for part in (edit.new if isinstance(edit.new, list) else [edit.new]) for node in ast.walk(part)
    }


def _is_idle(runner: Runner, repair: Repair, edit: Edit) -> bool:
    """Alone it changes no result, as when it takes out `tolist`. It only lets another edit work."""
    if not repair.edits[1:] or not (copy := runner.copy([edit])):
        return False
    old = runner.shown.outcome
    is_telling = all(is_numeric(part) and part.any() and is_finite(part) for part in old.parts)
    if old.error or runner.shown.right or not is_telling:
        return False
    trials = enumerate(runner.trials)
    return all(_are_alike(runner.run(copy, i)[0], trial) for i, trial in trials)


def _are_alike(a: Trial, b: Trial) -> bool:
    new, old = a.outcome, b.outcome
    return not new.error and new.changed == old.changed and agree(new.parts, old.parts, 1e-9)
