"""Small tables of scores that follow the model, but for a little noise."""

from datetime import date

import numpy as np
from scipy.special import expit

from arena.files.rows import ComputeRow, PerplexityRow, ScoreRow
from tests.cast import as_csv

TREES = ("Alder", "Birch", "Cedar", "Damson", "Elder", "Fir", "Gum", "Hazel")
TESTS = {"Spelling": -3.5, "Sums": -0.5, "Logic": 0, "Coding": 0.5, "Proofs": 1.5}


def score_rows(models=TREES, tests=TESTS, **fields):
    """The first model is the strongest."""
    rng = np.random.default_rng(1)
    return [
        ScoreRow(0, model, test, round(expit(level - hard + rng.normal(0, 0.03)), 4), **fields)
        for model, level in zip(models, np.linspace(1.5, -1.5, len(models)), strict=True)
        for test, hard in tests.items()
    ]


def as_file(rows):
    return as_csv([{k: v for k, v in row._asdict().items() if k != "row"} for row in rows])


def perplexity_rows(models=TREES, corpora=("News",), **fields):
    """The first model has the fewest bits per byte."""
    return [
        PerplexityRow(0, model, corpus, round(0.6 + place / 20, 2), **fields)
        for place, model in enumerate(models)
        for corpus in corpora
    ]


def family_rows(ks=(0.3, 0.32, 0.28), times_per_year=4):
    """Scores and compute of a family a year, each in three sizes around the same compute."""
    scores, compute = [], []
    for year, k in enumerate(ks):
        for size in (-1, 0, 1):
            model, released = f"{TREES[year]} {size + 2}", date(2023 + year, 1, 1)
            level = k * size + np.mean(ks) * np.log(times_per_year) * (year - 1)
            compute.append(ComputeRow(0, model, float(1e24 * np.exp(size)), TREES[year]))
            scores += [
                ScoreRow(0, model, test, round(expit(level - hard), 4), date=released)
                for test, hard in TESTS.items()
            ]
    return scores, compute
