"""The stages that both recipes share. Copy this file with either script."""

import argparse
import subprocess
import sys
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, set_seed
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

EVAL_BATCH_SIZE = 50


def flags(description: str | None, *, steps: int, eval_examples: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("output", type=Path, help="a new folder, for the replies, the model and the report")
    add("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a Hub name or a folder")
    add("--device", default="cpu", choices=["cpu", "cuda"], help="where to train")
    add("--seed", type=int, default=1, help="for the order of the rows, and for sampling")
    add("--steps", type=int, default=steps, help="GRPO steps")
    add("--eval-examples", type=int, default=eval_examples, help="held-out rows; -1 for all")
    return parser


def bioreward_command(*arguments: object) -> None:
    command = [sys.executable, "-m", "bioreward", *map(str, arguments)]
    if status := subprocess.run(command).returncode:
        sys.exit(status)


def export(path: Path, *arguments: object) -> Dataset:
    bioreward_command("export", *arguments, "--output", path)
    return Dataset.from_parquet(str(path))


class Policy:
    """A model of which only the top `layers` learn, as that keeps the backward pass cheap."""

    def __init__(
        self, args: argparse.Namespace, *, layers: int, temperature: float, max_tokens: int
    ) -> None:
        self.args, self.temperature, self.max_tokens = args, temperature, max_tokens
        self.tokenizer = AutoTokenizer.from_pretrained(args.model, padding_side="left")
        self.model = AutoModelForCausalLM.from_pretrained(args.model, dtype=torch.float32)
        self.model.to(args.device).requires_grad_(False)
        self.model.get_decoder().layers[-layers:].requires_grad_(True)
        self.trainer_settings = {
            "seed": args.seed,
            "use_cpu": args.device == "cpu",
            "bf16": args.device != "cpu",  # Most CPUs are far slower in bf16.
            "gradient_checkpointing": False,
            "logging_steps": 1,
            "save_strategy": "no",
            "report_to": "none",
        }

    def evaluate(self, rows: Dataset, name: str, *, greedy: bool = False) -> Path:
        """Saves one reply to each row, in a file that `bioreward score` and `compare` read."""
        set_seed(self.args.seed)
        self.model.eval()
        sampling = {"do_sample": True, "temperature": self.temperature, "top_k": 0, "top_p": 1.0}
        replies = []
        for batch in rows.iter(EVAL_BATCH_SIZE):
            prompts = self.tokenizer.apply_chat_template(
                batch["prompt"], add_generation_prompt=True, padding=True, return_tensors="pt"
            ).to(self.model.device)
            tokens = self.model.generate(
                **prompts,
                max_new_tokens=self.max_tokens,
                use_cache=True,
                **({"do_sample": False} if greedy else sampling),
            )
            new_tokens = tokens[:, prompts["input_ids"].shape[1] :]
            replies += self.tokenizer.batch_decode(new_tokens, skip_special_tokens=True)
        path = self.args.output / f"{name}.jsonl"
        rows.add_column("completion", replies).to_json(path)
        return path

    def warm_start(self, demonstrations: Dataset, *, batch_size: int, learning_rate: float) -> None:
        config = SFTConfig(
            output_dir=str(self.args.output / "sft"),
            learning_rate=learning_rate,
            num_train_epochs=1,
            per_device_train_batch_size=batch_size,
            **self.trainer_settings,
        )
        SFTTrainer(
            self.model, args=config, train_dataset=demonstrations, processing_class=self.tokenizer
        ).train()

    def grpo(
        self, rows: Dataset, reward: Any, *, prompts: int, replies: int, learning_rate: float
    ) -> None:
        config = GRPOConfig(
            output_dir=str(self.args.output / "grpo"),
            learning_rate=learning_rate,
            max_steps=self.args.steps,
            per_device_train_batch_size=prompts * replies,
            num_generations=replies,
            temperature=self.temperature,
            max_completion_length=self.max_tokens,
            log_completions=True,  # `bioreward score` reads the folder that this writes.
            num_completions_to_print=0,
            **self.trainer_settings,
        )
        trainer = GRPOTrainer(
            self.model, reward, args=config, train_dataset=rows, processing_class=self.tokenizer
        )
        trainer.train()
        trainer.save_state()

    def save(self) -> None:
        self.model.save_pretrained(self.args.output / "model")
        self.tokenizer.save_pretrained(self.args.output / "model")
