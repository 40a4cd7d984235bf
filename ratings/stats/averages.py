"""Means, medians and shares, each with a 95% interval."""

import math

import numpy as np
import scipy
from numpy.typing import ArrayLike

from ratings.stats.results import Effect
from ratings.stats.uncertainty import ERROR_RATE


def mean_over_prompts(
    values: ArrayLike, prompt: ArrayLike, low: float, high: float = math.inf
) -> Effect:
    """Each prompt counts once, however many values it has. `low` and `high` bound the scale."""
    _, index = np.unique(np.asarray(prompt), return_inverse=True)
    means = np.bincount(index, np.asarray(values, dtype=np.float64)) / np.bincount(index)
    mean, n = float(means.mean()), len(means)
    # Unanimous scores are not certainty: the spread is taken as if both extremes had been seen.
    spread = np.append(means, [low, high]) if math.isfinite(high) else means
    if n < 2:
        return Effect(mean, low, high)
    margin = float(
        scipy.special.stdtrit(n - 1, 1 - ERROR_RATE / 2) * spread.std(ddof=1) / math.sqrt(n)
    )
    return Effect(mean, max(mean - margin, low), min(mean + margin, high))


def median(values: ArrayLike) -> Effect:
    """The interval is between two order statistics. Of five values or fewer, it is their range."""
    ordered = np.sort(np.asarray(values, dtype=np.float64))
    below = scipy.special.bdtr(np.arange(len(ordered)), len(ordered), 0.5) <= ERROR_RATE / 2
    outer = max(int(below.sum()) - 1, 0)
    return Effect(float(np.median(ordered)), float(ordered[outer]), float(ordered[-1 - outer]))


def share(hits: float, trials: float, error_rate: float = ERROR_RATE) -> Effect:
    """Wilson's interval, for independent trials."""
    z = float(scipy.special.ndtri(1 - error_rate / 2))
    centre = (hits + z**2 / 2) / (trials + z**2)
    margin = z * math.sqrt(hits * (trials - hits) / trials + z**2 / 4) / (trials + z**2)
    return Effect(hits / trials, max(centre - margin, 0), min(centre + margin, 1))
