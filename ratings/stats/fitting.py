"""The Bradley-Terry fit, by Newton's method.

The prior's precision is 0.25 on strengths, and 1 on the effects of style and position, with
features scaled to unit root mean square.
"""

from dataclasses import dataclass, replace

import numpy as np

from ratings.stats.arrays import Floats
from ratings.stats.design import Design, RowSums

# Precisions of the normal priors. An effect's applies to its feature scaled to unit size.
STRENGTH_PRECISION = 0.25
EFFECT_PRECISION = 1.0

MAX_STEPS = 200
# A Newton step that moves no log odds by more than 1.79 always improves a logistic
# likelihood, so shortening steps to this does the work of a line search.
MAX_MOVE = 1.5
# Convergence is quadratic: after a step this small, the error left is about its square.
TOLERANCE = 1e-4
# For a fit with a pilot, whose steps are dear. It moves an interval by about 0.01% of its width.
LARGE_FIT_TOLERANCE = 1e-3
# A fit to this many rows costs little, and starts a far larger one close to its answer.
PILOT_ROWS = 60_000


class NotConverged(Exception):
    """The fit did not settle, so there are no ratings to trust."""


@dataclass(frozen=True, eq=False)
class Fit:
    """The most probable parameters, and the shape of the likelihood around them."""

    parameters: Floats  # (p,)
    information: Floats  # (p, p) the curvature of the log likelihood, without the prior
    prior: Floats  # (p,) precisions


def fit_strengths(design: Design) -> Fit:
    design = design.collapsed()
    prior = _prior(design)
    start = np.zeros(design.p)
    if (stride := len(design) // PILOT_ROWS) > 2:
        pilot = newton(design[np.arange(0, len(design), stride)], prior, start, tolerance=0.1)
        start = _approach(design, replace(pilot, information=stride * pilot.information))
        return newton(design, prior, start, LARGE_FIT_TOLERANCE)
    return newton(design, prior, start)


def _prior(design: Design) -> Floats:
    """Scaling the prior by a feature's mean square equals scaling the feature, without a copy."""
    squares = design.feature_sizes.squares
    mean_square = np.where(squares > 0, squares / design.count.sum(), 1)
    return np.concatenate([np.full(design.m, STRENGTH_PRECISION), EFFECT_PRECISION * mean_square])


def _approach(design: Design, pilot: Fit) -> Floats:
    """(p,) a start so near the optimum that Newton's method seldom needs a second step.

    A gradient costs a third of a Newton step, so these steps borrow the pilot's curvature and
    correct it as they go (BFGS). They stop if it proves a poor guide.
    """
    parameters, prior = pilot.parameters, pilot.prior
    curvature = pilot.information + np.diag(prior)
    slope = _gradient(design, parameters) - prior * parameters
    step = solve(curvature, slope)
    move = _largest_move(design, step)
    while LARGE_FIT_TOLERANCE < move < MAX_MOVE:
        parameters, last_slope, last_move = parameters + step, slope, move
        slope = _gradient(design, parameters) - prior * parameters
        change = last_slope - slope
        curvature += np.outer(change, change) / (change @ step)
        curvature -= np.outer(last_slope, last_slope) / (last_slope @ step)
        step = solve(curvature, slope)
        move = _largest_move(design, step)
        if move > last_move / 3:
            break
        # Each step shrinks the error about as much as the last, or a little less.
        if 1.5 * move * (move / last_move) < LARGE_FIT_TOLERANCE:
            return parameters + step
    return parameters


def newton(design: Design, prior: Floats, parameters: Floats, tolerance: float = TOLERANCE) -> Fit:
    """Climb from `parameters` (p,) to the optimum under the `prior` precisions (p,)."""
    for _ in range(MAX_STEPS):
        score, information = derivatives(design, parameters)
        step = solve(information + np.diag(prior), score - prior * parameters)
        a, b = information[: design.m, : design.m].nonzero()  # the pairs that have met
        move = (step[a] - step[b]).max(initial=0) + _move_by_effects(design, step)
        parameters = parameters + step * (MAX_MOVE / max(move, MAX_MOVE))
        if move < tolerance:
            return Fit(parameters, information, prior)
    raise NotConverged(f"The ratings did not settle in {MAX_STEPS} steps.")


def _largest_move(design: Design, step: Floats) -> float:
    """The most that a step can change the log odds between any two models."""
    return float(np.ptp(step[: design.m])) + _move_by_effects(design, step)


def _move_by_effects(design: Design, step: Floats) -> float:
    return float(design.feature_sizes.largest @ np.abs(step[design.m :]))


def _gradient(design: Design, parameters: Floats) -> Floats:
    sums = RowSums(design)
    for block, chance in design.predictions(parameters):
        sums.add_to_vector(block, block.surprise(chance))
    return sums.vector()


def derivatives(design: Design, parameters: Floats) -> tuple[Floats, Floats]:
    """The log likelihood's gradient (p,) and its negated second derivative (p, p)."""
    sums = RowSums(design)
    for block, chance in design.predictions(parameters):
        sums.add_to_vector(block, block.surprise(chance))
        sums.add_to_matrix(block, block.count * chance * (1 - chance))
    return sums.vector(), sums.matrix()


def solve(curvature: Floats, gradient: Floats) -> Floats:
    try:
        return np.linalg.solve(curvature, gradient).astype(np.float64, copy=False)
    except np.linalg.LinAlgError as error:
        raise NotConverged("The votes do not determine the ratings.") from error
