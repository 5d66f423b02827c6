"""Every exercise passes right answers, and names each of its known mistakes."""

import json
import re
import runpy
from functools import cache
from pathlib import Path

import pytest

from cbow_course import grade
from cbow_course.authoring import sources
from cbow_course.catalog import course, exercise, lesson_of, lessons, link_to
from cbow_course.grading.evidence import parameters
from cbow_course.grading.statements import is_stub, read_statements

SEEDS = range(4)
every_exercise = pytest.mark.parametrize(
    "name", course().notebooks, ids=lambda n: f"{lesson_of(n).module}-{n}"
)


def as_typed(name, source):
    """The function that `source` defines, among the names that its reference module has."""
    namespace = {
        **vars(__import__(exercise(name).reference.__module__, fromlist=["_"])),
        "__name__": "learner",
    }
    exec(source, namespace)
    return namespace[name]


@cache
def right_answers(module):
    return runpy.run_path(str(Path(__file__).parent / "right_answers" / f"{module}.py"))


@every_exercise
def test_the_solution_passes(name):
    for seed in SEEDS:
        verdict = grade(as_typed(name, sources.solved(name)), name, seed)
        assert verdict.passed, verdict.message


@every_exercise
def test_the_stub_is_todo(name):
    assert "SOLUTION" not in sources.stub(name)
    assert grade(as_typed(name, sources.stub(name)), name).status == "todo"
    assert is_stub(read_statements([sources.stub(name)])[0].node)  # so pytest need not run it


@every_exercise
def test_other_styles_pass(name):
    answers = {k: f for k, f in right_answers(lesson_of(name).module).items() if k.startswith(f"{name}__")}
    assert len(answers) >= (2 if parameters(exercise(name).reference) else 1)
    for style, answer in answers.items():
        for seed in SEEDS:
            verdict = grade(answer, name, seed)
            assert verdict.passed, f"{style}, seed {seed}\n{verdict.message}"


@every_exercise
def test_each_known_mistake_gets_its_id(name):
    assert exercise(name).mistakes
    for mistake in exercise(name).mistakes:
        for seed in SEEDS[:2]:
            verdict = grade(mistake.wrong, name, seed)
            assert verdict.status in ("wrong", "error"), f"{mistake.id} passes with seed {seed}"
            assert verdict.mistake == mistake.id, f"seed {seed}\n{verdict.message}"


@every_exercise
def test_no_known_mistake_calls_the_rest_right(name):
    """It is also shown for an answer that has a second fault."""
    texts = [text for mistake in exercise(name).mistakes for text in (mistake.symptom, mistake.cause)]
    assert not [text for text in texts if re.search(r"(is|are) right(, but|\. But)", text)]


@every_exercise
def test_hints_and_pointers(name, generated):
    assert len(exercise(name).hints) in (2, 3)
    for number, heading in {exercise(name).reread, *(mistake.reread for mistake in exercise(name).mistakes)}:
        file, id = link_to(number, heading).split("#cell-id=")
        cells = json.loads((generated / "blank" / file).read_bytes())["cells"]
        assert [cell["source"][0].strip("# \n") for cell in cells if cell["id"] == id] == [heading]


def test_names_are_unique():
    names = [name for lesson in lessons() for name in lesson.exercises]
    assert len(names) == len(set(names))
