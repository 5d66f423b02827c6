"""Lesson 10."""

from cbow_course.checks.cbow_in_torch.loss import torch_loss
from cbow_course.checks.cbow_in_torch.model import CBOW
from cbow_course.checks.cbow_in_torch.step import torch_step
