"""From resamples to intervals: the small-sample correction and the floor for thin data.

Dealing more votes to strong models biases ratings slightly, because a lucky start is corrected
sooner than an unlucky one. The interval is widened for this when stronger models have more votes.
"""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np
import scipy

from ratings.stats.arrays import Floats
from ratings.stats.clusters import Clusters
from ratings.stats.fitting import STRENGTH_PRECISION, Fit
from ratings.stats.records import MIN_PROMPTS, Records

ERROR_RATE = 0.05
NORMAL_QUANTILE = NormalDist().inv_cdf(1 - ERROR_RATE / 2)
# The variance of a model's strength from prompt to prompt, assumed until the votes show it.
ASSUMED_PROMPT_VARIANCE = 0.5
# The most bias, in standard errors, that is put down to scheduling.
MAX_SCHEDULING_BIAS = 0.5
# Ties narrow the floor as if this many decisive votes had been cast as well.
ASSUMED_DECISIVE_VOTES = 20


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """Two measures of the error in the p parameters, in logits. The wider one always counts.

    errors: (p, replicates) resampled errors, with the small-sample correction.
    resampled: (p, p) their covariance. It is an estimate, with `freedom` (p,) degrees of freedom.
    floor: (p, p) the covariance if votes were independent, from the curvature of the fit.
    bias: (p,) how far scheduling by the ratings may have pushed each of them.
    """

    errors: Floats
    resampled: Floats
    freedom: Floats
    floor: Floats
    bias: Floats

    @classmethod
    def of(cls, fit: Fit, shifts: Floats, clusters: Clusters, records: Records) -> Self:
        p, m = len(fit.parameters), len(records.votes)
        centring = records.centring(p)
        effective = np.append(clusters.effective, np.full(p - m, clusters.effective.max()))
        freedom = np.maximum(effective - 1, 1)
        errors = centring @ (shifts - shifts.mean(axis=1, keepdims=True))
        errors *= np.sqrt(1 + 1 / freedom)[:, None]
        resampled = errors @ errors.T / max(errors.shape[1] - 1, 1)
        floor = centring @ _floor(fit, clusters, records) @ centring.T
        bias = _scheduling_bias(fit.parameters[:m], floor.diagonal()[:m], records)
        return cls(errors, resampled, freedom, floor, np.append(bias, np.zeros(p - m)))

    def half_widths(self) -> Floats:
        """(p,) half of each parameter's 95% interval."""
        resampled = scipy.special.stdtrit(self.freedom, 1 - ERROR_RATE / 2) * np.sqrt(
            self.resampled.diagonal()
        )
        # On one or two degrees of freedom, t can claim less knowledge than the prior alone has.
        widest = NORMAL_QUANTILE / np.sqrt(STRENGTH_PRECISION)
        resampled = np.where(self.freedom < MIN_PROMPTS - 1, resampled.clip(max=widest), resampled)
        by_chance = np.maximum(resampled, NORMAL_QUANTILE * np.sqrt(self.floor.diagonal()))
        return np.hypot(by_chance, NORMAL_QUANTILE * self.bias)


def _floor(fit: Fit, clusters: Clusters, records: Records) -> Floats:
    floor = np.linalg.inv(fit.information / _dispersion(fit, clusters) + np.diag(fit.prior))
    unseen_share = (1 / clusters.effective - 1 / MIN_PROMPTS).clip(min=0) / (1 - 1 / MIN_PROMPTS)
    contestants = np.arange(len(records.votes))
    floor[contestants, contestants] += ASSUMED_PROMPT_VARIANCE * unseen_share
    return floor.astype(np.float64, copy=False)


def _scheduling_bias(strengths: Floats, variance: Floats, records: Records) -> Floats:
    """(m,) an allowance for dealing more votes to whoever looks strong. Zero if nobody did.

    Good luck is then soon diluted while bad luck stays, which lowers a rating by about its
    variance times the slope of log votes on strength. Centring passes the mean of that to all.
    """
    slope = strengths @ np.log(records.votes) / max(strengths @ strengths, variance.sum())
    own = np.minimum(np.maximum(slope, 0) * variance, MAX_SCHEDULING_BIAS * np.sqrt(variance))
    shared = records.same_group @ own / records.same_group.sum(axis=1)
    bias: Floats = np.hypot(own, shared)
    return bias


def _dispersion(fit: Fit, clusters: Clusters) -> float:
    """A vote's variance as a share of a coin's: p (1 - p), less a quarter of the tie rate."""
    coin = fit.information.diagonal()[: len(clusters.seat)].sum() / 2
    tied = sum(rows.count @ (rows.outcome == 0.5) for rows in (clusters.pooled, clusters.loose)) / 4
    assumed = ASSUMED_DECISIVE_VOTES / 4
    return float((max(coin - tied, 0) + assumed) / (coin + assumed))
