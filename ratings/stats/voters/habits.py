"""Each voter against the others, and whether the evidence for careless clicking is strong.

A side's fair share is half, but imports with unknown screen order allow for the stronger answer
being listed first. Nobody is flagged if their picks on that side mostly went to one model.

A voter looks random if coin flips explain the picks 50 times better than following the others, 10
times better than opposing them, and 100 times better than having personal favourites among models,
styles and answers.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from ratings.stats.arrays import Bools, Floats, Ints
from ratings.stats.averages import share
from ratings.stats.design import Design, win_chance
from ratings.stats.ratios import sum_by
from ratings.stats.voters.influence import Influence

# Honest people favour a side somewhat. Only a share beyond this much more is evidence.
USUAL_SIDE_HABIT = 0.1
ONE_SIDED_ERROR_RATE = 0.005
# With fewer picks than this, not even always the same side is evidence.
LEAST_PICKS = math.ceil(math.log(ONE_SIDED_ERROR_RATE, 0.5 + USUAL_SIDE_HABIT))
# If this many of the picks on a side went to one model, it may be the model that is liked.
FAN_SHARE = 0.75

# How much an answer's quality varies around its model's strength, in logits.
ANSWER_SPREAD = 0.7
# And how much a personal liking for a model or a style may be worth.
TASTE_SPREAD = 0.5
# How closely an honest voter follows the others' view. 1 is the mean, careless voters included.
CARE = (1.0, 1.5, 2.0)
# How much better a coin must explain the votes than each kind of honest voter.
ODDS_AGAINST_FOLLOWER, ODDS_AGAINST_CONTRARIAN, ODDS_AGAINST_OWN_TASTE = 50, 10, 100


@dataclass(frozen=True, eq=False)
class Habits:
    """Each array is (v,). Counts other than `votes` are of votes that picked a winner."""

    votes: Floats
    decisive: Floats
    picked_a: Floats
    compared: Floats
    """Those on which the others' votes favour one answer."""
    agreed: Floats
    one_sided: Bools
    random: Bools

    @classmethod
    def of(
        cls, influence: Influence, voter: Ints, excluded: Bools, answers: Ints, dealt: Bools
    ) -> Self:
        """voter: (n,) an index into `excluded` (v,), or -1. answers: (2, n) ids, or -1.

        dealt: (n,) where sides are as they were on the screen, and so say nothing of quality.
        """
        design, voters = influence.design, _Voters(influence.design, voter, len(excluded))
        counted = design.count * ~np.append(excluded, False)[voter]
        cells = _Cells.of(voter, len(excluded), answers)
        log_odds = influence.log_odds_by_others(voter, excluded)
        position = influence.position_by_others(voter, excluded, dealt)
        view = _others_view(log_odds, position, design, cells, counted)
        one_sided = _one_sided(voters, view, dealt)
        if one_sided.any():  # their picks say nothing of the answers
            counted *= ~np.append(one_sided, False)[voter]
            view = _others_view(log_odds, position, design, cells, counted)
        towards_pick = view * voters.side
        return cls(
            votes=sum_by(voter + 1, design.count, len(excluded) + 1)[1:],
            decisive=voters.total(1.0),
            picked_a=voters.total(voters.side > 0),
            compared=voters.total(towards_pick != 0),
            agreed=voters.total(towards_pick > 0),
            one_sided=one_sided,
            random=_random(voters, cells, towards_pick) & ~one_sided,
        )


class _Voters:
    """Sums by voter, over the votes that picked a winner."""

    def __init__(self, design: Design, voter: Ints, size: int) -> None:
        self.design, self._slot, self._slots = design, voter + 1, size + 1
        self.side = np.sign(design.outcome - 0.5)
        self.weight = design.count * np.abs(self.side)

    def total(self, values: Floats | Bools | float) -> Floats:
        return sum_by(self._slot, self.weight * values, self._slots)[1:]

    def by_model(self, model: Ints, values: Floats | Bools | float) -> Floats:
        """(v, m)"""
        m = self.design.m
        sums = sum_by(self._slot * m + model, self.weight * values, self._slots * m)
        return sums.reshape(-1, m)[1:]


@dataclass(frozen=True, eq=False)
class _Cells:
    """answer, cell: (2n,) for side a and then b, the answer (0 if unknown) and which meeting of a
    voter with an answer it belongs to. voter: for each such meeting, its voter or -1."""

    answer: Ints
    cell: Ints
    voter: Ints

    @classmethod
    def of(cls, voter: Ints, voters: int, answers: Ints) -> Self:
        answer, slots = answers.ravel() + 1, voters + 1
        keys, cell = np.unique(answer * slots + np.tile(voter + 1, 2), return_inverse=True)
        return cls(answer, cell, keys % slots - 1)

    def total(self, values: Floats) -> Floats:
        return sum_by(self.cell, values * (self.answer > 0))

    def by_others(self, values: Floats) -> Floats:
        everyone = sum_by(self.answer, values * (self.answer > 0))
        sums: Floats = everyone[self.answer] - self.total(values)[self.cell]
        return sums


def _others_view(
    log_odds: Floats, position: Floats, design: Design, cells: _Cells, counted: Floats
) -> Floats:
    """(n,) the log odds of a, from the others' votes on these models and on these very answers.

    `position` helps to explain their votes, but sharing a liking for a side is not agreement.
    """
    chance = win_chance(log_odds)
    surprise, information = counted * (design.outcome - chance), counted * chance * (1 - chance)
    precision = cells.by_others(np.tile(information, 2)) + ANSWER_SPREAD**-2
    quality = (cells.by_others(np.concatenate([surprise, -surprise])) / precision).reshape(2, -1)
    view: Floats = log_odds - position + quality[0] - quality[1]
    view[np.abs(view) < 1e-3] = 0  # what a fit with no votes leaves
    side = np.sign(design.outcome - 0.5)
    return view * _calibration(view * side, counted * np.abs(side))


def _calibration(towards_pick: Floats, weight: Floats) -> float:
    """The factor that makes the view's odds true of the picks. Ties shrink it, noise swells it."""
    scale = 0.0
    for _ in range(6):  # from zero, Newton's method climbs without overshooting
        missed = win_chance(-scale * towards_pick)
        curvature = weight @ (towards_pick**2 * missed * (1 - missed)) + 1
        scale += float((weight @ (towards_pick * missed) - (scale - 1)) / curvature)
    return max(scale, 1e-3)


def _one_sided(voters: _Voters, view: Floats, dealt: Bools) -> Bools:
    """A binomial test for each side. On a screen its fair share is a half, whatever others do.

    A file may list the better answer first, so there it is the most that a coin, the others' view
    or the others' picks would give it.
    """
    design, decisive = voters.design, voters.total(1.0)
    in_files = voters.total(~dealt)
    flagged = np.zeros(len(decisive), dtype=np.bool_)
    for sign, model in ((1, design.a), (-1, design.b)):
        picked = voters.side == sign
        picks = voters.total(picked)
        by_view = voters.total(win_chance(sign * view) * ~dealt)
        by_others = in_files * _others_share(voters, picked, ~dealt)
        due = np.maximum(np.maximum(by_view, by_others), in_files / 2) + (decisive - in_files) / 2
        is_fan = voters.by_model(model, picked).max(axis=1) > FAN_SHARE * picks
        flagged |= _is_beyond_habit(picks, decisive, due / np.maximum(decisive, 1)) & ~is_fan
    return flagged


def _others_share(voters: _Voters, picked: Bools, among: Bools) -> Floats:
    """(v,) how often the others picked this side.

    It is no more than the even-handed ones may have, or one-sided voters would excuse each other.
    """
    picks, trials = voters.total(picked & among), voters.total(among)
    all_picks, all_trials = voters.weight @ (picked & among), voters.weight @ among
    others: Floats = (all_picks - picks + 1) / (all_trials - trials + 2)
    leaning = _is_beyond_habit(picks, trials, 0.5)
    if even_trials := float(all_trials - trials[leaning].sum()):
        even_picks = float(all_picks - picks[leaning].sum())
        return np.minimum(others, share(even_picks, even_trials).upper)
    return others


def _is_beyond_habit(picks: Floats, trials: Floats, fair_share: Floats | float) -> Bools:
    usual = np.minimum(fair_share + USUAL_SIDE_HABIT, 1)
    chance = scipy.special.bdtrc(picks.round() - 1, trials.round().astype(np.intp), usual)
    return np.asarray(chance < ONE_SIDED_ERROR_RATE)


def _random(voters: _Voters, cells: _Cells, towards_pick: Floats) -> Bools:
    """Disagreeing is not enough: a coin must also beat opposite and independent tastes."""

    def log_odds_over_coin(direction: int) -> Floats:
        fits = [
            voters.total(math.log(2) - np.logaddexp(0, -direction * care * towards_pick))
            for care in CARE
        ]
        return np.asarray(scipy.special.logsumexp(fits, axis=0)) - math.log(len(CARE))

    flagged: Bools = (
        (log_odds_over_coin(1) < -math.log(ODDS_AGAINST_FOLLOWER))
        & (log_odds_over_coin(-1) < -math.log(ODDS_AGAINST_CONTRARIAN))
        & (_own_taste(voters, cells) < -math.log(ODDS_AGAINST_OWN_TASTE))
    )
    return flagged


def _own_taste(voters: _Voters, cells: _Cells) -> Floats:
    """(v,) the log odds, over a coin, of having favourite models, styles or answers of one's own.

    Laplace's approximation, with a normal prior on each liking, taken one at a time.
    """
    design, lean = voters.design, voters.side / 2
    scores = [voters.by_model(design.a, lean) - voters.by_model(design.b, lean)]
    informations = [voters.by_model(design.a, 0.25) + voters.by_model(design.b, 0.25)]
    for feature in design.features:
        scores.append(voters.total(lean * feature)[:, None])
        informations.append(voters.total(feature**2 / 4)[:, None])
    broad = _evidence(np.hstack(scores), np.hstack(informations), TASTE_SPREAD).sum(axis=1)
    pull = voters.weight * lean
    score = cells.total(np.concatenate([pull, -pull]))
    by_answer = _evidence(score, cells.total(np.tile(voters.weight / 4, 2)), ANSWER_SPREAD)
    return np.asarray(broad + sum_by(cells.voter + 1, by_answer, len(broad) + 1)[1:])


def _evidence(score: Floats, information: Floats, spread: float) -> Floats:
    gain = 1 + information * spread**2
    evidence: Floats = ((score * spread) ** 2 / gain - np.log(gain)) / 2
    return evidence
