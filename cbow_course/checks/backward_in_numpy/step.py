"""The whole step: its cases and hints. Its known mistakes are in `step_mistakes`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from cbow_course.arrays import Matrix
from cbow_course.checks.common import (
    EXTREME,
    STRIDED,
    context_traits,
    spell,
    step_outputs,
    strided,
    weights,
    words,
)
from cbow_course.grading.exercise import Answer, Case, Exercise, Wrong
from cbow_course.grading.wording import fill, sentences
from cbow_course.language import _
from cbow_course.reference import backward_in_numpy as backward
from cbow_course.support.sections import section


def sgd_step_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(W: Matrix, W_out: Matrix, ids: list[int], target: int, lr: float) -> Case:
        (V, N), context = W.shape, np.array(ids)
        about = _('context {context}, target "{target}" and lr = {lr}').format(
            context=spell(ids), target=words(V)[target], lr=lr
        )
        traits = context_traits(context) + (() if W.flags.contiguous else (STRIDED,))
        sizes = {"C": len(ids), "V": V, "N": N, "lr": lr}
        return Case((W, W_out, context, target, lr), about, sizes, traits, words(V))

    first = case(*weights(rng, 4, 3), [1, 3], 2, 0.3)
    yield first
    yield case(*weights(rng, 8, 2), [1, 7, 1], 3, 0.7)
    yield case(*weights(rng, 5, 3), [2], 0, 0.4)
    yield case(*weights(rng, 4, 4), [3, 0, 2, 1], 1, 0.6)
    yield case(*weights(rng, 6, 1), [4, 0], 5, 1.5)
    yield case(*weights(rng, 3, 4), [2, 2, 0, 2, 1], 2, 0.8)  # the target is in its own context
    yield case(*weights(rng, 7, 3), [5, 5], 4, 0.03)
    W, W_out = weights(rng, 13, 5)
    yield case(8 * W, W_out, [12, 4, 9], 6, 0.9)  # a long step, which must not be clipped
    W, W_out = backward.sgd_step(*first.args)[:2]
    yield case(W, W_out, [1, 3], 2, 0.3)  # a second step on the first example
    W, W_out = weights(rng, 5, 2)
    yield case(strided(W), strided(W_out), [4, 0, 3], 1, 0.1)


def extreme_scores(answer: Answer) -> None:
    """Tried last, so that an unstable softmax cannot hide a mistake that shows on ordinary cases."""
    for u, target in [([1000, 1002, 999], 2), ([-1000, -1002, -999], 0), ([0, -1000, 1], 1)]:
        # h is [1, 0], so the first row of W_out holds the scores.
        W, W_out = np.array([[0.5, 1], [0, 1], [1.5, -1]]), np.array([u, [0.5, -1, 2]])
        args = W, W_out, np.array([0, 2]), target, 0.01
        expected: tuple[Any, ...] = backward.sgd_step(*args)
        on_these = partial(fill, _("with the scores {u} and target {target}, {symptom}"), u=u, target=target)
        overflow = _(EXTREME.cause)
        advice = _("Your functions from lesson 06 are safe from this.")
        try:
            result = answer(*args)
        except Exception as error:  # math.exp and math.log raise where NumPy gives inf
            symptom = _("it raised {error!r}").format(error=error)
            raise Wrong(EXTREME.id, on_these(symptom=symptom), sentences(overflow, advice)) from error
        right = [np.allclose(a, b, rtol=1e-3, atol=1e-3) for a, b in zip(result, expected)]
        if all(right):
            continue
        E = float(result[2])
        if u[0] != 0 and not all(np.isfinite(part).all() for part in result):
            cause = sentences(
                overflow, _("Shift the scores before exp, in the softmax and in the loss."), advice
            )
            raise Wrong("no-shift", on_these(symptom=_("the result holds inf or NaN")), cause)
        if all(right[:2]) and not np.isfinite(E):
            cause = sentences(_("The target's probability becomes 0 before its log is taken."), advice)
            raise Wrong("log-of-softmax", on_these(symptom=_("E is {E}").format(E=E)), cause)
        if all(right[:2]) and u[0] == 0 and 0 < E < expected[2]:
            cause = sentences(
                _("A small constant or a floor inside the log puts a ceiling on the loss."), advice
            )
            symptom = _("E is {E:.1f}, not {right:.1f}").format(E=E, right=expected[2])
            raise Wrong("epsilon-in-log", on_these(symptom=symptom), cause)
        raise Wrong(EXTREME.id, on_these(symptom=_("the result is wrong")), sentences(overflow, advice))


sgd_step = Exercise(
    backward.sgd_step,
    sgd_step_cases,
    hints=[
        'Follow the arrows of the picture in "The plan". Each box is one call, and `loss` is one more.',
        "Compute h, u, y, e and EH, in this order. `loss` takes u, and `prediction_error` takes y.",
        "Call the two update functions last, and give their results new names, such as `new_W`. Then "
        "nothing can use a new weight by accident. Return `new_W, new_W_out, E`.",
    ],
    reread=section("04", "one-step-of-sgd"),
    outputs=step_outputs("the new W", "the new W_out", "E"),
    tolerance=1e-5,  # room for float32
    probe=extreme_scores,
)
