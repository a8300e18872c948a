"""Scoring rollouts that were saved to a file."""
