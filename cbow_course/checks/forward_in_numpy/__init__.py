"""Lesson 06."""

from cbow_course.checks.forward_in_numpy.layers import hidden_layer, scores
from cbow_course.checks.forward_in_numpy.losses import loss
from cbow_course.checks.forward_in_numpy.probabilities import softmax
