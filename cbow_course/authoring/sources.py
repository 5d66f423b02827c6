"""Cut an exercise's stub and its solution out of `reference`."""

import ast
import re

from cbow_course.authoring.texts import Translate, in_code, translator
from cbow_course.catalog import HERE, lesson_of

SOLUTION = re.compile(r"^( *)# BEGIN SOLUTION\n(.*?)^ *# END SOLUTION\n", re.M | re.S)


def stub(name: str, translate: Translate | None = None) -> str:
    return _with_body(name, r"\1raise NotImplementedError  # replace this line with your code\n", translate)


def solved(name: str, translate: Translate | None = None) -> str:
    return _with_body(name, r"\2", translate)


def _with_body(name: str, body: str, translate: Translate | None) -> str:
    source = SOLUTION.sub(body, definition(name, f"reference/{lesson_of(name).module}.py"))[:-1]
    return in_code(source, translate or translator(lesson_of(name)), strings=False)


def definition(name: str, file: str) -> str:
    text = (HERE / file).read_text(encoding="utf-8")
    lines = text.splitlines(keepends=True)
    for node in ast.parse(text).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name:
            start = min(part.lineno for part in [node, *node.decorator_list])
            # One more line, since the closing marker is a comment and so no part of the definition.
            return "".join(lines[start - 1 : (node.end_lineno or 0) + 1]).rstrip() + "\n"
    raise ValueError(f"{file} does not define {name}")
