"""Three small models, really tuned on three tasks: `.venv-tune/bin/python -m benchmarks tuning`.

The tasks are CLINC150's (Larson and others), cut to what a CPU can do: a few examples of each
of their 15 labels. With BENCH_FOLDER set, the runs are kept there and can be resumed.
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from arena.files.rows import ScoreRow
from arena.files.writing import write_csv
from arena.tuning.recipe import PROTOCOLS
from benchmarks.report import Table
from ratings.benchmarks.agreement import agree
from testbed.reference_data import REFERENCE_DATA

MODELS = ["distilbert/distilgpt2", "openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M"]
TASKS = ["clinc-home", "clinc-travel", "clinc-work"]
OF_EACH_LABEL = {"train": 6, "validation": 2, "test": 5}
SETTINGS = ["--epochs=2", "--learning-rate=2e-4", "--learning-rate=1e-3"]

Row = dict[str, str]


def _rows(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def _cut(task: str, folder: Path) -> Path:
    rows = _rows(REFERENCE_DATA / "intents" / f"{task}.csv")
    # In the file, requests that are alike stand together.
    random.Random(0).shuffle(rows)
    seen: Counter[tuple[str, str]] = Counter()
    kept = []
    for row in rows:
        seen[row["split"], row["answer"]] += 1
        if seen[row["split"], row["answer"]] <= OF_EACH_LABEL[row["split"]]:
            kept.append(row)
    with (folder / f"{task}.csv").open("w", newline="", encoding="utf-8") as file:
        write_csv(file, ["prompt", "answer", "split"], kept)
    return folder / f"{task}.csv"


def _tune(task: str, folder: Path) -> tuple[list[Row], list[Row]]:
    """Its shares correct, and its bits per byte."""
    command = [sys.executable, "-m", "arena", "tune", _cut(task, folder), *MODELS, *SETTINGS]
    subprocess.run([*command, "--output", folder / task], check=True, stdout=sys.stderr)
    results = folder / task / "results"
    return _rows(results / "scores.csv"), _rows(results / "perplexity.csv")


def _each_score(shares: list[Row], bits: list[Row]) -> bool:
    columns = ["Bits per byte before", "After", "Correct before", "After"]
    table = Table("Each score, ± its standard error", "Task", "Model", *columns)
    for at in range(0, len(shares), len(PROTOCOLS)):
        before, after = bits[at : at + 2]
        table.row(
            before["corpus"],
            before["model"],
            *(_shown(row, "bits_per_byte", ".3f") for row in (before, after)),
            *(_shown(row, "score", ".1%") for row in shares[at : at + 2]),
            met=float(after["bits_per_byte"]) < float(before["bits_per_byte"]),
        )
    return table.met


def _shown(row: Row, figure: str, form: str) -> str:
    return " ± ".join(format(float(row[name]), form) for name in (figure, "stderr") if row[name])


def _agreement(shares: list[Row], bits: list[Row]) -> None:
    table = Table("How far the tasks agree", "Score", "Protocol", "Mean tau", "Pairs of tasks")
    kinds = [(shares, "benchmark", "score", "Correct"), (bits, "corpus", "bits_per_byte", "Bits")]
    for rows, task, figure, title in kinds:
        for protocol in PROTOCOLS:
            own = [row for row in rows if row["protocol"] == protocol]
            found = agree([ScoreRow(0, row["model"], row[task], float(row[figure])) for row in own])
            tau = "none: the models tie" if found["mean_tau"] is None else found["mean_tau"]
            table.row(title, protocol, tau, found["pairs"])


def main() -> bool:
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(os.environ.get("BENCH_FOLDER", scratch))
        folder.mkdir(exist_ok=True)
        results = [_tune(task, folder) for task in TASKS]
    shares, bits = ([row for rows in kind for row in rows] for kind in zip(*results, strict=True))
    met = _each_score(shares, bits)
    _agreement(shares, bits)
    print(f"\nIt took {(time.perf_counter() - began) / 60:.1f} minutes.")
    return met
