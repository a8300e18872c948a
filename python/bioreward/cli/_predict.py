"""`bioreward predict`."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import click

from bioreward._base.data import Data, Part
from bioreward._base.example import Example
from bioreward._base.log import logger
from bioreward._base.outputs import Outputs
from bioreward._base.predictions import Predictions
from bioreward._base.task import AnyTask
from bioreward._runs.choice import ScoringChoice
from bioreward.cli import _reply_log
from bioreward.cli._console import progress
from bioreward.cli._flags import JSON_OBJECT, OUTPUT_FILE, system_prompt_option
from bioreward.cli._reply_log import Row

if TYPE_CHECKING:
    from bioreward.cli._endpoint import Endpoint, Response

_WHY_UNUSABLE = {
    "no_answer": "the reply holds no answer",
    "no_terms": "the answer names no term",
    "unfinished_reasoning": "the reasoning never ends",
    "too_long": "the reply is too long to read",
}


def _checked_url(context: click.Context, _: click.Parameter, url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise click.BadParameter(f"{url!r} is not a URL such as http://localhost:8000/v1")
    return url


def _key_in(context: click.Context, _: click.Parameter, variable: str | None) -> str | None:
    if variable is not None and not os.environ.get(variable, "").strip():
        # Not repeated, in case the user gave the key itself.
        raise click.BadParameter("no environment variable of that name holds a key")
    return None if variable is None else os.environ[variable].strip()


def _checked_sampling(context: click.Context, _: click.Parameter, given: Any) -> dict[str, Any]:
    if taken := sorted({"model", "messages", "stream", "n"}.intersection(given or ())):
        raise click.BadParameter(f"{taken[0]!r} is not a sampling argument that predict can use")
    return dict(given or {})


@click.command()
@click.option("--base-url", required=True, callback=_checked_url, help="The model's endpoint.")
@click.option("-m", "--model", required=True, help="The model's name at that endpoint.")
@click.option(
    "--api-key-var",
    "api_key",
    metavar="NAME",
    callback=_key_in,
    help="The environment variable that holds the key. Without it, none is sent.",
)
@click.option(
    "-o",
    "--output",
    type=OUTPUT_FILE,
    required=True,
    help="The table: .tsv, .csv, .jsonl, .parquet.",
)
@click.option(
    "-c",
    "--concurrency",
    type=click.IntRange(1, 512),
    default=8,
    show_default=True,
    help="How many requests to have open at once.",
)
@click.option(
    "--sampling",
    type=JSON_OBJECT,
    callback=_checked_sampling,
    help="""Added to each request, such as '{"temperature": 0, "max_tokens": 1024}'.""",
)
@system_prompt_option
def predict(
    task: AnyTask,
    data: Data,
    part: Part | None,
    choice: ScoringChoice,
    base_url: str,
    model: str,
    api_key: str | None,
    output: Path,
    concurrency: int,
    sampling: dict[str, Any],
    system_prompt: str | None,
) -> None:
    """Ask your model about new rows, and write a table of its answers.

    The rows need no gold. Replies are saved beside the table as they arrive, so running the
    command again resumes it.
    """
    from bioreward._runs.table_file import check_table_name, table_file
    from bioreward.cli._endpoint import Endpoint

    [scoring] = choice.scorings(task, default_profiles=()).values()
    table, log = _Table(task.predictions(scoring)), output.with_suffix(".replies.jsonl")
    # Checked now and opened last, so that a run that is killed leaves nothing but its log.
    outputs = Outputs([*data.inputs(), *scoring.inputs()])
    check_table_name(output)
    if outputs.check(output) == outputs.check(log):
        raise ValueError(f"{output} and {log} each need a path of their own")

    request = {"environment": task.id, "model": model, "sampling": sampling}
    questions = _Questions(data.questions(part), system_prompt, request)
    endpoint = Endpoint(base_url, model, api_key, sampling, concurrency)
    for row in _reply_log.resume(log, questions.row):
        table.add(row)
    if table.rows:
        logger.info("%s: resuming after %d of %d replies", log, len(table.rows), len(questions.ids))
    _ask_the_rest(endpoint, questions, table, log)

    types = dict.fromkeys(table.names, str)
    with outputs, table_file(output, outputs, types, keep_originals=False) as write:
        write(table.columns(questions.ids))
    click.echo(
        f"wrote {output}: {table.outcomes['answered']:,} of {len(table.rows):,} have an answer"
    )
    click.echo(f"the replies are in {log}")
    if failed := table.outcomes["failed"]:
        logger.warning("%d request(s) failed; run the command again to retry them", failed)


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


class _Table:
    def __init__(self, reader: Predictions) -> None:
        self._reader = reader
        self.names = (reader.id_column, *reader.columns, "problem")
        self.rows: dict[str, list[dict[str, str]]] = {}
        self.outcomes: Counter[str] = Counter()

    def add(self, saved: Mapping[str, Any]) -> None:
        """Every example gets at least one row, if only to say why it has no answer."""
        status, rows = self._reader.read(saved["completion"])
        self.outcomes["failed" if saved["error"] else "answered" if rows else "unusable"] += 1
        if saved["error"]:
            rows = [{"problem": f"the request failed: {saved['error']}"}]
        elif not rows:
            why = _WHY_UNUSABLE.get(status, "the answer cannot be read")
            was_cut = saved.get("finish_reason") == "length"
            rows = [{"problem": f"{why}; the token limit cut the reply" if was_cut else why}]
        self.rows[saved["id"]] = rows

    def columns(self, order: Iterable[str]) -> dict[str, list[str]]:
        rows = list(self._in_order(order))
        # One line for each row, so that `cut` and `grep` work on the table.
        return {name: [" ".join(row.get(name, "").split()) for row in rows] for name in self.names}

    def _in_order(self, order: Iterable[str]) -> Iterator[dict[str, str]]:
        for example_id in order:
            for row in self.rows[example_id]:
                yield row | {self._reader.id_column: example_id}


def _ask_the_rest(endpoint: "Endpoint", questions: _Questions, table: _Table, log: Path) -> None:
    def receive(row: Row, response: "Response") -> None:
        row |= response._asdict()
        _reply_log.append(log, row)
        table.add(row)
        advance(1)

    waiting = [example_id for example_id in questions.ids if example_id not in table.rows]
    with progress("replies received", total=len(waiting)) as advance:
        rows = filter(None, map(questions.row, waiting))
        endpoint.ask_all(((row, row["prompt"]) for row in rows), receive)
    if table.outcomes["failed"] == len(questions.ids):
        [first] = table.rows[waiting[0]]
        raise ConnectionError(f"{endpoint.base_url} gave no reply: {first['problem']}")
