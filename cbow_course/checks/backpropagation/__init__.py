"""Lesson 04."""

from cbow_course.checks.backpropagation.hidden import hidden_error_or_guess, hidden_slope
from cbow_course.checks.backpropagation.inputs import (
    cat_and_dog_after_step,
    input_weight_slope,
    repeated_word_slope,
)
from cbow_course.checks.backpropagation.outputs import (
    log_sum_slope,
    output_weight_slope,
    score_slope,
    step_both_ways,
)
from cbow_course.checks.backpropagation.primer import partial_slopes, two_path_slope
from cbow_course.checks.backpropagation.whole_step import hidden_shift_both_rules, separate_passes_slope
