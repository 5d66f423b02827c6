"""What the edits are made of, and the words that they share."""

import ast
import copy
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from cbow_course.language import N_, _

# The new node, then an Edit's id, fault, rank and perhaps `among_others`.
Change = tuple[Any, str, str, int] | tuple[Any, str, str, int, str]

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Div, ast.Add, ast.MatMult],
    ast.Div: [ast.Mult, ast.FloorDiv, ast.Sub],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
}
SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"}
SIGNS |= {ast.Pow: "**", ast.MatMult: "@", ast.BitAnd: "&", ast.BitOr: "|"}
COMMON = {"sqrt": np.sqrt, "exp": np.exp, "log": np.log, "abs": abs, "sum": np.sum, "sorted": sorted}
MISSING = {
    "log": N_("a logarithm"),
    "exp": N_("an exponential"),
    "sqrt": N_("a square root"),
    "abs": N_("an absolute value"),
}
MISSING |= {"sum": N_("a sum"), "mean": N_("a mean"), "sorted": N_("sorting"), "lower": N_("lower case")}


@dataclass(frozen=True)
class Scope:
    """What an edit may use."""

    arguments: Sequence[str]
    numeric: Sequence[str]  # the arguments that are single numbers
    unused: Sequence[str]  # and those that are never read
    variables: Sequence[str]  # with the arguments
    values: Mapping[str, Any]  # that the variables end with
    sizes: Sequence[ast.expr]  # such as len(context)
    wanted: Sequence[ast.Call]  # the calls in the reference
    numbers: Sequence[Any]  # the numbers and texts in the reference
    multipliers: Collection[str]  # the code that is a factor somewhere in the answer
    divides: bool  # whether the reference does, also by taking a mean


@lru_cache(4096)
def source(node: ast.AST) -> str:
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and "\\" in node.value:
        return f'r"{node.value}"'  # as a pattern is typed
    return ast.unparse(node)


def text(node: ast.AST) -> str:
    code = source(node).partition("\n")[0]
    return f"`{code if len(code) <= 50 else code[:49] + '…'}`"


def located(node: ast.AST, parent: ast.AST) -> str:
    """A variable may be right, and wrong only in one use. So say which."""
    if (
        isinstance(node, ast.Name)
        and isinstance(parent, ast.BinOp | ast.Call | ast.Subscript)
        and not source(parent)[50:]
    ):
        return _("{what} in {whole}").format(what=text(node), whole=text(parent))
    return text(node)


def changed(node: Any, **fields: Any) -> Any:
    new = copy.copy(node)
    vars(new).update(fields)
    return new


@lru_cache(4096)
def name(id: str) -> ast.Name:
    return ast.Name(id, ast.Load())


def readings(code: ast.AST) -> list[ast.Name]:
    """Each place where a variable is read."""
    return [node for node in ast.walk(code) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]


def function_name(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def operator_fault(old: ast.operator, new: type, node: ast.AST) -> tuple[str, str]:
    what, sign = text(node), SIGNS[type(old)]
    if isinstance(node, ast.BinOp) and {type(old), new} == {ast.Add, ast.Sub}:
        return "wrong-sign", _("in {what}, the sign before {part} is wrong").format(
            what=what, part=text(node.right)
        )
    if isinstance(old, ast.Add) and new is ast.Sub:
        return "wrong-sign", _("{what} has the wrong sign: it adds").format(what=what)
    if isinstance(old, ast.Sub) and new is ast.Add:
        return "wrong-sign", _("{what} has the wrong sign: it subtracts").format(what=what)
    if isinstance(old, ast.FloorDiv):
        return "wrong-operator", _("{what} has the wrong operator: `//`, which drops the fraction").format(
            what=what
        )
    if isinstance(old, ast.Mult) and new is ast.MatMult:
        return "wrong-operator", _("{what} has the wrong operator: `*`, entry by entry").format(what=what)
    return "wrong-operator", _("{what} has the wrong operator: `{sign}`").format(what=what, sign=sign)


def is_size(node: Any) -> bool:
    if isinstance(node, ast.Call):
        return function_name(node) == "len"
    return getattr(node.value if isinstance(node, ast.Subscript) else node, "attr", "") in ("shape", "size")
