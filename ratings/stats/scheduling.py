"""How often to deal each pair, by what its vote would teach.

- Make a safe choice weights a pair by one side's chance of leading, and the square root of the
  other's chance of beating it by over the tolerance. Undecided challengers meet the model in use.
- For each category does the same within the categories that more votes could settle. They get half
  of all battles, and 90% once the overall choice is settled.
- Find the best model weights a pair by the square root of both models' chances of being best.
- Rank all the models gives 30% to pairs whose order is uncertain, and 70% to any two models whose
  ranks are uncertain. Dealing only neighbours would exaggerate the gaps.

All prefer evenly matched pairs, whose votes tell the most. The last two first shrink uncertain
ratings towards the mean, so that early luck does not attract votes.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, Self, get_args

import numpy as np
import scipy

from ratings.stats.arrays import Bools, Floats, Ints
from ratings.stats.choice import DEFAULT_TOLERANCE, SURE
from ratings.stats.design import win_chance
from ratings.stats.records import MIN_VOTES
from ratings.stats.results import MEAN_RATING, POINTS_PER_LOGIT, Ratings
from ratings.stats.uncertainty import NORMAL_QUANTILE

Goal = Literal["choose", "best", "rank"]

UNIFORM_SHARE = 0.1
BRIDGE_SHARE = 0.3
# The share that one newcomer claims. Several that are behind can claim all that is left.
CATCH_UP_SHARE = 0.5
# A contestant is behind while it has less than this part of the mean number of votes.
# Lower finds the best a little sooner, but leaves an unlucky start uncorrected for longer.
BEHIND = 0.5
# When ranking all, the share that goes straight to the pairs whose order is in doubt.
DIRECT_SHARE = 0.3
# How far, in logits, contestants are expected to lie from the mean before their votes are in.
FIELD_SPREAD = 0.6
NEWCOMER_DRAWS = 1000

# A rule for integrating over a normal distribution.
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(16)


def pair_weights(
    ratings: Ratings,
    models: Sequence[str],
    goal: Goal,
    *,
    tolerance: float = DEFAULT_TOLERANCE,
    duels: Collection[tuple[str, str]] = (),
) -> Floats:
    """(m, m) the chance of dealing each pair of `models`: symmetric, 1 in the upper triangle.

    `models` may hold newcomers that `ratings` lacks, and may leave out some that it has.
    `duels` are pairs with a question of their own, which the goal "choose" also aims at.
    """
    if goal not in get_args(Goal):
        raise ValueError(f'The goal must be "choose", "best" or "rank", not {goal!r}.')
    if len(models) < 2:
        return np.zeros((len(models), len(models)))
    field = _Field.of(ratings, models)
    if goal == "choose":
        shortfall = field.shortfall(behind=0)
        lesson, leading = _choosing(field, ratings, models, tolerance, duels)
        meeting = np.outer(shortfall, shortfall + leading)  # A newcomer meets the one to beat.
    else:
        shortfall = field.shortfall(BEHIND)
        lesson = field.finding_the_best() if goal == "best" else field.ranking_all()
        meeting = np.add.outer(shortfall, shortfall) * field.evenness()
    apart = field.apart()
    bridge = BRIDGE_SHARE * apart.any()
    catch_up = min(CATCH_UP_SHARE * shortfall.sum(), 1 - UNIFORM_SHARE - bridge)
    weights: Floats = (
        UNIFORM_SHARE * _normalised(np.ones_like(lesson))
        + catch_up * _normalised(meeting)
        + bridge * _normalised(apart)
        + (1 - UNIFORM_SHARE - bridge - catch_up) * _normalised(lesson)
    )
    return weights


def _choosing(
    field: "_Field",
    ratings: Ratings,
    models: Sequence[str],
    tolerance: float,
    duels: Collection[tuple[str, str]],
) -> tuple[Floats, Floats]:
    """(m, m) what each pair's vote does for a safe choice, and (m,) each one's chance to lead.

    A choice is unsafe because some rival may beat it by more than the tolerance. So a pair counts
    by one side's chance of being the choice, and the other's chance of being such a rival.
    """
    rating, draws = _plausible_points(ratings, models)
    leading = np.bincount(draws.argmax(axis=0), minlength=len(models)) / draws.shape[1]
    covariance = np.cov(draws, bias=True)
    variance = np.add.outer(covariance.diagonal(), covariance.diagonal()) - 2 * covariance
    lead = np.subtract.outer(rating, rating)
    risk = scipy.special.ndtr(-(lead + tolerance) / np.sqrt(variance.clip(min=1)))
    np.fill_diagonal(risk, 0)
    lesson = _normalised(leading[:, None] * np.sqrt(risk) * field.evenness())
    asked = np.zeros_like(lesson)
    for one, other in duels:
        if one in models and other in models:
            asked[models.index(one), models.index(other)] = 1
    if asked.any():
        is_safe = risk[rating.argmax()].sum() <= 1 - SURE
        lesson = _normalised(asked) + (0 if is_safe else lesson)
    return lesson, leading


def _plausible_points(ratings: Ratings, models: Sequence[str]) -> tuple[Floats, Floats]:
    """(m,) ratings and (m, replicates) plausible truths. A newcomer could be anywhere."""
    known = ratings.plausible
    replicates = known.draws.shape[1] if known else NEWCOMER_DRAWS
    luck = np.random.default_rng(0).standard_normal((len(models), replicates))
    rating = np.full(len(models), MEAN_RATING)
    draws = MEAN_RATING + FIELD_SPREAD * POINTS_PER_LOGIT * luck
    rows = {name: row for row, name in enumerate(known.models)} if known else {}
    for index, name in enumerate(models):
        if known and name in rows:
            rating[index], draws[index] = known.rating[rows[name]], known.draws[rows[name]]
    return rating, draws


@dataclass(frozen=True, eq=False)
class _Field:
    """What is known of the m dealable contestants, in logits. A newcomer's group is -1."""

    strength: Floats
    spread: Floats
    votes: Floats
    group: Ints

    @classmethod
    def of(cls, ratings: Ratings, models: Sequence[str]) -> Self:
        rated = {name: index for index, name in enumerate(ratings.models)}
        rows = [rated.get(name, -1) for name in models]  # -1 picks the newcomer appended below
        spread = (ratings.upper - ratings.lower) / (2 * NORMAL_QUANTILE * POINTS_PER_LOGIT)
        # Doubtful ratings are pulled towards the mean, so that luck is not chased.
        trust = FIELD_SPREAD**2 / (FIELD_SPREAD**2 + spread**2)
        return cls(
            np.append(trust * (ratings.rating - MEAN_RATING) / POINTS_PER_LOGIT, 0)[rows],
            np.append(np.sqrt(trust) * spread, FIELD_SPREAD)[rows],
            np.append(ratings.votes, 0.0)[rows],
            np.append(ratings.group, -1)[rows],
        )

    def shortfall(self, behind: float) -> Floats:
        """(m,) from 1 for a contestant with no votes to 0 for one that has caught up."""
        enough = max(MIN_VOTES, behind * float(self.votes.mean()))
        return (1 - self.votes / enough).clip(min=0)

    def apart(self) -> Floats:
        """(m, m) 1 for the pairs whose vote would join two groups."""
        rated = self.group >= 0
        apart: Bools = np.not_equal.outer(self.group, self.group) & np.outer(rated, rated)
        return apart.astype(np.float64)

    def evenness(self) -> Floats:
        """(m, m) the information in one vote, which is greatest between equals."""
        chance = win_chance(np.subtract.outer(self.strength, self.strength))
        return chance * (1 - chance)

    def finding_the_best(self) -> Floats:
        """(m, m) both sides' chance of being best.

        The square root keeps a contestant that began unluckily from being written off.
        """
        contention = np.sqrt(self._chance_best())
        lesson: Floats = np.outer(contention, contention) * self.evenness()
        return lesson

    def ranking_all(self) -> Floats:
        """(m, m) the doubt about the order, times what one vote takes off a variance.

        Dealing only the doubtful pairs would match the lucky with the strong, which stretches
        the scale. So most battles are between any two contestants whose places are in doubt.
        """
        gap = np.abs(np.subtract.outer(self.strength, self.strength))
        doubt = np.sqrt(scipy.special.ndtr(-gap / np.hypot.outer(self.spread, self.spread)))
        np.fill_diagonal(doubt, 0)
        gain, evenness = 1 / (self.votes + MIN_VOTES), self.evenness()
        need = doubt.sum(axis=1) * gain
        direct = _normalised(doubt * np.add.outer(gain, gain) * evenness)
        indirect = _normalised(np.outer(need, need) * evenness)
        return DIRECT_SHARE * direct + (1 - DIRECT_SHARE) * indirect

    def _chance_best(self) -> Floats:
        """Among the dealable only: the board's own figure may all go to a paused contestant."""
        chance = np.empty(len(self.strength))
        for index, levels in enumerate(self.strength[:, None] + self.spread[:, None] * _NODES):
            below = scipy.special.log_ndtr((levels - self.strength[:, None]) / self.spread[:, None])
            chance[index] = np.exp(below.sum(axis=0) - below[index]) @ _WEIGHTS
        return chance / float(_WEIGHTS.sum())


def _normalised(weights: Floats) -> Floats:
    """With a zero diagonal and an upper triangle that sums to 1. All zeros become uniform."""
    pairs = 1 - np.eye(len(weights))
    weights = (weights + weights.T) * pairs
    if not weights.sum() > np.finfo(np.float64).tiny:
        weights = pairs
    normalised: Floats = 2 * weights / weights.sum()
    return normalised
