"""The lessons and their exercises, in order. The lessons' Markdown is the only list of them."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pathlib import Path

from cbow_course.grading.exercise import Exercise
from cbow_course.grading.judge import Course
from cbow_course.language import _
from cbow_course.support.errors import BadInput
from cbow_course.support.packages import require
from cbow_course.support.sections import ids_in

HERE = Path(__file__).parent
DIRECTIVE = re.compile(r"^# exercise: (\w+)$", re.M)
REQUIRE = re.compile(r'^require\("(\w+)"\)', re.M)


@dataclass(frozen=True)
class Lesson:
    source: Path
    title: str
    exercises: tuple[str, ...]

    def needs(self, exercise: str | None = None) -> list[str]:
        """The optional packages that the lesson requires: all of them, or those above one exercise."""
        text = self.source.read_text(encoding="utf-8")
        return REQUIRE.findall(text.partition(f"# exercise: {exercise}\n")[0])

    @property
    def stem(self) -> str:
        return self.source.stem

    @property
    def number(self) -> str:
        return self.stem.partition("_")[0]

    @property
    def module(self) -> str:
        """Its name in `reference` and in `checks`."""
        return self.stem.partition("_")[2]

    @property
    def is_extra(self) -> bool:
        return self.source.parent.name == "extras"

    @property
    def notebook(self) -> str:
        """Its path in a learner's folder."""
        return f"{'extras/' if self.is_extra else ''}{self.stem}.ipynb"


@cache
def lessons() -> tuple[Lesson, ...]:
    found = []
    for source in sorted((HERE / "lessons").glob("*.md")) + sorted((HERE / "lessons/extras").glob("*.md")):
        text = source.read_text(encoding="utf-8")
        title = text.partition("\n")[0].removeprefix("# ")
        found.append(Lesson(source, title, tuple(DIRECTIVE.findall(text))))
    return tuple(found)


def link_to(number: str, heading: str) -> str:
    """A section's address in a learner's folder."""
    notebook = next(lesson.notebook for lesson in lessons() if lesson.number == number)
    return f"{notebook}#cell-id=section-{ids_in(number)[heading]}"


def lesson_of(name: str) -> Lesson:
    for lesson in lessons():
        if name in lesson.exercises:
            return lesson
    if similar := get_close_matches(name, course().notebooks, n=1):
        message = _("There is no exercise called {name!r}. Did you mean {similar}?")
        raise BadInput(message.format(name=name, similar=similar[0]))
    raise BadInput(_("There is no exercise called {name!r}.").format(name=name))


@cache
def exercise(name: str) -> Exercise:
    """Imported on demand, so that only the torch exercises load torch."""
    lesson = lesson_of(name)
    for package in lesson.needs(name):
        require(package)
    return getattr(import_module(f"cbow_course.checks.{lesson.module}"), name)


@cache
def course() -> Course:
    return Course({name: lesson.notebook for lesson in lessons() for name in lesson.exercises}, exercise)


def notebooks_in(folder: Path) -> Path:
    """The folder itself, or a clone's notebooks/. A mistyped one must not look like a blank course."""
    if not folder.is_dir():
        message = (
            _("{folder} is a file, not a folder.") if folder.exists() else _("There is no folder {folder}.")
        )
        raise BadInput(message.format(folder=folder))
    above = [folder.resolve().parent] if folder.resolve().name == "extras" else []
    for candidate in [folder, folder / "notebooks", *above]:
        if any((candidate / lesson.notebook).exists() for lesson in lessons()):
            return candidate
    message = _("{folder} holds none of the course's notebooks, such as {file}.")
    raise BadInput(message.format(folder=folder, file=lessons()[0].notebook))
