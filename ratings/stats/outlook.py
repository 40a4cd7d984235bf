"""How many more votes, and prompts, a safe choice is likely to take. In rating points.

It plays the rest of the voting many times over, with each rating as a normal variable whose
variance falls as votes arrive, and reports the median.

The votes still needed are the median of 200 simulated futures, which keep the doubt that only more
prompts remove. A vote tells less about a model that always writes more, or less, than the others,
and they allow for that. Over 3,000 is out of reach, and is not shown. Prompts are advised if they
save a third of the votes.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from ratings.stats.arrays import Floats
from ratings.stats.choice import SURE
from ratings.stats.own_errors import USUAL_PROMPT_VARIANCE
from ratings.stats.records import MIN_PROMPTS, MIN_VOTES
from ratings.stats.results import POINTS_PER_LOGIT, Ratings
from ratings.stats.rounding import round_up
from ratings.stats.scheduling import UNIFORM_SHARE

FUTURES = 200
# Beyond this, a number of votes is no advice: it is weeks of reading.
MOST_VOTES = 3000
LOOKS = np.geomspace(20, MOST_VOTES, 30)
# Models further down than this have no say in who is chosen.
MOST_CONTENDERS = 40
# How far models are expected to lie from their mean, unless their votes show more.
FIELD_SPREAD = 50.0
UNKNOWN = 1e7
# A rating's variance times its votes. A coin gives 2 logits squared between two models, and 4
# in a large field; dealing narrows any field to a few contenders.
VARIANCE_OF_A_DUEL, VARIANCE_IN_A_FIELD = 2 * POINTS_PER_LOGIT**2, 3 * POINTS_PER_LOGIT**2
# New prompts are advised if they save this share of the votes.
WORTH_NEW_PROMPTS = 1 / 3
PLENTY_OF_PROMPTS = 200


@dataclass(frozen=True)
class Outlook:
    """`more_votes` is on today's prompts, and None if those are unlikely ever to do.

    If `more_prompts` is above zero, adding so many would cut that to `more_votes_then`.
    """

    more_votes: int | None
    more_prompts: int = 0
    more_votes_then: int = 0


def plan(models: int, prompts: int, tolerance: float) -> Outlook:
    """Before anyone has voted."""
    field = _Field(
        rating=np.zeros(min(models, MOST_CONTENDERS)),
        variance=np.full(min(models, MOST_CONTENDERS), UNKNOWN),
        votes=np.zeros(min(models, MOST_CONTENDERS)),
        variance_per_prompt=USUAL_PROMPT_VARIANCE * POINTS_PER_LOGIT**2,
        decisive=1.0,
        crowd=max(models / MOST_CONTENDERS, 1),
    )
    return _outlook(field, prompts, tolerance)


def outlook(
    ratings: Ratings, rated: list[str], newcomers: int, prompts: int, tolerance: float
) -> Outlook:
    """For a choice among `rated` and so many models without votes.

    `prompts` is how many can be voted on, or 0 if each vote comes with a new one.
    """
    return _outlook(_Field.of(ratings, rated, newcomers), prompts, tolerance)


@dataclass(frozen=True, eq=False)
class _Field:
    """The m contenders, as if their errors were independent.

    decisive: a vote's variance as a share of a coin's, which ties lower.
    confounding: how many times less a vote or a prompt tells, where style goes with the model.
    crowd: how many real models each of these stands for.
    """

    rating: Floats
    variance: Floats
    votes: Floats
    variance_per_prompt: float
    decisive: float
    confounding: Floats | float = 1.0
    crowd: float = 1.0

    @classmethod
    def of(cls, ratings: Ratings, rated: list[str], newcomers: int) -> Self:
        assert ratings.plausible is not None
        known = ratings.plausible.among(set(rated[:MOST_CONTENDERS]))
        rows = [ratings.models.index(name) for name in known.models]
        # These variances give the gaps to the best known model exactly.
        anchor = int(known.draws.var(axis=1).argmin())
        gaps = (known.draws - known.draws[anchor]).var(axis=1)
        own = np.delete(gaps, anchor).min(initial=UNKNOWN) / 2
        variance = np.maximum(gaps - own, own)
        centred = known.rating - np.average(known.rating, weights=1 / variance)
        newcomers = min(newcomers, MOST_CONTENDERS)
        return cls(
            rating=np.append(centred, np.zeros(newcomers)),
            variance=np.append(variance, np.full(newcomers, UNKNOWN)),
            votes=np.append(ratings.votes[rows], np.zeros(newcomers)),
            variance_per_prompt=float(np.median(known.between * known.prompts / known.confounding)),
            decisive=1 - ratings.ties.sum() / (ratings.votes.sum() + MIN_VOTES),
            confounding=np.append(known.confounding, np.ones(newcomers)),
        )

    def truths(self, rng: np.random.Generator) -> Floats:
        """(futures, m) A lead measured with much noise is mostly luck, so it shrinks."""
        spread = max(FIELD_SPREAD**2, self.rating.var() - float(np.median(self.variance)))
        trust = spread / (spread + self.variance)
        luck = rng.standard_normal((FUTURES, len(trust)))
        truths: Floats = trust * self.rating + np.sqrt(trust * self.variance) * luck
        return truths


def _outlook(field: _Field, prompts: int, tolerance: float) -> Outlook:
    as_it_is = _votes_needed(field, prompts, tolerance)
    if not 0 < prompts < PLENTY_OF_PROMPTS:
        return Outlook(as_it_is)
    worthwhile = MOST_VOTES if as_it_is is None else (1 - WORTH_NEW_PROMPTS) * as_it_is
    more = round_up(max(prompts, 2 * MIN_PROMPTS), digits=1)
    while more <= PLENTY_OF_PROMPTS:
        then = _votes_needed(field, prompts + more, tolerance)
        if then is not None and then <= worthwhile:
            return Outlook(as_it_is, more, then)
        more *= 2
    return Outlook(as_it_is)


def _votes_needed(field: _Field, prompts: int, tolerance: float) -> int | None:
    if 0 < prompts < MIN_PROMPTS:
        return None
    rng = np.random.default_rng(0)
    truth = field.truths(rng)
    rating, variance, votes = (
        np.tile(each, (FUTURES, 1)) for each in (field.rating, field.variance, field.votes)
    )
    # No number of votes removes what depends on which prompts were picked.
    between = field.confounding * field.variance_per_prompt / (prompts or np.inf)
    irreducible = np.minimum(between, 0.95 * field.variance)
    usual = VARIANCE_OF_A_DUEL if len(field.rating) == 2 else VARIANCE_IN_A_FIELD
    per_vote = usual * field.confounding * field.decisive * _widening(prompts) ** 2
    is_safe, cast = np.zeros(FUTURES, dtype=np.bool_), 0.0
    risks = _risks(rating, variance, tolerance)
    for look in LOOKS:
        dealt = 2 * (look - cast) / field.crowd * _shares(rating, risks, votes)
        narrowed = irreducible + 1 / (1 / (variance - irreducible) + dealt / per_vote)
        # A rating moves towards the truth by the new votes' weight in it, with their own noise.
        weight = (1 - narrowed / variance).clip(min=0)
        noise = np.sqrt(weight * narrowed) * rng.standard_normal(truth.shape)
        rating = rating + weight * (truth - rating) + noise
        variance, votes, cast = narrowed, votes + dealt, look
        risks = _risks(rating, variance, tolerance)
        front_votes = np.take_along_axis(votes, rating.argmax(axis=1)[:, None], axis=1)[:, 0]
        is_safe |= (risks.sum(axis=1) <= 1 - SURE) & (front_votes >= MIN_VOTES)
        if is_safe.mean() >= 0.5:
            return round_up(look, digits=2 if look > 100 else 1)
    return None


def _widening(prompts: int) -> float:
    return (
        float(scipy.special.stdtrit(prompts - 1, SURE) / scipy.special.ndtri(SURE))
        if prompts
        else 1.0
    )


def _risks(rating: Floats, variance: Floats, tolerance: float) -> Floats:
    """(futures, m) the chance that each rival beats the one in front by more than the tolerance."""
    futures, front = np.arange(len(rating)), rating.argmax(axis=1)
    lead = rating[futures, front, None] - rating
    risks: Floats = scipy.special.ndtr(
        -(lead + tolerance) / np.sqrt(variance + variance[futures, front, None])
    )
    risks[futures, front] = 0
    return risks


def _shares(rating: Floats, risks: Floats, votes: Floats) -> Floats:
    """(futures, m) each model's share of the sides dealt, roughly as `scheduling` deals."""
    aimed = np.sqrt(risks) + 1e-9
    aimed[np.arange(len(rating)), rating.argmax(axis=1)] = aimed.max(axis=1)
    aimed += (1 - votes / MIN_VOTES).clip(min=0)
    aimed /= aimed.sum(axis=1, keepdims=True)
    shares: Floats = UNIFORM_SHARE / rating.shape[1] + (1 - UNIFORM_SHARE) * aimed
    return shares
