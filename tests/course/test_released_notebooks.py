"""Learners keep their notebooks, so the released ones must run, and pass, with today's package."""

import json
import re
from pathlib import Path

import pytest

from cbow_course.catalog import course
from cbow_course.grading.folder import Grader

STORED = Path(__file__).parent / "formats/1"
RELEASED = json.loads((STORED / "solved_cells.json").read_bytes())
EXERCISES = json.loads((STORED / "surface.json").read_bytes())["exercises"]
# Runs first in the kernel. Every cell still runs, and the vocabulary stays whole, but training is short.
SHORTER = """
def _shorten():
    from dataclasses import replace

    from cbow_course.fast import trainer
    from cbow_course.training import examples, ladder

    make_examples, trainer_for = examples.make_examples, trainer.trainer_for
    gensim_seconds = ladder.gensim_seconds

    def few_examples(*args, **options):
        made = make_examples(*args, **options)
        return made.take(slice(None, None, len(made.targets) // 10_000 + 1))

    def short_trainer(settings):
        run = trainer_for(settings)
        return lambda text, settings, progress: run(
            replace(text, ids=text.ids[:100_000]), replace(settings, epochs=1), progress
        )

    examples.make_examples, trainer.trainer_for = few_examples, short_trainer
    ladder.make_examples = few_examples
    ladder.gensim_seconds = lambda text, threads: gensim_seconds(ladder.first(text, 100_000), threads)


_shorten()
"""


def write_released(name, folder):
    from nbformat import writes
    from nbformat.v4 import new_code_cell, new_notebook

    (folder / name).parent.mkdir(exist_ok=True)
    notebook = new_notebook(cells=[new_code_cell(source) for source in RELEASED[name]])
    (folder / name).write_text(writes(notebook), encoding="utf-8")


def code_in(path):
    cells = json.loads(path.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def beyond_basics(cells):
    """Less `from cbow_course import ...`, to which later releases add names. The surface test holds those."""
    return [re.sub(r"(?m)^from cbow_course import .*\n", "", cell) for cell in cells]


def assert_no_trouble(sources, results):
    """Gives all the text that the cells showed."""
    shown = []
    for source, outputs in zip(sources, results, strict=True):
        for output in outputs:
            assert output.output_type != "error", f"{output.ename}: {output.evalue}\n{source}"
            # `ready` and `explained` leave out a cell's work without an error.
            shown.append(output.get("text") or output.get("data", {}).get("text/plain", ""))
            assert not re.search(r"^[✗○]", shown[-1], re.M), f"{shown[-1]}\n{source}"
    return "\n".join(shown)


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_notebook_runs(name, generated, tmp_path, run_cells):
    if beyond_basics(code_in(generated / "solved" / name)) == beyond_basics(RELEASED[name]):
        pytest.skip("today's solution has the same code, and nbval runs it")
    write_released(name, tmp_path)  # alone, or its `progress()` would grade the whole course
    sources = [SHORTER, *RELEASED[name]]
    assert_no_trouble(sources, run_cells((tmp_path / name).parent, *sources))


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    for name in RELEASED:
        write_released(name, folder)
    with Grader(course(), folder) as grader:
        yield grader


@pytest.mark.parametrize("name", RELEASED)
def test_its_answers_pass(name, grader):
    for verdict in map(grader.verdict, EXERCISES[name]):
        assert verdict.passed, verdict.message
