"""`bioreward predict`."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from bioreward._task.choice import ScoringChoice
from bioreward._task.data import Data, Part
from bioreward._task.task import AnyTask
from bioreward.cli._flags import JSON_OBJECT, OUTPUT_FILE, UserPath, system_prompt_option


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
@click.option(
    "--samples",
    type=click.IntRange(1),
    help="Ask each question this many times, and write each answer's vote share as its score.",
)
@click.option("--submission", type=UserPath(), help="Also write the benchmark's official format.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=3600,
    show_default=True,
    help="How many seconds to wait for one reply.",
)
@system_prompt_option
def predict(
    task: AnyTask,
    data: Data,
    part: Part | None,
    scoring: dict[str, Any],
    base_url: str,
    model: str,
    api_key: str | None,
    output: Path,
    concurrency: int,
    sampling: dict[str, Any],
    samples: int | None,
    submission: Path | None,
    timeout: float,
    system_prompt: str | None,
) -> None:
    """Ask your model about new rows, and write a table of its answers.

    The rows need no gold. Replies are saved beside the table as they arrive, so running the
    command again resumes it.
    """
    from bioreward._predict import run
    from bioreward._predict.endpoint import Endpoint

    [chosen] = ScoringChoice.of(**scoring).scorings(task, default_profiles=()).values()
    job = run.Job(task, data, part, chosen, system_prompt, samples, output, submission)
    endpoint = Endpoint(base_url, model, api_key, sampling, concurrency, timeout)
    answered, count = run.predict(job, endpoint)
    click.echo(f"wrote {output}: {answered:,} of {count:,} have an answer")
    click.echo(f"the replies are in {job.log}")
