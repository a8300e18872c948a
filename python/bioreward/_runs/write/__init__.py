"""Scored files and submissions."""
