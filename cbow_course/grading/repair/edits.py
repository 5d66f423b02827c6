"""Every small edit to an answer: to its statements here, and to its expressions in `expression_edits`."""

import ast
import copy
from collections.abc import Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

import numpy as np

from cbow_course.grading.repair.code import Code, Edit, Slot, get, is_docstring, slots
from cbow_course.grading.repair.expression_edits import expression_changes
from cbow_course.grading.repair.pieces import (
    COMMON,
    OPERATORS,
    Change,
    Scope,
    changed,
    function_name,
    name,
    operator_fault,
    readings,
    text,
)
from cbow_course.grading.statements import root
from cbow_course.language import _

Block = ast.For | ast.While | ast.If | ast.With


def edits_of(code: Code, reference: ast.AST, values: Mapping[str, Any]) -> list[Edit]:
    """The likeliest first. The reference lends the functions, options and numbers that an answer may lack."""
    parts = [get(slot) for slot in slots(reference)]
    wanted = [node for node in parts if isinstance(node, ast.Call)]
    numbers = [
        node.value
        for node in parts
        if isinstance(node, ast.Constant) and type(node.value) in (int, float, str)
    ]
    divides = any(isinstance(node, ast.Div) for node in ast.walk(reference))
    divides |= "mean" in map(function_name, wanted)
    found = []
    for function in _functions(code.tree):
        arguments = [each.arg for each in function.args.args if each.arg != "self"]
        stored = [
            n.id for n in ast.walk(function) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        ]
        variables = [each for each in dict.fromkeys([*arguments, *stored]) if each != "_"]
        sizes: list[ast.expr] = [ast.Call(name("len"), [name(each)], []) for each in arguments]
        read = {n.id for n in ast.walk(function) if isinstance(n, ast.Name)}
        numeric = [each for each in arguments if isinstance(values.get(each), int | float | np.number)]
        sizes = [size for size, each in zip(sizes, arguments) if each not in numeric]
        matrices = [each for each in arguments if getattr(values.get(each), "ndim", 0) == 2]
        sizes += [ast.parse(f"{each}.shape[1]", mode="eval").body for each in matrices]
        scope = Scope(
            arguments,
            numeric,
            [each for each in numeric if each not in read],
            variables,
            values,
            sizes,
            wanted,
            list(dict.fromkeys(numbers)),
            _multipliers(function),
            divides,
        )
        for slot in slots(function):
            node = get(slot)
            changes = _statement(node) if isinstance(node, ast.stmt) else expression_changes(slot, scope)
            found += [Edit(slot, each[0], node, *each[1:]) for each in changes if not _cancels(slot, each[0])]
        found += [*_blocks(function, variables), *_misspelt(function, variables)]
    # Taking a piece out comes first: other edits may only cancel it, which would explain nothing.
    return sorted(found, key=_order)


def _cancels(slot: Slot, new: ast.AST) -> bool:
    """`a - a` or `a / a` would only switch other code off, and the fault is in that code."""
    parent, field, _index = slot
    if not (isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Sub | ast.Div | ast.FloorDiv)):
        return False
    if isinstance(get(slot), ast.Name):  # it may be one half of a swap
        return False
    other = parent.right if field == "left" else parent.left
    return type(new) is type(other) and ast.dump(new) == ast.dump(other)


def _multipliers(function: ast.FunctionDef) -> set[str]:
    products = [n for n in ast.walk(function) if isinstance(n, ast.BinOp) and isinstance(n.op, ast.Mult)]
    sides = [side for each in products for side in (each.left, each.right)]
    return {ast.unparse(side).lstrip("-") for side in sides}


def _order(edit: Edit) -> tuple[int, ...]:
    adds = not isinstance(edit.new, list) and edit.at in ast.iter_child_nodes(edit.new)
    is_typo = edit.id == "overwritten" and isinstance(getattr(edit.at, "value", None), ast.UnaryOp)  # a =+ 1
    return edit.rank, not is_typo, not _removes(edit), edit.id == "wrong-number", adds


def _removes(edit: Edit) -> bool:
    return (
        edit.id == "extra-factor"
        or isinstance(edit.new, ast.Pass)
        or any(edit.new is part for part in ast.iter_child_nodes(edit.at))
    )


def library_of(reference: Code) -> dict[str, Any]:
    """The functions that edits call, under the names that they use."""
    found: dict[str, Any] = {"_Add_at": np.add.at, "_Sub_at": np.subtract.at, "_copy": copy.copy}
    for node in ast.walk(reference.tree):
        if isinstance(node, ast.Call):
            if any(isinstance(inner, ast.Call) for inner in ast.walk(node.func)):
                continue
            with suppress(NameError):  # a method of one of the reference's own variables
                found[f"_wanted_{function_name(node)}"] = eval(
                    ast.unparse(node.func), dict(reference.reached)
                )
    return {f"_wanted_{key}": value for key, value in COMMON.items()} | found


def _functions(tree: ast.Module) -> Iterator[ast.FunctionDef]:
    for node in reversed(tree.body):
        members = node.body if isinstance(node, ast.ClassDef) else [node]
        yield from (member for member in members if isinstance(member, ast.FunctionDef))


def _statement(node: ast.stmt) -> Iterator[Change]:
    match node:
        case ast.AugAssign(target, op, value):
            for new in OPERATORS.get(type(op), []):
                yield changed(node, op=new()), *operator_fault(op, new, node), 0
            yield (
                ast.Assign([target], value),
                "wrong-assignment",
                _("{what} builds on its old value").format(what=text(target)),
                1,
            )
            fresh = ast.Assign([target], ast.BinOp(changed(target, ctx=ast.Load()), op, value))
            yield (
                fresh,
                "changed-in-place",
                _("{what} is changed in place, in an array that is still needed").format(what=text(target)),
                1,
            )
            if isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Tuple):
                columns = changed(target, slice=ast.Tuple([ast.Slice(), target.slice], ast.Load()))
                fault = _("{what} picks rows where columns are needed").format(what=text(target))
                yield changed(node, target=columns), "wrong-axis", fault, 0
            if isinstance(target, ast.Subscript) and isinstance(op, ast.Add | ast.Sub):
                at = ast.Call(name(f"_{type(op).__name__}_at"), [target.value, target.slice, value], [])
                yield (
                    ast.Expr(at),
                    "fails-with-repeats",
                    _("{what} changes only once for an id that repeats").format(what=text(target)),
                    0,
                )
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            # To add 0 would only take the line out.
            for op in (ast.Add(), ast.Sub()) if getattr(value, "value", 1) != 0 else ():
                fault = _("`=` replaces {what}, so its earlier value is lost").format(what=text(target))
                yield ast.AugAssign(target, op, value), "overwritten", fault, int(isinstance(op, ast.Sub))
            if isinstance(target, ast.Name):
                whole = ast.Subscript(name(target.id), ast.Constant(...), ast.Store())
                fault = _("{what} becomes a new array, and the caller's array is left as it was").format(
                    what=text(target)
                )
                yield ast.Assign([whole], value), "not-in-place", fault, 1
        case ast.Assign([target, ast.Name(second)], value):
            fault = _("the second `=` in {what} assigns, where an operator belongs").format(what=text(node))
            for op in (ast.Sub(), ast.Add()):  # they share a key with `=`, or lie beside it
                yield ast.Assign([target], ast.BinOp(name(second), op, value)), "wrong-operator", fault, 0
        case ast.Assign([ast.Tuple([first, second]) as targets]):
            swapped = changed(node, targets=[changed(targets, elts=[second, first])])
            yield (
                swapped,
                "wrong-order",
                _("{what} are unpacked in the wrong order").format(what=text(targets)),
                0,
            )
        case ast.Expr(value):
            shown = value.args[-1] if text(value).startswith("`print(") and value.args else value  # type: ignore
            yield (
                ast.Return(shown),
                "returns-none",
                _("{what} is computed, but not returned").format(what=text(shown)),
                1,
            )
            if isinstance(value, ast.Attribute | ast.Name):
                yield (
                    ast.Expr(ast.Call(value, [], [])),
                    "not-called",
                    _("{what} is named, but not called").format(what=text(value)),
                    0,
                )
            for subject in [
                *getattr(value, "args", [])[:1],
                getattr(getattr(value, "func", None), "value", None),
            ]:
                if isinstance(subject, ast.Name):
                    kept = ast.Assign([changed(subject, ctx=ast.Store())], value)
                    yield (
                        kept,
                        "result-dropped",
                        _("the result of {what} is thrown away").format(what=text(value)),
                        0,
                    )
        case ast.Break() | ast.Return(None):
            yield (
                ast.Continue(),
                "stops-early",
                _("{what} ends the whole loop, not just this pass").format(what=text(node)),
                0,
            )
        case ast.If(test):
            yield (
                changed(node, test=ast.Constant(True)),
                "wrong-condition",
                _("the test {what} does not belong").format(what=text(test)),
                0,
            )
            opposite = changed(node, test=ast.UnaryOp(ast.Not(), test))
            yield (
                opposite,
                "wrong-condition",
                _("the test {what} is the wrong way round").format(what=text(test)),
                1,
            )
    if isinstance(node, ast.Return):
        yield (
            ast.Pass(),
            "stops-early",
            _("{what} comes too early: it ends the function, and any loop, at once").format(what=text(node)),
            0,
        )
    elif isinstance(node, ast.Raise | ast.Break):
        yield (
            ast.Pass(),
            "stops-early",
            _("{what} is still there, and stops the code before it is done").format(what=text(node)),
            0,
        )
    elif not isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom | ast.Pass | ast.For | ast.While):
        yield (
            ast.Pass(),
            "extra-step",
            _("{what} does not belong").format(what=text(node)),
            int(not isinstance(node, ast.Expr | ast.AugAssign)),
            _("{what} does not belong, at least as it stands").format(what=text(node)),
        )


def _misspelt(function: ast.FunctionDef, variables: list[str]) -> Iterator[Edit]:
    """An assignment to a name that nothing reads, where a name like it is meant."""
    read = {node.id for node in readings(function)}
    for slot in slots(function):
        if isinstance(node := get(slot), ast.Name) and node.id not in read:
            fault = _("{what} is misspelt, so it becomes a new variable").format(what=text(node))
            for meant in get_close_matches(node.id, [each for each in variables if each in read], cutoff=0.8):
                yield Edit(slot, changed(node, id=meant), node, "misspelt-variable", fault)


def _blocks(function: ast.FunctionDef, variables: list[str]) -> Iterator[Edit]:
    """Statements in the wrong place: indented too far, not far enough, or in the wrong order."""
    for parent in ast.walk(function):
        if not isinstance(parent, Block | ast.FunctionDef):
            continue
        slot: Slot = parent, "body", None
        body = parent.body
        for i, node in enumerate(body):
            before, after, is_loop = body[:i], body[i + 1 :], isinstance(node, ast.For | ast.While)
            if isinstance(node, Block) and len(node.body) > 1:
                first, last = node.body[0], node.body[-1]
                new = [*before, changed(node, body=node.body[:-1]), last, *after]
                fault = _("{what} is indented too far, so it runs inside the block").format(what=text(last))
                if is_loop and isinstance(last, ast.Return):
                    fault = _("{what} is indented too far, so the loop ends in its first pass").format(
                        what=text(last)
                    )
                yield Edit(slot, new, last, "indented-too-far", fault)
                new = [*before, first, changed(node, body=node.body[1:]), *after]
                fault = _("{what} is indented too far, so it runs inside the block")
                if is_loop:
                    fault = _("{what} runs again in every pass of the loop")
                yield Edit(slot, new, first, "inside-the-loop", fault.format(what=text(first)))
                if isinstance(inner := node.body[-1], Block) and len(inner.body) > 1:
                    shorter = changed(node, body=[*node.body[:-1], changed(inner, body=inner.body[:-1])])
                    last = inner.body[-1]
                    yield Edit(
                        slot,
                        [*before, shorter, last, *after],
                        last,
                        "indented-too-far",
                        _("{what} is indented too far").format(what=text(last)),
                    )
            if isinstance(node, ast.For | ast.While):
                for other in before[-3:]:
                    new = [
                        *(each for each in before if each is not other),
                        changed(node, body=[other, *node.body]),
                        *after,
                    ]
                    yield Edit(
                        slot,
                        new,
                        other,
                        "outside-the-loop",
                        _("{other} runs only once, not in every pass").format(other=text(other)),
                        1,
                    )
            if isinstance(node, Block) and after and not isinstance(after[0], ast.Return):
                new = [*before, changed(node, body=[*node.body, after[0]]), *after[1:]]
                fault = _("{what} is not indented far enough, so it runs only after the block").format(
                    what=text(after[0])
                )
                yield Edit(slot, new, after[0], "outside-the-loop", fault)
            for j in range(max(i - 4, 0), i):
                if not is_docstring(body[j]) and not isinstance(node, ast.Return):
                    fault = _("{what} comes too late: it runs after {other}").format(
                        what=text(node), other=text(body[j])
                    )
                    yield Edit(
                        slot, [*body[:j], node, *body[j:i], *after], node, "wrong-order-of-steps", fault, 1
                    )
    *others, last = function.body
    start = others if isinstance(last, ast.Raise | ast.Return) else function.body
    # With a `return` elsewhere, an argument can be the result of the remaining cases by luck.
    changed_here = {
        root(each) for each in ast.walk(function) if isinstance(getattr(each, "ctx", 0), ast.Store)
    }
    has_return = any(isinstance(node, ast.Return) for each in start for node in ast.walk(each))
    for variable in (each for each in variables if each in changed_here or not has_return):
        fault = _("the right result is computed, in `{variable}`, but it is never returned").format(
            variable=variable
        )
        modest = _("a result is computed, in `{variable}`, but it is never returned").format(
            variable=variable
        )
        new = [*start, ast.Return(name(variable))]
        discards = isinstance(getattr(last, "value", None), ast.BinOp | ast.Call) and start is others
        # A loop's first line would only distract, so point at its last.
        end = max(
            (each for each in ast.walk(last) if isinstance(each, ast.stmt)), key=lambda each: each.lineno
        )
        yield Edit((function, "body", None), new, end, "not-returned", fault, 1, modest, only_alone=discards)
