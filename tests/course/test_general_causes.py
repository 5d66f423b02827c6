"""Released mistakes that need no catalogue entry: a general rule gives the same id."""

import re

import numpy as np
import pytest

from cbow_course import grade
from cbow_course.catalog import exercise
from cbow_course.grading.exercise import call


@pytest.mark.parametrize(
    "name",
    [
        "one_matrix_scores",
        "one_pass_or_two",
        "partial_slopes",
        "hidden_error_or_guess",
        "hidden_shift_both_rules",
        "sampled_slopes",
        "paired_interval",
    ],
)
def test_two_results_in_the_wrong_order(name):
    reference = exercise(name).reference
    verdict = grade(lambda *args: tuple(reversed(call(reference, *args))), name)
    assert verdict.mistake == "results-swapped"
    assert "in the wrong order" in verdict.symptom


def test_capital_letters_kept():
    assert grade(lambda text: re.findall(r"\w+", text), "tokenize").mistake == "case-kept"


def test_short_vectors_not_scaled():
    def nearest(vectors, index, k):
        values = vectors @ vectors[index] / np.maximum(1, np.linalg.norm(vectors, axis=1))
        return [word for word in np.argsort(-values, kind="stable") if word != index][:k]

    assert grade(nearest).mistake == "fails-on-short-vectors"


def test_only_the_order_of_the_batches_is_shuffled():
    def shuffled_batches(M, B, rng):
        return [np.arange(start, min(start + B, M)) for start in rng.permutation(np.arange(0, M, B))]

    assert grade(shuffled_batches).mistake == "not-shuffled"
