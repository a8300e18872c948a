"""Teach a small model to answer PubMedQA: a warm start by SFT, then GRPO. See docs/recipes.md."""

from stages import Policy, bioreward_command, export, flags

import bioreward

parser = flags(__doc__, steps=16, eval_examples=200)
parser.add_argument("--data", default="qiaojin/PubMedQA", help="the 1,000 labelled questions")
args = parser.parse_args()
out = args.output
out.mkdir(parents=True)

# A CPU pays for every token, so the model sees only the end of each abstract and does not reason.
data = [
    "pubmedqa-yesno",
    f"--dataset-name={args.data}",
    "--config=pqa_labeled",
    "--holdout=official",
    f"--num-eval-examples={args.eval_examples}",
    "--system-prompt=Put your label between <answer> and </answer>.",
    "--max-context-chars=120",
]
train = export(out / "train.parquet", *data, "--format=trl")
held_out = export(out / "eval.parquet", *data, "--format=trl", "--part=eval")
# Each label in turn, whatever the question. These show the format, and teach no answers.
labels = export(
    out / "sft.parquet", *data, "--format=sft", "--targets=arbitrary", "--num-examples=9"
)

policy = Policy(args, layers=8, temperature=1.0, max_tokens=12)
policy.evaluate(held_out, "untrained")
policy.warm_start(labels, batch_size=3, learning_rate=2e-4)
before = policy.evaluate(held_out, "warm-start")
policy.grpo(train, bioreward.trl.pubmedqa_reward(), prompts=4, replies=4, learning_rate=3e-5)
policy.save()
after = policy.evaluate(held_out, "trained")
bioreward_command("compare", before, after, "--report", out / "report.html")
