"""A `Watch` stops a copy between two lines. These stop the single operations that might never end."""

import ast
from collections.abc import Iterator
from itertools import islice
from typing import Any

from cbow_course.grading.repair.pieces import function_name, name

MOST = 100_000  # items from one iterator


def guards(node: ast.AST) -> Iterator[tuple[tuple[ast.AST, str, int | None], ast.Call]]:
    """The places in a node that need a guard, each with its code inside that guard."""
    match node:
        case ast.BinOp(op=ast.Pow()):
            yield (node, "right", None), ast.Call(name("_small"), [node.right], [])
        case ast.AugAssign(op=ast.Pow()):
            yield (node, "value", None), ast.Call(name("_small"), [node.value], [])
        case ast.AugAssign(op=ast.Add()):
            yield (node, "value", None), ast.Call(name("_finite"), [node.value], [])
        case ast.Call(args=[items]) if function_name(node) in ("extend", "append"):  # an edit swaps the two
            yield (node, "args", 0), ast.Call(name("_finite"), [items], [])


def _small(exponent: Any) -> Any:
    """Python's whole numbers have no limit, so an edited power could take hours."""
    return float(exponent) if isinstance(exponent, int) and exponent > 100 else exponent


def _finite(items: Any) -> Any:
    """A list that is extended from an iterator over itself grows until the memory is full."""
    return islice(items, MOST) if hasattr(type(items), "__next__") else items


GUARDS = {"_small": _small, "_finite": _finite}
