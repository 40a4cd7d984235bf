"""Automatic ties give about the ratings that people would have given by voting Tie."""

import random
from itertools import islice

import numpy as np
import pytest

from ratings.refit.fitting import fit_boards
from ratings.refit.stored_votes import load_votes
from tests.cast import person
from tests.identical.arenas import arena_of
from votes import casting, dealing, scheduling
from votes.arrivals import take_in
from votes.ballots import Ballot
from votes.models import Vote

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("same_prompt_ids")]

PROMPTS = 30
# Each model's chance of writing the one right answer. An earlier letter is a better text.
RIGHT = {"Alder": 0.9, "Birch": 0.7, "Cedar": 0.4}


def letter_of(answer):
    return answer.turns[0].removeprefix("Reply ")[0]


def voted_on(name, texts, voters, votes_each, care):
    """`care` is the chance that a voter picks the better text."""
    arena = arena_of(name=name, **texts)
    for number in range(voters):
        user = person(f"{name}-{number}").user
        dealt = iter(lambda user=user: dealing.next_battle(arena, user), None)
        for battle in islice(dealt, votes_each):
            a, b = (letter_of(answer) for answer in (battle.answer_a, battle.answer_b))
            picks_a = (a < b) == (scheduling.chance.random() < care)
            choice = "tie" if a == b else "a" if picks_a else "b"
            casting.cast(battle, Ballot(Vote.Outcome(choice)))
    take_in(arena.pk)
    return arena


def ratings(arena, votes=None):
    board = fit_boards(load_votes(arena, votes)).boards.raw
    by_model = {row["model"]: row["rating"] for row in board["models"]}
    return np.array([by_model[model] for model in RIGHT])


def errors(monkeypatch, seed, voters, votes_each=None, care=1):
    """Each model's points above its rating where people are asked, with the ties and without."""
    chance = random.Random(seed)
    monkeypatch.setattr(scheduling, "chance", chance)
    texts = {
        model: ["a" if chance.random() < right else wrong for _ in range(PROMPTS)]
        for (model, right), wrong in zip(RIGHT.items(), "bcd", strict=True)
    }
    unasked = voted_on(f"unasked-{seed}", texts, voters, votes_each, care)
    # A mark that voters overlook has every pair dealt. About half of their votes go on equal ones.
    marked = {model: [f"{it} {model[0]}" for it in letters] for model, letters in texts.items()}
    asked = ratings(voted_on(f"asked-{seed}", marked, voters, votes_each and 2 * votes_each, care))
    return ratings(unasked) - asked, ratings(unasked, unasked.votes.not_automatic()) - asked


def test_where_a_voter_sees_every_pair_the_ratings_are_as_if_they_had_voted_tie(monkeypatch):
    with_ties, without = errors(monkeypatch, seed=0, voters=1)
    assert np.abs(with_ties).max() < 15
    assert np.abs(without).max() > 60


@pytest.mark.slow(on_servers=True)
def test_where_voters_see_a_few_pairs_each_the_ratings_are_the_same_on_average(monkeypatch):
    arenas = [errors(monkeypatch, seed, voters=5, votes_each=20, care=0.95) for seed in range(3)]
    with_ties, without = np.mean(arenas, axis=0)
    assert np.abs(with_ties).max() < 40
    assert np.abs(without).max() > 60
