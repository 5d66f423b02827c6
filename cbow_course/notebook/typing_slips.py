"""Explain a cell that fails on full-width punctuation, or on an answer whose own cell has not run."""

from typing import Any

from cbow_course.catalog import course
from cbow_course.grading.cards import card, kernel, publish
from cbow_course.grading.full_width import full_width_fault
from cbow_course.grading.statements import read_statements
from cbow_course.language import _


def explain_slips() -> None:
    if shell := kernel():
        shell.events.register("post_run_cell", _after_cell)


def _after_cell(result: Any) -> None:
    error = result and (result.error_before_exec or result.error_in_exec)
    if isinstance(error, NameError) and error.name in course().notebooks:
        headline = "○ " + _("{name} is not defined yet").format(name=error.name)
        note = _("Run the cell that defines it. If that cell shows an error, mend the error first.")
        publish(f"{headline}\n{note}", html=card("todo", headline, [note]))
    for statement in read_statements([result.info.raw_cell]) if isinstance(error, SyntaxError) else ():
        if statement.error and (fault := full_width_fault(statement.cell, statement.error)):
            headline = f"✗ {fault.symptom}"
            text = "\n".join([headline, *fault.notes, fault.evidence])
            publish(text, html=card("error", headline, fault.notes, fault.evidence))
