"""Lesson 02."""

from cbow_course.checks.forward_pass.average import cat_tree_hidden, hidden_from_counts, untransposed_hidden
from cbow_course.checks.forward_pass.probabilities import (
    one_pass_or_two,
    probability_formula,
    probability_ratio,
)
from cbow_course.checks.forward_pass.score import score_formula
from cbow_course.checks.forward_pass.window import context_sizes
