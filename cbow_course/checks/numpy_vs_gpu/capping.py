"""`capped_step`: a batch step in which a frequent word makes only a part of its move."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from cbow_course.arrays import Ids, Mask, Matrix, Vector
from cbow_course.checks.common import spell, weights, words
from cbow_course.checks.steps.in_place import add_step_on_copies, run_step
from cbow_course.grading.exercise import Answer, Case, Exercise, Output, Trait
from cbow_course.language import _
from cbow_course.reference import numpy_vs_gpu as reference
from cbow_course.reference.training import batch_step
from cbow_course.support.sections import section

PADDING = Trait(
    "fails-with-padding",
    "the batch has padding",
    "Where the mask is False there is no word. Such a position may hold any id, and is not counted.",
)
LAST_WORD_ABSENT = Trait(
    "fails-when-last-word-is-absent",
    "the last word of the vocabulary is missing from the contexts or from the targets",
    "You need V counts. np.bincount stops at the highest id that it sees, unless you give it minlength.",
)


def cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(V: int, N: int, contexts: Any, mask: Any, targets: Any, cap: float) -> Case:
        contexts, targets = np.array(contexts), np.array(targets)
        mask = np.broadcast_to(np.array(mask, dtype=bool), contexts.shape).copy()
        spelled = ", ".join(spell(row[real]) for row, real in zip(contexts, mask))
        traits = {PADDING: not mask.all(), LAST_WORD_ABSENT: min(contexts[mask].max(), targets.max()) < V - 1}
        return Case(
            (*weights(rng, V, N), contexts, mask, targets, 0.7, cap),
            about=_("contexts {spelled}, targets {targets} and cap {cap}").format(
                spelled=spelled, targets=spell(targets), cap=cap
            ),
            sizes={"B": len(targets), "lr": 0.7, "cap": cap},
            traits=tuple(trait for trait, present in traits.items() if present),
            words=words(V),
        )

    yield case(3, 2, [[1, 0], [1, 2], [1, 0], [1, 2]], True, [2, 2, 0, 2], 2)
    yield case(3, 3, [[1, 1], [1, 2], [0, 2]], True, [2, 0, 0], 1)  # square, for a wrong axis
    yield case(5, 2, [[1, 4, 1], [4, 1, 0], [4, 1, 1]], [[1, 0, 1], [0, 1, 0], [1, 1, 1]], [4, 4, 4], 2)
    yield case(6, 4, [[1, 3, 1]], True, [2], 1)
    yield case(5, 3, [[0, 2], [2, 3]], True, [1, 1], 5)  # nothing is capped
    mask = rng.random((12, 5)) < 0.7
    mask[range(12), rng.integers(5, size=12)] = True
    yield case(7, 4, rng.integers(6, size=(12, 5)), mask, rng.integers(4, size=12), 2.5)


def run(answer: Answer, W: Matrix, W_out: Matrix, *rest: Any) -> Any:
    results = run_step(reference.capped_step, answer, W, W_out, *rest)
    return None if results[2] is None else results


capped_step = Exercise(
    reference.capped_step,
    cases,
    hints=[
        "Let `batch_step` work on copies. The difference between a copy and its original is the full move.",
        "`np.bincount(ids, minlength=V)` counts ids, and `contexts[mask]` holds only the real words. "
        "You need one set of counts for `W`, and another for `W_out`.",
        "Turn the counts into V factors, of which none is above 1. They multiply the rows of the move of "
        "`W`, so they need `[:, None]` there, and the columns of the move of `W_out`. Add with `+=`.",
    ],
    reread=section("11", "cap-the-count"),
    outputs=(Output("W", start=0, word_axis=0), Output("W_out", start=1, word_axis=1), Output("E")),
    run=run,
    in_place=(0, 1),
    by_name=["cap"],
    tolerance=1e-5,
)


def step(
    W: Matrix,
    W_out: Matrix,
    contexts: Ids,
    mask: Mask,
    targets: Ids,
    lr: float,
    cap: float,
    factor: Callable[[Vector, float], Vector] = lambda n, cap: cap / np.maximum(n, cap),
    counted: Callable[[Ids, Mask, Ids], Any] = lambda contexts, mask, targets: (contexts[mask], targets),
    out_axis: int = 1,
    scales_weights: bool = False,
) -> float:
    """The solution, with one part replaced. `counted` gives the ids to count for W and for W_out."""
    moved, moved_out = W.copy(), W_out.copy()
    E = batch_step(moved, moved_out, contexts, mask, targets, lr)
    counts = (np.bincount(ids, minlength=len(W)) for ids in counted(contexts, mask, targets))
    for old, new, n, axis in zip((W, W_out), (moved, moved_out), counts, (0, out_axis)):
        factors = np.expand_dims(factor(n, cap), 1 - axis)
        old[:] = factors * new if scales_weights else old + factors * (new - old)
    return E


def mistake(id: str, symptom: str, cause: str, **change: Any) -> None:
    capped_step.mistake(id, symptom, cause)(partial(step, **change))


mistake(
    "nothing-capped",
    "every word makes its full move",
    "A word above the cap makes only a part of its move, in the arrays that you were given.",
    factor=lambda n, cap: np.ones(len(n)),
)
mistake(
    "not-clipped",
    "a word below the cap moves further than in batch_step",
    "cap / n is above 1 for a rare word. The factor may shorten a move, but never lengthen it.",
    factor=lambda n, cap: cap / np.where(n > 0, n, cap),
)
mistake(
    "mean-for-capped",
    "a word above the cap moves as if it occurred once",
    "1 / n leaves one example's worth of the move. The cap allows `cap` examples' worth.",
    factor=lambda n, cap: np.where(n > cap, 1 / np.maximum(n, 1), 1),
)
mistake(
    "absent-words-frozen",
    "the output vector of a word that is no target does not move",
    "Equation (6) moves every column of W_out. A count of 0 is below the cap, so its factor is 1.",
    factor=lambda n, cap: np.minimum(n, cap) / np.maximum(n, 1),
)
mistake(
    "one-factor-for-all",
    "all words are slowed down as much as the most frequent one",
    "That is only a smaller learning rate. Each word has its own count, and so its own factor.",
    factor=lambda n, cap: np.full(len(n), cap / max(n.max(), cap)),
)
mistake(
    "padding-counted",
    "padding is counted as words",
    "Where the mask is False there is no word, whatever id stands there.",
    counted=lambda contexts, mask, targets: (contexts.ravel(), targets),
)
mistake(
    "repeats-counted-once",
    "a word that occurs twice in one context is counted once",
    "n counts positions, not examples. Each position adds a gradient to the row.",
    counted=lambda contexts, mask, targets: (
        np.concatenate([np.unique(row[real]) for row, real in zip(contexts, mask)]),
        targets,
    ),
)
mistake(
    "output-not-capped",
    "the output vectors make their full move",
    "A frequent target adds many gradients to its column of W_out, so the columns need a cap too.",
    counted=lambda contexts, mask, targets: (contexts[mask], targets[:0]),
)
mistake(
    "context-counts-for-output",
    "the output vectors are capped by the counts of the context words",
    "A column of W_out has its own count: how often its word is a target.",
    counted=lambda contexts, mask, targets: (contexts[mask], contexts[mask]),
)
mistake(
    "wrong-axis",
    "the factors multiply the rows of W_out",
    "A word's output vector is a column of W_out, so each factor belongs to one column.",
    out_axis=0,
)
mistake(
    "weights-scaled",
    "the factor shrinks the vector itself, not its move",
    "The new vector is the old vector plus a part of the move. The old vector keeps its size.",
    scales_weights=True,
)
add_step_on_copies(capped_step)
