"""`pytest` and `cbow grade`, run as a learner runs them."""

import json
import os
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest

from cbow_course.catalog import course, lessons
from cbow_course.cli import main

ROOT = Path(__file__).parents[2]
TOTAL = len(course().notebooks)


def run(*args, cwd=ROOT, **env):
    done = subprocess.run([sys.executable, *args], cwd=cwd, env=os.environ | env, capture_output=True)
    return done.returncode, (done.stdout + done.stderr).decode("utf-8", "replace")


def autograde(folder, *options, **env):
    return run("-m", "pytest", "-p", "no:cacheprovider", f"--answers={folder}", *options, **env)


def test_a_blank_course_is_skipped_and_scores_nothing(blank):
    code, out = autograde(blank.path)
    assert code == 0 and f"{TOTAL} skipped" in out
    assert "Core course: 0 of" in out and "Next: write one_hot in 00_start_here.ipynb" in out
    code, out = autograde(blank.path, "--require-all")
    assert code == 1 and f"{TOTAL} failed" in out


def test_nbval_is_loaded_only_when_it_is_asked_for(blank):
    assert "nbval-" not in autograde(blank.path, "--collect-only")[1]
    code, out = autograde(blank.path, "--collect-only", "--nbval-lax", "solutions/00_start_here.ipynb")
    assert code == 0 and "nbval-" in out and "Cell 0" in out


def test_a_solved_course_passes(solved):
    code, out = autograde(solved.path, "--require-all")
    assert code == 0 and f"{TOTAL} passed" in out, out


@pytest.mark.parametrize(("keyword", "count"), [("softmax", 1), ("06", 4)])
def test_selection(solved, keyword, count):
    out = autograde(solved.path, "-k", keyword)[1]
    assert f" {count} passed, {TOTAL - count} deselected" in out
    assert f"Core course: {count} of {count} selected passed." in out


def test_a_wrong_answer_under_an_ascii_locale(blank):
    blank.write(
        "softmax", "# 归一化\ndef softmax(u):\n    return np.exp(u) / np.exp(u).sum(-1, keepdims=True)"
    )
    code, out = autograde(blank.path, "-k", "06", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert code == 1 and "1 failed, 3 skipped" in out
    assert "Reread" in out and "Traceback" not in out
    saved = datetime.fromtimestamp(blank.file("softmax").stat().st_mtime)
    assert any(
        "06_forward_in_numpy.ipynb" in line and f"{saved:%H:%M:%S}" in line for line in out.splitlines()
    )


def test_a_mistyped_folder_is_an_error(tmp_path):
    for folder, cause in [(tmp_path / "nope", "no folder"), (tmp_path, "none of the course's notebooks")]:
        for code, out in [autograde(folder), run("-m", "cbow_course", "grade", str(folder))]:
            assert code != 0 and cause in out


def test_json(blank):
    blank.write("one_hot", "def one_hot(index, V):\n    return np.eye(V)[index - 1]")
    code, out = run("-m", "cbow_course", "grade", str(blank.path), "--json")
    first, *others = json.loads(out)["exercises"]
    assert "too early" in first.pop("message")
    assert first == {
        "name": "one_hot",
        "lesson": "00_start_here",
        "status": "wrong",
        "mistake": "counts-from-one",
        "kind": "counts-from-one",
    }
    assert [other["status"] for other in others] == ["todo"] * (TOTAL - 1)


def test_numpy_checks_load_no_heavy_library():
    names = [name for lesson in lessons() if "05" <= lesson.number <= "07" for name in lesson.exercises]
    code = f"import sys, cbow_course\nfor name in {names}: cbow_course.grade(len, name)\n"
    code += "print({'torch', 'sympy', 'matplotlib', 'IPython'} & set(sys.modules))"
    assert run("-c", code)[1].strip() == "set()"


def test_commands_do_not_wait_for_jsonschemas_grammar(tmp_path):
    code = f"import sys, cbow_course.cli\ncbow_course.cli.main(['init', {str(tmp_path)!r}, '--lessons=00'])\n"
    code += "print('jsonschema' in sys.modules, 'lark' in sys.modules)"
    assert run("-c", code)[1].splitlines()[-1] == "True False"


def test_the_plugin_is_silent_in_other_projects(tmp_path):
    (tmp_path / "test_other.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n", encoding="utf-8")
    code, out = run("-m", "pytest", "-q", cwd=tmp_path)
    assert code == 0 and len(out.splitlines()) == 2


def test_the_plugin_is_silent_in_a_subfolder_of_a_project_with_the_same_file_names(tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\ntestpaths = test_answers.py\n", encoding="utf-8")
    (tmp_path / "test_answers.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n", encoding="utf-8")
    (tmp_path / "extras").mkdir()
    assert run("-m", "pytest", cwd=tmp_path / "extras")[0] == pytest.ExitCode.NO_TESTS_COLLECTED


@pytest.fixture
def clone(generated, tmp_path):
    root = tmp_path / "a clone 课程"
    shutil.copytree(generated / "blank", root / "notebooks")
    shutil.copytree(generated / "solved", root / "solutions")
    shutil.copytree(ROOT / "tests/exercises", root / "tests/exercises")
    shutil.copy(ROOT / "pyproject.toml", root)
    return root


@pytest.mark.parametrize("inside", [".", "notebooks", "notebooks/extras", "solutions", "solutions/extras"])
def test_a_bare_pytest_inside_a_clone_grades_the_learner(clone, inside):
    code, out = run("-m", "pytest", "-q", "-k", "06", cwd=clone / inside)
    assert code == 0 and "Core course: 0 of 4 selected passed." in out, out
    assert ("were not graded" in out) == inside.startswith("solutions")


@pytest.mark.parametrize(("inside", "answers"), [("notebooks/extras", "../../solutions"), ("solutions", ".")])
def test_answers_are_found_from_where_pytest_is_typed(clone, inside, answers):
    code, out = autograde(answers, "-k", "06", cwd=clone / inside)
    assert code == 0 and "Core course: 4 of 4 selected passed." in out, out
    assert "were not graded" not in out


def test_a_bare_pytest_inside_a_folder_from_init(blank):
    assert main(["init", str(blank.path)]) == 0
    code, out = run("-m", "pytest", cwd=blank.path / "extras")
    assert code == 0 and f"{TOTAL} skipped" in out and "Core course: 0 of" in out, out
    mine = blank.path / "my" / "work"
    mine.mkdir(parents=True)
    (mine / "test_mine.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n", encoding="utf-8")
    code, out = run("-m", "pytest", cwd=mine)
    assert code == 0 and f"1 passed, {TOTAL} skipped" in out and "Core course: 0 of" in out, out


def test_other_runs_inside_a_clone_leave_the_autograder_out(clone):
    tests = clone / "tests/course"
    tests.mkdir()
    (tests / "test_other.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n", encoding="utf-8")
    extras = clone / "notebooks/extras"
    for cwd, options in [(tests, []), (extras, ["../../tests/course"]), (extras, ["--nbval-lax"])]:
        code, out = run("-m", "pytest", "--collect-only", "-q", *options, cwd=cwd)
        assert code == 0 and "test_answer" not in out, out


@pytest.mark.parametrize("inside", [".", "extras"])
def test_commands_find_the_notebooks_from_where_they_are_typed(blank, inside, monkeypatch, capsys):
    blank.write("one_hot", "def one_hot(index, V):\n    return np.eye(V)[index]")
    monkeypatch.chdir(blank.path / inside)
    assert main(["update"]) == 0 and main(["grade", "."]) == 0
    assert "Core course: 1 of" in capsys.readouterr().out
    assert main(["reset", "one_hot"]) == 0 and blank.verdict("one_hot").status == "todo"
