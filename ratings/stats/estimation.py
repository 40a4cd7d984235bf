"""Fit the votes and measure the fit's uncertainty: everything that a board is read from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ratings.stats import bootstrap
from ratings.stats.arrays import Bools, Floats, Ints
from ratings.stats.clusters import Clusters, canonical_seats, find_clusters
from ratings.stats.design import Design
from ratings.stats.fitting import Fit, fit_strengths
from ratings.stats.own_errors import OwnErrors
from ratings.stats.records import MIN_PROMPTS, MIN_VOTES, Records
from ratings.stats.uncertainty import Uncertainty


@dataclass(frozen=True, eq=False)
class Estimate:
    """In logits, and in the order of `models`."""

    models: tuple[str, ...]
    records: Records
    clusters: Clusters
    fit: Fit
    uncertainty: Uncertainty
    errors: OwnErrors

    @classmethod
    def of(cls, design: Design, replicates: int, seed: int, weight: Floats | None = None) -> Self:
        rng = np.random.default_rng(seed)
        records = Records.of(design)  # a vote is counted as one, whatever it weighs
        if weight is not None:
            design = design.weighted(weight)
        fit = fit_strengths(design)
        seat = canonical_seats(fit.parameters[: design.m], records.votes)
        clusters = find_clusters(design, seat, rng)
        drawn = bootstrap.draw_pools(clusters.pools, replicates, rng)
        shifts = bootstrap.resample(fit, clusters, drawn, rng)
        uncertainty = Uncertainty.of(fit, shifts, clusters, records)
        noise = rng.standard_normal((design.m, replicates))[seat]
        errors = OwnErrors.of(fit, uncertainty, clusters, records, noise)
        return cls(design.models, records, clusters, fit, uncertainty, errors)

    @property
    def strengths(self) -> Floats:
        return self.fit.parameters[: len(self.models)]

    @property
    def order(self) -> Ints:
        """The contestants by group, then best first."""
        return np.lexsort((self.clusters.seat, self.records.group))

    @property
    def well_seen(self) -> Bools:
        return (self.records.votes >= MIN_VOTES) & (self.clusters.seen >= MIN_PROMPTS)

    @property
    def provisional(self) -> Bools:
        records = self.records
        one_sided: Bools = np.maximum(records.wins, records.losses) == records.votes
        return one_sided | ~self.well_seen
