"""`bioreward export`."""

from pathlib import Path
from typing import Any

import click

from bioreward._io.outputs import Outputs
from bioreward._registry import TASKS
from bioreward._task.data import Data, Part
from bioreward._task.loading.dataset import as_dataset
from bioreward._task.task import AnyTask
from bioreward._task.text_table import counted
from bioreward.cli._flags import OUTPUT_FILE, system_prompt_option

_TARGETS = "; ".join(f"{' or '.join(t.data_type.TARGETS)} for {t.id}" for t in TASKS.values())


@click.command()
@click.option("--format", "layout", type=click.Choice(["verl", "trl", "sft"]), required=True)
@click.option("-o", "--output", type=OUTPUT_FILE, required=True, help="The .parquet file to write.")
@click.option("--targets", help=f"What the replies of --format sft teach: {_TARGETS}.")
@system_prompt_option
def export(
    task: AnyTask,
    data: Data,
    part: Part,
    layout: str,
    output: Path,
    targets: str | None,
    system_prompt: str | None,
) -> None:
    """Write an environment's examples for verl, TRL or a warm start."""
    if output.suffix != ".parquet":
        raise ValueError(f"cannot write {output}: its name must end in .parquet")
    if targets is not None and layout != "sft":
        raise ValueError("--targets goes with --format sft")
    import pyarrow.parquet as pq

    with Outputs(data.inputs()) as outputs:
        temporary = outputs.stage(output)
        if layout == "sft":
            table = _for_sft(task, data, part, targets or data.TARGETS[0], system_prompt)
        else:
            table = as_dataset(data.load(part), system_prompt).data.table
        pq.write_table(_for_verl(table, task, part) if layout == "verl" else table, temporary)
    click.echo(f"wrote {counted(len(table), 'row')} to {output}")


def _for_sft(task: AnyTask, data: Data, part: Part, targets: str, system_prompt: str | None) -> Any:
    import pyarrow as pa

    scoring = task.scoring_type.checked()
    pairs = data.demonstrations(part, targets, lambda gold: task.perfect_reply(gold, scoring))
    rows = [
        {
            "prompt": example.messages(system_prompt),
            "completion": [{"role": "assistant", "content": reply}],
        }
        for example, reply in pairs
    ]
    return pa.Table.from_pylist(rows)


def _for_verl(table: Any, task: AnyTask, part: Part) -> Any:
    import pyarrow as pa

    answers, infos = table["answer"].to_pylist(), table["info"].to_pylist()
    recorded = [name for name in task.scoring_type.RECORDED if name in infos[0]]
    return pa.table(
        {
            "prompt": table["prompt"],
            "data_source": [task.id] * len(table),
            "reward_model": [{"style": "rule", "ground_truth": answer} for answer in answers],
            "extra_info": [
                {"id": info["id"], "index": i, "split": part}
                | {name: info[name] for name in recorded}
                for i, info in enumerate(infos)
            ],
        }
    )
