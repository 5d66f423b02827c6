"""Small edits to an expression, each with what it says about the learner's code if it mends the answer."""

import ast
from collections.abc import Iterator
from functools import reduce
from typing import Any, cast

from cbow_course.grading.repair.additions import additions
from cbow_course.grading.repair.call_edits import REDUCTIONS, call_changes, other_functions, swaps
from cbow_course.grading.repair.code import Slot, get
from cbow_course.grading.repair.pieces import (
    OPERATORS,
    Change,
    Scope,
    changed,
    function_name,
    is_size,
    name,
    operator_fault,
    readings,
    text,
)
from cbow_course.grading.statements import root
from cbow_course.language import N_, _

WRONG_SIZE = N_("{what} is the wrong size to use here")
COMPARISONS: dict[type, list[type]] = {
    ast.Lt: [ast.LtE, ast.Gt, ast.GtE],
    ast.LtE: [ast.Lt, ast.GtE, ast.Gt, ast.Eq],
    ast.Gt: [ast.GtE, ast.Lt, ast.LtE],
    ast.GtE: [ast.Gt, ast.LtE, ast.Lt, ast.Eq],
    ast.Eq: [ast.NotEq, ast.GtE],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}


def expression_changes(slot: Slot, scope: Scope) -> Iterator[Change]:
    node, (parent, field) = get(slot), slot[:2]
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load) or isinstance(parent, ast.JoinedStr):
        return
    if field == "func":
        yield from other_functions(node)
        return
    yield from _replacements(node, parent, field, scope)
    is_module = isinstance(node, ast.Name | ast.Attribute) and root(node) not in [*scope.variables, "self"]
    is_module &= getattr(node, "attr", "") not in ("inf", "pi", "e")
    is_value = isinstance(node, ast.Name | ast.BinOp | ast.Call | ast.Subscript | ast.Attribute | ast.UnaryOp)
    is_typed = isinstance(getattr(node, "value", None), float) and not scope.arguments  # by hand
    is_value |= is_typed and not isinstance(parent, ast.Assign)
    if is_value and not is_module and not isinstance(parent, ast.Expr):
        yield from additions(node, parent, field, scope)


def _replacements(node: ast.expr, parent: ast.AST, field: str, scope: Scope) -> Iterator[Change]:
    match node:
        case ast.BinOp(left, op, right):
            is_sum = isinstance(op, ast.Add | ast.Sub)
            yield from () if is_sum else _brackets(node)
            for new in OPERATORS.get(type(op), []):
                if is_sum and new is ast.Div and getattr(left, "value", None) == 1:
                    continue  # 1 / s in place of 1 - s only cancels a factor s
                yield changed(node, op=new()), *operator_fault(op, new, node), 0
                if new is ast.Mult and isinstance(left, ast.BinOp):  # it would bind more tightly
                    tighter = changed(left, right=ast.BinOp(left.right, new(), right))
                    yield tighter, *operator_fault(op, new, ast.BinOp(left.right, op, right)), 0
            if isinstance(op, ast.BitXor | ast.Mult) and isinstance(right, ast.Constant):
                yield (
                    changed(node, op=ast.Pow()),
                    "wrong-operator",
                    _("{what} is not a power").format(what=text(node)),
                    0,
                )
            if not isinstance(op, ast.Add | ast.Mult):
                fault = _("the two sides of {what} are the wrong way round").format(what=text(node))
                fault = is_sum and isinstance(left, ast.Constant) and _sign_of_product(parent) or fault
                yield changed(node, left=right, right=left), "operands-swapped", fault, 0
            yield from _brackets(node) if is_sum else ()
            if isinstance(op, ast.Mult) and isinstance(left, ast.UnaryOp):
                fault = _surplus(node, left.operand)
                yield ast.UnaryOp(left.op, right), "extra-factor", fault, 0
            if isinstance(op, ast.Mult) and isinstance(left, ast.BinOp) and isinstance(left.op, ast.Mult):
                fault = _surplus(node, changed(node, left=left.right))
                yield left.left, "extra-factor", fault, 1
            if isinstance(op, ast.Div) and isinstance(right, ast.BinOp) and isinstance(right.op, ast.Mult):
                for up, down in [(right.left, right.right), (right.right, right.left)]:
                    fault = _("{what} divides by {part}, where it should multiply").format(
                        what=text(node), part=text(up)
                    )
                    yield ast.BinOp(ast.BinOp(left, ast.Mult(), up), op, down), "wrong-operator", fault, 0
            for kept, extra in [(left, right), (right, left)]:
                id, one = "extra-term" if is_sum else "extra-factor", getattr(extra, "value", None) == 1
                if is_sum and one and kept is left:
                    yield kept, "off-by-one", _("{what} is off by one").format(what=text(node)), 0
                elif isinstance(op, ast.Sub) and one:
                    yield kept, id, _("{what} is the complement of what is wanted").format(what=text(node)), 0
                elif isinstance(op, ast.Div) and one and kept is right:
                    yield kept, id, _("{what} is the inverse of what is wanted").format(what=text(node)), 0
                elif isinstance(op, ast.Sub) and kept is right:  # its minus stays
                    yield ast.UnaryOp(ast.USub(), kept), id, _surplus(node, extra), 0
                elif kept is left or not isinstance(op, ast.Div | ast.FloorDiv):  # that would be two changes
                    yield kept, id, _surplus(node, extra), 0
        case ast.UnaryOp(ast.USub(), operand) if not _is_axis(parent, field):
            fault = _("the minus in {what} does not belong")
            if {each.id for each in readings(operand)} & {*scope.variables} - {*scope.arguments}:
                fault = _("{what} has the wrong sign")  # it may have gone wrong where the variable was set
            yield operand, "wrong-sign", _sign_of_product(parent) or fault.format(what=text(node)), 0
        case ast.UnaryOp(operand=operand) if not _is_axis(parent, field):
            yield (
                operand,
                "wrong-sign",
                _("the negation in {what} does not belong").format(what=text(node)),
                0,
            )
        case ast.Compare(left, ops, others):
            for at, old in enumerate(ops):
                pair = ast.Compare([left, *others][at], [old], [others[at]])  # of a chain such as a < b < c
                for k, new in enumerate(COMPARISONS.get(type(old), [])):
                    edge = k == 0 and isinstance(old, ast.Lt | ast.LtE | ast.Gt | ast.GtE)
                    fault = (
                        _("{what} is wrong when both sides are equal").format(what=text(pair))
                        if edge
                        else _("{what} is the wrong comparison").format(what=text(pair))
                    )
                    yield (
                        changed(node, ops=[*ops[:at], new(), *ops[at + 1 :]]),
                        "wrong-comparison",
                        fault,
                        0,
                    )
        case ast.BoolOp(op, values):
            joint = ast.Or() if isinstance(op, ast.And) else ast.And()
            yield (
                changed(node, op=joint),
                "wrong-condition",
                _("{what} mixes up `and` and `or`").format(what=text(node)),
                0,
            )
            for value in values:
                rest = [each for each in values if each is not value]
                yield (
                    changed(node, values=rest * 2),
                    "wrong-condition",
                    _("the test {what} does not belong").format(what=text(value)),
                    1,
                )
        case ast.Constant(bool(value)):
            yield (
                ast.Constant(not value),
                "wrong-value",
                _("{whole} has the wrong truth value").format(whole=text(parent)),
                0,
            )
        case ast.Constant(int() | float() | str()) | ast.UnaryOp():
            yield from _constants(node, parent, field, scope)
        case ast.Name(id) if id in scope.variables or not isinstance(parent, ast.Attribute):
            if field == "right" and getattr(getattr(parent, "left", None), "id", "") == id:
                fault = _("the second {what} in {whole} is wrong").format(what=text(node), whole=text(parent))
                yield ast.Constant(1), "wrong-variable", fault, 0
            shape = getattr(scope.values.get(id), "shape", ())
            for other in scope.arguments if len(shape) == 2 else ():
                if other != id and getattr(scope.values.get(other), "shape", ()) == shape[::-1]:
                    fault = _("{what} is the wrong variable in {whole}").format(
                        what=text(node), whole=text(parent)
                    )
                    yield ast.Attribute(name(other), "T", ast.Load()), "wrong-variable", fault, 0
            for other in (each for each in scope.variables if each != id):
                if isinstance(parent, ast.Compare) and id in scope.arguments and other not in scope.arguments:
                    continue  # that only makes the test always true, or never
                if isinstance(parent, ast.Return):
                    fault = _("the right result is computed, in `{other}`, but {what} is returned").format(
                        other=other, what=text(node)
                    )
                    modest = _("a result is computed, in `{other}`, but {what} is returned").format(
                        other=other, what=text(node)
                    )
                    yield name(other), "wrong-variable", fault, 0, modest
                elif isinstance(parent, ast.Call) and is_size(parent):
                    yield name(other), "wrong-variable", _(WRONG_SIZE).format(what=text(parent)), 0
                elif isinstance(parent, ast.Attribute):
                    yield (
                        name(other),
                        "wrong-variable",
                        _("{what} is the wrong variable").format(what=text(node)),
                        0,
                    )
                else:
                    fault = _("{what} is the wrong variable in {whole}").format(
                        what=text(node), whole=text(parent)
                    )
                    yield name(other), "wrong-variable", fault, 0
        case ast.Attribute(value, "T"):
            yield value, "wrong-transpose", _("{what} should not be transposed").format(what=text(node)), 0
        case ast.Tuple(items) | ast.List(items) if len(items) <= 4:
            for new_items in swaps(items):
                yield (
                    changed(node, elts=new_items),
                    "wrong-order",
                    _("the parts of {what} are in the wrong order").format(what=text(node)),
                    0,
                )
        case ast.Subscript(value, index):
            yield (
                value,
                "wrong-index",
                _("{what} picks a part where the whole is needed").format(what=text(node)),
                1,
            )
            if not isinstance(index, ast.Tuple):
                columns = changed(node, slice=ast.Tuple([ast.Slice(), index], ast.Load()))
                yield (
                    columns,
                    "wrong-axis",
                    _("{what} picks rows where columns are needed").format(what=text(node)),
                    0,
                )
        case ast.Slice(lower, upper):
            if bool(lower) != bool(upper):
                fault = _("{whole} takes the part on the wrong side of its bound").format(whole=text(parent))
                yield changed(node, lower=upper, upper=lower), "wrong-bound", fault, 0
            for bound in ("lower", "upper", "step"):
                if getattr(node, bound):
                    yield (
                        changed(node, **{bound: None}),
                        "wrong-bound",
                        _("{whole} has a bound too many").format(whole=text(parent)),
                        1,
                    )
        case ast.Call():
            yield from call_changes(node, parent, scope)
        case ast.IfExp(body=body, orelse=orelse):
            yield (
                changed(node, body=orelse, orelse=body),
                "wrong-condition",
                _("the branches of {what} are swapped").format(what=text(node)),
                0,
            )
    variable = getattr(node, "id", None)
    is_named_size = variable not in scope.arguments and type(scope.values.get(variable or "")) is int
    if is_size(node) or is_named_size and field in ("right", "value"):
        for size in [*scope.sizes, *map(name, [] if is_named_size else scope.variables)]:
            yield (
                size,
                "wrong-size",
                _("{what} is the wrong size to use in {whole}").format(what=text(node), whole=text(parent)),
                1,
            )


def _sign_of_product(node: ast.AST) -> str:
    """Any factor's sign mends it, so no one of them is blamed."""
    is_product = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div)
    return _("{what} has the wrong sign").format(what=text(node)) if is_product else ""


def _surplus(node: ast.BinOp, part: ast.expr) -> str:
    if isinstance(node.op, ast.Add | ast.Sub):
        return _("in {what}, the term {part} does not belong").format(what=text(node), part=text(part))
    if isinstance(node.op, ast.BitAnd | ast.BitOr):
        return _("the test {what} does not belong").format(what=text(part))
    if isinstance(node.op, ast.Pow):
        return _("the power in {what} does not belong").format(what=text(node))
    if isinstance(node.op, ast.Div | ast.FloorDiv) and part is node.right:
        return _("in {what}, dividing by {part} does not belong").format(what=text(node), part=text(part))
    return _("in {what}, the factor {part} does not belong").format(what=text(node), part=text(part))


def _is_axis(parent: ast.AST, field: str) -> bool:
    if isinstance(parent, ast.keyword):
        return parent.arg in ("axis", "dim")
    return (
        isinstance(parent, ast.Call)
        and function_name(parent) in REDUCTIONS
        and isinstance(parent.func, ast.Attribute)
    )


def _constants(node: Any, parent: ast.AST, field: str, scope: Scope) -> Iterator[Change]:
    if _is_axis(parent, field) and not isinstance(getattr(node, "value", 0), str):
        for axis in (0, 1, -1, 2):
            yield (
                ast.Constant(axis),
                "wrong-axis",
                _("{whole} works along the wrong axis").format(whole=text(parent)),
                0,
            )
        return
    for other in scope.numeric:
        fault = _("{what} is fixed, where the argument `{other}` belongs").format(
            what=text(node), other=other
        )
        yield name(other), "hard-coded", fault, 0 if other in scope.unused else 2
    if isinstance(node.value, str):
        for value in scope.numbers:
            if isinstance(value, str):
                yield (
                    ast.Constant(value),
                    "wrong-value",
                    _("the text {what} is not the right one").format(what=text(node)),
                    1,
                )
        return
    fault = _("{what} is a fixed number, where one that depends on the input belongs").format(what=text(node))
    if not scope.arguments:
        fault = _("the {what} in {whole} is the wrong number").format(what=text(node), whole=text(parent))
    for size in [*scope.sizes, *(name(v) for v in scope.variables if v not in scope.arguments)]:
        yield size, "hard-coded", fault, 1
    if type(node.value) is int and isinstance(parent, ast.List):
        cut = _("{what} makes an array of whole numbers, which cuts off fractions").format(what=text(parent))
        yield ast.Constant(float(node.value)), "fractions-cut-off", cut, 0
    near = [node.value + 1, node.value - 1] if isinstance(node.value, int) else []
    if node.value and not isinstance(getattr(parent, "op", 0), ast.Pow):  # that would only undo a division
        fault = _("the {what} in {whole} has the wrong sign").format(what=text(node), whole=text(parent))
        fault = _(WRONG_SIZE).format(what=text(parent)) if field == "slice" and is_size(parent) else fault
        yield ast.Constant(-node.value), "wrong-sign", _sign_of_product(parent) or fault, 1
    for value in dict.fromkeys([*near, *scope.numbers]):
        if value != node.value and not isinstance(value, str):
            is_count = field in ("lower", "upper", "slice") or isinstance(
                getattr(parent, "op", 0), ast.Add | ast.Sub
            )
            fault = _("the {what} in {whole} is the wrong number").format(what=text(node), whole=text(parent))
            if isinstance(parent, ast.List) and [*map(text, parent.elts)].count(text(node)) > 1:
                fault = _("in {whole}, the number at position {k} (counting from 0) is wrong").format(
                    whole=text(parent), k=parent.elts.index(node)
                )
            elif value == 0 and isinstance(parent, ast.BinOp) and is_count:
                fault = _surplus(parent, node)
            elif value in near and is_count:
                fault = _("the {what} in {whole} is off by one").format(what=text(node), whole=text(parent))
            yield (
                ast.Constant(value),
                "wrong-number",
                fault,
                int(value not in near),
            )


def _brackets(node: ast.BinOp) -> Iterator[Change]:
    left, op, right = node.left, node.op, node.right
    others: list[ast.expr] = []
    if isinstance(left, ast.BinOp):
        others.append(ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right)))
    if isinstance(right, ast.BinOp) and not {type(left), type(right.left)} <= {ast.Constant}:
        others.append(ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right))
    if isinstance(left, ast.BinOp) and isinstance(right, ast.BinOp):  # as in a * 1 - b * c
        others.append(changed(right, left=changed(left, right=ast.BinOp(left.right, op, right.left))))
    if isinstance(left, ast.UnaryOp):
        others.append(ast.UnaryOp(left.op, ast.BinOp(left.operand, op, right)))
    if isinstance(left, ast.Call) and len(left.args) == 1:
        others.append(changed(left, args=[ast.BinOp(left.args[0], op, right)]))
    if isinstance(right, ast.Call) and len(right.args) == 1:
        others.append(inside := changed(right, args=[ast.BinOp(left, op, right.args[0])]))
        others += [ast.UnaryOp(ast.USub(), inside)] * isinstance(op, ast.Sub)
    terms, first = list[ast.BinOp](), cast(ast.expr, node)  # as in -a + b + c, or a / b + c + d
    while isinstance(first, ast.BinOp) and isinstance(first.op, ast.Add | ast.Sub):
        terms, first = [first, *terms], first.left
    if terms[1:] and isinstance(first, ast.UnaryOp | ast.BinOp):
        field = "operand" if isinstance(first, ast.UnaryOp) else "right"
        total = reduce(lambda start, term: changed(term, left=start), terms, getattr(first, field))
        others.append(changed(first, **{field: total}))
    for other in others:
        yield other, "brackets", _("a bracket is missing or misplaced in {what}").format(what=text(node)), 0
