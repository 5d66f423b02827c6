"""Extra x6."""

from cbow_course.checks.making_it_fast.counting import lines_touched, words_per_second
from cbow_course.checks.making_it_fast.loops import loop_hidden, loop_step
