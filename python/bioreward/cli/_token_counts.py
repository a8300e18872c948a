"""How many tokens the prompts and replies take, and the length settings that follow."""

from collections.abc import Iterable, Mapping
from itertools import islice
from math import ceil
from pathlib import Path
from statistics import median_high
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tokenizers import Tokenizer

PROMPTS = "prompts"

# A tokenizer file has no chat template. Few add more than this, with a default system prompt.
_TEMPLATE_TOKENS = 64
# The scripted replies have a summary of two short sentences, and a model's is longer.
_SUMMARY_TOKENS = 64
_ROUND_TO = 64


def load_tokenizer(name: str) -> "Tokenizer":
    try:
        from tokenizers import Tokenizer
    except ImportError:
        raise ValueError("--tokenizer needs tokenizers: install the `tokenizer` extra") from None

    path = Path(name).expanduser()
    is_local = path.exists() or path.suffix == ".json"
    try:
        if is_local:
            tokenizer = Tokenizer.from_file(str(path / "tokenizer.json" if path.is_dir() else path))
        else:
            tokenizer = Tokenizer.from_pretrained(name)
    except Exception as error:
        # tokenizers raises bare exceptions, and passes on those of the Hub's client.
        cause = next(iter(str(error).splitlines()), type(error).__name__)
        source = "as a tokenizer.json" if is_local else "from the Hugging Face Hub"
        raise ValueError(f"could not load the tokenizer {name} {source}: {cause}") from error
    # Some files ask for these, and either would hide the very lengths that we want.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def token_counts(tokenizer: "Tokenizer", texts: Iterable[str]) -> list[int]:
    remaining = iter(texts)
    return [
        len(encoding.ids)
        for batch in iter(lambda: list(islice(remaining, 512)), [])
        for encoding in tokenizer.encode_batch(batch, add_special_tokens=False)
    ]


def spread(counts: list[int]) -> dict[str, int]:
    ranked = sorted(counts)
    return {
        "median": median_high(ranked),
        "p95": ranked[ceil(0.95 * len(ranked)) - 1],
        "max": ranked[-1],
    }


def length_settings(spreads: Mapping[str, Mapping[str, int]]) -> dict[str, dict[str, Any]]:
    """What each trainer needs so that it cuts none of these texts."""
    prompt = _rounded_up(spreads[PROMPTS]["max"] + _TEMPLATE_TOKENS)
    longest_reply = max(spread["max"] for name, spread in spreads.items() if name != PROMPTS)
    reply = _rounded_up(longest_reply + _SUMMARY_TOKENS)
    return {
        "TRL": {"max_completion_length": reply},
        "verl": {"data.max_prompt_length": prompt, "data.max_response_length": reply},
        "prime-rl": {"seq_len": prompt + reply, "max_completion_tokens": reply},
    }


def _rounded_up(tokens: int) -> int:
    return ceil(tokens / _ROUND_TO) * _ROUND_TO
