"""word2vec_text. The answer's string is read as gensim reads it, so any spelling of the numbers passes."""

from collections.abc import Callable, Iterator

import numpy as np

from cbow_course.arrays import Matrix, Vector
from cbow_course.checks.common import strided
from cbow_course.grading.exercise import Answer, Case, Exercise, Output, Wrong
from cbow_course.language import N_, _
from cbow_course.reference import your_own_text as reference
from cbow_course.reference.exploring_vectors import unit_rows
from cbow_course.support.sections import section

WORDS = ["the", "cat", "new_york", "café", "猫", "2013"]
LAYOUT = N_(
    "After the first line, each line holds one word and then its N numbers, with single spaces between."
)


def export_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case((WORDS[:2], np.array([[0.123456, -1.5, 2.0], [-0.654321, 0.25, 0.0]])))
    for V, N in [(3, 3), (1, 2), (4, 1), (6, 100)]:
        yield Case((WORDS[:V], rng.normal(size=(V, N)).astype(np.float32)))
    yield Case((WORDS[:3], strided(np.array([[3e-8, -123.456789], [0.0, 0.0], [0.000123, 1.0]]))))


def _quoted(line: str) -> str:
    return repr(line if len(line) <= 60 else line[:60] + "…")


def _check_header(line: str, V: int, N: int) -> None:
    if line.split() == [str(V), str(N)]:
        return
    symptom = _("the first line is {line}, not '{V} {N}'").format(line=_quoted(line), V=V, N=N)
    if line.split() == [str(N), str(V)]:
        cause = _("The number of words comes first, then the length of a vector.")
        raise Wrong("header-swapped", symptom, cause)
    if line.startswith(WORDS[0]):
        raise Wrong("header-missing", symptom, _("A reader needs V and N before the first word."))
    if line.startswith(f"{V} {N}") and WORDS[0] in line:
        raise Wrong("line-break-missing", symptom, _('A "\\n" must end the first line too.'))
    raise Wrong(
        "wrong-header", symptom, _("It holds only the two whole numbers V and N, with a space between.")
    )


def _row(line: str, number: int, N: int) -> tuple[str, list[float]]:
    word, *parts = line.rstrip().split(" ")
    seen = {"number": number, "line": _quoted(line)}
    if any(sign in line for sign in "[]()"):
        cause = _("Python prints arrays and lists with brackets. Turn each number into a string on its own.")
        raise Wrong("array-printed", _("line {number} is {line}, with brackets").format(**seen), cause)
    if not line.strip():
        cause = _('Look for lines that end in "\\n" and are then also joined with "\\n".')
        raise Wrong("empty-line", _("line {number} is empty").format(number=number), cause)
    if "," in line or "\t" in line.rstrip() or "" in (word, *parts):
        cause = _("gensim cuts a line at every single space. A comma, a tab or an extra space breaks it.")
        raise Wrong("wrong-separator", _("line {number} is {line}").format(**seen), cause)
    if len(parts) != N:
        symptom = _("line {number} is {line}, which has {count} parts, not 1 + {N}")
        raise Wrong("wrong-line", symptom.format(**seen, count=len(parts) + 1, N=N), _(LAYOUT))
    try:
        return word, [float(part) for part in parts]
    except ValueError:
        symptom = _("line {number} is {line}, which is not a word and then numbers")
        raise Wrong("wrong-line", symptom.format(**seen), _(LAYOUT)) from None


def read_back(answer: Answer, words: list[str], vectors: Matrix) -> tuple[list[str], Matrix] | None:
    V, N = vectors.shape
    text = answer(words, vectors)
    if text is None:
        return None
    if not isinstance(text, str):
        cause = _("Return the whole contents as one string. The lesson writes it to a file afterwards.")
        raise Wrong(
            "wrong-type", _("the result has the type {type}, not str").format(type=type(text).__name__), cause
        )
    header, *lines = text.rstrip().split("\n")
    _check_header(header, V, N)
    if len(lines) == 1 < V and all(word in lines[0] for word in words):
        cause = _('Each word needs its own line, so put a "\\n" after its numbers.')
        raise Wrong("line-break-missing", _("all the words are on one line"), cause)
    rows = [_row(line, number, N) for number, line in enumerate(lines, 2)]
    if len(rows) != V:
        cause = _("Every word needs exactly one line, and each line must reach the text that you return.")
        raise Wrong(
            "wrong-number-of-lines",
            _("the text has lines for {count} of {V} words").format(count=len(rows), V=V),
            cause,
        )
    return [word for word, _ in rows], np.array([numbers for _, numbers in rows])


word2vec_text = Exercise(
    reference.word2vec_text,
    export_cases,
    hints=[
        "Collect the lines in a list: first the header, then one for each word of `zip(words, vectors)`.",
        '`" ".join(...)` takes strings, so format each number first. `"\\n".join(lines)` makes the text.',
    ],
    reread=section("x4", "export-the-vectors"),
    outputs=[Output("the list of words in your text"), Output("the matrix in your text")],
    run=read_back,
    tolerance=1e-5,
)


def with_lines(line: Callable[[str, Vector], str]) -> Answer:
    return lambda words, vectors: "\n".join(["{} {}".format(*vectors.shape), *map(line, words, vectors)])


for digits in range(1, 5):
    word2vec_text.mistake(
        "too-few-decimals",
        f"the numbers have only {digits} decimal{'s' * (digits > 1)}",
        "The layout is right. Keep at least five decimals: trained vectors hold many small numbers.",
    )(with_lines(lambda word, v, d=digits: " ".join([word, *(f"{x:.{d}f}" for x in v)])))  # type: ignore[misc]

word2vec_text.mistake(
    "vectors-normalised",
    "the vectors are scaled to length 1",
    "Write them as they are. A reader can scale them, but cannot get the lengths back.",
)(lambda words, vectors: reference.word2vec_text(words, unit_rows(vectors)))

word2vec_text.mistake(
    "words-sorted",
    "the words are sorted",
    "Keep the order of `words`, so that each word keeps its id.",
)(lambda words, vectors: reference.word2vec_text(sorted(words), vectors[np.argsort(words)]))

word2vec_text.mistake(
    "ids-for-words",
    "the lines start with ids, not with words",
    "The file is all that a reader has, so it must hold the words themselves.",
)(lambda words, vectors: reference.word2vec_text([str(k) for k in range(len(words))], vectors))

word2vec_text.mistake(
    "same-vector-for-all",
    "every word gets the first vector",
    "Word k needs row k.",
)(lambda words, vectors: reference.word2vec_text(words, vectors[[0] * len(words)]))
