"""Edits that add something to an expression: a sign, a step, a factor or a term."""

import ast
from collections.abc import Iterator

from cbow_course.grading.repair.pieces import (
    COMMON,
    MISSING,
    Change,
    Scope,
    function_name,
    is_size,
    located,
    name,
    readings,
    source,
    text,
)
from cbow_course.grading.wording import fill
from cbow_course.language import _


def additions(node: ast.expr, parent: ast.AST, field: str, scope: Scope) -> Iterator[Change]:
    what, one = text(node), ast.Constant(1)
    is_bound = field in ("lower", "upper", "slice") or (
        isinstance(parent, ast.Call) and function_name(parent) == "range"
    )
    if is_bound or is_size(node):
        fault = _("{what} is off by one in {whole}")
        if not (is_bound or scope.arguments):  # with one case, quite another size may be one away
            fault = _("{what} is the wrong size to use in {whole}")
        for op in (ast.Add, ast.Sub):
            yield ast.BinOp(node, op(), one), "off-by-one", fault.format(what=what, whole=text(parent)), 0
        if field == "lower":
            floor = ast.Call(name("max"), [ast.Constant(0), node], [])
            yield (
                floor,
                "negative-bound",
                _("{what} can be negative, and a slice then counts from the end").format(what=what),
                0,
            )
        if field == "upper" and isinstance(parent, ast.Slice) and parent.lower:
            fault = _("{what} is a length, but a slice needs the position of its end").format(what=what)
            yield ast.BinOp(parent.lower, ast.Add(), node), "wrong-bound", fault, 1
    if isinstance(node, ast.Name) and (field == "slice" or isinstance(parent, ast.Tuple)):
        for ids in (each for each in scope.arguments if each not in scope.numeric):
            fault = _("in {whole}, {what} is a position in `{ids}`, not the id that stands there").format(
                whole=text(parent), what=what, ids=ids
            )
            yield ast.Subscript(name(ids), node, ast.Load()), "position-for-id", fault, 1
    # A variable that holds a size is not at fault for what is done with it later.
    if is_bound and field != "slice" or is_size(node) and isinstance(parent, ast.Assign):
        return
    what = located(node, parent)
    # The outermost place is enough for a factor, and it is where a learner would look.
    is_factor = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Mult | ast.Div)
    if not is_factor:
        yield (
            ast.UnaryOp(ast.USub(), node),
            "wrong-sign",
            _("{what} has the wrong sign").format(what=what),
            1 + isinstance(parent, ast.Compare),
        )
    yield (
        ast.Attribute(node, "T", ast.Load()),
        "wrong-transpose",
        _("{what} has rows and columns the wrong way round").format(what=what),
        1,
    )
    column = ast.Subscript(node, ast.Tuple([ast.Constant(...), ast.Constant(None)], ast.Load()), ast.Load())
    yield (
        column,
        "missing-axis",
        _("{what} lacks an axis, so it is broadcast along the wrong one").format(what=what),
        2,
    )
    is_list = (
        "sort" in text(node)
        or isinstance(parent, ast.Return)
        or isinstance(scope.values.get(getattr(node, "id", "")), list)
    )
    backwards = ast.Subscript(node, ast.Slice(step=ast.Constant(-1)), ast.Load())
    yield (
        backwards,
        "wrong-order",
        _("{what} is in reverse order").format(what=what),
        1 if is_list else 2,
    )
    if field == "slice" and not isinstance(node, ast.Tuple):
        fault = _("{whole} picks one item, where a slice is needed").format(whole=text(parent))
        for part in (ast.Slice(upper=node), ast.Slice(lower=node)):
            yield part, "wrong-index", fault, 1
    if isinstance(parent, ast.Return):
        flat = ast.Call(ast.Attribute(node, "ravel", ast.Load()), [], [])
        yield flat, "extra-axis", _("{what} has an extra axis of length 1").format(what=what), 1
        first = ast.Subscript(node, ast.Constant(0), ast.Load())
        yield (
            first,
            "unfinished",
            _("all of {what} is returned, where only its first item is wanted").format(what=what),
            1,
        )
    near = [*ast.iter_child_nodes(node), *ast.iter_child_nodes(parent)]
    if not any(getattr(each, "value", None) == 1 for each in near):  # 1 - (C + 1) and (1 - C) - 1 are -C
        fault = _("{what} is the complement of what is wanted").format(what=what)
        yield ast.BinOp(one, ast.Sub(), node), "complement", fault, 2
    yield (
        ast.BinOp(node, ast.Pow(), ast.Constant(2)),
        "missing-step",
        _("{what} is not squared").format(what=what),
        2,
    )
    yield (
        ast.Call(name("_copy"), [node], []),
        "missing-copy",
        _("{what} is used itself, not a copy").format(what=what),
        1,
    )
    floats = ast.BinOp(node, ast.Mult(), ast.Constant(1.0))
    yield (
        floats,
        "fails-on-integers",
        _("{what} stays an integer array when the input is one").format(what=what),
        2,
    )
    steps = {function_name(call): call for call in scope.wanted if len(call.args) < 2}
    for function in dict.fromkeys([*steps, *COMMON]):
        if function in COMMON or steps[function].args:
            new = ast.Call(name(f"_wanted_{function}"), [node], [])
        else:
            fixed = [each for each in steps[function].keywords if isinstance(each.value, ast.Constant)]
            new = ast.Call(ast.Attribute(node, function, ast.Load()), [], fixed)
        step = _(MISSING[function]) if function in MISSING else f"`{function}`"
        fault = fill(_("a step is missing: {what} needs {step}"), what=what, step=step)
        yield new, "missing-step", fault, 1 if function in steps else 2
        if function == "log" and function in steps and isinstance(parent, ast.Return | ast.Tuple):
            fault = _("a step is missing: {what} needs a logarithm and a minus").format(what=what)
            yield ast.UnaryOp(ast.USub(), new), "missing-step", fault, 1
    is_term = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add | ast.Sub)
    # The start of a longer sum, such as a - b in a - b + c, is nothing that a learner thinks of.
    if is_bound or is_term and isinstance(getattr(node, "op", 0), ast.Add | ast.Sub):
        return
    if not is_factor:
        yield from _factors(node, what, scope)
    if not is_factor or field == "right" and isinstance(getattr(parent, "op", 0), ast.Div):
        yield from _terms(node, what, parent, scope)


def _factors(node: ast.expr, what: str, scope: Scope) -> Iterator[Change]:
    factors: list[ast.expr] = [*map(name, scope.variables), *scope.sizes]
    # With one case, a variable may hold a half by chance.
    factors.insert(len(factors) if scope.arguments else 0, ast.Constant(2))
    for other in factors:
        rank = 1 if source(other) in scope.unused else 2
        yield (
            ast.BinOp(node, ast.Mult(), other),
            "missing-factor",
            _("{what} lacks the factor {other}").format(what=what, other=text(other)),
            rank,
        )
        quotient = ast.BinOp(node, ast.Div(), other)
        if text(other) == text(node):  # x / x would only throw x away
            continue
        if _is_factor_of(other, node):
            yield (
                quotient,
                "extra-factor",
                _("{what} has a factor {other} too many").format(what=what, other=text(other)),
                2,
            )
        elif source(other) in scope.multipliers or not scope.divides:  # it may only undo another fault
            fault = _("in the result, {what} counts {other} times too much")
            yield quotient, "missing-factor", fault.format(what=what, other=text(other)), rank
        else:
            yield (
                quotient,
                "missing-factor",
                _("{what} is not divided by {other}").format(what=what, other=text(other)),
                rank,
            )


def _terms(node: ast.expr, what: str, parent: ast.AST, scope: Scope) -> Iterator[Change]:
    one = ast.Constant(1)
    for other in (each for each in [*map(name, scope.variables), one] if text(each) != text(node)):
        fault = _("{what} lacks a term with {other}").format(what=what, other=text(other))
        if other is one and all(type(scope.values.get(each.id)) is int for each in readings(node)):
            fault = _("{what} is off by one").format(what=what)
        for op in (ast.Add, ast.Sub):
            yield (
                ast.BinOp(node, op(), other),
                "missing-term",
                fault,
                2 - (source(other) in scope.unused),
            )
        if other is not one and isinstance(parent, ast.Return):
            fault = _("{what} is not subtracted from anything").format(what=what)
            yield ast.BinOp(other, ast.Sub(), node), "missing-term", fault, 2


def _is_factor_of(part: ast.expr, node: ast.expr) -> bool:
    """Then a division only cancels it."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        return _is_factor_of(part, node.left) or _is_factor_of(part, node.right)
    if isinstance(node, ast.UnaryOp):
        return _is_factor_of(part, node.operand)
    if isinstance(node, ast.Call) and function_name(node) in ("einsum", "multiply"):
        return any(_is_factor_of(part, each) for each in node.args)
    return text(part) == text(node)
