"""Name a lesson, or a section of one.

A section that is linked to has a line `<!-- id: the-window -->` under its heading, which is free to change.
"""

import re
from functools import cache
from pathlib import Path

from cbow_course.language import _

LESSONS = Path(__file__).parents[1] / "lessons"
HEADING = re.compile(r"^##+ (?P<heading>.*)(?P<mark>\n<!-- id: (?P<id>[a-z0-9-]+) -->)?", re.M)


@cache
def ids_in(number: str) -> dict[str, str]:
    """The id of each section that has one, by its English heading."""
    [source] = LESSONS.rglob(f"{number}_*.md")
    found = HEADING.finditer(source.read_text(encoding="utf-8"))
    return {each["heading"]: each["id"] for each in found if each["id"]}


def section(number: str, id: str) -> tuple[str, str]:
    """An exercise's `reread`: the lesson's number, and the heading that the section has today."""
    for heading, its_id in ids_in(number).items():
        if its_id == id:
            return number, heading
    raise LookupError(f"Lesson {number} has no heading with the line <!-- id: {id} --> under it.")


def lesson_name(number: str) -> str:
    """Chinese has another word for an extra. It goes into its sentence through `fill`."""
    name = _("lesson x{number}") if number.startswith("x") else _("lesson {number}")
    return name.format(number=number.removeprefix("x"))
