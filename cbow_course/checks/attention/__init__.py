"""The checks of extra x8."""

from cbow_course.checks.attention.heads import attention_weights, dot_product_spread, multi_head
from cbow_course.checks.attention.slopes import relevance_error
from cbow_course.checks.attention.weighting import add_positions, attend, weighted_mean
