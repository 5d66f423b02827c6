"""`copy_weights`: the same numbers, in the model's own memory, and still trainable."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch

from cbow_course.arrays import Matrix
from cbow_course.checks.common import weights, words
from cbow_course.grading.exercise import Answer, Case, Exercise, Output, Wrong
from cbow_course.language import _
from cbow_course.reference import numpy_vs_gpu as reference
from cbow_course.reference.cbow_in_torch import CBOW
from cbow_course.support.sections import section

LAYERS = ("embedding", "output")
NOT_TRANSPOSED = (
    "output-not-transposed",
    "W_out is copied as it stands",
    "W_out keeps each word's output vector in a column, but nn.Linear keeps it in a row. "
    "When V = N the shapes fit, so torch cannot warn you.",
)


def model_for(W: Matrix) -> CBOW:
    model = CBOW(*W.shape).to(torch.from_numpy(W).dtype)
    for weight in model.parameters():
        torch.nn.init.constant_(weight, 9)  # not random, so that two runs of an answer give the same result
    return model


def cases(rng: np.random.Generator) -> Iterator[Case]:
    # Square first: there a missing transpose gives wrong numbers and no exception.
    for V, N, dtype in [(3, 3, "float64"), (5, 3, "float64"), (2, 4, "float32"), (6, 1, "float64")]:
        W, W_out = (matrix.astype(dtype) for matrix in weights(rng, V, N))
        yield Case(
            (model_for(W), W, W_out),
            about=_("V = {V}, N = {N} and {dtype}").format(V=V, N=N, dtype=dtype),
            words=words(V),
        )


def run(answer: Answer, model: CBOW, W: Matrix, W_out: Matrix) -> tuple[Matrix, ...]:
    try:
        with torch.enable_grad():
            answer(model, W, W_out)
    except TypeError as error:
        if "as parameter 'weight'" not in str(error):
            raise
        raise Wrong(
            "weight-replaced",
            _("torch refuses to replace a layer's weight with `=`"),
            _(
                "The weight is a parameter, and a plain tensor or array cannot take its place. Copy the "
                "numbers into the parameter that is already there, as lesson 10 did."
            ),
        ) from error
    except RuntimeError as error:
        if "leaf Variable that requires grad" not in str(error):
            raise
        raise Wrong(
            "copy-recorded",
            _("torch refuses to write into a weight while autograd is recording"),
            _("Setting the weights is no part of the loss. Switch the recording off while you do it."),
        ) from error
    if model.output.weight.shape == W_out.shape != W.shape:
        raise Wrong(NOT_TRANSPOSED[0], _(NOT_TRANSPOSED[1]), _(NOT_TRANSPOSED[2]))
    return tuple(getattr(model, name).weight.detach().numpy().copy() for name in LAYERS)


def probe(answer: Answer) -> None:
    for dtype in ("float64", "float32"):
        W, W_out = (matrix.astype(dtype) for matrix in weights(np.random.default_rng(0), 4, 3))
        model = model_for(W)
        run(answer, model, W, W_out)
        for name, source in zip(LAYERS, (W, W_out)):
            weight = getattr(model, name).weight
            if np.shares_memory(weight.detach().numpy(), source):
                raise Wrong(
                    "memory-shared",
                    _("model.{name}.weight uses the same memory as the NumPy array").format(name=name),
                    _(
                        "from_numpy and as_tensor make no copy. A step of either model would then change "
                        "both, and they would agree even if one were wrong."
                    ),
                )
            if not weight.requires_grad:
                raise Wrong(
                    "weights-frozen",
                    _("model.{name}.weight no longer asks for a gradient, so it would never learn").format(
                        name=name
                    ),
                    _("Keep requires_grad on. Embedding.from_pretrained switches it off by default."),
                )
            if weight.detach().numpy().dtype != dtype:
                raise Wrong(
                    "dtype-changed",
                    _("the model was {dtype}, and model.{name}.weight is now {now}").format(
                        dtype=dtype, name=name, now=weight.dtype
                    ),
                    _("The comparison needs both precisions. Keep the dtype that the arrays have."),
                )
        if model.output.bias is not None:
            raise Wrong(
                "bias-left-on",
                _("model.output now has a bias"),
                _("A new Linear layer has a bias by default, and CBOW has none. Fill the layers that exist."),
            )


copy_weights = Exercise(
    reference.copy_weights,
    cases,
    hints=[
        "Write down the shapes of `W`, `W_out` and the two weights of the model. Which pair does not fit?",
        "Lesson 10 used `load_state_dict`, with the names `embedding.weight` and `output.weight`.",
        "Another way: `weight.copy_(torch.from_numpy(array))` writes the numbers into `weight`. "
        "It must stand inside `with torch.no_grad():`.",
    ],
    reread=section("11", "the-same-start"),
    outputs=(Output("model.embedding.weight", word_axis=0), Output("model.output.weight", word_axis=0)),
    run=run,
    in_place=(0,),
    tolerance=1e-12,
    probe=probe,
)

copy_weights.mistake(*NOT_TRANSPOSED)(lambda model, W, W_out: reference.copy_weights(model, W, W_out.T))

copy_weights.mistake(
    "reshape-for-transpose",
    "the output weights have the right shape, but the numbers are in the wrong places",
    "reshape and view keep the numbers in reading order. They do not turn columns into rows.",
)(lambda model, W, W_out: reference.copy_weights(model, W, W_out.reshape(W.shape).T))

copy_weights.mistake(
    "both-transposed",
    "W is transposed too",
    "W and nn.Embedding both keep each word's input vector in a row. Only W_out is stored the other way.",
)(lambda model, W, W_out: reference.copy_weights(model, W.T, W_out))

copy_weights.mistake(
    "matrices-swapped",
    "each matrix went into the other's layer",
    "The embedding looks up the input vectors, W. The output layer scores with the output vectors, W_out.",
)(lambda model, W, W_out: reference.copy_weights(model, W_out.T, W.T))

copy_weights.mistake(
    "input-for-output-vectors",
    "both layers hold W",
    "Each word has two different vectors. The output layer needs those of W_out.",
)(lambda model, W, W_out: reference.copy_weights(model, W, W.T))

copy_weights.mistake(
    "rounded-to-float32",
    "the copies are right to about 7 digits only",
    "The numbers passed through float32, as they do in torch.Tensor(...) with a capital T, or in .float(). "
    "A float64 comparison needs all 16 digits.",
)(lambda model, W, W_out: reference.copy_weights(model, W.astype(np.float32), W_out.astype(np.float32)))


@copy_weights.mistake(
    "output-not-copied",
    "the output layer keeps its old weights",
    "The model has two matrices, and both must start the same as in NumPy.",
)
def output_not_copied(model: Any, W: Matrix, W_out: Matrix) -> None:
    model.embedding.weight.data.copy_(torch.from_numpy(W))


copy_weights.mistake(
    "model-unchanged",
    "the model keeps its old weights",
    "Write into the layers of the model that you are given. A copy, or a new name, leaves them as they were.",
)(lambda model, W, W_out: None)
