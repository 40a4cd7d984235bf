"""Shares whose trials come in clusters, such as the verdicts on one prompt."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from ratings.stats.arrays import Bools, Floats, Ints
from ratings.stats.averages import share
from ratings.stats.results import Effect
from ratings.stats.uncertainty import ERROR_RATE


def sum_by(group: Ints, values: Floats | Bools, groups: int = 0) -> Floats:
    return np.bincount(group, values, groups).astype(np.float64, copy=False)


def t_quantile(clusters: int) -> float:
    """With the correction that a variance from so few clusters needs."""
    return float(scipy.special.stdtrit(clusters - 1, 1 - ERROR_RATE / 2)) * math.sqrt(
        clusters / (clusters - 1)
    )


@dataclass(frozen=True, eq=False)
class Ratio:
    """hits, trials: (g,) sums by cluster. units: how many separate things were tried."""

    hits: Floats
    trials: Floats
    units: int

    @classmethod
    def of(cls, hits: Floats | Bools, trials: Floats | Bools, cluster: Ints) -> Self:
        """All (n,)."""
        units = int(np.count_nonzero(trials))
        return cls(sum_by(cluster, hits), sum_by(cluster, trials), units)

    @property
    def clusters(self) -> int:
        return int(np.count_nonzero(self.trials))

    @property
    def value(self) -> float:
        return float(self.hits.sum() / self.trials.sum())

    @property
    def _influence(self) -> Floats:
        influence: Floats = (self.hits - self.value * self.trials) / self.trials.sum()
        return influence

    def interval(self) -> Effect | None:
        """Wilson's, on as many independent trials as the clusters are worth (Korn and Graubard)."""
        if not self.units:
            return None
        value = self.value
        if self.clusters < 2:
            return Effect(value, 0.0, 1.0)
        widening = t_quantile(self.clusters) / float(scipy.special.ndtri(1 - ERROR_RATE / 2))
        variance = float(self._influence @ self._influence) * widening**2
        worth = (
            min(value * (1 - value) / variance, self.units) if variance > 1e-18 else self.clusters
        )
        ends = share(value * worth, worth)
        return Effect(value, min(ends.lower, value), max(ends.upper, value))

    def minus(self, other: Self) -> Effect | None:
        """The difference of two shares that were measured on the same clusters."""
        if not (self.units and other.units):
            return None
        gap, clusters = self.value - other.value, min(self.clusters, other.clusters)
        if clusters < 2:
            return Effect(gap, -1.0, 1.0)
        spread = float(np.linalg.norm(self._influence - other._influence))
        # Seeing no difference in a few units is no proof that there is none.
        margin = t_quantile(clusters) * max(spread, 1 / min(self.units, other.units))
        return Effect(gap, max(gap - margin, -1.0), min(gap + margin, 1.0))
