"""Edits that lend an answer one of the reference's values. If it then works, the fault is in that place."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from cbow_course.grading.repair.code import Edit, Slot, get, slots
from cbow_course.grading.repair.pieces import name, text
from cbow_course.grading.repair.quantities import Quantities
from cbow_course.grading.repair.runner import Runner
from cbow_course.grading.repair.watching import mark
from cbow_course.grading.trial import Trial
from cbow_course.grading.values import agree, plain, same_shape
from cbow_course.grading.wording import fill, listed
from cbow_course.language import _

REPEATING = ast.For | ast.While | ast.Lambda | ast.FunctionDef


def loans(runner: Runner, values: Quantities, cleared: set[ast.AST]) -> Iterator[Edit]:
    """Each value that the answer never computes, in place of each that the reference never does."""
    results = [*returned(runner.code.tree)]
    lent, lacking = runner.quantities.numbers(runner.shown), _lacking(runner, values)
    suspects = _suspects(runner, values, cleared)
    steps = [node for node in ast.walk(runner.code.tree) if isinstance(node, ast.Assign)]
    several: dict[ast.AST, ast.AST] = {
        each.value: each for each in steps if isinstance(each.value, ast.Tuple)
    }
    # Zeros are only where a result starts.
    astray = {
        several.get(s[0], s[0]) for s, yours in suspects.items() if mark(yours) and yours.any()
    } - cleared
    # No one value stands for a step in a loop, so it is not known to be right.
    astray |= {each for each in _repeated(runner.code.tree) if isinstance(each, ast.stmt)} - cleared
    # A typed list has no mark, and a mark is the same for the right numbers in the wrong places.
    astray |= {each for each in steps if _is_typed_list(each.value) or "reshape" in ast.unparse(each)}
    for slot, yours in suspects.items():
        earlier = tuple(each for each in values.steps_to(get(slot)) if each in astray - {slot[0]})
        for k in sorted(lacking, key=lambda k: lacking[k].shape != getattr(yours, "shape", None))[:8]:
            if slot not in results and not _is_result(runner, k, any_output=not _variable(slot)):
                edit = _in_place_of(runner, values, slot, k, yours, lacking[k])
                resizes = yours is not None and yours.size != lacking[k].size
                is_right = yours is not None and (_is_among(yours, lent) or _is_among(-1 * yours, lent))
                yield replace(edit, in_right_code=is_right, only_alone=resizes, earlier=earlier)
    for slot in results:
        for k in [k for k in lacking if not _is_result(runner, k, any_output=True)][:12]:
            for op, id, fault in [
                (ast.Add(), "missing-term", _("{what} is right as far as it goes, but a term is missing")),
                (ast.Sub(), "missing-term", _("{what} is right as far as it goes, but a term is missing")),
                (ast.Mult(), "missing-factor", _("{what} is right as far as it goes, but lacks a factor")),
                (ast.Div(), "missing-factor", _("{what} is right as far as it goes, but lacks a division")),
            ]:
                new = ast.BinOp(get(slot), op, _quantity(k))
                yield Edit(slot, new, get(slot), id, fault.format(what=text(get(slot))), 4)


def _lacking(runner: Runner, values: Quantities) -> dict[int, Any]:
    """The reference's values that the answer never computes, less those inside its helpers."""
    reference, own, found = runner.quantities, values.numbers(runner.shown), dict[int, Any]()
    steps = {*ast.walk(reference.code.tree.body[-1])}
    for k, value in reference.numbers(runner.shown).items():
        # A tensor's gradients would stay in the reference.
        in_graph = getattr(reference.on(runner.shown)[k], "requires_grad", False)
        if reference.places[k][0] in steps and not (
            in_graph or _is_among(value, own) or _is_among(value, found)
        ):
            found[k] = value
    return found


def _suspects(runner: Runner, values: Quantities, cleared: set[ast.AST]) -> dict[Slot, Any]:
    """The answer's expressions that may be wrong, with their values, or None if they have no number."""
    trial, lent, own = runner.shown, runner.quantities.numbers(runner.shown), values.numbers(runner.shown)
    named = {k: value for k, value in lent.items() if _variable(runner.quantities.places[k])}
    numbered = {slot: k for k, slot in enumerate(values.places)}
    repeated, found = _repeated(runner.code.tree), dict[Slot, Any]()
    for slot in slots(runner.code.tree.body[-1]):
        node, k = get(slot), numbered.get(slot, -1)
        is_reading = (
            isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and not node.args
        )  # clock()
        if node in repeated or is_reading:
            continue
        if k not in values.on(trial):  # as in `C = 3`, or after an exception
            is_suspect = node not in cleared and bool(_variable(slot) or k >= 0 and trial.outcome.error)
        elif k not in own:
            is_suspect = False
        elif _is_among(own[k], lent):  # a variable may hold only a part of what it stands for
            is_suspect = bool(_variable(slot) and trial.case.args) and not _is_among(own[k], named)
        else:
            is_size = own[k].dtype == np.int64 and not own[k].ndim and not _variable(slot)
            is_suspect = node not in cleared and not is_size
        if is_suspect:
            found[slot] = own.get(k)
    order = {values.places[k]: i for i, k in enumerate(own)}  # as they are computed
    return dict(sorted(found.items(), key=lambda item: order.get(item[0], len(order))))


def _in_place_of(runner: Runner, own: Quantities, slot: Slot, k: int, yours: Any, right: Any) -> Edit:
    what = text(get(slot))
    fault = modest = _("{what} has the wrong value").format(what=what)
    if variable := _variable(slot):
        fault = modest = _("{what} gets the wrong value").format(what=text(variable))
        if _is_result(runner, k, any_output=True):  # it may be right as far as it goes
            fault = modest = _("{what} is wrong, or a step after it is missing").format(what=text(variable))
    is_misshapen = not all(map(same_shape, runner.shown.outcome.parts or [None], runner.shown.expected))
    if is_misshapen and yours is not None and yours.shape != right.shape and runner.shown.case.args:
        fault = _("{what} has shape {yours}, where that step needs {right}").format(
            what=what, yours=yours.shape, right=right.shape
        )
    advice = ""
    sources = runner.quantities.sources(get(runner.quantities.places[k]))
    if sources and sources != own.sources(get(slot)):
        names = listed(f"`{each}`" for each in sources)
        advice = fill(_("The value that belongs there is made from {names}."), names=names)
    at = slot[0] if variable else get(slot)
    return Edit(slot, _quantity(k), at, "wrong-step", fault, 3, modest, advice=advice)


def _is_result(runner: Runner, k: int, any_output: bool) -> bool:
    trials, count = [runner.trials[-1], runner.shown], len(runner.shown.expected)
    values = [plain(runner.quantities.on(each).get(k)) for each in trials]
    outputs = range(count if any_output or count == 1 else 0)
    return any(agree(values, [each.expected[j] for each in trials], 1e-9) for j in outputs)


def _repeated(tree: ast.AST) -> set[ast.AST]:
    """One value cannot stand for code that runs many times, as that of a loop or an inner function may."""
    functions = [each for each in ast.walk(tree) if isinstance(each, ast.FunctionDef)]
    inner = [each for function in functions for each in map(get, slots(function))]
    loops = [each for each in inner if hasattr(each, "generators") or isinstance(each, REPEATING)]
    return {node for loop in loops for part in ast.iter_child_nodes(loop) for node in ast.walk(part)}


def _is_typed_list(node: ast.AST) -> bool:
    return isinstance(node, ast.List) and bool(node.elts)


def _quantity(k: int) -> ast.Call:
    return ast.Call(name("_quantity"), [ast.Constant(k)], [])


def _is_among(value: Any, values: dict[int, Any]) -> bool:
    return any(agree(value, each, 1e-9) for each in values.values())


def _variable(slot: Slot) -> ast.Name | None:
    target = slot[0].targets[0] if isinstance(slot[0], ast.Assign) else None
    return target if isinstance(target, ast.Name) else None


def returned(tree: ast.Module) -> Iterator[Slot]:
    """What the answer itself returns, output by output."""
    for node in ast.walk(tree.body[-1]):
        if isinstance(node, ast.Return) and isinstance(node.value, ast.Tuple):
            yield from ((node.value, "elts", i) for i in range(len(node.value.elts)))
        elif isinstance(node, ast.Return) and node.value:
            yield node, "value", None


def unrounded(runner: Runner) -> list[Edit]:
    """A hand calculation may keep more or fewer decimals than the reference does, and that is no fault."""
    numbers, found = numbers_in(runner.quantities, runner.shown)[1], []
    for slot in slots(runner.code.tree):
        if isinstance(node := get(slot), ast.Constant) and isinstance(value := node.value, float) and numbers:
            nearest = min(numbers, key=lambda each: abs(each - value))
            if nearest != value and is_rounded(value, nearest):
                found.append(Edit(slot, ast.Constant(nearest), node, "", ""))
    return found


def numbers_in(code: Quantities, trial: Trial) -> tuple[list[float], list[float]]:
    """Without their signs: the floats that are typed, and those with all that it computes."""
    values = [getattr(node, "value", None) for node in ast.walk(code.code.tree)]
    typed = [*dict.fromkeys(each for each in values if isinstance(each, float))]
    computed = [abs(float(each)) for v in code.numbers(trial).values() if v.size < 9 for each in v.flat]
    return typed, [*typed, *computed]


def is_rounded(value: float, other: float) -> bool:
    return abs(other - value) < max(6e-4, 1e-3 * other)
