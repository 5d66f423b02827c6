"""Read the difference between wrong results and right ones, for mistakes that nobody listed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np

from cbow_course.grading.exercise import Case, Exercise, Output, Section
from cbow_course.grading.trial import Trial
from cbow_course.grading.values import agree, close, is_finite, is_numeric, kind, plain, same_shape
from cbow_course.grading.wording import fill, listed
from cbow_course.language import _


@dataclass(frozen=True)
class Finding:
    id: str | None
    symptom: str
    cause: str = ""
    latex: str = ""  # the symptom, typeset
    reread: Section | None = None
    part: int | None = None  # the output that it is about, if not the first wrong one
    is_exception: bool = False  # the symptom quotes one
    is_guess: bool = False  # the cause is only the usual one, and a proof replaces it


@dataclass(frozen=True)
class Pair:
    """One output on one case."""

    case: Case
    yours: Any
    expected: Any


def form_of(exercise: Exercise, trial: Trial) -> Finding | None:
    """A result that is missing, or has the wrong type, number of parts or shape."""
    parts, names = trial.outcome.parts, [output.label for output in exercise.outputs]
    if any(yours is None and expected is not None for yours, expected in zip(parts, trial.expected)):
        if trial.outcome.printed:
            cause = _("print shows a value on the screen. Only `return` hands it to the caller.")
            return Finding("prints-not-returns", _("it prints, but returns None"), cause)
        cause = _(
            "Look for a path through the function with no `return`, or for a variable that is still None."
        )
        if len(parts) == len(names) > 1:
            name = next(name for name, part in zip(names, parts) if part is None)
            return Finding("returns-none", fill(_("{name} is None"), name=name), cause)
        return Finding("returns-none", _("it returns None"), cause)
    if len(parts) != len(names):
        count, right = len(parts), len(names)
        symptom = (
            _("it returns 1 value, not {right}").format(right=right)
            if count == 1
            else _("it returns {count} values, not {right}").format(count=count, right=right)
        )
        return Finding(
            "wrong-number-of-results", symptom, fill(_("Return {names}, in this order."), names=listed(names))
        )
    if any(agree(list(order), trial.expected, exercise.tolerance) for order in permutations(parts)):
        cause = fill(_("The order is {names}."), names=listed(names))
        return Finding("results-swapped", _("the results are right, but in the wrong order"), cause)
    for name, yours, expected in zip(names, parts, trial.expected):
        if is_numeric(yours) and is_numeric(expected):
            if yours.shape != expected.shape:
                return _shape(name, yours, expected, exercise.tolerance)
        elif not isinstance(yours, type(expected)) and not {type(yours), type(expected)} <= {
            list,
            np.ndarray,
        }:
            wanted = _("a list") if is_numeric(expected) and not expected.size else kind(expected)
            cause = _("Wrap it in list(...).") if isinstance(yours, Iterator) else ""
            return Finding(
                "wrong-type",
                fill(_("{name} is {yours}, not {wanted}"), name=name, yours=kind(yours), wanted=wanted),
                cause,
            )
    return None


def _shape(name: str, yours: Any, expected: Any, tolerance: float) -> Finding:
    symptom = fill(
        _("{name} has shape {yours}, not {right}"), name=name, yours=yours.shape, right=expected.shape
    )
    if agree(yours.T, expected, tolerance):
        return Finding("transposed", symptom, _("The numbers are right, but rows and columns are swapped."))
    if agree(yours.squeeze(), expected.squeeze(), tolerance):
        if yours.ndim > expected.ndim:
            return Finding(
                "extra-axis", symptom, _("The numbers are right, but it has an extra axis of length 1.")
            )
        return Finding("lost-axis", symptom, _("The numbers are right, but it has lost an axis of length 1."))
    if yours.ndim > expected.ndim:
        for axis in [None, *range(yours.ndim)]:
            if agree(np.asarray(yours.sum(axis=axis)), expected, tolerance):
                return Finding("sum-missing", symptom, _("The terms are right, but they are not added up."))
    if yours.ndim == expected.ndim and yours.any() and agree(yours, expected[: len(yours)], tolerance):
        cause = _("What it holds is right, but the rest is missing.")
        return Finding("stops-early", symptom, cause)
    if expected.ndim == 0:
        return Finding(
            "wrong-shape",
            fill(_("{name} holds {count} numbers"), name=name, count=yours.size),
            _("It should be a single number."),
        )
    return Finding("wrong-shape", symptom, _("Compare the shape after each step with the docstring."))


def pattern_of(exercise: Exercise, trials: Sequence[Trial], part: int) -> Finding | None:
    """A rule that turns one output's right values into the learner's, on every case that gave numbers."""
    output, tolerance = exercise.outputs[part], exercise.tolerance
    complete = [trial for trial in trials if len(trial.outcome.parts) == len(exercise.outputs)]
    pairs = [Pair(trial.case, trial.outcome.parts[part], trial.expected[part]) for trial in complete]
    if len(pairs) > 2 and all(agree(pair.yours, pairs[0].yours, 0) for pair in pairs):  # noqa: SIM102
        if is_finite(pairs[0].yours) and not all(agree(p.expected, pairs[0].expected, 0) for p in pairs):
            cause = _("Compute it from the arguments, with no fixed numbers or sizes.")
            symptom = fill(_("{name} is the same for every input"), name=output.label)
            return Finding("hard-coded", symptom, cause, is_guess=True)
    pairs = [pair for pair in pairs if same_shape(pair.yours, pair.expected) and is_finite(pair.yours)]
    wrong = [pair for pair in pairs if not agree(pair.yours, pair.expected, tolerance)]
    if not wrong:
        return None
    for finding, rule in _rules(output, wrong):
        if all(agree(pair.yours, np.asarray(rule(pair)), tolerance) for pair in pairs):
            return finding
    if all(agree(_in_order(p.yours), _in_order(p.expected), tolerance) for p in pairs):
        return Finding(
            "wrong-order", fill(_("{name} has the right entries in the wrong order"), name=output.label)
        )
    if all(agree(pair.yours, pair.expected, max(2e-3, 5 * tolerance)) for pair in pairs):
        cause = _("Look for rounding, or for a small number that you add or clip at.")
        return Finding(
            "imprecise", fill(_("{name} is close, but not close enough"), name=output.label), cause
        )
    return None


def _in_order(values: Any) -> Any:
    """The entries of a list of pairs of ids are the pairs."""
    is_list_of_rows = values.ndim > 1 and values.dtype.kind == "i"
    return np.array(sorted(values.tolist())) if is_list_of_rows else np.sort(values, axis=None)


Rule = tuple[Finding, Callable[[Pair], Any]]


def _rules(output: Output, wrong: Sequence[Pair]) -> Iterator[Rule]:
    name, start = output.label, output.start
    zero = _("{name} is 0 on all the check's inputs")
    if any(pair.yours.any() for pair in wrong):
        zero = _("{name} is almost 0 on all the check's inputs")
    yield Finding("all-zero", fill(zero, name=name)), lambda p: 0 * p.expected
    yield (
        Finding("transposed", fill(_("{name} has rows and columns swapped"), name=name)),
        lambda p: p.expected.T,
    )
    if start is not None:
        cause = _("The step is missing, or it is made on a copy, such as a[ids], and never stored.")
        yield (
            Finding("no-step", fill(_("{name} has not moved at all"), name=name), cause, is_guess=True),
            lambda p: plain(p.case.args[start]),
        )
        cause = _("Start from a copy of the old values, not from zeros.")
        only_step = Finding(
            "only-the-step", fill(_("{name} holds the step, without the old values"), name=name), cause
        )
        yield only_step, lambda p: p.expected - plain(p.case.args[start])
        yield from _factors(
            fill(_("the step in {name}"), name=name), "step-", lambda p: plain(p.case.args[start]), wrong
        )
    yield from _factors(name, "", lambda p: 0, wrong)
    if len(wrong) > 1:
        offset = np.mean(wrong[0].yours - wrong[0].expected)
        symptom = (
            fill(_("{name} is always {offset:.4g} too large"), name=name, offset=offset)
            if offset > 0
            else fill(_("{name} is always {offset:.4g} too small"), name=name, offset=abs(offset))
        )
        yield Finding("constant-offset", symptom), lambda p: p.expected + offset
    # Both rules below fit a single number, whatever it is.
    if start is None and sum(np.count_nonzero(p.expected) > 2 for p in wrong) > 1:
        cause = _("A running total is not set back to 0 for each entry.")
        running = Finding(
            "total-not-reset",
            fill(_("each entry of {name} includes the entries before it"), name=name),
            cause,
        )
        yield running, lambda p: np.cumsum(p.expected).reshape(p.expected.shape)
        cause = _("The factor changes with the input. Look at what you divide or multiply by.")
        scale = Finding(
            "wrong-scale", fill(_("all entries of {name} are off by one factor"), name=name), cause
        )
        yield scale, lambda p: p.expected * (_ratio(p.yours, p.expected) or 1)


def _ratio(yours: Any, expected: Any) -> float:
    return float(np.vdot(yours, expected) / (np.vdot(expected, expected) or 1))


def _factors(what: str, prefix: str, origin: Callable[[Pair], Any], wrong: Sequence[Pair]) -> Iterator[Rule]:
    def scaled(factor: Callable[[Case], float]) -> Callable[[Pair], Any]:
        return lambda p: origin(p) + factor(p.case) * (p.expected - origin(p))

    def by_size(size: str, sign: int, power: int) -> Callable[[Pair], Any]:
        return scaled(lambda case: sign * float(case.sizes.get(size) or 1) ** power)

    cause = _("The size is right. Look for a missing minus, or a subtraction the wrong way round.")
    yield (
        Finding(f"{prefix}wrong-sign", fill(_("{what} has the wrong sign"), what=what), cause),
        scaled(lambda case: -1),
    )
    for size in wrong[0].case.sizes:
        for sign, tail, times, divided in [
            (
                1,
                "",
                _("{what} is the right value times {size}"),
                _("{what} is the right value divided by {size}"),
            ),
            (
                -1,
                "-and-sign",
                _("{what} is the right value times {size}, and has the wrong sign"),
                _("{what} is the right value divided by {size}, and has the wrong sign"),
            ),
        ]:
            symptom = fill(times, what=what, size=size)
            cause = _("A division by {size} is missing, or there is one factor {size} too many.").format(
                size=size
            )
            yield Finding(f"{prefix}times-{size}{tail}", symptom, cause), by_size(size, sign, 1)
            symptom = fill(divided, what=what, size=size)
            cause = _("A factor {size} is missing, or there is one division by {size} too many.").format(
                size=size
            )
            yield Finding(f"{prefix}divided-by-{size}{tail}", symptom, cause), by_size(size, sign, -1)
    yours, expected = (np.ravel(x - origin(wrong[0])) for x in (wrong[0].yours, wrong[0].expected))
    # One case proves nothing: a number is always some multiple of another.
    if expected.any() and len(wrong) > 1:
        ratio = _ratio(yours, expected)
        symptom = fill(_("{what} is always {ratio:.4g} times the right value"), what=what, ratio=ratio)
        cause = _("Look for a constant that is not in the formula, or one that is missing.")
        yield Finding(f"{prefix}constant-factor", symptom, cause), scaled(lambda case: ratio)


def trait_of(trials: Sequence[Trial]) -> Finding | None:
    """The one trait that all failing cases have, if cases without it pass."""
    failed = [trial for trial in trials if not trial.right]
    if len(failed) in (0, len(trials)):
        return None
    shares = {
        trait: len(failed) / sum(trait in trial.case.traits for trial in trials)
        for trait in failed[0].case.traits
        if all(trait in trial.case.traits for trial in failed)
    }
    best = [trait for trait, share in shares.items() if share == max(shares.values()) >= 0.5]
    if len(best) != 1:
        return None
    symptom = _("in the check, it fails only when {when}")
    if any(trial.right and not trial.passed for trial in trials):  # it changes an argument on other cases too
        symptom = _("in the check, its result is wrong only when {when}")
    return Finding(best[0].id, fill(symptom, when=_(best[0].when)), _(best[0].cause), is_guess=True)


def place_of(exercise: Exercise, trial: Trial, part: int) -> Finding | None:
    """Which words, rows or entries of one output are wrong, when others are right."""
    output, yours, expected = exercise.outputs[part], trial.outcome.parts[part], trial.expected[part]
    if not same_shape(yours, expected) or yours.ndim == 0:
        return None
    by_word = output.word_axis is not None and len(trial.case.words) == yours.shape[output.word_axis]
    axis = (output.word_axis or 0) if by_word else 0

    def differing(a: Any, b: Any) -> Any:
        return ~np.moveaxis(close(a, b, exercise.tolerance), axis, 0).reshape(a.shape[axis], -1).all(axis=1)

    wrong = differing(yours, expected)
    if wrong.all():
        return None
    names = [f'"{trial.case.words[i]}"' if by_word else str(i) for i in np.flatnonzero(wrong).tolist()]
    some = listed(names if len(names) <= 8 else [*names[:7], _("{count} more").format(count=len(names) - 7)])
    if not by_word:
        if yours.ndim == 1:
            one = _("{name} is wrong only at position {some} (counting from 0)")
            several = _("{name} is wrong only at positions {some} (counting from 0)")
        else:
            one = _("{name} is wrong only at row {some} (counting from 0)")
            several = _("{name} is wrong only at rows {some} (counting from 0)")
        return Finding(
            "some-entries-wrong", fill(several if names[1:] else one, name=output.label, some=some)
        )
    if output.start is not None:
        start = plain(trial.case.args[output.start])
        if not differing(expected, start)[wrong].any():
            return Finding(
                "extra-words-moved",
                fill(_("in {name}, {some} moved but should stay"), name=output.label, some=some),
            )
        if not differing(yours, start)[wrong].any():
            return Finding(
                "some-words-not-moved",
                fill(_("in {name}, {some} should move but did not"), name=output.label, some=some),
            )
        if (differing(expected, start) == wrong).all():
            symptom = fill(_("in {name}, the right words move, but their steps are wrong"), name=output.label)
            return Finding("some-words-wrong", symptom)
    ids = listed(np.flatnonzero(wrong).tolist())
    symptom = _("on the input below, {name} is wrong only for {some} (by id: {ids})")
    return Finding("some-words-wrong", fill(symptom, name=output.label, some=some, ids=ids))
