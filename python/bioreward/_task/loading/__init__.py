"""How any task keeps its examples and hands them to trainers."""
