"""Saved rollouts: reading them, summing them up, and the report."""
