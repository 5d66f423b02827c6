"""shuffled_batches. Any random order is right, so the check looks at what the batches hold."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from cbow_course.arrays import Ids
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Answer, Case, Exercise, Output, Wrong
from cbow_course.language import _
from cbow_course.reference import training as reference
from cbow_course.support.sections import section


def shuffling_cases(rng: np.random.Generator) -> Iterator[Case]:
    for M, B in [(5, 2), (6, 3), (3, 1), (2, 5), (4, 4), (1, 1), (47, 10), (60, 12)]:
        yield Case((M, B, np.random.default_rng(rng.integers(2**32))))


def one_epoch(answer: Answer, M: int, B: int, rng: np.random.Generator) -> list[Ids]:
    result = answer(M, B, rng)
    if result is None:
        raise Wrong(
            "returns-none", _("it returns None"), _("Hand out the batches with `yield`, or return a list.")
        )
    batches = [np.array(rows) for rows in islice(result, 2 * M + 2)]
    if any(rows.ndim != 1 or (rows.size and rows.dtype.kind not in "iu") for rows in batches):
        cause = _(
            "Each batch is an array of row numbers. `return` in place of `yield` gives one batch, not all."
        )
        raise Wrong("not-batches", _("its items are not arrays of whole numbers"), cause)
    return batches


def run_shuffling(answer: Answer, M: int, B: int, rng: np.random.Generator) -> Any:
    batches = one_epoch(answer, M, B, rng)
    sizes, used = [len(rows) for rows in batches], [row for rows in batches for row in rows]
    if len(set(used)) < len(used):
        cause = _("An epoch uses every example once. Shuffle once, then cut pieces that do not overlap.")
        raise Wrong("rows-repeated", _("a row number comes more than once"), cause)
    if sizes != sorted(sizes, reverse=True) and all(sizes):  # as when only the batches are shuffled
        refuse_neighbours(one_epoch(answer, 200, 20, rng))
    return sizes, sum(row in used for row in range(M))


def refuse_neighbours(batches: list[Ids]) -> None:
    if all(np.ptp(rows) == 19 for rows in batches):
        cause = _("Shuffle all the row numbers first, and cut the shuffled array.")
        raise Wrong("not-shuffled", _("each batch holds rows that are neighbours in the text"), cause)


def probe_order(answer: Answer) -> None:
    """With 200 rows, no right answer meets one of these coincidences."""
    rng = np.random.default_rng(0)
    first, second = (one_epoch(answer, 200, 20, rng) for _ in range(2))
    refuse_neighbours(first)
    if np.array_equal(first, second) or not np.array_equal(
        first, one_epoch(answer, 200, 20, np.random.default_rng(0))
    ):
        cause = _("Draw from the argument rng, not from np.random or a generator of your own.")
        raise Wrong("rng-not-used", _("the order does not come from rng"), cause)


shuffled_batches = Exercise(
    reference.shuffled_batches,
    shuffling_cases,
    hints=[
        "Shuffle once with `rng.permutation(M)`. Then cut that array into slices.",
        "`range(0, M, B)` gives the start of each slice. A slice may reach past the end of an array.",
    ],
    reread=section("08", "shuffle-and-cut"),
    outputs=[Output("the list of batch sizes"), Output("the number of rows used")],
    run=run_shuffling,
    probe=probe_order,
)


def cut(order: Ids, starts: Iterable[int], B: int) -> list[Ids]:
    return [order[start : start + B] for start in starts]


shuffled_batches.mistake(*usual("last-batch-dropped"))(
    lambda M, B, rng: cut(rng.permutation(M), range(0, M // B * B, B), B)
)

shuffled_batches.mistake(
    "stops-one-batch-early",
    "the last batch is missing, even when it is full",
    "range stops before its end, so the starts must run up to M. A slice may reach past the end of an array.",
)(lambda M, B, rng: cut(rng.permutation(M), range(0, M - B, B), B))

shuffled_batches.mistake(
    "empty-last-batch",
    "there is an empty batch at the end when B divides M",
    "One more batch is needed only if some rows are left over.",
)(lambda M, B, rng: cut(rng.permutation(M), range(0, M + 1, B), B))

shuffled_batches.mistake(
    "size-read-as-count",
    "it makes B batches",
    "B is the number of rows in one batch, not the number of batches.",
)(lambda M, B, rng: np.array_split(rng.permutation(M), B))

shuffled_batches.mistake(
    "only-first-batch",
    "it gives only the first batch",
    "It needs a loop over the batches, with `yield` inside it or `return` after it.",
)(lambda M, B, rng: [rng.permutation(M)[:B]])

shuffled_batches.mistake(
    "rows-spread-evenly",
    "the rows are spread evenly over the batches",
    "Each batch but the last has B rows. Given a number of pieces, np.array_split evens them out.",
)(lambda M, B, rng: np.array_split(rng.permutation(M), -(-M // B)))
