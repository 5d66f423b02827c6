"""Extra x2."""

from cbow_course.checks.hierarchical_softmax.huffman import huffman_codes
from cbow_course.checks.hierarchical_softmax.probabilities import leaf_probabilities, walk_to_climbed
from cbow_course.checks.hierarchical_softmax.slope import turn_loss_and_slope
from cbow_course.checks.hierarchical_softmax.step_mistakes import tree_step
