"""Lesson 09."""

from cbow_course.checks.exploring_vectors.analogies import analogy
from cbow_course.checks.exploring_vectors.angles import cosine, unit_rows
from cbow_course.checks.exploring_vectors.neighbours import nearest
