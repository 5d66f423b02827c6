"""An answer's source, with its helpers, from which edited copies are made."""

import __future__

import ast
import copy
import inspect
import linecache
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from cbow_course.grading.exercise import Answer
from cbow_course.grading.parsing import parse
from cbow_course.grading.repair.guards import GUARDS, guards
from cbow_course.grading.scope import functions_of, reach
from cbow_course.language import _

FILE = "<edited copy>"
NOWHERE = {"lineno": 1, "col_offset": 0, "end_lineno": 1, "end_col_offset": 0}
Slot = tuple[ast.AST, str, int | None]  # a node, one of its fields, and a position if the field is a list


@dataclass(frozen=True, eq=False)
class Edit:
    slot: Slot
    new: Any
    at: ast.AST  # the learner's code that it is about
    id: str
    fault: str  # what is wrong there if the edit mends it; never the corrected code
    rank: int = 0  # 0 for a common slip, up to 2 for code that is added
    among_others: str = ""  # in place of a `fault` that claims more than one of several edits proves
    advice: str = ""  # a sentence after the fault
    in_right_code: bool = False  # its line gives one of the reference's values as it is
    only_alone: bool = False  # it may spoil something right, which a second edit then makes up for
    is_shown: bool = True  # the case on the card needs it
    earlier: tuple[ast.AST, ...] = ()  # statements that lead to it, and may hold the fault instead
    twins: tuple["Edit", ...] = ()  # made with it, since they mend the same fault in other places

    @cached_property
    def wraps(self) -> bool:
        """It keeps the code, and puts something round it."""
        return not isinstance(self.new, list) and get(self.slot) in ast.walk(self.new)

    @cached_property
    def regrouped(self) -> set[ast.AST]:
        """The code whose brackets it moves. A second edit there no longer means what it says."""
        if self.id not in ("brackets", "wrong-operator"):
            return set()
        parts = {each for each in ast.iter_child_nodes(self.at) if isinstance(each, ast.expr)}
        moved = {node for part in parts - {*ast.walk(self.new)} for node in ast.walk(part)}
        return moved and moved | {self.at}

    @cached_property
    def cost(self) -> float:
        """Of several ways to pass, the likeliest has few and common edits, and leaves the least code."""
        old, new = (_size(each) for each in (get(self.slot), self.new))
        if self.id == "wrong-step":  # a borrowed value says only where the fault is
            return 15
        return 4 + self.rank + len(self.twins) / 2 + max(-8, new - old) / 4 + 2 * self.in_right_code

    def clashes(self, other: "Edit") -> bool:
        pairs = product((self, *self.twins), (other, *other.twins))
        return any(a.slot == b.slot and not (a.wraps or b.wraps) or a is b for a, b in pairs)


def _size(code: Any) -> int:
    return sum(map(_expressions, code if isinstance(code, list) else [code]))


@lru_cache(4096)
def _expressions(node: ast.AST) -> int:
    """How many it holds. `a += b` reads a too."""
    own = 1 + _expressions(node.target) if isinstance(node, ast.AugAssign) else isinstance(node, ast.expr)
    return own + sum(map(_expressions, ast.iter_child_nodes(node)))


class Place(NamedTuple):
    function: str
    statement: int  # the line on which it starts
    number: int
    line: str


def get(slot: Slot) -> Any:
    parent, field, index = slot
    return getattr(parent, field) if index is None else getattr(parent, field)[index]


def put(slot: Slot, value: Any) -> None:
    parent, field, index = slot
    if index is None:
        setattr(parent, field, value)
    else:
        getattr(parent, field)[index] = value


def slots(node: ast.AST) -> Iterator[Slot]:
    """Of each statement and expression below `node`, parents first, less annotations and docstrings."""
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns", "decorator_list", "bases"):
            continue
        for index, child in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if isinstance(child, ast.AST) and not is_docstring(child):
                if isinstance(child, ast.stmt | ast.expr):
                    yield node, field, index
                yield from slots(child)


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)


class Code:
    def __init__(self, answer: Answer, leave: Container[str] = ()) -> None:
        """The helpers named in `leave` are used as they are. Raises LookupError if there is no source."""
        functions = functions_of(answer)
        if not functions:
            raise LookupError
        self.namespace = functions[0].__globals__
        self.reached = reach(answer) | dict(inspect.getclosurevars(functions[0]).nonlocals)
        self.places: dict[int, Place] = {}  # by the id of each node
        self.tree = ast.Module([], [])
        for name, value in self.reached.items():
            helpers = functions_of(value)
            if (
                helpers
                and helpers[0].__globals__ is self.namespace
                and name not in leave
                and value is not answer
            ):
                self._add(name, value)
        own = getattr(answer, "__name__", "")
        self.name = next(
            (name for name, value in self.reached.items() if value is answer),
            own if own.isidentifier() and own not in self.reached else "_answer",
        )
        self._add(self.name, answer)
        self._depth = {id(node): i for i, node in enumerate(ast.walk(self.tree))}  # grows with the depth
        self._guards = [
            Edit(slot, new, slot[0], "", "") for node in ast.walk(self.tree) for slot, new in guards(node)
        ]
        self.size = len(list(ast.walk(self.tree)))

    def _add(self, name: str, value: Any) -> None:
        code = functions_of(value)[0].__code__
        source = "".join(linecache.getlines(code.co_filename))
        try:
            nodes = [node for node in ast.walk(parse(source)) if _defines(node, value, code.co_firstlineno)]
        except SyntaxError as error:
            raise LookupError from error
        if len(nodes) != 1:
            raise LookupError
        node: Any = nodes[0]
        if isinstance(node, ast.Lambda):
            body = ast.copy_location(ast.Return(node.body), node.body)
            node = ast.copy_location(ast.FunctionDef(name, node.args, [body], []), node)
        if isinstance(node, ast.FunctionDef):
            node.decorator_list = []  # such as Numba's, which would compile every copy
        node.name, lines = name, source.split("\n")
        # Inner functions and statements come later, and so count.
        for function in (each for each in ast.walk(node) if isinstance(each, ast.FunctionDef)):
            for step in (each for each in ast.walk(function) if isinstance(each, ast.stmt)):
                for part in ast.walk(step):
                    line = getattr(part, "lineno", step.lineno)
                    self.places[id(part)] = Place(function.name, step.lineno, line, lines[line - 1].strip())
        self.tree.body.append(node)

    def line_of(self, node: ast.AST) -> str:
        """For a card."""
        function, _statement, number, code = self.places[id(node)]
        if function == self.name:
            return _("line {number}: `{code}`").format(number=number, code=code)
        return _("line {number}, in {function}: `{code}`").format(number=number, function=function, code=code)

    def build(self, edits: Sequence[Edit], names: Mapping[str, Any]) -> Answer:
        """A copy of the answer with these edits. It has its own copies of the notebook's variables."""
        with self._edited([*edits, *self._guards]):
            code = compile(self.tree, FILE, "exec", __future__.annotations.compiler_flag, dont_inherit=True)
        mutable = {k: v for k, v in self.reached.items() if isinstance(v, list | dict | set | np.ndarray)}
        namespace = {"__name__": "copy", **GUARDS, **self.reached, **copy.deepcopy(mutable), **names}
        exec(code, namespace)
        return namespace[self.name]

    @contextmanager
    def _edited(self, edits: Iterable[Edit]) -> Iterator[None]:
        """The innermost first, so that an edit round another keeps it."""
        done, replaced = [], dict[int, Any]()
        ordered = sorted(
            (each for edit in edits for each in (edit, *edit.twins)),
            key=lambda edit: (-self._depth[id(edit.slot[0])], isinstance(edit.new, list), edit.wraps),
        )
        try:
            for edit, old in [(edit, get(edit.slot)) for edit in ordered]:
                done.append((edit.slot, get(edit.slot)))
                replaced[id(old)] = self._fresh(edit.new, replaced)
                put(edit.slot, replaced[id(old)])
            yield
        finally:
            for slot, old in reversed(done):
                put(slot, old)

    def _fresh(self, new: Any, replaced: Mapping[int, Any]) -> Any:
        """New code, with the learner's pieces in it as they now stand."""
        if isinstance(new, list):
            return [self._fresh(each, replaced) for each in new]
        if id(new) in self._depth or not isinstance(new, ast.AST):
            return replaced.get(id(new), new)
        node: Any = type(new)(*(self._fresh(getattr(new, field, None), replaced) for field in new._fields))
        for slot, guarded in guards(node):
            put(slot, ast.fix_missing_locations(guarded))
        vars(node).update({key: getattr(new, key, default) for key, default in NOWHERE.items()})
        return node


def _defines(node: ast.AST, value: Any, line: int) -> bool:
    if inspect.isclass(value):
        return isinstance(node, ast.ClassDef) and node.lineno <= line <= (node.end_lineno or 0)
    if not isinstance(node, ast.FunctionDef | ast.Lambda):
        return False
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
    return first == line and getattr(node, "name", "<lambda>") == functions_of(value)[0].__code__.co_name
