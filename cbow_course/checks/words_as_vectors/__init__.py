"""Lesson 01."""

from cbow_course.checks.words_as_vectors.guess import climbed_probability, climbed_score, one_matrix_scores
from cbow_course.checks.words_as_vectors.lookup import cat_hidden, lookup_formula
