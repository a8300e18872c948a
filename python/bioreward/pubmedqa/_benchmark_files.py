"""PubMedQA's own columns, and the JSON object of PMID to label that its script evaluates."""

import json
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from bioreward._io.locate import open_source
from bioreward._io.log import logger
from bioreward._io.outputs import Outputs
from bioreward._io.records import Record, Row
from bioreward._task.benchmark_files import BenchmarkFiles
from bioreward._task.figures import Samples
from bioreward.pubmedqa._data import official_test_ids
from bioreward.pubmedqa._eval import UNANSWERED, commonest_labels
from bioreward.pubmedqa._reward import PubMedQAScorer
from bioreward.pubmedqa._rows import SCHEMA, plain_id


class PubMedQAFiles(BenchmarkFiles):
    id_columns = ("pubid",)
    gold_columns = ("final_decision",)

    def plain_id(self, written: str) -> str:
        # Full-width digits are the same PMID.
        return plain_id(unicodedata.normalize("NFKC", written))

    def in_our_columns(self, row: Row) -> Row:
        return {"answer": row["final_decision"]} | row

    def read_gold_file(self, path: Path, options: Mapping[str, Any]) -> Iterable[Record]:
        required = replace(SCHEMA.required, groups=[self.gold_columns], instead=())
        schema = SCHEMA._replace(required=required, columns=(*SCHEMA.columns, "id", "info"))
        return open_source(str(path), schema, split=None).records(schema.columns)

    def write_submission(
        self, path: Path, outputs: Outputs, scorer: PubMedQAScorer, examples: Iterable[Samples]
    ) -> None:
        # A guess in place of `unanswered` would earn credit that the model did not.
        labels = {e.id: [*commonest_labels(scorer, e.replies), UNANSWERED][0] for e in examples}
        outputs.stage(path).write_text(json.dumps(labels, indent=1) + "\n", encoding="utf-8")
        if unanswered := list(labels.values()).count(UNANSWERED):
            logger.warning(
                f"{path}: {unanswered} question(s) have no label and read {UNANSWERED!r}. The "
                "official script will count that as a fourth class, and so print a macro-F1 a "
                "quarter below ours"
            )
        if unanswered == len(labels):
            logger.warning("%s: no reply gives a label, so the submission is empty", path)
        if labels.keys() != official_test_ids():
            logger.warning("%s: these are not exactly the official 500 test questions", path)
