"""Asks for the replies that are not saved yet, and writes the table."""

from collections.abc import Sequence
from pathlib import Path

from bioreward._io.log import logger
from bioreward._io.outputs import Outputs
from bioreward._io.progress import progress
from bioreward._io.records import Row
from bioreward._io.table_file import check_table_name, write_table
from bioreward._predict import reply_log
from bioreward._predict.endpoint import Endpoint, Response
from bioreward._predict.table import AnswerTable
from bioreward._task.data import Data, Part
from bioreward._task.example import Example
from bioreward._task.scoring import Scoring
from bioreward._task.task import AnyTask


def log_path(output: Path) -> Path:
    return output.with_suffix(".replies.jsonl")


def predict(
    task: AnyTask,
    data: Data,
    part: Part | None,
    scoring: Scoring,
    system_prompt: str | None,
    endpoint: Endpoint,
    output: Path,
) -> AnswerTable:
    table, log = AnswerTable(task.predictions(scoring.scorer())), log_path(output)
    # Checked now and opened last, so that a run that is killed leaves nothing but its log.
    outputs = Outputs([*data.inputs(), *scoring.inputs()])
    check_table_name(output)
    if outputs.check(output) == outputs.check(log):
        raise ValueError(f"{output} and {log} each need a path of their own")

    request = {"environment": task.id, "model": endpoint.model, "sampling": endpoint.sampling}
    questions = _Questions(data.questions(part), system_prompt, request)
    for row in reply_log.resume(log, questions.row):
        table.add(row)
    if table.rows:
        logger.info("%s: resuming after %d of %d replies", log, len(table.rows), len(questions.ids))
    _ask_the_rest(endpoint, questions, table, log)

    with outputs:
        types = dict.fromkeys(table.names, str)
        write_table(output, outputs, [table.columns(questions.ids)], types, is_exact=False)
    return table


class _Questions:
    def __init__(
        self, examples: Sequence[Example], system_prompt: str | None, request: Row
    ) -> None:
        self._examples, self._system_prompt, self._request = examples, system_prompt, request
        self.ids = {example.info["id"]: place for place, example in enumerate(examples)}

    def row(self, example_id: str) -> Row | None:
        """A rollout that lacks only its reply; None if no example has that ID."""
        if example_id not in self.ids:
            return None
        example = self._examples[self.ids[example_id]]
        prompt = example.messages(self._system_prompt)
        gold = {"answer": example.gold} if example.gold else {}
        return {"id": example_id, **self._request, "prompt": prompt, "info": example.info, **gold}


def _ask_the_rest(endpoint: Endpoint, questions: _Questions, table: AnswerTable, log: Path) -> None:
    def receive(row: Row, response: Response) -> None:
        row |= response._asdict()
        reply_log.append(log, row)
        table.add(row)
        advance(1)

    waiting = [example_id for example_id in questions.ids if example_id not in table.rows]
    with progress("replies received", total=len(waiting)) as advance:
        rows = filter(None, map(questions.row, waiting))
        endpoint.ask_all(((row, row["prompt"]) for row in rows), receive)
    if table.outcomes["failed"] == len(questions.ids):
        [first] = table.rows[waiting[0]]
        raise ConnectionError(f"{endpoint.base_url} gave no reply: {first['problem']}")
