"""Causes that no catalogue lists. Each answer is graded with every known mistake taken away."""

import inspect
import linecache
import random
import textwrap
from dataclasses import replace
from importlib import import_module
from itertools import islice

import numpy as np
import pytest
from mutants import mutants

from cbow_course import grade
from cbow_course.authoring import sources
from cbow_course.catalog import course, exercise
from cbow_course.grading.formulas import typeset
from cbow_course.grading.judge import Course, judge
from cbow_course.grading.repair.code import FILE, Code
from cbow_course.grading.repair.edits import edits_of
from cbow_course.grading.repair.guards import MOST
from cbow_course.grading.repair.watching import Stopped, Watch

UNTAUGHT = Course(course().notebooks, lambda name: replace(exercise(name), mistakes=[]))


def in_a_cell(name, source, **variables):
    """As in a notebook, where a function's source can be read."""
    if not source.startswith(("def ", "class ")):
        arguments = ", ".join(inspect.signature(exercise(name).reference).parameters)
        source = f"def {name}({arguments}):\n{textwrap.indent(source, '    ')}"
    file = f"<cell {hash(source)}>"
    linecache.cache[file] = len(source), None, source.splitlines(True), file
    namespace = {**vars(import_module(exercise(name).reference.__module__)), "__name__": "__main__", "np": np}
    exec(compile(source, file, "exec"), namespace)
    namespace.update(variables)
    return namespace[name]


SCORES = (
    "u = np.zeros(W_out.shape[1])\nfor j in range(len(u)):\n"
    "    for i in range(len(h)):\n        {}\n{}return u"
)
PAIRS = (
    "n = {}\nfor s in sentences:\n    for p in zip(s, s[1:]):\n"
    "        n[p] = n.get(p, 0) + 1\n        return n\nreturn n"
)
MEAN = "rows = W[contexts] * mask[..., None]\nmean = rows.sum(1) / mask.sum(1, keepdims=True)\nreturn rows"
ONE_ROW = "EH = np.zeros((len(D), len(W_out)))\nEH[0] = W_out @ D[0]\nreturn EH"
ANSWERS = [
    # one edit
    (
        "one_matrix_scores",
        "return 0.491**2 + 0.23**2 + 0.065**2, 0.105 * -0.491 + 0.463 * -0.23 + 0.079 * 0.065",
        "`0.463 * -0.23` has the wrong sign",
    ),
    ("batch_hidden_error", "return D @ W_out.reshape(W_out.shape[::-1])", "reading order"),
    ("input_weight_slope", "inner = C\nreturn EH_i * inner", "on the way to it, in line 2"),
    ("cat_and_dog_after_step", "eta = 0.5\nreturn -0.4908 - eta * -0.2966, -0.2261", "not divided by `2`"),
    ("one_hot", "return 1.0 * (np.arange(V) <= index)", "wrong comparison"),
    ("context_sizes", "return [2, 3, 3, 3, 2]", "position 2"),
    ("output_weight_slope", "return w_ij - e_j * h_i", "extra term `w_ij`", "wrong sign"),
    ("scores", SCORES.format("u[j] = W_out[i, j] * h[i]", ""), "`=` replaces `u[j]`", "line 5"),
    ("scores", SCORES.format("u[j] += W_out[i, j] * h[i]", "    "), "indented too far", "line 6"),
    ("hidden_layer", "return W[context].mean(axis=1)", "wrong axis"),
    (
        "noise_distribution",
        "p = counts**0.5\nreturn p / p.sum()",
        "`0.5` is fixed",
        "never uses its argument `power`",
    ),
    ("batch_hidden", MEAN, "computed, in `mean`, but `rows` is returned"),
    ("count_pairs", PAIRS, "`return n` comes too early"),
    (
        "paired_interval",
        "d, se = mean_and_error(a - b)\nreturn d - k * se, d + k + se",
        "`k + se` has the wrong operator",
    ),
    (
        "cosine",
        "x = np.linalg.norm(a)\ny = np.linalg.norm(a)\nreturn a @ b / (x * y) if x * y else 0",
        "line 3",
    ),
    ("cat_tree_hidden", "return [(-0.491 - 0.055) / 2, (-0.23 + 0.429) / 2, (0.065 + 0.263) / 2]", "`0.429`"),
    (
        "shuffled_batches",
        "p = rng.permutation(M)\nreturn [p[i:B] for i in range(0, M, B)]",
        "`B` is a length",
    ),
    ("probability_ratio", "return exp(u_j / u_m)", "wrong operator: `/`"),
    ("negative_log_likelihood", "return -log(p_1) + log(p_2) + log(p_3)", "bracket"),
    ("log_sum_slope", "return exp(u_1) / exp(u_0) + exp(u_1) + exp(u_2)", "bracket"),
    ("walk_to_climbed", "return 0.6 * 0.8 * 1 - 0.25 * 0.9", "bracket"),
    ("add_positions", "return W[ids] + P[len(ids)]", "where a slice is needed"),
    (
        "sampled_slopes",
        "return s_O - 1, 1 / (1 - s_n) * s_n * (1 - s_O)",
        "`s_n` is the wrong variable",
        "or `s_O` is the wrong variable",
    ),
    ("loss_of_climbed", "return -log(0.1112), 1 / 8", "needs a logarithm and a minus"),
    (
        "hidden_layer",
        "total = 0\nfor i in context:\n    totl = total + W[i]\nreturn total / len(context)",
        "`totl` is misspelt",
    ),
    # one fault in several places
    ("loss_of_climbed", "return -0.1112 * log(0.1112), -0.125 * log(0.125)", "The same goes for"),
    ("batch_output_gradient", "return D.T @ H / len(D)", "`D` and `H` have changed places", "dividing by"),
    # several
    ("words_per_second", "return (ids > 0).sum() / (epochs * seconds)", "where it should multiply"),
    ("one_hot", "x = np.ones(V)\nx[index - 1] = 0\nreturn x", "complement", "off by one"),
    ("words_per_second", "return (ids > 0).sum() / seconds", "`epochs`", "both sides are equal"),
    # values
    ("hidden_layer", "return W[context].reshape(-1)", "joined end to end"),
    ("softmax", "return np.exp(u - u.max(axis=-1, keepdims=True))", "stops early", "a division"),
    (
        "softmax",
        "if u.ndim == 1:\n    e = np.exp(u - u.max())\n    return e / e.sum()\nelse:\n    pass",
        "`pass` in line 6",
    ),
    ("input_weight_slope", "a = None\nreturn EH_i * a", "the `None` in line 2"),
    ("add_positions", "return W[ids] + P[-len(ids) :]", "`P[-len(ids):]` takes the part on the wrong side"),
    ("batch_hidden_error", ONE_ROW, "left at 0"),
    ("batch_output_gradient", "return np.outer(H[0], D[0])", "should change with `D[1:]` and `H[1:]`"),
    ("window_score_slope", "t = 1 if n_j > 0 else 0\nreturn C * y_j - t", "on the way to it, in line 2"),
    ("gelu", "return X / (1 + np.exp(-1.702 * X))", "calls `erf`"),
    ("scores", "return 0 * h.sum() + np.cos(W_out**3).prod(0)", "should change with `h`"),
    ("feed_forward", "return dense(gelu(dense(X, *layer['up'])), layer['down'])", "`*pair`"),
    # hand calculations
    (
        "climbed_score",
        "return 0.491 * 0.105 + 0.23 * 0.463 + 0.065 * 0.079",
        "`0.105`",
        "needs other numbers",
    ),
    ("walk_to_climbed", "return 0.6 * 0.8 * 0.25", "leaves out 1 of the numbers"),
    ("wrong_sign_loss", "u_O = -0.1514\nlog_Z = log(7.7317)", "`log_Z` correctly, but never uses"),
    # formulas
    (
        "log_sum_slope",
        "return u_1 * exp(u_1) / (exp(u_0) + exp(u_1) + exp(u_2))",
        "has the extra factor `u_1`",
    ),
    ("score_slope", "return -t_j", "lacks the term `y_j`"),
    ("output_weight_slope", "return e_j", "lacks the factor `h_i`"),
    ("repeated_word_slope", "return n / C", "lacks the factor `EH_i`"),
    # structures
    ("build_vocabulary", "return {'<unk>': 0} | {w: 1 for w in tokens}", "extra entry `'<unk>'`"),
    # names
    ("partial_slopes", "return 2 * ab, a**2 + exp(b)", "`a * b`", "`a` and `b`"),
    ("two_path_slope", "return ln(x)", "is called `log`"),
    ("log_sum_slope", "return e**u_1", "`exp(x)`"),
    ("log_sum_slope", "return exp(u_1) / Z", "no variable until you compute it", "`u_0`, `u_1` and `u_2`"),
    ("score_slope", "return y_j - t_O", "Nothing gives `t_O` a value"),
]


@pytest.mark.parametrize("row", ANSWERS, ids=lambda row: f"{row[0]}-{row[2]}")
def test_the_cause_is_named(row):
    name, source, *said = row
    verdict = judge(UNTAUGHT, name, in_a_cell(name, source))
    assert verdict.status in ("wrong", "error") and verdict.mistake
    assert all(words in verdict.message for words in said) and "Did you mean" not in verdict.message, (
        verdict.message
    )


@pytest.mark.parametrize(
    ("name", "source", "said"),
    [
        (
            "keep_probability",
            "return 1 - np.sqrt(t / counts)",
            ["complement", "There is more", "in place of the shares"],
        ),
        (
            "nearest",
            "r = np.argsort(vectors @ vectors[index])\nreturn r[r != index][-k:]",
            ["reverse order", "ranked by dot product"],
        ),
        ("cat_hidden", "return [0.48, 0.42, 0.36]", ["column of", "rounded too much"]),
        ("batch_output_gradient", "return np.outer(D.sum(0), H.sum(0))", ["all the examples", "transposed"]),
        ("batch_hidden", "return W[contexts].sum(1) / len(contexts)", ["never uses its argument `mask`"]),
    ],
)
def test_two_faults_are_peeled(name, source, said):
    message = grade(in_a_cell(name, source), name).message
    assert all(words in message for words in said), message


@pytest.mark.parametrize(
    ("name", "source", "false"),
    [
        (
            "analogy",
            "U = unit_rows(vectors)\ns = U @ (U[b] - U[a] + U[c])\ns[[a, b, b]] = -np.inf\nreturn s.argmax()",
            "`a` is the wrong variable",
        ),
        ("partial_slopes", "da = 2 * a\ndb = a**2\nreturn da, db", "right values"),
        (
            "context_windows",
            "pairs = [(ids[i - radius : i] + ids[i + 1 : i + radius], w) for i, w in enumerate(ids)]\n"
            "return [pair for pair in pairs if pair[0]]",
            "`i + 1` is off",
        ),
        ("shared_word_gradient", "return 2 * EH_1 / 3", "sign is reversed"),
        ("probability_formula", "return [exp(u_0) / (exp(u_0) + exp(u_1) + exp(u_2))]", "end to end"),
        ("hidden_shift_both_rules", "a = -0.5 * -0.2966 / 2\nb = ...\nreturn a, b", "with that mended"),
        (
            "shuffled_batches",
            "s = np.arange(0, M, B)\nrng.shuffle(s)\nreturn [np.arange(i, min(i + B, M)) for i in s]",
            "does not belong",
        ),
        ("nearest", "dots = vectors @ vectors[index]\nreturn np.argsort(dots)[::-1][:k]", "minus in `-1`"),
        ("attend", "return weighted_mean(Z, softmax(K @ q / np.sqrt(len(q))))", "inside the brackets"),
        ("batch_hidden", "E = W[contexts]\nE[contexts == 0] = 0\nreturn E.mean(axis=1)", "`=` replaces"),
        (
            "sigmoid",
            "y = 0.0 * u\nup = u >= 0\nreturn np.where(up, 1 / (1 + np.exp(-u)), y)",
            "wrong variable",
        ),
        ("partial_slopes", "return 2 * a * b, None", "calls `exp`"),
        ("two_path_slope", "q = x**2 + 1\nvia_q = 3 * x / q\nreturn 3 * log(q) * via_q", "are right"),
        (
            "one_matrix_scores",
            "return 0.491**2 + 0.23**2 + 0.065**2, 0.105 * -0.491 + 0.463 * -0.23 + 0.079 * 0.065",
            "from step 2",
        ),
        (
            "scores",
            "u = np.array([0] * len(W_out.T))\nfor j in range(len(h)):\n    u[j] = W_out[:, j] @ h\nreturn u",
            "does not belong",
        ),
        ("cat_hidden", "return np.tanh([-0.491, -0.230, 0.065]).tolist()", "`tolist` does not"),
        ("window_score_slope", "return n_j * (y_j - 1) + y_j", "the factor `2`"),
        (
            "wrong_vectors_loss",
            "return -(-0.4908 * 0.1045 + -0.2299 * 0.463 + 0.0655 * 0.0794) + log(8.3326)",
            "output vector",
        ),
        (
            "multi_head",
            "d, n = Q.shape[1] // heads, range(heads)\n"
            "A = [attention_weights(Q[:, i::heads] / np.sqrt(d), K[:, i::heads]) for i in n]\n"
            "return np.hstack([A[i] @ Z[:, i::heads] for i in n])",
            "wrong size",
        ),
        (
            "lookup_formula",
            "return [[w_00, w_01], [w_10, w_11], [w_20, w_21]][np.argmax([x_0, x_1, x_2])]",
            ": the result is always",
        ),
        (
            "climbed_probability",
            "top = exp(-0.151)\ntotal = 6.872 + top\nreturn top, total, 1 / (1 + exp(0.151))",
            "operator",
        ),
        ("sigmoid", "return np.exp(u) / (1 + np.exp(-u))", "lacks a term"),
        ("count_pairs", "return Counter(' '.join(p) for s in sentences for p in zip(s, s[1:]))", "the order"),
        ("sampled_slopes", "return 1 - s_O, 1 / (1 - s_n)", "operator"),
        ("mean_and_error", "n = len(values)\nreturn np.mean(values), np.std(values) / n", "line 2"),
        ("lookup_formula", "return [w_00 * x_0 + w_01 * x_0, w_10 * x_1 + w_11 * x_1]", "separate terms"),
        ("gelu", "return X * (1 / (1 + np.exp(-1.702 * X)))", "There is more"),
        ("gelu", "return X * (1 / (1 + np.exp(-1.702 * X)))", "two faults"),
        ("feed_forward", "A, b = layer['up']\nwide = dense(X, A, b)\nreturn gelu(wide)", "line 2"),
        ("climbed_score", "return 0.105 * -0.491 + -0.463 * 0.230 + 0.079 * 0.065", "0.491"),
        ("cat_tree_hidden", "return [-0.273, 0.5, 0.164]", "needs other numbers"),
        ("scores", "return np.zeros(W_out.shape[1])", "whole numbers"),
        ("shared_word_gradient", "a = EH_1 / 3\nb = EH_2 / 2\nreturn (a + b) / 2", "changed places"),
        ("loss_from_vectors", "u_1 = v_out_1 * h\nreturn -v_out_O * h + log(exp(u_1))", "`u_1` gets"),
        (
            "phrase_score",
            "chance = chance_count(count_a, count_b, total)\nrest = count_ab - delta",
            "divided",
        ),
        (
            "turn_loss_and_slope",
            "s = 1 / (1 + exp(-u))\nreturn -t * log(s) + (1 - t) * log(1 - s), (s - t) * s * (1 - s)",
            "operator",
        ),
        ("wrong_sign_loss", "u_O = 0.1514\nreturn -u_O - 7.7317", "minus in"),
        ("cat_and_dog_after_step", "C = 2\nreturn -0.4908 - 0.5 * C * -0.2966, -0.2261", "wrong number"),
        (
            "window_matrix",
            "d = abs(np.arange(P)[:, None] - np.arange(P))\nA = 1.0 * (d > 0) * (d <= radius)\n"
            "sizes = A.sum(axis=1)\nreturn A",
            "drops an axis",
        ),
        ("matching_rate", "return lr * lr / C", "wrong variable"),
        (
            "climbed_probability",
            "u = -0.1514\ntop = exp(-u)\nreturn top, top + 6.872, top / (top + 6.872)",
            "line 2",
        ),
        (
            "join_phrases",
            "out, i = [], 0\nwhile i < len(sentence):\n"
            "    n = 2 if i + 2 < len(sentence) and tuple(sentence[i : i + 2]) in phrases else 1\n"
            "    out.append('_'.join(sentence[i : i + n]))\n    i += n\nreturn out",
            "does not belong",
        ),
        ("lines_touched", "seen = {n * stride // 32 for n in range(count)}\nreturn len(seen)", "wrong size"),
        ("context_sizes", "return [2 * min(2, i, 4 - i) for i in range(5)]", "operator"),
        ("words_per_second", "return np.count_nonzero(ids) * epochs / seconds", "lacks a term"),
        ("dot_product_spread", "one = sigma**2 * sigma**2\nreturn one**0.5", "line 2"),
        ("sigmoid", "return 1 + np.exp(-u)", "Python divides"),
        ("repeated_word_slope", "return -EH_i * (1 / C) ** n", "it is `C"),
        ("hidden_layer", "rows = W[context]\nh = rows.sum(axis=0)\nreturn rows", "the right result"),
        ("hidden_layer", "h = W[context].sum(axis=0)\nreturn W", "the right result"),
        ("repeated_word_slope", "share = n / (C + 1)\nreturn -share * EH_i", "complement"),
        (
            "hidden_shift_both_rules",
            "eta, EH = 0.5, -0.2966\na = eta * EH / 2\nb = eta * EH\nreturn a + a, b + b",
            "the `0.5`",
        ),
        ("batch_hidden", "E = W[contexts]\nE[contexts == 0] = 0\nreturn E.mean(axis=1)", "fails only"),
        ("walk_to_climbed", "p = 1.0\np *= 0.6\nreturn p", "squared"),
        ("matching_rate", "return lr * C * 0.5", "belongs"),
        ("untransposed_hidden", "return [-0.094 * 0 + -0.444 * 1, -0.491 * 0 + -0.230 * 1]", "0.094"),
        ("loss_of_climbed", "return -log(0.1112), log(1 / 8)", "inverse"),
    ],
)
def test_right_code_is_not_blamed(name, source, false):
    verdict = grade(in_a_cell(name, source), name)
    assert verdict.status == "wrong" and false not in verdict.message, verdict.message


def test_two_known_mistakes_are_not_each_called_the_whole_error():
    source = "return np.log(np.mean(np.exp(u - u.max()))) - u[target]"
    message = grade(in_a_cell("loss", source), "loss").message
    assert "largest score" in message and "log V" in message and "The second, on its own" in message, message


def test_of_two_known_mistakes_the_one_that_the_shown_input_displays_comes_first():
    source = "step()\nstart = clock()\nfor _ in range(repeats):\n    step()\nwait()\nreturn clock() - start"
    verdict = grade(in_a_cell("seconds_per_step", source))
    assert "CPU" in verdict.evidence and "all the steps together" in verdict.symptom
    assert "on a GPU" in verdict.notes[1] and verdict.mistake == "warm-up-still-running"


def test_a_borrowed_value_does_not_clear_a_reshape_above_it():
    weights = exercise("attention_weights").reference
    source = (
        "C, N = X.shape\nq, k, z = (dense(X, *layer[n]).reshape(layer['heads'], C, -1) "
        "for n in ('query', 'key', 'value'))\nout = attention_weights(q, k) @ z\n"
        "return dense(out.reshape(C, N), *layer['mix'])"
    )
    answer = in_a_cell("self_attention", source, attention_weights=weights)
    assert "on the way to it, in line 3" in grade(answer).message


def test_an_order_is_mended_where_no_right_value_changes():
    source = (
        "k, q, z = (dense(X, *layer[name]) for name in ('key', 'query', 'value'))\n"
        "return multi_head(k, q, z, layer['heads'])"
    )
    message = grade(in_a_cell("self_attention", source, multi_head=exercise("multi_head").reference)).message
    assert "line 3" in message and "line 2" not in message, message


def test_of_two_lines_that_may_be_wrong_neither_is_blamed_alone():
    source = "p_a = count_a / total\np_b = count_a / total\nreturn total * p_a * p_b"
    verdict = grade(in_a_cell("chance_count", source))
    assert verdict.symptom.startswith("in one of two lines")
    assert "line 2" in verdict.notes[0] and "line 3" in verdict.notes[0]


def test_work_above_the_stub_is_unfinished():
    verdict = grade(in_a_cell("softmax", "e = np.exp(u)\nraise NotImplementedError"))
    assert (verdict.status, verdict.mistake) == ("todo", "unfinished")


def test_a_formula_is_typeset_only_if_it_is_the_answers():
    right = exercise("score_slope")
    assert typeset(right, in_a_cell("score_slope", "return y_j - t_j"))
    assert typeset(right, in_a_cell("score_slope", "return y_j - 1 if t_j == 1 else y_j")) is None
    assert "lacks the factor" in judge(UNTAUGHT, "output_weight_slope", lambda e, h, w: e).latex


def test_edited_copies_leave_no_trace(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    body = (
        "calls.append(1)\nprint(np.random.rand())\ni = 0\n"
        "while i < 3:\n    i += 1\n{}return np.sin(W[context]).sum(0)"
    )
    cases = len(list(exercise("hidden_layer").cases(np.random.default_rng(0))))
    for extra in ("", "open('log.txt', 'a').write('x')\n"):
        calls = []
        np.random.seed(0)
        assert grade(in_a_cell("hidden_layer", body.format(extra), calls=calls)).status == "wrong"
        assert len(calls) == cases and np.random.rand() == np.random.RandomState(0).rand(cases + 1)[-1]
    assert (tmp_path / "log.txt").read_text() == "x" * cases and capfd.readouterr() == ("", "")


def test_an_edit_that_iterates_without_end_is_stopped():
    with Watch(1000), pytest.raises(Stopped):
        sorted(np.c_)


def test_an_edit_that_puts_a_list_into_itself_is_stopped():
    """np.array would fill the memory with it."""
    source = "rows = []\nfor _ in range(3):\n    rows.append(rows)\nreached = True"
    namespace = {}
    with Watch(1000), pytest.raises(Stopped):
        exec(compile(source, FILE, "exec"), namespace)
    assert len(namespace["rows"]) == 1


@pytest.mark.parametrize("step", ["rows.extend(iter(rows))", "rows += zip(rows)"])
def test_a_list_that_is_extended_from_itself_ends(step):
    """One line that would fill the memory, with no step between at which to stop it."""
    answer = in_a_cell("count_pairs", f"rows = [0]\n{step}\nreturn len(rows)")
    assert Code(answer).build([], {})([]) == 1 + MOST


def test_an_append_that_an_edit_turns_into_extend_ends_too():
    code = Code(
        in_a_cell("count_pairs", f"rows = [0]\nrows.append(islice(rows, {2 * MOST}))\nreturn len(rows)")
    )
    (edit,) = [each for each in edits_of(code, code.tree, {}) if each.id == "wrong-function"]
    assert code.build([edit], {"islice": islice})([]) == 1 + MOST


def test_a_mutant_of_any_solution_gets_a_verdict_and_always_the_same():
    rng = random.Random(0)
    for name in rng.sample(list(course().notebooks), 10):
        _, source = rng.choice(list(mutants(sources.solved(name))))
        first, second = (judge(UNTAUGHT, name, in_a_cell(name, source)) for _ in range(2))
        assert (first.status, first.mistake, first.notes) == (second.status, second.mistake, second.notes)


def test_a_step_inside_another_answer_is_not_called_missing():
    source = "for j in neighbours:\n    W, W_out, E = sgd_step(W, W_out, [centre], j, lr)\nreturn W, W_out, E"
    verdict = grade(in_a_cell("skip_gram_step", source, sgd_step=exercise("sgd_step").reference))
    assert verdict.status == "wrong" and "calls `" not in verdict.message
