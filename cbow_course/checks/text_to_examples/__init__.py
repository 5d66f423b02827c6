"""Lesson 05."""

from cbow_course.checks.text_to_examples.tokens import tokenize
from cbow_course.checks.text_to_examples.vocabulary import build_vocabulary
from cbow_course.checks.text_to_examples.windows import context_windows
