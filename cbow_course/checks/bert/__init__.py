"""The checks of extra x9. They use small random weights, and need no download."""

from cbow_course.checks.bert.blocks import bert_block, feed_forward, self_attention
from cbow_course.checks.bert.ends import bert_vectors, masked_word_scores
from cbow_course.checks.bert.rows import dense, gelu, layer_norm
