"""`CBOW`: its layers, then its scores and gradients with weights that we plant."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from cbow_course.arrays import Ids, Mask, Matrix
from cbow_course.checks.cbow_in_torch.averages import Average, add_wrong_averages, average
from cbow_course.checks.cbow_in_torch.batches import TOLERANCE, batches
from cbow_course.checks.cbow_in_torch.devices import require_any_device
from cbow_course.checks.cbow_in_torch.graph import autograd_on, gradients, require_tensor
from cbow_course.grading.exercise import Answer, Case, Exercise, Output, Wrong
from cbow_course.language import _
from cbow_course.reference import cbow_in_torch as reference
from cbow_course.support.sections import section


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for b in batches(rng):
        yield b.case(*b.W.shape, b.W, b.W_out, b.contexts, b.mask)


def require_layer(model: nn.Module, name: str, shape: tuple[int, int]) -> None:
    weight = getattr(getattr(model, name, None), "weight", None)
    if not isinstance(weight, Tensor):
        found = ", ".join(name for name, _ in model.named_parameters()) or _("none")
        raise Wrong(
            "layer-missing",
            _("the model has no {name}.weight (its parameters: {found})").format(name=name, found=found),
            _(
                "Store the two layers as self.embedding and self.output. Other code finds them "
                "by these names."
            ),
        )
    if weight.shape != shape:
        raise Wrong(
            "layer-sizes-swapped" if weight.shape == shape[::-1] else "layer-wrong-size",
            _("{name}.weight has the shape {yours}, but it must be (V, N) = {shape}").format(
                name=name, yours=tuple(weight.shape), shape=shape
            ),
            _(
                "nn.Embedding takes the number of rows, then their length. nn.Linear takes its input's "
                "size, then its "
                "output's size, and stores its weight the other way round."
            ),
        )
    if not weight.requires_grad or not any(weight is p for p in model.parameters()):
        raise Wrong(
            "weight-frozen",
            _("{name}.weight would never be trained").format(name=name),
            _("It must be a parameter that requires a gradient. A new layer's weight is one already."),
        )


def require_structure(model: Any, V: int, N: int) -> None:
    if not isinstance(model, nn.Module):
        raise Wrong(
            "not-a-module",
            _("CBOW(V, N) is not an nn.Module"),
            _("Keep the first line of the class as given."),
        )
    require_layer(model, "embedding", (V, N))
    require_layer(model, "output", (V, N))
    layers: Any = model
    if getattr(layers.output, "bias", None) is not None:
        raise Wrong(
            "bias-left-on",
            _("the output layer has a bias"),
            _("nn.Linear adds a bias to every score unless you switch it off. Equation (2) has none."),
        )
    if getattr(layers.embedding, "padding_idx", None) is not None:
        raise Wrong(
            "padding-idx",
            _("word {id} gets no gradient, so it would never learn").format(id=layers.embedding.padding_idx),
            _(
                "padding_idx freezes a row, but every id is a real word. The mask already takes care of "
                "padding."
            ),
        )
    for option in ("max_norm", "scale_grad_by_freq"):
        if getattr(layers.embedding, option, None):
            raise Wrong(
                "embedding-rescaled",
                _("the embedding has {option} switched on").format(option=option),
                _("That option rescales the vectors or their gradients. Equations (1) and (7) do neither."),
            )
    if layers.embedding.weight is layers.output.weight:
        raise Wrong(
            "weights-tied",
            _("both layers share one matrix"),
            _("Every word has an input vector and a separate output vector."),
        )
    extra = [
        name for name, _ in model.named_parameters() if name not in ("embedding.weight", "output.weight")
    ]
    if extra:
        raise Wrong(
            "extra-parameters",
            _("the model has more parameters than W and W_out: {names}").format(names=", ".join(extra)),
            _("CBOW has two matrices and nothing else to learn."),
        )


def planted(answer: Answer, W: Matrix, W_out: Matrix) -> Any:
    with torch.random.fork_rng(devices=[]):  # a check must not move the notebook's random numbers
        model = answer(*W.shape)
    require_structure(model, *W.shape)
    with torch.no_grad():
        model.embedding.weight.copy_(torch.from_numpy(W))
        model.output.weight.copy_(torch.from_numpy(W_out.T))
    return model


def run(answer: Answer, V: int, N: int, W: Matrix, W_out: Matrix, contexts: Ids, mask: Mask) -> Any:
    model = planted(answer, W, W_out)
    with autograd_on():
        given = torch.tensor(contexts), torch.tensor(mask)
        U = model(*given)
        if not all(map(np.array_equal, (tensor.numpy() for tensor in given), (contexts, mask))):
            cause = _("The caller still needs the batch as it was. Compute new tensors from it.")
            raise Wrong("changed-argument", _("forward changes its arguments"), cause)
        if U is None:
            return None
        require_tensor(U)
        if U.shape == (len(contexts), N) and N != V:
            cause = _("That is the shape of H. Equation (2) turns H into one score for each word.")
            raise Wrong("hidden-layer-returned", _("the result has the shape (B, N), not (B, V)"), cause)
        # Each score gets another factor, so that errors in the gradients cannot cancel.
        total = (U * torch.arange(U.numel()).cos().reshape(U.shape)).sum()
        leaves = {"embedding.weight": model.embedding.weight, "output.weight": model.output.weight}
        return U.detach().numpy(), *gradients(total, leaves)


def probe(answer: Answer) -> None:
    for b in batches(np.random.default_rng(0)):
        model = planted(answer, b.W, b.W_out)
        tensors = [torch.from_numpy(b.contexts), torch.from_numpy(b.mask)]
        require_any_device(model, tensors, also=[*model.parameters(), *model.buffers()])


CBOW = Exercise(
    reference.CBOW,
    cases,
    hints=[
        "`__init__` stores two layers on `self`. `forward` is your `torch_loss` without its last "
        "step, and it uses the layers in place of `W` and `W_out`.",
        "The embedding has V rows of N numbers. The linear layer takes N, gives V, and has `bias=False`.",
        "`self.embedding(contexts)` replaces `W[contexts]`, and `self.output(H)` replaces `H @ W_out`.",
    ],
    reread=section("10", "the-model-as-a-class"),
    outputs=(
        Output("the matrix of scores", word_axis=1),
        Output("the gradient for embedding.weight", word_axis=0),
        Output("the gradient for output.weight", word_axis=0),
    ),
    run=run,
    tolerance=TOLERANCE,
    probe=probe,
)


def variant(hidden: Average = average, finish: Answer = lambda H, weight: H @ weight.T) -> Answer:
    class Variant(nn.Module):
        def __init__(self, V: int, N: int) -> None:
            super().__init__()
            self.embedding, self.output = nn.Embedding(V, N), nn.Linear(N, V, bias=False)

        def forward(self, contexts: Tensor, mask: Tensor) -> Tensor:
            return finish(hidden(self.embedding.weight, contexts, mask), self.output.weight)

    return Variant


add_wrong_averages(CBOW, variant)

CBOW.mistake(
    "softmax-already-applied",
    "forward returns probabilities, not scores",
    "Stop after equation (2). cross_entropy applies the softmax later, so here it would be applied twice.",
)(variant(finish=lambda H, weight: (H @ weight.T).softmax(dim=1)))

CBOW.mistake(
    "log-softmax-applied",
    "forward returns log-probabilities, not scores",
    "Stop after equation (2). Equations (3) and (4) belong to the loss.",
)(variant(finish=lambda H, weight: (H @ weight.T).log_softmax(dim=1)))

CBOW.mistake(
    "output-not-transposed",
    "output.weight is used as if it were W_out",
    "nn.Linear stores the transpose of W_out. Calling the layer does the transpose for you.",
)(variant(finish=lambda H, weight: H @ weight))
