"""The checks of extra x5."""

from cbow_course.checks.the_missing_factor.rules import matching_rate, shortcut_update
from cbow_course.checks.the_missing_factor.statistics import best_rate, mean_and_error, paired_interval
