"""Turns the files that trainers save into rollouts."""
