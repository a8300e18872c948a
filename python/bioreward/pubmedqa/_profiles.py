"""The labels, and the weights of the reward."""

from bioreward._base.scorer import Weights

LABELS = ("yes", "no", "maybe")
WEIGHTS: Weights = {"correct_label": 1.0, "format_reward": 0.2}
