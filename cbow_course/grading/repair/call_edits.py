"""Small edits to a call: its function, its arguments and its options."""

import ast
from collections.abc import Iterator
from typing import Any

from cbow_course.grading.repair.pieces import Change, Scope, changed, function_name, text
from cbow_course.language import _

# Functions that get mistaken for each other.
FAMILIES = [
    line.split()
    for line in """sum mean max min prod median, exp log log2 log10 sqrt abs, zeros ones empty,
    zeros_like ones_like, argmax argmin max, argsort sort, maximum minimum, floor ceil round int, lower upper,
    append extend, outer dot multiply, std var, any all, add subtract, softmax log_softmax, uniform normal,
    sigmoid logsigmoid tanh, findall split, cross_entropy nll_loss, int float, sorted list set,
    flatten ravel""".split(",")  # noqa: SIM905
]
OPTIONS = {"keepdim": "keepdims", "dim": "axis"}
REDUCTIONS = {
    *FAMILIES[0],
    "argmax",
    "argmin",
    "argsort",
    "norm",
    "std",
    "softmax",
    "log_softmax",
    "logsumexp",
}


def other_functions(node: ast.expr) -> Iterator[Change]:
    field = "attr" if isinstance(node, ast.Attribute) else "id"
    old = getattr(node, field, "")
    for new in dict.fromkeys(each for family in FAMILIES if old in family for each in family if each != old):
        yield (
            changed(node, **{field: new}),
            "wrong-function",
            _("`{old}` is the wrong function here").format(old=old),
            0,
        )


def swaps(items: list[Any]) -> Iterator[list[Any]]:
    for j in range(len(items)):
        for i in range(j):
            yield [items[j] if k == i else items[i] if k == j else item for k, item in enumerate(items)]


def call_changes(node: ast.Call, parent: ast.AST, scope: Scope) -> Iterator[Change]:
    called, keywords = function_name(node), {keyword.arg for keyword in node.keywords}
    for args in swaps(node.args):
        yield (
            changed(node, args=args),
            "operands-swapped",
            _("the arguments of {what} are in the wrong order").format(what=text(node)),
            0,
        )
    if len(node.args) == 1 and isinstance(inner := node.args[0], ast.BinOp):
        # A sum or a softmax of the last operand alone, which is mostly one number, would only cancel it.
        for outside in (
            ast.BinOp(changed(node, args=[inner.left]), inner.op, inner.right),
            ast.BinOp(inner.left, inner.op, changed(node, args=[inner.right])),
        )[: 1 if called in REDUCTIONS and isinstance(inner.op, ast.Div) else 2]:
            yield (
                outside,
                "brackets",
                _("too much stands inside the brackets of {what}").format(what=text(node)),
                0,
            )
    if called in ("reshape", "view") and isinstance(node.func, ast.Attribute):
        fault = _("{what} keeps the numbers in reading order, and does not swap rows with columns")
        transposed = ast.Attribute(node.func.value, "T", ast.Load())
        yield transposed, "reshape-for-transpose", fault.format(what=text(node)), 0
    if called == "squeeze" and not (node.args or keywords):
        fault = _("{what} drops every axis of length 1, also one that is needed").format(what=text(node))
        yield from ((changed(node, args=[ast.Constant(axis)]), "lost-axis", fault, 0) for axis in (-1, 1))
    has_minus = any(isinstance(getattr(each, "op", 0), ast.USub | ast.Sub) for each in [parent, *node.args])
    if has_minus and (len(node.args) == 1 and "sigmoid" in called or called in ("exp", "log")):
        mirrored = changed(node, args=[ast.UnaryOp(ast.USub(), each) for each in node.args])
        fault = _("the minus is on the wrong side of the brackets of {what}").format(what=text(node))
        yield ast.UnaryOp(ast.USub(), mirrored), "wrong-sign", fault, 1
    is_choice = called in ("max", "min") and node.args[2:]  # to keep one of many would be another formula
    subjects = [
        *node.args[: 0 if is_choice else 2],
        *([node.func.value] if isinstance(node.func, ast.Attribute) else []),
    ]
    for subject in (
        subjects if called != "array" else ()
    ):  # a list would only hide a fault of the array's type
        if not isinstance(subject, ast.Name) or subject.id in scope.variables:
            yield (
                subject,
                "extra-step",
                _("`{called}` does not belong in {what}").format(called=called, what=text(node)),
                0,
            )
    for keyword in node.keywords:
        if spelling := OPTIONS.get(keyword.arg or ""):
            renamed = [changed(each, arg=spelling) if each is keyword else each for each in node.keywords]
            fault = _("`{option}` is torch's name for that option, and NumPy has another").format(
                option=keyword.arg
            )
            yield changed(node, keywords=renamed), "wrong-option", fault, 0
        if keyword.arg == "out" and "where" in keywords:  # the rest would be whatever the memory holds
            continue
        rest = [each for each in node.keywords if each is not keyword]
        yield (
            changed(node, keywords=rest),
            "wrong-option",
            _("{keyword} does not belong in {what}").format(keyword=text(keyword), what=text(node)),
            1,
        )
    options: list[tuple[dict[Any, Any], str]] = []
    if called in REDUCTIONS:
        if "keepdims" not in keywords:
            options += [
                (
                    {"keepdims": True},
                    _("{what} drops an axis, so its result lines up with the wrong one").format(
                        what=text(node)
                    ),
                )
            ]
        if not keywords & {"axis", "dim"}:
            everything = _("{what} runs over the whole array, not along one axis").format(what=text(node))
            options += [
                ({"axis": a} | more, everything) for more in ({}, {"keepdims": True}) for a in (0, 1, -1)
            ]
    for call in scope.wanted:
        for keyword in call.keywords if function_name(call) == called else ():
            if keyword.arg not in keywords and isinstance(keyword.value, ast.Constant):
                options += [
                    (
                        {keyword.arg: keyword.value.value},
                        _("{what} uses the default `{option}`, which is wrong here").format(
                            what=text(node), option=keyword.arg
                        ),
                    )
                ]
    for values, fault in options:
        new = [ast.keyword(key, ast.Constant(value)) for key, value in values.items()]
        yield changed(node, keywords=[*node.keywords, *new]), "missing-option", fault, 0
