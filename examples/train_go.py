"""Teach a small model to annotate proteins by SFT, and then GRPO if asked. See docs/recipes.md."""

import json
from collections import Counter

from datasets import Dataset
from stages import Policy, bioreward_command, export, flags

import bioreward

ASPECTS = ("molecular_function", "biological_process", "cellular_component")
# A CPU pays for every token, so the prompt holds the protein's name and nothing else, and a
# demonstration holds only a few of its terms.
OMITTED = ("location", "organism", "sequence", "interpro", "interactions", "candidates")
TERMS_PER_ASPECT = 2
MAX_TOKENS = 112
TRAINED_LAYERS = 14
SFT = {"batch_size": 8, "learning_rate": 6e-4}
GRPO = {"prompts": 4, "replies": 4, "learning_rate": 5e-5}


def demonstrations(rows: Dataset, count: int, seed: int) -> Dataset:
    """Proteins with gold in all three aspects, lest the model learn to leave one empty."""
    answers = [json.loads(completion[0]["content"]) for completion in rows["completion"]]
    counts = Counter(term for answer in answers for aspect in ASPECTS for term in answer[aspect])
    kept = []
    for prompt, answer in zip(rows["prompt"], answers, strict=True):
        lists = {a: sorted(answer[a], key=counts.get, reverse=True) for a in ASPECTS}
        if all(lists.values()):
            commonest = {aspect: terms[:TERMS_PER_ASPECT] for aspect, terms in lists.items()}
            reply = json.dumps({"functional_summary": "A protein.", **commonest})
            kept.append({"prompt": prompt, "completion": [{"role": "assistant", "content": reply}]})
    return Dataset.from_list(kept).shuffle(seed).take(min(count, len(kept)))


parser = flags(__doc__, steps=0, eval_examples=300)
add = parser.add_argument
add("--data", required=True, help="the training proteins")
add("--eval-data", required=True, help="the held-out proteins")
add("--ontology", required=True, help="an OBO file, or a GO release")
add("--sft-examples", type=int, default=600, help="proteins in the warm start")
add("--ids", action="store_true", help="answer with GO IDs, in place of names")
args = parser.parse_args()
out = args.output
out.mkdir(parents=True)

scoring = ["--propagate", f"--ontology={args.ontology}", *([] if args.ids else ["--term-names"])]
data = [
    "bioreason-go-rl",
    f"--dataset-name={args.data}",
    f"--eval-dataset-name={args.eval_data}",
    "--system-prompt=Annotate with GO.",
    *(f"--omit-evidence={evidence}" for evidence in OMITTED),
    *scoring,
]
gold = export(out / "sft.parquet", *data, "--format=sft")
held_out = export(out / "eval.parquet", *data, "--format=trl", "--part=eval").shuffle(0)
if 0 <= args.eval_examples < len(held_out):
    held_out = held_out.take(args.eval_examples)

policy = Policy(args, layers=TRAINED_LAYERS, temperature=0.7, max_tokens=MAX_TOKENS)
policy.warm_start(demonstrations(gold, args.sft_examples, args.seed), **SFT)
runs = [policy.evaluate(held_out, "warm-start", greedy=True)]
if args.steps:
    train = export(out / "train.parquet", *data, "--format=trl")
    names = not args.ids
    reward = bioreward.trl.go_reward(propagate=True, term_names=names, ontology=args.ontology)
    policy.grpo(train, reward, **GRPO)
    runs.append(policy.evaluate(held_out, "trained", greedy=True))
policy.save()
verdict = [*scoring, f"--baseline-data={args.data}", f"--report={out / 'report.html'}"]
bioreward_command("compare" if args.steps else "score", *runs, *verdict)
