"""`cbow update` and `cbow reset` lose nothing."""

import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from cbow_course import reset
from cbow_course.authoring import sources
from cbow_course.authoring.generate import generate
from cbow_course.catalog import Lesson, lesson_of, lessons
from cbow_course.cli import main
from cbow_course.grading.notebook_file import read_notebook
from cbow_course.vectors.vectors_file import Model
from cbow_course.vectors.word_vectors import WordVectors

FORMATS = Path(__file__).parent / "formats"
SIX = lesson_of("softmax")
HELPER = "# 平均值\ndef mean(rows):\n    return ONE * fmean(rows)  # mine\n    # a last thought"
ANSWER = "def hidden_layer(W, context):\n    return [mean(column) for column in W[context].T]"


@pytest.fixture
def worked(blank):
    cells = (
        "from statistics import fmean; ONE = 1",
        HELPER,
        "scratch = 'my note'",
        f"%%time\n{ANSWER}\nprint(1)",
    )
    blank.write("hidden_layer", *cells)
    blank.write("scores", "def scores(W_out, h)\n    return h @ W_out")
    blank.write("softmax", "softmax = lambda u: u")
    return blank


def code(path):
    return "\n".join(cell.source for cell in nbformat.read(path, 4).cells).replace("\r\n", "\n")


def backups(folder):
    return sorted(folder.rglob("*.backup-*.ipynb"))


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def statuses(folder, *names):
    return [verdict.status for verdict in folder.verdicts(*names)]


def update(folder, *options):
    assert main(["update", str(folder.path), *map(str, options)]) == 0


def edit(path, change):
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    change(notebook)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def as_jupyter(notebook):
    pass


def without_ids(notebook):
    notebook.update(metadata={}, nbformat_minor=0)
    for cell in notebook["cells"]:
        cell.pop("id", None)
        cell["source"] = cell["source"].replace("\n", "\r\n")


def with_new_ids(notebook):
    notebook["metadata"] = {}
    for n, cell in enumerate(notebook["cells"]):
        cell.update(id=f"cell{n}", source=cell["source"] + "\n")


editors = pytest.mark.parametrize("editor", [as_jupyter, without_ids, with_new_ids])


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Change lesson 06 as a new release would, after the fixtures have made the learner's notebooks."""

    def publish(change, *others):
        source = tmp_path / SIX.source.name
        source.write_text(change(SIX.source.read_text(encoding="utf-8")), encoding="utf-8")
        changed = [replace(SIX, source=source), *others]
        monkeypatch.setattr("cbow_course.answers.updating.lessons", lambda: changed)
        return changed[0]

    return publish


def reworded(text):
    """Every heading, and the import cell."""
    text = re.sub(r"(?m)^(##? [A-Z0-9].*)$", r"\1, anew", text)
    return text.replace("import numpy as np\n", "import numpy as np\nimport cmath\n", 1)


@editors
def test_update_with_no_new_release_changes_no_byte(worked, editor):
    edit(worked.file("softmax"), lambda notebook: notebook["cells"].pop(0))
    edit(worked.file("softmax"), editor)
    before = snapshot(worked.path)
    update(worked)
    assert snapshot(worked.path) == before


@editors
def test_update_carries_all_work_into_a_changed_lesson(worked, release, editor, capsys):
    path, names = worked.file("softmax"), ("hidden_layer", "scores", "softmax", "loss")
    note = new_markdown_cell("![mine](attachment:a.png)", attachments={"a.png": {"image/png": "AAAA"}})
    draft = new_code_cell(
        "def hidden_layer(W, context)\n    pass", outputs=[new_output("stream", text="out")]
    )

    def work(notebook):
        cells = notebook["cells"]
        cells[0]["source"] += "\n\nI wrote this."
        next(cell for cell in cells if "import numpy" in cell["source"])["source"] += "\nimport heapq"
        at = next(i for i, cell in enumerate(cells) if ANSWER in cell["source"])
        cells[at:at] = [note, draft]
        editor(notebook)

    edit(path, work)
    old = path.read_bytes()
    assert statuses(worked, *names) == ["passed", "error", "wrong", "todo"]
    lesson = release(reworded)
    update(worked)
    [backup] = backups(worked.path)
    assert backup.read_bytes() == old and backup.name in capsys.readouterr().out
    assert statuses(worked, *names) == ["passed", "error", "wrong", "todo"]
    new, text = nbformat.read(path, 4), code(path)
    nbformat.validate(new)
    order = ["I wrote this", "cmath", "heapq", HELPER, "my note", "![mine]", ")\n    pass", ANSWER]
    assert sorted(order, key=text.index) == order and text.index(ANSWER) < text.index("check(hidden_layer)")
    assert len(new.cells) == len(generate(lesson).cells) + 5  # three cells of code, the note and the draft
    assert text.count(", anew") == lesson.source.read_text(encoding="utf-8").count(", anew")
    assert [cell.attachments for cell in new.cells if "attachments" in cell] == [note.attachments]
    assert [cell.outputs for cell in new.cells if cell.get("outputs")] == [draft.outputs]
    before = snapshot(worked.path)
    update(worked)
    assert snapshot(worked.path) == before


@editors
def test_the_released_lesson_becomes_exactly_the_new_one_with_its_answers(blank, release, editor):
    shutil.copy(FORMATS / "1" / SIX.notebook, blank.path)
    edit(blank.file("softmax"), editor)
    lesson = release(reworded)
    update(blank)
    cells = nbformat.read(blank.file("softmax"), 4).cells
    assert [cell.id for cell in cells] == [cell.id for cell in generate(lesson).cells]
    assert set(statuses(blank, *SIX.exercises)) == {"passed"}


def test_an_edit_that_clashes_with_the_release_is_kept_below_it(blank, release):
    edit(blank.file("softmax"), lambda notebook: notebook["cells"][0].update(source="# My title"))
    release(reworded)
    update(blank)
    first, second, *_ = nbformat.read(blank.file("softmax"), 4).cells
    assert ", anew" in first.source and second.source == "# My title"


def test_an_import_that_the_release_drops_stays_if_an_answer_uses_it(solved, release):
    release(lambda text: text.replace("import numpy as np\n", ""))
    update(solved)
    assert statuses(solved, "softmax") == ["passed"]


def test_a_draft_stays_last_when_the_release_reorders_the_exercises(solved, release):
    solved.write("loss", sources.solved("loss"), "def hidden_layer(W, context):\n    return W[0]")
    swap = {"hidden_layer": "loss", "loss": "hidden_layer"}
    release(lambda text: re.sub(r"(?<=# exercise: )(hidden_layer|loss)\n", lambda m: swap[m[1]] + "\n", text))
    update(solved)
    assert statuses(solved, "hidden_layer", "loss") == ["wrong", "passed"]


def test_an_answer_follows_its_exercise_to_a_new_lesson(worked, release, tmp_path):
    source = tmp_path / "12_more.md"
    source.write_text("# More\n\n```python\n# exercise: hidden_layer\n```\n", encoding="utf-8")
    release(
        lambda text: text.replace("# exercise: hidden_layer", "pass"), Lesson(source, "", ("hidden_layer",))
    )
    update(worked)
    (worked.path / "12_more.ipynb").replace(worked.file("hidden_layer"))  # where today's grader looks
    assert statuses(worked, "hidden_layer") == ["passed"]


RIGHT, WRONG = sources.solved("softmax"), "def softmax(u):\n    return u"


@pytest.fixture
def old(blank, tmp_path):
    return type(blank)(shutil.copytree(blank.path, tmp_path / "my-answers"))


@pytest.mark.parametrize(
    ("here", "there", "counts"),
    [
        (RIGHT, WRONG, RIGHT),
        (WRONG, RIGHT, RIGHT),
        (RIGHT + "  # new", RIGHT + "  # old", RIGHT + "  # new"),
        (WRONG + " + 1", WRONG + " + 2", WRONG + " + 1"),
        (sources.stub("softmax") + "\n    # hm", WRONG, WRONG),
        (WRONG, sources.stub("softmax") + "\n    # hm", WRONG),
    ],
    ids=["old fails", "new fails", "both pass", "both fail", "new stub", "old stub"],
)
def test_from_shows_both_answers_and_the_better_counts(blank, old, here, there, counts):
    blank.write("softmax", here)
    old.write("softmax", there)
    update(blank, "--from", old.path)
    path = blank.file("softmax")
    assert here in code(path) and there in code(path)
    assert [cell for cell in read_notebook(path).cells if "def softmax(" in cell][-1] == counts
    before = snapshot(blank.path)
    update(blank, "--from", old.path)
    assert snapshot(blank.path) == before


def test_from_takes_half_of_a_cell_and_no_old_helper_spoils_an_answer(blank, old):
    blank.write("hidden_layer", "def mean(x):\n    return sum(x) / len(x)", ANSWER)
    old.write("softmax", f"def mean(x):\n    return 0\n{ANSWER} * 2\n{RIGHT}")
    for _ in range(2):
        update(blank, "--from", old.path)
    assert statuses(blank, "hidden_layer", "softmax") == ["passed", "passed"]
    assert code(blank.file("softmax")).count("return 0\n") == 1


def test_from_finds_a_nested_copy_and_brings_the_other_files(blank, old):
    nested = type(old)(shutil.copytree(blank.path, old.path / "notebooks"))
    old.write("scores", sources.solved("scores"))
    nested.write("softmax", "from mine.helpers import normalised\ndef softmax(u):\n    return normalised(u)")
    helper = "import numpy as np\nArray = np.ndarray\n" + RIGHT.replace("softmax", "normalised")
    for name, text in {"mine/helpers.py": helper, "extras/own.ipynb": "{}", "vectors.npz": "old"}.items():
        (nested.path / name).parent.mkdir(exist_ok=True)
        (nested.path / name).write_text(text, encoding="utf-8")
    (blank.path / "vectors.npz").write_bytes(b"new")
    update(blank, "--from", old.path)
    assert statuses(blank, "scores", "softmax") == ["passed", "passed"]
    assert (blank.path / "vectors.npz").read_bytes() == b"new" and (blank.path / "extras/own.ipynb").exists()
    assert not (blank.path / "notebooks").exists()


def test_update_leaves_a_damaged_notebook_and_does_the_rest(worked, capsys):
    worked.file("one_hot").write_bytes(b'{"cells": [')
    worked.file("sgd_step").unlink()
    assert main(["update", str(worked.path)]) == 1
    assert "00_start_here.ipynb cannot be read" in capsys.readouterr().out
    assert worked.file("one_hot").read_bytes() == b'{"cells": [' and worked.file("sgd_step").exists()


@pytest.mark.parametrize(
    "cells",
    [
        ["keep = 1\n" + sources.solved("softmax") + "\nthis = 2"],
        [sources.solved("softmax"), "softmax = lambda u: u"],
        ["def softmax(u)\n    return"],
        [sources.stub("softmax"), "from scipy.special import softmax"],
        ["keep = 1; softmax = lambda u: u; this = 2"],
        ["keep = 1\nif keep:\n    def softmax(u):\n        return u\nthis = 2"],
        ["keep = 1\n@cache\ndef softmax(u:\nreturn u\nthis = 2"],
        [],
    ],
    ids=["among other code", "copied", "broken", "alias", "in a line", "under if", "not indented", "deleted"],
)
def test_reset_restores_one_exercise(solved, cells):
    solved.write("softmax", *cells)
    path, old = solved.file("softmax"), solved.file("softmax").read_bytes()
    assert main(["reset", "softmax", str(solved.path)]) == 0
    assert [backup.read_bytes() for backup in backups(solved.path)] == [old]
    assert [verdict.status for verdict in solved.verdicts("softmax", "loss")] == ["todo", "passed"]
    text = "\n".join("".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"])
    assert text.index(sources.stub("softmax")) < text.index("check(softmax)")
    assert ("keep = 1" in text and "this = 2" in text) == (b"keep = 1" in old)


@pytest.mark.parametrize("broken", ["def softmax(u)\n    return (", "def softmax(u):\n    return u\nx = = 1"])
def test_reset_spares_the_rest_of_a_cell_that_does_not_parse(blank, broken):
    blank.write("softmax", f"{HELPER}\n\n{broken}\n\n# mine too\n{sources.solved('loss')}")
    assert main(["reset", "softmax", str(blank.path)]) == 0
    text = code(blank.file("softmax"))
    assert HELPER in text and f"# mine too\n{sources.solved('loss')}" in text
    assert ("x = = 1" in text) == ("x = = 1" in broken) and text.count("def softmax(") == 1
    assert statuses(blank, "softmax") == ["todo"]


def test_reset_clears_only_its_own_card_and_names_the_backup(solved):
    def run_all(notebook):
        for cell in notebook["cells"]:
            if cell["id"].startswith("check-"):
                cell["outputs"] = [new_output("stream", text="✓")]

    edit(solved.file("softmax"), run_all)
    assert main(["reset", "softmax", str(solved.path)]) == 0
    cards = {cell.id for cell in nbformat.read(solved.file("softmax"), 4).cells if cell.get("outputs")}
    assert cards == {f"check-{name}" for name in SIX.exercises} - {"check-softmax"}
    assert backups(solved.path)[0].name.endswith("-before-reset-softmax.ipynb")


@pytest.mark.parametrize("name", ["6", "06", "X1", "x1", "notebooks\\06_forward_in_numpy.ipynb"])
def test_reset_knows_a_lesson_by_any_of_its_names(solved, name):
    assert main(["reset", name, str(solved.path)]) == 0
    [backup] = backups(solved.path)
    assert backup.name.startswith("06_" if "6" in name else "x1_")


def test_resets_at_once_all_happen(solved):
    with ThreadPoolExecutor(len(SIX.exercises)) as pool:
        assert not any(pool.map(lambda name: main(["reset", name, str(solved.path)]), SIX.exercises))
    assert set(statuses(solved, *SIX.exercises)) == {"todo"}


def test_reset_in_a_notebook_rewrites_only_the_cell_of_the_answer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    written = []
    shell = SimpleNamespace(set_next_input=lambda text, replace: written.append(text))
    monkeypatch.setattr("cbow_course.notebook.resetting.kernel", lambda: shell)
    for cell in ["reset(softmax)", f"{HELPER}\n{WRONG}\nreset(softmax)"]:
        shell.history_manager = SimpleNamespace(input_hist_raw=[cell])
        reset("softmax")
    assert written == [f"{HELPER}\n{sources.stub('softmax')}"]
    assert [code(backup) for backup in backups(tmp_path)] == [f"{HELPER}\n{WRONG}"]


def test_reset_restores_a_lesson_even_a_damaged_one(solved, blank, capsys):
    for _ in range(2):
        solved.file("softmax").write_bytes(b"<<<<<<<")
        assert main(["reset", "06", str(solved.path)]) == 0
    assert code(solved.file("softmax")) == code(blank.file("softmax"))
    assert [backup.read_bytes() for backup in backups(solved.path)] == [b"<<<<<<<"] * 2
    assert main(["reset", "sofmax", str(solved.path)]) == 2
    assert "Did you mean softmax?" in capsys.readouterr().err


KILLED = """
import os, sys
from cbow_course.cli import main
left = int(sys.argv[1])
def die(event, args):
    global left
    if event in ("open", "os.link", "os.rename") and any(str(arg).endswith(".partial") for arg in args[:2]):
        if (left := left - 1) < 0:
            os._exit(9)
sys.addaudithook(die)
sys.exit(main(sys.argv[2:]))
"""


@pytest.mark.parametrize("command", [["update"], ["reset", "hidden_layer"]], ids=str)
def test_killed_at_each_write_nothing_is_lost(worked, command):
    edit(worked.file("softmax"), lambda notebook: notebook["metadata"]["cbow_course"].update(starter="older"))
    path, old = worked.file("softmax"), worked.file("softmax").read_bytes()
    for writes in range(5):  # the backup and the notebook each get a passing name, then their own
        done = subprocess.run([sys.executable, "-c", KILLED, str(writes), *command, str(worked.path)])
        assert done.returncode == (9 if writes < 4 else 0)
        assert (path.read_bytes() == old) == (writes < 4)
        assert all(backup.read_bytes() == old for backup in backups(worked.path))
    assert backups(worked.path)


@pytest.mark.parametrize("stored", sorted(FORMATS.iterdir()), ids=lambda path: f"format {path.name}")
def test_what_each_format_stored_still_opens(stored, blank):
    """The files in formats/ stay as they were written. A new format adds a folder."""
    shutil.copytree(stored, blank.path, dirs_exist_ok=True)
    names = next(lesson.exercises for lesson in lessons() if lesson.number == "06")
    assert all(verdict.passed for verdict in blank.verdicts(*names))
    assert main(["update", str(blank.path)]) == 0
    assert all(verdict.passed for verdict in blank.verdicts(*names))
    model = Model.load(stored / "vectors.npz")
    assert (model.words[1], model.counts[1], model.W[1, 0], model.W_out[0, 3]) == (
        "cat",
        3,
        -0.490796,
        0.37548,
    )
    for name in ("vectors.txt", "vectors.bin"):
        exported = WordVectors.load(stored / name)
        assert exported.words == model.words
        np.testing.assert_allclose(exported.vectors, model.W, atol=1e-6)
