"""The loss of one turn, and its derivative."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from cbow_course.checks.hierarchical_softmax.trees import COPIED_G, SIGNS_DIFFER, is_mirrored
from cbow_course.checks.usual import usual
from cbow_course.formula import exp, log
from cbow_course.grading.exercise import Answer, Case, Exercise, Output
from cbow_course.language import _
from cbow_course.reference import hierarchical_softmax as reference
from cbow_course.support.sections import section


def slope_cases(rng: np.random.Generator) -> Iterator[Case]:
    for sign, t in (1, 1), (1, 0), (-1, 1), (-1, 0), (2, 0), (-2, 1):
        yield Case(
            (sign * round(float(rng.uniform(0.3, 1.5)), 2), t),
            _("σ(u) for turn 1 (code that gives it to turn 0 is called with the other turn)"),
        )


def run_slope(answer: Answer, u: float, t: int) -> Any:
    mirrored = is_mirrored(answer, reference.turn_loss_and_slope, lambda f, turn: f(2.0, turn))
    return answer(u, 1 - t if mirrored else t)


turn_loss_and_slope = Exercise(
    reference.turn_loss_and_slope,
    slope_cases,
    hints=[
        r"Take the two turns separately. Their losses are $-\log \sigma(u)$ and $-\log(1 - \sigma(u))$.",
        r"The slope of $-\log f$ is $-f' / f$. Put in $f = \sigma$, then $f = 1 - \sigma$. "
        "One factor of the sigmoid's slope cancels each time.",
    ],
    reread=section("x2", "the-slope-at-one-node"),
    outputs=[Output("the loss"), Output("the slope")],
    run=run_slope,
    tolerance=1e-5,
)
Part = Callable[[float, int], float]  # from σ(u) and t


def taken(p: float, t: int) -> float:
    return p if t else 1 - p


def wrong(loss: Part = lambda p, t: -log(taken(p, t)), slope: Part = lambda p, t: p - t) -> Answer:
    def answer(u: float, t: int) -> tuple[float, float]:
        p = 1 / (1 + exp(-u))
        return loss(p, t), slope(p, t)

    return answer


mistake = turn_loss_and_slope.mistake
mistake(*SIGNS_DIFFER)(wrong(slope=lambda p, t: p - (1 - t)))
mistake(
    "slope-of-log-probability",
    "the slope has the wrong sign",
    "That is the slope of the log probability, which word2vec.c climbs. The loss has a minus in front.",
)(wrong(slope=lambda p, t: t - p))
mistake(
    "inner-sign-missing",
    "the slope has the wrong sign for one of the two turns",
    "One branch has the probability 1 - σ(u), which is σ(-u). The chain rule brings that minus out.",
)(wrong(slope=lambda p, t: taken(p, t) - 1))
mistake(
    "inner-slope-missing",
    "the slope is by σ(u), not by u",
    "The chain rule needs one more factor: the slope of the sigmoid.",
)(wrong(slope=lambda p, t: (p - t) / (p * (1 - p))))
mistake(
    "sigmoid-slope-twice",
    "the slope has an extra factor σ(u)(1 - σ(u))",
    "The slope of the log divides by the probability, and that cancels a part of the sigmoid's slope.",
)(wrong(slope=lambda p, t: (p - t) * p * (1 - p)))
mistake(*usual("minus-missing"))(wrong(loss=lambda p, t: log(taken(p, t))))
mistake(
    "turns-ignored",
    "the loss is the same for both turns",
    "Only one branch has the probability σ(u). The other gets the rest of 1.",
)(wrong(loss=lambda p, t: -log(p)))
mistake(
    "one-turn-costs-nothing",
    "one of the two turns has a loss of 0",
    "Turn 0 is a choice too. It has a probability below 1, so it has a loss.",
)(wrong(loss=lambda p, t: -t * log(p)))
mistake(*COPIED_G)(wrong(slope=lambda p, t: 1 - t - p))
