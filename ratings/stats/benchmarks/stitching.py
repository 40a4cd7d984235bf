"""Benchmark stitching (Ho et al. 2025, arXiv:2512.00193).

score = sigmoid(slope * (capability - difficulty)), by penalised least squares within bounds.
Parameters are one vector: m capabilities, then b difficulties, then b slopes.

The fit minimises the squared errors plus 0.1 times the mean square of the free parameters.
Capabilities and difficulties stay in [−10, 10], and slopes in [0.1, 10]. The solver is
Levenberg-Marquardt with a sparse analytic Jacobian, and eliminates the capabilities from each step.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy

from ratings.stats.arrays import Bools, Floats, Ints
from ratings.stats.benchmarks.scores import Scores
from ratings.stats.fitting import NotConverged

PENALTY = 0.1
REACH = 10.0
LEAST_SLOPE, MOST_SLOPE = 0.1, 10.0
TOLERANCE = 1e-11
MOST_STEPS = 2000
_LEAST_DAMPING = 1e-9


class Parameters(NamedTuple):
    capability: Floats
    difficulty: Floats
    slope: Floats


@dataclass(frozen=True, eq=False)
class Problem:
    """One connected group of scores between 0 and 1. The anchor's slope stays at 1."""

    scores: Scores
    anchor: int

    @cached_property
    def columns(self) -> Ints:
        """(3, n): the parameters that each score depends on, so where the Jacobian is not zero."""
        models, benchmarks = len(self.scores.models), len(self.scores.benchmarks)
        difficulty = models + self.scores.benchmark
        return np.stack([self.scores.model, difficulty, difficulty + benchmarks])

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        lower, upper = self._filled(-REACH, LEAST_SLOPE), self._filled(REACH, MOST_SLOPE)
        self.split(lower).slope[self.anchor] = self.split(upper).slope[self.anchor] = 1
        return lower, upper

    @cached_property
    def free(self) -> Bools:
        return self.bounds[0] < self.bounds[1]

    @cached_property
    def ridge(self) -> float:
        """The penalty is on the mean square, so this is each free parameter's part of it."""
        return PENALTY / int(self.free.sum())

    def start(self) -> Floats:
        return self._filled(0, 1)

    def split(self, point: Floats) -> Parameters:
        models, benchmarks = len(self.scores.models), len(self.scores.benchmarks)
        return Parameters(point[:models], point[models:-benchmarks], point[-benchmarks:])

    def anchored(self, point: Floats) -> Parameters:
        """Shifted so that the anchor's difficulty is 0."""
        capability, difficulty, slope = self.split(point)
        shift = difficulty[self.anchor]
        return Parameters(capability - shift, difficulty - shift, slope)

    def predicted(self, point: Floats) -> Floats:
        capability, difficulty, slope = point[self.columns]
        return np.asarray(scipy.special.expit(slope * (capability - difficulty)))

    def jacobian(self, point: Floats) -> Floats:
        """(3, n): each predicted score's derivatives by its `columns`."""
        capability, difficulty, slope = point[self.columns]
        predicted = self.predicted(point)
        inner: Floats = np.stack([slope, -slope, capability - difficulty])
        return predicted * (1 - predicted) * inner

    def gathered(self, entries: Floats) -> Floats:
        """Each parameter's sum of entries laid out as the Jacobian is."""
        return np.asarray(np.bincount(self.columns.ravel(), entries.ravel()), dtype=float)

    def _filled(self, place: float, slope: float) -> Floats:
        models, benchmarks = len(self.scores.models), len(self.scores.benchmarks)
        return np.repeat([float(place), float(slope)], [models + benchmarks, benchmarks])


class Curvature:
    """J'J plus a diagonal. No score involves two models, so the capabilities' block is diagonal,
    and eliminating it leaves a system of only two rows for each benchmark."""

    def __init__(self, problem: Problem, jacobian: Floats, diagonal: float) -> None:
        scores = problem.scores
        models, benchmarks = len(scores.models), len(scores.benchmarks)
        squares = problem.gathered(jacobian**2) + diagonal
        self.own = squares[:models]
        # Sparse, which also keeps BLAS from waking its threads for so small a product.
        products, columns = jacobian[0] * jacobian[1:], problem.columns[1:] - models
        row_starts = 2 * np.searchsorted(scores.model, np.arange(models + 1))
        cross = scipy.sparse.csr_array((products.T.ravel(), columns.T.ravel(), row_starts))
        self.carried = cross.toarray() / self.own[:, None]
        between = np.diag(np.bincount(scores.benchmark, jacobian[1] * jacobian[2]), benchmarks)
        self.reduced = np.diag(squares[models:]) + between + between.T - cross.T @ self.carried

    def solve(self, vector: Floats) -> Floats:
        head, tail = vector[: len(self.own)], vector[len(self.own) :]
        rest = np.linalg.solve(self.reduced, tail - head @ self.carried)
        return np.concatenate([head / self.own - self.carried @ rest, rest])


def fit(
    problem: Problem,
    *,
    values: Floats | None = None,
    start: Floats | None = None,
    without: int | None = None,
    tolerance: float = TOLERANCE,
) -> Floats:
    """The best parameters, by Levenberg-Marquardt. One that presses on its bound sits a step out.

    values: other scores for the same pairs. without: a score to leave out.
    tolerance: stop when an undamped step gains less than this share of the loss.
    """
    target = problem.scores.value if values is None else values
    counts = np.arange(len(target)) != without
    lower, upper = problem.bounds

    def judge(point: Floats) -> tuple[Floats, float]:
        errors = (problem.predicted(point) - target) * counts
        return errors, float(errors @ errors + problem.ridge * (point**2 @ problem.free))

    point, damping = (problem.start(), 1.0) if start is None else (start, 1e-3)
    errors, loss = judge(point)
    for _ in range(MOST_STEPS):
        jacobian = problem.jacobian(point) * counts
        gradient = problem.gathered(jacobian * errors) + problem.ridge * point
        moves = ~(((point <= lower) & (gradient >= 0)) | ((point >= upper) & (gradient <= 0)))
        curvature = Curvature(problem, jacobian * moves[problem.columns], problem.ridge + damping)
        step = -curvature.solve(gradient * moves)
        promised = float(step @ (damping * step - gradient))
        # Damping shortens a step by at most this factor, so it cannot pass for convergence.
        if promised * (1 + damping / problem.ridge) <= tolerance * loss + 1e-16:
            return point
        trial = np.clip(point + step, lower, upper)
        trial_errors, trial_loss = judge(trial)
        if trial_loss < loss:
            kept = min((loss - trial_loss) / promised, 1)
            damping = max(damping * max(1 / 5, 1 - (2 * kept - 1) ** 3), _LEAST_DAMPING)
            point, errors, loss = trial, trial_errors, trial_loss
        elif promised <= 1e-14 * loss:  # What is left to gain is lost in rounding.
            return point
        else:
            damping *= 5
    raise NotConverged(f"The benchmarks did not settle on one scale in {MOST_STEPS} steps.")


def leverages(problem: Problem, point: Floats) -> Floats:
    """(n,): how far the fit follows each score, from 0 to 1."""
    jacobian = problem.jacobian(point) * problem.free[problem.columns]
    curvature = Curvature(problem, jacobian, problem.ridge)
    model, own = problem.scores.model, jacobian[0]
    columns = problem.columns[1:] - len(curvature.own)
    inverse = np.linalg.inv(curvature.reduced)
    mixed = curvature.carried @ inverse
    variance = 1 / curvature.own + (mixed * curvature.carried).sum(axis=1)
    return np.asarray(
        own**2 * variance[model]
        - 2 * own * (jacobian[1:] * mixed[model, columns]).sum(axis=0)
        + np.einsum("in,ijn,jn->n", jacobian[1:], inverse[columns[:, None], columns], jacobian[1:])
    )
