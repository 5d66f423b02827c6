"""A card speaks its notebook's language, and the grader finds the same in every language."""

import json
import random
import re

import pytest
from mutants import mutants
from test_exercises import as_typed

from cbow_course import grade
from cbow_course.authoring import sources
from cbow_course.catalog import course, exercise
from cbow_course.grading.folder import Grader
from cbow_course.grading.full_width import full_width_fault
from cbow_course.grading.judge import Course
from cbow_course.grading.statements import read_statements
from cbow_course.grading.wording import columns, fill, listed, sentences
from cbow_course.grading.worker import Worker
from cbow_course.language import _, speaking

NAMES = ["hidden_layer", "scores", "softmax", "hidden_error", "output_weight_slope", "sgd_step"]
CHINESE = re.compile("[一-鿿]")
ENGLISH_WORDS = re.compile(r"\b(the|is|it|has|and|of|line|Reread)\b")


def in_both(answer, name):
    with speaking("zh"):
        chinese = grade(answer, name)
    return grade(answer, name), chinese


def assert_the_same(english, chinese):
    assert (chinese.status, chinese.mistake) == (english.status, english.mistake), english.message
    assert len(chinese.notes) == len(english.notes) and not CHINESE.search(english.message)
    for text in [chinese.symptom, *chinese.notes]:
        prose = re.sub(r"`[^`]*`|“.*”|\w+Error: .*", "x", text)
        assert CHINESE.search(prose) and not ENGLISH_WORDS.search(prose), text
        assert not re.search("[一-鿿。，] [一-鿿]", prose), text


def in_chinese(folder, name):
    notebook = json.loads(folder.file(name).read_bytes())
    notebook["metadata"]["cbow_course"]["language"] = "zh"
    folder.file(name).write_text(json.dumps(notebook), encoding="utf-8")


@pytest.mark.parametrize("name", NAMES)
def test_the_same_is_found_in_both_languages(name):
    rng, changed = random.Random(name), [code for _change, code in mutants(sources.solved(name))]
    known = [mistake.wrong for mistake in exercise(name).mistakes]
    for answer in [*rng.choices(known, k=3), *(as_typed(name, code) for code in rng.choices(changed, k=2))]:
        assert_the_same(*in_both(answer, name))


def test_words_are_joined_as_chinese_joins_them():
    assert (listed("abc"), sentences("A.", "", "B.")) == ("a, b and c", "A. B.")
    with speaking("zh"):
        assert (listed("abc"), listed(["损失", "斜率"])) == ("a、b 和 c", "损失和斜率")
        assert sentences("甲。", "", "乙。") == "甲。乙。"
    assert [fill("在 {x} 中", x=x) for x in ("W", "损失", "W 的梯度")] == [
        "在 W 中",
        "在损失中",
        "在 W 的梯度中",
    ]


def test_a_typeset_formula_is_in_chinese():
    with speaking("zh"):
        verdict = grade(lambda e, h, w: e * h * w**2, "output_weight_slope")
    assert re.fullmatch(r"\\text\{公式多了因子 \}.+\\text\{\}", verdict.latex), verdict.message


def test_columns_stay_aligned():
    with speaking("zh"):
        lines = grade(lambda W, context: W[context].sum(0), "hidden_layer").evidence.splitlines()
        assert lines[-2].startswith(_("yours")) and CHINESE.search(lines[-2])
    assert {columns(line.partition("[")[0]) for line in lines[-2:]} == {10}


def explained(cell):
    [statement] = read_statements([cell])
    return full_width_fault(cell, statement.error)


@pytest.mark.parametrize(
    "line, advice",
    [
        ("    return f(a，b)", "`,` in place of `，`"),
        ("    return f（a)", "`(` in place of `（`"),
        ("    return f(a）", "`)` in place of `）`"),
        ("    if a：b", "`:` in place of `：`"),
        ("    a；b", "`;` in place of `；`"),
        ("    return a。T", "`.` in place of `。`"),
        ("    return a【0]", "`[` in place of `【`"),
        ("    return a + １", "`1` in place of `１`"),
        ("    return a − b", "`-` in place of `−`"),
        ("    return a  ＃ 注释，", "`#` in place of `＃`"),
        ('    return f("a”, "b")', '`"` in place of `”`'),
        ('    return f"{a，b}"', "`,` in place of `，`"),
        ("　　return a", "an ordinary space in place of the space U+3000"),
        ("    return\xa0a", "an ordinary space in place of the space U+00A0"),
    ],
)
def test_the_character_is_named(line, advice):
    fault = explained(f'def g(a, b):  # 注释：（好）\n    """文档，\n    （好）"""\n    c = "，"\n{line}')
    assert fault.symptom.startswith("line 5 has") and fault.notes[:-1] == (f"In line 5, type {advice}.",)


def test_every_character_is_listed_and_marked():
    fault = explained("f(“甲，乙”，1)\ng(2，3)")
    assert fault.notes[2:-1] == ("In lines 1 and 2, type `,` in place of `，`.",)
    assert explained("甲 = 1，2").evidence == "Line 1:\n    甲 = 1，2\n          ^"


def test_strings_and_comments_are_not_blamed():
    assert explained("a = '，\\'（'  # ：\nb = (1 +") is None


@pytest.mark.parametrize("warm", [False, True])
def test_one_grader_speaks_each_notebooks_language(solved, warm):
    wrong = "def hidden_layer(W, context):\n    return W[context].sum(0)"
    solved.write("hidden_layer", wrong)
    solved.write("scores", "def scores（W_out, h):\n    return h @ W_out")
    solved.write("hidden_error", "def hidden_error(W_out, e):\n    return -W_out @ e")
    in_chinese(solved, "hidden_layer")
    few = Course({"hidden_layer": course().notebooks["hidden_layer"]}, exercise)
    worker = Worker((few, 0) if warm else None)
    with Grader(course(), solved.path, worker=worker) as grader:
        first, english, typed = map(grader.verdict, ["hidden_layer", "hidden_error", "scores"])
    worker.close()
    assert_the_same(grade(as_typed("hidden_layer", wrong), "hidden_layer"), first)
    assert CHINESE.search(first.about)
    assert english.status == "wrong" and "Reread" in english.message and not CHINESE.search(english.message)
    assert (typed.mistake, typed.symptom) == ("syntax-error", "第 1 行有全角字符 `（`，Python 无法识别")


def test_the_faulty_cell_itself_gets_the_card(blank, run_cells):
    _setup, _stub, typed, checked, other = run_cells(
        blank.path,
        "from cbow_course import check\nfrom cbow_course.arrays import *",
        sources.stub("scores"),
        "def scores(W_out，h):\n    return h @ W_out",
        "check(scores)",
        "print('，'",
    )
    for outputs in (typed, checked):
        [card] = [output.data["text/html"] for output in outputs if "data" in output]
        assert "type <code>,</code> in place of <code>，</code>" in card
    assert [output.output_type for output in other] == ["error"]


def test_checking_an_answer_whose_cell_has_failed_gets_a_card(blank, run_cells):
    cells = [
        "from cbow_course import check, ready\nready()",
        "def one_hot（index, V): ...",
        "check(one_hot)",
        "hot",
    ]
    *_, checked, other = run_cells(blank.path, *cells)
    assert "one_hot is not defined yet" in checked[-1].data["text/plain"]
    assert [output.output_type for output in other] == ["error"]
