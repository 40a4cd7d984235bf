"""Which prompts tell the models apart.

"Follows the board" is d in P(A preferred) = sigmoid(d * gap), shrunk towards 1, where gap comes
from the ratings. The labels:

- Hard or broken: clearly over half of the votes are "both bad", or of the rubric scores are in the
  lowest third.
- Saturated: clearly over half are ties.
- Disagrees: d is clearly below zero, allowing for the number of prompts.
- Does not separate: coin flips fit its votes 20 times better than an ordinary prompt would. With
  over ten prompts, the factor is twice their number.
- Separates well: an ordinary prompt fits 20 times better than coin flips, and d is at least 1.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from ratings.stats.analyses.residuals import Grouping, Residuals, answer_variance
from ratings.stats.arrays import Bools, Floats, Ints
from ratings.stats.design import win_chance
from ratings.stats.uncertainty import ERROR_RATE

MIN_VOTES = 10
STRONG_ODDS = 20
# Keeps "an ordinary prompt" apart from "coin flips" even where all the models are alike.
LEAST_ANSWER_VARIANCE = 0.16
NEWTON_STEPS = 12


@dataclass(frozen=True, eq=False)
class PromptFit:
    """Each array has an entry per prompt.

    discrimination: d in P(a wins) = sigmoid(d * gap), shrunk towards 1, with its standard error.
    separates: the votes are far from coin flips, and follow the board at least as others' do.
    flat: the votes look like coin flips, where an ordinary prompt would have shown differences.
    contrary: d is below zero.
    """

    discrimination: Floats
    error: Floats
    separates: Bools
    flat: Bools
    contrary: Bools


def fit_prompts(residuals: Residuals, prompt: Ints, prompts: int) -> PromptFit:
    """prompt: (n,) each vote's index among the `prompts`."""
    grouping = Grouping(residuals.votes, prompt)
    between = answer_variance(grouping.cells(residuals), residuals.dispersion)
    between = max(between, LEAST_ANSWER_VARIANCE)
    slope, error = _discrimination(residuals, prompt, prompts, grouping, between)

    tested = np.bincount(prompt, residuals.count, prompts) >= MIN_VOTES
    by_prompt = np.split(np.argsort(prompt), np.cumsum(np.bincount(prompt, minlength=prompts)))
    log_odds = np.zeros(prompts)
    for index in np.flatnonzero(tested):
        log_odds[index] = _log_odds_of_ordinary(residuals, by_prompt[index], between)
    looks = max(int(tested.sum()), 1)
    contrary = tested & (slope + scipy.special.ndtri(1 - ERROR_RATE / looks) * error < 0)
    # The odds must outweigh the number of prompts, of which one is bound to look flat by luck.
    flat = log_odds < -np.log(max(STRONG_ODDS, 2 * looks))
    separates = (log_odds > np.log(STRONG_ODDS)) & (slope >= 1)
    return PromptFit(slope, error, separates, flat & ~contrary, contrary)


def _discrimination(
    residuals: Residuals, prompt: Ints, prompts: int, grouping: Grouping, between: float
) -> tuple[Floats, Floats]:
    """The most probable d under a normal prior with mean 1 and variance 1."""
    gap, count = residuals.gap, residuals.count
    slope = np.ones(prompts)
    for _ in range(NEWTON_STEPS):
        chance = win_chance(slope[prompt] * gap + residuals.offset)
        pull = count * chance * (1 - chance) * gap
        score = np.bincount(prompt, count * (residuals.votes.outcome - chance) * gap, prompts)
        curvature = np.bincount(prompt, pull * gap, prompts) + 1
        slope += ((score - (slope - 1)) / curvature).clip(-1, 1)
    # One lucky or unlucky answer moves all of its votes together.
    leverage = np.bincount(grouping.unit, grouping.total(pull, -pull) ** 2, prompts)
    return slope, np.sqrt(1 / curvature + between * leverage / curvature**2)


def _log_odds_of_ordinary(residuals: Residuals, rows: Ints, between: float) -> float:
    """The log Bayes factor of "answers vary around the board" over "all answers are equal".

    The answers' qualities are integrated out by Laplace's approximation.
    """
    votes, count, offset = residuals.votes, residuals.count[rows], residuals.offset[rows]
    models, sides = np.unique([votes.a[rows], votes.b[rows]], return_inverse=True)
    (a, b), m, outcome = sides.reshape(2, -1), len(models), votes.outcome[rows]

    def log_likelihood(log_odds: Floats) -> float:
        return float(count @ (outcome * log_odds - np.logaddexp(0, log_odds)))

    predicted, luck = residuals.gap[rows] + offset, np.zeros(m)
    for _ in range(NEWTON_STEPS):
        chance = win_chance(predicted + luck[a] - luck[b])
        surprise = count * (outcome - chance)
        met = np.bincount(a * m + b, count * chance * (1 - chance), m * m).reshape(m, m)
        met = met + met.T
        curvature = np.diag(met.sum(axis=1) + 1 / between) - met
        score = np.bincount(a, surprise, m) - np.bincount(b, surprise, m) - luck / between
        step = np.linalg.solve(curvature, score)
        luck += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 0.01:
            break
    ordinary = log_likelihood(predicted + luck[a] - luck[b]) - luck @ luck / (2 * between)
    return float(ordinary - np.linalg.slogdet(curvature * between)[1] / 2 - log_likelihood(offset))
