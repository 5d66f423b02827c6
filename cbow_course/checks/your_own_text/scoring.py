"""chance_count and phrase_score."""

from collections.abc import Iterator

import numpy as np

from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.reference import your_own_text as reference
from cbow_course.support.sections import section


def chance_cases(rng: np.random.Generator) -> Iterator[Case]:
    drawn = (*rng.integers(20, 400, 2).tolist(), int(rng.integers(1000, 2000)))
    for a, b, total in [(20, 30, 100), (5, 2, 40), (1, 1, 8), (50, 50, 400), drawn, (9000, 7001, 2_000_000)]:
        yield Case((a, b, total), sizes={"total": total, "count_a": a, "count_b": b})


chance_count = Exercise(
    reference.chance_count,
    chance_cases,
    hints=[
        "Pick one place in the shuffled text. How likely is *a* there? How likely is *b* at the next place?",
        "Multiply those two shares, for the probability of the pair at one place. There are $T$ places.",
    ],
    reread=section("x4", "what-chance-would-give"),
    outputs=[Output("the expected count")],
)

chance_count.mistake(
    "probability-for-count",
    "this is the probability of the pair at one place",
    "That is the right first step. The text has T places, and each of them has this chance.",
)(lambda a, b, total: a / total * b / total)

chance_count.mistake(
    "counts-for-shares",
    "the two counts are multiplied as they are",
    "Only a share of the tokens after a will be b. A share is a count divided by the number of tokens.",
)(lambda a, b, total: a * b)

added = chance_count.mistake(
    "added-for-multiplied",
    "the two words' numbers are added",
    "The pair needs a here AND b next. For independent events, 'and' multiplies the probabilities.",
)
added(lambda a, b, total: a + b)
added(lambda a, b, total: (a + b) / total)

chance_count.mistake(
    "both-orders-counted",
    "the result is twice as large as it should be",
    "Only a followed by b counts. The other order is a different pair.",
)(lambda a, b, total: 2 * a * b / total)

exact = chance_count.mistake(
    "one-place-fewer",
    "this uses T - 1 in one place",
    "True, the last token starts no pair. But the lesson takes T for both the places and the shares.",
)
exact(lambda a, b, total: a * b * (total - 1) / total**2)
exact(lambda a, b, total: a * b / (total - 1))

chance_count.mistake(
    "rounded-down",
    "the result is cut to a whole number",
    "An expected count is an average, and is often far below 1. Divide with /, not //.",
)(lambda a, b, total: a * b // total)


def score_cases(rng: np.random.Generator) -> Iterator[Case]:
    for ab, a, b, total, delta in [
        (8, 10, 20, 1000, 3),
        (6, 9, 40, 500, 0),
        (1, 1, 1, 60, 0),
        (2, 7, 3, 90, 5),
        (5, 12, 12, 300, 5),
        (4, 30, 6, 200, 0.5),
        (*sorted(rng.integers(10, 300, 3).tolist()), 5000, 2),
        (30_000, 110_000, 170_000, 2_000_000, 5),
    ]:
        yield Case((ab, a, b, total, delta), sizes={"total": total, "count_a": a, "count_b": b})


phrase_score = Exercise(
    reference.phrase_score,
    score_cases,
    hints=[
        "The bottom of the fraction is your `chance_count`.",
        "Take the discount from the pair's count first, in brackets. Then divide.",
    ],
    reread=section("x4", "score-a-pair"),
    outputs=[Output("the score")],
)

phrase_score.mistake(
    "score-without-total",
    "this is the score as the paper prints it, without the factor T",
    "It puts the pairs in the same order. But our thresholds are multiples of chance, so they need T.",
)(lambda ab, a, b, total, delta: (ab - delta) / (a * b))

phrase_score.mistake(
    "discount-missing",
    "delta has no effect",
    "Without the discount, two rare words that meet once get the highest score of all.",
)(lambda ab, a, b, total, delta: ab * total / (a * b))

phrase_score.mistake(
    "discount-added",
    "delta raises the score",
    "The discount must count against a pair, so it is subtracted.",
)(lambda ab, a, b, total, delta: (ab + delta) * total / (a * b))

phrase_score.mistake(
    "discount-fixed",
    "the discount is always 5",
    "Use the argument delta, not a number of your own.",
)(lambda ab, a, b, total, delta: (ab - 5) * total / (a * b))

late = phrase_score.mistake(
    "discount-too-late",
    "delta is subtracted at the wrong moment",
    "The discount comes off the pair's count, before anything is multiplied or divided.",
)
late(lambda ab, a, b, total, delta: ab * total / (a * b) - delta)
late(lambda ab, a, b, total, delta: (ab * total - delta) / (a * b))

phrase_score.mistake(
    "missing-brackets",
    "only delta is divided by the chance count",
    "Python divides before it subtracts. Put the whole top of the fraction in brackets.",
)(lambda ab, a, b, total, delta: ab - delta * total / (a * b))

phrase_score.mistake(
    "missing-brackets",
    "the score is multiplied by count_b, not divided by it",
    "Python reads p / q * r as (p / q) * r. Put the whole bottom of the fraction in brackets.",
)(lambda ab, a, b, total, delta: (ab - delta) * total / a * b)

phrase_score.mistake(
    "divided-by-total",
    "the score is divided by T, not multiplied by it",
    "The chance count has T below the line, so dividing by the chance count brings T above it.",
)(lambda ab, a, b, total, delta: (ab - delta) / (a * b) / total)

phrase_score.mistake(
    "score-clipped",
    "a negative score becomes 0",
    "That would do no harm, but the exercise asks for the formula as it stands.",
)(lambda ab, a, b, total, delta: max(0, ab - delta) * total / (a * b))

phrase_score.mistake(
    "added-for-multiplied",
    "the two words' counts are added",
    "The chance count comes from the product of the two counts.",
)(lambda ab, a, b, total, delta: (ab - delta) * total / (a + b))

phrase_score.mistake(
    "discount-from-share",
    "delta is taken from the pair's share, not from its count",
    "delta is a number of occurrences. Subtract it before you divide the count by T.",
)(lambda ab, a, b, total, delta: (ab / total - delta) * total**2 / (a * b))

phrase_score.mistake(
    "missing-brackets",
    "the score is divided by count_a and by T, and multiplied by count_b",
    "Python reads p / q * r / s from left to right. Put the whole bottom of the fraction in brackets.",
)(lambda ab, a, b, total, delta: (ab - delta) / a * b / total)
