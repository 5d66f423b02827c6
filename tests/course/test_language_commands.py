"""What the commands and the notebook's calls say to a learner who reads Chinese."""

import csv
import json
import os
import re
import subprocess
import sys

import pytest

from cbow_course import check, hint, progress
from cbow_course.answers.cells import code_cell
from cbow_course.answers.combining import combined, set_aside
from cbow_course.authoring import sources
from cbow_course.authoring.generate import generate
from cbow_course.catalog import course, exercise, lesson_of
from cbow_course.cli import main
from cbow_course.grading.wording import columns
from cbow_course.language import of_notebook, speaking
from cbow_course.notebook.calls import Stop

CHINESE = re.compile("[\u4e00-\u9fff]")
ENGLISH_PROSE = re.compile(r"\b[A-Za-z][a-z]+ [a-z]{2,} [a-z]{2,}\b")
SUM = "def hidden_layer(W, context):\n    return W[context].sum(0)"


def hand_out(folder, language, **answers):
    assert main(["init", str(folder), "--lessons", "06", "--language", language]) == 0
    path = folder / course().notebooks["softmax"]
    path.write_text(json.dumps(answered(json.loads(path.read_bytes()), **answers)), encoding="utf-8")
    return path


def answered(notebook, **answers):
    texts = {f"answer-{name}": text for name, text in answers.items()}
    return notebook | {"cells": [c | {"source": texts.get(c["id"], c["source"])} for c in notebook["cells"]]}


def is_chinese(text):
    return CHINESE.search(text) and not ENGLISH_PROSE.search(text)


def test_a_class_with_both_languages(tmp_path, capsys):
    for student, language in [("ann", "en"), ("bo", "zh")]:
        hand_out(tmp_path / student, language, hidden_layer=SUM)
        (tmp_path / student / "more.rar").write_bytes(b"Rar!")
    capsys.readouterr()
    folders = [str(tmp_path / "ann"), str(tmp_path / "bo")]
    assert main(["grade", *folders, "--lessons=06", "--jobs=1", f"--csv={tmp_path / 'marks.csv'}"]) == 0
    ann, bo = ((tmp_path / f"marks-feedback/{each}.txt").read_text("utf-8") for each in ("ann", "bo"))
    assert "more.rar was not opened" in ann and not CHINESE.search(ann)
    assert "没有打开 more.rar" in bo and "✗ hidden_layer" in bo and is_chinese(bo)
    _, first, second = csv.reader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert first[1:] == second[1:]
    page = (tmp_path / "marks-class.html").read_text("utf-8")
    assert "<b>2 ×</b>" in page and "<b>1 ×</b>" not in page
    assert not CHINESE.search(page + capsys.readouterr().out)


def test_update_and_reset_keep_the_language_and_the_hand_out(tmp_path, capsys):
    path = hand_out(tmp_path, "zh", hidden_layer=SUM)
    for command, is_kept in [(["update"], True), (["reset", "softmax"], True), (["reset", "06"], False)]:
        capsys.readouterr()
        assert main([*command, str(tmp_path)]) == 0
        assert is_chinese(capsys.readouterr().out) and of_notebook(json.loads(path.read_bytes())) == "zh"
        assert (".sum(0)" in path.read_text("utf-8")) == is_kept
    assert [each for each in tmp_path.rglob("*.ipynb") if ".backup-" not in each.name] == [path]


def test_another_version_is_known_in_either_language():
    starter = generate(lesson_of("hidden_layer"))
    own, other = (answered(starter, hidden_layer=text) for text in (SUM, SUM.replace("sum", "max")))
    with speaking("zh"):
        once = combined(own, other, starter, lambda name: False)
    [aside] = filter(set_aside, once["cells"])
    assert "另一个版本" in aside["source"] and not set_aside(code_cell(aside["source"]))
    assert combined(once, other, starter, lambda name: False) == once


def test_hints_and_an_aligned_table(tmp_path, monkeypatch, capsys):
    hand_out(tmp_path, "zh")
    monkeypatch.chdir(tmp_path)
    capsys.readouterr()
    with speaking("zh"):
        progress()
        head, row, *_ = (table := capsys.readouterr().out).splitlines()
        hint("loss")
    assert is_chinese(table) and is_chinese(capsys.readouterr().out)
    assert columns(head.partition("上次保存")[0]) == re.search(r"\d{4}-", row).start()


@pytest.mark.parametrize("encoding", ["cp1252", "cp936"])
def test_a_windows_pipe(tmp_path, encoding):
    hand_out(tmp_path, "zh", hidden_layer=SUM, softmax=sources.solved("softmax"))
    env = os.environ | {"PYTHONIOENCODING": encoding}
    for command, status in [(["cbow_course", "grade", "."], 0), (["pytest"], 1)]:
        done = subprocess.run([sys.executable, "-m", *command], cwd=tmp_path, env=env, capture_output=True)
        assert (done.returncode, done.stderr) == (status, b"")
        assert "下一步".encode(encoding, "backslashreplace") in done.stdout


def test_the_reference_is_no_answer(capsys):
    with pytest.raises(Stop):
        check(exercise("softmax").reference)
    assert "it uses the reference" in capsys.readouterr().out


@pytest.mark.parametrize(
    "arguments", ["--help", "init --help", "similar", "train a --epochs=x", "init a --language", "innit"]
)
def test_argparse_speaks_chinese_too(arguments, capsys):
    with speaking("zh"), pytest.raises(SystemExit):
        main(arguments.split())
    said = "".join(capsys.readouterr())
    assert said.startswith("用法：") and not re.search("usage|options|error|argument|invalid|expected", said)
