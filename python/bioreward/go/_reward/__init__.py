"""The scorer, its options and the ontology."""
