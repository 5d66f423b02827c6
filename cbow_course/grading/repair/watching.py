"""Run an edited copy so that it cannot hang or leave a trace, and note the values that it computes."""

import ast
import itertools
import math
import random
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from inspect import ismodule
from types import FrameType
from typing import Any

import numpy as np

from cbow_course.grading.repair.code import FILE, Code
from cbow_course.grading.trial import contained

Mark = tuple[int, str, str]
Line = tuple[str, int]  # a function's name, and a line number
LARGEST, LONGEST = 2_000_000, 3000  # bytes in one variable, and characters in one text
NESTING = (list, tuple)
LIBRARIES = f"""{__name__.partition(".")[0]} builtins numpy scipy torch numba sympy math cmath re regex
    string unicodedata collections itertools functools operator heapq bisect statistics fractions decimal
    copy typing dataclasses random time warnings io""".split()
# The last four call LAPACK, which prints, or never returns, when it is given NaN.
UNSAFE = re.compile(
    r"open|exec|exit|quit|save\w*|tofile|dump|memmap|sleep|factorial|set_\w+|seterr|lstsq|polyfit|pinv|svd"
)


class Stopped(BaseException):
    """Not an Exception, so that the copy does not catch it."""


@dataclass
class Watch:
    limit: int  # of steps
    by_line: bool = False
    steps: int = 0
    variables: dict[str, Any] = field(default_factory=dict)  # as each function left them
    lines: dict[Line, dict[str, Mark | None]] = field(default_factory=dict)  # what a line changed, last time
    raised_at: Line | None = None

    def __enter__(self) -> "Watch":
        self._before, self._last = sys.gettrace(), dict[int, tuple[int, dict[str, Mark | None]]]()
        sys.settrace(self._call)
        return self

    def __exit__(self, *exception: object) -> None:
        sys.settrace(self._before)

    def _call(self, frame: FrameType, *_: object) -> Any:
        code = frame.f_code
        if code.co_name in ("__getitem__", "__next__"):  # a library's object may be iterated without end
            self.steps += 1
            if self.steps > self.limit:
                raise Stopped
        return self._step if code.co_filename == FILE else None

    def _is_swelling(self, frame: FrameType) -> bool:
        """An edited loop can double a list, square the length of a text, or put a list into itself."""
        values = frame.f_locals.values()
        for value in values:
            if type(value) is str and len(value) > LONGEST or type(value) in NESTING and _is_deep(value):
                return True
        return self.steps % 8 == 1 and any(sys.getsizeof(value) > LARGEST for value in values)

    def _step(self, frame: FrameType, event: str, arg: Any) -> Any:
        self.steps += 1
        if self.steps > self.limit or self._is_swelling(frame):
            raise Stopped
        if event == "return":
            self.variables |= frame.f_locals
        elif event == "exception" and self.raised_at is None:
            self.raised_at = frame.f_code.co_name, frame.f_lineno
        if self.by_line and self.steps < 600:
            now = {name: mark(value) for name, value in frame.f_locals.items()}
            line, before = self._last.get(id(frame), (0, now))
            changes = {name: new for name, new in now.items() if name not in before or before[name] != new}
            self.lines[frame.f_code.co_name, line] = changes
            self._last[id(frame)] = frame.f_lineno, now
            if event == "return":
                del self._last[id(frame)]
        return self._step


def _is_deep(value: Any) -> bool:
    """np.array would unfold it until the memory is full."""
    for _level in range(12):
        if type(value) not in NESTING or not value:
            return False
        value = value[-1]
    return True


def mark(value: Any) -> Mark | None:
    """Equal for arrays of floats with the same numbers, however they are laid out. Otherwise None."""
    if hasattr(type(value), "detach"):
        value = (
            value.detach().cpu().double().numpy()
            if value.is_floating_point() and not value.is_sparse
            else None
        )
    if isinstance(value, float | np.floating) or (isinstance(value, np.ndarray) and value.dtype.kind == "f"):
        flat = np.asarray(value, float).ravel()
        if not math.isfinite(flat.dot(flat)):  # otherwise all arrays with an infinity would be alike
            flat = np.nan_to_num(flat, nan=7.0, posinf=5.0, neginf=-3.0)
        return flat.size, f"{flat.dot(flat):.4e}", f"{flat.dot(np.abs(flat)) + 1e-3:.3e}"
    return None


@contextmanager
def harmless() -> Iterator[None]:
    """Inside, nothing is printed, and the shared random generators end as they began."""
    states = random.getstate(), np.random.get_state()
    try:
        with contained():
            yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])


def is_safe(code: Code) -> bool:
    """Whether its edited copies can only compute: no file, no waiting, and no way round `Stopped`."""
    libraries = [
        getattr(v, "__name__" if ismodule(v) else "__module__", None)
        for v in code.reached.values()
        if callable(v) or ismodule(v)
    ]
    for node in ast.walk(code.tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            libraries += [getattr(node, "module", None) or alias.name for alias in node.names]
        catches_all = isinstance(node, ast.ExceptHandler) and (
            not node.type or "Base" in ast.unparse(node.type)
        )
        if catches_all or UNSAFE.fullmatch(getattr(node, "attr", None) or getattr(node, "id", "")):
            return False
    endless = (itertools.count, itertools.cycle, itertools.repeat)
    if any(value is each for value in code.reached.values() for each in endless) or re.search(
        r"itertools(\.| import .*)(count|cycle|repeat)", ast.unparse(code.tree)
    ):
        return False
    own = code.namespace.get("__name__", "").partition(".")[0]
    return all(
        (each or "numpy").partition(".")[0].lstrip("_") in (*LIBRARIES, own.lstrip("_")) for each in libraries
    )
