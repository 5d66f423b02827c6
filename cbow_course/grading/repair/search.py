"""Search for the few edits that make an answer pass. The bound is a count, so all machines agree."""

import ast
import gc
import heapq
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, count, takewhile

from cbow_course.grading.evidence import stub_reached
from cbow_course.grading.repair.borrowing import unrounded
from cbow_course.grading.repair.code import Edit
from cbow_course.grading.repair.edits import edits_of
from cbow_course.grading.repair.progress import digest, progress
from cbow_course.grading.repair.proof import (
    Repair,
    fewest,
    likeliest,
    passes,
    passes_probe,
    refined,
    right_parts,
    share_mended,
    verified,
)
from cbow_course.grading.repair.runner import Runner
from cbow_course.grading.repair.suspects import ranked_edits
from cbow_course.grading.repair.tricks import modest
from cbow_course.grading.repair.watching import Watch, harmless, mark
from cbow_course.grading.trial import Trial, try_case
from cbow_course.grading.values import is_finite

BUDGET = 580_000  # of `Runner.spent`
DEPTH = 3  # edits in one repair
CHEAPEST = 2  # the least `Edit.cost`
SLIPS = """indented-too-far inside-the-loop outside-the-loop stops-early overwritten not-called result-dropped
    fails-with-repeats wrong-comparison""".split()  # noqa: SIM905


@contextmanager
def _old_objects_left_alone() -> Iterator[None]:
    """The edits are so many that Python would look through all of torch for garbage, again and again."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


@harmless()
@_old_objects_left_alone()
def find_repair(runner: Runner) -> Repair | None:
    """A whole repair if there is one. Otherwise the best that provably mends one of several faults."""
    if not runner.shown.case.args:
        # With one case and room for rounding, many edits would pass by luck. So they must hit exactly.
        typed = try_case(runner.exercise, runner.exercise.reference, runner.shown.case, []).outcome.parts
        runner.exercise = replace(runner.exercise, tolerance=1e-9, mistakes=[])
        runner.shown = replace(runner.shown, expected=typed)
        runner.trials = [runner.shown]
        runner.always = unrounded(runner)
        if passes(runner, ()):  # then rounding is the fault
            return None
    by_rank = ranked_edits(runner)
    found = _best_first(runner, by_rank)
    if not found or found.is_whole and not passes_probe(runner, found):
        return None
    return modest(runner, found, [*chain(*by_rank)])


@harmless()
def find_slip(runner: Runner) -> Edit | None:
    """The one slip behind a known mistake. Other edits often pass by a detour when the idea is wrong."""
    edits = edits_of(runner.code, runner.quantities.code.tree, runner.watch.variables)
    slips = [edit for edit in edits if edit.id in SLIPS and not edit.rank]
    slips += [edit for edit in edits if edit.id == "wrong-variable" and isinstance(edit.slot[0], ast.Return)]
    slips += [edit for edit in edits if getattr(edit.at, "attr", "") == "flatten"]  # it makes a copy
    found = [edit for edit in slips if passes(runner, [edit])]
    return found[0] if len({runner.code.line_of(edit.at) for edit in found}) == 1 else None


def _best_first(runner: Runner, by_rank: list[list[Edit]]) -> Repair | None:
    exercise, known = runner.exercise, _known_results(runner)
    marks, was_right = runner.quantities.marks(runner.shown), right_parts(exercise, runner.shown)

    def nearness(trial: Trial, watch: Watch) -> float:
        runner.spent += 6 * len(watch.variables)
        reached = {mark(value) for value in watch.variables.values()} & marks
        return progress(exercise, trial) + 0.7 * len(reached) + 1.5 * (digest(trial.outcome.parts) in known)

    # Several edits can make one branch do the work of another, or of a line, that was never written.
    is_unwritten = stub_reached(runner.shown.outcome.error) or any(
        p is None for p in runner.shown.outcome.parts
    )
    depth = 1 if is_unwritten else DEPTH
    start = nearness(*runner.run(runner.unedited, runner.first))
    order, tried, effects, parts = count(), set(), set(), list[Repair]()
    every, wholes, bound = [*chain(*by_rank)], list[Repair](), math.inf
    # Each entry goes on from some edits, with all the edits of one rank. Single edits come first.
    queue: list[tuple[float, int, tuple[Edit, ...], float, int]] = [
        (-99 if rank < 3 else 0.2, next(order), (), start, rank) for rank in range(len(by_rank))
    ]
    while queue and runner.spent < BUDGET:
        *_, done, before, rank = heapq.heappop(queue)
        if sum(each.cost for each in done) + CHEAPEST > bound:
            continue
        # The common slips must all get their turn, or an edit that only trades one fault for another wins.
        share = 0.25 if done else 0.12 if rank else 0.7
        allowed = min(BUDGET, runner.spent + BUDGET * share)
        for edit in takewhile(lambda _: runner.spent < allowed, by_rank[rank]):  # noqa: B023
            edits = (*done, edit)
            # After a way to pass is found, only a likelier one is worth a run, or a rival for a single edit.
            if wholes and sum(each.cost for each in edits) + 0.1 * bool(done) > bound:
                continue
            if any(map(edit.clashes, done)) or frozenset(edits) in tried:
                continue
            tried.add(frozenset(edits))
            if not (copy := runner.copy(edits)):
                continue
            trial, watch = runner.run(copy, runner.first)
            score, result = nearness(trial, watch), digest(trial.outcome.parts)
            if right_parts(exercise, trial) - was_right or result in known:
                found = verified(runner, edits, copy, patient=result in known)
                if found and found.is_whole:
                    wholes.append(refined(runner, fewest(runner, found), every, BUDGET * 9 // 8))
                    bound = min(each.cost for each in wholes)
                    continue
                parts += [found] if found else []
                score += 2 + share_mended(runner, found) if found else 0
            effect = done, round(score, 6), result, str(trial.outcome.error)
            is_worth = score > before + 0.01 or (not done and edit.rank == 0)
            if is_worth and effect not in effects and len(edits) < depth:
                for deeper in range(len(by_rank) if score > start + 0.01 else 1):
                    size = 0.6 * deeper + 0.3 * sum(1 + each.rank for each in edits)
                    heapq.heappush(queue, (size + start - score, next(order), edits, score, deeper))
            effects.add(effect)  # edits that do the same need only one follow-up
        if not done and runner.spent >= allowed:  # the rest of them, after the most promising pairs
            heapq.heappush(queue, (0.1, next(order), done, before, rank))
    return likeliest(runner, wholes, parts if depth > 1 else [])


def _known_results(runner: Runner) -> set[str]:
    """What the known mistakes give on the case that is shown, where the answer itself does not."""
    exercise, trial = runner.exercise, runner.shown
    runs = [try_case(exercise, each.wrong, trial.case, trial.expected) for each in exercise.mistakes]
    results = [run.outcome.parts for run in runs if not run.right and not run.outcome.error]
    return {digest(parts) for parts in results if all(map(is_finite, parts))} - {digest(trial.outcome.parts)}
