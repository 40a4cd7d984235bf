"""Which model to choose today, and what that could lose. Everything here is in rating points."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Literal

import numpy as np
import scipy

from ratings.stats.estimation import Estimate
from ratings.stats.records import MIN_PROMPTS
from ratings.stats.results import MEAN_RATING, POINTS_PER_LOGIT, Choice, Plausible

# A model that is this far ahead is preferred 55 times in 100.
DEFAULT_TOLERANCE = 35
# A bound holds in this share of the plausible truths. People look often and stop at the first safe
# look, so the risk over a whole arena is higher than the rest: docs/benchmarks.md measures it.
SURE = 0.985


@dataclass(frozen=True)
class Challenge:
    """Whether to leave the current model for another, and the plausible range of its lead."""

    model: str
    advice: Literal["switch", "stay", "keep_voting"]
    lead: float
    lower: float
    upper: float


def plausible_truths(estimate: Estimate) -> Plausible:
    m, errors, order = len(estimate.models), estimate.errors, estimate.order
    # Few prompts also leave the size of the error in doubt.
    freedom = np.maximum(estimate.uncertainty.freedom[:m], MIN_PROMPTS - 1)
    widening = POINTS_PER_LOGIT * scipy.special.stdtrit(freedom, SURE) / scipy.special.ndtri(SURE)
    rating = MEAN_RATING + POINTS_PER_LOGIT * estimate.strengths
    return Plausible(
        models=tuple(estimate.models[i] for i in order),
        rating=rating[order],
        draws=(rating[:, None] + widening[:, None] * errors.draws)[order],
        between=(widening**2 * errors.likely_between)[order],
        confounding=errors.confounding[order],
        prompts=estimate.clusters.effective[order],
        well_seen=estimate.well_seen[order],
        provisional=estimate.provisional[order],
    )


def choosing(plausible: Plausible, model: str, tolerance: float) -> Choice:
    """What choosing this model would risk."""
    bound = float(np.quantile(plausible.losses(model), SURE))
    is_safe = bound <= tolerance and not plausible.provisional[plausible.models.index(model)]
    return Choice(model, is_safe, bound)


def check_tolerance(tolerance: object) -> None:
    if not (isinstance(tolerance, Real) and 0 <= float(tolerance) < math.inf):
        raise ValueError(f"tolerance must be a number of points, at least 0, not {tolerance!r}.")


def choose(plausible: Plausible, tolerance: float) -> Choice:
    """The model with the least mean loss, which is the highest rated.

    A newcomer's first lucky votes do not displace the models that have been well seen.
    """
    eligible = plausible.well_seen if plausible.well_seen.any() else True
    front = np.where(eligible, plausible.rating, -np.inf).argmax()
    return choosing(plausible, plausible.models[front], tolerance)


def challenge(
    plausible: Plausible, challenger: str, current: str, tolerance: float, *, is_cheaper: bool
) -> Challenge:
    """A challenger must be surely ahead or, if it is cheaper, surely within the tolerance."""
    new, old = plausible.models.index(challenger), plausible.models.index(current)
    lower, upper = np.quantile(plausible.draws[new] - plausible.draws[old], [1 - SURE, SURE])
    needed = lead_needed(tolerance, is_cheaper=is_cheaper)
    advice: Literal["switch", "stay", "keep_voting"] = "keep_voting"
    if plausible.well_seen[[new, old]].all():
        if lower > needed:
            advice = "switch"
        elif upper <= needed + tolerance:
            advice = "stay"
    lead = plausible.rating[new] - plausible.rating[old]
    return Challenge(challenger, advice, float(lead), float(lower), float(upper))


def lead_needed(tolerance: float, *, is_cheaper: bool) -> float:
    """The least lead that justifies a switch. Up to a tolerance more, staying is right too."""
    return -tolerance if is_cheaper else 0.0


def tolerance_of(votes_in_100: float) -> int:
    """The gap, in points, at which the better model is preferred so often."""
    return round(POINTS_PER_LOGIT * math.log(votes_in_100 / (100 - votes_in_100)))
