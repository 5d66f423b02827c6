"""Notice an answer that has the course do its work.

An answer may use the reference of an earlier exercise, as `my_answers` hands it out. It may not use that
of its own exercise or of a later one, nor the modules that hold the checks.
"""

import ast
import inspect
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from types import CodeType, FrameType
from typing import Any

from cbow_course.grading.judge import PACKAGE, Course
from cbow_course.grading.scope import reach
from cbow_course.grading.slicing import BORROW
from cbow_course.grading.trial import on_each_call

CLOSED = tuple(f"{PACKAGE}.{name}." for name in ("authoring", "catalog", "checks", "generate", "sources"))
# Code that imports only these has no ordinary way to the reference, and need not be watched.
PLAIN = tuple(
    f"{name}."
    for name in (
        *("collections", "functools", "heapq", "itertools", "math", "re", "time", "typing"),
        *("numba", "numpy", "scipy", "sympy", "torch", f"{PACKAGE}.arrays", f"{PACKAGE}.formula"),
    )
)


class Shortcut(BaseException):
    """Raised inside the answer, past any `except Exception` of its own."""


class Forbidden:
    """What the answer to one exercise may not use."""

    def __init__(self, course: Course, name: str) -> None:
        names = list(course.notebooks)
        self.names = set(names[names.index(name) :])
        self.folder = os.path.dirname(inspect.getfile(course.exercise(name).reference))
        self.was_called = False

    def is_named_in(self, code: Sequence[ast.stmt]) -> bool:
        for node in _nodes(code):
            is_borrowing = isinstance(node, ast.Call) and ast.unparse(node.func).endswith(BORROW)
            if is_borrowing and self.names & {*_strings(node)}:
                return True
        # `import *` is run for every answer of the notebook, so it says nothing about this one.
        modules = [*(each for each in _imports(code) if not each.endswith("*")), *_strings(*code)]
        return any(f"{module}.".startswith(CLOSED) for module in modules)

    def is_behind(self, answer: Any) -> bool:
        """Whether the answer, or a name that it reads, is a reference under `partial`, `njit` or the like."""
        pending, seen = [answer, *reach(answer).values()], set()
        while pending:
            if callable(each := pending.pop()) and id(each) not in seen:
                seen.add(id(each))
                if self._is_reference(getattr(each, "__code__", None)):
                    return True
                links = ("__wrapped__", "func", "py_func", "pyfunc", "forward")
                pending += [getattr(each, link, None) for link in links if len(seen) < 1000]
        return False

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Stop the learner's code where it calls a forbidden reference, and set `was_called`."""

        def watch(frame: FrameType, event: str, arg: Any) -> None:
            if event == "call" and self._is_reference(frame.f_code) and _is_for_the_learner(frame):
                self.was_called = True
                raise Shortcut

        with on_each_call(watch), suppress(Shortcut):
            yield

    def _is_reference(self, code: Any) -> bool:
        return (
            isinstance(code, CodeType)
            and code.co_qualname.partition(".")[0] in self.names
            and bool(code.co_flags & inspect.CO_OPTIMIZED)  # a class's body runs when it is imported
            and os.path.dirname(os.path.realpath(code.co_filename)) == os.path.realpath(self.folder)
        )


def may_reach_the_course(code: Sequence[ast.stmt]) -> bool:
    by_hand = any(isinstance(node, ast.Name) and node.id == "__import__" for node in _nodes(code))
    return by_hand or not all(f"{module}.".startswith(PLAIN) for module in _imports(code))


def _is_for_the_learner(frame: FrameType) -> bool:
    """Whether code from outside the course stands between this call and the check that led to it."""
    caller = frame.f_back
    while caller:
        module = caller.f_globals.get("__name__", "")
        if module.startswith((f"{PACKAGE}.checks.", f"{PACKAGE}.grading.")):
            return False
        if not module.startswith((f"{PACKAGE}.", "torch.")):
            return True
        caller = caller.f_back
    return False


def _nodes(code: Sequence[ast.AST]) -> Iterator[ast.AST]:
    return (node for each in code for node in ast.walk(each))


def _strings(*code: ast.AST) -> Iterator[str]:
    return (n.value for n in _nodes(code) if isinstance(n, ast.Constant) and isinstance(n.value, str))


def _imports(code: Sequence[ast.stmt]) -> Iterator[str]:
    for node in _nodes(code):
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            yield f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
