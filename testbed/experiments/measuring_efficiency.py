"""Models whose software efficiency is known, to see how often the interval holds it."""

import math
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from arena.files.rows import ComputeRow
from ratings.benchmarks.efficiency import software_efficiency
from ratings.benchmarks.results import Efficiency, Model, Scale

TIMES_PER_YEAR, YEARS = 5.0, 3
# Compute grows about fourfold a year, and a family's sizes span about tenfold.
GROWTH, FAMILY_SPAN = 1.4, 2.3
RECIPE_NOISE, MODEL_NOISE = 0.25, 0.05


class Setting(NamedTuple):
    families: int = 3
    lone_models: int = 50
    k: float = 0.17
    # The standard deviation of the families' own k.
    k_spread: float = 0.03


def simulate(seed: int, setting: Setting) -> tuple[Scale, list[ComputeRow]]:
    """A family comes out on one day, and all its models share one recipe's luck."""
    rng = np.random.default_rng(seed)
    models, rows = [], []
    for recipe in range(setting.families + setting.lone_models):
        family = f"family-{recipe}" if recipe < setting.families else ""
        year = rng.uniform(0, YEARS)
        middle = GROWTH * year + rng.normal(0, 1.5)
        level = setting.k * (middle + math.log(TIMES_PER_YEAR) * year) + rng.normal(0, RECIPE_NOISE)
        own_k = rng.normal(setting.k, setting.k_spread)
        sizes = np.linspace(-0.5, 0.5, rng.integers(3, 6)) * FAMILY_SPAN if family else np.zeros(1)
        for number, size in enumerate(sizes):
            name = f"model-{recipe}-{number}"
            capability = float(level + own_k * size + rng.normal(0, MODEL_NOISE))
            models.append(_placed(name, capability, date(2023, 1, 1) + timedelta(365.25 * year)))
            rows.append(ComputeRow(0, name, 1e23 * math.exp(middle + size), family))
    scale = Scale(
        anchors=["test"],
        models=models,
        benchmarks=[],
        too_few_scores={},
        unplaced_benchmarks=[],
        surprises=[],
        trend=None,
    )
    return scale, rows


def _placed(name: str, capability: float, released: date) -> Model:
    return Model(
        model=name,
        capability=capability,
        lower=None,
        upper=None,
        may_be_best=False,
        benchmarks=4,
        date=released.isoformat(),
        group=0,
    )


def figures(setting: Setting, trials: int) -> list[Efficiency]:
    """Of the trials that give one."""
    found = (software_efficiency(*simulate(seed, setting)) for seed in range(trials))
    return [each for each in found if each["times_per_year"]]


def holds_truth(found: Efficiency) -> bool:
    return (found["lower"] or 0) <= TIMES_PER_YEAR <= (found["upper"] or math.inf)
