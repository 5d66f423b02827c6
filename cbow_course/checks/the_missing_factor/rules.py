"""The rule without 1/C, and the learning rate that imitates it."""

from collections.abc import Iterator

import numpy as np

from cbow_course.checks.common import LOST_REPEAT, context_traits, numbers, spell, words
from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.language import _
from cbow_course.reference import the_missing_factor as reference
from cbow_course.reference.backward_in_numpy import update_input
from cbow_course.support.sections import section


def update_cases(rng: np.random.Generator) -> Iterator[Case]:
    for V, N, ids, lr in [
        (4, 3, [1, 3], 0.3),
        (8, 2, [1, 7, 1], 0.7),
        (5, 3, [0], 0.4),
        (4, 4, [3, 0, 2, 1], 0.6),
        (6, 1, [4, 4, 0, 4, 2], 1.5),
    ]:
        context, sizes = np.array(ids), {"C": len(ids), "V": V, "N": N, "lr": lr}
        args = numbers(rng, V, N), context, numbers(rng, N), lr
        yield Case(
            args,
            _("context {context} and lr = {lr}").format(context=spell(ids), lr=lr),
            sizes,
            context_traits(context),
            words(V),
        )


shortcut_update = Exercise(
    reference.shortcut_update,
    update_cases,
    hints=[
        "Start from your `update_input` of lesson 07. Only one factor changes.",
        "Copy `W`. Then, for each position of the context, subtract `lr` times EH from that word's row.",
    ],
    reread=section("x5", "two-rules"),
    outputs=(Output("the new W", start=0, word_axis=0),),
)
shortcut_update.mistake(
    "exact-rule",
    "this is equation (7), with its 1/C",
    "That is the true gradient. Here we want the other rule, in which every position gets all of EH.",
)(lambda W, context, EH, lr: update_input(W, context, EH, lr))

shortcut_update.mistake(
    "repeats-counted-once",
    "a repeated context word moved only once",
    "The rule applies once per position. " + LOST_REPEAT,
    section("04", "one-word-two-positions"),
)(lambda W, context, EH, lr: reference.shortcut_update(W, np.unique(context), EH, lr))

shortcut_update.mistake("ascent", "the rows move uphill", "The step goes against EH, as in (7).")(
    lambda W, context, EH, lr: reference.shortcut_update(W, context, EH, -lr)
)

shortcut_update.mistake(
    "multiplied-by-C",
    "the rows move C times too far",
    "The shortcut has no C at all: each position gets EH.",
)(lambda W, context, EH, lr: reference.shortcut_update(W, context, EH, lr * len(context)))

shortcut_update.mistake("every-row-moves", "every row of W moved", "Only the context words move, as in (7).")(
    lambda W, context, EH, lr: W - lr * EH
)


def rate_cases(rng: np.random.Generator) -> Iterator[Case]:
    for C in (9, 4, 1, 6, 10):
        lr = round(rng.uniform(0.1, 0.9), 2)
        yield Case((lr, C), _("lr = {lr} and C = {C}").format(lr=lr, C=C))


matching_rate = Exercise(
    reference.matching_rate,
    rate_cases,
    hints=[
        r"There are two conditions and two unknowns, $\rho$ and $s$. You need only $\rho$, so remove $s$.",
        r"Multiply the two left sides, and the two right sides. Then $s^2$ cancels.",
    ],
    reread=section("x5", "a-gradient-in-disguise"),
    symbols=(r"\rho", r"\eta", "C"),
)
BOTH = "Both conditions must hold at once, and for that s is not 1. Remove s by combining them."
matching_rate.mistake("matches-W-only", "with s = 1, this rate matches W but not W′", BOTH)(
    lambda lr, C: lr * C
)
matching_rate.mistake("matches-W-out-only", "with s = 1, this rate matches W′ but not W", BOTH)(
    lambda lr, C: lr
)
matching_rate.mistake(
    "rate-reversed",
    "the rate falls as C grows",
    "The exact rule moves W less than the shortcut does, so it needs the larger rate.",
)(lambda lr, C: lr / C**0.5)
matching_rate.mistake(
    "root-missing",
    "this is the square of the rate",
    "The product of the conditions holds ρ². One step is left.",
)(lambda lr, C: lr**2 * C)
matching_rate.mistake(
    "square-missing", "lr is under the root", "Both conditions have η on the right, so their product has η²."
)(lambda lr, C: (lr * C) ** 0.5)
