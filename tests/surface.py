"""Describes the public surface as JSON. `python tests/surface.py` prints it, to pin a release."""

import contextlib
import inspect
import io
import json
import re
import tempfile
from importlib import import_module
from pathlib import Path

from bioreward.cli import main

MODULES = [
    "bioreward",
    *(f"bioreward.{name}" for name in ("go", "pubmedqa", "reference", "trl", "verl", "cli")),
]
ENTRY_POINTS = ["bioreason_go_rl", "pubmedqa_yesno"]
ENVIRONMENTS = {"bioreason-go-rl": "bioreward.go", "pubmedqa-yesno": "bioreward.pubmedqa"}
OBO = Path(__file__).parent / "cases" / "small.obo"


def printed_by(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        assert main([str(argument) for argument in arguments]) == 0
    return out.getvalue()


def parameters_of(function):
    """Each parameter's default, and its position if it can be passed by position."""
    parameters = inspect.signature(function).parameters.values()
    return {
        parameter.name: {"default": repr(parameter.default)}
        | ({"position": index} if parameter.kind is parameter.POSITIONAL_OR_KEYWORD else {})
        for index, parameter in enumerate(parameters)
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    }


def described(value):
    if inspect.isclass(value):
        members = {name: getattr(value, name) for name in dir(value) if not name.startswith("_")}
        return {"()": parameters_of(value)} | {n: described(m) for n, m in members.items()}
    return parameters_of(value) if callable(value) else {}


def names():
    modules = {name: import_module(name) for name in MODULES}
    return {
        name: {each: described(getattr(module, each)) for each in module.__all__}
        for name, module in modules.items()
    } | {name: described(import_module(name).load_environment) for name in ENTRY_POINTS}


def flags():
    commands = ["demo", "score", "compare", "explain"]
    commands += [f"{n} {env_id}" for n in ("audit", "export", "predict") for env_id in ENVIRONMENTS]
    found = {command: printed_by(*command.split(), "--help") for command in commands}
    return {
        command: {
            flag: {}
            for spellings in re.findall(r"^  (-[\w-]+(?:(?:,| /) -[\w-]+)*)", text, re.MULTILINE)
            for flag in re.findall(r"-[\w-]+", spellings)
        }
        for command, text in found.items()
    }


def keys_of(value):
    return {key: keys_of(member) for key, member in value.items()} if type(value) is dict else {}


def json_keys():
    go = {"molecular_function": ["GO:0005524"]}
    rollouts = {
        "bioreason-go-rl": (json.dumps(go), json.dumps(go), ["--ontology", OBO]),
        "pubmedqa-yesno": ("<answer>no</answer>", "no", []),
    }
    keys = {}
    with tempfile.TemporaryDirectory() as folder:
        path, scored, by_example = (Path(folder, f"{n}.jsonl") for n in ("run", "scored", "by"))
        for env_id, (reply, gold, more) in rollouts.items():
            rows = [{"id": name, "completion": reply, "answer": gold} for name in "ab"]
            path.write_text("\n".join(map(json.dumps, rows)))
            for command in (
                ["score", path, "-o", scored, "--by-example", by_example, *more],
                ["compare", path, path, *more],
                ["explain", path, *more],
                ["audit", env_id, "--dataset-name", "sample"],
            ):
                keys[f"{command[0]} {env_id}"] = keys_of(json.loads(printed_by(*command, "--json")))
            for name, file in [("scored file", scored), ("by example", by_example)]:
                keys[f"{name} {env_id}"] = keys_of(json.loads(file.read_text().splitlines()[0]))
    return keys


def examples():
    loads = {env_id: (module, {}) for env_id, module in ENVIRONMENTS.items()}
    loads["bioreason-go-rl short"] = "bioreward.go", {"propagate": True, "ontology": "sample"}
    return {
        f"{name} {part}": import_module(module).load_examples(part, dataset_name="sample", **more)[
            :
        ]
        for name, (module, more) in loads.items()
        for part in ("train", "eval")
    }


def sample():
    """The default prompts and gold of the bundled samples, by ID."""
    return {
        name: {
            info["id"]: {"prompt": prompt, "answer": answer, "info": info}
            for prompt, answer, info in zip(c["prompt"], c["answer"], c["info"], strict=True)
        }
        for name, c in examples().items()
    }


PARTS = {part.__name__: part for part in (names, flags, json_keys, sample)}

if __name__ == "__main__":
    print(json.dumps({name: part() for name, part in PARTS.items()}, separators=(",", ":")))
