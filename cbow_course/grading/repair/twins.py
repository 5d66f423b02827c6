"""One fault can stand in several places. These edits mend them all at once."""

import ast
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations
from typing import Any

from cbow_course.grading.repair.code import Edit, get
from cbow_course.language import _

NEVER = ("wrong-number", "hard-coded", "missing-copy", "fails-on-integers", "not-returned")


def twin_edits(edits: Sequence[Edit]) -> Iterator[Edit]:
    groups = defaultdict(list)
    for edit in edits:
        if isinstance(edit.new, ast.expr) and edit.id not in NEVER and (edit.rank < 2 or _is_division(edit)):
            groups[_kind(edit)].append(edit)
    for group in groups.values():
        # With three, one may be the odd one out, as the target is among the words.
        for first, *others in [group, *(combinations(group, 2) if len(group) == 3 else ())]:
            if others and not any(b.at in ast.walk(a.at) for a, b in permutations([first, *others], 2)):
                yield replace(first, twins=tuple(others), rank=max(first.rank, 1))
    for (_id, _shape, old, new), group in groups.items():
        back = groups.get((_id, _shape, new, old))
        if _id == "wrong-variable" and back and str(old) < str(new) and isinstance(old, str):
            fault = _("`{a}` and `{b}` have changed places").format(a=old, b=new)
            first, *others = [*group, *back]
            yield replace(first, id="variables-swapped", fault=fault, among_others="", twins=tuple(others))


def _is_division(edit: Edit) -> bool:
    """Of the many rare additions, only a missing 1/C tends to repeat."""
    return isinstance(getattr(edit.new, "op", None), ast.Div)


def _kind(edit: Edit) -> tuple[str, Hashable, Hashable, Hashable]:
    """The same for edits that do the same to different code."""
    old = get(edit.slot)
    if isinstance(old, ast.Name) and isinstance(edit.new, ast.Name):
        return edit.id, None, old.id, edit.new.id
    roles = {id(child): i for i, child in enumerate(ast.iter_child_nodes(old)) if isinstance(child, ast.expr)}

    def outline(node: Any) -> Hashable:
        if node is old or id(node) in roles:
            return "kept", roles.get(id(node))
        if isinstance(node, list):
            return tuple(map(outline, node))
        if isinstance(node, ast.AST):
            return type(node), *(outline(value) for _field, value in ast.iter_fields(node))
        return node

    called = ast.unparse(old.func) if isinstance(old, ast.Call) else type(getattr(old, "op", old)).__name__
    # Something that is added suits almost any code, so there only neighbours are twins.
    return edit.id, outline(edit.new), (called, id(edit.slot[0]) * edit.wraps), None
