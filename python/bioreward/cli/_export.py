"""`bioreward export`."""

from pathlib import Path
from typing import Any

import click

from bioreward._base.data import Data, Part
from bioreward._base.outputs import Outputs
from bioreward._base.task import AnyTask
from bioreward._readers.dataset import as_dataset
from bioreward.cli._flags import OUTPUT_FILE, system_prompt_option


@click.command()
@click.option("--format", "trainer", type=click.Choice(["verl", "trl"]), required=True)
@click.option("-o", "--output", type=OUTPUT_FILE, required=True, help="The .parquet file to write.")
@system_prompt_option
def export(
    task: AnyTask, data: Data, part: Part, trainer: str, output: Path, system_prompt: str | None
) -> None:
    """Write an environment's prompts and gold for verl or TRL."""
    if output.suffix != ".parquet":
        raise ValueError(f"cannot write {output}: its name must end in .parquet")
    import pyarrow.parquet as pq

    with Outputs(data.inputs()) as outputs:
        temporary = outputs.stage(output)
        table = as_dataset(data, part, system_prompt).data.table
        pq.write_table(_for_verl(table, task, part) if trainer == "verl" else table, temporary)
    click.echo(f"wrote {len(table):,} rows to {output}")


def _for_verl(table: Any, task: AnyTask, part: Part) -> Any:
    import pyarrow as pa

    answers, infos = table["answer"].to_pylist(), table["info"].to_pylist()
    return pa.table(
        {
            "prompt": table["prompt"],
            "data_source": [task.id] * len(table),
            "reward_model": [{"style": "rule", "ground_truth": answer} for answer in answers],
            # The same fields for every task, as verl cannot join files whose columns differ.
            "extra_info": [
                {"id": info["id"], "index": i, "split": part} for i, info in enumerate(infos)
            ],
        }
    )
