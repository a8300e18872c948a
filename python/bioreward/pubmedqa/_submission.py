"""Predictions as PubMedQA's own evaluation script reads them: a JSON object of PMID to label."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from bioreward._base.log import logger
from bioreward._base.outputs import Outputs
from bioreward._base.scorer import Reply
from bioreward.pubmedqa._data import official_test_ids
from bioreward.pubmedqa._evaluate import UNANSWERED, answered_labels
from bioreward.pubmedqa._scorer import PubMedQAScorer


@dataclass
class _Submission:
    scorer: PubMedQAScorer
    labels: dict[str, str] = field(default_factory=dict)

    def add(self, ids: Sequence[str], replies: Sequence[Reply], golds: Sequence[str]) -> None:
        answers = answered_labels(self.scorer, replies)
        self.labels.update(zip(ids, answers, strict=True))


@contextmanager
def pubmedqa_submission(
    path: Path, scorer: PubMedQAScorer, outputs: Outputs
) -> Iterator[_Submission]:
    submission, temporary = _Submission(scorer), outputs.stage(path)
    yield submission
    temporary.write_text(json.dumps(submission.labels, indent=1) + "\n", encoding="utf-8")
    # A guess in their place would earn credit that the model did not.
    if unanswered := list(submission.labels.values()).count(UNANSWERED):
        logger.warning("%s: %d question(s) have no label and read %r", path, unanswered, UNANSWERED)
    if unanswered == len(submission.labels):
        logger.warning("%s: no reply gives a label, so the submission is empty", path)
    if submission.labels.keys() != official_test_ids():
        logger.warning("%s: these are not exactly the official 500 test questions", path)
