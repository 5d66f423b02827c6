"""Lesson 08."""

from cbow_course.checks.training.gradients import (
    batch_hidden_error,
    batch_output_gradient,
    shared_word_gradient,
)
from cbow_course.checks.training.hidden import batch_hidden
from cbow_course.checks.training.initial import initial_weights
from cbow_course.checks.training.loop import train_loop
from cbow_course.checks.training.shuffling import shuffled_batches
from cbow_course.checks.training.step_mistakes import batch_step
from cbow_course.checks.training.subsampling import keep_probability
