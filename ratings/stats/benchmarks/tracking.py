"""How well a benchmark's order matches the arena's. All closed forms, cheap enough for a page.

Arrays are (m,) over the same models, with NaN where a benchmark lacks one.

Tau's interval is normal on atanh(tau), with variance 0.437 / (n - 4).

Benchmarks are sorted by the interval's lower end. The first is called clearly better only if it
beats each other one on their shared models, by a Bonferroni-corrected jackknife.
"""

import math
from typing import NamedTuple

import numpy as np
import scipy

from ratings.stats.arrays import Floats

LEAST_MODELS = 5


class Match(NamedTuple):
    """Kendall's tau-b with its 95% interval."""

    tau: float
    lower: float
    upper: float
    models: int


def match(scores: Floats, ratings: Floats) -> Match | None:
    """The interval is normal on atanh(tau), with variance 0.437 / (m - 4)."""
    known = ~np.isnan(scores)
    if (models := int(known.sum())) < LEAST_MODELS:
        return None
    if math.isnan(tau := float(_taus(scores[known], ratings[known])[0])):
        return None
    # A perfect match of a few models is no certainty: take it as half a pair short of one.
    nearly = 1 - 2 / (models * (models - 1))
    centre = math.atanh(min(max(tau, -nearly), nearly))
    margin = scipy.special.ndtri(0.975) * math.sqrt(0.437 / (models - 4))
    lower, upper = min(math.tanh(centre - margin), tau), max(math.tanh(centre + margin), tau)
    return Match(tau, lower, upper, models)


def tracks_better(one: Floats, other: Floats, ratings: Floats, rivals: int) -> bool:
    """By the jackknife of the difference in tau on shared models, allowing for so many rivals."""
    both = ~np.isnan(one + other)
    if (models := int(both.sum())) < LEAST_MODELS:
        return False
    gaps = _taus(one[both], ratings[both]) - _taus(other[both], ratings[both])
    error = math.sqrt((models - 1) * gaps[1:].var())
    # The jackknife sees no variance in perfect orders, so chance alone sets a floor.
    error = max(error, 2 / models)
    return bool(gaps[0] > scipy.special.stdtrit(models - 1, 1 - 0.025 / rivals) * error)


def _taus(x: Floats, y: Floats) -> Floats:
    """(1 + m,): tau-b of all the models, then without each one."""
    x_order, y_order = np.sign(x[:, None] - x), np.sign(y[:, None] - y)
    sums = [(x_order * y_order).sum(axis=1), (x_order**2).sum(axis=1), (y_order**2).sum(axis=1)]
    alike, x_pairs, y_pairs = (each.sum() - 2 * np.concatenate([[0], each]) for each in sums)
    with np.errstate(invalid="ignore"):
        return np.asarray(alike / np.sqrt(x_pairs * y_pairs))
