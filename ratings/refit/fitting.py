"""Fitting a board to some of an arena's stored votes."""

from dataclasses import replace
from typing import NamedTuple

from arena.contests.models import Arena
from arena.generation.reliability import with_live_calls
from ratings.refit.boards import Board, Boards, describe, elo_by_model
from ratings.refit.categories import Category, categories_of
from ratings.refit.decisions import Question, add_decision, risk_of
from ratings.refit.pictures import add_models_without_pictures
from ratings.refit.questions import cheaper_than, question_of
from ratings.refit.stored_votes import StoredVotes
from ratings.refit.weighting import Weighting
from ratings.stats import Ratings
from ratings.stats.board import fit_board
from ratings.stats.choice import tolerance_of
from votes.privacy.holding_back import awaits_crowd

SEED = 0


class Fitted(NamedTuple):
    ratings: Ratings
    """With style control."""
    raw: Ratings
    boards: Boards


class FittedArena(NamedTuple):
    ratings: Ratings
    boards: Boards
    question: Question
    categories: list[Category]
    """Empty unless the goal is a choice for each."""


def fit_boards(stored: StoredVotes, weighting: Weighting | None = None) -> Fitted:
    weight, described = None, None
    if weighting:
        described = weighting.described(stored)
        weight = weighting.weights[weighting.group]
        if not weight.all():
            stored, weight = stored[weight > 0], weight[weight > 0]
    votes = stored.evidence.comparisons
    tolerance = tolerance_of(stored.arena.gap_that_matters)
    controlled = raw = fit_board(votes, weight=weight, seed=SEED, tolerance=tolerance)
    if votes.style is not None:
        raw = fit_board(replace(votes, style=None), weight=weight, seed=SEED, tolerance=tolerance)
    elo = elo_by_model(votes, stored.totals.replay)
    boards = [describe(each, stored.evidence, elo) for each in (controlled, raw)]
    by_name = {each.name: each for each in stored.contestants}
    for board in boards:
        if stored.is_automatic.any():
            board["automatic_ties"] = stored.evidence.votes_among(stored.is_automatic)
        if described:
            board["weights"] = described
        for row in board["models"]:
            row["id"], row["paused"] = by_name[row["model"]].pk, by_name[row["model"]].paused
    return Fitted(controlled, raw, Boards(*boards))


def fit_part(stored: StoredVotes) -> Boards:
    """The boards of one slice of an arena's votes."""
    boards = fit_boards(stored).boards
    add_models_without_pictures(boards, stored, is_slice=True)
    return boards


def fit_arena(stored: StoredVotes, weighting: Weighting | None) -> FittedArena:
    """The whole arena's boards, which also have the decision, excluded votes and failures."""
    ratings, raw, boards = fit_boards(stored, weighting)
    question = question_of(stored, ratings)
    add_decision(boards.controlled, ratings, question)
    add_decision(boards.raw, raw, question)
    categories = []
    if stored.arena.goal == Arena.Goal.CATEGORIES and boards.controlled["choice"]:
        categories = categories_of(stored, weighting, ratings, question)
        _add_open_categories(boards, categories)
        _add_other_choices(boards.controlled, categories, question)
    for board in (boards.controlled, boards.raw):
        _add_cheapest_safe(board, stored)
    _add_excluded_votes(boards, stored)
    if awaits_crowd(stored.arena):
        boards.controlled["held_back"] = boards.raw["held_back"] = True
    _add_failure_rates(boards, stored)
    add_models_without_pictures(boards, stored, is_slice=False)
    return FittedArena(ratings, boards, question, categories)


def _add_open_categories(boards: Boards, categories: list[Category]) -> None:
    for board in (boards.controlled, boards.raw):
        decision = board["decision"]
        decision["open_categories"] = [it.name for it in categories if it.needs_votes]
        decision["categories_short_of_prompts"] = [it.name for it in categories if it.needs_prompts]


def _add_other_choices(board: Board, categories: list[Category], question: Question) -> None:
    assert board["choice"] is not None
    for each in categories:
        overall = risk_of(each.plausible, board["choice"]["model"], question)
        if each.choice.safe and not overall.safe:
            board["decision"]["other_choices"][each.name] = each.choice.model


def _add_cheapest_safe(board: Board, stored: StoredVotes) -> None:
    choice, safe = board["choice"], {row["model"] for row in board["models"] if row.get("safe")}
    if choice and choice["safe"] and len(safe) > 1:
        candidates = [each for each in stored.contestants if each.name in safe]
        cheaper = cheaper_than(choice["model"], candidates, stored.totals)
        board["decision"]["cheapest_safe"] = next(iter(cheaper), None)


def _add_excluded_votes(boards: Boards, stored: StoredVotes) -> None:
    if stored.arena.exclusions.exists():
        number = stored.totals.excluded_votes()
        boards.controlled["excluded"] = boards.raw["excluded"] = number


def _add_failure_rates(boards: Boards, stored: StoredVotes) -> None:
    records = with_live_calls(stored.arena, stored.totals.reliability)
    for row in (*boards.controlled["models"], *boards.raw["models"]):
        if (record := records.get(row["id"])) and record.asked:
            row["failed_rate"] = round(record.failed / record.asked, 4)
            row["cut_off_rate"] = round(record.cut_off / record.asked, 4)
