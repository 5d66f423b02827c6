"""Extra x1."""

from cbow_course.checks.negative_sampling.noise import noise_distribution
from cbow_course.checks.negative_sampling.squashing import sigmoid
from cbow_course.checks.negative_sampling.step_mistakes import (
    negative_sampling_batch_step,
    negative_sampling_step,
)
from cbow_course.grading.exercise import Exercise


def __getattr__(name: str) -> Exercise:
    """The exercises that need SymPy or torch, loaded on demand so that the other checks start quickly."""
    if name in ("sampled_loss", "sampled_slopes"):
        from cbow_course.checks.negative_sampling import derivations

        return getattr(derivations, name)
    if name == "torch_sampled_loss":
        from cbow_course.checks.negative_sampling.in_torch import torch_sampled_loss

        return torch_sampled_loss
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
