"""Compare lists, dictionaries and texts item by item."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from cbow_course.grading.difference import Finding
from cbow_course.grading.exercise import Exercise
from cbow_course.grading.trial import Trial
from cbow_course.grading.wording import fill, listed
from cbow_course.language import N_, _

SPECIAL = re.compile(r"[<\[_]*(unk|unknown|pad|oov)[>\]_]*|</?s>", re.I)


class Unit(NamedTuple):
    """What a card says of items, of lines or of keys."""

    one_missing: str
    missing: str
    one_extra: str
    extra: str
    order_inside: str
    order: str = ""


ITEMS = Unit(
    N_("{name} lacks the item {some}"),
    N_("{name} lacks the items {some}"),
    N_("{name} has the extra item {some}"),
    N_("{name} has the extra items {some}"),
    N_("inside some items of {name}, the order is wrong, as in {some}"),
    N_("{name} has the right items in the wrong order"),
)
LINES = Unit(
    N_("{name} lacks the line {some}"),
    N_("{name} lacks the lines {some}"),
    N_("{name} has the extra line {some}"),
    N_("{name} has the extra lines {some}"),
    N_("inside some lines of {name}, the order is wrong, as in {some}"),
    N_("{name} has the right lines in the wrong order"),
)
KEYS = Unit(
    N_("{name} lacks the key {some}"),
    N_("{name} lacks the keys {some}"),
    N_("{name} has the extra key {some}"),
    N_("{name} has the extra keys {some}"),
    N_("inside some keys of {name}, the order is wrong, as in {some}"),
)


def structure_fault(exercise: Exercise, trial: Trial) -> Finding | None:
    kind = str(getattr(exercise.reference, "__annotations__", {}).get("return"))
    if len(trial.outcome.parts) != 1 or len(trial.expected) != 1 or not trial.case.args:
        return None
    name, yours, expected = (
        exercise.outputs[0].label,
        _items(trial.outcome.parts[0]),
        _items(trial.expected[0]),
    )
    if isinstance(yours, dict) and isinstance(expected, dict):
        return _dictionaries(name, yours, expected)
    if isinstance(yours, str) and isinstance(expected, str):
        return _lists(name, yours.splitlines(True), expected.splitlines(True), LINES)
    is_list = kind.startswith("list[") and "float" not in kind
    return (
        _lists(name, yours, expected, ITEMS) if is_list and {type(yours), type(expected)} == {tuple} else None
    )


def _items(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, dict):
        return {key: _items(item) for key, item in value.items()}
    return tuple(map(_items, value)) if isinstance(value, list) else value


def _as_typed(item: Any) -> Any:
    """A pair keeps its round brackets, and a sequence inside it gets square ones."""
    return (
        tuple(list(each) if isinstance(each, tuple) else each for each in item)
        if isinstance(item, tuple)
        else item
    )


def _some(items: Iterable[Any]) -> str:
    shown = [f"`{_as_typed(item)!r:.60}`" for item in items]
    return listed(shown if len(shown) <= 4 else [*shown[:3], _("{count} more").format(count=len(shown) - 3)])


def _dictionaries(name: str, yours: dict[Any, Any], expected: dict[Any, Any]) -> Finding | None:
    extra, missing = [k for k in yours if k not in expected], [k for k in expected if k not in yours]
    if special := [
        key
        for key in extra
        if any(isinstance(w, str) and SPECIAL.fullmatch(w) for w in np.atleast_1d(np.array(key, object)))
    ]:
        cause = _("Other models add such entries, for unknown words or for padding. This one has only words.")
        return Finding(
            "special-entry",
            fill(_("{name} has the extra entry {special}"), name=name, special=_some(special)),
            cause,
        )
    if extra or missing:
        return _missing_and_extra(name, missing, extra, KEYS)
    if wrong := [key for key in expected if yours[key] != expected[key]]:
        key = wrong[0]
        symptom = _("{name} has the right keys, but `{key:.60}` has `{yours:.40}`, not `{right:.40}`")
        return Finding(
            "wrong-values",
            fill(symptom, name=name, key=repr(key), yours=repr(yours[key]), right=repr(expected[key])),
        )
    return None


def _lists(name: str, yours: Any, expected: Any, unit: Unit) -> Finding | None:
    if not yours:
        return Finding("empty", fill(_("{name} is empty on the input below"), name=name))
    ours, theirs = Counter(map(repr, yours)), Counter(map(repr, expected))
    if len(yours) < len(expected) and yours == expected[: len(yours)]:
        rest = expected[len(yours) :]
        return Finding(
            "stops-early",
            fill(
                _("{name} stops too early: it is right, but lacks {rest} at the end"),
                name=name,
                rest=_some(rest),
            ),
        )
    if ours == theirs:
        at = next((i for i, pair in enumerate(zip(yours, expected)) if pair[0] != pair[1]), 0)
        cause = _("At position {at} it has {yours}, where {right} belongs.").format(
            at=at, yours=_some([yours[at]]), right=_some([expected[at]])
        )
        return Finding("wrong-order", fill(_(unit.order), name=name), cause)
    missing = {repr(each): each for each in expected if repr(each) in theirs - ours}
    extra = {repr(each): each for each in yours if repr(each) in ours - theirs}
    return _missing_and_extra(name, list(missing.values()), list(extra.values()), unit)


def _words(items: list[Any]) -> list[list[str]]:
    return sorted(re.findall(r"\w+", repr(item)) for item in items)


def _missing_and_extra(name: str, missing: list[Any], extra: list[Any], unit: Unit) -> Finding:
    right, yours = _words(missing), _words(extra)
    # One item may be another one backwards by chance.
    if (
        (extra[1:] or unit is not ITEMS)
        and right != yours
        and sorted(map(sorted, right)) == sorted(map(sorted, yours))
    ):
        return Finding("wrong-order", fill(_(unit.order_inside), name=name, some=_some(extra[:1])))
    if missing and extra:
        return Finding(
            "wrong-items",
            fill(
                _("{name} has {extra} in place of {missing}"),
                name=name,
                extra=_some(extra),
                missing=_some(missing),
            ),
        )
    if missing:
        symptom = _(unit.missing if missing[1:] else unit.one_missing)
        return Finding("items-missing", fill(symptom, name=name, some=_some(missing)))
    symptom = _(unit.extra if extra[1:] else unit.one_extra)
    return Finding("items-extra", fill(symptom, name=name, some=_some(extra)))
