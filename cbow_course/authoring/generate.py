"""Make a notebook from a lesson's Markdown."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jupytext
import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cbow_course.authoring import sources
from cbow_course.authoring.texts import Translate, in_code, in_prose, translator
from cbow_course.catalog import DIRECTIVE, Lesson
from cbow_course.grading.notebook_file import FORMAT
from cbow_course.language import ENGLISH, _, current
from cbow_course.support.files import replacing
from cbow_course.support.sections import HEADING

METADATA = {
    "cbow_course": {"format": FORMAT},
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
MARKDOWN = {"extension": ".md", "format_name": "markdown", "split_at_heading": True}
QUOTE = re.compile(r"# quote: (\w+) from (\S+)")
SPOILER = "<details><summary>Open after you have tried</summary>"


def generate(lesson: Lesson, solved: bool = False, translate: Translate | None = None) -> NotebookNode:
    """In the current language. A cell has the same id in every language."""
    translate = translate or translator(lesson)
    text = lesson.source.read_text(encoding="utf-8")
    # Two blank lines start a new cell. Without that, a folded answer sits right on top of the next question.
    text = text.replace("</details>\n\n", "</details>\n\n\n")
    cells, seen = [], Counter[str]()
    for cell in jupytext.reads(text, MARKDOWN).cells:
        if cell.cell_type == "code" and (directive := DIRECTIVE.fullmatch(cell.source.strip())):
            cells += exercise_cells(directive[1], solved, translate)
            continue
        if cell.cell_type == "code" and (quote := QUOTE.fullmatch(cell.source.strip())):
            code = in_code(sources.definition(*quote.groups()), translate, strings=False)
            cells.append(new_markdown_cell(f"```python\n{code}```", id=f"quote-{quote[1]}"))
            continue
        key, heading = cell.source, cell.cell_type == "markdown" and HEADING.match(cell.source)
        if heading:
            words = "-".join(re.findall(r"[a-z0-9]+", heading["heading"].lower()))
            key = f"section-{heading['id'] or words}"[:64]
            cell.source = cell.source.replace(heading["mark"] or "", "")
        seen[key] += 1
        cell.id = key if heading and seen[key] == 1 else cell_id(cell.source, seen[key])
        cell.metadata = {"tags": cell.metadata["tags"]} if "tags" in cell.metadata else {}
        cell.source = (in_code if cell.cell_type == "code" else in_prose)(cell.source, translate)
        if solved and SPOILER in text:  # a reader has nothing to try
            fold = translate(SPOILER)
            cell.source = cell.source.replace(fold, fold.replace("<details>", "<details open>"))
        cells.append(cell)
    notebook = new_notebook(cells=cells, metadata=nbformat.from_dict(METADATA))
    if current() != ENGLISH:
        notebook.metadata.cbow_course["language"] = current()
    if not solved:  # so that any edit shows, and the edition too, also after the lesson has changed
        notebook.metadata.cbow_course["starter"] = seal(cells)
    return notebook


def cell_id(text: str, copy: int = 1) -> str:
    """Ids come from the text, so that a change to one cell leaves the others as they were."""
    return hashlib.sha256(f"{copy}{text}".encode(errors="replace")).hexdigest()[:10]


def seal(cells: Iterable[Any]) -> str:
    content = [("".join(cell["source"]), cell.get("metadata", {}).get("tags", [])) for cell in cells]
    return hashlib.sha256(json.dumps([cell for cell in content if cell[0].strip()]).encode()).hexdigest()[:16]


def exercise_cells(name: str, solved: bool = False, translate: Translate | None = None) -> list[NotebookNode]:
    answer = (sources.solved if solved else sources.stub)(name, translate)
    advice = "" if solved else "# " + _("Stuck? Run hint({name}) in a new cell.").format(name=name) + "\n"
    return [
        new_code_cell(answer, id=f"answer-{name}"),
        new_code_cell(f"{advice}check({name})", id=f"check-{name}"),
    ]


def write(notebook: NotebookNode, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write((nbformat.writes(notebook) + "\n").encode())
