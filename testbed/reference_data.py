"""The public votes and scores in ../shared/data, which is not part of this repository."""

import csv
from functools import cache
from pathlib import Path

import numpy as np

from ratings.benchmarks.results import Scale
from ratings.stats.board import fit_board
from ratings.stats.comparisons import Comparisons

REFERENCE_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
OUTCOMES = {"model_a": 1.0, "model_b": 0.0, "tie": 0.5, "both_bad": 0.5}
COUNTED_OUTCOMES = {"wins_a": 1.0, "wins_b": 0.0, "ties": 0.5, "both_bad": 0.5}
# The mean tau and the first component's share that Train-before-Test reports.
PUBLISHED_AGREEMENT = {"direct_eval": (0.517, 0.696), "train_before_test": (0.755, 0.864)}
# Perplexity's mean tau with the benchmarks, on that paper's data.
PERPLEXITY_TAU = {"direct_eval": 0.477, "train_before_test": 0.740}
# Software efficiency on Epoch AI's data, anchored on Winogrande: times a year, k and models.
EFFICIENCY = (5.86, 0.168, 67)


@cache
def read_votes(folder: Path) -> Comparisons:
    """A data set's single votes if it has them, else its pair counts."""
    if (folder / "votes.csv").exists():
        votes = _read_columns(folder / "votes.csv")
        outcome = [OUTCOMES[winner] for winner in votes["winner"]]
        return Comparisons.from_names(
            votes["model_a"], votes["model_b"], outcome, prompt=votes["prompt_id"]
        )
    pairs = _read_columns(folder / "pair_counts.csv")
    return Comparisons.from_names(
        pairs["model_a"] * len(COUNTED_OUTCOMES),
        pairs["model_b"] * len(COUNTED_OUTCOMES),
        np.repeat(list(COUNTED_OUTCOMES.values()), len(pairs["model_a"])),
        count=[int(count) for column in COUNTED_OUTCOMES for count in pairs[column]],
    )


def read_expected(folder: Path) -> dict[str, float]:
    """Plain Bradley-Terry ratings of all the votes, by independent libraries."""
    expected = _read_columns(folder / "expected_ratings.csv")
    return dict(zip(expected["model"], map(float, expected["rating"]), strict=True))


def draw_prompts(votes: Comparisons, prompts: int, seed: int) -> Comparisons:
    """The votes on so many prompts, drawn without replacement."""
    assert votes.cluster is not None
    drawn = np.random.default_rng(seed).choice(np.unique(votes.cluster), prompts, replace=False)
    rows = np.isin(votes.cluster, drawn)
    return Comparisons(
        votes.models, votes.a[rows], votes.b[rows], votes.outcome[rows], votes.cluster[rows]
    )


def distance_from_expected(votes: Comparisons, expected: dict[str, float]) -> float:
    board = fit_board(votes)
    return float(np.abs(board.rating - [expected[model] for model in board.models]).max())


def distances_from_published(scale: Scale, folder: Path) -> list[float]:
    ours = {("capability", each["model"]): each["capability"] for each in scale["models"]}
    for kind in ("difficulty", "slope"):
        ours |= {(kind, each["benchmark"]): each[kind] for each in scale["benchmarks"]}
    with (folder / "published.csv").open(newline="", encoding="utf-8") as file:
        published = list(csv.DictReader(file))
    return [abs(ours[row["kind"], row["name"]] - float(row["published"])) for row in published]


def _read_columns(path: Path) -> dict[str, list[str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return {name: values for name, *values in zip(*csv.reader(file), strict=True)}
