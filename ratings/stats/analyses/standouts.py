"""Where a model does better or worse than elsewhere, allowing for how many places were tried.

The test is a t-test over prompts, and for a group also over voters, Bonferroni-corrected for all
models and slices. Each finding is subtracted before the next test, because one model's gain lowers
its opponents' results.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import scipy

from ratings.stats.analyses.residuals import Cells, Grouping, Residuals, answer_variance
from ratings.stats.arrays import Bools, Floats, Ints
from ratings.stats.results import POINTS_PER_LOGIT, Effect
from ratings.stats.uncertainty import ERROR_RATE

# With less than this on either side, a model is not tested there.
MIN_PROMPTS = 3
MIN_VOTES = 10
# Residuals that happen to agree must not make the variance vanish.
LEAST_SCALE = 0.5


class Contrast(NamedTuple):
    """Two sets of votes to compare, as (n,) masks."""

    inside: Bools
    outside: Bools


@dataclass(frozen=True)
class Standout:
    """`effect` is the model's rating inside minus its rating outside."""

    contrast: int
    model: int
    effect: Effect


class _Side(NamedTuple):
    """Per model: a weighted mean of its deviations on prompts, and sums for that mean's error."""

    prompts: Floats
    votes: Floats
    weight: Floats
    mean: Floats
    squares: Floats
    own_variance: Floats


class _Test(NamedTuple):
    difference: Floats
    error: Floats
    freedom: Floats
    testable: Bools


def find_standouts(
    residuals: Residuals, contrasts: Sequence[Contrast], unit: Ints | None = None
) -> list[Standout]:
    """The differences that pass Bonferroni's correction over every model and contrast.

    Votes with the same `unit`, which is the prompt unless given, are not independent. -1 is none.
    """
    votes = residuals.votes
    if unit is None:
        unit = np.full(len(votes.a), -1) if votes.cluster is None else votes.cluster
    tester = _Tester(residuals, Grouping(votes, unit))
    first = [tester.test(residuals, contrast) for contrast in contrasts]
    level = ERROR_RATE / max(sum(int(each.testable.sum()) for each in first), 1)
    return [
        Standout(number, *found)
        for number, (contrast, test) in enumerate(zip(contrasts, first, strict=True))
        for found in tester.one_by_one(contrast, test, level)
    ]


class _Tester:
    def __init__(self, residuals: Residuals, grouping: Grouping) -> None:
        self.residuals, self.grouping = residuals, grouping
        self.between = answer_variance(grouping.cells(residuals), residuals.dispersion)

    def one_by_one(
        self, contrast: Contrast, test: _Test, level: float
    ) -> Iterator[tuple[int, Effect]]:
        """One model's gain is its opponents' loss, so each find is taken out before the next."""
        residuals, open_to_test = self.residuals, test.testable.copy()
        while open_to_test.any():
            needed = test.error * scipy.special.stdtrit(test.freedom, 1 - level / 2)
            excess = np.where(open_to_test, np.abs(test.difference) / needed, 0)
            if excess[model := int(excess.argmax())] <= 1:
                return
            size = float(test.difference[model])
            margin = test.error[model] * scipy.special.stdtrit(
                test.freedom[model], 1 - ERROR_RATE / 2
            )
            ends = (float(POINTS_PER_LOGIT * (size + side * margin)) for side in (0, -1, 1))
            yield model, Effect(*ends)
            open_to_test[model] = False
            explained = size * residuals.sign(model) * contrast.inside
            residuals = replace(residuals, offset=residuals.offset + explained)
            test = self.test(residuals, contrast)

    def test(self, residuals: Residuals, contrast: Contrast) -> _Test:
        inside, outside = (self._side(self.grouping.cells(residuals, rows)) for rows in contrast)
        freedom = (inside.prompts + outside.prompts - 2).clip(min=1)
        # A small slice borrows the spread seen elsewhere, unless its own is larger.
        scale = ((inside.squares + outside.squares) / freedom).clip(min=LEAST_SCALE)
        pooled = scale * (1 / inside.weight + 1 / outside.weight)
        variance = np.maximum(pooled, inside.own_variance + outside.own_variance)
        testable = (np.minimum(inside.prompts, outside.prompts) >= MIN_PROMPTS) & (
            np.minimum(inside.votes, outside.votes) >= MIN_VOTES
        )
        return _Test(inside.mean - outside.mean, np.sqrt(variance), freedom, testable)

    def _side(self, cells: Cells) -> _Side:
        def total(values: Floats) -> Floats:
            return np.bincount(cells.model, values, len(self.residuals.votes.models)).astype(float)

        weight = 1 / (self.residuals.dispersion / cells.information + self.between)
        prompts, weights = total(np.ones(len(weight))), total(weight).clip(min=1e-9)
        mean = total(weight * cells.deviation) / weights
        spread = (cells.deviation - mean[cells.model]) ** 2
        own = total(weight**2 * spread) / weights**2 * prompts / (prompts - 1).clip(min=1)
        return _Side(prompts, total(cells.votes), weights, mean, total(weight * spread), own)
