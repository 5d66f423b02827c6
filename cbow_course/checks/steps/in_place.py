"""Run a step that must change its two matrices, and find out why one of them stays as it was."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from cbow_course.arrays import Matrix
from cbow_course.grading.evidence import parameters
from cbow_course.grading.exercise import Answer, Exercise, Wrong
from cbow_course.grading.wording import listed
from cbow_course.language import _

ON_A_COPY = (
    "`a = a - b` makes a new array, and `a -= b` changes the old one. `a[ids]` is a copy too, as is "
    "a.flatten(), and ravel() or reshape() can give one, so a second index or np.add.at on it changes "
    "nothing."
)


class Traced(np.ndarray):
    """An array that lists its copies and slices, and the sums that they are part of."""

    def __array_finalize__(self, source: Any) -> None:
        self.family: list[Traced] = getattr(source, "family", [])
        self.family.append(self)

    def __array_wrap__(self, result: Any, context: Any = None, return_scalar: bool = False) -> Any:
        if context and context[0] in (np.add, np.subtract) and result.ndim:
            return super().__array_wrap__(result, context)
        return np.asarray(result) if result.ndim else result[()]


def stepped(
    reference: Answer, answer: Answer, W: Matrix, W_out: Matrix, *rest: Any, copy_id: str = "not-in-place"
) -> Any:
    """What the answer returns. `copy_id` is the exercise's id for a step of W_out alone on a copy."""
    old = W.copy(), W_out.copy()
    result = answer(W, W_out, *rest)
    still = [i for i, new in enumerate((W, W_out)) if np.array_equal(new, old[i])]
    if still:
        right = [matrix.copy() for matrix in old]
        loss = reference(*right, *rest)
        still = [i for i in still if not np.allclose(right[i], old[i])]
        if still and (loss is None or np.isscalar(result)):  # a result of another form is explained first
            explain_no_move(answer, parameters(reference), [*old, *rest], still, "lr", copy_id)
    return result


def explain_no_move(
    answer: Answer, names: Sequence[str], args: list[Any], still: list[int], factor: str, copy_id: str
) -> None:
    """With NaN for the argument `factor`, every array that receives a step shows it."""
    for i in still:
        args[i] = args[i].view(Traced)
    args[names.index(factor)] = args[names.index(factor)] * np.nan
    with suppress(Exception):
        answer(*args)
    still = [i for i in still if not np.isnan(args[i]).any()]
    if copied := [i for i in still if any(np.isnan(each).any() for each in tuple(args[i].family))]:
        symptom = _("the step in {names} goes to a copy that the caller never sees").format(
            names=listed(names[i] for i in copied)
        )
        raise Wrong(copy_id if copied == [1] else "not-in-place", symptom, _(ON_A_COPY))
    if still:
        cause = _("The line that makes the step is missing, never runs, or changes another array.")
        raise Wrong(
            "no-step", _("no step reaches {names}").format(names=listed(names[i] for i in still)), cause
        )


def run_step(reference: Answer, answer: Answer, W: Matrix, W_out: Matrix, *rest: Any, **ids: str) -> Any:
    """The `run` of a step that also returns its loss."""
    result = stepped(reference, answer, W, W_out, *rest, **ids)
    if isinstance(result, tuple) and len(result) > 1:
        cause = _("Unlike sgd_step, this step changes W and W_out in place, and returns only the mean loss.")
        raise Wrong(
            "weights-returned",
            _("it returns {count} values, not one number").format(count=len(result)),
            cause,
        )
    return W, W_out, result


def add_step_on_copies(exercise: Exercise) -> None:
    exercise.mistake("not-in-place", "the step is missing, or goes to copies", ON_A_COPY)(
        lambda W, W_out, *rest: exercise.reference(W.copy(), W_out.copy(), *rest)
    )
