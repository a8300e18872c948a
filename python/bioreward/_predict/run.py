"""Asks for the replies that are not saved yet, and writes the table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from bioreward._io.log import logger
from bioreward._io.outputs import Outputs
from bioreward._io.progress import progress
from bioreward._io.records import Row
from bioreward._io.table_file import check_table_name, write_table
from bioreward._predict import reply_log
from bioreward._predict.endpoint import Endpoint, Response
from bioreward._predict.reply_log import key_of
from bioreward._predict.table import answer_columns, answer_rows
from bioreward._task.data import Data, Part
from bioreward._task.example import Example
from bioreward._task.figures import NO_GOLD, Samples
from bioreward._task.scoring import Scoring
from bioreward._task.task import AnyTask


@dataclass(frozen=True)
class Job:
    task: AnyTask
    data: Data
    part: Part | None
    scoring: Scoring
    system_prompt: str | None
    samples: int | None
    output: Path
    submission: Path | None

    @property
    def log(self) -> Path:
        return self.output.with_suffix(".replies.jsonl")


def predict(job: Job, endpoint: Endpoint) -> tuple[int, int]:
    """Returns how many examples have an answer, and how many there are."""
    reader, voted = job.task.predictions(scorer := job.scoring.scorer()), job.samples is not None
    # Checked now and opened last, so that a run that is killed leaves nothing but its log.
    inputs = [*job.data.inputs(), *job.scoring.inputs()]
    check_table_name(job.output)
    if Outputs(inputs).check(job.output) == Outputs(inputs).check(job.log):
        raise ValueError(f"{job.output} and {job.log} each need a path of their own")

    examples = {example.info["id"]: example for example in job.data.questions(job.part)}
    with reply_log.locked(job.log), Outputs([*inputs, job.log]) as outputs:
        saved = _replies(job, examples, endpoint)
        answers = {name: answer_rows(reader, saved[name], voted=voted) for name in examples}
        columns = answer_columns(reader, answers, voted=voted)
        write_table(job.output, outputs, [columns], dict.fromkeys(columns, str), is_exact=False)
        if job.submission:
            samples = (
                Samples(
                    name,
                    [r["completion"] for r in saved[name] if not r["error"]],
                    each.gold or NO_GOLD,
                )
                for name, each in examples.items()
            )
            job.task.files.write_submission(job.submission, outputs, scorer, samples)
    return sum(rows[0].keys() != {"problem"} for rows in answers.values()), len(examples)


def _replies(job: Job, examples: Mapping[str, Example], endpoint: Endpoint) -> dict[str, list[Row]]:
    """Each example's samples, from the log where it has them."""

    def question(name: str) -> Row | None:
        """A rollout that lacks only its reply; None if no example has that ID."""
        if (example := examples.get(name)) is None:
            return None
        request = {
            "environment": job.task.id,
            "model": endpoint.model,
            "sampling": endpoint.sampling,
        }
        row = {"prompt": example.messages(job.system_prompt), "info": example.info}
        return {"id": name, **request, **row, **({"answer": example.gold} if example.gold else {})}

    def keep(row: Row) -> None:
        saved[key_of(row)] = {name: row.get(name) for name in Response._fields}

    def receive(row: Row, response: Response) -> None:
        reply_log.append(job.log, row := row | response._asdict())
        keep(row)
        advance(1)

    samples = range(job.samples or 1)
    saved: dict[tuple[str, int], Row] = {}
    for row in reply_log.resume(job.log, question):
        keep(row)
    waiting = [key for key in product(examples, samples) if key not in saved]
    if (total := len(examples) * len(samples)) > len(waiting):
        logger.info("%s: resuming after %d of %d replies", job.log, total - len(waiting), total)
    with progress("replies received", total=len(waiting)) as advance:
        rows: Iterator[Row] = (
            (question(name) or {}) | ({"sample": n} if n else {}) for name, n in waiting
        )
        endpoint.ask_all(((row, row["prompt"]) for row in rows), receive)
    errors = [saved[key]["error"] for key in waiting if saved[key]["error"]]
    if len(errors) == total:
        raise ConnectionError(f"{endpoint.base_url} gave no reply: {errors[0]}")
    if errors:
        logger.warning("%d request(s) failed; run the command again to retry them", len(errors))
    return {name: [saved[name, number] for number in samples] for name in examples}
