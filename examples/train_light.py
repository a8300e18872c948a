"""Teaches a light policy to annotate proteins, from the reward alone, in minutes on a CPU.

    python examples/train_light.py OUT --data train.jsonl --eval-data eval.jsonl --ontology go.obo

The policy is no language model. It averages an embedding of each word in the prompt, and turns
that into the chance of listing each of a few hundred common terms. So it shows that the reward
carries signal, and lets you try a reward's weights quickly. It says nothing of what an LLM learns.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

import bioreward

STEPS = 500
PROMPTS, REPLIES = 256, 16  # Each step samples this many prompts, and this many replies to each.
TERMS, WIDTH = 240, 64
FIRST_LOGIT = -2.5  # About eighteen terms in a reply, drawn at random.
LEARNING_RATE = 0.05  # It falls to 0 over the second half of the steps.
WEIGHT_DECAY = 0.08  # Without it, the policy memorises its training proteins.
ENTROPY_BONUS = 0.01  # It falls to 0, and keeps terms from being ruled out too early.
EVALUATIONS = 10

ASPECTS = ("molecular_function", "biological_process", "cellular_component")
REPLY = (
    '{"functional_summary": "These terms go with the words of the prompt.", '
    '"molecular_function": [%s], "biological_process": [%s], "cellular_component": [%s]}'
)

Floats = NDArray[np.float32]
Choices = NDArray[np.bool_]
Row = dict[str, Any]


def words_in(prompt: str) -> set[str]:
    """With the start and end of each long word, since "-ase" says something of a new enzyme."""
    words = re.findall(r"\w+", prompt.lower())
    long = [word for word in words if word.isalpha() and len(word) > 5]
    return {*words, *(f"{word[:5]}-" for word in long), *(f"-{word[-3:]}" for word in long)}


def candidates_in(prompt: str, aspect: str) -> list[str]:
    line = re.search(f"^{aspect}: .*", prompt, re.MULTILINE)
    return re.findall(r"GO:\d{7}", line[0]) if line else []


def common_terms(golds: list[str], ontology: bioreward.Ontology) -> list[str]:
    """The list to choose from, in no telling order. It is all that the policy gets from gold."""
    shares: dict[str, float] = defaultdict(float)
    for gold in map(json.loads, golds):
        for aspect in ASPECTS:
            known = {ontology.resolve(term) for term in gold[aspect] if term in ontology}
            terms = known.union(*map(ontology.ancestors, known))
            for term in terms:
                shares[term] += 1 / len(terms)
    return sorted(sorted(shares, key=lambda term: (-shares[term], term))[:TERMS])


class Adam:
    def __init__(self, weights: Floats, decay: float) -> None:
        self.weights, self.decay, self.steps = weights, decay, 0
        self.mean, self.square = np.zeros_like(weights), np.zeros_like(weights)

    def ascend(self, gradient: Floats, rate: float) -> None:
        self.steps += 1
        self.mean += 0.1 * (gradient - self.mean)
        self.square += 0.001 * (gradient**2 - self.square)
        mean, square = self.mean / (1 - 0.9**self.steps), self.square / (1 - 0.999**self.steps)
        self.weights += rate * (mean / (np.sqrt(square) + 1e-8) - self.decay * self.weights)


class Policy:
    """Reads prompts and writes replies. It always keeps a prompt's candidates, if there are any."""

    def __init__(
        self, prompts: list[str], terms: list[str], ontology: bioreward.Ontology, seed: int
    ) -> None:
        counts = Counter(word for prompt in prompts for word in words_in(prompt))
        # A word of one prompt could only memorise it, and a word of every prompt says nothing.
        words = sorted(word for word, count in counts.items() if 1 < count < len(prompts))
        self.vocabulary = {word: index for index, word in enumerate(words)}
        self.random = np.random.default_rng(seed)
        self.quoted_terms = np.array([f'"{term}"' for term in terms], dtype=object)
        self.aspects = np.array([ontology.aspect(term) for term in terms])
        self.embeddings = 0.1 * self.random.standard_normal((len(words), WIDTH), np.float32)
        self.output = 0.1 * self.random.standard_normal((WIDTH, len(terms)), np.float32)
        self.bias = np.full(len(terms), FIRST_LOGIT, np.float32)
        self.optimisers = [
            Adam(self.embeddings, WEIGHT_DECAY),
            Adam(self.output, WEIGHT_DECAY),
            Adam(self.bias, 0),
        ]

    def bags(self, prompts: list[str]) -> csr_array:
        """A row for each prompt, in which its known words have equal shares."""
        rows = [sorted(words_in(prompt) & self.vocabulary.keys()) for prompt in prompts]
        shares = [1 / len(row) for row in rows for _ in row]
        columns = [self.vocabulary[word] for row in rows for word in row]
        starts = np.cumsum([0, *map(len, rows)])
        return csr_array((shares, columns, starts), (len(rows), len(self.vocabulary)), np.float32)

    def logits(self, bags: csr_array) -> Floats:
        return bags @ self.embeddings @ self.output + self.bias

    def write(self, prompt: str, choices: Choices) -> list[str]:
        """A JSON reply for each row of `choices`, which says what terms it lists."""
        lists = []
        for aspect in ASPECTS:
            kept = [f'"{term}"' for term in candidates_in(prompt, aspect)]
            is_own = self.aspects == aspect
            terms = self.quoted_terms[is_own].tolist()
            added = (compress(terms, chosen) for chosen in choices[:, is_own].tolist())
            lists.append([", ".join(dict.fromkeys([*kept, *each])) for each in added])
        return [REPLY % three for three in zip(*lists, strict=True)]

    def likeliest_replies(self, prompts: list[str]) -> list[str]:
        choices = self.logits(self.bags(prompts))[:, None, :] > 0
        return [reply for [reply] in map(self.write, prompts, choices)]

    def sample(self, bags: csr_array) -> Choices:
        chances = expit(self.logits(bags))[:, None, :]
        return self.random.random((len(chances), REPLIES, len(self.bias)), np.float32) < chances

    def learn(self, bags: csr_array, choices: Choices, rewards: Floats, share_left: float) -> None:
        """One step of the policy gradient, with advantages normalised in groups, as in GRPO."""
        spread = rewards.std(axis=1, keepdims=True) + 1e-6
        advantages = (rewards - rewards.mean(axis=1, keepdims=True)) / spread
        logits = self.logits(bags)
        chances = expit(logits)
        by_logit = np.einsum("pr,prt->pt", advantages, choices - chances[:, None, :]) / REPLIES
        by_logit -= ENTROPY_BONUS * share_left * logits * chances * (1 - chances)
        by_embedding = bags.T @ (by_logit @ self.output.T)
        by_output = (bags @ self.embeddings).T @ by_logit
        gradients = by_embedding, by_output, by_logit.sum(axis=0)
        for optimiser, gradient in zip(self.optimisers, gradients, strict=True):
            optimiser.ascend(gradient, LEARNING_RATE * min(1, 2 * share_left))


def user_prompt(row: Row) -> str:
    return str(row["prompt"][-1]["content"])


def train(policy: Policy, rows: list[Row], scorer: bioreward.GoScorer) -> Iterator[float]:
    """Takes the steps, and gives the mean reward of each."""
    prompts = list(map(user_prompt, rows))
    bags, golds = policy.bags(prompts), [bioreward.GoGold(row["answer"]) for row in rows]
    for step in range(STEPS):
        batch = policy.random.integers(len(rows), size=PROMPTS).tolist()
        choices = policy.sample(bags[batch])
        groups = map(policy.write, [prompts[index] for index in batch], choices)
        replies = [reply for group in groups for reply in group]
        earned = scorer.reward_batch(replies, [golds[i] for i in batch for _ in range(REPLIES)])
        rewards = np.array(earned, np.float32).reshape(PROMPTS, REPLIES)
        policy.learn(bags[batch], choices, rewards, share_left=1 - step / STEPS)
        yield float(rewards.mean())


def saved_replies(policy: Policy, rows: list[Row], **marks: Any) -> str:
    """JSON Lines that `bioreward score` reads."""
    replies = policy.likeliest_replies(list(map(user_prompt, rows)))
    pairs = zip(replies, rows, strict=True)
    return "".join(json.dumps({"completion": reply, **row, **marks}) + "\n" for reply, row in pairs)


def print_result(summary: Mapping[str, Any]) -> None:
    best = summary["best_baseline"]
    curve = {f"step {point['step']}": point["reward"] for point in summary["steps"]}
    print("\nReward on the held-out proteins")
    for label, reward in (curve | {"baseline": best["reward"]}).items():
        print(f"{label:>9}  {reward:.3f}  {'#' * round(reward * 80)}")
    print(f"\n{summary['verdict']}")
    if interval := best["difference_interval"]:
        low, high = interval
        print(f"The gain is {best['difference']:+.3f} (95% interval {low:+.3f} to {high:+.3f}).")


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("out", type=Path, help="a folder, for trained.jsonl, curve.jsonl and report.html")
    add("--data", required=True, help="the training proteins")
    add("--eval-data", required=True, help="the held-out proteins")
    add("--ontology", required=True, help="an OBO file, or a GO release")
    add("--seed", type=int, default=1, help="for the first weights, and for sampling")
    add("--profile", default="json_go_f1_mean_v1", help="the reward profile")
    add("--candidates", action="store_true", help="show the noisy candidate terms in the prompt")
    return parser.parse_args()


def main(args: argparse.Namespace) -> None:
    ontology = bioreward.Ontology(args.ontology)
    short_answers: Row = {"propagate": True, "ontology": ontology}
    scorer = bioreward.GoScorer(args.profile, **short_answers)
    # The location gives an aspect away, and a sequence has no words.
    omitted = ["location", "sequence"] + ([] if args.candidates else ["candidates"])
    data = {"dataset_name": args.data, "eval_dataset_name": args.eval_data, **short_answers}
    data |= {"omit_evidence": omitted, "exclude_eval_overlap": True}
    training, held_out = (list(bioreward.go.load_examples(p, **data)) for p in ("train", "eval"))
    terms = common_terms([row["answer"] for row in training], ontology)
    policy = Policy(list(map(user_prompt, training)), terms, ontology, args.seed)

    print(f"This is no language model: it weighs {len(policy.vocabulary):,} words.")
    args.out.mkdir(parents=True, exist_ok=True)
    curve, trained, page = (args.out / n for n in ("curve.jsonl", "trained.jsonl", "report.html"))
    with curve.open("w", encoding="utf-8") as file:
        for step, reward in enumerate(train(policy, training, scorer), 1):
            if step == 1 or step % (STEPS // EVALUATIONS) == 0:
                rollouts = f"{step * PROMPTS * REPLIES:,} rollouts"
                print(
                    f"step {step} of {STEPS}: {rollouts}, training reward {reward:.3f}", flush=True
                )
                file.write(saved_replies(policy, held_out, step=step, part="eval"))
    trained.write_text(saved_replies(policy, held_out), encoding="utf-8")

    settings = {"profile": args.profile, "baseline_data": args.data, **short_answers}
    print_result(bioreward.score_run(curve, step=STEPS, report=page, **settings).summary)
    print(f"The replies are in {trained}, and {page} has the curve and examples.")


if __name__ == "__main__":
    try:
        main(arguments())
    except (OSError, ValueError) as error:
        raise SystemExit(f"Error: {error}") from None
