"""The mistakes that come back in several exercises. Each kind is worded once."""

from cbow_course.checks.common import LOST_REPEAT
from cbow_course.checks.kinds import kind_of
from cbow_course.grading.exercise import Section
from cbow_course.support.sections import section

AVERAGE, SOFTMAX = section("02", "average-the-context"), section("02", "from-scores-to-probabilities")
STEP, ANSWERS = section("04", "one-step-of-sgd"), section("x1", "the-loss-of-the-answers")
BATCHES = section("06", "many-examples-at-once")
WINDOW, CROSS_ENTROPY = section("05", "slide-a-window"), section("10", "cross-entropy-in-one-call")
# The symptom, the cause, and where to reread, if not in the exercise's own section.
WORDING: dict[str, tuple[str, str, Section | None]] = {
    "added-for-multiplied": (
        "the six numbers are only added",
        "A dot product first multiplies the numbers in pairs. Then it adds the products.",
        section("01", "the-dot-product"),
    ),
    "sum-for-mean": (
        "the context vectors are added but not averaged",
        "Equation (1) divides the sum by C, the number of context words.",
        AVERAGE,
    ),
    "divided-by-distinct-words": (
        "the sum is divided by the number of different words",
        "C counts positions. A word that occurs twice counts twice in C.",
        AVERAGE,
    ),
    "exp-missing": (
        "the scores are divided by their sum, with no exp",
        "Scores can be negative. Equation (3) first makes them positive with exp.",
        SOFTMAX,
    ),
    "sigmoid-for-softmax": (
        "each score goes through the sigmoid on its own",
        "Those numbers do not add up to 1. In equation (3) all the words share one denominator.",
        SOFTMAX,
    ),
    "softmax-over-wrong-axis": (
        "the softmax runs down the examples, not along the words",
        "The scores have the shape (B, V). The probabilities in each row must add up to 1.",
        BATCHES,
    ),
    "one-maximum-for-batch": (
        "one maximum is subtracted from the whole batch",
        "A row far below that maximum becomes all zeros after exp, and then 0 / 0. Each row needs its own.",
        BATCHES,
    ),
    "one-sum-for-batch": (
        "the probabilities of the whole batch add up to 1",
        "With no axis, NumPy uses every entry. Each row is an example, with its own maximum and its own sum.",
        BATCHES,
    ),
    "shift-not-the-maximum": (
        "exp still overflows when the scores are far apart",
        "Any shift is right on paper. Only subtracting the largest score makes every exponent 0 or less.",
        section("06", "when-exp-overflows"),
    ),
    "missing-minus": (
        "the loss has the wrong sign",
        "The log of a probability is negative. A minus sign turns it into a loss, which is positive.",
        section("03", "from-probability-to-loss"),
    ),
    "target-left-out-of-sum": (
        "the sum leaves out the target",
        "The sum in (3) runs over every word of the vocabulary, and the target is one of them.",
        None,
    ),
    "softmax-twice": (
        "softmax is applied twice",
        "cross_entropy does equations (3) and (4) together. It needs the raw scores, not probabilities.",
        CROSS_ENTROPY,
    ),
    "scores-as-log-probabilities": (
        "the loss is only minus the target's score",
        "The log of the sum in equation (5) is missing. nll_loss expects log-probabilities, not raw scores.",
        CROSS_ENTROPY,
    ),
    "step-for-slope": (
        "the sign is reversed",
        "Return the slope itself. The minus belongs to the step.",
        None,
    ),
    "step-returned": (
        "these are the changes, not the new weights",
        "Add each change to the old weight.",
        None,
    ),
    "gradient-ascent": (
        "the weights move the wrong way",
        "The step goes against the gradient. Look for a missing minus, or an error with its two terms "
        "swapped.",
        STEP,
    ),
    "missing-learning-rate": (
        "both matrices move as if lr were 1",
        "Equations (6) and (7) both multiply the gradient by the learning rate.",
        STEP,
    ),
    "hidden-error-from-updated-weights": (
        "EH comes from output vectors that have already moved",
        "All gradients belong to the weights that made the prediction. Compute EH before the output vectors "
        "move.",
        STEP,
    ),
    "missing-mean-factor": (
        "the context words move C times too far",
        "h is an average, so each position has a share of 1/C in it. Equation (7) gives it that share of EH.",
        section("04", "moving-the-input-vectors"),
    ),
    "repeats-lost": (
        "a repeated context word moved only once",
        f"Equation (7) applies once per position. {LOST_REPEAT}",
        section("04", "one-word-two-positions"),
    ),
    "loss-after-step": (
        "the loss is measured after the step",
        "Return the loss of the forward pass that gave the gradients.",
        None,
    ),
    "summed-loss-returned": (
        "it returns the sum of the examples' losses",
        "The step uses the summed gradients, but the number to return is the mean loss of an example.",
        None,
    ),
    "last-batch-dropped": (
        "the last, smaller batch is missing",
        "An epoch uses every example. The rows that are left over make one more batch.",
        None,
    ),
    "signs-dropped": (
        "words that point the opposite way count as near",
        "Keep the sign: a cosine of -1 is as far as a word can be.",
        None,
    ),
    "labels-swapped": (
        "yes and no are swapped in the loss",
        "The target's loss must fall when its score grows, and a negative's must rise.",
        ANSWERS,
    ),
    "negatives-labelled-yes": (
        "the negatives are scored as if their right answer were yes",
        "For a negative, take the probability of no. Its loss must grow when its score grows.",
        ANSWERS,
    ),
    "scores-summed-first": (
        "the loss adds the negatives' scores before the sigmoid",
        "Each negative is a question of its own, with its own sigmoid and its own log.",
        ANSWERS,
    ),
    "negatives-averaged": (
        "the loss averages the negatives' terms",
        "The log of a product is a plain sum. Nothing is divided by the number of negatives.",
        ANSWERS,
    ),
    "log-of-sigmoid": (
        "the loss is not finite when the model is sure and wrong",
        "An exp overflows, or a sigmoid rounds to 0 or 1, before the log is taken. Go from each score to its"
        " loss in one stable call.",
        section("x1", "a-loss-that-cannot-overflow"),
    ),
    "id-zero-taken-for-padding": (
        "the id 0 is taken as the sign of padding",
        "Id 0 is a real word, and padding can hold any id. Only the mask tells them apart.",
        section("08", "average-with-a-mask"),
    ),
    "no-shift": (
        "exp overflows on large scores",
        "Subtract each example's largest score before exp, as in lesson 06.",
        section("06", "shift-the-scores"),
    ),
    "activation-added": (
        "the average has gone through a function such as ReLU, tanh or the sigmoid",
        "Most neural networks have one here, but CBOW has none. h is the plain average.",
        AVERAGE,
    ),
    "right-side-short": (
        "the context has one word too few on the right",
        "A slice or a range stops before its end. To include a position, the end must be one past it.",
        WINDOW,
    ),
    "negative-start-wraps": (
        "the left context is wrong near the start of the sentence",
        "There, position - radius is negative, and Python counts a negative position from the end of the "
        "list.",
        WINDOW,
    ),
    "target-in-context": (
        "the target is in its own context",
        "The model could then copy the answer. The context must skip the target's position.",
        WINDOW,
    ),
    "target-removed-by-value": (
        "the context is wrong when the target's word occurs again nearby",
        "Leave out the target's position, not its id. The same word at another position stays in the "
        "context.",
        WINDOW,
    ),
    "examples-one-after-another": (
        "each example sees the weights that the one before it changed",
        "That is B steps of SGD. In one step for a batch, all the gradients come from the same old weights.",
        section("08", "the-loss-of-a-batch"),
    ),
}


def usual(id: str) -> tuple[str, str, str, Section | None]:
    """The arguments of `Exercise.mistake`."""
    return id, *WORDING[kind_of("", id)]
