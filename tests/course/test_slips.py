"""A card points at the code that is there, and guesses at none that is not."""

import cProfile
import re

import pytest
from test_causes import in_a_cell

from cbow_course import grade
from cbow_course.catalog import course, exercise

COPY = "new = W.copy()\nfor c in context:\n    new[c] -= lr * EH / len(context)\n"
STEP = """new_W, new_W_out, E = W.copy(), W_out.copy(), 0
h, ids = W[context].mean(axis=0), np.append(target, negatives)
t = np.arange(len(ids)) == 0
u = h @ W_out[:, ids]
e = sigmoid(u) - t
np.add.at(new_W_out.T, ids, -lr * np.outer(e, h))
for c in context:
    W[c] -= lr * W_out[:, ids] @ e / len(context)
return new_W, new_W_out, np.logaddexp(0, np.where(t, -u, u)).sum()"""
DIFFERENCES = """g = np.zeros(x.shape)
for i in np.ndindex(x.shape):
    d = np.zeros(x.shape)
    d[i] = eps
    up = (f(x + d) - f(x)) / eps
    down = (f(x) - f(x - d)) / eps
    g[i] = (up - down) / 2
return g"""
NDITER = """g, it = np.zeros(x.shape), np.nditer(x, flags=["multi_index"])
while not it.finished:
    d = np.zeros(x.shape)
    d[it.multi_index] = eps
    g[it.multi_index] = (f(x + d) + f(x - d)) / (2 * eps)
    it.iternext()
return g"""
PAIRS = """found = []
for i, j in np.ndindex(len(ids), len(ids)):
    if i != j and abs(i - j) <= radii[j] and (ids[i], ids[j]) not in found:
        found.append((ids[i], ids[j]))
return found"""
SHIFTED = "m = max(u_O, u_1, u_2)\nreturn -u_O + log(exp(u_O - m) + exp(u_1 - m) + exp(u_2 - m))"
DIVIDE = """n = np.linalg.norm(vectors, axis=1, keepdims=True)
return np.divide(vectors, n, out=np.zeros_like(vectors), where=n != 0)"""
HELPER = "one = 1\ndef d(s):\n    return s * (1 - s)\nreturn (s_O - 1) * d(s_O), s_n * d(s_n)"
REJOINING = """out = []
for token in sentence:
    if out and (out[-1].split("_")[-1], token) in phrases:
        out[-1] += "_" + token
    else:
        out.append(token)
return out"""
FLAT = """V, N = matrix.shape
np.add.at(matrix.ravel(), (ids[..., None] * V + np.arange(N)).ravel(), rows.ravel())"""
ITSELF = """U = unit_rows(vectors)
sims = U @ U[index]
ranking = np.argsort(sims)[::-1]
return ranking[:k]"""
TIMING = (
    "step()\nwait()\nt = clock()\nfor _ in range(repeats):\n    step()\nwait\nreturn (clock() - t) / repeats"
)


def card(name, source):
    return grade(in_a_cell(name, source), name)


@pytest.mark.parametrize(
    ("name", "source", "mistake", "line"),
    [
        ("update_input", COPY + "    return new", "only-first-word-moves", "line 5: `return new`"),
        ("update_input", COPY + "return W", "input-vectors-not-updated", "computed, in `new`"),
        ("seconds_per_step", TIMING, "never-waits", "`wait` is named, but not called"),
        ("words_per_second", "return (ids > 0).sum() * epochs / seconds", "word-zero-left-out", "`ids > 0`"),
    ],
)
def test_a_known_mistake_that_comes_from_a_slip_keeps_its_id_and_gets_its_line(name, source, mistake, line):
    verdict = card(name, source)
    assert verdict.mistake == mistake and line in verdict.message, verdict.message


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("update_input", "new = W.copy()\nnew[context[0]] -= lr * EH / len(context)\nreturn new"),
        ("hidden_error", "return np.average(W_out * e, axis=1)"),  # a factor len(e) would pass too
    ],
)
def test_a_known_mistake_that_comes_from_an_idea_blames_no_line(name, source):
    verdict = card(name, source)
    assert verdict.mistake in {each.id for each in exercise(name).mistakes}
    assert not re.search("See line|loop", verdict.message), verdict.message


def test_no_known_mistake_guesses_at_a_slip_that_the_grader_can_prove():
    causes = {each.cause for name in course().notebooks for each in exercise(name).mistakes}
    assert not [each for each in causes if re.search(r"Look for (a )?(`?return|=)|Usually", each)]


@pytest.mark.parametrize(
    ("name", "source", "true", "false"),
    [
        ("input_weight_slope", "return -EH_i / (C - 1)", "`C - 1` is off by one", "complement"),
        ("negative_sampling_step", STEP, "`W` is the wrong variable in `W[c]`", "`copy` does not"),
        ("numerical_gradient", DIFFERENCES, "the sign before `down`", "gradient: the two sides"),
        ("numerical_gradient", NDITER, "line 6", "Iterator"),
        ("two_path_slope", "return 3 * (2 * x / (x**2 + 1))", "has no `log`", "right so far"),
        ("shared_word_gradient", "C = 3\nreturn EH_1 / C + EH_2 / C", "lacks the factor `2`", "wrong number"),
        ("wrong_sign_loss", "u, Z = 0.1514, 7.7317\nreturn -u - np.log10(Z)", "line 2", "Z` has"),
        ("skip_gram_pairs", PAIRS, "neighbour's radius", "order"),
        (
            "words_per_second",
            "n = (ids >= 0).sum()\nt = epochs * seconds\nreturn n / t",
            "line 3",
            "operator",
        ),
        ("hidden_error", "return np.array([x * W_out[:, j] for j, x in enumerate(e)])", "not added", "more"),
        ("window_score_slope", "a = n_j * (y_j - 1)\nb = y_j\nreturn a + b", "argument `C`", "not belong"),
        ("loss_from_scores", SHIFTED, "lacks a term with `m`", "not belong"),
        ("unit_rows", DIVIDE, "stays an integer array", "not belong"),
        ("sampled_slopes", "return 1 / s_O * s_O * (1 - s_O), 1 / (1 - s_n)", "wrong sign", "two sides"),
        ("sampled_slopes", HELPER, "should not be used at all", "has the wrong value"),
        ("score_slope", "return (y_j - t_j) * y_j * (1 - y_j)", "factor `y_j*(1 - y_j)`", "y_j - 1"),
        ("cat_hidden", "return [1 / (1 + exp(-z)) for z in (-0.491, -0.23, 0.065)]", "wrong", "wrong number"),
        ("join_phrases", REJOINING, "new_york_city", "wrong number"),
        ("add_flat", FLAT, "`V` is the wrong variable", "line 2"),
        ("nearest", ITSELF, "its own neighbour", "factor"),
        ("chance_in_window", "return (R - d) / (R + 1)", "`R + 1` is off by one", "a term with `1`"),
        ("tokenize", "return re.findall(r'\\W+', text.lower())", r'`r"\W+"`', r"\\W"),
        (
            "relevance_error",
            "m = np.sum(a * g)\nreturn a * (m - g)",
            "error: the two sides",
            "error: `np.sum",
        ),
        (
            "turn_loss_and_slope",
            "s = 1 / (1 + exp(-u))\nreturn t * log(s) + (1 - t) * log(1 - s), s - (1 - t)",
            "The size is right",
            "with that mended",
        ),
        (
            "nearest",
            "U = unit_rows(vectors)\ns = U @ U[index]\ns[index] = np.inf\nreturn np.argsort(-s)[:k]",
            "`np.inf` has the wrong sign",
            "replaces",
        ),
        (
            "paired_interval",
            "d = np.asarray(b) - np.asarray(a)\nh = k * d.std(ddof=1)\nreturn d.mean() - h, d.mean() + h",
            "wrong way round",
            "bracket",
        ),
        (
            "build_vocabulary",
            "n, ids = Counter(tokens), {}\nfor w in sorted(n):\n    f = 100 * n[w] / len(tokens)\n"
            "    if f >= min_count:\n        ids[w] = len(ids)\nreturn ids",
            "has the wrong value",
            "fixed number",
        ),
        (
            "sigmoid",
            "u = np.asarray(u, float)\ns = np.zeros_like(u)\nup = u >= 0\n"
            "s[up] = 1 / (1 + np.exp(-u[up]))\nreturn s",
            "one of the two outcomes",
            "exponential",
        ),
        (
            "shared_gradients",
            "from scipy.special import expit as sigmoid\n"
            "e = sigmoid((H * R).sum(axis=-1, keepdims=True))\nD = sigmoid(H @ Z.mT)\n"
            "return e * R + D @ Z, e * H, D.mT @ H",
            "lacks a term",
            "minus",
        ),
        (
            "loop_hidden",
            "h = W[context[0]]\nfor c in context[1:]:\n    h += W[c]\nreturn h / len(context)",
            "changed in place",
            "it fails only",
        ),
        (
            "skip_gram_pairs",
            "n = range(len(ids))\n"
            "return [(ids[i], ids[j]) for i in n for j in n if 0 < abs(i - j) <= radii[i] // 2]",
            "dividing by `2`",
            "ever added",
        ),
        (
            "climbed_probability",
            "a, b = exp(-0.151), 6.872\nreturn a, a + b, a / b",
            "`b` in `a / b` lacks a term",
            "only",
        ),
        ("cat_and_dog_after_step", "cat = -0.2966 / 2\ndog = 0\nreturn cat, dog", "step after it", "hold"),
        ("noise_distribution", "p = np.power(counts, 0.75)\nreturn p / np.sum(counts)", "is fixed", "factor"),
        (
            "one_pass_or_two",
            "cat = [2, 4, -5]\ntree = [2, 4, 3]\nmiddle = [(c + t) / 2 for c, t in zip(cat, tree)]\n"
            "first = lambda u: exp(u[0]) / sum(map(exp, u))\nonce = first(middle)\n"
            "return once, (first(cat) + first(tree)) / 2",
            "line 3",
            "`sum(map",
        ),
        (
            "skip_gram_pairs",
            "n = range(len(ids))\n"
            "return [(ids[i], ids[j]) for i in n for j in n if 0 < abs(i - j) < radii[i]]",
            "`abs(i - j) < radii[i]` is wrong",
            "`0 < abs",
        ),
        ("score_slope", "err = y_j = t_j\nreturn err", "the second `=`", "wrong variable"),
        ("score_slope", "return (t_j - y_j) * y_j * (1 - y_j)", "does not belong", "extra factor"),
        (
            "nearest",
            "U = unit_rows(vectors)\nreturn np.argsort(U @ U[index])[::-1][:k]",
            "its own neighbour",
            "minus",
        ),
        ("softmax", "return np.exp(u - u.max())", "do not add up to 1", "fraction"),
        ("hidden_error", "terms = W_out * e\nreturn terms.mean(axis=0)", "wrong axis", "line 2"),
        ("dense", "return (X[:, :, None] * A + b).sum(axis=1)", "times too much", "divided"),
        (
            "attention_weights",
            "S = Q @ K.mT / np.sqrt(Q.shape[-1])\nflat = S.reshape(-1, S.shape[-1])\nreturn softmax(flat)",
            "a step after it is missing",
            "does not belong",
        ),
        ("input_weight_slope", "a = EH_i / C\nb = 1 / C\nreturn a * b", "line 2", "\n  In `1 / C`"),
        ("repeated_word_slope", "share = (1 / C) ** n\nreturn -EH_i * share", "is `-C", "wrong sign"),
        (
            "turn_loss_and_slope",
            "s = 1 / (1 + exp(-u))\nreturn t * log(s) + (1 - t) * log(1 - s), (s - t) * s * (1 - s)",
            "the loss has the wrong sign",
            "There is more",
        ),
        ("softmax", "return np.exp(u) / np.exp(u).sum(axis=0)", "exp that overflows", "may not be all"),
        ("softmax", "return np.exp(u) / np.exp(u).sum(-1)", "fails for another reason", "may not be all"),
        ("tokenize", "return re.split(r'\\W+', text)", "fails for another reason", "may not be all"),
    ],
)
def test_a_card_blames_the_faulty_code(name, source, true, false):
    message = card(name, source).message
    assert true in message and false not in message, message


def test_the_id_does_not_follow_the_order_of_the_card():
    verdict = card("relevance_error", "m = np.sum(a * g)\nreturn a * (m - g)")
    assert verdict.mistake == "missing-option" and "the two sides" in verdict.symptom


def test_the_card_shows_the_output_that_its_cause_is_about():
    verdict = card(
        "loss_of_climbed", "ours = -np.log10(0.1144)\nblind = -np.log10(0.125)\nreturn ours, blind"
    )
    assert "line 3" in verdict.message and "equal probabilities:" in verdict.evidence, verdict.message


def test_a_card_comes_under_a_profiler_too():
    with cProfile.Profile():
        verdict = card("hidden_layer", "return W[context].sum(axis=0) / (len(context) + 1)")
    assert "off by one" in verdict.symptom
