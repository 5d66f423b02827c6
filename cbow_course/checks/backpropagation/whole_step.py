"""Two things that are often taken for a step of CBOW: word2vec.c's shortcut, and one pass for each word."""

from cbow_course.checks.backpropagation.worked import (
    CLIMBED,
    DOWNHILL,
    LR,
    RUN,
    TARGET_ERROR,
    THREE_DECIMALS,
    W_OUT,
    W,
)
from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.reference import backpropagation as reference
from cbow_course.support.sections import section
from cbow_course.walkthrough import one_pass

SHIFT = -LR * RUN.EH[0] / 2

hidden_shift_both_rules = Exercise(
    reference.hidden_shift_both_rules,
    lambda rng: [Case((), expected=(SHIFT, 2 * SHIFT))],
    hints=[
        "For each rule, first find how far entry 0 of *cat* moves. *tree* moves by the same amount.",
        "If two numbers both rise by 0.1, their average rises by 0.1 too.",
    ],
    reread=section("04", "the-shortcut-in-word2vec-c"),
    outputs=(Output("the change by equation (7)"), Output("the change by word2vec.c")),
    tolerance=THREE_DECIMALS,
)

hidden_shift_both_rules.mistake(
    "gradient-ascent",
    "both changes have the wrong sign",
    DOWNHILL + " EH_0 is negative.",
)(lambda: (-SHIFT, -2 * SHIFT))

hidden_shift_both_rules.mistake(
    "changes-doubled",
    "both changes are twice too large",
    "One factor of one half is missing: the learning rate, or that of the average of the two rows.",
)(lambda: (2 * SHIFT, 4 * SHIFT))

hidden_shift_both_rules.mistake(
    "changes-halved",
    "both changes are half as large as they should be",
    "Both rows move, cat and tree, and by the same amount. So their average moves by that whole amount.",
)(lambda: (SHIFT / 2, SHIFT))


hidden_shift_both_rules.mistake(
    "new-value-for-step",
    "these are the new values of h_0",
    "Return the changes: new minus old.",
)(lambda: (RUN.h[0] + SHIFT, RUN.h[0] + 2 * SHIFT))


PASSES = [one_pass(W, W_OUT, [word], "climbed") for word in ("cat", "tree")]
TOTAL = sum(run.e[CLIMBED] * run.h[0] for run in PASSES)

separate_passes_slope = Exercise(
    reference.separate_passes_slope,
    lambda rng: [Case((), expected=TOTAL)],
    hints=[
        "In each pass the slope is $(y_j - t_j)\\, h_0$, with the numbers of that pass.",
        "*climbed* is the target both times, so $t_j = 1$. Add the two products.",
    ],
    reread=section("04", "one-pass-or-one-for-each-word"),
    tolerance=THREE_DECIMALS,
)

separate_passes_slope.mistake(
    "mean-for-sum",
    "this is about half of the total",
    "The mean of the two slopes gives this, and so does the single pass on both words. "
    "Follow the claim: two passes, each with its own full slope, and add them.",
)(lambda: TOTAL / 2)

separate_passes_slope.mistake("target-not-subtracted", "the probability is used as the error", TARGET_ERROR)(
    lambda: sum(run.y[CLIMBED] * run.h[0] for run in PASSES)
)

separate_passes_slope.mistake("error-reversed", "the sign is reversed", TARGET_ERROR)(lambda: -TOTAL)

separate_passes_slope.mistake(
    "second-pass-missing",
    "only the pass for cat is counted",
    "Add the slope from the pass for tree.",
)(lambda: PASSES[0].e[CLIMBED] * PASSES[0].h[0])
