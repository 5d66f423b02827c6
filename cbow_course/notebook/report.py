"""A learner's progress through the course, as a text table and as HTML."""

import html
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from cbow_course.catalog import Lesson, lesson_of, lessons
from cbow_course.grading.cards import COLOURS
from cbow_course.grading.folder import Grader
from cbow_course.grading.verdict import MARKS, Verdict
from cbow_course.grading.wording import fill, padded, sentences
from cbow_course.language import N_, _
from cbow_course.support.sections import lesson_name

SIGNS = {"passed": "+", "wrong": "x", "error": "x", "todo": "."}  # ASCII, for any terminal
STATES = {"passed": N_("passed"), "wrong": N_("wrong"), "error": N_("error"), "todo": N_("not attempted")}


@dataclass(frozen=True)
class Row:
    lesson: Lesson
    verdicts: list[Verdict]
    saved: str

    @property
    def score(self) -> str:
        return f"{sum(verdict.passed for verdict in self.verdicts)}/{len(self.verdicts)}"


def in_full(grader: Grader, verdicts: Sequence[Verdict]) -> str:
    """The message of each answer that is not right, then the table."""
    messages = [verdict.message for verdict in verdicts if verdict.status in ("wrong", "error")]
    return "\n\n".join([*messages, as_text(grader, {verdict.name: verdict for verdict in verdicts})])


def as_text(grader: Grader, verdicts: Mapping[str, Verdict]) -> str:
    rows = list(_rows(grader, verdicts))
    width = max(len(row.lesson.notebook) for row in rows)
    longest = max(len(row.verdicts) for row in rows)
    lines = [" ".join([padded(_("notebook"), width + 1), padded(_("passed"), longest + 7), _("last saved")])]
    for row in rows:
        signs = "".join(SIGNS[verdict.status] for verdict in row.verdicts)
        lines.append(f"{row.lesson.notebook:<{width}}  {row.score:>5} {signs:<{longest}}  {row.saved}")
    lines += [_("(+ passed, x not right yet, . not attempted)"), "", _totals(rows)]
    if upcoming := _next(verdicts):
        write, fix = _("Next: write {name} in {file}, and save."), _("Next: fix {name} in {file}, and save.")
        step = write if upcoming.status == "todo" else fix
        lines.append(step.format(name=upcoming.name, file=lesson_of(upcoming.name).notebook))
    return "\n".join(lines)


def as_html(grader: Grader, verdicts: Mapping[str, Verdict], root: str) -> str:
    """`root` leads from the notebook that shows the table to the learner's folder."""
    rows, cell = list(_rows(grader, verdicts)), '<td style="text-align:left">'
    lines = [f"<p><strong>{_totals(rows)}</strong>"]
    if upcoming := _next(verdicts):
        lesson = lesson_of(upcoming.name)
        place = fill(_("{name} in {lesson}"), name=upcoming.name, lesson=lesson_name(lesson.number))
        link = f'<a href="{root}{lesson.notebook}#cell-id=answer-{upcoming.name}">{place}</a>'
        step = _("Next: write {link}.") if upcoming.status == "todo" else _("Next: fix {link}.")
        lines.append(step.format(link=link))
    heads = "".join(
        f'<th style="text-align:left">{h}</th>'
        for h in (_("lesson"), _("passed"), _("exercises"), _("last saved"))
    )
    lines.append(f'</p><table style="margin-left:0"><tr>{heads}</tr>')
    for row in rows:
        marks = " ".join(
            f'<span title="{v.name}: {_(STATES[v.status])}" '
            f'style="color:{COLOURS[v.status]}">{MARKS[v.status]}</span>'
            for v in row.verdicts
        )
        link = f'<a href="{root}{row.lesson.notebook}">{html.escape(_(row.lesson.title))}</a>'
        lines.append(
            "<tr>" + "".join(f"{cell}{c}</td>" for c in (link, row.score, marks, row.saved)) + "</tr>"
        )
    legend = _("✓ passed &nbsp; ✗ not right yet &nbsp; ○ not attempted. Only saved work counts.")
    lines.append(f"</table><p>{legend}</p>")
    return "\n".join(lines)


def _rows(grader: Grader, verdicts: Mapping[str, Verdict]) -> Iterator[Row]:
    for lesson in lessons():
        if graded := [verdicts[name] for name in lesson.exercises if name in verdicts]:
            notebook = grader.notebooks.get(lesson.notebook)
            missing = _("unreadable") if (grader.folder / lesson.notebook).exists() else _("no such file")
            yield Row(lesson, graded, f"{notebook.saved:%Y-%m-%d %H:%M:%S}" if notebook else missing)


def _totals(rows: list[Row]) -> str:
    totals = []
    for extra, of_all, of_some in [
        (
            False,
            _("Core course: {passed} of {count} passed."),
            _("Core course: {passed} of {count} selected passed."),
        ),
        (True, _("Extras: {passed} of {count} passed."), _("Extras: {passed} of {count} selected passed.")),
    ]:
        if verdicts := [verdict for row in rows if row.lesson.is_extra == extra for verdict in row.verdicts]:
            whole = sum(len(lesson.exercises) for lesson in lessons() if lesson.is_extra == extra)
            total = of_some if len(verdicts) < whole else of_all
            totals.append(total.format(passed=sum(each.passed for each in verdicts), count=len(verdicts)))
    return sentences("", *totals)


def _next(verdicts: Mapping[str, Verdict]) -> Verdict | None:
    return next((verdict for verdict in verdicts.values() if not verdict.passed), None)
