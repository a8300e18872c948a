"""Pure functions of a scored run."""
