"""join_phrases."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from cbow_course.checks.common import words
from cbow_course.grading.exercise import Case, Exercise, Output, Trait
from cbow_course.reference import your_own_text as reference
from cbow_course.support.sections import section

Phrases = set[tuple[str, str]]

OVERLAP = Trait(
    "fails-on-overlapping-phrases",
    "two phrases share a token",
    "The pair on the left wins. Its second token is then used up, and cannot start another phrase.",
)
EMPTY = Trait("fails-on-empty-sentence", "the sentence is empty", "Then the result is an empty list.")


def join_cases(rng: np.random.Generator) -> Iterator[Case]:
    drawn = " ".join(rng.choice(words(3), 14))
    for text, listed in [
        ("in new york today", "new york"),
        ("in new york", "new york"),
        ("new york", "new york"),
        ("new york is not york new", "new york"),
        ("new york loves new york", "new york"),
        ("new york supreme court judges", "new york, supreme court"),
        ("new york city", "new york, york city"),
        ("the new york city hall", "york city, city hall, new york"),
        ("new york city", "new york, new_york city"),
        ("in new_york city", "new_york city"),
        ("bye bye bye", "bye bye"),
        ("we renew yorkshire ties in new england", "new york"),
        ("york is new", "new york"),
        ("a cat", ""),
        ("new", "new york"),
        ("", "new york"),
        (drawn, "a cat, cat chasing, chasing chasing"),
    ]:
        sentence = text.split()
        phrases = {tuple(phrase.split()) for phrase in listed.split(", ") if phrase}
        overlap = any(p in phrases and q in phrases for p, q in pairwise(pairwise(sentence)))
        yield Case((sentence, phrases), traits=(OVERLAP,) * overlap + (EMPTY,) * (not sentence))


join_phrases = Exercise(
    reference.join_phrases,
    join_cases,
    hints=[
        "Build a new list, and keep a position `i` in the old one. A `while` loop lets you choose each step.",
        "If there is a next token and the two make a phrase, add the joined token and move on by 2. "
        "Otherwise add the one token, and move on by 1.",
    ],
    reread=section("x4", "join-the-phrases"),
    outputs=[Output("the new sentence")],
)


def walk(sentence: list[str], phrases: Phrases, hit: int = 2, miss: int = 1, stop: int = 0) -> list[str]:
    """Move on by `hit` after a phrase and by `miss` otherwise, until `stop` tokens are left."""
    joined, i = [], 0
    while i < len(sentence) - stop:
        found = tuple(sentence[i : i + 2]) in phrases
        joined += ["_".join(sentence[i : i + 2])] if found else sentence[i : i + miss]
        i += hit if found else miss
    return joined


join_phrases.mistake(
    "second-word-kept",
    "the second word of a phrase appears again after it",
    "A phrase uses up two tokens. After a join, go on behind the second one. "
    "If your loop is a `for`, changing its variable skips nothing.",
)(lambda sentence, phrases: walk(sentence, phrases, hit=1))

join_phrases.mistake(
    "last-token-lost",
    "the last token is lost, unless it ends a phrase",
    "The last token starts no pair, but it still belongs in the result.",
)(lambda sentence, phrases: walk(sentence, phrases, stop=1))

join_phrases.mistake(
    "last-token-repeated",
    "the last token appears again after it was joined",
    "Add the last token on its own only if no phrase has used it.",
)(lambda sentence, phrases: walk(sentence, phrases, stop=1) + sentence[-1:])

join_phrases.mistake(
    "always-two-steps",
    "phrases that start at an odd position are missed",
    "After a pair that is not a phrase, its second token may still start one. Move on by only one token.",
)(lambda sentence, phrases: walk(sentence, phrases, miss=2))

join_phrases.mistake(
    "token-after-phrase-lost",
    "the token after a phrase is lost",
    "After a phrase, the position moves on by 2 in all.",
)(lambda sentence, phrases: walk(sentence, phrases, hit=3))

join_phrases.mistake(
    "pair-order-lost",
    "a phrase is also joined when its words come in the other order",
    "(a, b) means that a comes first.",
)(lambda sentence, phrases: walk(sentence, phrases | {(b, a) for a, b in phrases}))

join_phrases.mistake(
    "nothing-joined",
    "no phrase is joined",
    "`phrases` holds tuples (a, b), in sentence order. A string or a reversed pair is never found in it. "
    "If your lookup is right, check which list you return.",
)(lambda sentence, phrases: list(sentence))


@join_phrases.mistake(
    "joined-from-the-right",
    "where two phrases share a token, the later one is joined",
    "Go through the sentence from left to right.",
)
def joined_from_the_right(sentence: list[str], phrases: Phrases) -> list[str]:
    joined, rest = list[str](), list(sentence)
    while rest:
        size = 2 if tuple(rest[-2:]) in phrases else 1
        joined, rest = ["_".join(rest[-size:]), *joined], rest[:-size]
    return joined


@join_phrases.mistake(
    "joined-twice",
    "a token that was just joined is joined again",
    "One pass joins only pairs of the original tokens. Longer phrases come from a second pass.",
)
def joined_twice(sentence: list[str], phrases: Phrases) -> list[str]:
    joined: list[str] = []
    for word in sentence:
        joined.append(f"{joined.pop()}_{word}" if joined and (joined[-1], word) in phrases else word)
    return joined


@join_phrases.mistake(
    "overlaps-chained",
    "phrases that share a token become one long token",
    "A token that ends a phrase is used up, and cannot start the next one.",
)
def overlaps_chained(sentence: list[str], phrases: Phrases) -> list[str]:
    rest = ("_" + b if (a, b) in phrases else " " + b for a, b in pairwise(sentence))
    return "".join([*sentence[:1], *rest]).split()


for glue, how in [(" ", "a space"), ("", "nothing"), ("-", "a hyphen")]:
    join_phrases.mistake(
        "wrong-separator",
        f"the two words have {how} between them",
        "Put an underscore between them. It keeps the token in one piece, and shows where it was joined.",
    )(
        lambda sentence, phrases, glue=glue: [
            token if token in sentence else glue.join(token.rsplit("_", 1))
            for token in walk(sentence, phrases)
        ]
    )

join_phrases.mistake(
    "one-token-per-pair",
    "the second word of a phrase appears again, and the last token is lost",
    "One result for each pair is not enough: a phrase uses up two tokens, and the last token starts no pair.",
)(lambda sentence, phrases: walk(sentence, phrases, hit=1, stop=1))


@join_phrases.mistake(
    "replaced-in-a-string",
    "the phrases are replaced inside one long string",
    "`replace` also finds 'new york' in 'renew yorkshire', and it uses a token twice. Work on the list.",
)
def replaced_in_a_string(sentence: list[str], phrases: Phrases) -> list[str]:
    text = " ".join(sentence)
    for a, b in phrases:
        text = text.replace(f"{a} {b}", f"{a}_{b}")
    return text.split()
