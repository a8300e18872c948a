"""Saved rollouts. A run flows one way: read, score, analysis, and then write or report."""
