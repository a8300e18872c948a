"""Draws the manual's picture from the folders that examples/train_light.py wrote. Needs matplotlib.

python scripts/draw_curves.py PICTURE.svg TRAINING_DATA ONTOLOGY FOLDER...
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt

import bioreward

picture, data, ontology, *folders = sys.argv[1:]
plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "bioreward", "font.family": "sans-serif"}
figure, axes = plt.subplots(figsize=(7, 3), layout="constrained")
for folder in folders:
    run = bioreward.score_run(Path(folder, "curve.jsonl"), ontology=ontology, baseline_data=data)
    steps, baseline = run.summary["steps"], run.summary["best_baseline"]["reward"]
    curve = [step["step"] for step in steps], [step["reward"] for step in steps]
    [line] = axes.plot(*curve, color="tab:blue", marker=".", linewidth=1)
line.set_label(f"light policy, {len(folders)} seeds")
axes.axhline(baseline, color="tab:orange", linestyle="--", label="best baseline")
axes.set(xlabel="training step", ylabel="reward on held-out proteins", ylim=(0.4, 0.55))
axes.spines[["top", "right"]].set_visible(False)
axes.legend(frameon=False, loc="lower right")
figure.savefig(picture, metadata={"Date": None, "Creator": None})
