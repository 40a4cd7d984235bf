"""Whether benchmarks rank models alike (Zhang, Dominguez-Olmedo and Hardt, Train-before-Test).

A grid is (models, benchmarks), with NaN where there is no score.

The first principal component's share of variance uses z-scores. Missing scores are never filled in:
the component uses the largest complete table that a greedy search finds, and the page gives its
size.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
import scipy

from ratings.stats.arrays import Bools, Floats, Ints

LEAST_SHARED = 3


class Component(NamedTuple):
    """The first principal component's share of variance, and the size of the table it is of."""

    share: float
    models: int
    benchmarks: int


def pairwise_tau(grid: Floats) -> tuple[Floats, Ints]:
    """Kendall's tau-b of each two benchmarks, NaN if unknown, and how many models they share."""
    known = ~np.isnan(grid)
    shared = known.T.astype(np.intp) @ known
    tau = np.full(shared.shape, np.nan)
    for one, other in combinations(range(len(shared)), 2):
        tau[one, other] = tau[other, one] = _tau(grid[:, one], grid[:, other])
    return tau, shared


def tau_between(one: Floats, other: Floats) -> tuple[Floats, Ints]:
    """As `pairwise_tau`, of each column of one grid with each of another, for the same models."""
    tau = [[_tau(first, second) for second in other.T] for first in one.T]
    return np.array(tau), (~np.isnan(one)).T.astype(np.intp) @ ~np.isnan(other)


def _tau(one: Floats, other: Floats) -> float:
    both = ~np.isnan(one) & ~np.isnan(other)
    if both.sum() < LEAST_SHARED:
        return np.nan
    return float(scipy.stats.kendalltau(one[both], other[both])[0])


def first_component(grid: Floats) -> Component | None:
    """Of z-scored columns. Gaps are never filled in: the largest part without any is used."""
    parts = sorted(_complete_parts(~np.isnan(grid)), key=lambda it: -it[0].sum() * len(it[1]))
    for rows, columns in parts:
        part = grid[rows][:, columns]
        part = part[:, np.ptp(part, axis=0) > 0]
        if part.shape[1] > 1:
            variances = np.linalg.eigvalsh(np.corrcoef(part, rowvar=False))
            return Component(float(variances[-1] / variances.sum()), *part.shape)
    return None


def _complete_parts(known: Bools) -> Iterator[tuple[Bools, list[int]]]:
    """From each benchmark, keep adding the one that loses the fewest models."""
    for first in range(known.shape[1]):
        rows, columns = known[:, first], [first]
        while len(columns) < known.shape[1]:
            kept = known[rows].sum(axis=0)
            kept[columns] = -1
            columns = [*columns, int(kept.argmax())]
            rows = rows & known[:, columns[-1]]
            if rows.sum() < LEAST_SHARED:
                break
            yield rows, columns
