"""How fast the compute needed for a given capability falls. It needs no database."""

import math
from collections import defaultdict
from collections.abc import Sequence
from datetime import date

import numpy as np

from arena.files.errors import quoted
from arena.files.rows import ComputeRow
from arena.scores.matching import unscored
from arena.wording import counted, listed
from ratings.benchmarks.results import Efficiency, Family, Scale, Scaling, Trained
from ratings.benchmarks.sentences import main_group
from ratings.benchmarks.trend import day_of, year_of
from ratings.stats.benchmarks.efficiency import (
    LEAST_FAMILIES,
    Releases,
    Sizes,
    mean_k,
    yearly_rate,
)

SEED = 0
# A yearly factor beyond this, or its inverse, says only that k is near 0.
MOST_TIMES = 10_000

_NO_DATES = (
    "It takes release dates, from the scores' date column, for three models of different "
    "families or of none, released on different days over three months or more."
)
_NO_GAIN = (
    "Within these families, more compute brings little or no capability, so nothing tells what "
    "a gain is worth in compute. Check the figures, and that each family is of one recipe."
)


def software_efficiency(scale: Scale, rows: Sequence[ComputeRow]) -> Efficiency:
    found = _sorted_out(scale, rows)
    families = _families(found["models"])
    found["families"] = [
        Family(family=name, models=len(sizes.capability), k=round(sizes.k, 4))
        for name, sizes in families.items()
        if sizes.give_k
    ]
    if len(found["families"]) < LEAST_FAMILIES:
        found["missing"] = _about_too_few(families)
        return found
    k = mean_k([sizes for sizes in families.values() if sizes.give_k])
    found["k"] = round(k.value, 4)
    found["k_lower"], found["k_upper"] = round(k.value - k.margin, 4), round(k.value + k.margin, 4)
    releases = _releases(found["models"])
    if not releases.give_line:
        found["missing"] = _NO_DATES
        return found
    rate = yearly_rate(releases, k, np.random.default_rng(SEED)) if k.value > 0 else None
    if not rate or _times(rate.value) is None:
        found["missing"] = _NO_GAIN
        return found
    found["times_per_year"] = _times(rate.value)
    found["lower"], found["upper"] = _times(rate.lower), _times(rate.upper)
    found["scalings"] = [
        Scaling(date=day_of(year), b=round(rate.intercept + rate.slope * year, 4))
        for year in (float(releases.years.min()), float(releases.years.max()))
    ]
    return found


def _sorted_out(scale: Scale, rows: Sequence[ComputeRow]) -> Efficiency:
    """Which models count, with no figures yet. A distilled one's compute omits its teacher's."""
    placed = {each["model"]: each for each in main_group(scale)}
    scored = {each["model"] for each in scale["models"]} | set(scale["too_few_scores"])
    by_name = dict(sorted((row.model, row) for row in rows))
    models = [
        Trained(
            model=name,
            training_compute=row.training_compute,
            capability=placed[name]["capability"],
            date=placed[name]["date"],
            family=row.family,
        )
        for name, row in by_name.items()
        if name in placed and not row.distilled
    ]
    return Efficiency(
        times_per_year=None,
        lower=None,
        upper=None,
        missing="",
        k=None,
        k_lower=None,
        k_upper=None,
        families=[],
        models=models,
        dated_models=sum(bool(each["date"]) for each in models),
        scalings=[],
        distilled=[name for name, row in by_name.items() if name in placed and row.distilled],
        unplaced=[name for name in by_name if name in scored and name not in placed],
        unscored=unscored(by_name, scored),
    )


def _families(models: list[Trained]) -> dict[str, Sizes]:
    members = defaultdict(list)
    for model in models:
        if model["family"]:
            members[model["family"]].append(model)
    return {name: _sizes(members[name]) for name in sorted(members)}


def _sizes(models: list[Trained]) -> Sizes:
    compute = np.array([each["training_compute"] for each in models])
    return Sizes(np.log(compute), np.array([each["capability"] for each in models]))


def _releases(models: list[Trained]) -> Releases:
    dated = [each for each in models if each["date"]]
    years = np.array([year_of(date.fromisoformat(each["date"] or "")) for each in dated])
    recipes: dict[tuple[str, str], int] = {}
    keys = ((each["family"], "" if each["family"] else each["model"]) for each in dated)
    recipe = np.array([recipes.setdefault(key, len(recipes)) for key in keys], dtype=np.intp)
    return Releases(years, *_sizes(dated), recipe)


def _about_too_few(families: dict[str, Sizes]) -> str:
    sentences = [
        "It takes two families, each with three models of one recipe and different sizes that "
        "are on the scale and not distilled."
    ]
    if whole := [name for name, sizes in families.items() if sizes.give_k]:
        sentences.append(
            f"Only {quoted(whole[0])} has that, and one family cannot show how much they differ."
        )
    short = [
        f"{quoted(name)} has {counted(len(sizes.capability), 'such model')}"
        + (" of one size" if len(sizes.capability) > 1 and not np.ptp(sizes.log_compute) else "")
        for name, sizes in families.items()
        if not sizes.give_k
    ]
    if short:
        sentences.append(f"{listed(short)}.")
    sentences.append("Give more models' compute, and name their family in a family column.")
    return " ".join(sentences)


def _times(rate: float) -> float | None:
    return float(f"{math.exp(rate):.4g}") if abs(rate) <= math.log(MOST_TIMES) else None
