"""`torch_step`: two steps in a row, with more than one kind of model and of optimizer."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from cbow_course.arrays import Array, Matrix
from cbow_course.checks.cbow_in_torch.averages import average
from cbow_course.checks.cbow_in_torch.batches import TOLERANCE, batches, extreme_batch
from cbow_course.checks.cbow_in_torch.devices import require_any_device
from cbow_course.checks.cbow_in_torch.graph import autograd_on
from cbow_course.checks.cbow_in_torch.model import planted
from cbow_course.checks.usual import usual
from cbow_course.grading.exercise import Answer, Case, Exercise, Output, Wrong
from cbow_course.language import N_, _
from cbow_course.reference import cbow_in_torch as reference
from cbow_course.support.sections import section

OPTIMIZERS: dict[str, Callable[..., torch.optim.Optimizer]] = {
    N_("SGD with lr 0.5"): partial(torch.optim.SGD, lr=0.5),
    N_("SGD with lr 0.1"): partial(torch.optim.SGD, lr=0.1),
    N_("SGD with lr 0"): partial(torch.optim.SGD, lr=0.0),
    N_("SGD with momentum"): partial(torch.optim.SGD, lr=0.2, momentum=0.9),
    # With its usual tiny eps, Adam turns the rounding error of a gradient near 0 into a full step.
    N_("Adam"): partial(torch.optim.Adam, lr=0.1, eps=0.05),
}


class OtherModel(reference.CBOW):
    def forward(self, contexts: Tensor, mask: Tensor) -> Tensor:
        return 2 * self.output(average(self.embedding.weight, contexts, mask).tanh())


MODELS = {N_("a CBOW"): reference.CBOW, N_("a model that is not a CBOW"): OtherModel}


def cases(rng: np.random.Generator) -> Iterator[Case]:
    first, *middle, last = batches(rng)
    plan = [(b, "a CBOW", "SGD with lr 0.5") for b in [first, *middle]]
    plan += [(last, "a CBOW", name) for name in ("SGD with lr 0.1", "SGD with momentum", "Adam")]
    plan += [(last, "a model that is not a CBOW", "SGD with lr 0.1")]
    plan += [(extreme_batch(rng), "a CBOW", "SGD with lr 0")]  # a real step would make rounding matter
    for b, kind, optimizer in plan:
        template = _("{model}, {optimizer}, and two calls on the {batch}")
        about = template.format(model=_(kind), optimizer=_(optimizer), batch="{batch}")
        yield b.case(kind, optimizer, b.contexts, b.mask, b.targets, b.W, b.W_out, about=about)


def require_step(events: list[str], moved: bool) -> None:
    """Explain a call that did not use the optimizer, or that used it on no gradients."""
    if moved and "step" not in events:
        raise Wrong(
            "optimizer-bypassed",
            _("the weights moved, but not by the optimizer that was given"),
            _("It may follow another rule than SGD, and keep a memory between steps. Let it take the step."),
        )
    if moved:
        return
    still = _("the weights did not move")
    if "backward" not in events:
        cause = _("No gradients were computed, so the optimizer had nothing to follow.")
        raise Wrong("no-backward", still, cause)
    if "step" not in events:
        cause = _("backward() only computes gradients. The optimizer must then take its step.")
        raise Wrong("no-step", still, cause)
    if events.index("step") < events.index("backward"):
        cause = _("The optimizer stepped before the gradients were computed.")
        raise Wrong("step-before-backward", still, cause)
    cause = _("The new gradients were cleared before the step used them.")
    raise Wrong("gradients-cleared-too-late", still, cause)


def run(answer: Answer, kind: str, optimizer_name: str, *arrays: Array) -> Any:
    *batch, W, W_out = arrays
    model = planted(MODELS[kind], W, W_out)
    optimizer = OPTIMIZERS[optimizer_name](model.parameters())
    events: list[str] = []
    model.output.weight.register_hook(lambda _: events.append("backward"))
    optimizer.register_step_post_hook(lambda *_: events.append("step"))

    def weights() -> list[Matrix]:
        return [model.embedding.weight.detach().numpy().copy(), model.output.weight.detach().numpy().copy()]

    results: list[Any] = []
    for _call in range(2):
        before = weights()
        with autograd_on():
            E = answer(model, optimizer, *map(torch.from_numpy, batch))
        if E is None:
            return None
        if isinstance(E, Tensor):
            raise Wrong(
                "tensor-returned",
                _("the result is a tensor, not a float"),
                _("A tensor stays on its device and may keep its graph in memory. Take out the number."),
            )
        changes = [new - old for new, old in zip(weights(), before)]
        if not results and optimizer_name != "SGD with lr 0":
            require_step(events, moved=any(change.any() for change in changes))
        results += [E, *changes]
    return tuple(results)


def require_whole_gradient(answer: Answer) -> None:
    """The cases have small gradients, which clipping leaves alone. This one is in the hundreds."""
    b = extreme_batch(np.random.default_rng(0))
    tensors = [torch.from_numpy(array) for array in (b.contexts, b.mask, b.targets)]
    moved = []
    for each in (answer, reference.torch_step):
        model = planted(reference.CBOW, b.W, b.W_out)
        with autograd_on():
            each(model, torch.optim.SGD(model.parameters(), lr=0.01), *tensors)
        moved.append(np.abs(model.embedding.weight.detach().numpy() - b.W).max())
    if moved[0] < 0.99 * moved[1]:
        raise Wrong(
            "gradients-clipped",
            _("the step is too short when the gradient is very large"),
            _("Clipping changes the step. Give the optimizer the gradient of the summed loss as it is."),
        )


def probe(answer: Answer) -> None:
    require_whole_gradient(answer)
    for b in batches(np.random.default_rng(0)):
        model = planted(reference.CBOW, b.W, b.W_out)
        call = partial(answer, model, torch.optim.SGD(model.parameters(), lr=0.1))
        tensors = [torch.from_numpy(array) for array in (b.contexts, b.mask, b.targets)]
        require_any_device(call, tensors, also=model.parameters())


torch_step = Exercise(
    reference.torch_step,
    cases,
    hints=[
        "Follow the four numbered steps of the loop above the exercise. Only the loss is different.",
        "Get the scores from `model(contexts, mask)`, and their summed loss from `F.cross_entropy`. "
        "Call `backward()` on that sum.",
        "The order is `zero_grad()`, the loss, `backward()`, `step()`. Then return the loss's `.item()`, "
        "divided by the number of examples.",
    ],
    reread=section("10", "one-training-step"),
    outputs=[
        output
        for call in ("first", "second")
        for output in (
            Output(f"the result of the {call} call"),
            Output(f"the {call} change of embedding.weight", word_axis=0),
            Output(f"the {call} change of output.weight", word_axis=0),
        )
    ],
    run=run,
    tolerance=TOLERANCE,
    probe=probe,
)


def step(
    model: Any,
    optimizer: torch.optim.Optimizer,
    *batch: Tensor,
    scores: Answer = nn.Module.__call__,
    loss: Answer = F.cross_entropy,
    scale: Callable[[int], float] = lambda B: 1,
    result: Callable[[float, Tensor], float] = lambda E, mask: E / len(mask),
    clears: bool = True,
) -> float:
    contexts, mask, targets = batch
    E = loss(scores(model, contexts, mask), targets, reduction="sum")
    if clears:
        optimizer.zero_grad()
    (scale(len(mask)) * E).backward()
    optimizer.step()
    return result(E.item(), mask)


def scores_of_weights(model: Any, contexts: Tensor, mask: Tensor) -> Tensor:
    return model.output(average(model.embedding.weight, contexts, mask))


torch_step.mistake(
    "no-zero-grad",
    "the second step also follows the gradients of the first",
    "backward() adds to .grad, it does not replace it. Clear the old gradients in every step.",
    reread=section("10", "calling-backward-again"),
)(partial(step, clears=False))

torch_step.mistake(
    "mean-for-sum",
    "the step is B times too small",
    "The step follows the sum of the losses, as in batch_step. Only the returned number is the mean.",
)(partial(step, scale=lambda B: 1 / B))

torch_step.mistake(
    "mean-taken-twice",
    "both the step and the result are B times too small",
    "cross_entropy takes the mean unless you ask for the sum. Dividing that by B takes the mean twice.",
)(partial(step, scale=lambda B: 1 / B, result=lambda E, mask: E / len(mask) ** 2))

torch_step.mistake(*usual("summed-loss-returned"))(partial(step, result=lambda E, mask: E))


@torch_step.mistake(*usual("loss-after-step"))
def loss_after_step(model: Any, optimizer: Any, contexts: Tensor, mask: Tensor, targets: Tensor) -> float:
    step(model, optimizer, contexts, mask, targets)
    return F.cross_entropy(model(contexts, mask), targets).item()


torch_step.mistake(*usual("softmax-twice"))(
    partial(step, scores=lambda model, *batch: model(*batch).softmax(dim=1))
)

torch_step.mistake(*usual("scores-as-log-probabilities"))(partial(step, loss=F.nll_loss))

torch_step.mistake(
    "gradient-ascent",
    "the weights move uphill",
    "The optimizer already steps against the gradient. Give it the loss itself, with no extra minus.",
)(partial(step, scale=lambda B: -1))

torch_step.mistake(
    "model-bypassed",
    "the scores are those of a CBOW, whatever the model is",
    "Do not compute the scores from the model's weights. Call the model, whatever it is, and use its scores.",
)(partial(step, scores=scores_of_weights))


for result in lambda E, m: E / int(m.sum()), lambda E, m: E / m.shape[1], lambda E, m: E / m.numel():
    torch_step.mistake(
        "loss-divided-by-positions",
        "the returned loss is divided by a number of context positions",
        "Each example has one loss, so the mean divides by the number of examples, B.",
    )(partial(step, result=result))
