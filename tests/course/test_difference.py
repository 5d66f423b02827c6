"""What the grader reads from the difference, with every known mistake taken away."""

from dataclasses import replace

import numpy as np
import pytest

from cbow_course.catalog import course, exercise
from cbow_course.grading.judge import Course, judge
from cbow_course.reference import backward_in_numpy, training

UNTAUGHT = Course(course().notebooks, lambda name: replace(exercise(name), mistakes=[]))


def moved(W, context, step):
    new = W.astype(float)
    np.add.at(new, context, -step)
    return new


def step(*args):
    return backward_in_numpy.sgd_step(*args)


def in_place(y, target):
    y[target] -= 1
    return y


def lost_repeats(W, context, EH, lr):
    new = W.astype(float)
    new[context] -= lr * EH / len(context)
    return new


def squeezed(W, contexts, mask):
    return training.batch_hidden(W, contexts, mask).squeeze(0 if len(mask) == 1 else ())


def misfit(W_out, h):
    spare = np.ones(17)
    return W_out @ spare


def first_word_stays(W_out, h, e, lr):
    new = W_out - lr * np.outer(h, e)
    new[:, 0] = W_out[:, 0]
    return new


@pytest.mark.parametrize(
    ("name", "answer", "mistake", "said"),
    [
        ("hidden_layer", lambda W, c: W[c].sum(0), "times-C", "times C"),
        ("hidden_layer", lambda W, c: W[c].mean(0) / len(W), "divided-by-V", "divided by V"),
        ("hidden_layer", lambda W, c: -W[c].mean(0), "wrong-sign", "wrong sign"),
        ("hidden_layer", lambda W, c: W[c].mean(0) * 0.9, "constant-factor", "0.9 times"),
        ("hidden_layer", lambda W, c: W[c].mean(0) + 1, "constant-offset", "1 too large"),
        ("hidden_layer", lambda W, c: W[c].mean(0)[:, None], "extra-axis", "axis of length 1"),
        ("hidden_layer", lambda W, c: W[c].mean(0)[::-1], "wrong-order", "wrong order"),
        ("hidden_layer", lambda W, c: W[c].mean(0).round(3), "imprecise", "rounding"),
        ("hidden_layer", lambda W, c: [-0.49, -0.23, 0.07], "hard-coded", "same for every input"),
        ("hidden_layer", lambda W, c: print(W[c].mean(0)), "prints-not-returns", "printed"),
        ("hidden_layer", lambda W, c: None, "returns-none", "return"),
        ("hidden_layer", lambda W: W, "wrong-signature", "hidden_layer(W, context)"),
        ("hidden_layer", lambda context, W: W[context].mean(0), "arguments-reordered", "order"),
        ("hidden_layer", lambda W, c: str(W), "wrong-type", "str"),
        ("scores", misfit, "shapes-do-not-fit", "return W_out @ spare\n  W_out has shape"),
        ("scores", lambda W_out, h: h @ Wout, "undefined-name", "Did you mean `W_out`?"),  # noqa: F821
        ("scores", lambda W_out, h: np.log(h @ W_out - 1e9), "not-finite", "NaN"),
        ("softmax", lambda u: np.exp(u) / np.exp(u).sum(-1, keepdims=True), "fails-on-extreme-scores", "NaN"),
        (
            "keep_probability",
            lambda n, t: min(1, np.sqrt(t * n.sum() / n)),
            "array-as-condition",
            "np.minimum",
        ),
        ("keep_probability", lambda n, t: float(n), "array-as-number", "one number"),
        ("partial_slopes", lambda a, b: (2 * a * b, a ^ 2), "caret-for-power", "a**2"),
        ("prediction_error", in_place, "changed-argument", "argument y"),
        ("update_output", lambda W, h, e, lr: (W - lr * np.outer(h, e)).T, "transposed", "swapped"),
        (
            "update_output",
            lambda W, h, e, lr: W - np.outer(h, e),
            "step-divided-by-lr",
            "factor lr is missing",
        ),
        ("update_output", lambda W, h, e, lr: W.copy(), "no-step", "not moved"),
        ("update_output", first_word_stays, "some-words-not-moved", '"a" should move'),
        ("update_input", lambda W, c, EH, lr: moved(W, c, lr * EH), "step-times-C", "step in"),
        ("update_input", lambda W, c, EH, lr: moved(W, c, -lr * EH / len(c)), "step-wrong-sign", "sign"),
        ("update_input", lost_repeats, "fails-with-repeats", '"cat"'),
        ("update_input", lambda W, c, EH, lr: moved(0 * W, c, lr * EH / len(c)), "only-the-step", "zeros"),
        (
            "update_input",
            lambda W, c, EH, lr: moved(W, c, lr * np.cos(EH) ** 3),
            "some-words-wrong",
            "the right words move",
        ),
        ("scores", lambda W_out, h: np.cumsum(h @ W_out), "total-not-reset", "back to 0"),
        ("noise_distribution", lambda n, p: n**p / n.max(), "wrong-scale", "what you divide"),
        ("sgd_step", lambda *a: (step(*a)[0] ** 2, *step(*a)[1:]), "some-results-wrong", "Look at EH"),
        ("sgd_step", lambda *a: [part**2 for part in step(*a)], None, "computed from the same values"),
        ("sgd_step", lambda *a: step(*a)[:2], "wrong-number-of-results", "2 values, not 3"),
        ("sgd_step", lambda *a: step(*a)[::-1], "results-swapped", "order"),
        ("sgd_step", lambda *a: (*step(*a)[:2], step(*a)[2] ** 2), "some-results-wrong", "only"),
        ("batch_hidden", squeezed, "fails-with-batch-of-one", "single example"),
    ],
)
def test_the_difference_is_read(name, answer, mistake, said, monkeypatch):
    monkeypatch.setitem(globals(), "__name__", "cbow_course.tests")  # these answers may call the reference
    verdict = judge(UNTAUGHT, name, answer)
    assert verdict.mistake == mistake, verdict.message
    assert said in verdict.message


def test_no_cause_is_named_without_evidence():
    verdict = judge(course(), "hidden_layer", lambda W, c: np.sin(np.cos(W[c]).prod(0)))
    assert (verdict.status, verdict.mistake) == ("wrong", None)
    assert "yours" in verdict.message and "expected" in verdict.message


def test_a_mistake_must_fit_every_case():
    def mostly_sum(W, context):
        return W[context].sum(0) + (len(context) == 3)

    assert judge(course(), "hidden_layer", lambda W, c: W[c].sum(0)).mistake == "sum-for-mean"
    assert judge(course(), "hidden_layer", mostly_sum).mistake != "sum-for-mean"


def test_a_hand_calculation_is_not_given_away():
    assert "expected" not in judge(course(), "climbed_score", lambda: 5.0).message


@pytest.mark.parametrize(
    "name",
    ["tokenize", "build_vocabulary", "context_windows", "loss", "sgd_step", "nearest", "climbed_score"],
)
def test_no_result_is_odd_enough_to_break_the_grader(name):
    loop = []
    loop.append(loop)
    scalars = [None, ..., "x", b"x", 1j, 10**400, np.nan, object(), len, np.float16(1), np.datetime64(0, "s")]
    nests = [[], {}, {1}, {"a": None}, [[1], [1, 2]], (None,) * 3, ("a", [], {}), iter([1]), loop]
    arrays = [np.empty((0, 3)), np.array(["a"]), np.array([None]), np.ones((2,) * 5), np.ma.masked_all(3)]
    for result in [*scalars, *nests, *arrays]:
        verdict = judge(course(), name, lambda *args, result=result: result)
        assert verdict.status in ("wrong", "error") and name in verdict.message
