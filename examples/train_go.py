"""Teach a small model to annotate proteins: a warm start by SFT, then GRPO. See docs/recipes.md."""

from stages import Policy, bioreward_command, export, flags

import bioreward

parser = flags(__doc__, steps=16, eval_examples=100)
add = parser.add_argument
add("--data", default="wanglab/bioreason-pro-rl-reasoning-data", help="the training proteins")
add("--eval-data", default="wanglab/bioreason-pro-test-data", help="the held-out proteins")
add("--ontology", default="2023-01-01", help="a GO release, or the path of go-basic.obo")
add("--long-answers", action="store_true", help="make the model write every ancestor")
args = parser.parse_args()
out = args.output
out.mkdir(parents=True)

# A CPU pays for every token, so the prompt holds a few candidates and nothing else: three for
# short answers, eight for long. With a GPU, show all the evidence but the location, which leaks.
omitted = ["location", "name", "organism", "sequence", "interpro", "interactions"]
candidate_chars, max_tokens = (152, 124) if args.long_answers else (92, 68)
scoring = [] if args.long_answers else ["--propagate", f"--ontology={args.ontology}"]
data = [
    "bioreason-go-rl",
    f"--dataset-name={args.data}",
    f"--eval-dataset-name={args.eval_data}",
    f"--num-eval-examples={args.eval_examples}",
    "--exclude-eval-overlap",
    "--system-prompt=Annotate proteins with GO terms, as JSON.",
    f"--max-candidate-chars={candidate_chars}",
    *(f"--omit-evidence={evidence}" for evidence in omitted),
    *scoring,
]
train = export(out / "train.parquet", *data, "--format=trl")
held_out = export(out / "eval.parquet", *data, "--format=trl", "--part=eval")
# Eight replies that copy the candidates. They show the format, and teach no answers.
copies = export(
    out / "sft.parquet", *data, "--format=sft", "--targets=candidates", "--num-examples=8"
)
reward = bioreward.trl.go_reward(propagate=not args.long_answers, ontology=args.ontology)

policy = Policy(args, temperature=0.7, max_tokens=max_tokens)
policy.evaluate(held_out, "untrained")
policy.warm_start(copies, batch_size=2)
before = policy.evaluate(held_out, "warm-start")
policy.grpo(train, reward, learning_rate=5e-5)
after = policy.evaluate(held_out, "trained")
bioreward_command("compare", before, after, *scoring, "--report", out / "report.html")
