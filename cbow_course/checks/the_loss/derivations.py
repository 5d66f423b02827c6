"""From the likelihood to equation (5)."""

import numpy as np
import sympy

from cbow_course.checks import symbolic
from cbow_course.checks.the_loss.causes import BASE_E, NO_MINUS
from cbow_course.checks.usual import usual
from cbow_course.formula import exp, log
from cbow_course.grading.exercise import Answer, Case, Exercise, Wrong
from cbow_course.language import _
from cbow_course.reference import the_loss as reference
from cbow_course.support.sections import section

TWO_MINUSES = "The log of a fraction is log(top) − log(bottom). The minus of (4) then flips both signs."
KEEP_THE_LOG = "The log undoes a single exp. It cannot undo a sum of exps, so it stays in front of the sum."


def survives(answer: Answer, reference: Answer, *args: float) -> bool:
    """Whether a formula that is right on paper also gives the right float at an extreme point."""
    try:
        return bool(np.isclose(float(answer(*args)), reference(*args)))
    except (ArithmeticError, ValueError):  # math.log and / raise where NumPy gives inf
        return False


def written_as_a_sum(answer: Answer) -> None:
    if not survives(answer, reference.negative_log_likelihood, 1e-200, 1e-200, 1e-200):
        raise Wrong(
            "not-simplified",
            _("it is right on paper, but the probabilities are still multiplied"),
            _(
                "With three probabilities of 1e-200, the product is too small for a computer, and "
                "becomes 0. Turn the log of the product into a sum, with one term for each example."
            ),
        )


def fraction_removed(answer: Answer) -> None:
    # The fraction fails at both points. Each form without a fraction is right at one of them at least.
    points = [(-760.0, -700.0, -701.0), (-400.0, 400.0, 0.0)]
    if not any(survives(answer, reference.loss_from_scores, *u) for u in points):
        raise Wrong(
            "not-simplified",
            _("it is right on paper, but the fraction is still inside the log"),
            _(
                "With the scores -400, 400 and 0, that fraction is beyond the range of a computer's "
                "numbers. The log of a fraction is a difference of two logs."
            ),
        )


def likelihood_cases(rng: np.random.Generator) -> list[Case]:
    p = sympy.symbols("p_1:4", positive=True)
    return symbolic.formula_cases(rng, p, -sympy.log(sympy.Mul(*p)))


negative_log_likelihood = Exercise(
    reference.negative_log_likelihood,
    likelihood_cases,
    hints=[
        "Write the likelihood of the three examples. Take its log. Then put a minus in front of it all.",
        r"$P = p_1 p_2 p_3$, and $\log(ab) = \log a + \log b$. The minus reaches every term.",
    ],
    reread=section("03", "from-a-product-to-a-sum"),
    probe=written_as_a_sum,
    symbols=(r"-\log P", "p_1", "p_2", "p_3"),
)

negative_log_likelihood.mistake("missing-minus", "the result is negative", NO_MINUS)(lambda *p: log(p).sum())

negative_log_likelihood.mistake(
    "probabilities-added",
    "the probabilities are added inside the log",
    "The likelihood multiplies the probabilities. Only their logs are added.",
)(lambda *p: -log(sum(p)))

negative_log_likelihood.mistake(
    "logs-multiplied",
    "the logs are multiplied",
    "The log of a product is the sum of the logs.",
)(lambda *p: -log(p).prod())

negative_log_likelihood.mistake(
    "minus-on-first-term",
    "only the first log has a minus",
    "The minus stands before the whole sum, so it reaches all three terms.",
)(lambda p_1, p_2, p_3: -log(p_1) + log(p_2) + log(p_3))

negative_log_likelihood.mistake("wrong-log-base", "the logs are to base 10", BASE_E)(
    lambda *p: -np.log10(p).sum()
)


def score_cases(rng: np.random.Generator) -> list[Case]:
    u = sympy.symbols("u_O u_1 u_2", real=True)
    return symbolic.formula_cases(rng, u, symbolic.loss(u, 0), sizes={"V": 3})


loss_from_scores = Exercise(
    reference.loss_from_scores,
    score_cases,
    hints=[
        r"Start from $E = -\log\big(\exp(u_O) / Z\big)$. Split the log of the fraction, and keep brackets.",
        r"$E = -\big(\log \exp(u_O) - \log Z\big)$. Simplify the first term, then remove the brackets. "
        "$Z$ has one term for each of the three words.",
    ],
    reread=section("03", "the-loss-in-terms-of-the-scores"),
    probe=fraction_removed,
    symbols=("E", "u_O", "u_1", "u_2"),
)

loss_from_scores.mistake("minus-before-log", "there is a minus before the log of the sum", TWO_MINUSES)(
    lambda *u: -u[0] - log(exp(u).sum())
)

loss_from_scores.mistake("missing-minus", "this is log y_O, which is negative", NO_MINUS)(
    lambda *u: u[0] - log(exp(u).sum())
)

loss_from_scores.mistake("target-score-added", "the target's score has a plus sign", TWO_MINUSES)(
    lambda *u: u[0] + log(exp(u).sum())
)

loss_from_scores.mistake(*usual("target-left-out-of-sum"))(lambda *u: -u[0] + log(exp(u[1:]).sum()))

loss_from_scores.mistake("log-of-sum-split", "the log has cancelled every exp in the sum", KEEP_THE_LOG)(
    lambda *u: -u[0] + sum(u)
)

loss_from_scores.mistake("missing-log", "the sum has lost its log", KEEP_THE_LOG)(
    lambda *u: -u[0] + exp(u).sum()
)

loss_from_scores.mistake(
    "exp-not-cancelled",
    "the first term has kept its exp but lost its log",
    "log and exp undo each other, so they leave together.",
)(lambda *u: -exp(u[0]) + log(exp(u).sum()))


def vector_cases(rng: np.random.Generator) -> list[Case]:
    h, *vectors = sympy.symbols("h v_O v_1 v_out_O v_out_1", real=True)
    u = [symbolic.score([v_out], [h]) for v_out in vectors[2:]]
    return symbolic.formula_cases(rng, [h, *vectors], symbolic.loss(u, 0))


loss_from_vectors = Exercise(
    reference.loss_from_vectors,
    vector_cases,
    hints=[
        "First write the two scores. Which of a word's two vectors stands in equation (2)?",
        r"With $N = 1$, $u_O = v'_O\, h$ and $u_1 = v'_1\, h$. Put both into $-u_O + \log Z$.",
    ],
    reread=section("03", "the-loss-in-terms-of-the-vectors"),
    symbols=("E", "h", "v_O", "v_1", "v'_O", "v'_1"),
)
SAME_H = "In (2), every output vector is multiplied by the same h, which comes from the context."
OUTPUT_VECTORS = "In (2), every score comes from an output vector. Input vectors are used only to make h."


loss_from_vectors.mistake("input-for-output-vectors", "the scores come from input vectors", OUTPUT_VECTORS)(
    lambda h, v_O, v_1, v_out_O, v_out_1: reference.loss_from_vectors(h, v_out_O, v_out_1, v_O, v_1)
)

loss_from_vectors.mistake("input-vector-for-target", "the first term uses an input vector", OUTPUT_VECTORS)(
    lambda h, v_O, v_1, v_out_O, v_out_1: -v_O * h + log(exp(v_out_O * h) + exp(v_out_1 * h))
)

loss_from_vectors.mistake("input-vectors-in-sum", "the sum uses input vectors", OUTPUT_VECTORS)(
    lambda h, v_O, v_1, v_out_O, v_out_1: -v_out_O * h + log(exp(v_O * h) + exp(v_1 * h))
)

loss_from_vectors.mistake("input-vectors-for-h", "each word's two vectors are multiplied", SAME_H)(
    lambda h, v_O, v_1, v_out_O, v_out_1: -v_out_O * v_O + log(exp(v_out_O * v_O) + exp(v_out_1 * v_1))
)

loss_from_vectors.mistake("minus-before-log", "there is a minus before the log of the sum", TWO_MINUSES)(
    lambda h, v_O, v_1, v_out_O, v_out_1: -v_out_O * h - log(exp(v_out_O * h) + exp(v_out_1 * h))
)

loss_from_vectors.mistake(
    "hidden-layer-left-out",
    "h is not used",
    "A score is an output vector times h. Without h, the loss would not depend on the context.",
)(lambda h, *vectors: reference.loss_from_vectors(1.0, *vectors))
