"""Gather what each mechanism can prove about a wrong answer, and put the most telling first."""

from collections.abc import Container, Sequence
from dataclasses import replace

from cbow_course.grading.dependence import hard_input, ignored_arguments
from cbow_course.grading.difference import Finding, trait_of
from cbow_course.grading.exercise import Answer, Exercise, Mistake, Wrong
from cbow_course.grading.formulas import formula_fault, unlike_formula
from cbow_course.grading.known import known_mistake, may_be_chance, nearly_known
from cbow_course.grading.observations import (
    VAGUE,
    changed_argument,
    left_untouched,
    observations,
    shown,
    wrong_parts,
)
from cbow_course.grading.peeling import known_but_rounded, known_in_disguise, known_parts
from cbow_course.grading.raised import explain
from cbow_course.grading.repair.code import Edit
from cbow_course.grading.repair.following import (
    placeholder,
    right_so_far,
    right_values,
    skipped_call,
    typed_numbers,
    unused_values,
)
from cbow_course.grading.repair.nudging import unmoved
from cbow_course.grading.repair.pieces import located
from cbow_course.grading.repair.proof import Repair, right_parts, share_mended
from cbow_course.grading.repair.quantities import quantities_of
from cbow_course.grading.repair.runner import Runner
from cbow_course.grading.repair.search import find_repair, find_slip
from cbow_course.grading.trial import Trial, try_case
from cbow_course.grading.wording import fill, listed, sentences
from cbow_course.language import N_, _

STRICT = False  # the course's own tests want to see a failure of the search
IN_PART = N_("judging by some of the results, {symptom}")
ELSEWHERE = N_("there is more: the input below fails for another reason")


def seen(exercise: Exercise, trials: Sequence[Trial]) -> tuple[list[Finding], bool]:
    """What the results alone show, and whether the first finding is a cause that an author wrote."""
    trial = shown(trials)
    error, findings = trial.outcome.error, []
    if mistake := known_mistake(exercise, trials):
        is_hidden = error and not try_case(exercise, mistake.wrong, trial.case, trial.expected).outcome.error
        findings = [_as_finding(mistake, _(IN_PART) if is_hidden else "{symptom}")]
        if not (trial.right or _shows(exercise, mistake, trials)):
            findings += [Finding(None, _(ELSEWHERE)), *observations(exercise, trials)]
    elif isinstance(error, Wrong):
        findings = [Finding(error.id, error.symptom, error.cause)]
    is_named = bool(findings)
    if not (is_named or trial.right):
        findings = observations(exercise, trials)
    if error and not isinstance(error, Wrong):
        raised = explain(error)
        findings = [*(_without_guesses(findings) if raised.id == "unfinished" else findings), raised]
    # A known mistake that is about a changed argument has said so already.
    if (changed := changed_argument(exercise, trials)) and not (findings and trial.right):
        findings.append(changed)
    return findings, is_named


def causes(
    exercise: Exercise, answer: Answer, trials: Sequence[Trial], others: Container[str]
) -> list[Finding]:
    """`others` are the course's exercises, which are never edited."""
    findings, is_named = seen(exercise, trials)
    try:
        if is_named and may_be_chance(exercise, trials):
            return _exact_slip(exercise, answer, trials, others) or findings
        if is_named:
            return findings if findings[1:] else [*findings, *_slip(exercise, answer, trials, others)]
        return _searched(exercise, answer, trials, others, findings)
    except Exception:  # edited code can make any value at all, and that must not cost the learner's verdict
        if STRICT:
            raise
        return findings


def _runner(
    exercise: Exercise, answer: Answer, trials: Sequence[Trial], others: Container[str]
) -> Runner | None:
    try:
        return Runner(exercise, answer, trials, others)
    except LookupError:
        return None


def _slip(
    exercise: Exercise, answer: Answer, trials: Sequence[Trial], others: Container[str]
) -> list[Finding]:
    runner = _runner(exercise, answer, trials, others)
    edit = runner and find_slip(runner)
    return _in_words(runner, [edit], alone=True) if runner and edit else []


def _exact_slip(
    exercise: Exercise, answer: Answer, trials: Sequence[Trial], others: Container[str]
) -> list[Finding]:
    """One edit that hits the right number exactly is better evidence than a near match with a mistake."""
    runner = _runner(exercise, answer, trials, others)
    repair = runner and find_repair(runner)
    if runner and repair and repair.is_whole and not (repair.doubt or repair.edits[1:]):
        return _in_words(runner, repair.edits, alone=True)
    return []


def _searched(
    exercise: Exercise,
    answer: Answer,
    trials: Sequence[Trial],
    others: Container[str],
    findings: list[Finding],
) -> list[Finding]:
    runner = _runner(exercise, answer, trials, others)
    if runner and (unwritten := placeholder(runner)):
        others_seen = [each for each in findings if each.id not in ("unfinished", "wrong-type")]
        return _merged(_without_guesses(others_seen), [unwritten])
    repair, read = runner and find_repair(runner), _read_from_results(exercise, answer, trials)
    if runner and repair and repair.is_whole:
        proven = _from_whole_repair(exercise, trials, runner, repair, read)
        return _merged(_without_guesses(findings), proven)
    # A known mistake says more than the place of a fault, or the name of a function.
    is_weak = repair and (repair.doubt or repair.edits[0].id == "wrong-function")
    known = _known_and_more(exercise, trials, read) if is_weak or not repair else []
    # An edit that mends few cases may only turn one known mistake into another.
    if runner and repair and not known and share_mended(runner, repair) < 0.5:
        nearly = nearly_known(exercise, trials)
        known = _in_part(exercise, nearly, trials) if nearly else []
    if runner and repair and not known:
        ignored = [each for each in read if each.id == "ignored-argument"]
        edits, left = _in_words(runner, repair.edits), _what_is_left(exercise, repair)
        mended = right_parts(exercise, repair.trials[runner.first]) - right_parts(exercise, runner.shown)
        edits = [replace(each, part=min(mended - {-1}, default=None)) for each in edits]
        # What is left may be the very fault with which the card opens.
        is_told = findings[0].id not in VAGUE and _is_still_there(exercise, findings[0], repair)
        better = [*edits, *([] if is_told else left), *ignored]
    else:
        hard = None if trait_of(trials) or known or read else hard_input(exercise, trials)
        better = [*known, *read, *filter(None, [hard])]
        if known[1:] and known[1].id and findings[0].id not in VAGUE and not trait_of(trials):
            # What is seen is one of the two, and would read as a third.
            better[0], findings = replace(known[0], id=findings[0].id), findings[1:]
        if runner and all(each.id in ("unfinished", "ignored-argument") for each in better):
            better += _followed(runner, answer, is_first=not better)
    return _merged(findings, better)


def _without_guesses(findings: list[Finding]) -> list[Finding]:
    return [replace(each, cause="") if each.is_guess else each for each in findings]


def _followed(runner: Runner, answer: Answer, is_first: bool) -> list[Finding]:
    """With no repair and no known mistake, what its values show beside the reference's."""
    found = unused_values(runner, right_so_far(runner))
    if is_first and not found:
        found = (
            left_untouched(runner.exercise, runner.trials)
            or unmoved(runner)
            or unlike_formula(runner.exercise, answer)
            or typed_numbers(runner)
            or skipped_call(runner)
            or right_values(runner)
        )
    return [found] if found else []


def _known_and_more(exercise: Exercise, trials: Sequence[Trial], read: list[Finding]) -> list[Finding]:
    parts = known_parts(exercise, trials)
    if len(parts) == 1:
        return _in_part(exercise, parts[0], trials)
    if any(each.latex for each in read):  # a formula is exact, and two mistakes can add up to it by luck
        return []
    if not parts and (rounded := known_but_rounded(exercise, trials)):
        return [_as_finding(rounded), Finding(None, _("there is more: the numbers are rounded too much"))]
    if not parts and (disguised := known_in_disguise(exercise, trials)):
        mistake, factor = disguised
        if factor is not None and abs(factor - 1) < 1e-9:  # it differs only on the later cases
            return _in_part(exercise, mistake, trials)
        more = _("there is more: check the axes too, since the result comes out transposed")
        if factor is not None:
            more = _("there is more: the result also has an extra factor of {factor:.4g}").format(
                factor=factor
            )
        return [_as_finding(mistake), Finding(None, more)]
    # A symptom holds for its mistake alone, and the two together may look quite different.
    frames = _("it has two faults. The first, on its own: {symptom}"), _("the second, on its own: {symptom}")
    ordered = sorted(parts, key=lambda each: not _shows(exercise, each, trials))
    return [replace(each, id=parts[0].id) for each in map(_as_finding, ordered, frames)]


def _in_part(exercise: Exercise, mistake: Mistake, trials: Sequence[Trial]) -> list[Finding]:
    more = _("that may not be all") if _shows(exercise, mistake, trials) else _(ELSEWHERE)
    return [_as_finding(mistake, _(IN_PART)), Finding(None, more)]


def _shows(exercise: Exercise, mistake: Mistake, trials: Sequence[Trial]) -> bool:
    """On the case that the card shows."""
    trial = shown(trials)
    return not try_case(exercise, mistake.wrong, trial.case, trial.expected).passed


def _from_whole_repair(
    exercise: Exercise, trials: Sequence[Trial], runner: Runner, repair: Repair, read: list[Finding]
) -> list[Finding]:
    if repair.doubt > 1:
        # Beside a borrowed value, other edits may only make the code fit that value.
        sure = [*repair.sure, *(edit for edit in repair.edits if edit.id == "wrong-step" and repair.is_plain)]
        if known := _known_and_more(exercise, trials, read):
            return [*known, *read]
        if any(each.latex for each in read):  # it tells all that is wrong with the formula
            return read
        more = Finding(None, _("that may not be all"))
        return [*read, *_in_words(runner, sure), *[more] * (len(sure) < len(repair.edits))]
    edits = _in_words(runner, repair.edits, alone=len(repair.edits) == 1)
    if rival := repair.rival:  # each makes it pass, so neither is blamed alone
        edit = repair.edits[0]
        either = (
            _("either {fault}, or {other}")
            if rival.fault != edit.fault
            else _("in one of two lines, {fault}")
        )
        lines = listed(dict.fromkeys(runner.code.line_of(each.at) for each in (edit, rival)))
        symptom = fill(either, fault=edit.fault, other=rival.fault)
        edits = [Finding(edit.id, symptom, fill(_("See {lines}"), lines=lines))]
    if exercise.symbols and read and any(edit.id == "wrong-number" for edit in repair.edits):
        return read  # in a formula, another number can make up for a fault that is elsewhere
    # The whole result says more than a piece that is added.
    adds = any(edit.rank > 1 or repair.edits[1:] and edit.id == "missing-factor" for edit in repair.edits)
    if adds and any(each.latex for each in read) and (edits[1:] or edits[0].id == "hard-coded"):
        return read  # algebra offers many such ways, and few are the learner's
    if adds or any(each.id == "concatenated" for each in read):
        return [*read, *edits]
    # Beside two edits, a formula's fault would be their joint effect, and read as a third.
    same = [each for each in read if each.id == edits[0].id != "wrong-sign" and not edits[1:]]
    again = (
        replace(each, symptom=fill(_("in other words, {symptom}"), symptom=each.symptom)) for each in same
    )
    return [*edits, *again, *(each for each in read if each.id == "ignored-argument")]


def _merged(findings: list[Finding], better: list[Finding]) -> list[Finding]:
    """A first finding that names a cause keeps its place and id. The vaguest go, but not an exception."""
    if all(each.id is None for each in better):
        return [*findings, *better]
    told = {*VAGUE} - {"some-words-wrong", "items-missing", "items-extra"}
    kept = [each for each in findings if each.id not in told or each.is_exception]
    kept = [replace(each, cause="") if each.id == "imprecise" else each for each in kept]  # it was a guess
    lead = int(bool(findings) and findings[0].id not in VAGUE)
    # What is seen comes before "with that mended", since it is seen in the code as it stands.
    named, more = [each for each in better if each.id], [each for each in better if not each.id]
    return [*kept[:lead], *named, *kept[lead:], *more]


def _as_finding(mistake: Mistake, frame: str = "{symptom}") -> Finding:
    symptom = fill(frame, symptom=_(mistake.symptom))
    return Finding(mistake.id, symptom, _(mistake.cause), reread=mistake.reread)


def _read_from_results(exercise: Exercise, answer: Answer, trials: Sequence[Trial]) -> list[Finding]:
    trial, found = shown(trials), [ignored_arguments(exercise, answer, trials)]
    if not trial.outcome.error and not trial.right:
        parts = wrong_parts(exercise, trial)
        early = (quantities_of(exercise).unfinished(trials, part) for part in parts)
        found = [formula_fault(exercise, answer, parts) or next(filter(None, early), None), *found]
    return [each for each in found if each]


def _in_words(runner: Runner, edits: Sequence[Edit], alone: bool = False) -> list[Finding]:
    """An edit that makes the answer pass `alone` also shows that the rest is right."""
    findings, lines = list[Finding](), list[str]()
    by_line = sorted(edits, key=lambda edit: runner.code.places[id(edit.at)].number)
    for edit in sorted(by_line, key=lambda edit: not edit.is_shown):
        own = dict.fromkeys(runner.code.line_of(each.at) for each in (edit, *edit.twins))
        new = [line for line in own if line not in lines]
        others = [located(each.at, each.slot[0]) for each in edit.twins if edit.id != "variables-swapped"]
        before = [runner.code.line_of(each) for each in edit.earlier]
        cause = sentences(
            fill(_("The same goes for {others}."), others=listed(others)) if others else "",
            edit.advice * alone,
            fill(_("See {lines}"), lines=listed(new)) if new else "",
            fill(_("The fault is there, or on the way to it, in {lines}"), lines=listed(before))
            if before
            else "",
        )
        fault = edit.fault if alone else edit.among_others or edit.fault
        if cause or fault not in [each.symptom for each in findings]:
            # The answer's id is that of its first fault, whichever one the card opens with.
            findings.append(Finding(edit.id if findings else by_line[0].id, fault, cause))
        lines += new
    return findings


def _is_still_there(exercise: Exercise, finding: Finding, repair: Repair) -> bool:
    if all(trial.right for trial in repair.trials):
        return False
    return finding.symptom == next(iter(observations(exercise, repair.trials)), finding).symptom


def _what_is_left(exercise: Exercise, repair: Repair) -> list[Finding]:
    findings, is_named = seen(exercise, repair.trials)
    first = findings[0]
    if first.id == "changed-argument" and not is_named:  # the card says that already
        return []
    if first.id in VAGUE and (parts := known_parts(exercise, repair.trials)):
        first, is_named = _as_finding(parts[0]), True
    if first.id in VAGUE or not is_named and first.id.startswith("fails-"):
        if any(edit.earlier for edit in repair.edits):  # a fault on the way there may do the rest too
            return [Finding(None, _("that may not be all"))]
        return [Finding(None, _("there is more: with that mended, some results are still wrong"))]
    more = _("there is more: with that mended, {symptom}").format(symptom=first.symptom)
    return [Finding(None, more, first.cause * is_named)]
