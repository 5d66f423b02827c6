"""The checks of extra x3."""

from cbow_course.checks.skip_gram.losses import skip_gram_loss, window_score_slope
from cbow_course.checks.skip_gram.step import skip_gram_step
from cbow_course.checks.skip_gram.windows import chance_in_window, skip_gram_pairs
