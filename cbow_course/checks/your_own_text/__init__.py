"""Extra lesson x4."""

from cbow_course.checks.your_own_text.export import word2vec_text
from cbow_course.checks.your_own_text.joining import join_phrases
from cbow_course.checks.your_own_text.pairs import count_pairs
from cbow_course.checks.your_own_text.scoring import chance_count, phrase_score
