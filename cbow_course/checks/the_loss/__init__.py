"""Lesson 03."""

from cbow_course.checks.the_loss.by_hand import loss_of_climbed, wrong_sign_loss, wrong_vectors_loss
from cbow_course.checks.the_loss.derivations import (
    loss_from_scores,
    loss_from_vectors,
    negative_log_likelihood,
)
