"""The check of `build_vocabulary`."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from cbow_course.checks.common import MORE_WORDS
from cbow_course.grading.exercise import Case, Exercise, Output, Trait
from cbow_course.language import _
from cbow_course.reference import text_to_examples as reference
from cbow_course.support.sections import section

RARE_WORDS = Trait(
    "fails-with-rare-words",
    "some word is seen fewer than min_count times",
    "Leave such words out first. Then number the words that remain, from 0 and without gaps.",
)
NOTHING_KEPT = Trait("fails-with-no-words-kept", "no word is kept", "Then the result is an empty dict.")


def vocabulary_cases(rng: np.random.Generator) -> Iterator[Case]:
    # Here the sorted order, the order of first sight and the order of the counts all differ.
    mixed = "the dog saw the cat the cat climbed a tree the dog saw a cat"
    drawn = rng.permutation(np.repeat(MORE_WORDS, rng.permutation(len(MORE_WORDS)) % 6 + 1))
    for text, min_count in [
        ("dog cat", 1),
        ("dog saw dog cat", 1),
        ("the cat the dog a dog the", 2),
        ("cat", 1),
        (mixed, 1),
        (mixed, 2),
        (mixed, 3),
        ("catch cat 猫 a 2013 cats zoo at", 1),
        ("dog cat dog", 3),
        ("", 1),
        (" ".join(drawn), 1),
        (" ".join(drawn), 5),
    ]:
        tokens = text.split()
        enough = [count >= min_count for count in Counter(tokens).values()]
        traits = (RARE_WORDS,) * (not all(enough)) + (NOTHING_KEPT,) * (not any(enough))
        yield Case(
            (tokens, min_count),
            about=_("the tokens of {text!r} and min_count {min_count}").format(
                text=text, min_count=min_count
            ),
            traits=traits,
        )


build_vocabulary = Exercise(
    reference.build_vocabulary,
    vocabulary_cases,
    hints=[
        "There are four steps, in this order: count the words, drop the rare ones, sort, number.",
        "A loop over `Counter(tokens)` visits each word once. Collect the words whose count is high enough.",
        "`enumerate(sorted(kept))` gives pairs of (id, word). Your dict needs them the other way round.",
    ],
    reread=section("05", "give-each-word-an-id"),
    outputs=(Output("the vocabulary"),),
)

Vocabulary = dict[str, int]


def kept(tokens: list[str], min_count: int) -> list[str]:
    """The words that belong in the vocabulary, in the order of first sight."""
    return [word for word, count in Counter(tokens).items() if count >= min_count]


def number(words: Iterable[str], start: int = 0) -> Vocabulary:
    return {word: index for index, word in enumerate(words, start)}


build_vocabulary.mistake(
    "greater-for-at-least",
    "words seen exactly min_count times are left out",
    "'At least min_count times' includes min_count itself. Check the comparison, and that a word's "
    "first occurrence counts as 1.",
)(lambda tokens, min_count: reference.build_vocabulary(tokens, min_count + 1))

build_vocabulary.mistake(
    "min-count-ignored",
    "rare words are kept",
    "A word belongs in the vocabulary only if it is seen at least min_count times.",
)(lambda tokens, min_count: reference.build_vocabulary(tokens, 1))

build_vocabulary.mistake(
    "counted-after-removing-repeats",
    "the vocabulary is empty when min_count is above 1",
    "Every word seems to have the count 1. Each occurrence in the full list of tokens must raise its "
    "word's count.",
)(lambda tokens, min_count: reference.build_vocabulary(list(set(tokens)), min_count))

build_vocabulary.mistake(
    "ids-start-at-one",
    "the ids start at 1",
    "An id is a row number of W, and rows are counted from 0.",
)(lambda tokens, min_count: number(sorted(kept(tokens, min_count)), start=1))


@build_vocabulary.mistake(
    "ids-have-gaps",
    "the ids have gaps where rare words were dropped",
    "W has exactly V rows, so the ids must be 0 to V - 1. Drop the rare words first, then number the rest.",
)
def ids_have_gaps(tokens: list[str], min_count: int) -> Vocabulary:
    everything = reference.build_vocabulary(tokens, 1)
    return {word: everything[word] for word in kept(tokens, min_count)}


build_vocabulary.mistake(
    "ids-in-order-of-first-sight",
    "the ids follow the order in which the words first appear",
    "A Counter or a dict remembers that order. The ids must follow the sorted order of the words.",
)(lambda tokens, min_count: number(kept(tokens, min_count)))


by_count = build_vocabulary.mistake(
    "ids-by-frequency",
    "the words are ordered by their counts",
    "Many libraries do that, but this course sorts the words alphabetically, whatever their counts.",
)
by_count(lambda tokens, least: number(sorted(kept(tokens, least), key=tokens.count, reverse=True)))
by_count(lambda tokens, least: number(sorted(sorted(kept(tokens, least)), key=tokens.count, reverse=True)))

from_set = build_vocabulary.mistake(
    "ids-from-a-set",
    "the ids follow the order of a set",
    "That order changes each time Python starts, so saved vectors would get the wrong words. "
    "Sort the words as the last step before you number them.",
)
from_set(lambda tokens, least: number(set(kept(tokens, least))))
from_set(lambda tokens, least: number(set(sorted(kept(tokens, least)))))  # noqa: C414
from_set(lambda tokens, least: number(word for word in set(tokens) if tokens.count(word) >= least))

positions = build_vocabulary.mistake(
    "ids-are-positions",
    "the ids are positions in a list that still has repeats",
    "Each word gets one id, and the ids are 0 to V - 1. Number the distinct words, not the tokens.",
)
positions(lambda tokens, least: {w: i for i, w in enumerate(tokens) if tokens.count(w) >= least})
positions(lambda tokens, least: {w: i for i, w in enumerate(sorted(tokens)) if tokens.count(w) >= least})
positions(lambda tokens, least: {w: tokens.index(w) for w in kept(tokens, least)})
positions(lambda tokens, least: number(w for w in tokens if tokens.count(w) >= least))
positions(lambda tokens, least: number(w for w in sorted(tokens) if tokens.count(w) >= least))

build_vocabulary.mistake(
    "counts-for-ids",
    "the dict holds each word's count, not its id",
    "The counts only decide which words stay. The id is the word's place in the sorted list of those words.",
)(lambda tokens, min_count: {word: tokens.count(word) for word in kept(tokens, min_count)})

build_vocabulary.mistake(
    "vocabulary-reversed",
    "the dict leads from ids to words",
    "We look a word up to find its id, so the words are the keys.",
)(lambda tokens, min_count: dict(enumerate(sorted(kept(tokens, min_count)))))

build_vocabulary.mistake(
    "equal-for-at-least",
    "only words seen exactly min_count times are kept",
    "'At least min_count times' includes every higher count too.",
)(lambda tokens, least: number(sorted(w for w in set(tokens) if tokens.count(w) == least)))

build_vocabulary.mistake(
    "counted-inside-words",
    "a word is also counted where it is part of a longer word",
    "In a string, 'a' is found inside 'cat'. Count whole items of the list of tokens.",
)(lambda tokens, least: number(sorted(w for w in set(tokens) if " ".join(tokens).count(w) >= least)))

build_vocabulary.mistake(
    "sorted-by-first-letter",
    "the words are sorted by their first letter only",
    "Entry 0 of a string is its first letter. Sort the whole words.",
)(lambda tokens, least: number(sorted(kept(tokens, least), key=lambda word: word[0])))

special = build_vocabulary.mistake(
    "special-token-added",
    "the vocabulary has an entry that is no word of the text, such as <unk> or <pad>",
    "Many models keep ids for unknown words and padding. We drop rare words, and mark padding with a mask.",
)
for extra in ["<unk>"], ["<UNK>"], ["UNK"], ["<pad>"], ["<PAD>"], ["<pad>", "<unk>"], ["<PAD>", "<UNK>"]:
    special(lambda tokens, least, extra=extra: number(extra + sorted(kept(tokens, least))))
    special(lambda tokens, least, extra=extra: number(sorted(kept(tokens, least)) + extra))
