"""`bioreward predict`."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from bioreward._base.data import Data, Part
from bioreward._base.example import chat_messages
from bioreward._base.log import logger
from bioreward._base.outputs import Outputs
from bioreward._base.predictions import Predictions
from bioreward._base.task import AnyTask
from bioreward._runs.choice import ScoringChoice
from bioreward.cli import _reply_log
from bioreward.cli._console import progress
from bioreward.cli._flags import JSON_OBJECT, OUTPUT_FILE, system_prompt_option
from bioreward.cli._reply_log import Row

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
    """Ask your model about rows that need no gold, and write a table of its answers.

    Replies are saved beside the table as they arrive. Run the command again to resume.
    """
    from bioreward._runs.table_file import table_file
    from bioreward.cli._endpoint import Endpoint, Response

    [scoring] = choice.scorings(task, default_profiles=()).values()
    table, log = _Table(task.predictions(scoring)), output.with_suffix(".replies.jsonl")
    instructions = data.instructions(system_prompt)

    with (
        Outputs([*data.inputs(), *scoring.inputs()]) as outputs,
        table_file(output, outputs, dict.fromkeys(table.names, str), keep_originals=False) as write,
    ):
        outputs.check(log)
        examples = data.questions(part)
        places = {example.info["id"]: place for place, example in enumerate(examples)}

        def question(example_id: str) -> Row | None:
            if example_id not in places:
                return None
            example = examples[places[example_id]]
            return {
                "id": example_id,
                "environment": task.id,
                "model": model,
                "sampling": sampling,
                "prompt": chat_messages(instructions, example.user_prompt),
                "info": example.info,
            } | ({"answer": example.gold} if example.gold else {})

        for saved in _reply_log.resume(log, question):
            table.add(saved)
        if table.rows:
            logger.info("%s: resuming after %d of %d replies", log, len(table.rows), len(places))
        waiting = [example_id for example_id in places if example_id not in table.rows]

        def receive(row: Row, response: Response) -> None:
            row |= response._asdict()
            _reply_log.append(log, row)
            table.add(row)
            advance(1)

        with progress("replies received", total=len(waiting)) as advance:
            asked = ((row, row["prompt"]) for row in map(question, waiting) if row)
            Endpoint(base_url, model, api_key, sampling, concurrency).ask_all(asked, receive)
        if table.outcomes["failed"] == len(places):
            raise ConnectionError(
                f"{base_url} gave no reply: {table.rows[waiting[0]][0]['problem']}"
            )
        write(table.columns(places))

    click.echo(f"wrote {output}: {table.outcomes['answered']:,} of {len(places):,} have an answer")
    click.echo(f"the replies are in {log}")
    if failed := table.outcomes["failed"]:
        logger.warning("%d request(s) failed; run the command again to retry them", failed)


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

    def columns(self, order: Mapping[str, int]) -> dict[str, list[str]]:
        rows = list(self._in_order(order))
        # One line for each row, so that `cut` and `grep` work on the table.
        return {name: [" ".join(row.get(name, "").split()) for row in rows] for name in self.names}

    def _in_order(self, order: Mapping[str, int]) -> Iterator[dict[str, str]]:
        for example_id in order:
            for row in self.rows[example_id]:
                yield row | {self._reader.id_column: example_id}
