"""Asks a model about rows that may have no gold."""
