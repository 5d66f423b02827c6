"""What lessons 08 and 09 say about the trained model. They share a file, so that it is trained once."""

import ast
import re
from collections import Counter
from functools import partial

import numpy as np
import pytest
from test_released_notebooks import code_in

from cbow_course import grade
from cbow_course.catalog import lesson_of
from cbow_course.corpus.speeches import load_speeches
from cbow_course.evaluation import lesson_vectors
from cbow_course.evaluation.amount_of_text import ASKED, MEASURED
from cbow_course.evaluation.analogies import score_analogies
from cbow_course.evaluation.questions import google_file
from cbow_course.plots.exploring import ARROWS
from cbow_course.reference import exploring_vectors as reference
from cbow_course.reference.exploring_vectors import cosine, nearest, unit_rows
from cbow_course.reference.training import keep_probability
from cbow_course.training.evaluation import mean_loss, unigram_loss
from cbow_course.training.examples import make_examples
from cbow_course.training.recipe import LESSON, train_reference
from cbow_course.widgets.drift import word_paths

needs_gensim = pytest.mark.skipif(google_file() is None, reason="needs gensim")


@pytest.fixture(scope="module")
def reports():
    return []


@pytest.fixture(scope="module")
def model(reports, tmp_path_factory):
    """As lesson 09 gets it in a folder where lesson 08 has saved none."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("empty"))
        patch.setattr(lesson_vectors, "train_reference", partial(train_reference, on_report=reports.append))
        return lesson_vectors.load_or_train()


def test_the_starter_of_lesson_09_runs(model, blank, run_cells):
    """nbval runs the other starters. This one would train the same model again."""
    model.save(blank.path / "vectors.npz")
    outputs = [output for cell in run_cells(blank.path, *code_in(blank.file("nearest"))) for output in cell]
    assert [output for output in outputs if output.output_type == "error"] == []
    assert "Core course: 0 of" in outputs[-1].data["text/plain"]


def test_the_model_beats_both_baselines(model, reports):
    corpus = load_speeches()
    keep = keep_probability(corpus.counts, LESSON.t)
    training_text, held_out_text = corpus.split()
    examples = make_examples(training_text, LESSON.radius, keep, np.random.default_rng(0))
    held_out = make_examples(held_out_text, LESSON.radius, keep, np.random.default_rng(1))
    loss = mean_loss(model.W, model.W_out, held_out)
    assert np.exp(loss) < 1300 < 2000 < np.exp(unigram_loss(examples.targets, held_out.targets, 3000)) < 3000
    assert reports[-1].loss < loss
    second = len(reports) // LESSON.epochs
    before, after = reports[second - 4 : second - 1], reports[second + 1 : second + 4]
    assert max(report.loss for report in after) < min(report.loss for report in before) - 0.05


@pytest.fixture(scope="module")
def lesson(model):
    """The lesson's variables after its cells have run with the reference solutions."""
    text = lesson_of("nearest").source.read_text(encoding="utf-8")
    imports, *cells = re.findall(r"^```python.*?\n(.*?)^```", text, re.M | re.S)
    variables = dict(vars(reference))
    exec(imports, variables)
    variables.update(load_or_train=lambda: model, ready=lambda *_: True, progress=lambda: None)
    for cell in cells:
        exec(cell, variables)
    return type("Lesson", (), variables)


def neighbours(lesson, word, name="yours"):
    each = lesson.both[name]
    return {each.words[k] for k in nearest(each.vectors, each.words.index(word), 6)}


def test_the_four_arrows():
    a, b, c, d = (np.array(end) for end in ARROWS.values())
    assert (a @ b, a @ c, a @ d) == (4, 8, 0)
    assert cosine(a, b) > cosine(a, c)


def test_months_and_opposites_are_close(lesson):
    def between(first, second):
        return cosine(lesson.W[lesson.ids[first]], lesson.W[lesson.ids[second]])

    assert lesson.W.shape == (3000, 50)
    assert min(between("june", "april"), between("increase", "decrease")) > 0.35
    assert abs(between("june", "army")) < 0.25


def test_the_scale_of_a_cosine(lesson):
    june = lesson.ids["june"]
    trained, random = (np.sort(unit_rows(W) @ unit_rows(W)[june])[-6:-1] for W in (lesson.W, lesson.random_W))
    assert random[-2] > 0.4
    assert (trained > random).all()


def test_neighbours(lesson):
    months = "january february march april july august september october november december"
    assert neighbours(lesson, "june", "Wikipedia") <= set(months.split())
    assert neighbours(lesson, "june") >= {"ending", "30"} and neighbours(lesson, "june") & {"fiscal", "year"}
    for name in lesson.both:
        assert len(neighbours(lesson, "three", name) & {"two", "four", "five", "six", "seven", "eight"}) >= 2
        assert (
            len(neighbours(lesson, "france", name) & {"spain", "italy", "germany", "britain", "russia"}) >= 3
        )
        assert neighbours(lesson, "bank", name) & {"banks", "banking", "notes", "deposit"}
    assert not {"cat", "queen"} & set(lesson.ids)


def test_the_map_keeps_groups_together_and_loses_half_of_the_spread(lesson):
    flat = lesson.points @ lesson.directions[:2].T
    centres = flat.reshape(4, 5, 2).mean(axis=1)
    closest = np.linalg.norm(flat[:, None] - centres, axis=2).argmin(axis=1)
    assert (closest == np.repeat(range(4), 5)).sum() >= 17
    assert 0.4 < (flat**2).sum() / (lesson.points**2).sum() < 0.6


def test_what_the_explorer_shows(lesson):
    assert "dogs" in neighbours(lesson, "dog", "Wikipedia")
    assert lesson.solve(lesson.wikipedia, "cat", "cats", "dog") == "dogs"
    given = [lesson.wikipedia.words.index(word) for word in ("man", "king", "woman", "queen")]
    a, b, c, answer = unit_rows(lesson.wikipedia.vectors[given])
    assert cosine(answer, b - a + c) < 0.75


def test_the_topics_of_lesson_08_gather_on_its_map(lesson):
    text = lesson_of("batch_step").source.read_text(encoding="utf-8")
    topics = ast.literal_eval(re.search(r"^topics = (\{.*?\})", text, re.M | re.S)[1])
    (flat,) = word_paths(
        {0: lesson.model.W}, [lesson.ids[word] for topic in topics.values() for word in topic]
    )
    closest = np.linalg.norm(flat[:, None] - flat.reshape(3, 5, 2).mean(axis=1), axis=2).argmin(axis=1)
    assert closest.tolist() == np.repeat(range(3), 5).tolist()


def test_some_puzzles_are_solved_and_some_are_not(lesson):
    rows = [puzzle.split() for puzzle in lesson.puzzles]
    yours, theirs = (sum(lesson.solve(each, *abc) == d for *abc, d in rows) for each in lesson.both.values())
    assert 2 <= yours < theirs < len(rows)
    assert lesson.solve(lesson.wikipedia, "man", "king", "woman") == "queen"
    assert lesson.solve(lesson.wikipedia, "france", "paris", "italy") in ("milan", "turin")


@needs_gensim
def test_the_score_and_its_baselines(lesson):
    yours, wikipedia, inputs = lesson.results.values()
    assert 0.015 < len(yours.asked) / len(lesson.questions) < 0.025
    assert 0.16 < yours.accuracy < 0.24 and 0.62 < wikipedia.accuracy < 0.7
    for score, W, beats in [(yours, lesson.W, True), (inputs, lesson.model.W, False)]:
        assert (score.right > score_analogies(W, lesson.words, score.asked, offset=False).right) == beats


@needs_gensim
def test_the_curve_ends_at_the_score_of_the_shipped_vectors(lesson):
    score = score_analogies(lesson.wikipedia.vectors, lesson.wikipedia.words, lesson.questions)
    assert len(score.asked) == ASKED
    assert score.accuracy == pytest.approx(MEASURED[max(MEASURED)][0], abs=0.015)


@needs_gensim
def test_a_given_word_would_usually_win(lesson):
    units = unit_rows(lesson.W)
    a, b, c = np.array([[lesson.ids[word] for word in q[1:4]] for q in lesson.results["yours"].asked]).T
    winners = ((units[b] - units[a] + units[c]) @ units.T).argmax(axis=1)
    assert ((winners == b) | (winners == c)).mean() > 0.85


def test_bias(lesson, model):
    for male, female in lesson.pairs:
        assert model.counts[lesson.ids[male]] > 2 * model.counts[lesson.ids[female]]
    mean = {kind: np.mean([lesson.lean[word] for word in words]) for kind, words in lesson.kinds.items()}
    assert mean["offices"] < -0.08
    assert mean["family words"] > max(-0.05, mean["offices"] + 0.1)
    assert mean["countries"] > 0.05


def test_the_speeches_speak_of_her_government():
    corpus = load_speeches()
    following = corpus.ids[1:][corpus.ids[:-1] == corpus.words.index("her")]
    assert "government" in [corpus.words[k] for k, _ in Counter(following.tolist()).most_common(10)]


@pytest.mark.parametrize("order", [lambda x: np.argsort(-x), lambda x: np.argsort(x)[::-1]])
def test_dropping_the_first_result_is_named(order):
    def answer(vectors, index, k):
        units = unit_rows(vectors)
        return order(units @ units[index])[1 : k + 1]

    assert grade(answer, "nearest").mistake == "first-result-dropped"
