"""Refit the thin contestants in many resamples at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from ratings.stats.arrays import Bools, Floats, Ints, blocks
from ratings.stats.clusters import distinct_matches
from ratings.stats.design import Design, win_chance
from ratings.stats.fitting import MAX_MOVE, MAX_STEPS, Fit, NotConverged, solve

# The error left after a step this small is about 0.1 points, in a replicate that is 50 away.
TOLERANCE = 0.03
# Resamples are refitted in batches whose largest array has about this many numbers.
BATCH_SIZE = 250_000


@dataclass(frozen=True, eq=False)
class Matches:
    """Votes summed by pool, over the r distinct rows of the regression."""

    x: "scipy.sparse.csr_array"  # (r, p)
    votes: "scipy.sparse.csr_array"  # (r, pools)
    points: "scipy.sparse.csr_array"  # (r, pools) side a's wins and half of the ties

    @classmethod
    def of(cls, design: Design, pools: int, seat: Ints) -> Self:
        matches, match = distinct_matches(design, seat)
        outcome = np.where(design.a == matches.a[match], design.outcome, 1 - design.outcome)
        votes, points = (
            scipy.sparse.csr_array((values, (match, design.cluster)), shape=(len(matches), pools))
            for values in (design.count, design.count * outcome)
        )
        return cls(_regression_rows(matches), votes, points)


def refit(
    fit: Fit, thin: Bools, matches: Matches, drawn: Floats, score: Floats, information: Floats
) -> Floats:
    """(p, replicates) each resample's parameters, minus those of the full fit.

    `matches` count exactly, as often as their pool is `drawn` (pools, replicates). All other
    votes count by their gradient `score` (p, replicates) and their curvature `information`
    (p, p) at the full fit. Every parameter takes one Newton step, then the thin contestants and
    the effects go on until they settle. If all contestants are thin, this is the exact bootstrap.
    """
    free = np.flatnonzero(np.append(thin, np.ones(len(fit.prior) - len(thin), dtype=np.bool_)))
    score = score - (fit.prior * fit.parameters)[:, None]
    log_odds = (matches.x @ fit.parameters)[:, None]
    surprise = matches.points - matches.votes.multiply(win_chance(log_odds))
    shift = solve(fit.information + np.diag(fit.prior), score + matches.x.T @ surprise @ drawn)
    newton = _Newton(matches.x, log_odds, information + np.diag(fit.prior), free)
    for batch in blocks(shift.shape[1], max(1, BATCH_SIZE // max(len(log_odds), len(free) ** 2))):
        votes, points = matches.votes @ drawn[:, batch], matches.points @ drawn[:, batch]
        newton.settle(shift[:, batch], score[:, batch], votes, points)
    return shift


class _Newton:
    """Newton's method on the free parameters, with one resample in each column."""

    def __init__(
        self, x: "scipy.sparse.csr_array", log_odds: Floats, curvature: Floats, free: Ints
    ) -> None:
        self.x, self.log_odds, self.free = x, log_odds, free
        self.x_free = x[:, free]
        self.x_free_transposed = self.x_free.T.tocsr()
        # (free * free, r): each row's outer product with itself, as a column.
        left, right = np.divmod(np.arange(len(free) ** 2), len(free))
        self.products = self.x_free_transposed[left].multiply(self.x_free_transposed[right])
        self.coupling = curvature[free]
        self.curvature = self.coupling[:, free]

    def settle(self, shift: Floats, score: Floats, votes: Floats, points: Floats) -> None:
        """Move `shift` to each resample's optimum, in place."""
        moving = np.arange(shift.shape[1])
        for _ in range(MAX_STEPS):
            step = self._step(shift[:, moving], score[:, moving], votes, points)
            move = np.abs(self.x_free @ step).max(axis=0)
            shift[np.ix_(self.free, moving)] += step * (MAX_MOVE / np.maximum(move, MAX_MOVE))
            if (settled := move < TOLERANCE).all():
                return
            if settled.any():
                moving, votes, points = moving[~settled], votes[:, ~settled], points[:, ~settled]
        raise NotConverged(f"A resample's ratings did not settle in {MAX_STEPS} steps.")

    def _step(self, shift: Floats, score: Floats, votes: Floats, points: Floats) -> Floats:
        chance = win_chance(self.log_odds + self.x @ shift)
        expected = votes * chance
        gradient = score[self.free] - self.coupling @ shift
        gradient += self.x_free_transposed @ (points - expected)
        curvature = (self.products @ (expected * (1 - chance))).T.reshape(-1, *self.curvature.shape)
        return solve(curvature + self.curvature, gradient.T[..., None])[..., 0].T


def _regression_rows(design: Design) -> "scipy.sparse.csr_array":
    """(n, p) +1 at a, -1 at b, and then the features."""
    n, ones = len(design), np.ones(len(design))
    effects = np.tile(np.arange(design.m, design.p), (n, 1))
    columns = np.column_stack([design.a, design.b, effects])
    values = np.column_stack([ones, -ones, design.features.T])
    starts = values.shape[1] * np.arange(n + 1)
    return scipy.sparse.csr_array((values.ravel(), columns.ravel(), starts), shape=(n, design.p))
