"""Whether a candidate is no worse than a baseline by more than the tolerance.

All evidence becomes a score: the share of comparisons that the candidate wins, a tie being half.
Its bounds are as sure as the choice's. It passes once the lower one is above the threshold, and
fails once the upper one is below it.
"""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np
import scipy

from ratings.stats.arrays import Bools, Floats, Ints
from ratings.stats.averages import share
from ratings.stats.choice import SURE, challenge
from ratings.stats.ratios import sum_by
from ratings.stats.records import MIN_PROMPTS
from ratings.stats.results import POINTS_PER_LOGIT, Effect, Ratings
from ratings.stats.rounding import round_up

Answer = Literal["yes", "no", "unknown"]
Ground = Literal["score", "unanswered", "checks", "staff"]

LOSS, TIE, WIN = 0.0, 0.5, 1.0
ANYTHING = Effect(TIE, LOSS, WIN)
# Beyond this, a number of new prompts is no advice.
MOST_PROMPTS = 2000


def score_of(points: float) -> float:
    return float(scipy.special.expit(points / POINTS_PER_LOGIT))


def threshold_of(tolerance: float) -> float:
    """The score of a candidate that is worse by just the tolerance."""
    return score_of(-tolerance)


def answer_of(score: Effect | None, threshold: float) -> Answer:
    if score and score.lower > threshold:
        return "yes"
    return "no" if score and score.upper < threshold else "unknown"


def are_linked(ratings: Ratings, candidate: str, baseline: str) -> bool:
    groups = dict(zip(ratings.models, ratings.group.tolist(), strict=True))
    return candidate in groups and groups[candidate] == groups.get(baseline)


def score_on_board(ratings: Ratings, candidate: str, baseline: str) -> Effect | None:
    """The range behind the board's "switch or stay". None while votes or prompts are too few."""
    if ratings.plausible is None or not are_linked(ratings, candidate, baseline):
        return None
    pair = ratings.plausible.among({candidate, baseline})
    if not pair.well_seen.all():
        return None
    found = challenge(pair, candidate, baseline, tolerance=0, is_cheaper=False)
    return Effect(score_of(found.lead), score_of(found.lower), score_of(found.upper))


def is_short_of_prompts(
    ratings: Ratings, candidate: str, baseline: str, prompts: int, tolerance: float
) -> bool:
    """Whether endless votes on so many prompts would probably leave the answer open."""
    assert ratings.plausible is not None
    pair = ratings.plausible.among({candidate, baseline})
    new, old = pair.models.index(candidate), pair.models.index(baseline)
    # The doubt between prompts also falls as votes reach prompts that have none yet.
    between = pair.between @ np.minimum(pair.prompts / prompts, 1) / pair.draws.var(axis=1).sum()
    margin = scipy.special.ndtri(SURE) * np.sqrt(
        between * (pair.draws[new] - pair.draws[old]).var()
    )
    # A lead that is this uncertain may yet move by a tolerance.
    room = max(abs(pair.rating[new] - pair.rating[old] + tolerance), tolerance)
    return bool(margin > room)


@dataclass(frozen=True)
class Tally:
    """The shares of comparisons won and lost, and how many independent prompts they are worth."""

    won: float
    lost: float
    prompts: float

    def score(self) -> Effect | None:
        """Tango's (1998) interval for paired shares. None with too few prompts.

        It takes the variance at each bound and not at the estimate, so a few prompts that are all
        ties, or all wins, are not mistaken for certainty.
        """
        if round(self.prompts, 6) < MIN_PROMPTS:
            return None
        lowest = self._lowest_lead()
        highest = -Tally(self.lost, self.won, self.prompts)._lowest_lead()
        return Effect(*((1 + lead) / 2 for lead in (self.won - self.lost, lowest, highest)))

    def _lowest_lead(self) -> float:
        seen, sure = self.won - self.lost, float(scipy.special.stdtrit(self.prompts - 1, SURE))

        def surprise(lead: float) -> float:
            # The likeliest share of losses, were this the true lead, is the root of a quadratic.
            linear = (2 - self.won + self.lost) * lead - self.won - self.lost
            root = math.sqrt(max(linear**2 + 8 * self.lost * lead * (1 - lead), 0))
            variance = max((root - linear) / 2 + lead * (1 - lead), 0)
            return seen - lead - sure * math.sqrt(variance / self.prompts)

        # At the lead that was seen the variance may be 0, which would be a root too.
        below = seen - 1e-9
        return float(scipy.optimize.brentq(surprise, -1, below)) if below > -1 else -1.0

    def more_prompts(self, threshold: float) -> int | None:
        """How many would settle it if results went on as they have. None if over the most."""
        more = MIN_PROMPTS
        while self.prompts and more <= MOST_PROMPTS:
            grown = Tally(self.won, self.lost, self.prompts + more)
            if answer_of(grown.score(), threshold) != "unknown":
                return more
            more = round_up(more + MIN_PROMPTS, digits=1)
        return None


@dataclass(frozen=True, eq=False)
class Duel:
    """The two models' answers, compared prompt by prompt. Each array is (n,).

    outcome: the candidate's WIN, TIE or LOSS, or NaN for a pair that has not been judged.
    cluster: equal for rewordings of one task.
    is_identical: the two texts are the same, which is a tie whatever the outcome says.
    is_flipped: the judge's two orders disagree, so the outcome is a tie.
    """

    outcome: Floats
    cluster: Ints
    weight: Floats
    is_identical: Bools
    is_flipped: Bools

    @classmethod
    def of(cls, outcome: Floats, cluster: Ints, weight: Floats) -> Self:
        never = np.zeros(len(outcome), dtype=np.bool_)
        return cls(outcome, cluster, weight, never, never)

    @property
    def is_judged(self) -> Bools:
        return ~np.isnan(self.outcome) & ~self.is_identical

    def tally(self) -> Tally:
        return self._tally(self.is_judged)

    def tally_without_flips(self) -> Tally:
        return self._tally(self.is_judged & ~self.is_flipped)

    def score(self) -> Effect | None:
        """The lower bound also holds without the flipped pairs.

        A judge that goes by position ties a bad answer with a good one, and so hides a real gap.
        """
        if (score := self.tally().score()) is None:
            return None
        steady = self.tally_without_flips().score() or ANYTHING
        return Effect(score.estimate, min(score.lower, steady.lower), score.upper)

    def more_prompts(self, threshold: float) -> int | None:
        tally, steady = self.tally(), self.tally_without_flips()
        if (1 + tally.won - tally.lost) / 2 < threshold:
            return tally.more_prompts(threshold)
        more = steady.more_prompts(threshold)
        return more and round_up(more * tally.prompts / steady.prompts, digits=1)

    def _tally(self, judged: Bools) -> Tally:
        # Identical answers need no judge. All of them beside a sample of the rest would drown it.
        differing = np.count_nonzero(~self.is_identical)
        same = np.random.default_rng(0).permutation(np.flatnonzero(self.is_identical))
        due = len(same) * np.count_nonzero(judged) // differing if differing else len(same)
        rows = np.append(np.flatnonzero(judged), same[:due])
        if not len(rows):
            return Tally(0, 0, 0)
        lead = np.where(self.is_identical, 0, 2 * self.outcome - 1)[rows]
        _, cluster = np.unique(self.cluster[rows], return_inverse=True)
        weights, leads = (sum_by(cluster, self.weight[rows] * each) for each in (1, lead))
        total = weights.sum()
        won, lost = leads.clip(min=0).sum() / total, -leads.clip(max=0).sum() / total
        return Tally(min(won, 1), min(lost, 1), total**2 / (weights @ weights))


class Unanswered(NamedTuple):
    """Shares of the prompts that either model has answered."""

    prompts: int = 0
    failed: float = 0
    """The candidate was asked, and only the baseline gave an answer."""
    unasked: float = 0
    failed_by_baseline: float = 0

    def counted_in(self, score: Effect) -> Effect:
        """A yes must hold with its missing answers as losses, a no with the baseline's as wins.

        Failures come by chance too, so only a sure excess of them helps towards a no.
        """
        lower = score.lower * (1 - self.failed - self.unasked)
        upper = score.upper + (WIN - score.upper) * self.failed_by_baseline
        if self.failed > self.failed_by_baseline:
            excess = (self.failed - self.failed_by_baseline) * self.prompts
            upper *= 1 - share(excess, self.prompts, error_rate=2 * (1 - SURE)).lower
        return Effect(score.estimate, lower, upper)


def conclude(
    score: Effect | None, unanswered: Unanswered, checks: Effect | None, threshold: float
) -> tuple[Answer, Ground]:
    """Missing answers and checks by program can stop a candidate, but cannot pass one."""
    by_score = answer_of(score, threshold)
    with_unanswered = answer_of(unanswered.counted_in(score or ANYTHING), threshold)
    by_checks = answer_of(checks, threshold)
    if with_unanswered == "no":
        return "no", "score" if by_score == "no" else "unanswered"
    if by_checks == "no":
        return "no", "checks"
    if with_unanswered != by_score:
        return "unknown", "unanswered"
    if by_score == "yes" and by_checks == "unknown" and is_surely_worse(checks):
        return "unknown", "checks"
    return by_score, "score"


def is_surely_worse(score: Effect | None) -> bool:
    return score is not None and score.upper < TIE
