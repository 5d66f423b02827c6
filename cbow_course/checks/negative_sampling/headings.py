"""The sections of the lesson that feedback points to."""

from cbow_course.support.sections import section

SIGMOID = section("x1", "from-a-score-to-yes-or-no")
LOSS = section("x1", "the-loss-of-the-answers")
STABLE = section("x1", "a-loss-that-cannot-overflow")
SLOPES = section("x1", "the-slope-for-each-score")
VECTORS = section("x1", "from-the-scores-to-the-vectors")
NOISE = section("x1", "where-the-negatives-come-from")
STEP = section("x1", "one-step-with-negatives")
BATCH = section("x1", "a-batch-with-negatives")
TORCH = section("x1", "the-same-in-torch")
