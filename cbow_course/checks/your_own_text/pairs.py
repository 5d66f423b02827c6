"""count_pairs."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, combinations, pairwise

import numpy as np

from cbow_course.checks.common import words
from cbow_course.grading.exercise import Case, Exercise, Output, Trait
from cbow_course.reference import your_own_text as reference
from cbow_course.support.sections import section

SHORT = Trait(
    "fails-on-short-sentences",
    "a sentence has fewer than two tokens",
    "Such a sentence has no pair, and adds nothing to the counts.",
)


def pair_cases(rng: np.random.Generator) -> Iterator[Case]:
    drawn = " / ".join(" ".join(rng.choice(words(4), length)) for length in (9, 2, 14))
    for text in [
        "the dog saw",
        "a cat / a cat",
        "the dog saw the dog",
        "the dog saw a cat / cat saw the dog",
        "very very very wet",
        "a cat / dog /  / a tree",
        "cat",
        "in new_york city / 猫 爬 树",
        drawn,
    ]:
        sentences = [part.split() for part in text.split("/")]
        yield Case((sentences,), traits=(SHORT,) * (min(map(len, sentences)) < 2))


count_pairs = Exercise(
    reference.count_pairs,
    pair_cases,
    hints=[
        "Use two loops: one over the sentences, and inside it one over the pairs of a sentence.",
        "Make one empty `Counter()` before both loops. A tuple can be its key: `counts[a, b] += 1`.",
    ],
    reread=section("x4", "count-the-pairs"),
    outputs=[Output("the table of pairs")],
)


def counting(id: str, symptom: str, cause: str, *ways: Callable[[list[str]], Iterable[object]]) -> None:
    """Register mistakes that take the wrong pairs from each sentence."""
    for way in ways:
        count_pairs.mistake(id, symptom, cause)(
            lambda sentences, way=way: Counter(chain.from_iterable(map(way, sentences)))
        )


counting(
    "last-pair-missing",
    "the last pair of each sentence is missing",
    "A sentence of n tokens has n - 1 pairs. Check where your loop stops.",
    lambda s: pairwise(s[:-1]),
)
counting(
    "first-pair-missing",
    "the first pair of each sentence is missing",
    "The first pair starts at position 0.",
    lambda s: pairwise(s[1:]),
)
counting(
    "pairs-do-not-overlap",
    "every second pair is missing",
    "Pairs overlap: a token ends one pair and starts the next. Move on by one token, not two.",
    lambda s: zip(s[::2], s[1::2]),
)
counting(
    "pair-order-lost",
    "the two words of a pair are sorted",
    "Order matters: 'new york' is a phrase, and 'york new' is not.",
    lambda s: (tuple(sorted(pair)) for pair in pairwise(s)),
)
counting(
    "pair-reversed",
    "each pair is the wrong way round",
    "The key is (a, b), where a comes first in the sentence.",
    lambda s: ((b, a) for a, b in pairwise(s)),
)
counting(
    "pairs-wrap-around",
    "the last token of a sentence is paired with its first",
    "Nothing comes before position 0 or after the end. In Python, index -1 is the last token.",
    lambda s: pairwise(s[-1:] + s),
)
counting(
    "pairs-at-any-distance",
    "words are paired also when others stand between them",
    "Only direct neighbours make a pair.",
    lambda s: combinations(s, 2),
)
counting(
    "strings-for-tuples",
    "the keys are strings",
    "Each key must be a tuple of two words, so that we can look up each word's own count later.",
    lambda s: map("_".join, pairwise(s)),
    lambda s: map(" ".join, pairwise(s)),
)
counting(
    "once-per-sentence",
    "a pair that occurs twice in one sentence is counted once",
    "Every occurrence counts. A set, or `=` in place of `+=`, loses the repeats.",
    lambda s: set(pairwise(s)),
)

count_pairs.mistake(
    "pairs-cross-sentences",
    "the last token of one sentence is paired with the first of the next",
    "A phrase stays inside its sentence. Take the pairs of each sentence separately.",
)(lambda sentences: Counter(pairwise(chain.from_iterable(sentences))))

count_pairs.mistake(
    "first-sentence-only",
    "only the first sentence is counted",
    "Every sentence adds its pairs to the same counts.",
)(lambda sentences: Counter(pairwise(sentences[0])))

count_pairs.mistake(
    "last-sentence-only",
    "only the last sentence is counted",
    "Every sentence adds its pairs to the same counts.",
)(lambda sentences: Counter(pairwise(sentences[-1])))

count_pairs.mistake(
    "counts-stay-at-one",
    "every count is 1",
    "A pair that was seen before must add 1 to its count.",
)(lambda sentences: dict.fromkeys(reference.count_pairs(sentences), 1))

count_pairs.mistake(
    "counts-replaced",
    "a later sentence replaces the counts of an earlier one",
    "`update` adds counts in a Counter, but in a plain dict it replaces them.",
)(lambda sentences: {pair: n for sentence in sentences for pair, n in Counter(pairwise(sentence)).items()})
