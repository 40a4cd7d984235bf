"""Fitting a board to some of an arena's stored votes."""

from dataclasses import replace
from typing import NamedTuple

from django.db.models import Sum

from arena.generation.conduct import reliability
from ratings.boards import Board, describe, elo_by_model
from ratings.from_database import StoredVotes
from ratings.stats import Ratings
from ratings.stats.board import fit_board
from ratings.weighting import Weighting
from votes.models import Vote

SEED = 0


class Fitted(NamedTuple):
    ratings: Ratings
    """With style control."""
    controlled: Board
    raw: Board


def fit_boards(stored: StoredVotes, weighting: Weighting | None = None) -> Fitted:
    weight = None
    if weighting:
        weight = weighting.weights[weighting.group]
        stored, weight = stored[weight > 0], weight[weight > 0]
    votes = stored.evidence.comparisons
    controlled = raw = fit_board(votes, weight=weight, seed=SEED)
    if votes.style is not None:
        raw = fit_board(replace(votes, style=None), weight=weight, seed=SEED)
    elo = elo_by_model(votes)
    boards = [describe(each, stored.evidence, elo) for each in (controlled, raw)]
    by_name = {each.name: each for each in stored.contestants}
    for board in boards:
        if weighting:
            board["weights"] = weighting.described()
        for row in board["models"]:
            row["id"], row["paused"] = by_name[row["model"]].pk, by_name[row["model"]].paused
    return Fitted(controlled, *boards)


def add_conduct(fitted: Fitted, stored: StoredVotes) -> None:
    """What the whole arena's board says of models' failures and of excluded voters."""
    if stored.arena.exclusions.exists():
        excluded = stored.arena.votes.filter(status=Vote.Status.EXCLUDED)
        number = excluded.aggregate(n=Sum("count", default=0))["n"]
        fitted.controlled["excluded"] = fitted.raw["excluded"] = number
    records = reliability(stored.arena, stored.answers.reliability())
    for row in (*fitted.controlled["models"], *fitted.raw["models"]):
        if (record := records.get(row["id"])) and record.asked:
            row["failed_rate"] = round(record.failed / record.asked, 4)
            row["cut_off_rate"] = round(record.cut_off / record.asked, 4)
