"""Who is surely ahead of whom, by a test that stays valid while people watch the board.

With known variance the test's likelihood ratio is a martingale, so its chance of ever reaching 20
between equal models is at most 5%. With estimated variance it uses Student's t, and simulation
checks the bound.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from ratings.stats.arrays import Bools, Floats, Ints
from ratings.stats.estimation import Estimate
from ratings.stats.records import transitive_closure
from ratings.stats.uncertainty import ERROR_RATE, NORMAL_QUANTILE, Uncertainty

# The sizes of a true gap, in logits, on which the evidence bets equally: 45, 130 and 390 points.
GAP_SCALES = (0.25, 0.75, 2.25)
# Student's t on this many degrees of freedom stands in for the normal distribution.
KNOWN_VARIANCE = 1e9
# Keeps a ratio finite where resampling sees no variance. The floor decides there.
TINY_VARIANCE = 1e-12


@dataclass(frozen=True, eq=False)
class Gaps:
    """Differences in strength and their two variances (see `Uncertainty`), all of one shape."""

    size: Floats
    resampled: Floats
    floor: Floats
    freedom: Floats

    @classmethod
    def between(cls, strengths: Floats, uncertainty: Uncertainty) -> Self:
        """(m, m) the row's strength minus the column's."""
        m = len(strengths)
        return cls(
            np.subtract.outer(strengths, strengths),
            _variance_of_differences(uncertainty.resampled[:m, :m]),
            _variance_of_differences(uncertainty.floor[:m, :m]),
            np.minimum.outer(uncertainty.freedom[:m], uncertainty.freedom[:m]),
        )

    def among(self, contestants: Ints) -> Self:
        pairs = np.ix_(contestants, contestants)
        return type(self)(
            self.size[pairs], self.resampled[pairs], self.floor[pairs], self.freedom[pairs]
        )

    @property
    def variance(self) -> Floats:
        return np.maximum(self.resampled, self.floor)

    def half_widths(self) -> Floats:
        """Half of each gap's 95% interval."""
        freedoms, which = np.unique(self.freedom, return_inverse=True)  # a quantile is slow
        resampled = scipy.special.stdtrit(freedoms, 1 - ERROR_RATE / 2)[which] * np.sqrt(
            self.resampled
        )
        wider: Floats = np.maximum(resampled, NORMAL_QUANTILE * np.sqrt(self.floor))
        return wider

    def proven(self) -> Bools:
        """Where a gap is positive beyond doubt, however often it has been looked at."""
        by_resampling = evidence(self.size, self.resampled, self.freedom)
        by_floor = evidence(self.size, self.floor, KNOWN_VARIANCE)
        return (self.size > 0) & (np.minimum(by_resampling, by_floor) >= 1 / ERROR_RATE)


def evidence(gap: Floats, variance: Floats, freedom: Floats | float) -> Floats:
    """How much likelier the observed gap is if there is a true gap than if there is none.

    With no true gap this ratio is a martingale of mean 1 as votes come in, so its chance of
    ever reaching 20 is at most 1 in 20 (Ville's inequality). It needs no memory of past looks.
    """
    total = np.zeros(np.broadcast(gap, variance).shape)
    surprise = np.log1p(gap**2 / variance / freedom)
    for scale in GAP_SCALES:
        wider = variance + scale**2
        tails = (freedom + 1) / 2 * (surprise - np.log1p(gap**2 / wider / freedom))
        total += np.sqrt(variance / wider) * np.exp(np.minimum(tails, 100))
    return total / len(GAP_SCALES)


def rank_ranges(ahead: Bools, same_group: Bools) -> tuple[Ints, Ints]:
    """The best and the worst rank (m,) of each contestant within its group."""
    return 1 + ahead.sum(axis=0), same_group.sum(axis=1) - ahead.sum(axis=1)


def surely_ahead(gaps: Gaps, estimate: Estimate) -> Bools:
    """(m, m) true where the row is ahead of the column."""
    same_group = estimate.records.same_group
    rivals = same_group & ~np.eye(len(same_group), dtype=np.bool_)
    proven = gaps.proven() & rivals
    if not proven.any():
        return proven
    ahead = proven & _beyond_chance_among_all_pairs(gaps, estimate.errors.draws, rivals)
    # "Ahead of every rival" is one claim, which more rivals only make harder to reach by luck.
    first = (proven == rivals).all(axis=1)
    ahead[first] = proven[first]
    # That claim is not taken back because a model with a handful of votes has joined.
    established = rivals & estimate.well_seen
    first = (proven >= established).all(axis=1)
    ahead[first] |= established[first]
    return transitive_closure(ahead) & estimate.well_seen[:, None]


def newcomers_among(leaders: Ints, estimate: Estimate) -> list[int]:
    """The barely seen leaders of each group whose other models have a result of their own."""
    records, newcomers = estimate.records, []
    for group in np.unique(records.group):
        members = records.group == group
        established = records.votes[members & estimate.well_seen]
        thin = leaders[(members & ~estimate.well_seen)[leaders]]
        # In a young arena, all models pass the threshold at about the same time.
        if len(established) > 1 and (2 * records.votes[thin] <= established.max()).all():
            newcomers += thin.tolist()
    return newcomers


def chance_best(estimate: Estimate) -> Floats:
    """(m,) the share of resamples in which each contestant leads its group."""
    plausible, group = estimate.strengths[:, None] + estimate.errors.draws, estimate.records.group
    chance = np.zeros(len(group))
    for number in range(group.max() + 1):
        members = np.flatnonzero(group == number)
        firsts = np.bincount(plausible[members].argmax(axis=0), minlength=len(members))
        chance[members] = firsts / plausible.shape[1]
    return chance


def _beyond_chance_among_all_pairs(gaps: Gaps, errors: Floats, rivals: Bools) -> Bools:
    """Gaps larger than the largest standardised error of any pair is in 95% of resamples."""
    scale = rivals / np.sqrt(_variance_of_differences(errors @ errors.T / errors.shape[1]))
    largest = np.zeros(errors.shape[1])
    rough, scale = errors.astype(np.float32), scale.astype(np.float32)  # twice as fast
    for row in range(1, len(errors)):
        standardised = rough[:row] - rough[row]
        np.abs(standardised, out=standardised)
        standardised *= scale[row, :row, None]
        np.maximum(largest, standardised.max(axis=0), out=largest)
    normal = np.quantile(largest, 1 - ERROR_RATE)
    student = -scipy.special.stdtrit(gaps.freedom.diagonal(), scipy.special.ndtr(-normal))
    needed = np.maximum.outer(student, student) * np.sqrt(gaps.resampled)
    beyond: Bools = gaps.size > np.maximum(needed, normal * np.sqrt(gaps.floor))
    return beyond


def _variance_of_differences(covariance: Floats) -> Floats:
    own = covariance.diagonal()
    variance: Floats = np.add.outer(own, own) - 2 * covariance
    return variance.clip(min=TINY_VARIANCE)
