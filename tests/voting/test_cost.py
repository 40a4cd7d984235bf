"""A vote and the next battle take the same few statements, however large the arena."""

import random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from arena.contests.lifecycle import open_arena
from arena.contests.models import Role
from arena.contests.prompts import add_prompt
from tests.cast import add_answer, board, change, make_arena, person, words
from votes import scheduling, turns
from votes.models import Vote

BALLOT = {"choice": "a", "comment": "Clearer.", "csrfmiddlewaretoken": "t" * 64}


def arena_of(models, prompts):
    arena = make_arena(models=[f"Model {number}" for number in range(models)], prompts=0)
    for number in range(prompts):
        prompt = add_prompt(arena, [f"Task {number}"])
        for seat, contestant in enumerate(arena.contestants.all()):
            add_answer(contestant, prompt, "Reply" + " more" * seat)
    open_arena(arena)
    return arena


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("models", "prompts"), [(3, 10), (30, 3), (2, 80)])
def test_a_vote_and_the_next_battle_take_twelve_statements_with_begin_and_commit(
    models, prompts, monkeypatch
):
    monkeypatch.setattr(scheduling, "chance", random.Random(0))
    voter = person("voter", arena_of(models, prompts), Role.VOTER)
    voter.vote()
    board(voter.arena)
    for _ in range(5):
        battle = voter.battle()
        with CaptureQueriesContext(connection) as queries:
            reply = voter.send("cast", battle.pk, htmx=True, **BALLOT)
        statements = [query["sql"] for query in queries]
        assert f'data-id="{voter.battle().pk}"' in reply.text
        assert voter.battle() != battle
        assert {"BEGIN", "COMMIT"} <= {each.split()[0] for each in statements}
        assert len(statements) <= 12, "\n".join(statements)
    assert Vote.objects.counted().count() == 6


@pytest.mark.django_db
def test_counting_a_voters_votes_stops_and_the_page_says_so(arena, voter, monkeypatch):
    monkeypatch.setattr(turns, "VOTES_COUNTED", 2)
    change(arena, votes_wanted=3)
    for _ in range(3):
        voter.vote()
    assert "better? 3 votes. Thank you!" in words(voter.open("vote"))
    voter.vote()
    voter.vote()
    assert "Over 3 votes. Thank you!" in words(voter.open("vote"))
    change(arena, state="closed")
    assert "Thank you for your 5 votes." in words(voter.open("vote"))
