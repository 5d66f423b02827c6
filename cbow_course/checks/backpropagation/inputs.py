"""From the hidden layer back to the input vectors: equation (7)."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import sympy

from cbow_course.checks import symbolic
from cbow_course.checks.backpropagation.worked import (
    CAT,
    DOG,
    DOWNHILL,
    LR,
    MEAN_FACTOR,
    RUN,
    THREE_DECIMALS,
    W,
)
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Case, Exercise, Output
from cbow_course.reference import backpropagation as reference
from cbow_course.support.sections import section


def word_cases(rng: np.random.Generator, C: int, n: int) -> list[Case]:
    """(EH_i, C, n) and the slope of a weight whose word fills n of C positions. Another fills the rest."""
    h, w, other, *output_vectors = sympy.symbols("h w other v_:2", real=True)
    E = symbolic.loss([symbolic.score([v], [h]) for v in output_vectors], 0)
    average = {h: symbolic.hidden([[w]] * n + [[other]] * (C - n))[0]}
    arguments = [E.diff(h).xreplace(average), C, n]
    return symbolic.formula_cases(rng, arguments, E.xreplace(average).diff(w), count=2, sizes={"C": C})


def input_weight_cases(rng: np.random.Generator) -> Iterator[Case]:
    for C in (3, 2, 1, 5):
        yield from (replace(case, args=case.args[:2]) for case in word_cases(rng, C, 1))


input_weight_slope = Exercise(
    reference.input_weight_slope,
    input_weight_cases,
    hints=[
        r"The path is $w_{ki} \to h_i \to E$. The slope on the second arrow is $\mathrm{EH}_i$.",
        "$h_i$ is an average of $C$ numbers. If one of them rises by 1, how much does the average rise?",
    ],
    reread=section("04", "moving-the-input-vectors"),
    symbols=(r"\frac{\partial E}{\partial w_{ki}}", r"\mathrm{EH}_i", "C"),
)


input_weight_slope.mistake("missing-mean-factor", "the slope is C times too large", MEAN_FACTOR)(
    lambda EH_i, C: EH_i
)


input_weight_slope.mistake("times-context-size", "the slope is multiplied by C", MEAN_FACTOR)(
    lambda EH_i, C: EH_i * C
)


input_weight_slope.mistake(
    "context-size-fixed", "the slope is always divided by 2", "Two is only our example. Use the argument C."
)(lambda EH_i, C: EH_i / 2)


input_weight_slope.mistake(
    "outer-slope-missing",
    "this is only the slope from the weight to h_i",
    "The path goes on from h_i to E, and the chain rule multiplies the two slopes.",
)(lambda EH_i, C: 1 / C)


input_weight_slope.mistake(*usual("step-for-slope"))(lambda EH_i, C: -EH_i / C)


STEP = -LR * RUN.EH[0] / 2

cat_and_dog_after_step = Exercise(
    reference.cat_and_dog_after_step,
    lambda rng: [Case((), expected=(W[CAT, 0] + STEP, W[DOG, 0]))],
    hints=[
        "Each new weight is the old weight minus 0.5 times its slope. You have just derived *cat*'s slope.",
        "Write $h_0$ for the context *cat*, *tree*. Does it change when a weight of *dog* changes?",
    ],
    reread=section("04", "which-rows-move"),
    outputs=(Output("W[cat, 0]"), Output("W[dog, 0]")),
    tolerance=THREE_DECIMALS,
)


cat_and_dog_after_step.mistake(
    "every-row-moves",
    "dog moved as far as cat",
    "This is the published error. Look at equation (1): is there a path from dog's row to h?",
)(lambda: (W[CAT, 0] + STEP, W[DOG, 0] + STEP))


cat_and_dog_after_step.mistake(
    "missing-mean-factor",
    "cat moved twice too far",
    "The step has two factors of one half: the learning rate, and 1/C from the average. One is missing.",
)(lambda: (W[CAT, 0] + 2 * STEP, W[DOG, 0]))


cat_and_dog_after_step.mistake(
    "gradient-ascent", "cat moved the wrong way", DOWNHILL + " Note that EH_0 is negative."
)(lambda: (W[CAT, 0] - STEP, W[DOG, 0]))


cat_and_dog_after_step.mistake(*usual("step-returned"))(lambda: (STEP, 0.0))


cat_and_dog_after_step.mistake(
    "unmoved-weight-zeroed",
    "0 is the change of dog's weight, not its new value",
    "A weight whose slope is 0 keeps its old value.",
)(lambda: (W[CAT, 0] + STEP, 0.0))


def repeated_word_cases(rng: np.random.Generator) -> Iterator[Case]:
    for C, n in [(5, 3), (3, 2), (2, 1), (4, 0)]:
        yield from word_cases(rng, C, n)


repeated_word_slope = Exercise(
    reference.repeated_word_slope,
    repeated_word_cases,
    hints=[
        "Each position of the word is one path to $h_i$. What does the chain rule do with several paths?",
        r"Each of the $n$ paths gives $\mathrm{EH}_i / C$.",
    ],
    reread=section("04", "one-word-two-positions"),
    symbols=(r"\frac{\partial E}{\partial w_{ki}}", r"\mathrm{EH}_i", "C", "n"),
)
EVERY_POSITION = "Each of the word's n positions is one path to h, and the paths are added."


repeated_word_slope.mistake("repeats-counted-once", "a repeated word is counted once", EVERY_POSITION)(
    lambda EH_i, C, n: min(n, 1) * EH_i / C
)


repeated_word_slope.mistake("positions-ignored", "the slope does not depend on n", EVERY_POSITION)(
    lambda EH_i, C, n: EH_i / C
)


repeated_word_slope.mistake("missing-mean-factor", "the slope is C times too large", MEAN_FACTOR)(
    lambda EH_i, C, n: n * EH_i
)


repeated_word_slope.mistake("paths-multiplied", "the n paths are multiplied", EVERY_POSITION)(
    lambda EH_i, C, n: (EH_i / C) ** n
)


repeated_word_slope.mistake(
    "divided-by-distinct-words",
    "the slope is divided by the number of different words",
    "C counts positions. The average in (1) divides by C, also when a word repeats.",
)(lambda EH_i, C, n: n * EH_i / (C - n + 1))
