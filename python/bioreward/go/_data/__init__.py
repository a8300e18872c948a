"""Reads proteins and their gold."""
