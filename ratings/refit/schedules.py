"""From a fit to the weights by which pairs are dealt."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from arena.contests.models import Arena
from ratings.refit.decisions import duels
from ratings.refit.fitting import FittedArena
from ratings.refit.stored_votes import StoredVotes
from ratings.stats import Ratings
from ratings.stats.scheduling import Goal, pair_weights
from votes.models import CategorySchedule

GOALS: dict[str, Goal] = {
    Arena.Goal.CHOOSE: "choose",
    Arena.Goal.CATEGORIES: "choose",
    Arena.Goal.BEST: "best",
    Arena.Goal.RANK: "rank",
}
# The categories' share of the battles, before and after the choice for the whole arena is settled.
CATEGORIES_SHARE, CATEGORIES_SHARE_AFTERWARDS = 0.5, 0.9


class Schedules(NamedTuple):
    contestant_ids: list[int]
    weights: list[float]
    categories: list[CategorySchedule]


def schedules(stored: StoredVotes, fitted: FittedArena) -> Schedules:
    arena, board = stored.arena, fitted.boards.controlled
    ready = stored.totals.with_dealable_answers
    playing = [
        each
        for each in stored.contestants
        if not (each.paused or each.is_staff) and (each.endpoint_id or each.pk in ready)
    ]
    if len(playing) < 2:
        return Schedules([], [], [])
    ids, names = [each.pk for each in playing], [each.name for each in playing]

    def weights(ratings: Ratings, asked: Collection[tuple[str, str]] = ()) -> list[float]:
        goal, tolerance = GOALS[arena.goal], fitted.question.tolerance
        by_pair = pair_weights(ratings, names, goal, tolerance=tolerance, duels=asked)
        return list(by_pair[np.triu_indices(len(names), 1)].tolist())

    unsettled = [each for each in fitted.categories if each.needs_votes]
    is_settled = board["choice"] and board["choice"]["safe"] and not duels(board)
    share = CATEGORIES_SHARE_AFTERWARDS if is_settled else CATEGORIES_SHARE
    by_category = [
        CategorySchedule(
            arena=arena,
            spellings=category.spellings,
            share=share / len(unsettled),
            contestant_ids=ids,
            weights=weights(replace(fitted.ratings, plausible=category.plausible)),
        )
        for category in unsettled
    ]
    return Schedules(ids, weights(fitted.ratings, duels(board)), by_category)
