from collections import Counter

import pytest
from django.db import IntegrityError, connection
from django.test.utils import CaptureQueriesContext

from arena.contests.lifecycle import close_arena
from arena.contests.models import Role
from testbed.chance import fewest_by_chance
from tests.cast import add_answer, as_csv, board, load, make_arena, person, words
from votes.models import Tally, Vote

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("choice", ["a", "b", "tie", "both_bad"])
def test_a_vote_is_stored_for_the_sides_that_were_shown(voter, choice):
    battle = voter.vote(choice, comment="Clearer.")
    vote = Vote.objects.get()
    assert (vote.outcome, vote.comment) == (choice, "Clearer.")
    assert vote.contestant_a == battle.answer_a.contestant
    assert vote.contestant_b == battle.answer_b.contestant


def test_the_next_battle_arrives_as_a_fragment(voter):
    first = voter.battle()
    response = voter.send("cast", first.pk, choice="a", htmx=True)
    assert "<html" not in response.text
    assert response.context["battle"].id != first.pk
    assert "1 of 20 votes" in words(response)


def test_a_reload_or_a_second_tab_shows_the_same_battle(voter):
    assert voter.battle() == voter.battle()


def test_a_double_click_is_one_vote_and_no_complaint(voter):
    battle = voter.vote("a")
    response = voter.send("cast", battle.pk, choice="a")
    assert Vote.objects.count() == 1
    assert "notice error" not in response.text


def test_another_choice_from_an_old_tab_is_refused(voter):
    battle = voter.vote("a")
    assert "first choice stands" in words(voter.send("cast", battle.pk, choice="b"))
    assert Vote.objects.get().outcome == "a"


def test_the_database_refuses_a_second_vote_on_a_battle(voter):
    voter.vote("a")
    copy = Vote.objects.get()
    copy.pk = None
    with pytest.raises(IntegrityError):
        copy.save()


def test_nobody_can_vote_on_another_persons_battle(arena, voter):
    other = person("other", arena, Role.VOTER)
    assert other.send("cast", voter.battle().pk, choice="a").status_code == 404


def test_undo_brings_the_battle_back_with_its_comment_and_keeps_the_record(arena, voter):
    battle = voter.vote("a", comment="On second thoughts")
    response = voter.send("undo", battle.pk, htmx=True)
    assert response.context["battle"].id == battle.pk
    assert "On second thoughts" in response.text
    assert board(arena)["votes"] == 0
    voter.vote("b")
    assert list(Vote.objects.order_by("pk").values_list("outcome", "status")) == [
        ("a", "retracted"),
        ("b", "counted"),
    ]
    assert board(arena)["votes"] == 1
    assert Tally.objects.get().votes == 1


def test_a_skip_is_no_vote_and_can_be_undone(voter):
    battle = voter.vote("skip")
    assert not Vote.objects.exists()
    assert voter.battle() != battle
    voter.send("undo", battle.pk)
    assert voter.battle() == battle


def test_each_pair_is_dealt_once_per_prompt_and_then_all_is_done(voter):
    seen = [voter.vote() for _ in range(9)]
    assert len({(each.low, each.high, each.prompt) for each in seen}) == 9
    assert all(each.answer_a.contestant != each.answer_b.contestant for each in seen)
    assert "All done" in words(voter.open("vote"))


@pytest.mark.slow(on_servers=True)
def test_every_contestant_appears_on_both_sides():
    arena = make_arena(models=["Alder", "Birch"], prompts=80)
    voter = person("voter", arena, Role.VOTER)
    on_the_left = Counter(voter.vote().answer_a.contestant.name for _ in range(80))
    assert 15 <= on_the_left["Alder"] <= 65  # a fair coin fails this once in 400 million runs


def test_a_paused_contestant_is_never_dealt_even_if_it_was_waiting(admin, voter):
    paused = voter.battle().low
    admin.send("pause_contestant", paused.pk)
    dealt = [voter.vote() for _ in range(3)]
    assert paused not in {side for each in dealt for side in (each.low, each.high)}
    assert voter.battle() is None


def test_an_empty_answer_is_never_dealt(arena, voter):
    silent = arena.contestants.create(name="Silent")
    for prompt in arena.prompts.all():
        add_answer(silent, prompt, "<think>Only reasoning</think> ")
    assert silent not in {voter.vote().high for _ in range(9)}
    assert voter.battle() is None


def test_a_retired_prompt_is_not_dealt(arena, admin, voter):
    for prompt in arena.prompts.exclude(turns=["Task 0"]):
        admin.send("prompt_status", prompt.pk, retire="")
    assert {voter.vote().prompt.text for _ in range(3)} == {"Task 0"}
    assert voter.battle() is None


def test_a_vote_after_closing_is_refused_and_so_is_undo(arena, voter):
    voted, waiting = voter.vote("a"), voter.battle()
    close_arena(arena)
    assert "Voting has closed" in words(voter.send("cast", waiting.pk, choice="a"))
    voter.send("undo", voted.pk)
    assert Vote.objects.get().status == "counted"


def test_an_overlong_comment_is_refused_with_its_limit_and_kept(voter):
    response = voter.send("cast", voter.battle().pk, choice="a", comment="x" * 2001, htmx=True)
    assert "the limit is 2,000" in words(response)
    assert "x" * 2001 in response.text
    assert not Vote.objects.exists()


def test_an_unknown_choice_is_refused(voter):
    assert "Choose A, B" in words(voter.send("cast", voter.battle().pk, choice="c"))


def test_votes_spread_over_the_prompts():
    arena = make_arena(models=["Alder", "Birch"], prompts=6)
    dealt = [person(f"voter{number}", arena, Role.VOTER).vote() for number in range(6)]
    assert len({battle.prompt for battle in dealt}) == 6


@pytest.mark.slow(on_servers=True)
def test_a_newcomer_is_caught_up():
    arena = make_arena(models=["Alder", "Birch", "Cedar", "Damson", "Newcomer"], prompts=60)
    veterans = ["Alder", "Birch", "Cedar", "Damson"]
    votes = [
        {"prompt": f"Task {n}", "model_a": a, "model_b": b, "winner": winner}
        for n in range(60)
        for a in veterans
        for b in veterans
        for winner in ("model_a", "model_b")
        if a < b
    ]
    load(arena, {"votes.csv": as_csv(votes)})
    board(arena)
    voter = person("voter", arena, Role.VOTER)
    with_newcomer = sum(voter.vote("skip").high.name == "Newcomer" for _ in range(60))
    assert with_newcomer >= fewest_by_chance(60, rate=0.75)  # uniform pairs would give 24


def test_dealing_never_reads_the_votes(voter):
    voter.vote()
    voter.battle().delete()
    with CaptureQueriesContext(connection) as queries:
        assert voter.battle()
    assert not [query for query in queries if '"votes_vote"' in query["sql"]]
