"""A heading can be reworded in any language: a card quotes the new words, and links to the same cell."""

import gettext
import io
from dataclasses import replace

import pytest

from cbow_course.authoring import texts
from cbow_course.authoring.generate import generate
from cbow_course.catalog import lesson_of, link_to
from cbow_course.grading.diagnose import where_to_look
from cbow_course.language import speaking
from cbow_course.support import sections
from cbow_course.support.sections import section
from tools import translations

LESSON = lesson_of("one_hot")
ID = "your-first-exercise"


def first_cell(lesson):
    [cell] = [cell for cell in generate(lesson).cells if cell.id == f"section-{ID}"]
    return cell.source


def copy_with(file, copy, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_text(text.replace(old, new), encoding="utf-8")
    return copy


def test_rewording_an_english_heading(tmp_path, monkeypatch, request):
    source = copy_with(LESSON.source, tmp_path / LESSON.source.name, "## Your first exercise", "## Now you")
    monkeypatch.setattr(sections, "LESSONS", tmp_path)
    sections.ids_in.cache_clear()
    request.addfinalizer(sections.ids_in.cache_clear)
    assert section("00", ID) == ("00", "Now you")
    assert link_to("00", "Now you") == f"00_start_here.ipynb#cell-id=section-{ID}"
    cell = first_cell(replace(LESSON, source=source))
    assert cell.startswith("## Now you\n\n") and "<!--" not in cell


def test_rewording_a_translated_heading(tmp_path, monkeypatch):
    with speaking("zh"):
        heading, file = first_cell(LESSON).partition("\n")[0], texts.catalog_file(LESSON, "zh")
        assert f"“{heading.removeprefix('## ')}”" in where_to_look("one_hot", section("00", ID))
        monkeypatch.setattr(texts, "LOCALE", tmp_path)
        copy_with(file, texts.catalog_file(LESSON, "zh"), f'"{heading}"', '"## 轮到你了"')
        assert first_cell(LESSON).startswith("## 轮到你了\n")
    compiled = gettext.GNUTranslations(io.BytesIO(translations.compiled("zh")))
    assert compiled.pgettext(*section("00", ID)) == "轮到你了"


def test_an_unknown_id_says_what_to_write():
    with pytest.raises(LookupError, match="<!-- id: recap -->"):
        section("00", "recap")


@pytest.mark.parametrize(
    ("language", "number", "words"),
    [
        ("en", "04", " in lesson 04, "),
        ("en", "x8", " in lesson x8, "),
        ("zh", "04", "请重读第 04 课的“"),
        ("zh", "x8", "请重读拓展课 x8 的“"),
    ],
)
def test_how_a_lesson_is_named(language, number, words):
    with speaking(language):
        assert words in where_to_look("loss", (number, "Recap"))
