"""PubMedQA."""
