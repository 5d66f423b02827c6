"""The check of `tokenize`."""

import re
import string
from collections.abc import Iterator

import numpy as np

from cbow_course.checks.common import MORE_WORDS, REPEATS
from cbow_course.grading.exercise import Answer, Case, Exercise, Output, Trait
from cbow_course.language import _
from cbow_course.reference import text_to_examples as reference
from cbow_course.support.sections import section

CAPITALS = Trait(
    "case-kept",
    "the text has capital letters",
    "Every token is in lower case. A string method returns a new string, and leaves the old one as it was.",
)
PUNCTUATION = Trait(
    "fails-on-punctuation",
    "the text has punctuation",
    "Every character that is not a letter, a digit or _ ends a token, and belongs to no token.",
)
SPACING = Trait(
    "fails-on-spacing",
    "the words are not separated by single spaces",
    "Line breaks, tabs and several spaces also separate tokens, and no token is empty.",
)
NOT_ENGLISH = Trait(
    "ascii-only",
    "the text has letters outside a to z",
    "Letters of every language are word characters.",
)
NOT_LETTERS = Trait(
    "digits-dropped",
    "the text has digits or _",
    "Digits and _ are word characters, just as letters are.",
)
NO_WORDS = Trait("fails-without-words", "the text has no word in it", "Then the result is an empty list.")


def tokenize_cases(rng: np.random.Generator) -> Iterator[Case]:
    texts: list[tuple[str, tuple[Trait, ...]]] = [
        ("dog saw cat", ()),
        ("cat climbed a tree", ()),
        ("tree", ()),
        ("The dog saw a CAT", (CAPITALS,)),
        ("the dog saw the cat", (REPEATS,)),
        ("dog, cat.", (PUNCTUATION,)),
        ("the dog's well-known trick", (PUNCTUATION,)),
        ("(dog/cat)...tree!", (PUNCTUATION,)),
        ("“dog”—cat’s… tree。", (PUNCTUATION,)),
        (" dog  saw\tcat\r\nup\ntree\u00a0trunk ", (SPACING,)),
        ("café naïve straße", (NOT_ENGLISH,)),
        ("小猫 爬树 кот", (NOT_ENGLISH,)),
        ("word2vec in 2013", (NOT_LETTERS,)),
        ("min_count", (NOT_LETTERS,)),
        ("", (NO_WORDS,)),
        (" ?! ", (NO_WORDS, PUNCTUATION)),
        ("École, CAFÉ: 3.14", (CAPITALS, PUNCTUATION, NOT_ENGLISH, NOT_LETTERS)),
        (" ".join(rng.permutation(MORE_WORDS)), ()),
    ]
    for text, traits in texts:
        yield Case((text,), about=_("the text {text!r}").format(text=text), traits=traits)


tokenize = Exercise(
    reference.tokenize,
    tokenize_cases,
    hints=[
        "There are two steps: put the whole text in lower case, then collect the tokens.",
        "Describe what a token *is*, not what lies between tokens. `re.findall` returns every match.",
        r'`re.findall(r"\d+", text)` finds the runs of digits. Which class matches a word character?',
    ],
    reread=section("05", "split-the-text-into-tokens"),
    outputs=(Output("the list of tokens"),),
)


def finds(pattern: str) -> Answer:
    return lambda text: re.findall(pattern, text.lower())


def replaces(pattern: str, by: str) -> Answer:
    return lambda text: re.sub(pattern, by, text.lower()).split()


ASCII_MARKS = f"[{re.escape(string.punctuation)}]"


tokenize.mistake(
    "case-folded",
    "some lower-case letters are changed, such as ß to ss",
    "Case folding does more than lower the case. This course only lowers it.",
)(lambda text: re.findall(r"\w+", text.casefold()))

attached = tokenize.mistake(
    "punctuation-attached",
    "punctuation stays in the tokens",
    "'cat.' and 'cat' would be two words. Every character that is not a word character ends a token, "
    "also an apostrophe, a hyphen or a curly quote.",
)
attached(lambda text: text.lower().split())
attached(lambda text: text.split())
attached(lambda text: [word.strip(string.punctuation) for word in text.lower().split()])
attached(lambda text: [t for word in text.lower().split() if (t := word.strip(string.punctuation))])
attached(replaces(ASCII_MARKS, " "))
attached(finds(r"[\w']+"))
attached(finds(r"[\w'-]+"))

tokenize.mistake(
    "punctuation-as-tokens",
    "punctuation marks come back as tokens",
    "A token has only word characters. Everything else is left out.",
)(finds(r"\w+|[^\w\s]"))

one_space = tokenize.mistake(
    "split-on-one-space",
    "the text is cut only at single spaces",
    "That leaves punctuation and line breaks inside tokens, and two spaces give an empty token. "
    "Look for the runs of word characters instead.",
)
one_space(lambda text: text.lower().split(" "))
one_space(lambda text: text.split(" "))

empty = tokenize.mistake(
    "empty-tokens",
    "some tokens are empty strings",
    "Splitting leaves an empty string where a separator has no word beside it, as at the end of 'cat.'. "
    "A token has at least one character.",
)
empty(lambda text: re.split(r"\W+", text.lower()))
empty(lambda text: re.split(r"\W", text.lower()))
empty(lambda text: re.sub(r"[^\w\s]", " ", text.lower()).split(" "))

tokenize.mistake(
    "empty-tokens",
    "some tokens are empty strings",
    "In a pattern, * means 'zero or more', so it also matches nothing. A token has at least one character.",
)(finds(r"\w*"))

tokenize.mistake(
    "last-token-lost",
    "the last token is lost when nothing follows it",
    "The end of the text ends a token too. If you collect characters in a loop, keep what is left after it.",
)(finds(r"(\w+)\W"))

tokenize.mistake(
    "punctuation-attached",
    "marks such as curly quotes stay in the tokens",
    "No list of punctuation is complete. Describe what to keep, not what to remove.",
)(replaces(f"[{re.escape(string.punctuation.replace('_', ''))}]", " "))

glued = tokenize.mistake(
    "punctuation-deleted",
    "words on the two sides of a punctuation mark are joined",
    "Deleting the mark turns 'well-known' into 'wellknown'. A mark separates tokens, as a space does.",
)
glued(replaces(r"[^\w\s]", ""))
glued(replaces(ASCII_MARKS, ""))

english = tokenize.mistake(
    "ascii-only",
    "letters outside a to z are lost",
    "A list such as a-z cuts 'café' to 'caf', and drops Chinese. Letters of every language are word "
    "characters, and so are digits and _.",
)
for letters in ("[a-z]+", "[a-z0-9]+", "[a-z0-9_]+", "[a-z']+", "[a-z0-9']+", r"\b[a-z]+\b"):
    english(finds(letters))
for others in (r"[^a-z ]", r"[^a-z\s]", r"[^a-z0-9 ]", r"[^a-z0-9\s]"):
    english(replaces(others, ""))

digits = tokenize.mistake(
    "digits-dropped",
    "digits or _ are lost",
    "Digits and _ are word characters too: 'word2vec' is one token, and so is 'min_count'.",
)
for letters in (r"[^\W\d_]+", r"[^\W\d]+", r"[^\W_]+"):
    digits(finds(letters))
digits(lambda text: [token for token in reference.tokenize(text) if token.isalpha()])

tokenize.mistake(
    "single-characters",
    "each character is a token of its own",
    "A class such as \\d matches one character. A token is a whole run of one or more.",
)(finds(r"\w"))

tokenize.mistake(
    "short-tokens-dropped",
    "tokens of one character are lost",
    "'a' is a word too. A run of word characters can have length 1.",
)(finds(r"\w\w+"))

unique = tokenize.mistake(
    "tokens-made-unique",
    "each word appears only once",
    "The tokens are the text itself: in order, with every repeat. The vocabulary comes later.",
)
unique(lambda text: list(dict.fromkeys(reference.tokenize(text))))
unique(lambda text: sorted(set(reference.tokenize(text))))
unique(lambda text: list(set(reference.tokenize(text))))
