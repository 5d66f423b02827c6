"""The values that code computes on its way, to compare the learner's with the reference's by value."""

import ast
import copy
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from cbow_course.grading.difference import Finding
from cbow_course.grading.evidence import parameters
from cbow_course.grading.exercise import Case, Exercise
from cbow_course.grading.repair.code import Code, Edit, Slot, get, slots
from cbow_course.grading.repair.pieces import MISSING, function_name, name
from cbow_course.grading.repair.watching import Mark, Watch, mark
from cbow_course.grading.statements import root
from cbow_course.grading.trial import Trial, try_case
from cbow_course.grading.values import agree, is_numeric, plain
from cbow_course.grading.wording import fill
from cbow_course.language import N_, _

NEXT = {
    ast.Add: N_("an addition"),
    ast.Sub: N_("a subtraction"),
    ast.Mult: N_("a multiplication"),
    ast.Div: N_("a division"),
}
NEXT |= {ast.MatMult: N_("a matrix product"), ast.Pow: N_("a power")}


class Quantities:
    """Each expression of some code has a number, and on each case a first value."""

    def __init__(
        self,
        exercise: Exercise,
        code: Code,
        edits: Sequence[Edit] = (),
        names: Mapping[str, Any] | None = None,
    ) -> None:
        self.exercise, self.code, self._edits, self._names = exercise, code, edits, names or {}
        kinds = ast.BinOp | ast.UnaryOp | ast.Call | ast.Subscript | ast.ListComp
        unpacked = {  # no other expression has their values
            name
            for node in ast.walk(code.tree)
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call) and len(_assigned(node)) > 1
            for name in _assigned(node)
        }
        self.places = [
            slot
            for slot in slots(code.tree)
            if isinstance(node := get(slot), kinds) or getattr(node, "id", None) in unpacked
            if isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        ]
        nodes = sorted(filter(_assigned, ast.walk(code.tree.body[-1])), key=_line)
        self._steps = [(node, _read(node), _assigned(node)) for node in nodes]
        self._last: dict[int, dict[str, Any]] = {}
        self._values: dict[int, tuple[Case, dict[int, Any]]] = {}

    def on(self, trial: Trial) -> dict[int, Any]:
        """In the order in which they are computed."""
        if id(trial.case) not in self._values:
            seen: dict[int, Any] = {}

            def see(k: int, value: Any) -> Any:
                if k not in seen:
                    seen[k] = copy.copy(value) if isinstance(value, np.ndarray | list | dict) else value
                return value

            edits = [
                Edit(slot, ast.Call(name("_see"), [ast.Constant(k), get(slot)], []), get(slot), "", "")
                for k, slot in enumerate(self.places)
            ]
            watched = self.code.build([*self._edits, *edits], {**self._names, "_see": see})
            with Watch(200_000) as watch:
                try_case(self.exercise, watched, trial.case, trial.expected)
            self._last[id(trial.case)] = watch.variables  # a loop fills these in place
            self._values[id(trial.case)] = trial.case, seen
        return self._values[id(trial.case)][1]

    def numbers(self, trial: Trial) -> dict[int, Any]:
        """Those that are numbers or arrays, as `plain` gives them."""
        values = {k: plain(value) for k, value in self.on(trial).items()}
        return {k: value for k, value in values.items() if is_numeric(value) and value.size}

    def marks(self, trial: Trial, named: bool = False) -> set[Mark | None]:
        """Less the arguments, which every answer has. With `named`, only those that a variable gets."""
        with np.errstate(all="ignore"):
            values = [v for k, v in self.on(trial).items() if not named or _assigned(self.places[k][0])]
            values += self._last[id(trial.case)].values()
            found = {*map(mark, values)} - {*map(mark, trial.case.args)}
        return {each for each in found if each and float(each[1])}

    def steps_to(self, node: ast.AST) -> list[ast.AST]:
        """The statements above a value that give the variables from which it is made."""
        names, line, found = _read(node), _line(node), []
        for step, reads, writes in reversed(self._steps):
            if names & writes and _line(step) < line:
                names |= reads
                found.append(step)
        return found[::-1]

    def sources(self, node: ast.AST) -> list[str]:
        """The arguments from which a value is made."""
        steps = self.steps_to(node)
        read = _read(node).union(*(reads for step, reads, _writes in self._steps if step in steps))
        return [each for each in parameters(self.exercise.reference) if each in read]

    def unfinished(self, trials: Sequence[Trial], part: int) -> Finding | None:
        """One output is one of the reference's earlier steps."""
        if any(len(trial.outcome.parts) != len(trial.expected) for trial in trials):
            return None
        result = self.exercise.outputs[part].label
        tolerance = self.exercise.tolerance if trials[1:] else 1e-9  # one rounded number proves little
        results = [*zip(*(trial.expected for trial in trials))]
        for k in filter(self._leading_to(part).__contains__, self.on(trials[0])):
            values = [plain(self.on(trial).get(k)) for trial in trials]
            pairs = [(trial.outcome.parts[part], value) for trial, value in zip(trials, values)]
            is_fixed = trials[1:] and all(agree(value, values[0], 0) for value in values)
            is_fixed = is_fixed or isinstance(getattr(get(self.places[k]), "operand", None), ast.Constant)
            if _starts_a_product(self.places[k]):  # other factors give the same, and mean something else
                continue
            if values[0] is None or is_fixed or any(agree(values, list(r), tolerance) for r in results):
                continue
            step = self._next_step(k)
            if all(agree(yours, value, tolerance) for yours, value in pairs):
                cause = fill(_("What it computes is right so far, but {step} is still missing."), step=step)
                return Finding(
                    "unfinished",
                    fill(
                        _("it stops early: what it gives for {result} is only a step on the way"),
                        result=result,
                    ),
                    cause,
                )
            if all(is_numeric(v) and v.ndim > 1 and agree(yours, v.ravel(), tolerance) for yours, v in pairs):
                cause = fill(
                    _("They must be combined into one, by {step}. Other models concatenate them."), step=step
                )
                return Finding(
                    "concatenated",
                    fill(_("in {result}, the rows are joined end to end"), result=result),
                    cause,
                )
        return None

    def _leading_to(self, part: int) -> set[int]:
        """The values from which one output is made."""
        function: Any = self.code.tree.body[-1]
        results = getattr(function.body[-1], "value", None)
        if not (isinstance(results, ast.Tuple) and len(results.elts) == len(self.exercise.outputs)):
            return {*range(len(self.places))}
        own = [results.elts[part], *self.steps_to(results.elts[part])]
        nodes = {node for each in own for node in ast.walk(each)}
        return {k for k, slot in enumerate(self.places) if get(slot) in nodes}

    def _next_step(self, k: int) -> str:
        parent: Any = self.places[k][0]
        if isinstance(parent, ast.Assign):  # then it is the first use of that variable
            variable, after = ast.unparse(parent.targets[0]), list(slots(self.code.tree))
            after = after[after.index(self.places[k]) :]
            parent = next((slot[0] for slot in after if getattr(get(slot), "id", "") == variable), parent)
        called = function_name(parent) if isinstance(parent, ast.Call) else getattr(parent, "attr", "")
        step = NEXT.get(type(getattr(parent, "op", None))) or MISSING.get(called)  # type: ignore
        return _(step) if step else _("at least one more step")


def _starts_a_product(slot: Slot) -> bool:
    """As `a * b` does in `a * b * c`."""
    ops = [getattr(node, "op", None) for node in (slot[0], get(slot))]
    return slot[1] == "left" and isinstance(ops[0], ast.Mult) and isinstance(ops[1], ast.Mult | ast.Div)


def _read(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _line(node: ast.AST) -> int:
    return getattr(node, "lineno", 0)


def _assigned(node: ast.AST) -> set[str]:
    if (
        isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Call)
        and function_name(node.value) == "append"
    ):
        return {root(node.value.func) or ""}
    if not isinstance(node, ast.Assign | ast.AugAssign | ast.For):
        return set()
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    return {root(each) or "" for target in targets for each in getattr(target, "elts", [target])}


@cache
def quantities_of(exercise: Exercise) -> Quantities:
    return Quantities(exercise, Code(exercise.reference))
