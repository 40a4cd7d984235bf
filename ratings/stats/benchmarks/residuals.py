"""What the misfit of single scores tells: how sure the scale is, and which scores stand out.

Intervals come from refits with resampled residuals, corrected for leverage and scaled to each
benchmark's noise. Each refit is rescaled to the full fit's mean and spread.
"""

from typing import NamedTuple

import numpy as np
import scipy

from ratings.stats.arrays import Bools, Floats
from ratings.stats.benchmarks.stitching import Parameters, Problem, fit, leverages

REPLICATES = 200
REPLICATE_TOLERANCE = 1e-4
# A score that the fit follows this closely says nothing about noise.
MOST_LEVERAGE = 0.9
LEAST_FREEDOM = 3
# A benchmark's own noise is shrunk towards everyone's, as if that were this many of its scores.
BORROWED_SCORES = 8
LEAST_SURPRISE = 0.1
SURPRISE_DEVIATIONS = 3
MOST_SURPRISES = 20


class Surprise(NamedTuple):
    row: int
    expected: float


class Margins(NamedTuple):
    """Half of each 95% interval. A slope's is on its logarithm."""

    capability: Floats
    difficulty: Floats
    log_slope: Floats


class Residuals:
    def __init__(self, problem: Problem, point: Floats) -> None:
        self._problem, self._point = problem, point
        self._predicted = problem.predicted(point)
        self._errors = problem.scores.value - self._predicted
        self._slack = np.clip(1 - leverages(problem, point), 1e-6, 1)
        self._telling = self._slack > 1 - MOST_LEVERAGE
        self.freedom = float(self._slack[self._telling].sum())

    @property
    def tell_noise(self) -> bool:
        return self.freedom >= LEAST_FREEDOM

    def replicates(self, rng: np.random.Generator, count: int = REPLICATES) -> list[Parameters]:
        """Refits to the fitted scores plus resampled residuals. Resampling the scores themselves
        would often leave a model with one benchmark or none."""
        noise = self._noise()
        pool = (self._errors / np.sqrt(self._slack) / noise)[self._telling]
        pool -= pool.mean()
        draws = (self._predicted + noise * rng.choice(pool, len(noise)) for _ in range(count))
        return [self._refit(values) for values in draws]

    def margins(self, replicates: list[Parameters]) -> Margins:
        capability, difficulty, slope = map(np.array, zip(*replicates, strict=True))
        spreads = (each.std(axis=0, ddof=1) for each in (capability, difficulty, np.log(slope)))
        return Margins(*(scipy.special.stdtrit(self.freedom, 0.975) * spread for spread in spreads))

    def contenders(self, replicates: list[Parameters]) -> Bools:
        """(m,): the best model, and those whose gap to it is unclear when all gaps are judged."""
        capability = self._problem.split(self._point).capability
        best, drawn = capability.argmax(), np.array([each.capability for each in replicates])
        spread = (drawn[:, [best]] - drawn).std(axis=0, ddof=1)
        quantile = scipy.special.stdtrit(self.freedom, 1 - 0.025 / len(capability))
        return np.asarray(capability[best] - capability <= quantile * spread)

    def surprises(self) -> list[Surprise]:
        """Scores far above what a fit without them predicts, the furthest first."""
        deviations = self._telling * self._errors / np.sqrt(self._slack) / self._noise()
        suspects = np.argsort(-deviations)[:MOST_SURPRISES]
        problem, values = self._problem, self._problem.scores.value
        found = [
            Surprise(row, problem.predicted(fit(problem, start=self._point, without=row))[row])
            for row in suspects[deviations[suspects] > SURPRISE_DEVIATIONS].tolist()
        ]
        far = [each for each in found if values[each.row] - each.expected >= LEAST_SURPRISE]
        return sorted(far, key=lambda each: each.expected - values[each.row])

    def _noise(self) -> Floats:
        """(n,): standard deviations. They differ by benchmark, and shrink towards 0 and 1."""
        benchmark = self._problem.scores.benchmark
        shape = self._predicted * (1 - self._predicted) + 0.02
        squares = np.bincount(benchmark, self._telling * self._errors**2 / shape)
        freedom = np.bincount(benchmark, self._telling * self._slack)
        overall = squares.sum() / freedom.sum()
        variance = (squares + BORROWED_SCORES * overall) / (freedom + BORROWED_SCORES)
        return np.asarray(np.sqrt(variance[benchmark] * shape) + 1e-12)

    def _refit(self, values: Floats) -> Parameters:
        """Put on the full fit's zero and unit. Doubt about the anchor moves all models together,
        and would widen every interval without changing any comparison."""
        problem = self._problem
        point = fit(problem, values=values, start=self._point, tolerance=REPLICATE_TOLERANCE)
        capability, difficulty, slope = problem.split(point)
        full = problem.anchored(self._point).capability
        stretch = (full.std() + 1e-9) / (capability.std() + 1e-9)
        shift = full.mean() - stretch * capability.mean()
        return Parameters(
            stretch * capability + shift, stretch * difficulty + shift, slope / stretch
        )
