"""How much a model's result depends on the wording of a task.

A model's swing between wordings is a standard deviation in points, beyond chance. "Depends on
wording" uses Cochran's Q test, corrected for the number of models. With only two models, votes
cannot show which one swings, so both are marked.
"""

from typing import NamedTuple

import numpy as np
import scipy

from ratings.stats.analyses.residuals import Cells, Grouping, Residuals
from ratings.stats.arrays import Ints
from ratings.stats.results import POINTS_PER_LOGIT, Effect
from ratings.stats.uncertainty import ERROR_RATE

MAX_SWING_POINTS = 600
_SWINGS = np.arange(0, MAX_SWING_POINTS + 1, 2.0)


class Swing(NamedTuple):
    """The standard deviation of a model's rating between wordings, beyond the luck of votes."""

    points: Effect
    tasks: int
    votes: int
    chance_if_none: float
    is_clear: bool = False


def wording_swings(residuals: Residuals, prompt: Ints, family: Ints) -> dict[int, Swing]:
    """By model. prompt: (n,) each vote's, or -1. family: of each prompt, or -1.

    A clear swing passes Bonferroni's correction over the models. It moves its opponents' results
    too, so the others are then measured again without that model's votes.
    """
    grouping, rows = Grouping(residuals.votes, prompt), prompt >= 0
    swings = _swings(grouping.cells(residuals, rows), family, residuals.dispersion)
    level = ERROR_RATE / max(len(swings), 1)
    while doubted := [model for model, each in swings.items() if not each.is_clear]:
        model = min(doubted, key=lambda each: swings[each].chance_if_none)
        if swings[model].chance_if_none > level:
            break
        swings[model] = swings[model]._replace(is_clear=True)
        rows &= residuals.sign(model) == 0
        swings |= _swings(grouping.cells(residuals, rows), family, residuals.dispersion)
    return swings


def _swings(cells: Cells, family: Ints, dispersion: float) -> dict[int, Swing]:
    """The estimate and interval invert Cochran's Q (Paule and Mandel, and the Q-profile)."""
    swings = {}
    for model in np.unique(cells.model).tolist():
        own = np.flatnonzero((cells.model == model) & (family[cells.unit] >= 0))
        _, task, wordings = np.unique(
            family[cells.unit[own]], return_inverse=True, return_counts=True
        )
        own, task = own[wordings[task] > 1], task[wordings[task] > 1]
        if not len(own):
            continue
        luck, deviation = dispersion / cells.information[own], cells.deviation[own]
        spread = []
        for swing in _SWINGS / POINTS_PER_LOGIT:
            weight = 1 / (luck + swing**2)
            mean = np.bincount(task, weight * deviation)[task] / np.bincount(task, weight)[task]
            spread.append(weight @ (deviation - mean) ** 2)
        tasks = int((wordings > 1).sum())
        freedom = len(own) - tasks
        targets = [freedom, *scipy.special.chdtri(freedom, [ERROR_RATE / 2, 1 - ERROR_RATE / 2])]
        ends = np.interp(targets, spread[::-1], _SWINGS[::-1]).tolist()
        votes, chance = int(cells.votes[own].sum()), float(scipy.special.chdtrc(freedom, spread[0]))
        swings[model] = Swing(Effect(*ends), tasks, votes, chance)
    return swings
