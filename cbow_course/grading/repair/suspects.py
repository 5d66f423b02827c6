"""Follow the learner's values, to try the edits of suspect lines first."""

import ast
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cbow_course.grading.evidence import parameters
from cbow_course.grading.repair.borrowing import is_rounded, loans, numbers_in
from cbow_course.grading.repair.code import Edit, get
from cbow_course.grading.repair.edits import edits_of
from cbow_course.grading.repair.pieces import readings
from cbow_course.grading.repair.quantities import Quantities
from cbow_course.grading.repair.runner import Runner
from cbow_course.grading.repair.twins import twin_edits
from cbow_course.grading.repair.watching import Line, Mark, mark
from cbow_course.grading.statements import root


def ranked_edits(runner: Runner) -> list[list[Edit]]:
    """In four ranks. Edits of code that gave a right value come late, as do variables of another sort."""
    ranks: list[list[Edit]] = [[], [], [], []]
    variables, is_wrong = runner.watch.variables, not runner.shown.right
    own, negative = runner.values(), _negative_numbers(runner)
    cleared = _cleared_code(runner) if is_wrong else set()
    right = _inside_right_values(runner, own, negative) if is_wrong else set()
    needed = [] if runner.shown.case.args else numbers_in(runner.quantities, runner.shown)[1]
    bypassed = _only_readings(runner.code.tree.body[-1])
    for edit in _edits_in_order(runner):
        is_cleared = edit.at in cleared and not isinstance(edit.new, list) and edit.id != "missing-copy"
        if is_cleared or _changes_a_right_value(edit, right):
            edit = replace(edit, in_right_code=True)
        edit = _with_earlier_steps(edit, bypassed, cleared)
        if edit.id == "wrong-sign" and mark(getattr(edit.new, "value", None)) in negative:
            ranks[0].insert(0, replace(edit, rank=0))  # a lost minus, before the signs that make up for it
        else:
            rank = edit.rank + 2 * is_cleared + 2 * _is_another_sort(edit, variables)
            ranks[min(rank, 3)].append(_sparing(edit, needed))
    lent = list(loans(runner, own, cleared)) if is_wrong else []
    ranks[1][:0] = [edit for edit in lent if edit.id == "wrong-step"]
    ranks[2] += [edit for edit in lent if edit.id != "wrong-step"]
    return ranks


def _edits_in_order(runner: Runner) -> list[Edit]:
    """Those of the line that raised come first."""
    stopped_at = runner.watch.raised_at if runner.shown.outcome.error else None
    edits = edits_of(runner.code, runner.quantities.code.tree, runner.watch.variables)
    edits += [*twin_edits(edits)]
    # A test that raises may be needed in another form. To switch it off only hides the error.
    edits = [
        e for e in edits if not (isinstance(e.at, ast.If) and runner.code.places[id(e.at)][:2] == stopped_at)
    ]
    return sorted(edits, key=lambda edit: runner.code.places[id(edit.at)][:2] != stopped_at)


def _changes_a_right_value(edit: Edit, right: set[ast.AST]) -> bool:
    # With the wrong variable, an expression often gives a value that belongs somewhere else.
    if edit.id in ("wrong-variable", "variables-swapped") or not isinstance(edit.new, ast.expr):
        return False
    if edit.at not in right and edit.slot[0] not in right:  # most edits, and `wraps` takes time
        return False
    return (edit.slot[0] if edit.wraps else edit.at) in right


def _is_another_sort(edit: Edit, variables: Mapping[str, Any]) -> bool:
    if not (isinstance(edit.at, ast.Name) and isinstance(edit.new, ast.Name) and edit.at.id in variables):
        return False
    return _sort(variables[edit.at.id]) != _sort(variables.get(edit.new.id))


def _sparing(edit: Edit, needed: Sequence[float]) -> Edit:
    """A typed number that the hand calculation needs is probably right."""
    number = getattr(edit.at, "value", None)
    if not (isinstance(number, int | float) and any(is_rounded(number, each) for each in needed)):
        return edit
    if edit.id == "wrong-number":
        return replace(edit, only_alone=True)
    return replace(edit, in_right_code=True) if edit.id == "wrong-sign" else edit


def _with_earlier_steps(edit: Edit, bypassed: Mapping[ast.AST, list[ast.AST]], cleared: set[ast.AST]) -> Edit:
    if edit.id not in ("wrong-variable", "wrong-operator", "wrong-sign") or edit.twins:
        return edit
    use = getattr(edit.at, "operand", edit.at) if edit.id == "wrong-sign" else edit.at
    steps = bypassed.get(edit.at.right if _inverts(edit) else use, ())  # type: ignore[attr-defined]
    if use is edit.at:  # with `-u`, the reference has the value of u with either sign
        steps = [each for each in steps if each not in cleared]
    return replace(edit, earlier=tuple(steps)) if steps else edit


def _inverts(edit: Edit) -> bool:
    ops = {type(getattr(each, "op", None)) for each in (edit.at, edit.new)}
    return isinstance(edit.at, ast.BinOp) and ops == {ast.Mult, ast.Div}


def _only_readings(function: ast.AST) -> dict[ast.AST, list[ast.AST]]:
    """A variable's only use, with its assignments. An edit there may only go round their fault."""
    names = readings(function)
    counts, steps = (
        Counter(node.id for node in names),
        [n for n in ast.walk(function) if isinstance(n, ast.Assign)],
    )
    once = (node for node in names if counts[node.id] == 1)
    targets = {s: getattr(s.targets[0], "elts", []) if isinstance(s.value, ast.Tuple) else [] for s in steps}
    sets = {step: {*map(root, targets[step] or step.targets[:1])} for step in steps}
    return {node: [step for step in steps if node.id in sets[step]] for node in once}


def _negative_numbers(runner: Runner) -> set[Mark | None]:
    """Those that are typed in the reference. A round one, such as a rate, has its minus from a formula."""
    reference = runner.quantities
    typed = (value for k, value in reference.on(runner.shown).items() if _is_typed(get(reference.places[k])))
    return {mark(value) for value in typed if value != round(value, 1)}


def _inside_right_values(runner: Runner, own: Quantities, negative: set[Mark | None]) -> set[ast.AST]:
    """The code of each expression that gives one of the reference's values."""
    found = set[ast.AST]()
    computed = runner.quantities.marks(runner.shown) - negative  # a factor of 1 leads to a typed number too
    for k, value in own.on(runner.shown).items():
        # The terms of a right sum are right too.
        sums = (
            [value.sum(axis) for axis in range(value.ndim)]
            if isinstance(value, np.ndarray) and mark(value)
            else []
        )
        if {*map(mark, [value, *sums])} & (negative if _is_typed(node := get(own.places[k])) else computed):
            found |= {*ast.walk(node)}
    return found


def _is_typed(node: ast.AST) -> bool:
    return isinstance(node, ast.UnaryOp) and isinstance(getattr(node.operand, "value", None), float)


def _cleared_code(runner: Runner) -> set[ast.AST]:
    lines, places = _cleared_lines(runner), runner.code.places
    return {
        node
        for node in ast.walk(runner.code.tree)
        if (place := places.get(id(node))) and (place.function, place.statement) in lines
    }


def _cleared_lines(runner: Runner) -> set[Line]:
    """The lines that gave a right value, or that only serve a variable which ends with one."""
    marks, nodes = runner.quantities.marks(runner.shown), list(ast.walk(runner.code.tree))
    lines = {at for at, changes in runner.watch.lines.items() if changes and {*changes.values()} <= marks}
    first = {mark(value): name for name, value in reversed(runner.watch.variables.items())}
    right = {name for each, name in first.items() if each in marks}
    # A second variable with the same value may be a line that was copied and not changed.
    lines = {
        at
        for at in lines
        if {*runner.watch.lines[at]} & right or not {*runner.watch.lines[at].values()} & {*first}
    }
    arguments = {node.arg for node in nodes if isinstance(node, ast.arg)}
    steps = [node for node in nodes if isinstance(node, ast.Assign | ast.AugAssign)]
    for node in sorted(steps, key=lambda node: -node.lineno):
        if root(node.targets[0] if isinstance(node, ast.Assign) else node.target) in right:
            place = runner.code.places[id(node)]
            lines.add((place.function, place.statement))
            right |= {n.id for n in ast.walk(node.value) if isinstance(n, ast.Name)} - arguments
    # A right value in an argument that must stay as it is has gone to the wrong place.
    kept = {name for i, name in enumerate(parameters(runner.unedited)) if i in runner.shown.outcome.changed}
    misplaced = {at for at, changes in runner.watch.lines.items() if kept & {*changes}}
    return lines - {runner.watch.raised_at} - misplaced


def _sort(value: Any) -> object:
    if isinstance(value, int | float | np.generic):
        return "number"
    return (type(value), value.ndim, value.dtype) if hasattr(value, "ndim") else type(value)
