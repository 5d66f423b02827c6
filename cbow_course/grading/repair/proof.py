"""What a repair proves: that it mends the whole answer, or one of several faults."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations
from typing import Any

from cbow_course.grading.exercise import Answer, Exercise, Wrong
from cbow_course.grading.known import known_mistake
from cbow_course.grading.observations import wrong_parts
from cbow_course.grading.repair.code import Edit
from cbow_course.grading.repair.pieces import source
from cbow_course.grading.repair.progress import digest, progress
from cbow_course.grading.repair.runner import Runner
from cbow_course.grading.repair.watching import Mark, Stopped, Watch, mark
from cbow_course.grading.trial import Trial, contained
from cbow_course.grading.values import is_numeric

# Edits that can uncover a second mistake. Others, such as taking out data, may themselves make one.
UNCOVERING = """wrong-comparison off-by-one result-dropped wrong-sign brackets wrong-axis fails-with-repeats
    overwritten wrong-size wrong-value wrong-order indented-too-far negative-bound missing-option"""


@dataclass(frozen=True)
class Repair:
    edits: tuple[Edit, ...]
    trials: Sequence[Trial]  # of the edited copy
    sure: tuple[Edit, ...] = ()  # the edits that are right, however the others come to pass
    rival: Edit | None = None  # a single edit elsewhere that does as well

    @property
    def is_whole(self) -> bool:
        return all(trial.passed for trial in self.trials)

    @property
    def is_plain(self) -> bool:
        """Many or large edits can reach the right result by a detour. Then they show only where to look."""
        ranks = [
            edit.rank
            for edit in self.edits
            if edit.id not in ("wrong-step", "fails-on-integers", "missing-copy")
        ]
        nested = any(
            b.at in (ast.walk(a.at) if self.edits[2:] or _is_sweeping(a) else a.regrouped)
            for a, b in permutations(self.edits, 2)
        )
        if any(_rewrites(a, b) for a, b in permutations(self.edits, 2)):
            return False
        if self.edits[1:] and any(edit.only_alone for edit in self.edits):
            return False
        if any(edit.id == "wrong-step" and edit.in_right_code for edit in self.edits):
            return False
        places = sum(1 + len(edit.twins) for edit in self.edits)
        if self.edits[1:] and places > 2 and len(self.trials) == 1:  # so many ways lead to one number
            return False
        return len(self.edits) == 1 or (not nested and sum(ranks) <= (2 if len(self.edits) == 2 else 0))

    @property
    def cost(self) -> float:
        return sum(edit.cost for edit in self.edits) + 30 * (not self.is_plain)

    @property
    def doubt(self) -> int:
        """0 if it says what is wrong, 1 or 2 if it says where, and 3 if it may be a detour."""
        if not self.is_plain:
            return 3
        return min(len(self.edits), 2) if any(edit.id == "wrong-step" for edit in self.edits) else 0


def _rewrites(a: Edit, b: Edit) -> bool:
    """Each brings in something new, so that little of the learner's formula is left."""
    if a.id == "wrong-variable" and b.id == "missing-step" and b.rank > 1:
        return True
    if a.id == "wrong-operator" and b.id == "extra-step" and b.at in ast.walk(a.at):
        return True
    return a.id in ("wrong-operator", "extra-factor") and b.id == "hard-coded" and b.slot[0] is a.at


def _is_sweeping(edit: Edit) -> bool:
    return edit.rank > 1 and edit.id != "missing-factor" or edit.id == "wrong-variable"


def right_parts(exercise: Exercise, trial: Trial) -> set[int]:
    """The outputs that are right, and -1 if the whole case passes."""
    if len(trial.outcome.parts) != len(trial.expected):
        return set()
    return set(range(-trial.passed, len(trial.expected))) - set(wrong_parts(exercise, trial))


def verified(runner: Runner, edits: tuple[Edit, ...], copy: Answer, patient: bool) -> Repair | None:
    """The copy on every case. Unless `patient`, None once it spoils something or seems to have been lucky."""
    trials, unmended = [], 0
    for i, old in enumerate(runner.trials):
        trials.append(runner.run(copy, i)[0])
        before, after = (right_parts(runner.exercise, each) for each in (old, trials[i]))
        unmended += not old.passed and after == before
        if not patient and (before - after or unmended > max(2, i - 1)):
            return None
    return Repair(edits, trials)


def share_mended(runner: Runner, repair: Repair) -> float:
    """Of the failing cases. 0 if it spoils anything, which it may do where two faults cancel."""
    exercise = runner.exercise
    if any(
        right_parts(exercise, old) - right_parts(exercise, new)
        for old, new in zip(runner.trials, repair.trials)
    ):
        return 0
    pairs = [(old, new) for old, new in zip(runner.trials, repair.trials) if not old.passed]
    return sum(right_parts(exercise, new) > right_parts(exercise, old) for old, new in pairs) / len(pairs)


def fewest(runner: Runner, repair: Repair) -> Repair:
    """Without an edit that it does not need."""
    for fewer in combinations(repair.edits, len(repair.edits) - 1):
        if fewer and passes(runner, fewer):
            return fewest(runner, replace(repair, edits=fewer))
    for edit in (each for each in repair.edits if each.id == "variables-swapped" and each.twins[1:]):
        places = (edit, *edit.twins)
        smaller = (len(places) - 1, len(places) - 2)  # as in `(a, b)`, a pair can make no difference
        for first, *twins in (some for n in smaller if n > 1 for some in combinations(places, n)):
            less = replace(edit, slot=first.slot, new=first.new, at=first.at, twins=tuple(twins))
            fewer = tuple(less if each is edit else each for each in repair.edits)
            if passes(runner, fewer):
                return fewest(runner, replace(repair, edits=fewer))
    return repair


def passes(runner: Runner, edits: Sequence[Edit]) -> bool:
    copy, order = runner.copy(edits), [runner.first, *range(len(runner.trials))]
    return copy is not None and all(runner.run(copy, i)[0].passed for i in order)


def refined(runner: Runner, repair: Repair, edits: Sequence[Edit], budget: int) -> Repair:
    """A borrowed value shows which line is wrong. An edit of that line would also show how."""
    for old in (edit for edit in repair.edits if edit.id == "wrong-step"):
        inside = set(ast.walk(old.at))
        for new in (
            edit for edit in edits if edit.at in inside and edit.id != "wrong-step" and edit.slot[1] != "body"
        ):
            changed = tuple(new if each is old else each for each in repair.edits)
            if runner.spent < budget and passes(runner, changed):
                better = replace(new, rank=min(new.rank, 1)) if len(changed) > 1 else new
                repair = replace(repair, edits=tuple(better if each is new else each for each in changed))
                break
    return repair


def confirmed(runner: Runner, repair: Repair) -> Repair:
    """Of a doubtful repair, the edits that each alone lead to a value of the reference's."""
    if runner.shown.outcome.error:  # any edit that gets past the error leads to more values
        return repair
    before = _reached(runner, ())
    # Typed numbers in another order can make up for a wrong index.
    unsure = ("wrong-step",) if runner.shown.case.args else ("wrong-step", "operands-swapped")
    single = [edit for edit in repair.edits if edit.id not in unsure and not edit.twins]
    # Of the many things that can be done to a right number, one may well give another.
    single = [edit for edit in single if runner.shown.case.args or edit.rank < 2 and not edit.in_right_code]
    # An edit can put the whole result into an early variable, and so make the rest of the code look wrong.
    results = {*map(mark, runner.shown.expected)} - before if runner.shown.case.args else set()
    sure = [edit for edit in single if _reached(runner, [edit]) - results > before]
    return replace(repair, sure=tuple(sure))


def helps_alone(runner: Runner, edit: Edit) -> bool:
    """It leads to a value of the reference's, mends a case, or leaves a known mistake."""
    copy = runner.copy([edit])
    alone = copy and verified(runner, (edit,), copy, patient=True)
    if alone and (share_mended(runner, alone) or known_mistake(runner.exercise, alone.trials)):
        return True
    return bool(_reached(runner, [edit]) - _reached(runner, ()))


def _reached(runner: Runner, edits: Sequence[Edit]) -> set[Mark | None]:
    return runner.values(edits).marks(runner.shown) & runner.quantities.marks(runner.shown)


def best_part(runner: Runner, found: Sequence[Repair]) -> Repair | None:
    """One edit that mends most failing cases, or that leaves a known mistake."""
    single = [each for each in found if len(each.edits) == 1 and each.edits[0].rank < 4 and each.is_plain]
    single = [each for each in single if not _drops_the_rest(each.edits[0])]
    # It must not cost a value that was right.
    before = _reached(runner, ())
    single = [r for r in single if not r.edits[0].in_right_code or _reached(runner, r.edits) >= before]
    if not runner.shown.case.args:  # a hand calculation, where one of its numbers is hit exactly
        exact = (each for each in single if _is_arithmetic(each.edits[0]))
        return min(exact, key=lambda each: each.cost, default=None)
    if is_whole_numbers(runner.shown.expected) and not runner.shown.expected[0].ndim:
        single = [each for each in single if not each.edits[0].rank]  # one whole number is often hit by luck
    # An edit that adds code can suit the small cases by luck, so it must mend one output on all of them.
    if mending := [each for each in single if share_mended(runner, each) >= (1 if _adds(each) else 0.5)]:
        return max(mending, key=lambda each: (round(share_mended(runner, each), 1), -each.cost))
    uncovering = [each for each in single if _only_uncovers(runner, each.edits[0], before)][:4]
    left = {each_id: each for each in reversed(uncovering) for each_id in _left(runner, each)}
    # If edits lead to different mistakes, they make those mistakes, and do not uncover them.
    return next(iter(left.values())) if len(left) == 1 else None


def _drops_the_rest(edit: Edit) -> bool:
    """It returns an early value, or picks another item than the last, and so other code does nothing."""
    is_last = edit.id != "wrong-axis" and "-1" in (source(edit.at), source(edit.slot[0]))
    return is_last or edit.id == "not-returned" and edit.only_alone


def is_whole_numbers(parts: Sequence[Any]) -> bool:
    return all(is_numeric(part) and part.dtype.kind == "i" for part in parts)


def likeliest(runner: Runner, wholes: Sequence[Repair], parts: Sequence[Repair]) -> Repair | None:
    """What says the most, and is the least likely to blame right code."""
    best = min(wholes, key=lambda each: each.cost, default=None)
    part = best_part(runner, [each for each in parts if not each.doubt]) if not best or best.doubt else None
    # A borrowed value shows only where the fault is, and an edit in that place shows what it is.
    if best and best.doubt < 2 and not (part and part.edits[0].at in ast.walk(best.edits[0].at)):
        is_alone = len(best.edits) == 1 and not best.doubt
        alike = [
            each.edits[0] for each in wholes if is_alone and each.cost == best.cost and not each.edits[1:]
        ]
        return replace(
            best, rival=next((each for each in alike if _rivals(runner, each, best.edits[0])), None)
        )
    if part:
        return part
    best = best and confirmed(runner, best)
    return best if best and (best.doubt < 3 or best.sure) else best_part(runner, parts)


def _rivals(runner: Runner, a: Edit, b: Edit) -> bool:
    """Of two lines, or of two variables in one line, either may be the wrong one."""
    is_same_line = runner.code.line_of(a.at) == runner.code.line_of(b.at)
    if not is_same_line and {a.id, b.id} <= {"wrong-sign", "operands-swapped"}:  # two signs cancel
        return not a.wraps
    return a.id == b.id and a.at is not b.at and not a.wraps and is_same_line != (a.fault == b.fault)


def _is_arithmetic(edit: Edit) -> bool:
    return isinstance(edit.new, ast.expr) and not isinstance(edit.new, ast.Name)


def _adds(repair: Repair) -> bool:
    return any(
        edit.id in ("missing-step", "missing-term", "missing-axis")
        or edit.id == "missing-factor"
        and isinstance(getattr(edit.new, "right", None), ast.Constant)
        for edit in repair.edits
    )


def passes_probe(runner: Runner, repair: Repair) -> bool:
    """Some exercises demand more than their cases show."""
    if runner.exercise.probe and not runner.exercise.probe_is_slow and (copy := runner.copy(repair.edits)):
        try:
            with contained(), Watch(10**6):
                runner.exercise.probe(copy)
        except (Exception, Stopped) as error:
            return not isinstance(error, Wrong)
    return True


def _left(runner: Runner, repair: Repair) -> list[str]:
    """The known mistake that is left. Zeros, or results that never change, can come from any broken code."""
    before, after = (
        sum(progress(runner.exercise, t) for t in trials) for trials in (runner.trials, repair.trials)
    )
    if after <= before + 0.01:  # an edit that mends a fault also comes nearer
        return []
    is_zero = any(is_numeric(part) and not part.any() for part in repair.trials[runner.first].outcome.parts)
    if is_zero or len({digest(trial.outcome.parts) for trial in repair.trials}) <= len(repair.trials) // 2:
        return []
    mistake = known_mistake(runner.exercise, repair.trials)
    return [mistake.id] if mistake else []


def _only_uncovers(runner: Runner, edit: Edit, before: set[Mark | None]) -> bool:
    if edit.id == "wrong-function":
        return _reached(runner, [edit]) > before
    if edit.id.startswith("extra-"):  # a complement or an inverse
        is_one = getattr(getattr(edit.at, "left", None), "value", None) == 1
        return is_one and edit.new is getattr(edit.at, "right", None)
    return edit.id in UNCOVERING.split() and (edit.rank == 0 or edit.id != "wrong-sign")
