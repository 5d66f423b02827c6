"""Answers that are right on ordinary input, and the guard on inherited mistakes."""

import math

import numpy as np
import pytest

from cbow_course import grade
from cbow_course.catalog import exercise
from cbow_course.checks.steps.inheriting import inherit


@pytest.mark.parametrize("log", [math.log, np.log])
@pytest.mark.parametrize("upside_down", [False, True])
def test_an_unsimplified_formula_is_named(log, upside_down):
    def minus_log(top, bottom):
        return log(bottom / top) if upside_down else -log(top / bottom)

    def negative_log_likelihood(p_1, p_2, p_3):
        return minus_log(p_1 * p_2 * p_3, 1)

    def loss_from_scores(u_O, u_1, u_2):
        return minus_log(math.exp(u_O), math.exp(u_O) + math.exp(u_1) + math.exp(u_2))

    assert grade(negative_log_likelihood).mistake == "not-simplified"
    assert grade(loss_from_scores).mistake == "not-simplified"


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("scores", lambda W_out, h: np.clip(h @ W_out, -500, 500)),
        ("hidden_error", lambda W_out, e: W_out @ (e * (abs(e) > 1e-3))),
        ("update_output", lambda W_out, h, e, lr: W_out - lr * np.outer(h, e * (abs(e) > 1e-3))),
    ],
)
def test_cutting_off_large_or_small_numbers_fails(name, answer):
    assert grade(answer, name).status == "wrong"


@pytest.mark.parametrize("choice", ["only", "skip"])
def test_inheriting_an_unknown_mistake_raises(choice):
    with pytest.raises(ValueError, match="loss has no known mistake called minus-lost"):
        inherit(exercise("sgd_step"), exercise("loss"), lambda wrong: wrong, **{choice: "minus-lost"})
