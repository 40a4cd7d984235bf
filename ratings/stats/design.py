"""Votes as a logistic regression: log odds = strength[a] - strength[b] + effects @ features."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ratings.stats.arrays import Bools, Floats, Ints, blocks
from ratings.stats.columns import NO_PROMPT
from ratings.stats.comparisons import Comparisons


class FeatureSizes(NamedTuple):
    """Each (k,)."""

    largest: Floats  # whatever the sign
    squares: Floats  # summed over the votes


@dataclass(frozen=True, eq=False)
class Design:
    """n rows between m models that all have votes, with k features: style, then position.

    A parameter vector is (p,): the m strengths and then the k effects, all in logits.
    `pair` is `a * m + b`, so one lookup or one sum by pair serves both sides of a row.
    """

    models: tuple[str, ...]
    a: Ints
    b: Ints
    pair: Ints
    outcome: Floats
    count: Floats
    cluster: Ints
    features: Floats  # (k, n)

    @classmethod
    def of(cls, comparisons: Comparisons) -> Self:
        """Fill in the defaults, and leave out the rows and models that have no votes."""
        n = len(comparisons.a)
        count, cluster = comparisons.count, comparisons.cluster
        rows = slice(None) if count is None or count.all() else count > 0
        models, a, b = _drop_unseen(comparisons.models, comparisons.a[rows], comparisons.b[rows])
        return cls(
            models,
            a,
            b,
            a * len(models) + b,
            comparisons.outcome[rows],
            (np.broadcast_to(1.0, n) if count is None else count.astype(np.float64))[rows],
            (np.full(n, NO_PROMPT) if cluster is None else cluster)[rows],
            _features(comparisons)[:, rows],
        )

    def __len__(self) -> int:
        return len(self.a)

    def __getitem__(self, rows: slice | Ints | Bools) -> Self:
        if isinstance(rows, slice):
            features = self.features[:, rows]
        else:  # indexing would interleave the features, and the fit reads one at a time
            rows = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows
            features = self.features.take(rows, axis=1)
        return type(self)(
            self.models,
            self.a[rows],
            self.b[rows],
            self.pair[rows],
            self.outcome[rows],
            self.count[rows],
            self.cluster[rows],
            features,
        )

    def weighted(self, weight: Floats) -> Self:
        """Scaled to Kish's effective number of votes, so that weights never add information."""
        scale = (self.count @ weight) / (self.count @ weight**2)
        return replace(self, count=self.count * weight * scale)

    def collapsed(self) -> Self:
        """The same likelihood from one row for each pair and position, if there is no style.

        An outcome is then a mean, and no row has a prompt.
        """
        k, pairs = len(self.features), self.m**2
        if k > 1 or len(self) <= 2 * pairs or ((self.features != 0) & (self.features != 1)).any():
            return self
        kind = self.pair + pairs * self.features[0].astype(np.intp) if k else self.pair
        count, points = np.bincount(kind, self.count), np.bincount(kind, self.count * self.outcome)
        seen = np.flatnonzero(count)
        position, pair = np.divmod(seen, pairs)
        return type(self)(
            self.models,
            *np.divmod(pair, self.m),
            pair,
            points[seen] / count[seen],
            count[seen].astype(np.float64),
            np.full(len(seen), NO_PROMPT),
            position[None][:k].astype(np.float64),
        )

    def followed_by(self, other: Self) -> Self:
        return type(self)(
            self.models,
            np.concatenate([self.a, other.a]),
            np.concatenate([self.b, other.b]),
            np.concatenate([self.pair, other.pair]),
            np.concatenate([self.outcome, other.outcome]),
            np.concatenate([self.count, other.count]),
            np.concatenate([self.cluster, other.cluster]),
            np.hstack([self.features, other.features]),
        )

    @property
    def m(self) -> int:
        return len(self.models)

    @property
    def p(self) -> int:
        return self.m + len(self.features)

    @cached_property
    def feature_sizes(self) -> FeatureSizes:
        largest, squares = np.zeros((2, len(self.features)))
        for rows in blocks(len(self)):
            squared = np.square(self.features[:, rows])
            np.maximum(largest, squared.max(axis=1), out=largest)
            squares += squared @ np.ascontiguousarray(self.count[rows])
        return FeatureSizes(np.sqrt(largest), squares)

    def surprise(self, chance: Floats) -> Floats:
        """(n,) the points that side a got, beyond those it was expected to."""
        surprise = self.outcome - chance
        surprise *= self.count
        return surprise

    def predictions(self, parameters: Floats) -> Iterator[tuple[Self, Floats]]:
        """Each block of rows, with the chance that side a wins each of them."""
        strengths, effects = np.split(-parameters, [self.m])
        gaps = np.subtract.outer(strengths, strengths).ravel()
        for rows in blocks(len(self)):
            block = self[rows]
            against = gaps.take(block.pair)
            if len(effects):
                against += effects @ block.features
            yield block, _chance_in_place(against)


class RowSums:
    """Running sums of weight * x and of weight * x x', where x is a row of the regression.

    x is +1 at a, -1 at b and then the features, so sums by pair hold all that is needed.
    """

    def __init__(self, design: Design) -> None:
        self._m, k = design.m, len(design.features)
        self._first = np.zeros(self._m**2)
        self._first_features = np.zeros(k)
        self._second = np.zeros((1 + k, self._m**2))
        self._second_features = np.zeros((k, k))

    def add_to_vector(self, block: Design, weight: Floats) -> None:
        np.add.at(self._first, block.pair, weight)
        self._first_features += block.features @ weight

    def add_to_matrix(self, block: Design, weight: Floats) -> None:
        weighted = block.features * weight
        for by_pair, values in zip(self._second, [weight, *weighted], strict=True):
            np.add.at(by_pair, block.pair, values)
        self._second_features += weighted @ block.features.T

    def vector(self) -> Floats:
        """(p,)"""
        by_pair = self._first.reshape(self._m, self._m)
        return np.concatenate([by_pair.sum(axis=1) - by_pair.sum(axis=0), self._first_features])

    def matrix(self) -> Floats:
        """(p, p)"""
        by_pair = self._second.reshape(-1, self._m, self._m)
        met = by_pair[0] + by_pair[0].T
        cross = by_pair[1:].sum(axis=2) - by_pair[1:].sum(axis=1)
        top = np.hstack([np.diag(met.sum(axis=1)) - met, cross.T])
        return np.vstack([top, np.hstack([cross, self._second_features])])


def win_chance(log_odds: Floats) -> Floats:
    """The logistic function. numpy's exp is vectorised, which makes this faster than expit."""
    return _chance_in_place(np.negative(log_odds, dtype=np.float64))


def _chance_in_place(log_odds_against: Floats) -> Floats:
    with np.errstate(over="ignore"):  # endless odds against are a chance of 0
        chance: Floats = np.exp(log_odds_against, out=log_odds_against)
    chance += 1
    return np.reciprocal(chance, out=chance)


def _drop_unseen(models: tuple[str, ...], a: Ints, b: Ints) -> tuple[tuple[str, ...], Ints, Ints]:
    seen = np.zeros(len(models), dtype=np.bool_)
    for rows in blocks(len(a)):
        seen[a[rows]] = seen[b[rows]] = True
        if seen.all():
            return models, a, b
    index = np.cumsum(seen) - 1
    return tuple(models[i] for i in np.flatnonzero(seen)), index[a], index[b]


def _features(comparisons: Comparisons) -> Floats:
    style, position = comparisons.style, comparisons.position
    features = np.empty((0, len(comparisons.a))) if style is None else style.T
    if position is not None:
        features = np.vstack([features, position])
    return np.ascontiguousarray(features)
