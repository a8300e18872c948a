"""Judges a GO run: baselines, findings and CAFA's figures and files."""
