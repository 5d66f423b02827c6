"""Lesson 07."""

from cbow_course.checks.backward_in_numpy.differences import numerical_gradient
from cbow_course.checks.backward_in_numpy.errors import hidden_error, prediction_error
from cbow_course.checks.backward_in_numpy.input_update import update_input
from cbow_course.checks.backward_in_numpy.output_update import update_output
from cbow_course.checks.backward_in_numpy.step_mistakes import sgd_step
