"""What a learner calls in a notebook."""

from collections import Counter
from pathlib import Path
from typing import Any

from cbow_course.authoring import sources
from cbow_course.catalog import course, exercise, lesson_of, link_to
from cbow_course.grading import evidence
from cbow_course.grading.adapting import original
from cbow_course.grading.cards import kernel, publish, show_note, show_verdict
from cbow_course.grading.diagnose import where_to_look
from cbow_course.grading.folder import SECONDS, Grader
from cbow_course.grading.formulas import typeset
from cbow_course.grading.handout import read_handout
from cbow_course.grading.judge import calls_reference, judge
from cbow_course.grading.loading import own_or_reference
from cbow_course.grading.scope import namespace_of
from cbow_course.grading.verdict import Verdict, listed
from cbow_course.grading.wording import fill
from cbow_course.language import _
from cbow_course.notebook import report
from cbow_course.notebook.history import follow_cells
from cbow_course.notebook.live import exercise_name, fetched, grade, grade_within, hand_on
from cbow_course.notebook.naming import quote_undefined_names
from cbow_course.notebook.typing_slips import explain_slips
from cbow_course.support.errors import BadInput
from cbow_course.support.sections import lesson_name

_hints_shown: Counter[str] = Counter()
follow_cells()
quote_undefined_names()
explain_slips()


class Stop(Exception):
    """Stops "Run All" with one line of text and no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def check(answer: Any, name: str | None = None) -> None:
    """Test an answer and show the result. A wrong answer stops "Run All" here."""
    name = exercise_name(answer if name is None else name)
    if isinstance(answer, str):
        raise BadInput(_("Pass the function itself, with no quotes: check({name}).").format(name=name))
    try:
        verdict = (
            calls_reference(name) if _is_reference(answer, name) else grade_within(SECONDS, answer, name)
        )
    except KeyboardInterrupt as interrupt:
        line = "\n".join(evidence.learners_line(interrupt, namespace_of(answer)))
        notes = (_("A check takes a few seconds at most. Look for a loop that never ends."),)
        verdict = Verdict(name, "error", _("you interrupted it"), "timeout", notes, line)
    section = verdict.reread
    show_verdict(verdict, (where_to_look(name, section), _root() + link_to(*section)) if section else None)
    if verdict.passed and hand_on(answer, name) is not original(answer):
        advice = _("The values stay the same. For example, a list becomes a NumPy array where they need one.")
        show_note("note", _("Later cells get {name} in the form that they expect.").format(name=name), advice)
    if verdict.mismatch and kernel():
        from cbow_course.plots.mismatch import mismatch_maps

        mismatch_maps(verdict.mismatch).show()
    if verdict.status in ("passed", "wrong") and (formula := typeset(exercise(name), answer)):
        label = _("Your formula:")
        publish(f"{label} {formula}", latex=rf"$\displaystyle \text{{{label}}}\quad {formula}$")
    if verdict.latex:
        publish(verdict.symptom, latex=rf"$\displaystyle {verdict.latex}$")
    if verdict.status in ("wrong", "error"):
        message = _(
            "Stopped here, because {name} is not right yet. Change it, run its cell, and check again."
        )
        raise Stop(message.format(name=name))


def _is_reference(answer: Any, name: str) -> bool:
    """It may stand in for a later cell, but it is no answer. `exercise` may need a missing package."""
    is_ours = str(getattr(original(answer), "__module__", "")).startswith("cbow_course.reference")
    return is_ours and original(answer) is exercise(name).reference


def ready(*answers: Any) -> bool:
    """Whether all these answers pass. If not, say which ones the cell is waiting for."""
    waiting = [verdict.name for verdict in map(grade, answers) if not verdict.passed]
    if waiting:
        one, several = _("Run it again when its check passes."), _("Run it again when their checks pass.")
        _show_waiting(waiting, one if len(waiting) == 1 else several)
        return False
    # The cell will use the functions themselves, and the kernel may hold other values than the cells do.
    stale = [
        name
        for name, each in zip(map(exercise_name, answers), answers)
        if not judge(course(), name, hand_on(each, name)).passed
    ]
    if stale:
        advice = _("It passes its check, but a name that it uses now has another value. Run its cells again.")
        _show_waiting(stale, advice)
    return not stale


def _show_waiting(names: list[str], advice: str) -> None:
    show_note("todo", _("○ This cell needs {names}.").format(names=listed(names)), advice)


def hint(answer: Any) -> None:
    """Show a hint. Each call adds a stronger one."""
    name = exercise_name(answer)
    hints = exercise(name).hints
    _hints_shown[name] = shown = min(_hints_shown[name] + 1, len(hints))
    line = _("**Hint {number} of {count}.** {hint}")
    lines = [line.format(number=i, count=len(hints), hint=_(text)) for i, text in enumerate(hints[:shown], 1)]
    more = (
        _("Run this again for the next hint.")
        if shown < len(hints)
        else _("Still stuck? Try `solution({name})`.")
    )
    text = "\n\n".join([*lines, more.format(name=name)])
    publish(text, markdown=text)


def solution(answer: Any) -> None:
    """Show one full answer."""
    if read_handout(_folder()).hides(name := exercise_name(answer)):
        show_note(
            "note",
            _("Solutions are turned off in this assignment."),
            _("Run hint({name}) for a hint.").format(name=name),
        )
        return
    code = sources.solved(name)
    advice = _("One right answer. Read it, hide it, then write it from memory.")
    publish(code, markdown=f"{advice}\n\n```python\n{code}\n```")


def my_answers(*names: str) -> Any:
    """Your answers from earlier, saved notebooks. The reference stands in for any that does not pass."""
    notes, found = [], []
    with Grader(course(), _folder()) as grader:
        for name in names:
            number, verdict = lesson_of(name).number, grader.verdict(name)
            fetched.pop(name, None)
            fetched.update(grader.passing([name]))
            found.append(own_or_reference(name, fetched, course()))
            notes.append(fill(_whose(verdict), name=name, lesson=lesson_name(number)))
    show_note("note", _("Answers from earlier lessons"), *notes)
    return found[0] if len(found) == 1 else tuple(found)


def _whose(verdict: Verdict) -> str:
    if verdict.passed:
        return _("✓ {name}: your own, from {lesson}.")
    if verdict.status == "todo":
        return _("○ {name}: the reference stands in, because {lesson} has no saved answer.")
    return _("○ {name}: the reference stands in, because {lesson} has an answer that does not pass.")


def progress() -> None:
    """Show the whole course, as your saved notebooks have it, and what to do next."""
    with Grader(course(), _folder()) as grader:
        verdicts = {verdict.name: verdict for verdict in grader.all_verdicts()}
    publish(report.as_text(grader, verdicts), html=report.as_html(grader, verdicts, _root()))


def _folder() -> Path:
    """A kernel starts in its notebook's folder."""
    here = Path.cwd()
    return here.parent if here.name == "extras" else here


def _root() -> str:
    """The way from this notebook to the learner's folder, for a link."""
    return "" if _folder() == Path.cwd() else "../"
