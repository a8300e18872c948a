"""A prompt with its gold, as every task hands it to the adapters."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Example:
    user_prompt: str
    gold: str
    """As the scorer takes it. Trainers know it as the column `answer`."""
    info: dict[str, Any]
    identities: tuple[str, ...] = ()
    """Two examples that share any of these are the same question."""
    truncated: tuple[str, ...] = ()
    """The fields that were cut to fit the prompt."""
    system_prompt: str = ""

    def messages(self, system_prompt: str | None = None) -> list[dict[str, str]]:
        """The chat messages. A user's own `system_prompt` replaces the example's."""
        chosen = self.system_prompt if system_prompt is None else system_prompt
        return chat_messages(chosen, self.user_prompt)


def chat_messages(system_prompt: str | None, user_prompt: str) -> list[dict[str, str]]:
    """An empty system prompt is left out."""
    system = [{"role": "system", "content": system_prompt}] if system_prompt else []
    return [*system, {"role": "user", "content": user_prompt}]
