"""Scores rollouts into one table."""
