"""Lesson 11."""

from cbow_course.checks.numpy_vs_gpu.capping import capped_step
from cbow_course.checks.numpy_vs_gpu.challenge import cbow_from_scratch
from cbow_course.checks.numpy_vs_gpu.copying import copy_weights
from cbow_course.checks.numpy_vs_gpu.stopwatch import seconds_per_step
