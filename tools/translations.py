"""Keep the translations in step with the English text.

python -m tools.translations      add new text to the .po files, compile them, and list what needs work
"""

import ast
import hashlib
import io
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir, extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from cbow_course.authoring.generate import generate
from cbow_course.authoring.texts import catalog_file, translator
from cbow_course.catalog import HERE, Lesson, exercise, lessons
from cbow_course.cli import COMMANDS
from cbow_course.grading.trial import cases_of
from cbow_course.language import ENGLISH, LANGUAGES, LOCALE, speaking
from cbow_course.support.sections import HEADING

OTHERS = [language for language in LANGUAGES if language != ENGLISH]
PAGES = ("learners.md", "errata.md")
KEYWORDS = {"_": None, "N_": None}
FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$]+\$", re.S)
NUMBER = re.compile(r"((?:(?<![A-Za-z0-9)])-)?\d+(?:,\d{3})*(?:\.\d+)?) ?(million|billion|M\b|万|亿)?")
SCALES = {"": 1, "M": 10**6, "million": 10**6, "billion": 10**9, "万": 10**4, "亿": 10**8}


def in_lesson(lesson: Lesson) -> list[str]:
    texts: list[str] = []

    def note(text: str) -> str:
        texts.append(text)
        return text

    for solved in (False, True):
        generate(lesson, solved, note)
    return texts


def in_checks(lesson: Lesson) -> Iterator[str]:
    """What an exercise declares needs no mark: the grader translates it where it shows it."""
    yield lesson.title
    for each in map(exercise, lesson.exercises):
        yield from each.hints
        for output in each.outputs:
            yield from (output.name, output.alone)
        for trait in (trait for case, _ in cases_of(each, 0) for trait in case.traits):
            yield from (trait.when, trait.cause)
        for mistake in each.mistakes:
            yield from (mistake.symptom, mistake.cause)


def in_source() -> Iterator[str]:
    yield from (command.__doc__ or "" for command in COMMANDS)
    yield from (str(found[1]) for found in extract_from_file("python", HERE.parent / "start.py", KEYWORDS))
    for folder in (HERE, HERE.parent / "tools"):
        yield from (str(found[2]) for found in extract_from_dir(folder, keywords=KEYWORDS))


def messages_file(language: str) -> Path:
    return LOCALE / language / "LC_MESSAGES" / "messages.po"


def english(language: str) -> dict[Path, list[str]]:
    """The ids that each of a language's files must have."""
    with speaking(ENGLISH):
        files = {catalog_file(lesson, language): in_lesson(lesson) for lesson in lessons()}
        files[messages_file(language)] = [
            *in_source(),
            *(text for each in lessons() for text in in_checks(each)),
        ]
    return {file: list(dict.fromkeys(filter(None, ids))) for file, ids in files.items()}


def read(file: Path, language: str) -> Catalog:
    return read_po(io.BytesIO(file.read_bytes() if file.exists() else b""), locale=LANGUAGES[language])


def compiled(language: str) -> bytes:
    """The messages, and the headings that cards quote, which are translated in their lessons alone."""
    catalog = read(messages_file(language), language)
    for lesson in lessons():
        with speaking(language):
            translate = translator(lesson)
        for found in HEADING.finditer(lesson.source.read_text(encoding="utf-8")):
            if found["id"]:
                translation = translate(found[0].removesuffix(found["mark"])).lstrip("# ")
                catalog.add(found["heading"], translation, context=lesson.number)
    write_mo(data := io.BytesIO(), catalog)
    return data.getvalue()


def updated(catalog: Catalog, ids: Iterable[str]) -> Catalog:
    """A changed sentence keeps its old translation, marked fuzzy until somebody has read it again."""
    template = Catalog(creation_date=catalog.creation_date)
    for id in ids:
        template.add(id)
    catalog.update(template)
    catalog.project, catalog.fuzzy, catalog.header_comment = "cbow_course", False, "# cbow_course"
    for message in catalog:
        message.flags &= {"fuzzy"}  # Babel takes "5% of" for a format
    return catalog


def save(catalog: Catalog, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    write_po(data := io.BytesIO(), catalog, width=0, ignore_obsolete=True)
    file.write_bytes(data.getvalue())
    if file.stem == "messages":
        file.with_suffix(".mo").write_bytes(compiled(file.parents[1].name))


def fixed_parts(text: str) -> dict[str, object]:
    """What a translation may not change."""
    text = re.sub(r"```\w*", "", text)  # a fenced block may be a diagram with words
    code = re.findall(r"`[^`]+`", text)
    formulas = FORMULA.findall(re.sub(r"`[^`]+`", "", text))
    prose = FORMULA.sub("", text)  # a quoted word inside an f-string's braces is text too
    return {
        "formulas": {re.sub(r"\\text\{[^}]*\}|\s", "", formula) for formula in formulas},
        "code": {" ".join(each.split()) for each in code},
        "placeholders": set(re.findall(r"\{[^{}]*\}|%\(\w+\)\w", re.sub(r"(?<![\w\"])'[^'{}]*'", "", prose))),
        "numbers": {
            Decimal(n.replace(",", "")) * SCALES[scale] for n, scale in NUMBER.findall(text.replace("−", "-"))
        },
        "links": set(re.findall(r"\]\(([^)]+)\)", text)),
        "tags": Counter(re.findall(r"</?(?:details|summary)|^#+ ", text)),
    }


def faults(id: str, translation: str) -> list[str]:
    if not translation:
        return ["it is missing"]
    theirs = fixed_parts(translation)
    found = [f"its {kind} differ" for kind, parts in fixed_parts(id).items() if theirs[kind] != parts]
    return found + ["it is no Python string"] * (_is_literal(id) and not _is_literal(translation))


def _is_literal(text: str) -> bool:
    try:
        return bool(re.match(r"[rf]*[\"']", text) and ast.parse(f"({text})"))
    except SyntaxError:
        return False


def problems(file: Path, language: str, ids: Iterable[str]) -> Iterator[str]:
    catalog = read(file, language)
    for id in ids:
        message = catalog.get(id)
        is_old = message is not None and message.fuzzy
        for fault in (
            ["it is older than its English"]
            if is_old
            else faults(id, str(message.string or "") if message else "")
        ):
            yield f"{file.name}: {fault}: {id[:80]!r}"
    if file.stem == "messages" and file.with_suffix(".mo").read_bytes() != compiled(language):
        yield f"{file.name}, or a heading, has changed since it was compiled."


def old_pages(language: str) -> Iterator[str]:
    """A page is translated whole. Its last line says from which English text."""
    pages = {"README.md": f"README.{language}.md"} | {f"docs/{p}": f"docs/{language}/{p}" for p in PAGES}
    for original, translation in pages.items():
        file, text = HERE.parent / translation, (HERE.parent / original).read_text(encoding="utf-8")
        stamp = f"<!-- {original} {hashlib.sha256(text.encode()).hexdigest()[:10]} -->"
        if not file.exists() or stamp not in file.read_text(encoding="utf-8"):
            yield f"{translation} is older than {original}. Bring it up to date, and end it with: {stamp}"


def main() -> int:
    found = list[str]()
    for language in OTHERS:
        found += old_pages(language)
        for file, ids in english(language).items():
            save(updated(read(file, language), ids), file)
            found += problems(file, language, ids)
    print(*found, f"{len(found)} translations need work.", sep="\n")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
