"""A step on a copy and a step that is never made get different causes, and foreign habits get their own."""

import numpy as np
import pytest

from cbow_course import grade
from cbow_course.catalog import exercise
from cbow_course.grading.exercise import call

in_place_steps = pytest.mark.parametrize(
    "name", ["batch_step", "negative_sampling_batch_step", "tree_step", "capped_step"]
)
matrices = pytest.mark.parametrize(("which", "said"), [([0], "W"), ([1], "W_out"), ([0, 1], "W and W_out")])


def step_that(name, which, store):
    """The right step, but `store(old, change)` is what happens to the matrices in `which`."""

    def answer(*args):
        moved = [np.array(matrix) for matrix in args[:2]]
        E = call(exercise(name).reference, *moved, *args[2:])
        for i in 0, 1:
            if i in which:
                store(args[i], moved[i] - np.array(args[i]))
            else:
                args[i][:] = moved[i]
        return E

    return answer


@in_place_steps
@matrices
def test_no_step(name, which, said):
    verdict = grade(step_that(name, which, lambda old, change: None), name)
    assert (verdict.mistake, verdict.symptom) == ("no-step", f"no step reaches {said}")


@in_place_steps
@matrices
@pytest.mark.parametrize(
    "store",
    [
        lambda old, change: old + change,
        lambda old, change: old.copy().__iadd__(change),
        lambda old, change: np.add.at(old[np.arange(len(old))], np.arange(len(old)), change),
    ],
)
def test_a_step_on_a_copy(name, which, said, store):
    verdict = grade(step_that(name, which, store), name)
    own_id = name == "negative_sampling_batch_step" and which == [1]
    assert verdict.mistake == ("step-added-to-a-copy" if own_id else "not-in-place")
    assert verdict.symptom.startswith(f"the step in {said} goes to a copy")


@in_place_steps
def test_new_arrays_returned(name):
    step = step_that(name, [0, 1], np.add)
    assert grade(lambda *args: (args[0] + 1, args[1] + 1, step(*args)), name).mistake == "weights-returned"


def binary_loss(u, target):
    y, t = np.exp(u) / np.exp(u).sum(), np.eye(len(u))[target]
    return -np.sum(t * np.log(y) + (1 - t) * np.log(1 - y))


def with_unknown(tokens, min_count):
    words = sorted(word for word in set(tokens) if tokens.count(word) >= min_count)
    return {"<unk>": 0} | {word: i + 1 for i, word in enumerate(words)}


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("loss", binary_loss, "binary-cross-entropy"),
        ("build_vocabulary", with_unknown, "special-token-added"),
        (
            "batch_hidden",
            lambda W, ids, mask: np.array([np.hstack(W[i]) for i in ids]),
            "context-concatenated",
        ),
    ],
)
def test_habits_from_other_models(name, answer, mistake):
    assert grade(answer, name).mistake == mistake


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        (lambda matrix, ids, rows: None, "no-step"),
        (lambda matrix, ids, rows: np.add.at(matrix.flatten(), 0, rows.flat[0]), "not-in-place"),
        (lambda matrix, ids, rows: np.add.at(matrix.copy(), ids, rows), "not-in-place"),
    ],
)
def test_adding_rows_tells_a_copy_from_no_step(answer, mistake):
    assert grade(answer, "add_flat").mistake == mistake
