"""Follow the learner's values beside the reference's, and say which are right, unused or lacking."""

import ast
from collections.abc import Sequence
from inspect import isfunction

from cbow_course.grading.difference import Finding, trait_of
from cbow_course.grading.repair.borrowing import is_rounded, numbers_in, returned
from cbow_course.grading.repair.code import Edit, get, slots
from cbow_course.grading.repair.pieces import function_name, readings, text
from cbow_course.grading.repair.runner import Runner
from cbow_course.grading.repair.watching import harmless, mark
from cbow_course.grading.values import agree
from cbow_course.grading.wording import fill, listed
from cbow_course.language import _


def unused_values(runner: Runner, right: Sequence[str]) -> Finding | None:
    """Variables with right values, which nothing reads."""
    if runner.shown.outcome.error:
        return None
    read = {node.id for node in readings(runner.code.tree)}
    unused = [f"`{name}`" for name in right if name not in read and name != "_"]
    if not unused:
        return None
    return Finding(
        "value-unused", fill(_("it computes {names} correctly, but never uses that"), names=listed(unused))
    )


@harmless()
def typed_numbers(runner: Runner) -> Finding | None:
    """In a hand calculation: numbers that it needs and lacks, and those that stand in their place."""
    # With no expression to follow, the numbers are results that were worked out on paper.
    if runner.shown.case.args or runner.shown.outcome.error or not _computes(runner.code.tree):
        return None
    typed, known = numbers_in(runner.values(), runner.shown)
    needed, right = numbers_in(runner.quantities, runner.shown)
    lacking = [each for each in needed if each % 1 and not any(is_rounded(each, other) for other in known)]
    stray = [
        f"`{each}`"
        for each in typed
        if each % 1 and not any(is_rounded(each, other) for other in right) and _counts(runner, each)
    ]
    if lacking and 0 < len(stray) < len(typed):
        symptom = fill(
            _("it uses {numbers}, where the calculation needs other numbers"), numbers=listed(stray)
        )
        return Finding("wrong-number", symptom, _("Check where you took each of them from."))
    if lacking and typed and not stray and all(any(is_rounded(a, b) for b in needed) for a in typed):
        symptom = _("it leaves out {count} of the numbers that the calculation needs")
        return Finding("unfinished", symptom.format(count=len(lacking)))
    return None


def _counts(runner: Runner, number: float) -> bool:
    """The result changes with it. One that is multiplied by 0 does no harm."""
    places = [slot for slot in slots(runner.code.tree) if getattr(get(slot), "value", None) == number]
    copy = runner.copy([Edit(slot, ast.Constant(1.1 * number), get(slot), "", "") for slot in places])
    return not copy or not agree(runner.run(copy, 0)[0].outcome.parts, runner.shown.outcome.parts, 1e-9)


def _computes(tree: ast.AST) -> bool:
    return any(isinstance(node, ast.BinOp | ast.Call) for node in ast.walk(tree))


@harmless()
def skipped_call(runner: Runner) -> Finding | None:
    """The reference's first step that the answer lacks, if that is a call of a function with a name."""
    trial, reference = runner.shown, runner.quantities
    if trial.outcome.error or not trial.case.args or any(part is None for part in trial.outcome.parts):
        return None
    own, steps = runner.values().marks(trial), {*ast.walk(reference.code.tree.body[-1])}
    used = {function_name(node) for node in ast.walk(runner.code.tree) if isinstance(node, ast.Call)}
    if any(isfunction(runner.code.reached.get(each)) for each in used - {*reference.code.reached}):
        return None  # the step may be inside that function
    for k, value in reference.on(trial).items():
        parent, node = reference.places[k][0], get(reference.places[k])
        if node not in steps or mark(value) in own or mark(value) not in reference.marks(trial):
            continue
        called = getattr(getattr(node, "func", None), "id", "")
        if called in reference.code.reached and not called.startswith("_") and called not in used:
            symptom = _("the lesson's way calls `{function}`, and nothing in your code gives that value")
            return Finding("missing-step", symptom.format(function=called))
        if isinstance(parent, ast.Assign) or called in used & {*reference.code.reached}:
            return None
    return None


def right_values(runner: Runner) -> Finding | None:
    """It blames no line: a value that the reference never has may be a step on another right way."""
    # A part of one of the reference's formulas may be just what the learner took for the whole.
    if trait_of(runner.trials) or not (right := right_so_far(runner, named=True)):
        return None
    names = listed(f"`{name}`" for name in right[:6])
    symptom = fill(_("the lesson's way also passes through your values of {names}"), names=names)
    return Finding(None, symptom, _("So look at the other steps, and for one that is missing."))


def right_so_far(runner: Runner, named: bool = False) -> list[str]:
    """The learner's variables that end with one of the reference's values, on each of several cases."""
    found: list[list[str]] = []
    with harmless():
        for trial in [
            runner.shown,
            *runner.trials[1:4],
            *[each for each in runner.trials if not each.right][-3:],
        ]:
            marks, watch = runner.quantities.marks(trial, named), runner.follow(trial)[1]
            last = {name: new for changes in watch.lines.values() for name, new in changes.items()}
            found.append(
                [name for name, new in last.items() if new in marks and [*last.values()].count(new) == 1]
            )
    # A result that holds only an earlier step's value is not right.
    results = {ast.unparse(get(slot)) for slot in returned(runner.code.tree)}
    results |= {node.arg for node in ast.walk(runner.code.tree) if isinstance(node, ast.arg)}
    return [name for name in found[0] if name not in results and all(name in names for names in found)]


def placeholder(runner: Runner) -> Finding | None:
    """It ran a `...`, or a `pass` or `None` that stands for a loop's whole body or for a value."""
    outcome = runner.shown.outcome
    is_none = any(part is None for part in outcome.parts)
    for parent, field, index in slots(runner.code.tree):
        node = get((parent, field, index))
        is_dots = getattr(node, "value", None) is ... and not _is_index(runner.code.tree, node)
        is_empty_loop = isinstance(parent, ast.For | ast.While) and len(parent.body) == 1
        if (
            isinstance(parent, ast.Assign)
            and text(node) == "`None`"
            and (is_none or "None" in str(outcome.error))
        ):
            is_dots = _is_only_value(runner.code.tree, parent.targets[0])
        if is_dots or isinstance(node, ast.Pass) and (is_none or is_empty_loop):
            place = runner.code.places[id(node)]
            if (place.function, place.statement) in runner.watch.lines:
                symptom = _("it is not finished: the {what} in line {number} still runs")
                return Finding("unfinished", symptom.format(what=text(node), number=place.number))
    return None


def _is_only_value(tree: ast.AST, target: ast.expr) -> bool:
    stores = [each for each in ast.walk(tree) if isinstance(getattr(each, "ctx", None), ast.Store)]
    return [*map(text, stores)].count(text(target)) == 1


def _is_index(tree: ast.AST, node: ast.AST) -> bool:
    return any(node in ast.walk(each.slice) for each in ast.walk(tree) if isinstance(each, ast.Subscript))
